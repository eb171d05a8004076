//! Clutter that a page's own markup names as such.

use rustc_hash::FxHashSet;

use super::Blocks;
use crate::html::dom::{Lengths, NodeId, ROOT};
use crate::html::names::{Attr, Tag};
use crate::html::words::{Role, Roles};

const SMALL_PAGE_LENGTH: usize = 1200;
/// Sites built on a theme or framework use far more class lists than this.
const PLAIN_CLASS_LISTS: usize = 24;

pub(super) fn is_small(blocks: &Blocks) -> bool {
    blocks.lengths.of(ROOT) < SMALL_PAGE_LENGTH
}

/// Whether the markup is so plain that little of the page can be clutter.
pub(super) fn is_plain(blocks: &Blocks) -> bool {
    let dom = blocks.dom;
    let mut class_lists = FxHashSet::default();
    let mut wrappers =
        (0..dom.len()).filter(|&node| dom.tag(node).is_block() && blocks.lengths.of(node) > 0);
    wrappers.all(|node| {
        class_lists.insert(dom.attr(node, Attr::Class));
        class_lists.len() <= PLAIN_CLASS_LISTS
    })
}

/// For each block, whether it is outside all named clutter.
pub(super) fn all_but_clutter(blocks: &Blocks) -> Vec<bool> {
    let dom = blocks.dom;
    let mut kept = vec![true; blocks.list.len()];
    let mut roles = Roles::default();
    let unlinked = |node| blocks.lengths.of(node) - blocks.linked.of(node);
    let (mut node, mut content_until) = (1, 0);
    while node < dom.len() {
        let tag = dom.tag(node);
        let in_content = node < content_until;
        let is_bulk = (tag != Tag::Footer || blocks.lengths.of(node) > SMALL_PAGE_LENGTH)
            && unlinked(node) * 2 > unlinked(ROOT)
            && blocks.lengths.of(node) * 2 > blocks.lengths.of(ROOT);
        let is_whole_block = tag.is_block()
            || blocks.list[blocks.inside(node)]
                .last()
                .is_some_and(|block| {
                    block.nodes.end <= dom.end(node)
                        && (dom.tag(block.owner) != Tag::Li && tag != Tag::Text)
                });
        if is_whole_block && !is_bulk && is_clutter(blocks, node, roles.of(dom, node), in_content) {
            kept[blocks.inside(node)].fill(false);
            node = dom.end(node);
            continue;
        }
        if matches!(tag, Tag::Main | Tag::Article) || dom.attr(node, Attr::Role) == "main" {
            content_until = content_until.max(dom.end(node));
        }
        node = if matches!(tag, Tag::Pre | Tag::Table) {
            dom.end(node)
        } else {
            node + 1
        };
    }
    kept
}

/// Drops the site's own navigation, footer and cookie notice, wherever `main` or an article shows
/// that the content is elsewhere.
pub(super) fn drop_site_frame(blocks: &Blocks, kept: &mut [bool]) {
    let dom = blocks.dom;
    let is_content = |node| {
        (matches!(dom.tag(node), Tag::Main | Tag::Article) || dom.attr(node, Attr::Role) == "main")
            && blocks.lengths.of(node) > 0
    };
    let content = Lengths::inside(dom, is_content);
    let is_frame = |node| {
        matches!(dom.tag(node), Tag::Nav | Tag::Footer)
            || dom
                .classes(node)
                .next()
                .is_some_and(|class| class.starts_with("cookie-"))
    };
    let mut node = 1;
    while node < dom.len() && content.of(ROOT) > 0 {
        let is_dropped = is_frame(node) && content.of(node) == 0;
        if is_dropped {
            kept[blocks.inside(node)].fill(false);
        }
        node = if is_dropped { dom.end(node) } else { node + 1 };
    }
}

fn is_clutter(blocks: &Blocks, node: NodeId, roles: u64, in_content: bool) -> bool {
    let dom = blocks.dom;
    let length = blocks.lengths.of(node);
    let is_mostly_links = blocks.linked.of(node) * 2 >= length;
    let is_most_of_page = length * 10 > blocks.lengths.of(ROOT) * 8;
    let any = |these: &[Role]| these.iter().any(|role| roles & role.bit() != 0);
    // A section's id is made from its title, which may well be "Cookies" or "Menus".
    let is_titled = || {
        let first = blocks.list[blocks.inside(node)].first();
        !dom.has(node, Attr::Class)
            && first.is_some_and(|block| block.tag.heading_level().is_some())
    };
    match dom.tag(node) {
        _ if is_most_of_page => false,
        Tag::Nav => true,
        Tag::Footer | Tag::Aside if !in_content => {
            dom.tag(node) == Tag::Footer
                || blocks.linked.of(node) > 0
                || any(&[Role::Advert, Role::Signup])
        }
        Tag::Header if !in_content && is_mostly_links => true,
        Tag::P | Tag::Li | Tag::Pre | Tag::Dt | Tag::Dd | Tag::Dl if !is_mostly_links => false,
        _ if is_mostly_links => {
            any(&[
                Role::Navigation,
                Role::Menu,
                Role::Breadcrumb,
                Role::Share,
                Role::Advert,
            ]) || (!in_content
                && any(&[Role::Sidebar, Role::Footer, Role::Banner, Role::Related])
                && dom.tag(node).heading_level().is_none())
                || dom.attr(node, Attr::Class).contains("skip")
        }
        _ if in_content || is_titled() => false,
        _ => {
            any(&[Role::Footer, Role::Consent, Role::Advert, Role::Breadcrumb])
                && !any(&[Role::Post, Role::Card, Role::Comment, Role::Hero])
                && length < 600
                || any(&[Role::Navigation]) && blocks.linked.of(node) > 0 && length < 400
                || any(&[Role::Sidebar]) && blocks.linked.of(node) * 4 > length
        }
    }
}
