//! What the slides of PPTX, PPT and ODP have in common.

use super::markup::{Markup, Paragraph};

const MAX_NAME_CHARS: usize = 100;
pub(super) const NOTES_LEAD: &str = "Notes:";

/// A slide's title, or else its number. The show skips a hidden slide, but an editor lists it.
pub(super) fn write_heading(title: Markup, number: usize, is_hidden: bool, out: &mut Markup) {
    out.open_paragraph(&Paragraph::heading(2));
    if title.wording().trim().is_empty() {
        out.plain(&format!("Slide {number}"));
    } else {
        out.append(title);
    }
    if is_hidden {
        out.plain(" (hidden slide)");
    }
    out.close_paragraph();
}

pub(super) fn write_comment(author: &str, text: &str, out: &mut Markup) {
    match (author.trim(), text.trim()) {
        (_, "") => {}
        ("", text) => out.line(&format!("Comment: {text}")),
        (author, text) => out.line(&format!("Comment by {author:.MAX_NAME_CHARS$}: {text}")),
    }
}
