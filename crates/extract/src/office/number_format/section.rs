//! One section of a format code, which shows a number's size without its sign.

use ssfmt::ast::{Condition, DatePart, DigitPlaceholder, FormatPart};
use ssfmt::date_serial::serial_to_date;
use ssfmt::{DateSystem, FormatOptions, NumberFormat};

/// The day after 9999-12-31.
const MAX_DAYS: f64 = 2_958_466.0;
pub(super) const NEGATIVE_MARKS: [char; 7] = ['-', '−', '–', '(', '▲', '△', '▼'];

#[derive(Clone)]
pub(super) struct Section {
    pub condition: Option<Condition>,
    alone: NumberFormat,
    /// The words round an exponent or a fraction, which ssfmt leaves out.
    affixes: [String; 2],
}

fn literal(part: &FormatPart) -> Option<&str> {
    match part {
        FormatPart::Literal(text) | FormatPart::EscapedLiteral(text) => Some(text),
        FormatPart::Locale(locale) => locale.currency.as_deref().or(Some("")),
        FormatPart::Skip(_) | FormatPart::Fill(_) => Some(" "),
        _ => None,
    }
}

/// The words that a section for text puts before and after it, if there are any.
pub(super) fn words_round_text(section: &ssfmt::Section) -> Option<[String; 2]> {
    let mut sides = section
        .parts
        .split(|part| *part == FormatPart::TextPlaceholder);
    let words = [sides.next()?, sides.next()?]
        .map(|side| side.iter().filter_map(literal).collect::<String>());
    words
        .iter()
        .any(|side| !side.trim().is_empty())
        .then_some(words)
}

fn is_scientific(part: &FormatPart) -> bool {
    matches!(part, FormatPart::Scientific { .. })
}

impl Section {
    pub fn new(mut section: ssfmt::Section) -> Self {
        let mut affixes = [String::new(), String::new()];
        let parts = &mut section.parts;
        if parts
            .iter()
            .any(|part| is_scientific(part) || matches!(part, FormatPart::Fraction { .. }))
        {
            let is_figure = |part: &FormatPart| literal(part).is_none();
            let after =
                parts.split_off(parts.iter().rposition(is_figure).map_or(0, |last| last + 1));
            let before: Vec<_> = parts
                .drain(..parts.iter().position(is_figure).unwrap_or(0))
                .collect();
            affixes = [before, after].map(|words| words.iter().filter_map(literal).collect());
        }
        Self {
            condition: section.condition.take(),
            alone: NumberFormat::from_sections(vec![section]),
            affixes,
        }
    }

    fn parts(&self) -> &[FormatPart] {
        &self.alone.sections()[0].parts
    }

    /// Whether its own words say that the number is negative.
    pub fn marks_sign(&self) -> bool {
        let words = self.parts().iter().filter_map(literal);
        let mut words = words.chain(self.affixes.iter().map(String::as_str));
        words.any(|word| word.contains(NEGATIVE_MARKS))
    }

    pub fn with_all_decimals(&self) -> Self {
        let mut section = self.alone.sections()[0].clone();
        let parts = &mut section.parts;
        let last = parts
            .iter()
            .rposition(|part| matches!(part, FormatPart::Digit(_)));
        if let Some(last) = last.filter(|_| !parts.iter().any(is_scientific)) {
            let point = Some(FormatPart::DecimalPoint).filter(|point| !parts.contains(point));
            let digits = vec![FormatPart::Digit(DigitPlaceholder::Hash); 6];
            parts.splice(last + 1..last + 1, point.into_iter().chain(digits));
        }
        Self {
            alone: NumberFormat::from_sections(vec![section]),
            ..self.clone()
        }
    }

    /// `None` where the section has no true way to show the value.
    pub fn show(&self, value: f64, dates: DateSystem) -> Option<String> {
        let (size, parts) = (value.abs(), self.parts());
        let options = FormatOptions {
            date_system: dates,
            ..FormatOptions::default()
        };
        if self.alone.is_date_format() {
            let is_span = dates == DateSystem::Date1904
                || parts
                    .iter()
                    .any(|part| matches!(part, FormatPart::Elapsed(_)));
            if size >= MAX_DAYS || (value < 0.0 && !is_span) {
                return None;
            }
            return iso_date(parts, size, dates)
                .or_else(|| self.alone.try_format(size, &options).ok());
        }
        // ssfmt's digits overflow beyond this.
        if parts.is_empty() || (size >= 1e16 && !parts.iter().any(is_scientific)) {
            return None;
        }
        // Spreadsheets round in decimal, where 1.005 is not a little less than its name says.
        let decimals = parts
            .iter()
            .skip_while(|part| **part != FormatPart::DecimalPoint)
            .count();
        let has_room = size > 0.0 && size * 10_f64.powi(decimals as i32) < 1e14;
        let nudged = if has_room { size.next_up() } else { size };
        let mut text = self.alone.try_format(nudged, &options).ok()?;
        // A format such as `0.##` leaves a whole number with a bare point.
        let end = text
            .rfind(|c: char| c.is_ascii_digit())
            .map_or(0, |at| at + 1);
        if decimals > 0 && text[end..].starts_with('.') {
            text.remove(end);
        }
        Some(
            [&self.affixes[0], &text, &self.affixes[1]]
                .map(String::as_str)
                .concat(),
        )
    }
}

/// For a format that shows a year and a month, whose order would differ between countries.
fn iso_date(parts: &[FormatPart], days: f64, dates: DateSystem) -> Option<String> {
    use DatePart::*;

    let has = |wanted: &[DatePart]| {
        let is_wanted = |part: &_| matches!(part, FormatPart::DatePart(p) if wanted.contains(p));
        parts.iter().any(is_wanted)
    };
    if !has(&[Year2, Year3, Year4]) || !has(&[Month, Month2, MonthAbbr, MonthFull]) {
        return None;
    }
    let seconds = (days * 86_400.0).round() as u64;
    let (year, month, day) = serial_to_date((seconds / 86_400) as f64, dates)?;
    let (hour, minute, second) = (seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
    let date = format!("{year}-{month:02}-{day:02}");
    Some(if has(&[Second, Second2]) {
        format!("{date} {hour:02}:{minute:02}:{second:02}")
    } else if has(&[Hour, Hour2]) {
        format!("{date} {hour:02}:{minute:02}")
    } else if has(&[Day, Day2]) {
        date
    } else {
        format!("{year}-{month:02}")
    })
}
