//! Reads which content a file's structure tags put in which cell of a table.

use hayro_interpret::hayro_syntax::Pdf;
use hayro_interpret::hayro_syntax::object::{Dict, Name, Object, ObjectIdentifier};
use rustc_hash::{FxHashMap, FxHashSet};

use super::objects;

const MAX_COLUMNS: usize = 256;
/// Arrays can be shared, so the walk is bounded by more than the set of elements seen.
const MAX_NODES: usize = 2_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct CellTag {
    pub table: usize,
    pub row: usize,
    pub column: usize,
}

/// A page's cells, by the ids of its marked content.
pub(super) type PageTags = FxHashMap<i32, CellTag>;

#[derive(Default)]
struct Table {
    rows: Vec<Vec<Cell>>,
    /// A table that holds another lays a page out.
    is_layout: bool,
}

struct Cell {
    columns: usize,
    rows: usize,
    content: Vec<(ObjectIdentifier, i32)>,
}

/// The cells of the sound tables, by page.
pub(super) fn read(pdf: &Pdf) -> Option<FxHashMap<ObjectIdentifier, PageTags>> {
    let root = objects::catalog(pdf)?.get::<Dict<'_>>(b"StructTreeRoot")?;
    let mut pages: FxHashMap<_, PageTags> = FxHashMap::default();
    for (table, found) in tables(root)?.iter().enumerate() {
        for (row, column, cell) in found.places().unwrap_or_default() {
            for &(page, id) in &cell.content {
                let tag = CellTag { table, row, column };
                pages.entry(page).or_default().insert(id, tag);
            }
        }
    }
    Some(pages)
}

fn tables(root: Dict<'_>) -> Option<Vec<Table>> {
    let roles = root.get::<Dict<'_>>(b"RoleMap").unwrap_or_default();
    let (mut tables, mut seen, mut nodes) = (Vec::<Table>::new(), FxHashSet::default(), 0);
    // Each with its page and its table.
    let mut pending = vec![(Object::Dict(root), None, None::<usize>)];
    while let Some((node, mut page, mut table)) = pending.pop() {
        let id = match &node {
            Object::Dict(dict) => {
                page = dict.get_ref(b"Pg").map(ObjectIdentifier::from).or(page);
                dict.get::<i32>(b"MCID")
                    .filter(|_| !dict.contains_key(b"Stm"))
            }
            other => other.clone().into_i32(),
        };
        let rows = table.map(|table| &mut tables[table].rows);
        if let Some(content) = page.zip(id) {
            let cell = rows.and_then(|rows| rows.last_mut()?.last_mut());
            cell.into_iter().for_each(|cell| cell.content.push(content));
            continue;
        }
        let Object::Dict(element) = node else {
            continue;
        };
        if !seen.insert(element.data().as_ptr()) {
            continue;
        }
        let kind = element.get::<Name<'_>>(b"S");
        let kind = kind.map(|kind| roles.get::<Name<'_>>(&kind).unwrap_or(kind));
        match (kind.as_ref().map_or("", Name::as_str), rows) {
            ("Table", _) => {
                table.into_iter().for_each(|at| tables[at].is_layout = true);
                table = Some(tables.len());
                tables.push(Table::default());
            }
            ("TR", Some(rows)) => rows.push(Vec::new()),
            ("TD" | "TH", Some(rows)) => {
                rows.last_mut()
                    .into_iter()
                    .for_each(|row| row.push(cell(&element)));
            }
            ("Caption", _) | ("P" | "L" | "TOC" | "Span" | "Link" | "Figure", None) => continue,
            _ => {}
        }
        let children = objects::items(&element, "K");
        nodes += children.len();
        if nodes > MAX_NODES {
            return None;
        }
        pending.extend(children.into_iter().rev().map(|child| (child, page, table)));
    }
    Some(tables)
}

fn cell(element: &Dict<'_>) -> Cell {
    let attributes = objects::items(element, "A");
    let extent = |key: &str| {
        let mut dicts = attributes
            .iter()
            .filter_map(|item| item.clone().into_dict());
        dicts
            .find_map(|dict| dict.get::<usize>(key))
            .unwrap_or(1)
            .max(1)
    };
    Cell {
        columns: extent("ColSpan").min(MAX_COLUMNS),
        rows: extent("RowSpan"),
        content: Vec::new(),
    }
}

impl Table {
    /// Each cell's row and column. None unless the cells fill a rectangle: many producers leave
    /// empty cells out, or don't say which are merged.
    fn places(&self) -> Option<Vec<(usize, usize, &Cell)>> {
        // For each column, the first row in which it is free.
        let (mut free_from, mut places) = (Vec::<usize>::new(), Vec::new());
        for (row, cells) in self.rows.iter().enumerate() {
            let mut column = 0;
            for cell in cells {
                column += free_from[column..]
                    .iter()
                    .take_while(|&&free| free > row)
                    .count();
                if row == 0 && column < MAX_COLUMNS {
                    free_from.resize(column + cell.columns, 0);
                }
                let covered = free_from.get_mut(column..column + cell.columns)?;
                covered.fill(row.saturating_add(cell.rows));
                places.push((row, column, cell));
                column += cell.columns;
            }
            if free_from.iter().any(|&free| free <= row) {
                return None;
            }
        }
        (!self.is_layout && self.rows.len() > 1 && free_from.len() > 1).then_some(places)
    }
}
