//! The passes that leave a document as its reader sees it.

use crate::html::dom::{Dom, Edits, NodeId, ROOT};
use crate::html::names::{Attr, Tag};
use crate::html::visibility::{self, Hidden};
use crate::html::{math, parse, tables, tidy};

/// Each is parsed as a page of its own, with the budgets that every page starts with.
const MAX_INLINE_FRAMES: usize = 256;
/// For all of them together, beside one node for each byte of the page.
const SPARE_FRAME_NODES: usize = 1_000_000;

pub(super) struct Cleaned {
    pub hidden: Hidden,
    /// Frames that hold their own documents, and are past a limit.
    pub unread_frames: usize,
}

pub(super) fn clean(dom: &mut Dom) -> Cleaned {
    let mut hidden = clean_one(dom);
    let unread_frames = fill_inline_frames(dom, &mut hidden);
    Cleaned {
        hidden,
        unread_frames,
    }
}

fn clean_one(dom: &mut Dom) -> Hidden {
    // A formula's source is usually hidden beside its rendering, so formulas go first.
    math::to_tex(dom);
    let mut hidden = visibility::remove_hidden(dom);
    tidy::tidy(dom, &mut hidden);
    tables::dissolve_layout_tables(dom);
    tables::lead_with_captions(dom);
    hidden
}

fn inline_frames(dom: &Dom) -> impl Iterator<Item = (NodeId, &str)> {
    let inline = dom
        .all(Tag::Frame)
        .filter(|&frame| !dom.has(frame, Attr::Src));
    inline.filter_map(|frame| Some((frame, dom.attr_named(frame, "srcdoc")?)))
}

/// A frame whose document is in its `srcdoc` has no address to link to, so its text takes its place.
/// Returns how many were not read.
fn fill_inline_frames(dom: &mut Dom, hidden: &mut Hidden) -> usize {
    let (mut documents, mut unread) = (Vec::new(), 0);
    let mut nodes_left = SPARE_FRAME_NODES + dom.strings.len();
    for (frame, html) in inline_frames(dom) {
        if documents.len() == MAX_INLINE_FRAMES || nodes_left == 0 {
            unread += 1;
            continue;
        }
        let document = parse::parse(html).dom;
        nodes_left = nodes_left.saturating_sub(document.len());
        documents.push((frame, document));
    }
    let mut places = Vec::new();
    for (frame, mut document) in documents {
        hidden.merge(clean_one(&mut document));
        unread += inline_frames(&document).count();
        places.extend(
            document
                .children(ROOT)
                .map(|child| (frame, dom.len() + child - 1)),
        );
        dom.append(document);
    }
    let mut edits = Edits::new(dom);
    for (frame, content) in places {
        edits.insert_before(frame, content);
    }
    dom.apply(edits);
    unread
}
