//! Site generators whose markup says exactly where the content is.

use super::Blocks;
use crate::html::dom::{Dom, NodeId};
use crate::html::names::{Attr, Tag};
use crate::html::page::Page;

#[derive(Clone, Copy)]
enum Mark {
    Class(&'static str),
    Id(&'static str),
    Role(&'static str),
    Element(Tag),
}
use Mark::{Class, Element, Id, Role};

struct Generator {
    /// What its `generator` meta element contains, in lower case.
    name: &'static str,
    /// Any of these proves it too.
    signs: &'static [Mark],
    /// The first of these that the page has holds the content.
    content: &'static [Mark],
    clutter: &'static [Mark],
}

const GENERATORS: &[Generator] = &[
    Generator {
        name: "rustdoc",
        signs: &[Class("rustdoc")],
        content: &[Id("main-content"), Element(Tag::Main)],
        clutter: &[
            Class("hideme"),
            Class("sub-heading"),
            Class("out-of-band"),
            Class("rightside"),
            Class("rustdoc-breadcrumbs"),
        ],
    },
    Generator {
        name: "mkdocs",
        signs: &[Class("md-content__inner")],
        content: &[Class("md-content__inner"), Role("main")],
        clutter: &[
            Class("md-source-file"),
            Class("md-feedback"),
            Class("md-content__button"),
        ],
    },
    Generator {
        name: "sphinx",
        signs: &[
            Class("sphinxsidebar"),
            Class("rst-content"),
            Class("bd-article"),
            Id("furo-main-content"),
            Class("bodywrapper"),
        ],
        content: &[Class("bd-article"), Role("main"), Class("body")],
        clutter: &[Class("viewcode-link")],
    },
    Generator {
        name: "docusaurus",
        signs: &[Class("theme-doc-markdown")],
        content: &[Class("theme-doc-markdown")],
        clutter: &[],
    },
    Generator {
        name: "mediawiki",
        signs: &[Class("mw-parser-output")],
        content: &[Id("mw-content-text"), Class("mw-parser-output")],
        clutter: &[
            Class("navbox"),
            Class("toc"),
            Class("printfooter"),
            Class("catlinks"),
            Class("noprint"),
            Class("sidebar"),
            Class("sistersitebox"),
        ],
    },
    Generator {
        name: "discourse",
        signs: &[Class("crawler-post")],
        content: &[Class("crawler-post")],
        clutter: &[
            Class("post-likes"),
            Class("crawler-linkback-list"),
            Role("navigation"),
        ],
    },
    Generator {
        name: "mdbook",
        signs: &[Id("mdbook-content"), Class("mobile-nav-chapters")],
        content: &[Element(Tag::Main)],
        clutter: &[],
    },
    Generator {
        name: "vitepress",
        signs: &[Class("vp-doc")],
        content: &[Class("vp-doc")],
        clutter: &[],
    },
    Generator {
        name: "starlight",
        signs: &[Class("sl-markdown-content")],
        content: &[Class("sl-markdown-content")],
        clutter: &[],
    },
    Generator {
        name: "docbook",
        signs: &[Class("navheader")],
        content: &[Id("docContent"), Element(Tag::Body)],
        clutter: &[Class("navheader"), Class("navfooter")],
    },
];

impl Mark {
    #[inline]
    fn is_on(self, dom: &Dom, node: NodeId) -> bool {
        match self {
            Class(class) => {
                dom.attr(node, Attr::Class).len() >= class.len() && dom.has_class(node, class)
            }
            Id(id) => dom.attr(node, Attr::Id) == id,
            Role(role) => dom.attr(node, Attr::Role) == role,
            Element(tag) => dom.tag(node) == tag,
        }
    }
}

/// For each block, whether it is content, if a known generator made the page.
pub(super) fn select(page: &Page, blocks: &Blocks) -> Option<Vec<bool>> {
    let dom = &page.dom;
    let generator = recognise(page)?;
    let holders = |mark: Mark| {
        (0..dom.len()).filter(move |&node| mark.is_on(dom, node) && blocks.lengths.of(node) > 0)
    };
    let content = *generator
        .content
        .iter()
        .find(|&&mark| holders(mark).next().is_some())?;
    let mut kept = vec![false; blocks.list.len()];
    let (mut node, mut content_until) = (0, 0);
    while node < dom.len() {
        if node >= content_until && content.is_on(dom, node) {
            kept[blocks.inside(node)].fill(true);
            content_until = dom.end(node);
        } else if node < content_until
            && !dom.tag(node).is_text()
            && generator.clutter.iter().any(|mark| mark.is_on(dom, node))
        {
            // Clutter at the start of a paragraph does not take the paragraph with it.
            for place in blocks.inside(node) {
                kept[place] &= blocks.list[place].nodes.end > dom.end(node);
            }
            node = dom.end(node);
            continue;
        }
        node += 1;
    }
    Some(kept)
}

fn recognise(page: &Page) -> Option<&'static Generator> {
    let dom = &page.dom;
    let named = GENERATORS
        .iter()
        .find(|generator| page.metadata.generator.contains(generator.name));
    named.or_else(|| {
        let signed = |is_sign: &dyn Fn(&Mark) -> bool| {
            GENERATORS
                .iter()
                .find(|generator| generator.signs.iter().any(is_sign))
        };
        let mut seen = rustc_hash::FxHashSet::default();
        (0..dom.len())
            .filter(|&node| dom.tag(node).is_block() || dom.tag(node) == Tag::A)
            .find_map(|node| {
                let id = dom.attr(node, Attr::Id);
                let by_id = || signed(&|sign| matches!(sign, Id(sign) if *sign == id));
                let by_class =
                    |class| signed(&|sign| matches!(sign, Class(sign) if *sign == class));
                let is_new = seen.insert(dom.attr(node, Attr::Class));
                is_new
                    .then(|| dom.classes(node).find_map(by_class))
                    .flatten()
                    .or_else(|| (!id.is_empty()).then(by_id)?)
            })
    })
}
