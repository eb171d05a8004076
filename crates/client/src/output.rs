//! A call's result, from the copy that it reads.

use url::Url;

use crate::call::{Enforcement, FetchArgs, FetchOutput, Wanted};
use crate::snapshot::Snapshot;
use crate::view::Notice;

/// `whole` is the whole page, for `find` to search too. Each copy learns the offsets that it gave.
pub(crate) fn output(
    Snapshot { origin, text, .. }: &Snapshot,
    whole: Option<&Snapshot>,
    args: &FetchArgs,
    url: Url,
    enforcement: Enforcement,
    notice: Option<Notice>,
    is_stopped: &dyn Fn() -> bool,
) -> FetchOutput {
    let mut final_url = origin.final_url.clone();
    // A redirect keeps the fragment unless it brings its own.
    if final_url.fragment().is_none() {
        final_url.set_fragment(url.fragment());
    }
    let whole_document = whole.map(|whole| &whole.text.document);
    let part = text
        .document
        .part(args, final_url.fragment(), whole_document, is_stopped);
    text.note_given(&part.offsets);
    if args.wanted() == Wanted::Page && part.next_index.is_none() {
        text.note_last_page(args.start_index);
    }
    whole.inspect(|whole| whole.text.note_given(&part.offsets_in_whole));

    // A reader needs these when it starts, and when it comes to the end.
    let at_either_end = args.start_index == 0 || part.next_index.is_none();
    let of_download = origin.notices.iter().filter(|_| at_either_end);
    let notes = notice
        .iter()
        .chain(&part.notices)
        .chain(of_download)
        .map(Notice::to_string)
        .collect();
    let extracted = text.document.extracted();
    FetchOutput {
        url: url.into(),
        final_url: final_url.into(),
        status: origin.status,
        content_type: origin.content_type.clone(),
        extraction: extracted.extraction,
        title: extracted.title.clone(),
        author: extracted.author.clone(),
        published: extracted.published.clone(),
        language: extracted.language.clone(),
        fetched_at: humantime::format_rfc3339_seconds(origin.fetched_at).to_string(),
        content: part.content,
        start_index: args.start_index,
        next_index: part.next_index,
        total_length: text.document.length(),
        truncated: part.next_index.is_some(),
        enforcement,
        notes,
    }
}
