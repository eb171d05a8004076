//! What the columns of a scatter or bubble chart's table hold. Their headers don't say: programs
//! fill in names such as `Series2` for the x values.

use rustc_hash::FxHashMap;

use crate::office::xml::Element;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    X,
    Y,
    Size,
}

/// A cell's column and row, from 0.
type Place = (usize, usize);

pub(super) struct Coordinates {
    /// Each series has rows, where it usually has columns.
    in_rows: bool,
    /// For a column or row: what it holds, and which one has its series' name, if only one uses it.
    lines: FxHashMap<usize, (Role, Option<usize>)>,
}

impl Coordinates {
    pub fn read(chart: &Element<'_>) -> Self {
        let all = || chart.all("plot-area").flat_map(|plot| plot.all("series"));
        let values = |series: &Element<'_>| range(&series.attribute("values-cell-range-address")?);
        let in_rows = all().filter_map(values).any(|(from, to)| from.0 != to.0);
        let line = |((column, row), _): (Place, Place)| if in_rows { row } else { column };
        let mut lines = FxHashMap::default();
        let mut domains = Vec::new();
        for series in all() {
            let Some(own) = values(series).map(line) else {
                continue;
            };
            // A series without x values has those of the one before.
            if series.child("domain").is_some() {
                let ranges = series.all("domain").take(2);
                domains = ranges
                    .filter_map(|domain| range(&domain.attribute("cell-range-address")?))
                    .map(line)
                    .collect();
            }
            let roles = match domains[..] {
                [x] => vec![(x, Role::X)],
                [y, x] => vec![(x, Role::X), (y, Role::Y), (own, Role::Size)],
                _ => continue,
            };
            for (line, role) in roles {
                lines
                    .entry(line)
                    .and_modify(|(_, owner)| *owner = None)
                    .or_insert((role, Some(own)));
            }
        }
        Self { in_rows, lines }
    }

    pub fn role(&self, (column, row): Place) -> Option<Role> {
        let line = if self.in_rows { row } else { column };
        self.lines.get(&line).map(|(role, _)| *role)
    }

    /// Puts the roles into the headers.
    pub fn name(&self, rows: &mut [Vec<String>]) {
        let place = |line| if self.in_rows { (0, line) } else { (line, 0) };
        let stored = |line| {
            let (column, row): Place = place(line);
            rows.get(row)?.get(column)
        };
        let mut names = Vec::new();
        for (&line, &(role, owner)) in &self.lines {
            let Some(own) = stored(line) else { continue };
            let role = match role {
                Role::X => "x",
                Role::Y => "y",
                Role::Size => "size",
            };
            let name = Some(own).filter(|own| !is_stand_in(own));
            let name = name.or(owner.and_then(stored));
            names.push(match name.filter(|name| !name.is_empty()) {
                Some(name) => (place(line), format!("{name} ({role})")),
                None => (place(line), role.to_owned()),
            });
        }
        for ((column, row), name) in names {
            rows[row][column] = name;
        }
    }
}

fn is_stand_in(name: &str) -> bool {
    let rest = ["Series", "Column", "Row"]
        .iter()
        .find_map(|word| name.strip_prefix(word));
    let is_index = |c: char| c.is_ascii_digit() || c.is_ascii_uppercase();
    rest.map_or(name.is_empty(), |rest| rest.trim().chars().all(is_index))
}

/// The corners of an address such as `local-table.$C$2:.$C$9`.
fn range(address: &str) -> Option<(Place, Place)> {
    let (from, to) = address.split_once(':').unwrap_or((address, address));
    Some((cell(from)?, cell(to)?))
}

fn cell(address: &str) -> Option<Place> {
    let name = address.rsplit('.').next()?.replace('$', "");
    let (letters, digits) = name.split_at(name.find(|c: char| !c.is_ascii_uppercase())?);
    let column = letters.bytes().try_fold(0_usize, |column, letter| {
        column
            .checked_mul(26)?
            .checked_add(usize::from(letter - b'@'))
    })?;
    let row: usize = digits.parse().ok()?;
    Some((column.checked_sub(1)?, row.checked_sub(1)?))
}
