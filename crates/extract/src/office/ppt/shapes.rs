//! The shapes of a PPT slide, in the order in which they are drawn.

use std::collections::BTreeMap;

use super::formats;
use super::text::{ACTION, Resources, Text};
use crate::office::grid::Grid;
use crate::office::look::Look;
use crate::office::markup::{Markup, Paragraph};
use crate::office::records::{Record, description, property, records};

const OBJECT_REFERENCE: usize = 0x0BC1;
const PLACEHOLDER: usize = 0x0BC3;
const OUTLINE_REFERENCE: usize = 0x0F9E;
const NUMBERING: usize = 0x0FAC;
/// Fields that a text holds as `*`: the slide's number, the date, the header and the footer.
const FIELDS: [usize; 5] = [0x0FD8, 0x0FF7, 0x0FF8, 0x0FF9, 0x0FFA];
const DRAWING: [usize; 3] = [0x040C, 0xF002, GROUP];
const GROUP: usize = 0xF003;
const SHAPE: usize = 0xF004;
const TEXT_BOX: usize = 0xF00D;
const CHILD_ANCHOR: usize = 0xF00F;
const CLIENT_DATA: usize = 0xF011;

const MAX_GROUP_DEPTH: usize = 64;

pub(super) struct Writer<'a> {
    pub resources: &'a Resources,
    /// The texts of the slide's placeholders, which are kept with the outline.
    pub outline: Vec<Text<'a>>,
    pub title: Markup,
}

impl<'a> Writer<'a> {
    pub fn slide(&mut self, slide: Record<'_>) -> Markup {
        let mut out = Markup::default();
        slide
            .find(&DRAWING)
            .into_iter()
            .for_each(|group| self.group(group, 0, &mut out));
        out
    }

    fn group(&mut self, group: Record<'_>, depth: usize, out: &mut Markup) {
        const IS_TABLE: usize = 0x039F;
        let flags = group.find(&[SHAPE]).and_then(|own| property(own, IS_TABLE));
        if flags.is_some_and(|(flags, _)| flags & 1 == 1) {
            return self.table(group, out);
        }
        for child in records(group.body) {
            match child.kind {
                GROUP if depth < MAX_GROUP_DEPTH => self.group(child, depth + 1, out),
                SHAPE => self.shape(child, out),
                _ => {}
            }
        }
    }

    fn text(&mut self, shape: Record<'_>) -> Option<Text<'a>> {
        let text_box = shape.find(&[TEXT_BOX])?;
        let mut text = match text_box.find(&[OUTLINE_REFERENCE]) {
            Some(reference) => std::mem::take(self.outline.get_mut(reference.at(0).u32()?)?),
            None => Text::read(records(text_box.body), self.resources),
        };
        let added = shape
            .find(&[CLIENT_DATA])
            .and_then(|data| data.extension("___PPT9"));
        if let Some(rules) = added.and_then(|added| added.find(&[NUMBERING])) {
            text.rules = formats::rules(rules.at(0));
        }
        let is_field = text.length() == 1
            && records(text_box.body).any(|record| FIELDS.contains(&record.kind));
        (!is_field).then_some(text)
    }

    fn shape(&mut self, shape: Record<'_>, out: &mut Markup) {
        const FLAGS: usize = 0x03BF;
        const HIDDEN: usize = 0x2_0002;
        const DATE_OR_NUMBER: [usize; 2] = [7, 8];
        let role = shape
            .find(&[CLIENT_DATA, PLACEHOLDER])
            .and_then(|place| place.at(4).u8());
        let is_hidden = property(shape, FLAGS).is_some_and(|(flags, _)| flags & HIDDEN == HIDDEN);
        match self.text(shape) {
            _ if role.is_some_and(|role| DATE_OR_NUMBER.contains(&role)) => {}
            Some(text) if is_hidden => {
                let mut unseen = Markup::default();
                text.write(&mut unseen);
                out.hidden(&unseen.wording());
            }
            Some(text) if text.is_title() && self.title.is_empty() => {
                text.write_title(&mut self.title)
            }
            Some(text) => text.write(out),
            None if !is_hidden => {
                out.open_paragraph(&Paragraph::default());
                out.picture(&description(shape));
                if shape.find(&[CLIENT_DATA, OBJECT_REFERENCE]).is_some() {
                    out.unread_object(Look::default());
                }
                out.close_paragraph();
            }
            None => {}
        }
        let action = shape.find(&[CLIENT_DATA, ACTION]).filter(|_| !is_hidden);
        if let Some(target) = action.and_then(|action| self.resources.link(action)) {
            out.address(target);
        }
    }

    /// A table is a group of boxes and lines. A cell that spans rows is in the first of them.
    fn table(&mut self, group: Record<'_>, out: &mut Markup) {
        let mut rows: BTreeMap<i32, BTreeMap<i32, (i32, Markup)>> = BTreeMap::new();
        for shape in group.all(SHAPE) {
            let sides = shape
                .find(&[CHILD_ANCHOR])
                .map(|anchor| [0, 4, 8, 12].map(|at| anchor.at(at).i32()));
            if let Some([Some(left), Some(top), Some(right), Some(bottom)]) = sides
                && left < right
                && top < bottom
            {
                let mut cell = Markup::default();
                self.text(shape)
                    .iter()
                    .for_each(|text| text.write(&mut cell));
                rows.entry(top).or_default().insert(left, (right, cell));
            }
        }
        let mut grid = Grid::default();
        for row in rows.into_values() {
            let mut edges: Vec<i32> = row.keys().copied().collect();
            edges.extend(row.values().last().map(|(right, _)| right));
            for (_, cell) in row.into_values() {
                grid.open_cell = cell;
                grid.end_cell();
            }
            grid.end_row(&edges);
        }
        grid.write(out);
    }
}
