//! Finds the parts of Markdown that its rendering would hide.
//!
//! The Markdown is rendered as HTML in which each piece of the source has a numbered stand-in. A
//! piece goes if its stand-in is hidden there.

use std::fmt::Write;
use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag as Element, TagEnd};

use super::markup::{Part, as_code, split_markup};
use crate::html::dom::{Dom, Fate};
use crate::html::names::Tag;
use crate::html::parse::parse;
use crate::html::visibility::{self, Hidden};
use crate::markdown::{OPTIONS, windows};

/// Marks the start of each piece's stand-in. It is one of the characters that are stripped first.
const MARK: char = '\u{2063}';

/// A range of the source, and what takes its place.
pub(super) type Change = (Range<usize>, String);

#[derive(Default)]
struct Rendering {
    html: String,
    pieces: Vec<Range<usize>>,
    changes: Vec<Change>,
    has_markup: bool,
    /// The last piece is whole blocks without markup, which all share one fate.
    ends_plain: bool,
}

pub(super) fn changes(text: &str, hidden: &mut Hidden) -> Vec<Change> {
    let mut rendering = Rendering {
        html: "<!doctype html>".into(),
        ..Rendering::default()
    };
    if text.contains('<') || text.contains("]:") {
        windows(text).for_each(|window| rendering.add(text, window, hidden));
    }
    let Rendering {
        html,
        pieces,
        mut changes,
        has_markup,
        ..
    } = rendering;
    if has_markup {
        let unseen = unseen_pieces(&parse(&html).dom, pieces.len());
        let mut removed_until = 0;
        for (piece, _) in pieces.into_iter().zip(unseen).filter(|(_, unseen)| *unseen) {
            // A link's text is part of the link's own piece.
            if piece.end > removed_until {
                removed_until = piece.end;
                hidden.add_text(&text[piece.clone()]);
                changes.push((piece, String::new()));
            }
        }
    }
    // Of two changes to one range, the removal comes first and wins.
    changes.sort_by_key(|(range, new)| (range.start, new.len()));
    changes
}

impl Rendering {
    fn add(&mut self, text: &str, window: Range<usize>, hidden: &mut Hidden) {
        let shift = |range: Range<usize>| range.start + window.start..range.end + window.start;
        let events = Parser::new_ext(&text[window.clone()], OPTIONS).into_offset_iter();
        // `[//]: # (text)` is the usual way to write a comment in Markdown.
        for (_, link) in events.reference_definitions().iter() {
            if let ("#" | "", Some(comment)) = (&*link.dest, &link.title) {
                hidden.add_text(comment);
                self.changes.push((shift(link.span.clone()), String::new()));
            }
        }
        let mut events = events.map(|(event, range)| (event, shift(range)));
        let mut block_end = 0;
        while let Some((event, range)) = events.next() {
            let starts_block = range.start >= block_end && matches!(event, Event::Start(_));
            block_end = block_end.max(range.end);
            match event {
                _ if starts_block && !text[range.clone()].contains('<') => {
                    self.plain_block(range);
                    skip_to_end(&mut events);
                }
                Event::Start(Element::HtmlBlock) | Event::InlineHtml(_) => {
                    self.markup(text, range, hidden)
                }
                Event::Start(Element::Paragraph) => self.html.push_str("<p>"),
                Event::End(TagEnd::Paragraph) => self.html.push_str("</p>"),
                Event::Start(Element::Item) => self.html.push_str("<ul><li>"),
                Event::End(TagEnd::Item) => self.html.push_str("</li></ul>"),
                Event::Start(Element::Heading { .. } | Element::TableCell) => {
                    self.html.push_str("<h6>")
                }
                Event::End(TagEnd::Heading(_) | TagEnd::TableCell) => self.html.push_str("</h6>"),
                Event::Start(Element::CodeBlock(_) | Element::Image { .. }) => {
                    self.stand_in(range);
                    skip_to_end(&mut events);
                }
                Event::Text(_) | Event::Code(_) | Event::Start(Element::Link { .. }) => {
                    self.stand_in(range)
                }
                _ => {}
            }
        }
    }

    fn stand_in(&mut self, piece: Range<usize>) {
        let _ = write!(self.html, "{MARK}{} ", self.pieces.len());
        self.pieces.push(piece);
        self.ends_plain = false;
    }

    fn plain_block(&mut self, block: Range<usize>) {
        match self.pieces.last_mut() {
            Some(last) if self.ends_plain => last.end = block.end,
            _ => {
                self.html.push_str("<p>");
                self.stand_in(block);
                self.html.push_str("</p>");
                self.ends_plain = true;
            }
        }
    }

    fn markup(&mut self, text: &str, range: Range<usize>, hidden: &mut Hidden) {
        (self.has_markup, self.ends_plain) = (true, false);
        for (part, range) in split_markup(text, range) {
            let source = &text[range.clone()];
            match part {
                Part::Tag => self.html.push_str(source),
                Part::Text => self.stand_in(range),
                Part::Comment => {
                    hidden.add_comment(source.trim_start_matches("<!--").trim_end_matches("-->"));
                    self.changes.push((range, String::new()));
                }
                Part::Script => {
                    self.changes
                        .push((range.clone(), as_code(text, range.clone())));
                    self.stand_in(range);
                }
            }
        }
    }
}

/// Passes over the rest of the element that has just started.
fn skip_to_end<'a>(events: &mut impl Iterator<Item = (Event<'a>, Range<usize>)>) {
    let mut depth = 1;
    events.find(|(event, _)| {
        depth +=
            i32::from(matches!(event, Event::Start(_))) - i32::from(matches!(event, Event::End(_)));
        depth == 0
    });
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
        if fate != Fate::Keep && !is_mention {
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
