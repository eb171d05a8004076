//! The text of one shape of a PPT slide.

use rustc_hash::FxHashMap;

use super::formats::Formats;
use crate::office::markup::{Markup, Paragraph};
use crate::office::numbering::{SlideNumbering, SlideRule};
use crate::office::records::Record;
use crate::symbols::SymbolFont;

pub(super) const HEADER: usize = 0x0F9F;
const UTF16: usize = 0x0FA0;
const FORMATS: usize = 0x0FA1;
const BYTES: usize = 0x0FA8;
const LINK_RANGE: usize = 0x0FDF;
pub(super) const ACTION: usize = 0x0FF2;
const ACTION_ATOM: usize = 0x0FF3;

/// What the texts of a presentation refer to by number.
#[derive(Default)]
pub(super) struct Resources {
    pub fonts: Vec<Option<SymbolFont>>,
    pub links: FxHashMap<usize, String>,
}

impl Resources {
    /// Where a click leads.
    pub fn link(&self, action: Record<'_>) -> Option<&str> {
        let id = action.find(&[ACTION_ATOM])?.at(4).u32()?;
        self.links.get(&id).map(String::as_str)
    }
}

#[derive(Default)]
pub(super) struct Text<'a> {
    /// Its role in the layout.
    kind: usize,
    units: Vec<u16>,
    formats: Formats,
    /// The start, end and target of each link, in order.
    links: Vec<(usize, usize, &'a str)>,
    pub rules: Vec<Option<SlideRule>>,
}

impl<'a> Text<'a> {
    /// From a header and the records after it.
    pub fn read<'r>(records: impl Iterator<Item = Record<'r>>, resources: &'a Resources) -> Self {
        let (mut text, mut target) = (Self::default(), None);
        for record in records {
            match record.kind {
                HEADER => text.kind = record.at(0).u32().unwrap_or(0),
                UTF16 => text.units = record.utf16().encode_utf16().collect(),
                BYTES => text.units = record.body.iter().map(|&byte| byte.into()).collect(),
                FORMATS => {
                    text.formats = Formats::read(record.at(0), text.units.len(), &resources.fonts)
                }
                ACTION => target = resources.link(record),
                LINK_RANGE => {
                    if let (Some(start), Some(end), Some(target)) =
                        (record.at(0).u32(), record.at(4).u32(), target)
                    {
                        text.links.push((start, end, target));
                    }
                }
                _ => {}
            }
        }
        text.links.sort_unstable_by_key(|(start, ..)| *start);
        text
    }

    pub fn length(&self) -> usize {
        self.units.len()
    }

    pub fn is_title(&self) -> bool {
        matches!(self.kind, 0 | 6) && !self.units.is_empty()
    }

    pub fn write_title(&self, out: &mut Markup) {
        self.write_runs(0, self.units.len(), out);
    }

    pub fn write(&self, out: &mut Markup) {
        let mut numbering = SlideNumbering::default();
        let mut start = 0;
        for line in self.units.split(|&unit| unit == u16::from(b'\r')) {
            let format = self.formats.paragraph(start);
            // The bodies of layouts have bullets unless they say otherwise.
            let rule = match format.has_bullet.unwrap_or(matches!(self.kind, 1 | 7 | 8)) {
                true => self
                    .rules
                    .get(self.formats.run(start).1.rule)
                    .copied()
                    .flatten()
                    .unwrap_or(SlideRule::Bullet),
                false => SlideRule::Plain,
            };
            if line.iter().any(|&unit| unit > 0x20) {
                let label = numbering.next(format.depth, rule);
                out.open_paragraph(&Paragraph::item(label, format.depth));
                self.write_runs(start, start + line.len(), out);
                out.close_paragraph();
            }
            start += line.len() + 1;
        }
        out.close_lists(0);
    }

    fn write_runs(&self, mut start: usize, end: usize, out: &mut Markup) {
        while start < end {
            let (run_end, run) = self.formats.run(start);
            let (begun, later) = self
                .links
                .split_at(self.links.partition_point(|link| link.0 <= start));
            let link = begun.last().filter(|link| start < link.1);
            let link_edge = link.map(|link| link.1).or(later.first().map(|link| link.0));
            let stop = end.min(run_end).min(link_edge.unwrap_or(end));
            link.iter().for_each(|link| out.open_link(link.2));
            let look = if self.is_title() {
                run.look.of_paragraph()
            } else {
                run.look
            };
            let text = String::from_utf16_lossy(&self.units[start..stop]);
            for (index, line) in text.split(['\r', '\x0b']).enumerate() {
                if index > 0 {
                    out.raw(if self.is_title() { " " } else { "<br>" });
                }
                out.text(&look.with_signs(line, run.signs), look);
            }
            out.close_link();
            start = stop;
        }
    }
}
