//! Common words of class names, sorted into topics.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::dom::{Dom, NodeId};
use super::names::{Attr, Tag};

macro_rules! topics {
    ($(#[$doc:meta])* $kind:ident from $first:literal { $($topic:ident: $words:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub(super) enum $kind { $($topic),* }

        impl $kind {
            pub const WORDS: &[(Self, &str)] = &[$((Self::$topic, $words)),*];
            pub const ALL: u64 = 0 $(| Self::$topic.bit())*;

            pub const fn bit(self) -> u64 {
                1 << ($first + self as u8)
            }

            /// The topics of the words in `text`, as bits.
            pub fn find(text: &str) -> u64 {
                look_up(text) & Self::ALL
            }
        }
    };
}

// Both kinds of topic share one number, so that each word is looked up once.
const _: () = assert!(Role::ALL & Field::ALL == 0);

topics! {
    /// What an element's class, id, role or type says that it is.
    Role from 0 {
        Navigation: "nav navbar navigation navbox subnav topnav sidenav navlink",
        Menu: "menu menubar submenu megamenu mega menuitem dropdown flyout drawer offcanvas",
        Banner: "header masthead topbar announcement",
        Footer: "footer contentinfo colophon copyright foot",
        Sidebar: "sidebar aside complementary rail secondary side",
        Widget: "widget",
        Breadcrumb: "breadcrumb crumb",
        Contents: "toc jump skip",
        Pagination: "pagination pager paging prev previous next",
        Consent: "cookie consent gdpr privacy",
        Dialog: "modal dialog popup overlay lightbox popover tooltip toast",
        Share: "share sharing social follow",
        Related: "related recommended recommendation recommend similar upsell crosssell popular \
                  trending recent recently latest suggested suggestion also",
        Advert: "ad advert advertisement sponsor sponsored promo promotion banner",
        Signup: "newsletter subscribe subscription signup login signin register account optin",
        Action: "cta button btn action toolbar control tool",
        Form: "form search field input select option",
        Filter: "filter facet refinement refine sort sorting",
        Cart: "cart minicart basket checkout shipping delivery wishlist buy payment",
        Comment: "comment respond discussion",
        Review: "review rating star testimonial",
        Byline: "author byline bio profile avatar user username member",
        Meta: "meta metadata date time timestamp published stat count",
        Tags: "tag category categories label badge chip",
        Signature: "signature sig reaction vote like",
        Quote: "quote blockquote",
        Caption: "caption figcaption credit figure gallery image photo video media",
        Legal: "disclaimer disclosure legal footnote reference note notice alert",
        Warning: "warning caution danger admonition callout important tip hint deprecated",
        Main: "main primary maincontent",
        Article: "article entry story blog",
        Post: "post message reply answer thread topic postbody",
        Content: "content body",
        Prose: "text prose richtext rich rte wysiwyg markdown editor paragraph copy",
        Description: "description desc overview summary excerpt intro about",
        Details: "detail spec specification feature attribute info benefit",
        Product: "product pdp sku",
        Price: "price pricing plan",
        Card: "card tile teaser item",
        Listing: "list listing grid result collection feed archive",
        Title: "title heading headline name subtitle",
        Hero: "hero",
        Section: "section",
        Slider: "carousel slider slide swiper slick marquee",
        Panel: "tab tabpanel tabbed tabcontent pane accordion collapse collapsible collapsed \
                expandable expander toggle spoiler readmore details",
        Faq: "faq question answer",
        Animated: "animate animated animation fade reveal aos wow invisible",
        Mobile: "mobile sticky",
        Documentation: "doc documentation docblock wiki",
    }
}

topics! {
    /// What an element's class says that it shows, of a post or an article.
    Field from 54 {
        Author: "author autor auteur byline creator poster commenter username nickname nick fn",
        User: "user profile member person",
        Name: "name",
        Date: "date datum time timestamp datetime postdate age ago timeago posted published created",
        OtherDate: "joined join registered since edited modified updated update aktualisiert",
        Score: "score point vote upvote like rating",
        Standing: "reputation rep flair badge rank role usergroup usertitle status karma",
        Accepted: "accepted solution solved bestanswer",
    }
}

/// From a word's last twelve letters, five bits each, to its topics.
static TABLE: LazyLock<FxHashMap<u64, u64>> = LazyLock::new(|| {
    let roles = Role::WORDS.iter().map(|&(role, words)| (role.bit(), words));
    let fields = Field::WORDS
        .iter()
        .map(|&(field, words)| (field.bit(), words));
    let mut table = FxHashMap::default();
    for (bit, words) in roles.chain(fields) {
        for word in words.split_ascii_whitespace() {
            let singular = word.bytes().fold(0, pack);
            for form in [singular, pack(singular, b's')] {
                *table.entry(form).or_default() |= bit;
            }
        }
    }
    table
});

fn pack(packed: u64, letter: u8) -> u64 {
    (packed << 5 | u64::from(letter & 31)) & ((1 << 60) - 1)
}

/// A word ends at anything but a letter, and before a capital that follows a small letter.
fn look_up(text: &str) -> u64 {
    let table = &*TABLE;
    let (mut topics, mut word, mut previous) = (0, 0, 0u8);
    for byte in text.bytes().chain([0]) {
        let is_letter = byte.is_ascii_alphabetic();
        if word != 0 && (!is_letter || (byte < b'a' && previous >= b'a')) {
            topics |= table.get(&word).unwrap_or(&0);
            word = 0;
        }
        if is_letter {
            word = pack(word, byte);
        }
        previous = byte;
    }
    topics
}

/// Finds the roles of elements. Pages repeat their class lists, so those are remembered.
#[derive(Default)]
pub(super) struct Roles<'a> {
    by_classes: FxHashMap<&'a str, u64>,
}

impl<'a> Roles<'a> {
    /// An element's roles and fields.
    pub fn of(&mut self, dom: &'a Dom, node: NodeId) -> u64 {
        let add = |topics: u64, name: &str| topics | look_up(name);
        let mut found = 0;
        if dom.nodes[node].payload.present == 0 || matches!(dom.tag(node), Tag::Html | Tag::Body) {
            return found;
        }
        if dom.has(node, Attr::Class) {
            let classes = dom.attr(node, Attr::Class);
            let names = classes
                .split_ascii_whitespace()
                .filter(|class| names_element(class));
            found = *self
                .by_classes
                .entry(classes)
                .or_insert_with(|| names.fold(0, add));
        }
        // A heading's or a section's id is made from its title.
        if dom.has(node, Attr::Id) && dom.tag(node).heading_level().is_none() {
            found |= Role::find(dom.attr(node, Attr::Id));
        }
        let names = NAMING_ATTRIBUTES
            .into_iter()
            .filter(|&name| dom.has(node, name));
        names.map(|name| dom.attr(node, name)).fold(found, add)
    }
}

/// The attributes, beside `class` and `id`, that say what an element is.
pub(super) const NAMING_ATTRIBUTES: [Attr; 4] = [
    Attr::Role,
    Attr::ItemProp,
    Attr::Component,
    Attr::ElementName,
];

/// Other classes name a post's subject or a utility's argument.
pub(super) fn names_element(class: &str) -> bool {
    !class.starts_with("tag-") && !class.starts_with("category-") && !class.contains([':', '['])
}
