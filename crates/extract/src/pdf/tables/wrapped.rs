//! Finds wrapped cells in a table that is drawn line by line: by rules, by spacing, and by how a
//! wrapped line looks.

use super::cells::{are_stacked_figures, is_figure, is_same_type, opening};
use super::entries::{Boundary, Entries, Entry, MAX_STEP, step};

/// For each band, whether all of its lines look like the rest of the cells above them.
pub(super) fn continuing_bands(entries: &Entries<'_>) -> Vec<bool> {
    let bands = entries.boundaries.len();
    let (mut plausible, mut lowercase) = (vec![0u32; bands], vec![false; bands]);
    let (mut unbroken, mut figures) = (vec![0u32; bands], vec![false; bands]);
    for (upper, lower) in entries.vertical_pairs() {
        let is_next = upper.band + 1 == lower.band && step(upper, lower) < MAX_STEP;
        figures[lower.band] |= is_figure(&lower.line);
        if is_next
            && !upper.spans_columns
            && is_same_type(&upper.line, &lower.line)
            && !are_stacked_figures(&upper.line, &lower.line)
        {
            unbroken[lower.band] += 1;
            plausible[lower.band] += u32::from(entries.wraps(upper, lower));
            // In a column of single words, any line would seem to wrap.
            let width = (upper.line.x1 - upper.line.x0) / upper.line.size;
            let is_lowercase = |entry: &Entry| opening(&entry.line).starts_with(char::is_lowercase);
            lowercase[lower.band] |=
                is_lowercase(lower) && width > if is_lowercase(upper) { 8.0 } else { 3.5 };
        }
    }
    let dividers = dividers(entries);
    let everything = entries.filled.iter().fold(0, |all, band| all | band);
    // The lines between the first two rules are one header, unless some head groups of columns.
    let header = entries
        .boundaries
        .iter()
        .skip(1)
        .take(3)
        .position(|above| above.is_ruled);
    let header = header
        .filter(|_| entries.boundaries[0].is_ruled)
        .unwrap_or(0);
    let mut in_header = entries.all.iter().filter(|entry| entry.band <= header);
    let header = if in_header.any(|entry| entry.spans_columns) {
        0
    } else {
        header
    };
    let continues = |band: usize| {
        let (count, filled) = (entries.filled[band].count_ones(), entries.filled[band]);
        let is_wrapped = plausible[band] == count;
        match &dividers {
            _ if band <= header && !figures[band] => true,
            Some(dividers) => {
                !dividers[band]
                    && (is_wrapped || (unbroken[band] == 1 && count == 1 && filled & 1 == 0))
            }
            // A row whose first cell is merged with the one above is otherwise full.
            None if filled & 1 == 0 => {
                is_wrapped
                    && (count == 1
                        || lowercase[band]
                        || (!figures[band] && filled | 1 != everything))
            }
            None => {
                is_wrapped
                    && lowercase[band]
                    && (filled != everything || entries.widths.len() > 2 && !figures[band])
            }
        }
    };
    (0..bands).map(|band| band > 0 && continues(band)).collect()
}

/// Which bands have a rule or extra space above them, if that is how rows are set apart.
fn dividers(entries: &Entries<'_>) -> Option<Vec<bool>> {
    let inner = &entries.boundaries[1..];
    let leading = inner
        .iter()
        .map(|above| above.blank)
        .fold(f32::MAX, f32::min);
    let tests: [&dyn Fn(&Boundary) -> bool; 2] = [&|above| above.is_ruled, &|above| {
        above.is_ruled || above.blank > leading + 0.2
    }];
    let fullest = entries.filled.iter().map(|band| band.count_ones()).max()?;
    tests.into_iter().find_map(|divides| {
        let dividers: Vec<bool> = entries.boundaries.iter().map(divides).collect();
        // Most full lines begin a row, unless the dividers only part sections.
        let full =
            || (1..dividers.len()).filter(|&band| entries.filled[band].count_ones() == fullest);
        let divided = full().filter(|&band| dividers[band]).count();
        (divided >= 2 && divided * 3 > full().count()).then_some(dividers)
    })
}
