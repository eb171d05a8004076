//! Tells the hidden elements that a reader can open, or that a script shows, from the rest.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::css::Means;
use super::dom::{Dom, Lengths, NodeId, ROOT};
use super::names::{Attr, Tag};
use super::words::{Role, Roles};

pub(super) struct Openers<'a> {
    pub has_unread_sheet: bool,
    dom: &'a Dom,
    roles: Roles<'a>,
    /// The ids that links, buttons and tabs point at.
    targets: FxHashSet<&'a str>,
    /// From the first `h1` to the last, and the same for `main`.
    landmarks: [Option<Range<NodeId>>; 2],
    /// Each search reads all the scripts, so there are only a few.
    script_searches_left: usize,
    lengths: &'a Lengths<'a>,
}

impl<'a> Openers<'a> {
    pub fn new(dom: &'a Dom, lengths: &'a Lengths<'a>) -> Self {
        let mut targets = FxHashSet::default();
        let (mut landmarks, mut has_unread_sheet) = ([None, None], false);
        for node in 0..dom.len() {
            match dom.tag(node) {
                Tag::Text => continue,
                tag @ (Tag::H1 | Tag::Main) => {
                    landmarks[usize::from(tag == Tag::Main)]
                        .get_or_insert(node..node)
                        .end = node + 1;
                }
                Tag::Link if !has_unread_sheet => {
                    has_unread_sheet = dom
                        .attr(node, Attr::Rel)
                        .to_ascii_lowercase()
                        .contains("stylesheet")
                        || dom.attr_named(node, "as") == Some("style");
                }
                _ => {}
            }
            targets.extend(
                dom.attr(node, Attr::Href)
                    .strip_prefix('#')
                    .filter(|id| !id.is_empty()),
            );
            if dom.has(node, Attr::Controls) {
                let ids = dom.attr(node, Attr::Controls).split_ascii_whitespace();
                targets.extend(ids.map(|id| id.trim_start_matches('#')));
            }
        }
        Self {
            has_unread_sheet,
            dom,
            landmarks,
            roles: Roles::default(),
            targets,
            script_searches_left: 8,
            lengths,
        }
    }

    /// Whether an element that `means` hide can be shown.
    pub fn open(&mut self, node: NodeId, means: u8) -> bool {
        let dom = self.dom;
        if means == Means::POSITION && self.names_icon_in_cell(node) {
            return true;
        }
        // No control brings back text that is off screen, tiny or without colour.
        if means & (Means::POSITION | Means::FONT_SIZE | Means::COLOR) != 0 {
            return false;
        }
        let own = self.roles.of(dom, node);
        let fades_in = dom.has(node, Attr::Animation) || own & Role::Animated.bit() != 0;
        if fades_in && means & Means::DISPLAY == 0 && !dom.has_class(node, "invisible") {
            return true;
        }
        // A large structure that is merely see-through waits for a sheet or script that we don't have.
        if self.has_unread_sheet
            && means & !(Means::VISIBILITY | Means::OPACITY) == 0
            && dom.end(node) - node > 30
        {
            return true;
        }
        // So do custom elements and their slots, until their scripts define them.
        let is_custom = |inner| dom.has(inner, Attr::ElementName);
        if self.has_unread_sheet
            && means == Means::VISIBILITY
            && (node..dom.end(node))
                .take(8)
                .chain([dom.parent(node)])
                .any(is_custom)
        {
            return true;
        }
        // A column that is hidden in some rows and not in others would move their values.
        if matches!(dom.tag(node), Tag::Td | Tag::Th)
            && self.lengths.of(node) < self.lengths.of(dom.parent(node))
        {
            return dom.has(node, Attr::Toggled);
        }
        let panels = Role::Panel.bit() | Role::Faq.bit() | Role::Slider.bit();
        let parent = dom.parent(node);
        let is_panel = own & panels != 0
            || (dom.tag(node).is_block()
                && dom.attr(parent, Attr::Role) != "tabpanel"
                && dom.has(node, Attr::Class)
                && self.roles.of(dom, parent) & panels != 0);
        is_panel
            || dom.attr_is(node, Attr::Hidden, "until-found")
            || dom.has(node, Attr::Toggled)
            || dom.has(node, Attr::AriaLabelledBy)
            || self.targets.contains(dom.attr(node, Attr::Id))
            || self.follows_toggle(node)
            || self.is_code_tab(node)
            || self.is_page_in_waiting(node)
            || self.is_shown_by_script(node)
    }

