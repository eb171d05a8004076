//! Counts the items of OpenDocument's lists, which can go on from earlier ones.

use rustc_hash::FxHashMap;

use super::styles::Styles;
use crate::office::label::Label;
use crate::office::numbering::{Counters, Levels};
use crate::office::xml::Element;

/// A place in a list.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    /// Which of the counts its items add to.
    count: usize,
    levels: Option<&'a Levels>,
    pub depth: usize,
}

#[derive(Default)]
pub(super) struct Lists<'a> {
    counts: Vec<Counters>,
    by_id: FxHashMap<String, usize>,
    /// The last count in each style.
    by_style: FxHashMap<&'a str, usize>,
    headings: Counters,
}

impl<'a> Lists<'a> {
    pub fn open(
        &mut self,
        list: &Element<'_>,
        outer: Option<Place<'a>>,
        styles: &'a Styles,
    ) -> Place<'a> {
        let style = list
            .attribute("style-name")
            .and_then(|name| styles.list(&name));
        let levels = style.map(|(_, levels)| levels);
        if let Some(outer) = outer {
            return Place {
                count: outer.count,
                levels: levels.or(outer.levels),
                depth: outer.depth + 1,
            };
        }
        let name = style.unzip().0.unwrap_or_default();
        let earlier = match list.attribute("continue-list") {
            Some(id) => self.by_id.get(&*id),
            None => self
                .by_style
                .get(name)
                .filter(|_| list.flag("continue-numbering") == Some(true)),
        };
        let count = earlier.copied().unwrap_or(self.counts.len());
        if count == self.counts.len() {
            self.counts.push(Counters::default());
        }
        self.by_style.insert(name, count);
        self.by_id
            .extend(list.attribute("id").map(|id| (id.into_owned(), count)));
        Place {
            count,
            levels,
            depth: 0,
        }
    }

    pub fn next_item(
        &mut self,
        item: &Element<'_>,
        place: Place<'a>,
        styles: &Styles,
    ) -> Option<Label> {
        let own = item
            .attribute("style-override")
            .and_then(|name| styles.list(&name));
        let levels = own.map(|(_, levels)| levels).or(place.levels);
        let level = |depth: usize| levels?.get(depth)?.as_ref();
        self.counts[place.count].next(level, place.depth, item.number("start-value"))
    }

    pub fn next_heading(
        &mut self,
        heading: &Element<'_>,
        depth: usize,
        styles: &Styles,
    ) -> Option<Label> {
        let style = heading.attribute("style-name").unwrap_or_default();
        if heading.flag("is-list-header") == Some(true) || styles.is_unnumbered(&style) {
            return None;
        }
        let level = |depth: usize| styles.outline.get(depth)?.as_ref();
        self.headings
            .next(level, depth, heading.number("start-value"))
    }
}
