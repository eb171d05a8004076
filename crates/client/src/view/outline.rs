//! The headings of a text, each with where its section starts and how long it is.

use super::document::{Document, label};
use super::paginate::paginate;
use super::part::{Notice, Part};

struct Line {
    level: u8,
    start: usize,
    text: String,
    length: usize,
}

/// Lists the headings from `start_index` on.
///
/// An outline that is too long loses its deepest levels, so that it still spans the whole text.
/// Only if the top level is too long does it continue in another call.
pub(super) fn outline(document: &Document, start_index: usize, max_length: usize) -> Part {
    let mut lines = lines(document);
    lines.retain(|line| line.start >= start_index);
    let mut part = Part::default();
    if lines.is_empty() {
        part.content = "No headings. Use find, or read on with start_index.".into();
    }

    let all = lines.len();
    let mut length: usize = lines.iter().map(|line| line.length).sum();
    while length > max_length {
        let deepest = lines
            .iter()
            .map(|line| line.level)
            .max()
            .unwrap_or_default();
        // A lone title above the sections is no outline.
        if lines
            .iter()
            .filter(|line| line.level < deepest)
            .nth(1)
            .is_none()
        {
            break;
        }
        lines.retain(|line| line.level < deepest);
        length = lines.iter().map(|line| line.length).sum();
    }
    if lines.len() < all {
        part.notices
            .push(Notice::HeadingsLeftOut(all - lines.len()));
    }

    let mut room = max_length;
    for (position, line) in lines.iter().enumerate() {
        // Headings that start together stay together, or the next call would not move on.
        if line.length > room && position > 0 && line.start > lines[0].start {
            part.next_index = Some(line.start);
            part.notices.push(Notice::OutlineContinues);
            part.offsets.push(line.start..=line.start);
            break;
        }
        room = room.saturating_sub(line.length);
        part.content += &line.text;
        part.offsets.push(line.start..=line.start);
    }
    part.content = paginate(part.content.trim_end(), 0, max_length)
        .content
        .into();
    part
}

fn lines(document: &Document) -> Vec<Line> {
    // Going backwards, this holds the later headings that no nearer one outranks.
    let mut later: Vec<(u8, usize)> = Vec::new();
    let mut lines = Vec::new();
    for heading in document.extracted().headings.iter().rev() {
        let (level, start) = (heading.level.clamp(1, 6), document.index_of(heading.offset));
        while later
            .pop_if(|(later_level, _)| *later_level > level)
            .is_some()
        {}
        let end = later.last().map_or(document.length(), |&(_, start)| start);
        later.push((level, start));
        let text = format!(
            "{} {} (start_index {start}, size {})\n",
            "#".repeat(level.into()),
            label(heading),
            end - start
        );
        lines.push(Line {
            level,
            start,
            length: text.chars().count(),
            text,
        });
    }
    lines.reverse();
    lines
}
