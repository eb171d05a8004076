//! Finds dates in the forms that pages write them, and gives them in ISO 8601.

use super::{Metadata, json_ld};

/// How each month's name starts, in the larger languages of Europe.
const MONTHS: [&str; 12] = [
    "jan jän ene genn янв",
    "feb fév fev фев",
    "mar mär maa mrt мар",
    "apr avr abr апр",
    "may mai mag mei maj мая май",
    "jun juin giu июн",
    "jul juil lug июл",
    "aug aoû ago авг",
    "sep set сен",
    "oct okt ott out окт",
    "nov ноя",
    "dec dez déc dic дек",
];

impl Metadata {
    /// When the page declares that it was first published.
    pub fn published(&self) -> Option<String> {
        const NAMES: &str = "article:published_time og:published_time og:article:published_time \
            citation_publication_date citation_date datepublished itemprop:datepublished \
            dc.date.issued dcterms.issued dcterms.created dc.date dcterms.date parsely-pub-date \
            sailthru.date pubdate publishdate publish-date publish_date publication_date date";
        let fields = self
            .own_things()
            .flat_map(|thing| [&thing["datePublished"], &thing["dateCreated"]]);
        let declared = fields
            .filter_map(json_ld::text)
            .find_map(|text| find_date(&text));
        declared.or_else(|| self.values(NAMES).find_map(find_date))
    }

    /// The date in an address such as `/2024/04/25/tides`.
    pub fn date_in_url(&self) -> Option<String> {
        let segments = Vec::from_iter(self.url.as_ref()?.path_segments()?.take(8));
        let is_dated = |run: &&[&str]| {
            run.iter().map(|part| part.len()).take(3).eq([4, 2, 2]) && !run[3].is_empty()
        };
        find_date(&segments.windows(4).find(is_dated)?[..3].join("-"))
    }
}

/// The first date in a short text. `03/04/2024` gives none, since it has two readings.
pub(in crate::html) fn find_date(text: &str) -> Option<String> {
    let text = text[..text.floor_char_boundary(200)].to_lowercase();
    // Runs of digits and runs of letters, each with the text that follows it.
    let (mut parts, mut rest) = (Vec::new(), text.as_str());
    while let Some(start) = rest.find(char::is_alphanumeric) {
        let is_number = rest.as_bytes()[start].is_ascii_digit();
        let ends = |c: char| !c.is_alphanumeric() || c.is_ascii_digit() != is_number;
        let part;
        (part, rest) =
            rest[start..].split_at(rest[start..].find(ends).unwrap_or(rest.len() - start));
        if !matches!(
            part,
            "st" | "nd" | "rd" | "th" | "er" | "de" | "of" | "年" | "月" | "년" | "월"
        ) {
            parts.push((part, rest));
        }
    }
    parts.windows(3).find_map(|run| {
        let [first, second, third] = [0, 1, 2].map(|at| run[at].0.parse::<u32>().ok());
        let is_joined = run[0].1.starts_with(['-', '/', '.', '年', '년']);
        let (year, month, day) = match (first, second, third) {
            (Some(year @ 1000..), Some(month), Some(day)) if is_joined => (year, month, day),
            (Some(day), Some(month), Some(year)) if run[0].1.starts_with('.') => (year, month, day),
            (Some(day), Some(month), Some(year)) if is_joined && (day > 12 || day == month) => {
                (year, month, day)
            }
            (Some(month), Some(day @ 13..), Some(year)) if is_joined => (year, month, day),
            (Some(day), None, Some(year)) => (year, month(run[1].0)?, day),
            (None, Some(day), Some(year)) => (year, month(run[0].0)?, day),
            _ => return None,
        };
        let days = match month {
            2 => 28 + u32::from(year % 4 == 0 && year != 1900),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        // Unset dates come out as the first year of some calendar.
        let is_real = (1800..2100).contains(&year)
            && (1..=12).contains(&month)
            && (1..=days).contains(&day)
            && (year, month, day) != (1970, 1, 1);
        is_real.then(|| {
            format!(
                "{year}-{month:02}-{day:02}{}",
                time(run[2].1).unwrap_or_default()
            )
        })
    })
}

fn month(name: &str) -> Option<u32> {
    let is_named = |starts: &&str| {
        name.chars().count() <= 10 && starts.split(' ').any(|start| name.starts_with(start))
    };
    Some(MONTHS.iter().position(is_named)? as u32 + 1)
}

/// The time and zone that follow a date in ISO 8601, from text in lower case.
fn time(text: &str) -> Option<String> {
    let digits = |text: &str, at: usize, below: u8| {
        let pair = text.get(at..at + 2).filter(|pair| !pair.starts_with('+'))?;
        pair.parse::<u8>().ok().filter(|&number| number < below)
    };
    let text = text
        .strip_prefix('t')
        .filter(|text| text.get(2..3) == Some(":"))?;
    let (hour, minute) = (digits(text, 0, 24)?, digits(text, 3, 60)?);
    let second = digits(text, 6, 60)
        .filter(|_| text.get(5..6) == Some(":"))
        .unwrap_or(0);
    let zone = text
        .trim_start_matches(|c: char| c.is_ascii_digit() || c == ':' || c == '.')
        .replace(':', "");
    let zone = match zone.split_at_checked(1) {
        Some(("z", _)) => "Z".to_owned(),
        Some((sign @ ("+" | "-"), offset)) => format!(
            "{sign}{:02}:{:02}",
            digits(offset, 0, 15)?,
            digits(offset, 2, 60).unwrap_or(0)
        ),
        _ => String::new(),
    };
    Some(format!("T{hour:02}:{minute:02}:{second:02}{zone}"))
}

/// A quick sign that a text may hold a date.
pub(in crate::html) fn has_year_or_time(text: &str) -> bool {
    text.as_bytes().windows(4).any(|run| {
        matches!(
            run,
            [b'2', b'0', b'0'..=b'3', b'0'..=b'9']
                | [b'1', b'9', b'9', b'0'..=b'9']
                | [b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9']
        )
    })
}
