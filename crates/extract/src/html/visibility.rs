//! Removes what a reader can neither see nor open, and counts the text in it.

use std::borrow::Cow;

use super::css::{Effect, Means, Sheet};
use super::dom::{Dom, Fate, Lengths, NodeId, visible_length};
use super::names::{Attr, Tag};
use super::openers::Openers;
use crate::Note;
use crate::markdown::strip_invisible;

/// How much hidden text was removed.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Hidden {
    pub pieces: usize,
    pub characters: usize,
}

impl Hidden {
    pub fn add(&mut self, characters: usize) {
        self.pieces += usize::from(characters > 0);
        self.characters += characters;
    }

    pub fn add_comment(&mut self, text: &str) {
        // A framework's marker, markup for one old browser and an XML declaration are not text.
        if text.contains(char::is_alphabetic)
            && !text.starts_with(['[', '?'])
            && !text.starts_with("<![")
        {
            self.add(visible_length(text));
        }
    }

    pub fn note(self) -> Option<Note> {
        (self.pieces > 0).then_some(Note::HiddenText {
            pieces: Some(self.pieces),
            characters: self.characters,
        })
    }
}

/// The fate of each node, and the elements that are closed until the reader opens them.
pub(super) struct Verdict {
    pub fates: Vec<Fate>,
    pub hidden: Hidden,
    pub closed: Vec<NodeId>,
    pub keep_lines: Vec<NodeId>,
}

pub(super) fn remove_hidden(dom: &mut Dom) -> Hidden {
    let Verdict {
        fates,
        mut hidden,
        closed,
        keep_lines,
    } = judge(dom);
    for node in closed {
        dom.nodes[node].payload.present |= 1 << Attr::Hidden as u8;
    }
    for node in keep_lines {
        dom.nodes[node].tag = Tag::Lines;
    }
    dom.prune(&fates);
    for node in 0..dom.len() {
        let mut smuggled = 0;
        if dom.has(node, Attr::Alt) {
            strip_invisible(dom.attr(node, Attr::Alt), &mut smuggled);
        } else if dom.tag(node).is_text()
            && let Cow::Owned(text) = strip_invisible(dom.text(node), &mut smuggled)
        {
            dom.set_text(node, dom.tag(node), &text);
        }
        hidden.add(smuggled);
    }
    hidden
}

pub(super) fn judge(dom: &Dom) -> Verdict {
    let css = Sheet::source(dom);
    let sheet = Sheet::parse(&css);
    let rendered = rendered_lengths(dom);
    let mut openers = Openers::new(dom, &rendered);
    let mut verdict = Verdict {
        fates: vec![Fate::Keep; dom.len()],
        hidden: Hidden::default(),
        closed: Vec::new(),
        keep_lines: Vec::new(),
    };
    // For each element, the inherited means that hide its text.
    let mut veils = vec![0u8; dom.len()];
    let mut node = 1;
    while node < dom.len() {
        let (tag, mut veil) = (dom.tag(node), veils[dom.parent(node)]);
        let mut is_dropped = is_never_rendered(dom, node);
        if tag == Tag::Comment {
            verdict.hidden.add_comment(dom.text(node));
        } else if tag.is_text() {
            is_dropped = veil != 0 && dom.own_length(node) > 0;
            if is_dropped {
                verdict.hidden.add(dom.own_length(node));
            }
        } else if !is_dropped && !matches!(tag, Tag::Html | Tag::Body) {
            // A hidden body is only ever waiting for its scripts.
            let style = sheet.compute(dom, node, presumed_means(dom, node), veil);
            let Effect {
                mut hides,
                shows,
                keeps_lines,
                ..
            } = style.effect;
            // A class may restore the size or colour, by a rule that we can't see.
            if openers.has_unread_sheet && dom.has(node, Attr::Class) {
                veil &= Means::VISIBILITY;
            }
            if hides != 0 && (hides & !style.undone_elsewhere == 0 || openers.open(node, hides)) {
                verdict.closed.push(node);
                hides = 0;
            }
            veils[node] = veil & !shows | hides & Means::INHERITED;
            is_dropped = hides & !Means::INHERITED != 0
                || (tag == Tag::Img && veils[node] & Means::VISIBILITY != 0);
            if is_dropped {
                verdict.hidden.add(rendered.of(node));
            } else if keeps_lines && matches!(tag, Tag::Div | Tag::P) {
                verdict.keep_lines.push(node);
            }
        }
        if is_dropped {
            verdict.fates[node] = Fate::Drop;
        }
        node = if is_dropped { dom.end(node) } else { node + 1 };
    }
    verdict
}

pub(super) fn is_never_rendered(dom: &Dom, node: NodeId) -> bool {
    match dom.tag(node) {
        Tag::Template => !dom.has(node, Attr::ShadowRoot),
        Tag::Head | Tag::Title | Tag::Meta | Tag::Link | Tag::Base | Tag::Comment => true,
        Tag::Script | Tag::Style | Tag::Noscript | Tag::Frame | Tag::Unrendered => true,
        _ => false,
    }
}

/// Lengths of text, without scripts and the like.
fn rendered_lengths(dom: &Dom) -> Lengths<'_> {
    let mut unrendered_until = 0;
    Lengths::new(dom, |node| {
        if node >= unrendered_until && is_never_rendered(dom, node) {
            unrendered_until = dom.end(node);
        }
        node >= unrendered_until
    })
}

/// How the element's markup hides it, by the browser's own rules or by the class names that CSS
/// frameworks define in sheets that we don't fetch.
fn presumed_means(dom: &Dom, node: NodeId) -> u8 {
    let is_closed_dialog = dom.tag(node) == Tag::Dialog && !dom.has(node, Attr::Open);
    if dom.has(node, Attr::Hidden) || is_closed_dialog || dom.attr(node, Attr::Display) == "none" {
        return Means::DISPLAY;
    }
    let means = dom.classes(node).fold(0, |means, class| match class {
        "hidden" | "d-none" | "is-hidden" | "hide" | "u-hidden" => means | Means::DISPLAY,
        "sr-only" | "visually-hidden" | "visuallyhidden" | "screen-reader-text"
        | "screen-reader-only" | "show-for-sr" | "element-invisible" | "offscreen" => {
            means | Means::POSITION
        }
        _ => means,
    });
    let shows_when_wide = |class: &str| {
        let shown = class.rsplit_once(':').map(|(_, shown)| shown);
        let shown = shown.or_else(|| Some(class.strip_prefix("d-")?.split_once('-')?.1));
        let displays = [
            "block",
            "flex",
            "grid",
            "inline",
            "table",
            "contents",
            "not-sr-only",
        ];
        shown.is_some_and(|shown| {
            displays
                .iter()
                .any(|d| shown.trim_start_matches('!').starts_with(d))
        })
    };
    if means != 0 && dom.classes(node).any(shows_when_wide) {
        0
    } else {
        means
    }
}
