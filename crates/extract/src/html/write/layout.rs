//! Puts blocks on the page, inside their lists and quotes.

use super::lists::Label;

/// Deeper lists and quotes are written at this depth, so that prefixes stay short.
const MAX_DEPTH: usize = 12;

struct Container {
    /// What stands before the first line.
    marker: String,
    is_quote: bool,
    has_content: bool,
}

#[derive(Default)]
pub(super) struct Layout {
    out: String,
    containers: Vec<Container>,
    too_deep: usize,
    /// Labels that Markdown has no marker for, each with its depth. They lead the next block.
    labels: Vec<(usize, String)>,
    /// The last block was in a list that is still open, so the next item needs no blank line.
    in_list: bool,
    /// The marker width of the last item that was written and closed.
    last_item_width: usize,
    /// How many containers held the last block.
    last_depth: usize,
}

impl Layout {
    pub fn open_item(&mut self, label: Label) {
        // Deep items share a container, so their labels can only be text.
        let (marker, text) = match label {
            Label::Number(number) if self.containers.len() < MAX_DEPTH => {
                (format!("{number}. "), None)
            }
            Label::Number(number) => (String::new(), Some(format!("{number}\\."))),
            Label::Text(text) if text.starts_with('0') => (text + " ", None),
            Label::Text(text) => ("- ".to_owned(), Some(text)),
            Label::Bullet => ("- ".to_owned(), None),
        };
        if let Some(text) = text {
            self.labels
                .push((self.containers.len() + self.too_deep, text));
        }
        self.open(Container {
            marker,
            is_quote: false,
            has_content: false,
        });
    }

    /// Continues the item that was closed last.
    pub fn reopen_item(&mut self) {
        let width = if self.in_list {
            self.last_item_width
        } else {
            0
        };
        self.open(Container {
            marker: " ".repeat(width),
            is_quote: false,
            has_content: true,
        });
    }

    pub fn open_quote(&mut self) {
        self.open(Container {
            marker: "> ".to_owned(),
            is_quote: true,
            has_content: false,
        });
    }

    fn open(&mut self, container: Container) {
        if self.containers.len() < MAX_DEPTH {
            self.containers.push(container);
        } else {
            self.too_deep += 1;
        }
    }

    pub fn close(&mut self) {
        if self.too_deep > 0 {
            self.too_deep -= 1;
        } else if let Some(closed) = self.containers.pop().filter(|closed| closed.has_content) {
            self.last_item_width = closed.marker.len();
        }
        let open = self.containers.len() + self.too_deep;
        self.labels.pop_if(|(depth, _)| *depth >= open);
    }

    pub fn end_list(&mut self) {
        self.in_list = false;
    }

    /// Returns the offset of the block's first line.
    pub fn block(&mut self, markdown: &str) -> usize {
        if !self.labels.is_empty() {
            let labels: Vec<_> = self.labels.drain(..).map(|(_, text)| text).collect();
            let labels = labels.join(" ");
            // A heading, fence or table must start its own line.
            if !markdown.starts_with(['#', '|']) && !markdown.starts_with("```") {
                return self.block(&format!("{labels} {markdown}"));
            }
            self.block(&labels);
        }
        if !self.out.is_empty() {
            self.out.push('\n');
            if !self.starts_next_item() {
                self.prefix(true);
                self.out.push('\n');
            }
        }
        let offset = self.out.len();
        if self.containers.is_empty() {
            self.out.reserve(markdown.len() + 1024);
            self.out.push_str(markdown);
        } else {
            for (place, line) in markdown.split('\n').enumerate() {
                if place > 0 {
                    self.out.push('\n');
                }
                self.prefix(line.is_empty());
                self.out.push_str(line);
            }
        }
        self.in_list = self.containers.iter().any(|container| !container.is_quote);
        self.last_depth = self.containers.len();
        offset
    }

    fn starts_next_item(&self) -> bool {
        let Some(depth) = self
            .containers
            .iter()
            .position(|container| !container.has_content)
        else {
            return false;
        };
        let item = &self.containers[depth];
        // Only a bullet or the number 1 can start a list directly under a paragraph.
        let can_follow = depth < self.last_depth || matches!(&*item.marker, "- " | "1. ");
        self.in_list && !item.is_quote && can_follow
    }

    fn prefix(&mut self, is_blank: bool) {
        let start = self.out.len();
        for container in &mut self.containers {
            if is_blank && !container.has_content {
                break;
            } else if container.is_quote || !container.has_content {
                self.out.push_str(&container.marker);
            } else {
                self.out
                    .extend(std::iter::repeat_n(' ', container.marker.len()));
            }
            container.has_content = true;
        }
        if is_blank {
            self.out
                .truncate(start + self.out[start..].trim_end().len());
        }
    }

    pub fn finish(self) -> String {
        self.out
    }
}
