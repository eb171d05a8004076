//! The links between nodes while a tree changes shape, and the way back to document order.

use super::Node;

/// The document is no node's child or sibling, so in those links its number means "none".
pub(in crate::html) const NONE: u32 = 0;
const DETACHED: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Link {
    parent: u32,
    first_child: u32,
    next: u32,
    /// For a first child, the last one.
    previous: u32,
}

pub(in crate::html) struct Links(Vec<Link>);

impl Links {
    pub fn with_capacity(nodes: usize) -> Self {
        Self(Vec::with_capacity(nodes))
    }

    /// Adds a node that is linked to nothing.
    #[inline]
    pub fn add(&mut self) -> u32 {
        self.0.push(Link {
            parent: DETACHED,
            first_child: NONE,
            next: NONE,
            previous: NONE,
        });
        self.0.len() as u32 - 1
    }

    #[inline]
    fn at(&mut self, node: u32) -> &mut Link {
        &mut self.0[node as usize]
    }

    pub fn is_detached(&self, node: u32) -> bool {
        self.0[node as usize].parent == DETACHED
    }

    #[inline]
    pub fn first_child(&self, node: u32) -> u32 {
        self.0[node as usize].first_child
    }

    #[inline]
    pub fn last_child(&self, node: u32) -> u32 {
        self.0[self.first_child(node) as usize].previous
    }

    #[inline]
    pub fn next(&self, node: u32) -> u32 {
        self.0[node as usize].next
    }

    #[inline]
    pub fn append(&mut self, parent: u32, child: u32) {
        self.detach(child);
        self.insert(parent, child, NONE);
    }

    pub fn insert_before(&mut self, sibling: u32, child: u32) {
        let parent = self.at(sibling).parent;
        if parent != DETACHED && sibling != child {
            self.detach(child);
            self.insert(parent, child, sibling);
        }
    }

    #[inline]
    fn insert(&mut self, parent: u32, child: u32, next: u32) {
        let first = self.first_child(parent);
        let previous = match (first, next) {
            (NONE, _) => child,
            (after, NONE) | (_, after) => std::mem::replace(&mut self.at(after).previous, child),
        };
        match next == first {
            true => self.at(parent).first_child = child,
            false => self.at(previous).next = child,
        }
        let link = self.at(child);
        (link.parent, link.previous, link.next) = (parent, previous, next);
    }

    #[inline]
    pub fn detach(&mut self, node: u32) {
        let Link {
            parent,
            previous,
            next,
            ..
        } = *self.at(node);
        if parent == DETACHED {
            return;
        }
        let first = self.first_child(parent);
        self.at(if next == NONE { first } else { next }).previous = previous;
        match node == first {
            true => self.at(parent).first_child = next,
            false => self.at(previous).next = next,
        }
        self.at(node).parent = DETACHED;
    }

    /// Sorts the nodes into document order, without those that the root doesn't lead to. It works
    /// in place, because the nodes are most of the memory that a large page takes.
    pub fn put_in_order(mut self, nodes: &mut Vec<Node>) {
        // From here on, `previous` is a node's new place.
        self.0.iter_mut().for_each(|link| link.previous = DETACHED);
        let (mut current, mut parent, mut count) = (0, 0, 0);
        'nodes: loop {
            nodes[current as usize].parent = parent;
            self.at(current).previous = count;
            count += 1;
            if self.first_child(current) != NONE {
                (current, parent) = (self.first_child(current), count - 1);
                continue;
            }
            loop {
                nodes[current as usize].end = count;
                if current == 0 {
                    break 'nodes;
                } else if self.next(current) != NONE {
                    (current, parent) = (self.next(current), nodes[current as usize].parent);
                    break;
                }
                current = self.at(current).parent;
            }
        }
        for node in 0..nodes.len() {
            while let place = self.0[node].previous
                && place != DETACHED
                && place as usize != node
            {
                nodes.swap(node, place as usize);
                self.0.swap(node, place as usize);
            }
        }
        nodes.truncate(count as usize);
    }
}
