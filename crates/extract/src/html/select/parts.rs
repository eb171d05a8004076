//! The parts of a text: paragraphs and lists, code and tables, figures, and warnings.

use std::ops::Range;

use super::Blocks;
use crate::html::dom::NodeId;
use crate::html::names::{Attr, Tag};
use crate::html::words::Role;

/// A part's outermost element is no further than this from its first block.
const MAX_WRAPPERS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Text,
    Data,
    Figure,
    /// A box that its markup or its first word names as a warning or a note.
    Warning,
    /// Any other `aside` with nothing but text.
    Aside,
}

pub(super) struct Part {
    pub kind: Kind,
    pub node: NodeId,
    pub blocks: Range<usize>,
}

/// The outermost part that starts with this block, and ends before the block `until`.
pub(super) fn starting_at(blocks: &Blocks, at: usize, until: usize) -> Option<Part> {
    let (dom, block) = (blocks.dom, &blocks.list[at]);
    let starts_here =
        |&node: &NodeId| blocks.inside(node).start == at && blocks.inside(node).end <= until;
    let mut found = None;
    for node in dom
        .lineage(block.owner)
        .take(MAX_WRAPPERS)
        .take_while(starts_here)
    {
        let marks = blocks.roles(node);
        let is = |these: &[Role]| these.iter().any(|role| marks & role.bit() != 0);
        if is(&[
            Role::Advert,
            Role::Signup,
            Role::Related,
            Role::Share,
            Role::Consent,
            Role::Slider,
        ]) && !is(&[Role::Warning])
        {
            return None;
        }
        let is_aside = dom.tag(node) == Tag::Aside;
        let kind = match dom.tag(node) {
            Tag::Figure | Tag::Figcaption | Tag::Caption => Kind::Figure,
            _ if is(&[Role::Warning]) || dom.attr(node, Attr::Role) == "note" => Kind::Warning,
            _ if (is_aside || is(&[Role::Legal])) && starts_as_warning(blocks.text(block)) => {
                Kind::Warning
            }
            _ if is_aside && is(&[Role::Legal]) => Kind::Warning,
            _ if is_aside && !is(&[Role::Byline, Role::Quote]) && is_only_text(blocks, node) => {
                Kind::Aside
            }
            _ if is(&[Role::Caption]) && dom.attr(node, Attr::Class).contains("caption") => {
                Kind::Figure
            }
            Tag::Pre | Tag::Table | Tag::DisplayTex => Kind::Data,
            Tag::P | Tag::Ul | Tag::Ol | Tag::Dl | Tag::Blockquote => Kind::Text,
            _ => continue,
        };
        found = Some(Part {
            kind,
            node,
            blocks: blocks.inside(node),
        });
    }
    // Loose text between two paragraphs has no element of its own.
    let is_loose = blocks.inside(block.owner).len() > 1 && block.words > 0;
    found.or(is_loose.then_some(Part {
        kind: Kind::Text,
        node: block.core,
        blocks: at..at + 1,
    }))
}

fn starts_as_warning(text: &str) -> bool {
    let first = text.split([' ', ':']).next().unwrap_or_default();
    text.starts_with('⚠')
        || Role::find(first) & Role::Warning.bit() != 0
        || first.eq_ignore_ascii_case("note")
}

/// Teasers have links and pictures, pleas have forms, and pull quotes say nothing new.
fn is_only_text(blocks: &Blocks, aside: NodeId) -> bool {
    let is_foreign = |node| {
        matches!(
            blocks.dom.tag(node),
            Tag::Input | Tag::Button | Tag::Form | Tag::Img | Tag::Blockquote
        )
    };
    let inside = &blocks.list[blocks.inside(aside)];
    inside.len() <= 8
        && inside.iter().any(|block| blocks.is_prose(block))
        && inside.iter().all(|block| blocks.link_share(block) < 0.5)
        && !blocks.dom.descendants(aside).any(is_foreign)
}

/// Whether a text starts as "Table 3", "Abb. 2" and "图1" do.
pub(super) fn is_numbered(caption: &str) -> bool {
    let label = caption.trim_start_matches(|c: char| c.is_alphabetic() || c == '.');
    let number = label.trim_start();
    let rest = number.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_label = (2..=14).contains(&(caption.len() - label.len()))
        && (1..=2).contains(&(number.len() - rest.len()));
    is_label
        && (rest
            .trim_start()
            .starts_with([':', '.', '：', '–', '-', '|'])
            || !caption.starts_with(|c: char| c < '\u{3000}'))
}

/// Whether a caption only says who owns the picture.
pub(super) fn is_credit(blocks: &Blocks, at: usize) -> bool {
    let text = blocks.text(&blocks.list[at]);
    blocks.list[at].words <= 6 && text.contains(['©', ':', '/', '：']) && !is_numbered(text)
}
