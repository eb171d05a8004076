//! Tells the hidden elements that a reader can open, or that a script shows, from the rest.

use rustc_hash::FxHashSet;

use super::css::Means;
use super::dom::{Dom, Lengths, NodeId, ROOT};
use super::names::{Attr, Tag};
use super::words::{Role, Roles};

pub(super) struct Openers<'a> {
    dom: &'a Dom,
    roles: Roles<'a>,
    /// The ids that links, buttons and tabs point at.
    targets: FxHashSet<&'a str>,
    /// Each search reads all the scripts, so there are only a few.
    script_searches_left: usize,
    lengths: &'a Lengths<'a>,
}

impl<'a> Openers<'a> {
    pub fn new(dom: &'a Dom, lengths: &'a Lengths<'a>) -> Self {
        let mut targets = FxHashSet::default();
        for node in 0..dom.len() {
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
            dom,
            roles: Roles::default(),
            targets,
            script_searches_left: 8,
            lengths,
        }
    }

    /// Whether an element that `means` hide can be shown.
    pub fn open(&mut self, node: NodeId, means: u8) -> bool {
        let dom = self.dom;
        // No control brings back text that is off screen, tiny or without colour.
        if means & (Means::POSITION | Means::FONT_SIZE | Means::COLOR) != 0 {
            return false;
        }
        let own = self.roles.of(dom, node);
        let fades_in = dom.has(node, Attr::Animation) || own & Role::Animated.bit() != 0;
        if fades_in && means & Means::DISPLAY == 0 && !dom.has_class(node, "invisible") {
            return true;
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
            || self.is_shown_by_script(node)
    }

    fn follows_toggle(&self, node: NodeId) -> bool {
        let dom = self.dom;
        let before = (dom.parent(node) + 1..node).rev().take(12);
        dom.tag(node).is_block() && before.into_iter().any(|n| dom.has(n, Attr::AriaExpanded))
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

    /// The bulk of a page, which an inline script names by its id.
    fn is_shown_by_script(&mut self, node: NodeId) -> bool {
        let dom = self.dom;
        let id = dom.attr(node, Attr::Id);
        if id.is_empty() || self.script_searches_left == 0 {
            return false;
        }
        if self.lengths.of(node) * 2 < self.lengths.of(ROOT) {
            return false;
        }
        self.script_searches_left -= 1;
        let mentions = [format!("\"{id}\""), format!("'{id}'"), format!("#{id}")];
        dom.all(Tag::Script).any(|script| {
            mentions
                .iter()
                .any(|name| dom.raw_text(script).contains(name))
        })
    }
}
