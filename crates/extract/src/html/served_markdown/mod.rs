//! Markdown as a site serves it, cleaned of what its rendering would hide.

mod hidden;
mod markup;

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{Event, Tag as Element};

use super::names::{Attr, Tag};
use super::parse::parse;
use super::visibility::Hidden;
use crate::Extracted;
use crate::markdown::{events, imitates_notice, outline, spell_out_controls, strip_invisible};
use hidden::Change;

pub(crate) fn clean_markdown(markdown: &str) -> Extracted {
    let (mut hidden, mut smuggled) = (Hidden::default(), 0);
    let text = apply(markdown.into(), controls_in_code(markdown));
    let text = strip_invisible(&text, &mut smuggled);
    hidden.add(smuggled);
    let changes = hidden::changes(&text, &mut hidden);
    let text = escape_notices(apply(text, changes));
    let mut extracted = outline(text.into_owned(), named_places);
    extracted.notes.extend(hidden.notes());
    extracted
}

/// `changes` are in order. One that starts inside another only extends what that one removes.
fn apply(text: Cow<'_, str>, changes: Vec<Change>) -> Cow<'_, str> {
    if changes.is_empty() {
        return text;
    }
    let (mut out, mut copied) = (String::with_capacity(text.len()), 0);
    for (range, new) in changes {
        if range.start >= copied {
            out.extend([&text[copied..range.start], &new]);
        }
        copied = copied.max(range.end);
    }
    Cow::Owned(out + &text[copied..])
}

fn code_ranges(text: &str) -> impl Iterator<Item = Range<usize>> {
    events(text)
        .filter(|(event, _)| matches!(event, Event::Code(_) | Event::Start(Element::CodeBlock(_))))
        .map(|(_, range)| range)
}

fn controls_in_code(text: &str) -> Vec<Change> {
    let spell = |range: Range<usize>| match spell_out_controls(&text[range.clone()]) {
        Cow::Owned(code) => Some((range, code)),
        Cow::Borrowed(_) => None,
    };
    match spell(0..text.len()) {
        Some(_) => code_ranges(text).filter_map(spell).collect(),
        None => Vec::new(),
    }
}

fn escape_notices(text: Cow<'_, str>) -> Cow<'_, str> {
    let (mut out, mut copied) = (String::new(), 0);
    let mut code = code_ranges(&text).peekable();
    for at in memchr::memchr_iter(b'<', text.as_bytes()).filter(|&at| imitates_notice(&text[at..]))
    {
        while code.next_if(|range| range.end <= at).is_some() {}
        if code.peek().is_none_or(|range| at < range.start) {
            out.extend([&text[copied..at], "&lt;"]);
            copied = at + 1;
        }
    }
    drop(code);
    match copied {
        0 => text,
        _ => Cow::Owned(out + &text[copied..]),
    }
}

/// The ids, and the names of links, in a piece of raw HTML.
fn named_places(markup: &str) -> Vec<String> {
    if !markup.contains("id=") && !markup.contains("name=") {
        return Vec::new();
    }
    let dom = parse(markup).dom;
    let names = dom.all(Tag::A).map(|link| dom.attr(link, Attr::Name));
    let ids = (0..dom.len()).map(|node| dom.attr(node, Attr::Id));
    ids.chain(names)
        .filter(|id| !id.is_empty())
        .map(String::from)
        .collect()
}
