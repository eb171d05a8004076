//! Writes what has no place in the pages' text: comments, the links of pictures, and notes.

use rustc_hash::FxHashSet;

use super::annotations::Remark;
use super::reading::Tally;
use crate::document::Document;
use crate::{Note, counted, markdown};

/// `listed` holds the pictures' links so far, since a logo has the same one on every page.
pub(super) fn write<'r>(
    document: &mut Document,
    remarks: &'r [Remark],
    listed: &mut FxHashSet<&'r str>,
) {
    for remark in remarks {
        match remark {
            Remark::Link(target) if listed.insert(target) => {
                document.block(&format!("[Link]({})", markdown::link_target(target)));
            }
            Remark::Link(_) => {}
            Remark::Comment {
                author,
                quote,
                text,
            } => {
                let by = author
                    .as_ref()
                    .map_or(String::new(), |author| format!(" by {author}"));
                let on = if quote.is_empty() {
                    String::new()
                } else {
                    format!(" on \"{quote}\"")
                };
                let comment = format!("Comment{by}{on}: {text}");
                let comment = comment.split_whitespace().collect::<Vec<_>>().join(" ");
                let comment = document.inline(&comment);
                document.block(&comment);
            }
        }
    }
}

pub(super) fn add_notes(document: &mut Document, tally: &Tally, had_line_numbers: bool) {
    if had_line_numbers {
        document.note(Note::Remark(
            "Left out the line numbers in the margin.".into(),
        ));
    }
    document.hidden += tally.hidden;
    if tally.scanned_pages > 0 {
        document.note(Note::ScannedPages(tally.scanned_pages));
    }
    if tally.unread_pages > 0 {
        let pages = counted(tally.unread_pages, "page");
        document.note(Note::Remark(format!(
            "Could not read {pages}: the file is damaged there, or past a limit."
        )));
    }
    if tally.unmapped * 50 > tally.readable {
        let glyphs = counted(tally.unmapped, "glyph");
        document.note(Note::Remark(format!(
            "Could not read {glyphs} whose fonts do not say which characters they are."
        )));
    }
}
