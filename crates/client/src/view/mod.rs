//! Views of a text: a page of it, its outline, or the passages that match some words.

mod document;
mod find;
mod outline;
mod paginate;
mod part;
mod passages;
mod rank;
mod tables;
mod terms;

use fetch_guard_extract::Note;

use crate::call::{FetchArgs, Wanted};

pub use document::Document;
pub use paginate::{Page, paginate};
pub(crate) use part::{Notice, Part};

/// The part of a [`Document`] that a call asked for.
#[derive(Debug, Default)]
pub struct View {
    /// A page of the text, its outline, or passages from it.
    pub content: String,
    /// The `start_index` that continues, if more remains.
    pub next_index: Option<usize>,
    /// Whatever else the reader should know.
    pub notes: Vec<String>,
}

impl Document {
    /// Answers `args`. A note says where the URL's `fragment` starts.
    pub fn view(&self, args: &FetchArgs, fragment: Option<&str>) -> View {
        self.view_beside(args, fragment, None)
    }

    /// As [`view`](Self::view), but `find` also searches what only the `whole` page has.
    pub fn view_beside(
        &self,
        args: &FetchArgs,
        fragment: Option<&str>,
        whole: Option<&Self>,
    ) -> View {
        let Part {
            content,
            next_index,
            notices,
            ..
        } = self.part(args, fragment, whole, &|| false);
        View {
            content,
            next_index,
            notes: notices.iter().map(Notice::to_string).collect(),
        }
    }

    /// Whether a view for `args` is the better for having the whole page beside it.
    pub fn wants_whole_page(&self, args: &FetchArgs) -> bool {
        let is_left_out = |note| matches!(note, &Note::LeftOut { .. });
        matches!(args.wanted(), Wanted::Passages(_))
            && self.extracted().notes.iter().any(is_left_out)
    }

    /// A search ends early, with a useless result, once `is_stopped`.
    pub(crate) fn part(
        &self,
        args: &FetchArgs,
        fragment: Option<&str>,
        whole: Option<&Self>,
        is_stopped: &dyn Fn() -> bool,
    ) -> Part {
        let mut part = match args.wanted() {
            Wanted::Passages(words) => find::find(self, whole, words, args.max_length, is_stopped),
            Wanted::Outline => outline::outline(self, args.start_index, args.max_length),
            Wanted::Page => {
                let Page {
                    content,
                    next_index,
                } = self.page(args.start_index, args.max_length);
                // While a read goes on, its reader may also step back into what it has seen.
                let offsets = next_index
                    .map(|next| args.start_index..=next)
                    .into_iter()
                    .collect();
                Part {
                    content: content.into(),
                    next_index,
                    offsets,
                    ..Part::default()
                }
            }
        };
        // They are about the whole text, so later pages need not repeat them.
        if args.start_index == 0 {
            part.notices.extend(
                self.extracted()
                    .notes
                    .iter()
                    .cloned()
                    .map(Notice::Conversion),
            );
            if let Some(start @ 1..) =
                fragment.and_then(|fragment| self.index_of_fragment(fragment))
            {
                part.notices.push(Notice::FragmentAt(start));
                part.offsets.push(start..=start);
            }
        }
        part
    }

    /// About the most bytes that making this view takes, with its copies on the way to the caller.
    pub(crate) fn memory_for(&self, args: &FetchArgs) -> usize {
        let (text, headings) = (self.extracted().text.len(), self.extracted().headings.len());
        let page = 3 * args.max_length.saturating_mul(4).min(text);
        match args.wanted() {
            Wanted::Page => page,
            Wanted::Outline => 512 * headings,
            Wanted::Passages(_) => text / 2 + 256 * headings,
        }
    }
}

#[cfg(test)]
mod tests;
