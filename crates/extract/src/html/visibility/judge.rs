//! Decides, element by element, what a reader can see or open.

use super::count::Hidden;
use super::frames::holds_no_content;
use super::looks::{self, Setting};
use super::rendered::{is_never_rendered, rendered_lengths};
use crate::html::css::{Cascade, Means, Property};
use crate::html::dom::{Dom, Fate, Look, NodeId};
use crate::html::names::{Attr, Tag};
use crate::html::openers::Openers;
use crate::symbols::SymbolFont;

#[derive(Default)]
pub(in crate::html) struct Verdict {
    /// One for each node.
    pub fates: Vec<Fate>,
    pub hidden: Hidden,
    /// The elements that are closed until the reader opens them.
    pub closed: Vec<NodeId>,
    pub keep_lines: Vec<NodeId>,
    pub looks: Vec<(u32, Look)>,
    pub in_symbol_font: Vec<(NodeId, SymbolFont)>,
}

/// What an open element passes down.
#[derive(Clone, Copy, Default)]
struct Inherited {
    /// The means that hide its text.
    means: u8,
    setting: Setting,
}

pub(in crate::html) fn judge(dom: &Dom) -> Verdict {
    let mut cascade = Cascade::new(dom);
    let rendered = rendered_lengths(dom);
    let mut openers = Openers::new(dom, &rendered);
    let page = looks::Sheets {
        has_unread: openers.has_unread_sheet,
        has_counters: cascade.has_counters(),
    };
    let mut verdict = Verdict {
        fates: vec![Fate::Keep; dom.len()],
        ..Verdict::default()
    };
    let mut open: Vec<(u32, Inherited)> = Vec::new();
    let mut node = 1;
    while node < dom.len() {
        while open.pop_if(|(end, _)| *end as usize <= node).is_some() {}
        let mut above = open
            .last()
            .map_or_else(Inherited::default, |&(_, above)| above);
        let (tag, mut fate) = (dom.tag(node), Fate::Keep);
        if tag.is_text() {
            if above.means != 0 && dom.own_length(node) > 0 {
                fate = Fate::Drop;
                verdict.hidden.add_subtree(dom, node, &rendered);
            } else if let (Tag::Text, Some(font)) = (tag, above.setting.font) {
                verdict.in_symbol_font.push((node, font));
            }
        } else if (is_never_rendered(dom, node) && tag != Tag::Frame) || holds_no_content(dom, node)
        {
            fate = Fate::Drop;
            if tag == Tag::Comment {
                verdict.hidden.add_comment(dom.text(node));
            }
        } else {
            let style = cascade.compute(node, u64::from(above.means) | above.setting.inherited());
            // A hidden body is only ever waiting for its scripts.
            let mut hides = if matches!(tag, Tag::Html | Tag::Body) {
                0
            } else {
                style.effect.hides()
            };
            // A class may restore the size or colour, by a rule that we can't see.
            if page.has_unread && dom.has(node, Attr::Class) {
                above.means &= Means::VISIBILITY;
            }
            if hides != 0 && (hides & !style.undone_elsewhere == 0 || openers.open(node, hides)) {
                verdict.closed.push(node);
                hides = 0;
            }
            let means = above.means & !style.effect.shows() | hides & Means::INHERITED;
            let is_drawn_whole = matches!(tag, Tag::Img | Tag::Frame | Tag::Object);
            if hides & !Means::INHERITED != 0 || (is_drawn_whole && means & Means::VISIBILITY != 0)
            {
                // A cell that is merely unseen still holds its column.
                let holds_place =
                    matches!(tag, Tag::Td | Tag::Th | Tag::Li) && hides & Means::DISPLAY == 0;
                fate = if holds_place { Fate::Empty } else { Fate::Drop };
                verdict.hidden.add_subtree(dom, node, &rendered);
            } else {
                let (look, setting) = looks::of(dom, node, &style, above.setting, page, &rendered);
                if look != Look::default() && means & Means::VISIBILITY == 0
                    || look.has(Look::COLLAPSED)
                {
                    verdict.looks.push((node as u32, look));
                }
                if style.inline.has(Property::KEEPS_LINES) && matches!(tag, Tag::Div | Tag::P) {
                    verdict.keep_lines.push(node);
                }
                open.push((dom.end(node) as u32, Inherited { means, setting }));
                fate = if tag == Tag::Frame { Fate::Empty } else { fate };
            }
        }
        verdict.fates[node] = fate;
        node = if fate == Fate::Keep {
            node + 1
        } else {
            dom.end(node)
        };
    }
    verdict.hidden.may_remain = cascade.is_over_budget();
    verdict
}