    /// "Yes" or "Included", for screen readers, in a cell where others see only a tick.
    fn names_icon_in_cell(&self, node: NodeId) -> bool {
        let length = self.lengths.of(node);
        let mut above = self.dom.lineage(node).skip(1).take(4);
        length <= 16
            && above.any(|cell| self.dom.tag(cell) == Tag::Td && self.lengths.of(cell) == length)
    }

    /// Comes right after something that is plainly there to be clicked.
    fn follows_toggle(&self, node: NodeId) -> bool {
        let dom = self.dom;
        let parent = dom.parent(node);
        let before = || (parent + 1..node).rev().take(24);
        let Some(sibling) =
            before().find(|&other| dom.parent(other) == parent && dom.tag(other) != Tag::Text)
        else {
            return false;
        };
        let is_icon =
            |inner| matches!(dom.tag(inner), Tag::Svg | Tag::Em) && self.lengths.of(inner) == 0;
        let is_control = |inner| {
            dom.has(inner, Attr::AriaExpanded)
                || (dom.has(node, Attr::Class) && (dom.tag(inner) == Tag::Button || is_icon(inner)))
        };
        dom.tag(node).is_block()
            && self.lengths.of(sibling) < 200
            && (sibling..node).any(is_control)
    }

    /// Much of the page, with its main heading, wrapped up until scripts have loaded.
    fn is_page_in_waiting(&self, node: NodeId) -> bool {
        let holds = |nodes: &Option<Range<NodeId>>| {
            nodes
                .as_ref()
                .is_some_and(|nodes| node <= nodes.start && nodes.end <= self.dom.end(node))
        };
        self.lengths.of(node) * 4 > self.lengths.of(ROOT)
            && self.dom.end(node) - node > 30
            && self.landmarks.iter().any(holds)
    }

    /// One of several code samples side by side, such as the same call in each language.
    fn is_code_tab(&self, node: NodeId) -> bool {
        let dom = self.dom;
        let holds_code = |node: NodeId| {
            let start = (node..dom.end(node)).take(8).find(|&inner| {
                dom.tag(inner) == Tag::Pre
                    || (dom.tag(inner).is_text() && self.lengths.of(inner) > 0)
            });
            start.is_some_and(|inner| dom.tag(inner) == Tag::Pre)
        };
        let is_twin = |other| other != node && dom.tag(other) == dom.tag(node) && holds_code(other);
        holds_code(node) && dom.children(dom.parent(node)).take(16).any(is_twin)
    }

    /// A streamed part whose script comes next, or the bulk of a page that any script names.
    fn is_shown_by_script(&mut self, node: NodeId) -> bool {
        let dom = self.dom;
        let id = dom.attr(node, Attr::Id);
        if id.is_empty() {
            return false;
        }
        let next = (dom.end(node)..dom.len())
            .take(2)
            .find(|&next| dom.tag(next) != Tag::Text);
        let next_script = next
            .filter(|&next| dom.tag(next) == Tag::Script)
            .map_or("", |script| dom.raw_text(script));
        // Marko's call leaves out the id's prefix.
        let name = id
            .strip_prefix("af")
            .filter(|_| next_script.contains("$af("))
            .unwrap_or(id);
        if next_script.len() < 2000 && mentions(next_script, name) {
            return true;
        }
        if self.script_searches_left == 0 || self.lengths.of(node) * 2 < self.lengths.of(ROOT) {
            return false;
        }
        self.script_searches_left -= 1;
        dom.all(Tag::Script)
            .any(|script| mentions(dom.raw_text(script), id))
    }
}

fn mentions(script: &str, id: &str) -> bool {
    script.match_indices(id).any(|(at, _)| {
        script[..at].ends_with(['"', '\'', '#']) && script[at + id.len()..].starts_with(['"', '\''])
    })
}
