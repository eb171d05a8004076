//! Where a block's links lead.

use rustc_hash::FxHashMap;

use crate::html::metadata::Metadata;
use crate::html::names::{Attr, Tag};
use crate::html::select::Blocks;
use crate::html::select::forest::magnitude;

const MAX_ADDRESS_BYTES: usize = 256;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Target {
    #[default]
    None,
    OtherSite,
    ThisSite,
    Script,
    ThisPage,
}

/// The link around a block's longest text, or else its first.
#[derive(Clone, Copy, Default)]
pub(super) struct Link {
    pub target: Target,
    /// Stories and products have long addresses, and sections short ones.
    path_length: usize,
    /// How many blocks link there. A teaser does so from its picture, its title and its button.
    pub uses: u32,
}

impl Link {
    pub fn features(self) -> [u8; 3] {
        [
            self.target as u8,
            magnitude(self.path_length as f32),
            magnitude(self.uses as f32),
        ]
    }

    pub fn is_to_story(self) -> bool {
        self.target == Target::ThisSite && self.path_length > 24
    }
}

pub(super) fn of_blocks(blocks: &Blocks, metadata: &Metadata) -> Vec<Link> {
    let dom = blocks.dom;
    let url = metadata.url.as_ref();
    let site = url
        .and_then(url::Url::host_str)
        .unwrap_or_default()
        .trim_start_matches("www.");
    let own_path = url.map_or("", url::Url::path);
    let mut uses: FxHashMap<&str, u32> = FxHashMap::default();
    let addresses = blocks.list.iter().map(|block| {
        let mut nodes = dom.lineage(block.core).take(6).chain(block.nodes.clone());
        let address = dom.attr(nodes.find(|&node| dom.tag(node) == Tag::A)?, Attr::Href);
        // One link may be around any number of blocks.
        let address = &address[..address.floor_char_boundary(MAX_ADDRESS_BYTES)];
        *uses.entry(address).or_default() += 1;
        Some(address)
    });
    let addresses: Vec<_> = addresses.collect();
    let describe = |address: &str| {
        let absolute = ["https://", "http://", "//"]
            .iter()
            .find_map(|start| address.strip_prefix(start));
        let (host, path) = absolute.map_or((site, address), |rest| {
            rest.split_at(rest.find('/').unwrap_or(rest.len()))
        });
        let path = path.split('#').next().unwrap_or_default();
        let target = match () {
            () if address.len() < 2 && address != "/" || address.starts_with("javascript") => {
                Target::Script
            }
            () if !host.ends_with(site) => Target::OtherSite,
            () if address.starts_with('#') || path == own_path => Target::ThisPage,
            () => Target::ThisSite,
        };
        Link {
            target,
            path_length: path.len(),
            uses: uses[address],
        }
    };
    addresses
        .into_iter()
        .map(|address| address.map(describe).unwrap_or_default())
        .collect()
}
