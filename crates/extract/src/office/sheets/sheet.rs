//! Collects one sheet's filled cells, with their links and notes, and writes them.

use std::collections::BTreeMap;
use std::mem::take;
use std::ops::Range;

use super::links::formula_arguments;
use super::table::{self, Cell, Hidden};
use super::text::{self, Text};
use crate::document::Document;
use crate::markdown::link_target;
use crate::office::fault::Fault;
use crate::office::look::Look;
use crate::office::markup::{MAX_LINK_BYTES, Markup};

/// A row and a column, from 0.
pub(super) type Position = (u32, u32);

/// How many cells a workbook may fill by repeat counts alone.
pub(super) const MAX_COPIES: usize = 1_000_000;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Visibility {
    #[default]
    Visible,
    /// A reader can open it from a menu.
    Hidden,
    /// Only a macro can show it.
    VeryHidden,
}

impl Visibility {
    pub fn numbered(code: usize) -> Self {
        match code & 3 {
            0 => Self::Visible,
            1 => Self::Hidden,
            _ => Self::VeryHidden,
        }
    }
}

pub(super) struct Sheet<'a> {
    document: &'a mut Document,
    /// The Markdown of all cells, end to end.
    text: String,
    cells: Vec<Cell>,
    /// What has been asked for, with each repetition.
    length: usize,
    links: BTreeMap<Position, String>,
    notes: BTreeMap<Position, String>,
    pub hidden: Hidden,
    /// Charts and text boxes, which follow the cells.
    pub drawings: Markup,
}

impl<'a> Sheet<'a> {
    pub fn new(document: &'a mut Document) -> Self {
        Self {
            length: document.len(),
            document,
            text: String::new(),
            cells: Vec::new(),
            links: BTreeMap::new(),
            notes: BTreeMap::new(),
            hidden: Hidden::default(),
            drawings: Markup::default(),
        }
    }

    pub fn add(
        &mut self,
        at: Position,
        plain: &str,
        runs: &[(usize, Option<Look>)],
        look: Look,
    ) -> Result<(), Fault> {
        self.charge(plain.len() + runs.len())?;
        if plain.trim().is_empty() {
            return Ok(());
        }
        match text::to_markdown(plain, runs, look, self.document)? {
            Some(markdown) => self.push(at, &markdown, true),
            None => self.push(at, &look.shown(plain.trim()), false),
        }
    }

    /// For a cell whose result was never stored.
    pub fn add_formula(&mut self, at: Position, formula: &str) -> Result<(), Fault> {
        let text = match formula.trim_start_matches('=') {
            "" => "[Formula, not read]".to_owned(),
            formula => match formula_arguments(formula) {
                Some((target, "")) => target.to_owned(),
                Some((_, rest))
                    if rest.split('"').count() == 3
                        && rest.starts_with('"')
                        && rest.ends_with('"') =>
                {
                    rest.replace('"', "")
                }
                _ => format!("={formula}"),
            },
        };
        self.add(at, &text, &[], Look::default())
    }

    fn push(&mut self, at: Position, text: &str, is_markdown: bool) -> Result<(), Fault> {
        let start = self.text.len() as u32;
        self.text.push_str(text);
        self.cells.push(Cell {
            at,
            text: start..self.text.len() as u32,
            is_markdown,
        });
        table::check_cells(self.cells.len())
    }

    fn charge(&mut self, length: usize) -> Result<(), Fault> {
        self.length = self.length.saturating_add(length);
        Fault::check_text(self.length)
    }

    /// Copies the cell that was just added at the top left of a block, if any, to all the rest.
    pub fn fill(
        &mut self,
        rows: Range<u32>,
        columns: Range<u32>,
        budget: &mut usize,
    ) -> Result<(), Fault> {
        let first = (rows.start, columns.start);
        let Some(cell) = self.cells.last().filter(|cell| cell.at == first).cloned() else {
            return Ok(());
        };
        let copies = (rows.len() * columns.len()).saturating_sub(1);
        *budget = budget
            .checked_sub(copies)
            .ok_or_else(|| Fault::Limit(format!("repeats more than {MAX_COPIES} cells")))?;
        self.charge(copies * cell.text.len())?;
        let places = rows.flat_map(|row| columns.clone().map(move |column| (row, column)));
        self.cells
            .extend(places.skip(1).map(|at| Cell { at, ..cell.clone() }));
        Ok(())
    }

