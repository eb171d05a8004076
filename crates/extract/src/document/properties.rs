//! What a file says about itself, less what its program filled in when it was told nothing.

const MAX_CHARS: usize = 300;

#[rustfmt::skip]
const PLACEHOLDERS: [&str; 36] = [
    "about:blank", "admin", "administrator", "anonymous", "apache poi", "author", "default",
    "document", "microsoft office user", "none", "openpyxl", "owner", "phpword",
    "powerpoint presentation", "pptxgenjs", "pptxgenjs presentation", "presentation",
    "présentation powerpoint", "powerpoint-präsentation", "presentación de powerpoint",
    "powerpoint 演示文稿", "презентация powerpoint", "python-docx", "python-pptx", "sheetjs",
    "slide 1", "title", "un-named", "unknown", "unknown creator", "unspecified", "untitled",
    "untitled spreadsheet", "user", "windows user", "word document",
];

#[derive(Default)]
pub(crate) struct Properties {
    pub title: Option<String>,
    pub author: Option<String>,
    /// In ISO 8601.
    pub published: Option<String>,
    /// A BCP 47 tag.
    pub language: Option<String>,
}

impl Properties {
    /// Keeps what is meant and well formed. `line` makes text fit to show on one line.
    pub(super) fn checked(self, mut line: impl FnMut(&str) -> String) -> Self {
        let mut words = |text: Option<String>| {
            let text: String = line(&text?).chars().take(MAX_CHARS).collect();
            is_meant(&text).then_some(text)
        };
        let language = self.language.map(|tag| tag.trim().replace('_', "-"));
        Self {
            title: words(self.title),
            author: words(self.author),
            published: self.published.and_then(|date| iso_date(date.trim())),
            language: language.filter(|tag| is_language(tag)),
        }
    }
}

pub(crate) fn is_meant(text: &str) -> bool {
    let text = text.trim_matches([' ', '(', ')', '\0']).to_lowercase();
    !text.is_empty() && !PLACEHOLDERS.contains(&text.as_str())
}

/// Whether the text is `form` with any digits for its zeros.
fn fits(text: &str, form: &str) -> bool {
    let fits = |(byte, form): (u8, u8)| byte == form || (form == b'0' && byte.is_ascii_digit());
    text.len() == form.len() && text.bytes().zip(form.bytes()).all(fits)
}

/// A year, month or day, and a time to the second if one follows.
pub(crate) fn iso_date(text: &str) -> Option<String> {
    let (date, time) = text.split_once(['T', ' ']).unwrap_or((text, ""));
    let is_date = ["0000", "0000-00", "0000-00-00"]
        .iter()
        .any(|form| fits(date, form));
    let mut numbers = date.split('-').zip([1000..=9999, 1..=12, 1..=31]);
    let in_range = numbers.all(|(number, range)| number.parse().is_ok_and(|n| range.contains(&n)));
    // These are the days that clocks count from, and stand for no date.
    if !is_date || !in_range || ["1601-01-01", "1899-12-30", "1970-01-01"].contains(&date) {
        return None;
    }
    let (clock, rest) = time.split_at_checked(8).unwrap_or_default();
    let zone = rest.trim_start_matches(|c: char| c == '.' || c.is_ascii_digit());
    let is_zone = ["", "Z", "+00:00", "-00:00"]
        .iter()
        .any(|form| fits(zone, form));
    Some(
        match date.len() == 10 && fits(clock, "00:00:00") && is_zone {
            true => format!("{date}T{clock}{zone}"),
            false => date.to_owned(),
        },
    )
}

fn is_language(tag: &str) -> bool {
    let mut parts = tag.split('-');
    let primary = parts.next().unwrap_or_default();
    let is_subtag = |part: &str| {
        (1..=8).contains(&part.len()) && part.bytes().all(|b| b.is_ascii_alphanumeric())
    };
    // These two say that the language is undetermined, and that there is none.
    !["und", "zxx"].contains(&primary.to_ascii_lowercase().as_str())
        && (2..=3).contains(&primary.len())
        && primary.bytes().all(|byte| byte.is_ascii_alphabetic())
        && tag.len() <= 35
        && parts.all(is_subtag)
}
