//! What follows a document's body: footnotes, endnotes, comments, headers and footers.

use rustc_hash::FxHashSet;

use super::markup::Markup;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum NoteKind {
    Footnote,
    Endnote,
    Comment,
}

/// Numbers each kind of note in the order of the references to it.
#[derive(Default)]
pub(super) struct NoteLabels([usize; 3]);

impl NoteLabels {
    pub fn next(&mut self, kind: NoteKind) -> String {
        let count = &mut self.0[kind as usize];
        *count += 1;
        format!("[^{}{count}]", ["", "endnote-", "comment-"][kind as usize])
    }
}

/// What stands before a note's text.
pub(super) fn lead(label: &str, author: &str) -> String {
    match author.trim() {
        "" => format!("{label} "),
        author => format!("{label} {author}: "),
    }
}

/// Gives each wording of a header or footer once.
#[derive(Default)]
pub(super) struct Margins(FxHashSet<String>);

impl Margins {
    /// One that only counts pages is left out, since its stored number is true of one page at most.
    pub fn add(&mut self, margin: Markup, counts_pages: bool, out: &mut Markup) {
        let mut wording = margin.wording();
        wording.retain(|c| c.is_alphabetic() || (c.is_numeric() && !counts_pages));
        let only_counts = counts_pages && wording.len() <= "Pageof".len() * 2;
        if !wording.is_empty() && !only_counts && self.0.insert(wording) {
            out.close_lists(0);
            out.append(margin);
        }
    }
}
