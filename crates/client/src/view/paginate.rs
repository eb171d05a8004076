//! Cutting a text by code points.

/// A slice of a text, counted in Unicode code points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Page<'a> {
    /// Empty when the page starts past the end.
    pub content: &'a str,
    /// Where the next page starts, if any text remains.
    pub next_index: Option<usize>,
}

/// Up to `max_length` code points of `text`, from `start_index` on.
///
/// ```
/// let page = fetch_guard_client::paginate("añoranza", 1, 3);
/// assert_eq!((page.content, page.next_index), ("ñor", Some(4)));
/// ```
pub fn paginate(text: &str, start_index: usize, max_length: usize) -> Page<'_> {
    let (_, from_start) = split_after(text, start_index);
    let (content, rest) = split_after(from_start, max_length);
    Page {
        content,
        next_index: (!rest.is_empty()).then(|| start_index + max_length),
    }
}

fn split_after(text: &str, code_points: usize) -> (&str, &str) {
    let mut rest = text.chars();
    if let Some(last) = code_points.checked_sub(1) {
        rest.nth(last);
    }
    text.split_at(text.len() - rest.as_str().len())
}
