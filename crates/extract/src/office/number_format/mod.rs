//! Shows a number as its format code says. ssfmt sets the digits; dates become ISO 8601.

mod section;

use ssfmt::DateSystem;

use crate::attempt;
use section::{NEGATIVE_MARKS, Section, words_round_text};

/// Excel's own limit.
const MAX_CODE_CHARS: usize = 255;
/// Stands for `General` among literals, which ssfmt would put in another order.
const GENERAL: char = '\u{e000}';

/// Without sections it is `General`.
#[derive(Clone, Default)]
pub(super) struct NumberFormat {
    sections: Vec<Section>,
    round_text: Option<[String; 2]>,
}

impl NumberFormat {
    pub fn parse(code: &str) -> Self {
        if code.chars().count() > MAX_CODE_CHARS || code.eq_ignore_ascii_case("general") {
            return Self::default();
        }
        // No quoted word of the code's own is split.
        let pieces = code.split('"').enumerate().map(|(index, piece)| {
            ["General", "GENERAL", "general", "G/標準", "G/通用格式"]
                .iter()
                .filter(|_| index % 2 == 0)
                .fold(piece.to_owned(), |piece, word| {
                    piece.replace(word, &format!("\"{GENERAL}\""))
                })
        });
        let code = pieces.collect::<Vec<_>>().join("\"");
        let parsed = attempt(|| ssfmt::NumberFormat::parse(&code).ok());
        let sections = parsed.iter().flat_map(|format| format.sections()).take(3);
        let for_numbers = sections.filter(|section| !section.has_text_placeholder());
        Self {
            sections: for_numbers.cloned().map(Section::new).collect(),
            round_text: parsed.and_then(|format| words_round_text(format.sections().last()?)),
        }
    }

    /// A format that a workbook may use without giving its code.
    pub fn built_in(id: usize) -> Self {
        Self::parse(match id {
            5 | 6 | 42 => "$#,##0;($#,##0)",
            7 | 8 | 44 => "$#,##0.00;($#,##0.00)",
            41 => "#,##0;(#,##0)",
            43 => "#,##0.00;(#,##0.00)",
            47 => "mm:ss.0",
            32 | 33 => "h:mm:ss",
            27..=36 | 50..=58 => "yyyy-mm-dd",
            _ => ssfmt::format_code_from_id(id as u32).unwrap_or("General"),
        })
    }

    pub fn is_general(&self) -> bool {
        self.sections.is_empty()
    }

    /// The same signs and units, without rounding.
    pub fn with_all_decimals(&self) -> Self {
        Self {
            sections: self
                .sections
                .iter()
                .map(Section::with_all_decimals)
                .collect(),
            round_text: self.round_text.clone(),
        }
    }

    /// `None` where the format adds nothing to text.
    pub fn show_text(&self, text: &str) -> Option<String> {
        let [before, after] = self.round_text.as_ref()?;
        (!text.is_empty()).then(|| [before, text, after].concat())
    }

    pub fn show(&self, value: f64, dates: DateSystem) -> String {
        let shown = self.section(value).and_then(|section| {
            let text = attempt(|| section.show(value, dates))?;
            let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
            // Where only a colour tells a negative number, which text can't show, it gets its sign.
            let is_marked = self.sections.len() > 1 && section.marks_sign();
            let is_zero = !text.contains(|c| matches!(c, '1'..='9' | GENERAL));
            let sign = if value < 0.0 && !is_marked && !is_zero {
                "-"
            } else {
                ""
            };
            // A number that its format blanks out is still in the cell.
            (!text.is_empty()).then(|| [sign, &text].concat())
        });
        match shown {
            Some(text) if text.contains(GENERAL) => text.replace(GENERAL, &general(value.abs())),
            Some(text) => text,
            None => general(value),
        }
    }

    fn section(&self, value: f64) -> Option<&Section> {
        let mut sections = self.sections.iter();
        match sections.len() {
            _ if sections.clone().any(|section| section.condition.is_some()) => {
                sections.find(|section| section.condition.is_none_or(|test| test.evaluate(value)))
            }
            2.. if value < 0.0 => sections.nth(1),
            3.. if value == 0.0 => sections.nth(2),
            _ => sections.next(),
        }
    }
}

/// Whether a negative number was shown with only a colour to tell it.
pub(super) fn lacks_sign(shown: &str) -> bool {
    !shown.contains(NEGATIVE_MARKS) && shown.contains(|c| matches!(c, '1'..='9'))
}

/// Spreadsheets show 15 digits, which hides the error in a sum like 0.1 + 0.2.
pub(super) fn general(value: f64) -> String {
    if value != 0.0 && !(1e-9..1e21).contains(&value.abs()) {
        return format!("{value:e}");
    }
    let text = value.to_string();
    if text.len() <= 15 || value.fract() == 0.0 {
        return text;
    }
    format!("{value:.14e}").parse().unwrap_or(value).to_string()
}

/// A date and time in ISO 8601 as a reader would write it, without a time of midnight.
pub(super) fn stored_date(text: &str) -> String {
    let (date, time) = text.split_once('T').unwrap_or((text, ""));
    match time.split(['.', 'Z']).next().unwrap_or_default() {
        "" | "00:00:00" => date.to_owned(),
        time => format!("{date} {time}"),
    }
}
