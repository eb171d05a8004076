//! Markdown as a site serves it, cleaned of what its rendering would hide.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag as Element, TagEnd};
use rustc_hash::FxHashMap;

use super::dom::{Dom, Fate, collapse, visible_length};
use super::names::{Attr, Tag};
use super::visibility::{self, Hidden};
use crate::markdown::{imitates_notice, strip_invisible};
use crate::{Anchor, Extracted, Heading};

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS);

/// Marks the start of each piece's stand-in. It is one of the characters that are stripped first.
const MARK: char = '\u{2063}';

pub(crate) fn clean_markdown(markdown: &str, _url: Option<&str>) -> Extracted {
    let mut hidden = Hidden::default();
    let mut smuggled = 0;
    let text = strip_invisible(markdown, &mut smuggled);
    hidden.add(smuggled);
    let text = without_hidden(&text, &mut hidden);
    let mut extracted = outline(escape_notices(&text));
    extracted.notes.extend(hidden.note());
    extracted
}

/// Renders the Markdown as HTML in which each piece of the source has a numbered stand-in, and
/// removes the pieces whose stand-ins are hidden there.
fn without_hidden(text: &str, hidden: &mut Hidden) -> String {
    let mut pieces: Vec<Range<usize>> = Vec::new();
    let mut cuts: Vec<Range<usize>> = Vec::new();
    let mut html = String::from("<!doctype html>");
    let mut has_markup = false;
    let mut stand_in = |html: &mut String, piece: Range<usize>| {
        html.push_str(&format!("{MARK}{} ", pieces.len()));
        pieces.push(piece);
    };
    let mut events = Parser::new_ext(text, OPTIONS).into_offset_iter();
    // `[//]: # (text)` is the usual way to write a comment in Markdown.
    let definitions = events.reference_definitions().iter();
    for (_, definition) in
        definitions.filter(|(_, link)| matches!(&*link.dest, "#" | "") && link.title.is_some())
    {
        hidden.add(visible_length(
            definition.title.as_deref().unwrap_or_default(),
        ));
        cuts.push(definition.span.clone());
    }
    while let Some((event, range)) = events.next() {
        match event {
            Event::Start(Element::HtmlBlock) | Event::InlineHtml(_) => {
                has_markup = true;
                for (part, range) in split_markup(text, range) {
                    match part {
                        Part::Tag => html.push_str(&text[range]),
                        Part::Text => stand_in(&mut html, range),
                        Part::Comment | Part::Script => {
                            if part == Part::Comment {
                                hidden.add_comment(
                                    text[range.clone()]
                                        .trim_start_matches("<!--")
                                        .trim_end_matches("-->"),
                                );
                            }
                            cuts.push(range);
                        }
                    }
                }
            }
            Event::Start(Element::Paragraph) => html.push_str("<p>"),
            Event::End(TagEnd::Paragraph) => html.push_str("</p>"),
            Event::Start(Element::Item) => html.push_str("<ul><li>"),
            Event::End(TagEnd::Item) => html.push_str("</li></ul>"),
            Event::Start(Element::Heading { .. } | Element::TableCell) => html.push_str("<h6>"),
            Event::End(TagEnd::Heading(_) | TagEnd::TableCell) => html.push_str("</h6>"),
            Event::Start(Element::CodeBlock(_) | Element::Image { .. }) => {
                stand_in(&mut html, range.clone());
                events.find(|(event, end)| matches!(event, Event::End(_)) && *end == range);
            }
            Event::Text(_) | Event::Code(_) | Event::Start(Element::Link { .. }) => {
                stand_in(&mut html, range)
            }
            _ => {}
        }
    }
    if has_markup {
        let dom = super::parse::parse(&html).dom;
        let unseen = unseen_pieces(&dom, pieces.len());
        for (piece, _) in pieces.into_iter().zip(unseen).filter(|(_, unseen)| *unseen) {
            // A link's text is part of the link's own piece.
            if cuts
                .last()
                .is_none_or(|last| last.start > piece.start || last.end < piece.end)
            {
                hidden.add(visible_length(&text[piece.clone()]));
                cuts.push(piece);
            }
        }
    }
    cuts.sort_by_key(|cut| cut.start);
    let (mut out, mut copied) = (String::with_capacity(text.len()), 0);
    for cut in cuts {
        out.push_str(&text[copied..cut.start.max(copied)]);
        copied = copied.max(cut.end);
    }
    out + &text[copied..]
}

fn unseen_pieces(dom: &Dom, count: usize) -> Vec<bool> {
    let fates = visibility::judge(dom).fates;
    let mut unseen = vec![false; count];
    let mut hidden_until = 0;
    for (node, fate) in fates.into_iter().enumerate() {
        // Prose that mentions `<title>` or `<video>` is not hiding what follows.
        let is_mention = !dom.tag(node).is_text()
            && dom.tag(node) != Tag::Template
            && visibility::is_never_rendered(dom, node);
        if fate == Fate::Drop && !is_mention {
            hidden_until = hidden_until.max(dom.end(node));
        }
        for stand_in in dom
            .text(node)
            .split(MARK)
            .skip(1)
            .filter(|_| node < hidden_until)
        {
            let place = stand_in
                .split(' ')
                .next()
                .and_then(|number| number.parse::<usize>().ok());
            if let Some(piece) = place.and_then(|place| unseen.get_mut(place)) {
                *piece = true;
            }
        }
    }
    unseen
}

#[derive(PartialEq)]
enum Part {
    /// A tag, or a whole style sheet.
    Tag,
    Text,
    Comment,
    Script,
}

