//! Clutter that a page's own markup names as such.

use rustc_hash::FxHashSet;

use super::blocks::Block;
use super::{BAR, Blocks};
use crate::html::dom::{NodeId, ROOT};
use crate::html::names::{Attr, Tag};
use crate::html::words::Role;

const SMALL_PAGE_WORDS: f32 = 200.0;
/// A `footer` that holds most of a page, and is longer than this, was left open by mistake.
const MAX_FOOTER_LENGTH: usize = 1200;
/// Sites built on a theme or framework use far more class lists than this.
const PLAIN_CLASS_LISTS: usize = 8;

pub(super) fn is_small(blocks: &Blocks) -> bool {
    blocks.words.total() < SMALL_PAGE_WORDS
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
    let unlinked = |node| blocks.lengths.of(node) - blocks.linked.of(node);
    let (mut node, mut content_until) = (1, 0);
    while node < dom.len() {
        let tag = dom.tag(node);
        let in_content = node < content_until;
        let is_bulk = (tag != Tag::Footer || blocks.lengths.of(node) > MAX_FOOTER_LENGTH)
            && unlinked(node) * 2 > unlinked(ROOT)
            && blocks.lengths.of(node) * 2 > blocks.lengths.of(ROOT);
        let is_whole_block = tag.is_block()
            || blocks.list[blocks.inside(node)]
                .last()
                .is_some_and(|block| {
                    block.nodes.end <= dom.end(node)
                        && (dom.tag(block.owner) != Tag::Li && tag != Tag::Text)
                });
        if is_whole_block && !is_bulk && is_clutter(blocks, node, blocks.roles(node), in_content) {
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

/// Keeps all of a plain page, but for named clutter and for what scores low before and after its text.
pub(super) fn trim_ends(blocks: &Blocks, scores: &[f32]) -> Vec<bool> {
    let list = &blocks.list;
    let mut kept = all_but_clutter(blocks);
    let is_text = |at: usize| kept[at] && scores[at] >= BAR;
    let (Some(first), Some(last)) = (
        (0..list.len()).position(is_text),
        (0..list.len()).rposition(is_text),
    ) else {
        return kept;
    };
    let length = |run: &[Block]| run.iter().map(|block| blocks.length(block)).sum::<usize>();
    // Where the rest outweighs the text, it is what the page is for.
    if length(&list[first..=last]) * 2 > length(list) {
        for at in (0..first).chain(last + 1..list.len()) {
            kept[at] &= scores[at] > BAR / 2.0;
        }
    }
    kept
}
