//! Writes the plain HTML that documents and slides are converted through.

use quick_xml::escape::escape;

/// The deepest list that Office writes.
pub(super) const MAX_LIST_DEPTH: usize = 9;

/// How a run of text is set.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Look {
    pub bold: bool,
    pub italic: bool,
    pub struck: bool,
    pub raised: bool,
    pub code: bool,
    pub hidden: bool,
}

impl Look {
    /// The start tag and the name of each element that gives this look.
    fn tags(self) -> impl DoubleEndedIterator<Item = (&'static str, &'static str)> {
        [
            (self.hidden, ("span style=\"display:none\"", "span")),
            (self.bold, ("b", "b")),
            (self.italic, ("i", "i")),
            (self.struck, ("s", "s")),
            (self.raised, ("sup", "sup")),
            (self.code, ("code", "code")),
        ]
        .into_iter()
        .filter_map(|(on, tag)| on.then_some(tag))
    }
}

#[derive(Default)]
pub(super) struct Markup {
    html: String,
    /// Word splits a phrase into many runs of one look, which share their tags here.
    look: Look,
    /// The elements of the open lists, from the outermost in.
    lists: Vec<&'static str>,
}

impl Markup {
    pub fn finish(mut self) -> String {
        self.close_lists(0);
        self.html
    }

    /// Adds markup of our own.
    pub fn raw(&mut self, html: &str) {
        self.set_look(Look::default());
        self.html.push_str(html);
    }

    pub fn text(&mut self, text: &str, look: Look) {
        self.set_look(look);
        self.html.push_str(&escape(text));
    }

    pub fn open(&mut self, name: &str, attributes: &[(&str, &str)]) {
        self.raw("<");
        self.html.push_str(name);
        for (attribute, value) in attributes {
            self.html
                .extend([" ", attribute, "=\"", &escape(*value), "\""]);
        }
        self.html.push('>');
    }

    pub fn close(&mut self, name: &str) {
        self.raw("</");
        self.html.extend([name, ">"]);
    }

    pub fn element(&mut self, name: &str, text: &str) {
        self.open(name, &[]);
        self.text(text, Look::default());
        self.close(name);
    }

    pub fn open_cell(&mut self, columns: Option<usize>, rows: Option<usize>) {
        let span = |count: Option<usize>| count.unwrap_or(1).to_string();
        self.open(
            "td",
            &[("colspan", &span(columns)), ("rowspan", &span(rows))],
        );
    }

    /// A picture's description. The picture itself has no address.
    pub fn picture(&mut self, description: &str) {
        if !description.trim().is_empty() {
            self.text(
                &format!(" [Image: {}] ", description.trim()),
                Look::default(),
            );
        }
    }

    /// Starts an item of a list that is written as a flat run of paragraphs with levels.
    pub fn item(&mut self, level: usize, number: Option<usize>) {
        let name = if number.is_some() { "ol" } else { "ul" };
        let level = level.min(self.lists.len()).min(MAX_LIST_DEPTH);
        self.close_lists(level + usize::from(self.lists.get(level) == Some(&name)));
        if self.lists.len() > level {
            self.close("li");
        } else {
            self.open(name, &[("start", &number.unwrap_or(1).to_string())]);
            self.lists.push(name);
        }
        self.raw("<li>");
    }

    /// Closes the lists beyond the first `keep`.
    pub fn close_lists(&mut self, keep: usize) {
        self.raw("");
        while self.lists.len() > keep {
            self.html
                .extend(["</li></", self.lists.pop().unwrap_or_default(), ">"]);
        }
    }

    fn set_look(&mut self, look: Look) {
        if look != self.look {
            for (_, name) in self.look.tags().rev() {
                self.html.extend(["</", name, ">"]);
            }
            for (tag, _) in look.tags() {
                self.html.extend(["<", tag, ">"]);
            }
            self.look = look;
        }
    }
}

pub(super) fn heading_tag(level: usize) -> &'static str {
    ["h1", "h2", "h3", "h4", "h5", "h6"][level.clamp(1, 6) - 1]
}

/// Whether a style of this name marks source code.
pub(super) fn names_code(style: &str) -> bool {
    let style = style
        .to_ascii_lowercase()
        .replace("_20_", "")
        .replace(' ', "");
    [
        "sourcecode",
        "sourcetext",
        "preformatted",
        "verbatim",
        "codeblock",
        "htmlcode",
    ]
    .iter()
    .any(|name| style.contains(name))
        || style == "code"
}
