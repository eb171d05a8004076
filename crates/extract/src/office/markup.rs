//! Writes the plain HTML that documents and slides are converted through.

use quick_xml::escape::escape;

use super::fault::{Fault, MAX_TEXT};
use super::label::{Label, MAX_LIST_DEPTH};
use super::look::{Look, Script};
use crate::document::Document;
use crate::{Mode, html};

/// Longer targets are data in disguise, and no fetch would accept them.
pub(super) const MAX_LINK_BYTES: usize = 8192;

/// The part that a paragraph plays.
#[derive(Clone, Default)]
pub(super) struct Paragraph {
    pub heading: Option<usize>,
    pub label: Option<Label>,
    /// How many lists are round its own. Without a label, it goes on the item at that depth.
    pub depth: usize,
}

impl Paragraph {
    pub fn heading(level: usize) -> Self {
        Self {
            heading: Some(level),
            ..Self::default()
        }
    }

    pub fn item(label: Option<Label>, depth: usize) -> Self {
        Self {
            heading: None,
            label,
            depth,
        }
    }
}

#[derive(Default)]
pub(super) struct Markup {
    html: String,
    /// Pages from elsewhere, whose styles and open tags must not reach ours, each with its place.
    pages: Vec<(usize, String)>,
    /// Word splits a phrase into many runs of one look, which share their tags here.
    look: Look,
    in_link: bool,
    /// The elements of the open lists, from the outermost in.
    lists: Vec<&'static str>,
    /// The element of the open paragraph, unless it is a list item.
    paragraph: Option<&'static str>,
    /// What the next paragraph begins with, such as a note's label.
    pub lead: String,
}

impl Markup {
    pub fn write_to(mut self, document: &mut Document) -> Result<(), Fault> {
        self.close_lists(0);
        Fault::check_text(self.html.len())?;
        let mut include = |page: &str| {
            if !page.is_empty() {
                document.include(html::convert(page, None, Mode::FullPage));
            }
        };
        let mut written = 0;
        for (place, page) in &self.pages {
            include(&self.html[written..*place]);
            include(page);
            written = *place;
        }
        include(&self.html[written..]);
        Ok(())
    }

