//! Finds the tables that have no grid, by the alignment of their cells.

use super::cells::filled;
use super::entries::{Boundary, Entry};
use super::pieces::{self, Band, Cover, MAX_COLUMNS, Piece};
use super::{columns, frames, regions, rows, verdict};
use crate::pdf::blocks::{self, Block, Table};
use crate::pdf::page::Rule;
use crate::pdf::span::Span;

/// Columns within columns.
const MAX_DEPTH: usize = 4;

/// Moves the spans that lie in aligned tables out of `spans`. `edges` are sorted.
pub(super) fn take_tables(spans: &mut Vec<Span>, edges: &[Rule], rtl: bool) -> Vec<Block> {
    let is_typewritten = spans.iter().filter(|span| span.monospaced).count() * 10 > spans.len() * 9;
    let mut page = pieces::of(spans);
    let (mut tables, mut taken) = (Vec::new(), vec![false; page.len()]);
    let orders: Vec<usize> = page.iter().map(|piece| piece.span.order).collect();
    page.sort_by(|a, b| a.top().total_cmp(&b.top()));
    let mut pending = vec![(page, 0)];
    while let Some((mut frame, depth)) = pending.pop() {
        let deeper = |side| (side, depth + 1);
        if depth < MAX_DEPTH {
            pending.extend(frames::split(&mut frame, edges).into_iter().map(deeper));
        }
        let bands = pieces::bands(&frame);
        for (range, cover) in regions::find(&bands) {
            let bands = &bands[range];
            let region = &frame[bands[0].pieces.start..bands[bands.len() - 1].pieces.end];
            if let Some(halves) = frames::halves(region, &cover, edges) {
                pending.extend(halves.into_iter().filter(|_| depth < MAX_DEPTH).map(deeper));
            } else if let Some(mut table) = table(region, bands, edges, is_typewritten) {
                let spans = table.iter_mut().flatten().flatten();
                for span in spans.flat_map(|line| &mut line.spans) {
                    taken[span.order] = true;
                    span.order = orders[span.order];
                }
                tables.push(Block::table(table, rtl));
            }
        }
    }
    if !tables.is_empty() {
        *spans = leftovers(std::mem::take(spans), &taken);
    }
    tables
}

fn leftovers(spans: Vec<Span>, mut taken: &[bool]) -> Vec<Span> {
    let mut left = Vec::new();
    for span in spans {
        let own;
        (own, taken) = taken.split_at(span.gaps.len() + 1);
        if own.contains(&true) {
            let pieces = pieces::of(std::slice::from_ref(&span)).into_iter();
            left.extend(pieces.filter(|piece| !own[piece.rank]).map(Piece::to_span));
        } else {
            left.push(span);
        }
    }
    left
}

fn table(
    region: &[Piece<'_>],
    bands: &[Band],
    edges: &[Rule],
    is_typewritten: bool,
) -> Option<Table> {
    let columns = columns::find(region, bands);
    if !(2..=MAX_COLUMNS).contains(&columns.len()) {
        return None;
    }
    let (x0, x1) = (columns[0].0, columns[columns.len() - 1].1);
    let is_ruled = |top: f32, bottom: f32| {
        let below = edges[edges.partition_point(|edge| edge.at < top)..].iter();
        let mut between = below.take_while(|edge| edge.at < bottom);
        between.any(|edge| edge.to.min(x1) - edge.from.max(x0) > 0.7 * (x1 - x0))
    };
    let (first, last) = (&bands[0], &bands[bands.len() - 1]);
    let mut boundaries = vec![Boundary {
        is_ruled: is_ruled(first.top - 1.5 * first.size, first.top),
        blank: 0.0,
    }];
    boundaries.extend(bands.windows(2).map(|pair| Boundary {
        is_ruled: is_ruled(pair[0].bottom, pair[1].top),
        blank: (pair[1].top - pair[0].bottom) / pair[1].size,
    }));
    let is_closed = is_ruled(last.bottom, last.bottom + 1.5 * last.size);
    let rules = boundaries.iter().filter(|above| above.is_ruled).count() + usize::from(is_closed);
    let mut table = rows::assemble(entries(region, bands, &columns), &boundaries, columns.len());

    // A caption or a note stands alone in its row.
    let is_note = |row: &Vec<blocks::Cell>| filled(row) < 2;
    let notes = table.iter().rev().take_while(|row| is_note(row)).count();
    let is_last_row =
        notes == 1 && is_closed && !table[table.len() - 1][1..].iter().all(Vec::is_empty);
    table.truncate(table.len() - notes + usize::from(is_last_row));
    table.drain(..table.iter().take_while(|row| is_note(row)).count());
    verdict::is_table(&table, rules, is_typewritten).then_some(table)
}

/// By column, then from the top. The order of their spans is the rank of their pieces.
fn entries(region: &[Piece<'_>], bands: &[Band], columns: &Cover) -> Vec<Entry> {
    let numbers = bands.iter().enumerate();
    let numbers = numbers.flat_map(|(number, band)| std::iter::repeat_n(number, band.pieces.len()));
    let placed = region.iter().zip(numbers);
    let mut placed: Vec<_> = placed
        .map(|(piece, band)| (columns::index(columns, piece), band, piece))
        .collect();
    placed.sort_by(|a, b| a.0.cmp(&b.0).then(a.2.span.y.total_cmp(&b.2.span.y)));
    let is_level =
        |a: &Piece<'_>, b: &Piece<'_>| b.span.y - a.span.y < 0.5 * a.span.size.max(b.span.size);
    let lines = placed.chunk_by(|a, b| a.0 == b.0 && a.1 == b.1 && is_level(a.2, b.2));
    let entry = |pieces: &[(usize, usize, &Piece<'_>)]| {
        let (column, band, first) = pieces[0];
        let ranks = pieces.iter().map(|(.., piece)| piece.rank);
        let line = blocks::Line::of(
            pieces
                .iter()
                .map(|(.., piece)| Span {
                    order: piece.rank,
                    ..piece.to_span()
                })
                .collect(),
        );
        Entry {
            spans_columns: columns.get(column + 1).is_some_and(|next| line.x1 > next.0),
            ranks: ranks.fold((first.rank, first.rank), |(min, max), rank| {
                (min.min(rank), max.max(rank))
            }),
            line,
            column,
            band,
        }
    };
    lines.map(entry).collect()
}
