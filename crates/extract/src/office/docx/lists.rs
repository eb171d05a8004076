//! Reads a DOCX file's rules for numbering.

use rustc_hash::FxHashMap;

use crate::office::label::{MAX_LIST_DEPTH, Numerals};
use crate::office::numbering::{Level, Levels, List, Numbering};
use crate::office::xml::Element;

pub(super) fn read(root: &Element<'_>) -> Numbering {
    let mut numbering = Numbering::default();
    // A definition can stand for the one that a list style names.
    let (mut by_style, mut aliases) = (FxHashMap::default(), FxHashMap::default());
    for definition in root.all("abstractNum") {
        let id = definition.number("abstractNumId").unwrap_or_default();
        by_style.extend(definition.value("styleLink").map(|style| (style, id)));
        aliases.extend(definition.value("numStyleLink").map(|style| (id, style)));
        let mut levels = Levels::default();
        for (place, rule) in definition.all("lvl").enumerate() {
            if let Some(slot) = levels.get_mut(rule.number("ilvl").unwrap_or(place)) {
                *slot = Some(level(rule));
            }
        }
        numbering.definitions.insert(id, Box::new(levels));
    }
    for usage in root.all("num") {
        let (Some(id), Some(own)) = (usage.number("numId"), usage.number_value("abstractNumId"))
        else {
            continue;
        };
        let linked = aliases.get(&own).and_then(|style| by_style.get(style));
        let mut list = List {
            definition: linked.copied().unwrap_or(own),
            ..List::default()
        };
        for change in usage.all("lvlOverride") {
            let depth = change.number("ilvl").unwrap_or(0).min(MAX_LIST_DEPTH - 1);
            list.restarts[depth] = change.number_value("startOverride");
            list.levels
                .extend(change.child("lvl").map(|rule| (depth, level(rule))));
        }
        numbering.lists.insert(id, list);
    }
    numbering
}

fn level(rule: &Element<'_>) -> Level {
    let format = rule
        .find("numFmt")
        .and_then(|format| format.attribute("val"));
    let mut level = Level::new(
        format.map_or(Numerals::Decimal, |name| Numerals::named(&name)),
        &rule.value("lvlText").unwrap_or_default(),
        rule.number_value("start").unwrap_or(1),
    );
    level.legal = rule.child("isLgl").is_some_and(Element::is_on);
    level.restarts = rule.number_value("lvlRestart") != Some(0);
    level
}
