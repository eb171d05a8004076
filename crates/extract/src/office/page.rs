//! Prepares a page of HTML that is part of a document.

/// Its own title repeats the document's, or is a file name.
pub(super) fn without_title(page: &str) -> String {
    let title = page.find("<title").zip(page.find("</title>"));
    match title.filter(|(start, end)| start < end) {
        Some((start, end)) => [&page[..start], &page[end + "</title>".len()..]].concat(),
        None => page.to_owned(),
    }
}
