//! The passes that leave a document as its reader sees it.

use crate::html::dom::{Dom, Edits, ROOT};
use crate::html::names::{Attr, Tag};
use crate::html::visibility::{self, Hidden};
use crate::html::{math, parse, tables, tidy};

/// Each is parsed as a page of its own, with a page's budgets.
const MAX_INLINE_FRAMES: usize = 16;

pub(super) fn clean(dom: &mut Dom) -> Hidden {
    let mut hidden = clean_one(dom);
    fill_inline_frames(dom, &mut hidden);
    hidden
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

/// A frame whose document is in its `srcdoc` has no address to link to, so its text takes its place.
fn fill_inline_frames(dom: &mut Dom, hidden: &mut Hidden) {
    let inline = dom
        .all(Tag::Frame)
        .filter(|&frame| !dom.has(frame, Attr::Src));
    let sources = inline.filter_map(|frame| Some((frame, dom.attr_named(frame, "srcdoc")?)));
    let documents: Vec<_> = sources
        .take(MAX_INLINE_FRAMES)
        .map(|(frame, html)| (frame, parse::parse(html).dom))
        .collect();
    let mut places = Vec::new();
    for (frame, mut document) in documents {
        hidden.merge(clean_one(&mut document));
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
}
