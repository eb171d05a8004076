//! Visits a subtree without recursion.

use super::{Dom, NodeId};

impl Dom {
    pub fn walk(&self, root: NodeId) -> Walk<'_> {
        Walk {
            dom: self,
            root,
            next: root,
            open: None,
        }
    }
}

#[derive(Clone, Copy)]
pub(in crate::html) enum Step {
    Enter(NodeId),
    Leave(NodeId),
}

/// Enters and leaves every node of a subtree, in document order.
pub(in crate::html) struct Walk<'a> {
    dom: &'a Dom,
    root: NodeId,
    next: NodeId,
    open: Option<NodeId>,
}

impl Walk<'_> {
    /// Makes the next step leave the node that was just entered.
    pub fn skip_children(&mut self) {
        if let Some(open) = self.open {
            self.next = self.dom.end(open);
        }
    }
}

impl Iterator for Walk<'_> {
    type Item = Step;

    #[inline]
    fn next(&mut self) -> Option<Step> {
        match self.open {
            Some(open) if self.dom.end(open) <= self.next => {
                self.open = (open != self.root).then(|| self.dom.parent(open));
                Some(Step::Leave(open))
            }
            None if self.next != self.root => None,
            _ => {
                self.open = Some(self.next);
                self.next += 1;
                self.open.map(Step::Enter)
            }
        }
    }
}
