//! Prepares XHTML for the HTML parser.

use std::borrow::Cow;

use memchr::memmem;

/// Spells out the end tag of each `<name/>`. To an HTML parser that is a start tag, so `<title/>`
/// or `<script/>` would swallow the rest of the page.
pub(crate) fn to_html(xhtml: &str) -> Cow<'_, str> {
    let mut html = String::new();
    let (mut copied, mut searched) = (0, 0);
    for slash in memmem::find_iter(xhtml.as_bytes(), "/>") {
        let tag = xhtml[searched..slash]
            .rsplit_once('<')
            .unwrap_or_default()
            .1;
        searched = slash;
        let name = tag.split_ascii_whitespace().next().unwrap_or_default();
        // `</br>` would be a second line break. Other void elements ignore an end tag.
        if tag.starts_with(|c: char| c.is_ascii_alphabetic()) && !tag.contains('>') && name != "br"
        {
            html.extend([&xhtml[copied..slash], "></", name, ">"]);
            copied = slash + 2;
        }
    }
    if copied == 0 {
        return xhtml.into();
    }
    html.push_str(&xhtml[copied..]);
    html.into()
}
