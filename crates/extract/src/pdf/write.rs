//! Writes a reading as Markdown, with its page markers, outline and notes.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::paragraphs::{Part, Style};
use super::reading::Reading;
use super::{inline, margins, marks, remarks, tables};
use crate::document::Document;
use crate::{Extracted, Mode, markdown};

const DEEPEST_HEADING: usize = 4;

pub(super) fn markdown(reading: Reading, mode: Mode) -> Extracted {
    let had_line_numbers = reading.pages.iter().any(|page| page.had_line_numbers);
    let pages = reading.pages.into_iter();
    let (mut pages, remarks): (Vec<_>, Vec<_>) =
        pages.map(|page| (page.blocks, page.remarks)).unzip();
    let style = Style::of(&pages);
    if mode == Mode::Main {
        margins::strip(&mut pages, style.size);
    }
    tables::carry_over(&mut pages);
    let mut pages: Vec<Vec<Part>> = pages.into_iter().map(|page| style.parts(&page)).collect();
    for next in 1..pages.len() {
        let (before, after) = pages.split_at_mut(next);
        style.mend(&mut before[next - 1], &mut after[0]);
    }
    let rank = |part: &Part| match part {
        Part::Heading { rank, .. } => Some(*rank),
        _ => None,
    };
    let ranks: BTreeSet<u32> = pages.iter().flatten().filter_map(rank).collect();

    let mut bookmarks = reading.bookmarks;
    bookmarks.sort_by_key(|bookmark| bookmark.page);
    let mut unplaced = &bookmarks[..];
    let (mut document, links) = (Document::default(), &reading.links[..]);
    let mut listed = FxHashSet::default();
    for (index, parts) in pages.iter().enumerate() {
        let number = index + 1;
        let start = match pages.len() {
            1 => 0,
            _ => document.block(&format!("<!-- page {number} -->")),
        };
        document.anchor(format!("page={number}"), start);
        if bookmarks.is_empty() {
            document.mark(1, &format!("Page {number}"), start);
        }
        let here;
        (here, unplaced) = unplaced.split_at(unplaced.partition_point(|mark| mark.page == index));
        let mut wanted: FxHashMap<String, usize> = here
            .iter()
            .enumerate()
            .rev()
            .map(|(at, mark)| (wording(&mark.title), at))
            .collect();
        let mut offsets = vec![None; here.len()];
        let mut list = Vec::new();
        for part in parts {
            let bookmark = match part {
                Part::Heading { text, .. } | Part::Paragraph { text, .. }
                    if !wanted.is_empty() && text.len() < 300 =>
                {
                    wanted.remove(&wording(text)).map(|at| (at, text))
                }
                _ => None,
            };
            match bookmark {
                Some((at, text)) => {
                    offsets[at] = Some(heading(
                        &mut document,
                        here[at].level.min(6).into(),
                        text,
                        links,
                    ))
                }
                None => write_part(&mut document, part, &ranks, links, &mut list),
            }
            if !matches!(part, Part::Item { .. }) {
                list.clear();
            }
        }
        remarks::write(&mut document, &remarks[index], &mut listed);
        // A bookmark without a heading of the same words points to the place before it.
        let mut offset = start;
        for (bookmark, found) in here.iter().zip(offsets) {
            offset = found.unwrap_or(offset);
            document.mark(bookmark.level, &bookmark.title, offset);
        }
    }
    remarks::add_notes(&mut document, &reading.tally, had_line_numbers);
    document.finish_with(reading.properties)
}

/// `list` holds the indents of the open lists.
fn write_part(
    document: &mut Document,
    part: &Part,
    ranks: &BTreeSet<u32>,
    links: &[String],
    list: &mut Vec<f32>,
) {
    let (separator, markdown) = match part {
        Part::Heading { rank, text } => {
            let level = ranks.range(rank..).take(DEEPEST_HEADING).count();
            heading(document, level, text, links);
            return;
        }
        Part::Paragraph { text, .. } => ("\n\n", prose(document, text, links)),
        Part::Item { text, indent } => {
            let separator = if list.is_empty() { "\n\n" } else { "\n" };
            // An item much further right is in the next column.
            list.retain(|outer| (4.0..100.0).contains(&(indent - outer)));
            let margin = "  ".repeat(list.len());
            list.push(*indent);
            let item = prose(document, text, links).replace('\n', &format!("\n{margin}  "));
            (separator, format!("{margin}- {item}"))
        }
        Part::Code(code) => {
            let fenced = markdown::fenced(&document.visible(&marks::plain(code)), "");
            document.block(&fenced);
            // A code block can't hold links.
            (
                "\n\n",
                prose(document, &inline::links_of(code, links).join(", "), links),
            )
        }
        Part::Table(rows) => {
            let mut escaped = |row: &Vec<String>| {
                row.iter()
                    .map(|cell| inline::markdown(document, cell, links, false))
                    .collect()
            };
            let rows: Vec<Vec<String>> = rows.iter().map(&mut escaped).collect();
            ("\n\n", markdown::pipe_table(&rows))
        }
    };
    document.append(separator, &markdown);
}

fn heading(document: &mut Document, level: usize, text: &str, links: &[String]) -> usize {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let text = inline::markdown(document, &text, links, false);
    document.block(&format!("{} {text}", "#".repeat(level)))
}

/// A line that begins with a number or a dash is a list item, in print as in Markdown.
fn prose(document: &mut Document, text: &str, links: &[String]) -> String {
    let escaped = inline::markdown(document, text, links, true);
    if !escaped.contains('\\') {
        return escaped;
    }
    let unescaped = |line: &str| {
        let (number, rest) = line.split_at(line.bytes().take_while(u8::is_ascii_digit).count());
        let markers: &[&str] = if number.is_empty() {
            &["\\- "]
        } else {
            &["\\. ", "\\) "]
        };
        let listed = markers.iter().any(|marker| rest.starts_with(marker));
        [number, &rest[usize::from(listed)..]].concat()
    };
    escaped
        .split('\n')
        .map(unescaped)
        .collect::<Vec<_>>()
        .join("\n")
}

/// A title's letters. Bookmarks often differ from their headings in numbering and case.
fn wording(title: &str) -> String {
    let letters = title
        .chars()
        .filter(|c| c.is_alphanumeric())
        .skip_while(|c| c.is_numeric());
    letters.flat_map(char::to_lowercase).collect()
}