/// Splits raw HTML into its parts, with their places in `text`.
fn split_markup(text: &str, range: Range<usize>) -> Vec<(Part, Range<usize>)> {
    let lower = text[range.clone()].to_ascii_lowercase();
    let is_block = lower.len() > tag_length(&lower);
    let mut parts = Vec::new();
    let mut at = 0;
    while at < lower.len() {
        let rest = &lower[at..];
        let through = |end: &str| rest.find(end).map(|found| found + end.len());
        let (part, length) = match rest.as_bytes() {
            [b'<', b'!', b'-', b'-', ..] => (Part::Comment, through("-->")),
            _ if is_block && rest.starts_with("<script") => (Part::Script, through("</script>")),
            _ if is_block && rest.starts_with("<style") => (Part::Tag, through("</style>")),
            [b'<', b'a'..=b'z' | b'/' | b'!' | b'?', ..] => (Part::Tag, Some(tag_length(rest))),
            bytes => (
                Part::Text,
                memchr::memchr(b'<', &bytes[1..]).map(|found| found + 1),
            ),
        };
        let length = length.unwrap_or(rest.len());
        if !rest[..length].trim().is_empty() {
            parts.push((part, range.start + at..range.start + at + length));
        }
        at += length;
    }
    parts
}

/// The length of the tag at the start of `markup`, in whose quoted values `>` is plain text.
fn tag_length(markup: &str) -> usize {
    let (mut quote, mut previous) = (None, 0);
    let end = markup.bytes().position(|byte| {
        match (quote, byte) {
            (None, b'>') => return true,
            (None, b'"' | b'\'') if previous == b'=' => quote = Some(byte),
            (Some(open), _) if byte == open => quote = None,
            _ => {}
        }
        previous = if byte.is_ascii_whitespace() {
            previous
        } else {
            byte
        };
        false
    });
    end.map_or(markup.len(), |at| at + 1)
}

fn escape_notices(text: &str) -> String {
    let mut imitations = memchr::memchr_iter(b'<', text.as_bytes())
        .filter(|&at| imitates_notice(&text[at..]))
        .peekable();
    if imitations.peek().is_none() {
        return text.to_owned();
    }
    let mut code = Parser::new_ext(text, OPTIONS)
        .into_offset_iter()
        .filter(|(event, _)| matches!(event, Event::Code(_) | Event::Start(Element::CodeBlock(_))))
        .map(|(_, range)| range)
        .peekable();
    let (mut out, mut copied) = (String::new(), 0);
    for at in imitations {
        while code.next_if(|range| range.end <= at).is_some() {}
        if code.peek().is_none_or(|range| at < range.start) {
            out.extend([&text[copied..at], "&lt;"]);
            copied = at + 1;
        }
    }
    out + &text[copied..]
}

/// Finds the headings, and the anchors that common renderers give them.
fn outline(text: String) -> Extracted {
    let mut extracted = Extracted::default();
    let mut open: Option<Heading> = None;
    let mut uses: FxHashMap<String, usize> = FxHashMap::default();
    let options = OPTIONS | Options::ENABLE_HEADING_ATTRIBUTES;
    for (event, range) in Parser::new_ext(&text, options).into_offset_iter() {
        match (event, &mut open) {
            (Event::Start(Element::Heading { level, id, .. }), _) => {
                let offset = text[..range.start]
                    .rfind(['\n', '\r'])
                    .map_or(0, |at| at + 1);
                extracted.anchors.extend(id.map(|id| Anchor {
                    id: id.into_string(),
                    offset,
                }));
                open = Some(Heading {
                    level: level as u8,
                    title: String::new(),
                    offset,
                });
            }
            (Event::Text(part) | Event::Code(part), Some(heading)) => heading.title.push_str(&part),
            (Event::SoftBreak, Some(heading)) => heading.title.push(' '),
            (Event::End(TagEnd::Heading(_)), Some(heading)) => {
                heading.title = collapse(&heading.title);
                let slug = slug(&heading.title);
                let earlier = uses
                    .entry(slug.clone())
                    .and_modify(|count| *count += 1)
                    .or_default();
                let id = if *earlier == 0 {
                    slug
                } else {
                    format!("{slug}-{earlier}")
                };
                extracted.anchors.push(Anchor {
                    id,
                    offset: heading.offset,
                });
                extracted.headings.extend(open.take());
            }
            (Event::Html(markup) | Event::InlineHtml(markup), _)
                if markup.contains("id=") || markup.contains("name=") =>
            {
                let dom = super::parse::parse(&markup).dom;
                let offset = open.as_ref().map_or(range.start, |heading| heading.offset);
                let names = dom.all(Tag::A).map(|link| dom.attr(link, Attr::Name));
                let ids = (0..dom.len())
                    .map(|node| dom.attr(node, Attr::Id))
                    .chain(names);
                let anchors = ids.filter(|id| !id.is_empty()).map(|id| Anchor {
                    id: id.to_owned(),
                    offset,
                });
                extracted.anchors.extend(anchors);
            }
            _ => {}
        }
    }
    extracted.anchors.sort_by_key(|anchor| anchor.offset);
    let first = extracted.headings.iter().find(|heading| heading.level == 1);
    extracted.title = first.map(|heading| heading.title.clone());
    extracted.text = text;
    extracted
}

fn slug(title: &str) -> String {
    let kept = title
        .chars()
        .filter(|&c| c.is_alphanumeric() || " -_".contains(c));
    kept.flat_map(char::to_lowercase)
        .map(|c| if c == ' ' { '-' } else { c })
        .collect()
}
