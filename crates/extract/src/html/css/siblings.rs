//! The place of each element among its siblings.

use rustc_hash::FxHashMap;

use crate::html::dom::{Dom, NodeId};

#[derive(Clone, Copy, Default)]
struct Place {
    /// Zero for none.
    previous: u32,
    /// From the start and from the end: among all elements, and among those of its type.
    counts: [[u32; 2]; 2],
}

pub(super) struct Siblings(Vec<Place>);

impl Siblings {
    pub fn new(dom: &Dom) -> Self {
        let mut places = vec![Place::default(); dom.len()];
        let mut of_type = FxHashMap::default();
        let kind = |node: NodeId| (dom.tag(node), dom.nodes[node].spelling);
        for parent in 0..dom.len() {
            let children = || {
                dom.children(parent)
                    .filter(|&child| !dom.tag(child).holds_text())
            };
            let (mut previous, mut all) = (0, 0);
            for child in children() {
                let same: &mut u32 = of_type.entry(kind(child)).or_default();
                (all, *same) = (all + 1, *same + 1);
                places[child] = Place {
                    previous,
                    counts: [[all, *same], [0; 2]],
                };
                previous = child as u32;
            }
            for child in children() {
                let same = of_type.entry(kind(child)).or_default();
                places[child].counts[1] = [all, *same];
                (all, *same) = (all - 1, *same - 1);
            }
        }
        Self(places)
    }

    pub fn previous(&self, node: NodeId) -> Option<NodeId> {
        Some(self.0[node].previous as usize).filter(|&previous| previous != 0)
    }

    /// The first is 1.
    pub fn place(&self, node: NodeId, from_end: bool, of_type: bool) -> u32 {
        self.0[node].counts[usize::from(from_end)][usize::from(of_type)]
    }
}
