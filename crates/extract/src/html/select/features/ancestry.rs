//! Describes each block by what the elements around it call themselves.

use crate::html::dom::{Dom, NodeId, ROOT};
use crate::html::names::{Attr, Tag};
use crate::html::select::Blocks;
use crate::html::select::forest::{Columns, ratio, share};
use crate::html::words::Role;

/// For each role and landmark, how small the nearest ancestor with it is. A small one says more.
pub(super) fn add_ancestry(columns: &mut Columns, blocks: &Blocks, page_words: f32) {
    let dom = blocks.dom;
    let mut settings = vec![[0u8; 64]];
    let mut setting_of = vec![0u32; dom.len()];
    let page_length = blocks.lengths.of(ROOT).max(1) as f32;
    for node in 1..dom.len() {
        setting_of[node] = setting_of[dom.parent(node)];
        if dom.tag(node) == Tag::Text
            || (blocks.lengths.of(node) == 0 && blocks.inside(node).is_empty())
        {
            continue;
        }
        let mut marks = (blocks.roles(node) & Role::ALL) | landmarks(dom, node) << ROLES;
        if marks != 0 {
            let mut setting = settings[setting_of[node] as usize];
            let smallness =
                63 - share((blocks.lengths.of(node) as f32 / page_length).sqrt()).min(62);
            while marks != 0 {
                setting[marks.trailing_zeros() as usize] = smallness;
                marks &= marks - 1;
            }
            setting_of[node] = settings.len() as u32;
            settings.push(setting);
        }
    }
    let rows: Vec<_> = blocks
        .list
        .iter()
        .map(|block| settings[setting_of[block.core] as usize])
        .collect();
    (0..ROLES + LANDMARKS).for_each(|mark| columns.add(|at| rows[at][mark]));
    // How much of the page has the marks that tell its type.
    let typical = [
        Role::Post,
        Role::Product,
        Role::Article,
        Role::Comment,
        Role::Filter,
        Role::Card,
    ]
    .map(|role| role as usize);
    for mark in typical.into_iter().chain([ROLES, ROLES + 1]) {
        let marked = rows
            .iter()
            .zip(&blocks.list)
            .filter(|(row, _)| row[mark] > 0);
        let words: u32 = marked.map(|(_, block)| block.words).sum();
        let value = ratio(words as f32, page_words) / 8;
        columns.add(|_| value);
    }
}

const ROLES: usize = Role::WORDS.len();
const LANDMARKS: usize = 15;
const _: () = assert!(ROLES + LANDMARKS <= 64);

fn landmarks(dom: &Dom, node: NodeId) -> u64 {
    let by_tag = match dom.tag(node) {
        Tag::Main => 1,
        Tag::Article => 1 << 1,
        Tag::Nav => 1 << 2,
        Tag::Header => 1 << 3,
        Tag::Footer => 1 << 4,
        Tag::Aside => 1 << 5,
        Tag::Form => 1 << 6,
        Tag::Li => 1 << 7,
        Tag::Button | Tag::Summary => 1 << 8,
        Tag::Label | Tag::Select | Tag::Textarea => 1 << 9,
        Tag::Blockquote => 1 << 10,
        Tag::Figure => 1 << 11,
        Tag::LayoutCell => 1 << 12,
        _ => 0,
    };
    by_tag
        | u64::from(dom.attr(node, Attr::Role) == "main")
        | u64::from(dom.has(node, Attr::Hidden)) << 13
        | u64::from(dom.attr(node, Attr::AriaHidden) == "true") << 14
}
