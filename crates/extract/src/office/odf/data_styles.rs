//! Shows a cell's value. OpenDocument stores the text that was shown, but scripts that write the
//! format often leave it out or store the bare value, so number styles become format codes too.

use rustc_hash::FxHashMap;
use ssfmt::DateSystem;

use crate::office::number_format::{NumberFormat, general, lacks_sign, stored_date};
use crate::office::xml::Element;

const MAX_DIGITS: usize = 30;
/// The most parts of a style, and characters of a part.
const MAX_PARTS: usize = 64;

#[derive(Default)]
pub(in crate::office) struct DataStyles {
    codes: FxHashMap<String, String>,
    formats: FxHashMap<String, NumberFormat>,
}

impl DataStyles {
    /// Reads a group such as `automatic-styles`.
    pub fn add(&mut self, group: &Element<'_>) {
        let kinds = ["number-style", "percentage-style", "currency-style"];
        let styles = || {
            group
                .elements()
                .filter(|style| kinds.contains(&style.name()))
        };
        let name = |style: &Element<'_>| style.attribute("name").unwrap_or_default().into_owned();
        self.codes
            .extend(styles().map(|style| (name(style), code(style))));
        for style in styles() {
            let section = |map: &Element<'_>| {
                let condition = map.attribute("condition")?;
                let code = self.codes.get(&*map.attribute("apply-style-name")?)?;
                Some(format!("[{}]{code};", condition.strip_prefix("value()")?))
            };
            let sections: String = style.all("map").take(2).filter_map(section).collect();
            self.formats
                .insert(name(style), NumberFormat::parse(&(sections + &code(style))));
        }
    }

    pub fn get(&self, name: &str) -> Option<&NumberFormat> {
        self.formats.get(name)
    }
}

fn code(style: &Element<'_>) -> String {
    let piece = |part: &Element<'_>| {
        let zeros = |name| Some("0".repeat(part.number(name)?.min(MAX_DIGITS)));
        let whole = zeros("min-integer-digits").filter(|zeros| !zeros.is_empty());
        let whole = whole.unwrap_or("0".into());
        let decimals = zeros("decimal-places").map(|all| {
            let fixed = zeros("min-decimal-places").unwrap_or(all.clone());
            format!(".{fixed:#<0$}", all.len())
        });
        let decimals = decimals
            .as_deref()
            .map(|decimals| decimals.trim_end_matches('.'));
        match (part.name(), decimals) {
            ("number", None) if whole == "0" && style.name() != "percentage-style" => {
                "General".into()
            }
            ("number", _) => {
                let grouping = if part.flag("grouping") == Some(true) {
                    "#,##"
                } else {
                    ""
                };
                [grouping, &whole, decimals.unwrap_or(".##########")].concat()
            }
            ("scientific-number", _) => format!("{whole}{}E+00", decimals.unwrap_or_default()),
            ("fraction", _) => "General".into(),
            ("text" | "currency-symbol", _) => {
                let quoted = format!(
                    "\"{}\"",
                    part.text()
                        .chars()
                        .filter(|&c| c != '"')
                        .take(MAX_PARTS)
                        .collect::<String>()
                );
                match style.name() {
                    "percentage-style" => quoted.replacen('%', "\"%\"", 1).replace("\"\"", ""),
                    _ => quoted,
                }
            }
            _ => String::new(),
        }
    };
    style.elements().take(MAX_PARTS).map(piece).collect()
}

/// What a cell shows, where that differs from the `stored` text.
pub(in crate::office) fn shown_value(
    cell: &Element<'_>,
    stored: &str,
    format: Option<&NumberFormat>,
) -> Option<String> {
    let kind = cell.attribute("value-type")?;
    let is_missing = stored.trim_matches('#').trim().is_empty();
    match &*kind {
        "date" => {
            let date = cell.attribute("date-value")?;
            let shows_time = is_missing || stored.contains(':');
            Some(stored_date(if shows_time {
                &date
            } else {
                date.split('T').next()?
            }))
        }
        "float" | "percentage" | "currency" => {
            let value: f64 = cell.attribute("value")?.parse().ok()?;
            if !is_missing && (stored.parse() != Ok(value) || stored.contains('E')) {
                return (value < 0.0 && lacks_sign(stored)).then(|| format!("-{}", stored.trim()));
            }
            Some(match (format, &*kind, cell.attribute("currency")) {
                (Some(format), ..) => format.show(value, DateSystem::Date1900),
                (_, "percentage", _) => general(value * 100.0) + "%",
                (_, "currency", Some(currency)) => format!("{} {currency}", general(value)),
                _ if is_missing => general(value),
                _ => return None,
            })
        }
        _ if !stored.is_empty() && (kind == "string" || !is_missing) => None,
        "boolean" => cell
            .attribute("boolean-value")
            .map(|value| value.to_uppercase()),
        "time" => cell.attribute("time-value").map(String::from),
        _ => cell.attribute("string-value").map(String::from),
    }
}