    /// All that was written, without its tags.
    pub fn wording(&self) -> String {
        let pieces = self.html.split('<');
        pieces
            .map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text))
            .collect()
    }

    pub fn is_empty(&self) -> bool {
        self.html.is_empty()
    }

    /// Past the limit nothing is added, and `write_to` refuses.
    pub fn is_full(&self) -> bool {
        self.html.len() > MAX_TEXT
    }

    fn push(&mut self, html: &str) {
        if !self.is_full() {
            self.html.push_str(html);
        }
    }

    /// Adds markup of our own.
    pub fn raw(&mut self, html: &str) {
        self.set_look(Look::default());
        self.push(html);
    }

    pub fn text(&mut self, text: &str, look: Look) {
        if !text.is_empty() && !self.is_full() {
            self.set_look(Look { font: None, ..look });
            self.push(&escape(look.shown(text)));
        }
    }

    pub fn plain(&mut self, text: &str) {
        self.text(text, Look::default());
    }

    /// Text that no reader sees, which is counted and removed.
    pub fn hidden(&mut self, text: &str) {
        let look = Look {
            hidden: true,
            ..Look::default()
        };
        self.text(text, look);
    }

    pub fn append(&mut self, mut other: Self) {
        other.close_link();
        other.close_lists(0);
        self.raw("");
        let start = self.html.len();
        self.push(&other.html);
        let pages = other.pages.into_iter();
        self.pages
            .extend(pages.map(|(at, page)| (start + at, page)));
    }

    /// Puts text at the start of the first paragraph, or in one of its own before any other block.
    pub fn prepend(&mut self, text: &str) {
        let text = escape(text);
        match self.html.starts_with("<p>") {
            true => self.html.insert_str("<p>".len(), &text),
            false => self.html.insert_str(0, &format!("<p>{text}</p>")),
        }
    }

    /// Adds a whole page of HTML. No table may be open.
    pub fn page(&mut self, page: String) {
        self.close_lists(0);
        self.pages.push((self.html.len(), page));
    }

    pub fn element(&mut self, name: &str, text: &str) {
        self.raw(&format!("<{name}>"));
        self.plain(text);
        self.raw(&format!("</{name}>"));
    }

    pub fn open_cell(&mut self, columns: Option<usize>, rows: Option<usize>) {
        match (columns.unwrap_or(1), rows.unwrap_or(1)) {
            (1, 1) => self.raw("<td>"),
            (columns, rows) => self.raw(&format!("<td colspan={columns} rowspan={rows}>")),
        }
    }

    /// A link ends with its paragraph, or where the next begins.
    pub fn open_link(&mut self, target: &str) {
        self.close_link();
        if target.len() <= MAX_LINK_BYTES && !self.is_full() {
            self.raw(&format!("<a href=\"{}\">", escape(target)));
            self.in_link = true;
        }
    }

    pub fn close_link(&mut self) {
        if std::mem::take(&mut self.in_link) {
            self.raw("</a>");
        }
    }

    /// A picture's description. The picture itself has no address.
    pub fn picture(&mut self, description: &str) {
        if !description.trim().is_empty() {
            self.plain(&format!(" [Image: {}] ", description.trim()));
        }
    }

    /// Marks the place of another program's data, such as an old kind of equation.
    pub fn unread_object(&mut self, look: Look) {
        self.text(" [Embedded object, not read] ", look.plain());
    }

    pub fn open_paragraph(&mut self, paragraph: &Paragraph) {
        match (paragraph.heading, &paragraph.label) {
            (None, Some(Label::Bullet)) => self.open_item(paragraph.depth, None),
            (None, Some(Label::Number(number))) => self.open_item(paragraph.depth, Some(*number)),
            (heading, label) => {
                let tags = ["h1", "h2", "h3", "h4", "h5", "h6"];
                let tag = heading.map_or("p", |level| tags[level.clamp(1, 6) - 1]);
                self.close_lists(heading.map_or(paragraph.depth, |_| 0));
                self.raw(&format!("<{tag}>"));
                self.paragraph = Some(tag);
                match label {
                    Some(Label::Number(number)) => self.plain(&format!("{number}. ")),
                    Some(Label::Text(text)) => self.plain(&format!("{text} ")),
                    _ => {}
                }
            }
        }
        let lead = std::mem::take(&mut self.lead);
        self.plain(&lead);
    }

    pub fn close_paragraph(&mut self) {
        self.close_link();
        if let Some(tag) = self.paragraph.take() {
            self.raw(&format!("</{tag}>"));
        }
    }

    /// A whole paragraph of plain text.
    pub fn line(&mut self, text: &str) {
        self.open_paragraph(&Paragraph::default());
        self.plain(text);
        self.close_paragraph();
    }

    /// The address that a whole shape leads to, as a paragraph.
    pub fn address(&mut self, target: &str) {
        self.open_paragraph(&Paragraph::default());
        self.open_link(target);
        self.plain(target);
        self.close_paragraph();
    }

    /// Lists are written as a flat run of paragraphs with depths.
    fn open_item(&mut self, depth: usize, number: Option<usize>) {
        let name = if number.is_some() { "ol" } else { "ul" };
        let depth = depth.min(self.lists.len()).min(MAX_LIST_DEPTH);
        self.close_lists(depth + usize::from(self.lists.get(depth) == Some(&name)));
        if self.lists.len() > depth {
            self.raw("</li>");
        } else {
            self.raw(&format!("<{name}>"));
            self.lists.push(name);
        }
        match number {
            Some(number) => self.raw(&format!("<li value={number}>")),
            None => self.raw("<li>"),
        }
    }

    /// Closes the lists beyond the first `keep`.
    pub fn close_lists(&mut self, keep: usize) {
        self.raw("");
        while self.lists.len() > keep {
            let name = self.lists.pop().unwrap_or_default();
            self.raw(&format!("</li></{name}>"));
        }
    }

    fn set_look(&mut self, look: Look) {
        if look != self.look {
            // What both looks begin with stays open, so a struck or raised number stays one number.
            let pairs = tags(self.look).zip(tags(look));
            let shared = pairs.take_while(|(old, new)| old == new).count();
            let ended = tags(self.look).count() - shared;
            for (_, end) in tags(self.look).rev().take(ended) {
                self.push(end);
            }
            for (start, _) in tags(look).skip(shared) {
                self.push(start);
            }
            self.look = look;
        }
    }
}

/// The start and end tag of each element that gives this look.
fn tags(look: Look) -> impl DoubleEndedIterator<Item = (&'static str, &'static str)> {
    [
        (look.hidden, ("<span style=\"display:none\">", "</span>")),
        (look.struck, ("<s>", "</s>")),
        (look.script == Script::Raised, ("<sup>", "</sup>")),
        (look.script == Script::Lowered, ("<sub>", "</sub>")),
        (look.bold, ("<b>", "</b>")),
        (look.italic, ("<i>", "</i>")),
        (look.code, ("<code>", "</code>")),
    ]
    .into_iter()
    .filter_map(|(on, tags)| on.then_some(tags))
}
