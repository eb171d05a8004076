//! A table of data as a pipe table.

use super::columns::Columns;
use super::controls::{self, Choices};
use super::forms;
use super::inline::Inline;
use super::lists::{Label, Lists};
use crate::html::dom::{Dom, NodeId, Step};
use crate::html::names::{Attr, Tag};
use crate::markdown::PipeTable;

/// Stands for a drawing that we can't name, in a column that has a header or other text.
const UNREAD_ICON: &str = "[icon]";

/// The cells that hold something. They share one string, because there may be millions.
#[derive(Default)]
struct Cells {
    text: String,
    /// Each cell's column, and the end of its text.
    cells: Vec<(u32, u32)>,
    /// For each row, the number of cells before it.
    rows: Vec<u32>,
}

/// Any text that strays between the rows, then the table's caption, and then the table.
pub(super) fn blocks(dom: &Dom, table: NodeId, inline: &mut Inline) -> Vec<String> {
    let (mut blocks, mut cells) = (Vec::new(), Cells::default());
    let mut columns = Columns::new(dom, table);
    let mut caption = None;
    for part in in_drawn_order(dom, table) {
        let mut node = part;
        while node < dom.end(part) {
            let tag = dom.tag(node);
            match tag {
                Tag::RowGroup => columns.start_group(),
                Tag::Tr => {
                    cells.rows.push(cells.cells.len() as u32);
                    columns.start_row();
                }
                Tag::Td | Tag::Th if !cells.rows.is_empty() => {
                    if let Some(column) = columns.place(dom, node) {
                        let is_header = cells.rows.last() == Some(&0);
                        cells.add(column, &cell(dom, node, inline, is_header));
                    }
                }
                Tag::Caption if caption.is_none() => caption = Some(node),
                Tag::Text if dom.own_length(node) == 0 => {}
                Tag::Caption | Tag::Td | Tag::Th | Tag::Text => {
                    blocks.push(paragraph(dom, node, inline))
                }
                _ => {}
            }
            let is_written = matches!(tag, Tag::Td | Tag::Th | Tag::Caption);
            node = if is_written { dom.end(node) } else { node + 1 };
        }
    }
    blocks.extend(caption.map(|caption| paragraph(dom, caption, inline)));
    blocks.push(cells.into_markdown());
    blocks.retain(|block| !block.is_empty());
    blocks
}

/// Browsers draw the first `thead` on top and the first `tfoot` last, wherever they stand.
fn in_drawn_order(dom: &Dom, table: NodeId) -> impl Iterator<Item = NodeId> {
    let [head, foot] =
        ["thead", "tfoot"].map(|name| dom.children(table).find(|&part| dom.is_named(part, name)));
    let body = dom
        .children(table)
        .filter(move |&part| ![head, foot].contains(&Some(part)));
    head.into_iter().chain(body).chain(foot)
}

fn paragraph(dom: &Dom, node: NodeId, inline: &mut Inline) -> String {
    fill_line(dom, node, inline);
    inline.line.take().replace("\n\n", "\n")
}

fn cell(dom: &Dom, cell: NodeId, inline: &mut Inline, is_header: bool) -> String {
    let was_heading = std::mem::replace(&mut inline.is_heading, is_header);
    fill_line(dom, cell, inline);
    inline.is_heading = was_heading;
    if inline.line.is_empty() {
        let name = dom.descendants(cell).find_map(|node| icon_name(dom, node));
        inline.line.text(name.unwrap_or_default());
    }
    if inline.line.is_empty()
        && !is_header
        && dom.descendants(cell).any(|node| is_unread_icon(dom, node))
    {
        return UNREAD_ICON.into();
    }
    let text = inline.line.take_inline();
    if text.contains("\n\n") {
        text.replace("\n\n", "\n")
    } else {
        text
    }
}

fn fill_line(dom: &Dom, root: NodeId, inline: &mut Inline) {
    let (mut lists, mut choices) = (Lists::default(), Choices::default());
    for step in dom.walk(root) {
        let (Step::Enter(node) | Step::Leave(node)) = step;
        let tag = dom.tag(node);
        if matches!(tag, Tag::P | Tag::Li | Tag::Dt | Tag::Pre)
            && !inline.is_heading
            && !inline.line.has_open_mark()
        {
            inline.line.line_break();
        }
        match (step, tag) {
            (Step::Enter(_), Tag::Ol | Tag::Ul) => lists.open(dom, node),
            (Step::Leave(_), Tag::Ol | Tag::Ul) => lists.close(),
            (Step::Enter(_), Tag::Li) => match lists.label(dom, node) {
                Label::Number(number) => inline.line.open_mark(&format!("{number}. ")),
                Label::Text(text) => inline.line.open_mark(&(text + " ")),
                Label::Bullet => {}
            },
            (Step::Leave(_), Tag::Li) => inline.line.close_mark(""),
            (Step::Enter(_), Tag::Input | Tag::Unknown) => {
                let tick = || forms::choice(dom, node).map(String::from);
                if let Some(value) = controls::value(dom, node).or_else(tick) {
                    inline.line.text(&format!(" {value} "));
                }
            }
            _ => {}
        }
        match step {
            Step::Enter(_) if choices.hides(dom, node) => {}
            Step::Enter(_) => inline.enter(node),
            Step::Leave(_) if !tag.is_text() => inline.leave(node),
            Step::Leave(_) => {}
        }
    }
}

/// Comparison tables often answer with an icon alone.
fn icon_name(dom: &Dom, node: NodeId) -> Option<&str> {
    if let Some(tick) = controls::tick(dom, node) {
        return Some(tick);
    }
    let is_name = |label: &&str| {
        (1..=16).contains(&label.len()) && label.chars().all(|c| c.is_alphabetic() || c == ' ')
    };
    Some(dom.attr(node, Attr::AriaLabel)).filter(is_name)
}

/// The icon of a link or a button is no value.
fn is_unread_icon(dom: &Dom, node: NodeId) -> bool {
    let is_control = |above| matches!(dom.tag(above), Tag::A | Tag::Button | Tag::Label);
    dom.tag(node) == Tag::Svg && !dom.lineage(node).take(4).any(is_control)
}

impl Cells {
    fn add(&mut self, column: usize, text: &str) {
        if !text.is_empty() {
            self.text.push_str(text);
            self.cells.push((column as u32, self.text.len() as u32));
        }
    }

    /// Leaves out the rows and columns that are empty.
    fn into_markdown(mut self) -> String {
        let mut places = Vec::new();
        let mut start = 0;
        for &(column, end) in &self.cells {
            places.resize(places.len().max(column as usize + 1), 0);
            places[column as usize] |= usize::from(&self.text[start..end as usize] != UNREAD_ICON);
            start = end as usize;
        }
        let used = places.clone();
        let width =
            (places.iter_mut()).fold(0, |used, place| used + std::mem::replace(place, used));
        let (mut table, mut row, mut start) = (PipeTable::new(width), Vec::new(), 0);
        self.rows.push(self.cells.len() as u32);
        for bounds in self.rows.windows(2) {
            for &(column, end) in &self.cells[bounds[0] as usize..bounds[1] as usize] {
                if used[column as usize] != 0 {
                    row.resize(places[column as usize], "");
                    row.push(&self.text[start..end as usize]);
                }
                start = end as usize;
            }
            table.add_row(&row);
            row.clear();
        }
        table.finish()
    }
}