    /// Only an address that can be followed from outside the workbook is kept.
    pub fn link(&mut self, at: Position, target: &str) -> Result<(), Fault> {
        let target = self.document.visible(target.trim());
        let scheme = target
            .split_once(':')
            .unwrap_or_default()
            .0
            .to_ascii_lowercase();
        let is_followable =
            ["", "http", "https", "ftp", "mailto", "tel"].contains(&scheme.as_str());
        if is_followable && (1..=MAX_LINK_BYTES).contains(&target.len()) && !target.starts_with('#')
        {
            self.links.insert(at, link_target(&target).into_owned());
        }
        self.charge(target.len())
    }

    pub fn link_by_formula(&mut self, at: Position, formula: &str) -> Result<(), Fault> {
        formula_arguments(formula).map_or(Ok(()), |(target, _)| self.link(at, target))
    }

    pub fn note(&mut self, at: Position, note: &Text) -> Result<(), Fault> {
        let look = Look::default();
        let markdown = text::to_markdown(&note.plain, &note.runs, look, self.document)?;
        let markdown = markdown.unwrap_or_else(|| self.document.inline(&look.shown(&note.plain)));
        let words: Vec<_> = markdown.split_whitespace().collect();
        if !words.is_empty() {
            let notes = self.notes.entry(at).or_default();
            notes.extend([" [Note: ", &words.join(" "), "]"]);
        }
        self.charge(markdown.len())
    }

    /// Rewrites the cells that have a link or a note.
    fn annotate(&mut self) -> Result<(), Fault> {
        let mut places: Vec<Position> = self
            .links
            .keys()
            .chain(self.notes.keys())
            .copied()
            .collect();
        places.sort_unstable();
        places.dedup();
        let plain_cells = self.cells.len();
        for at in places {
            let found = self.cells[..plain_cells]
                .binary_search_by_key(&at, |cell| cell.at)
                .ok();
            let text = found.map(|index| self.cells[index].markdown(&self.text, self.document));
            let text = text.unwrap_or_default();
            let mut text = match self.links.remove(&at) {
                Some(target) if text == target => text,
                Some(target) if text.is_empty() || text.contains(['[', ']', '\\']) => {
                    format!("{text} [link]({target})")
                }
                Some(target) => format!("[{text}]({target})"),
                None => text,
            };
            text.extend(self.notes.remove(&at));
            self.push(at, text.trim(), true)?;
        }
        Ok(())
    }

    /// Of two cells in one place, the later counts.
    fn sort(&mut self) {
        self.cells.sort_by_key(|cell| cell.at);
        self.cells.dedup_by(|later, kept| {
            let is_same = later.at == kept.at;
            if is_same {
                std::mem::swap(later, kept);
            }
            is_same
        });
    }

    /// Writes the sheet, and starts an empty one.
    pub fn write(&mut self, name: &str, visibility: Visibility) -> Result<(), Fault> {
        self.sort();
        self.annotate()?;
        self.sort();
        let (cells, text) = (take(&mut self.cells), take(&mut self.text));
        let (hidden, drawings) = (take(&mut self.hidden), take(&mut self.drawings));
        let title = match visibility {
            _ if cells.is_empty() && drawings.wording().trim().is_empty() => return Ok(()),
            Visibility::Visible => name.to_owned(),
            Visibility::Hidden => format!("{name} (hidden sheet)"),
            Visibility::VeryHidden => {
                self.document.hidden += text.chars().count();
                return Ok(());
            }
        };
        let offset = self.document.heading(2, &title);
        self.document.mark(2, &title, offset);
        table::write(&cells, &text, hidden, self.document)?;
        drawings.write_to(self.document)
    }
}
