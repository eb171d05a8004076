//! Works out the numbers that Word shows before list items, clauses and headings. Text refers to
//! them, but the file holds only their rules.

use rustc_hash::FxHashMap;

use super::markup::MAX_LIST_DEPTH;
use super::xml::Element;

const MAX_PATTERN: usize = 64;

pub(super) enum Label {
    Bullet,
    /// As in a Markdown list.
    Number(usize),
    /// Such as `2.1` or `(b)`.
    Text(String),
}

#[derive(Clone, Default)]
struct Level {
    format: String,
    /// Such as `%1.%2`.
    pattern: String,
    start: usize,
    current: Option<usize>,
}

/// One use of a definition. Uses share its counters, unless they restart them.
struct List {
    definition: usize,
    restarts: Vec<(usize, usize)>,
}

#[derive(Default)]
pub(super) struct Numbering {
    definitions: FxHashMap<usize, Vec<Level>>,
    lists: FxHashMap<usize, List>,
}

impl Numbering {
    pub fn new(root: &Element<'_>) -> Self {
        let level = |level: &Element<'_>| Level {
            format: level.value("numFmt").unwrap_or_default().into_owned(),
            pattern: level
                .value("lvlText")
                .unwrap_or_default()
                .chars()
                .take(MAX_PATTERN)
                .collect(),
            start: level
                .child("start")
                .and_then(|start| start.number("val"))
                .unwrap_or(1),
            current: None,
        };
        let definitions = root.all("abstractNum").filter_map(|definition| {
            let levels = definition
                .all("lvl")
                .take(MAX_LIST_DEPTH)
                .map(level)
                .collect();
            Some((definition.number("abstractNumId")?, levels))
        });
        let lists = root.all("num").filter_map(|list| {
            let restart = |over: &Element<'_>| {
                Some((
                    over.number("ilvl")?,
                    over.child("startOverride")?.number("val")?,
                ))
            };
            let restarts = list.all("lvlOverride").filter_map(restart).collect();
            let definition = list.child("abstractNumId")?.number("val")?;
            Some((
                list.number("numId")?,
                List {
                    definition,
                    restarts,
                },
            ))
        });
        Self {
            definitions: definitions.collect(),
            lists: lists.collect(),
        }
    }

    /// Counts one more item, and gives its label.
    pub fn next(&mut self, id: usize, depth: usize) -> Option<Label> {
        // List 0 is how a paragraph opts out of its style's numbering.
        let Some(list) = self.lists.get_mut(&id) else {
            return (id != 0).then_some(Label::Bullet);
        };
        let levels = self.definitions.get_mut(&list.definition)?;
        for (depth, start) in list.restarts.drain(..) {
            if let Some(level) = levels.get_mut(depth) {
                (level.start, level.current) = (start, None);
            }
        }
        let Some((level, deeper)) = levels.get_mut(depth..).and_then(<[_]>::split_first_mut) else {
            return Some(Label::Bullet);
        };
        let number = level.current.map_or(level.start, |current| current + 1);
        level.current = Some(number);
        deeper.iter_mut().for_each(|level| level.current = None);
        let mut label = level.pattern.clone();
        match level.format.as_str() {
            "bullet" => return Some(Label::Bullet),
            "none" => return None,
            "decimal" if label == format!("%{}.", depth + 1) => return Some(Label::Number(number)),
            _ => {}
        }
        for (index, level) in levels[..=depth].iter_mut().enumerate() {
            let number = *level.current.get_or_insert(level.start);
            label = label.replace(&format!("%{}", index + 1), &spell(number, &level.format));
        }
        Some(Label::Text(label))
    }
}

fn spell(number: usize, format: &str) -> String {
    let spelled = match (format, number) {
        ("lowerLetter" | "upperLetter", 1..=260) => {
            let letter = char::from(b'a' + ((number - 1) % 26) as u8);
            letter.to_string().repeat(number.div_ceil(26))
        }
        ("lowerRoman" | "upperRoman", 1..100) => {
            let tens = ["", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc"];
            let units = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
            [tens[number / 10], units[number % 10]].concat()
        }
        ("decimalZero", _) => format!("{number:02}"),
        _ => number.to_string(),
    };
    if format.starts_with("upper") {
        spelled.to_uppercase()
    } else {
        spelled
    }
}
