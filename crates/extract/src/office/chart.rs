//! The figures of a chart in DOCX, PPTX or XLSX, from the copy that the chart keeps of them.

use std::collections::{BTreeMap, BTreeSet};

use ssfmt::DateSystem;

use super::drawing::Writer;
use super::look::Look;
use super::markup::{Markup, Paragraph};
use super::number_format::NumberFormat;
use super::package::Relationships;
use super::xml::Element;

const MAX_LEVELS: usize = 8;
const MAX_SPARSENESS: usize = 16;

/// Categories or values, by their index.
type Points = BTreeMap<usize, String>;

struct Series {
    name: String,
    categories: Points,
    values: Points,
}

/// A chart's own title, then those of its axes.
pub(super) fn write_titles(titles: impl Iterator<Item = Markup>, out: &mut Markup) {
    let mut before = "[Chart: ";
    let mut line = Markup::default();
    for title in titles.filter(|title| !title.wording().trim().is_empty()) {
        line.plain(std::mem::replace(&mut before, "; "));
        line.append(title);
    }
    if !line.is_empty() {
        line.plain("]");
        out.open_paragraph(&Paragraph::default());
        out.append(line);
        out.close_paragraph();
    }
}

/// Writes the titles, then a row of categories and a row for each series. A chart `on_sheet` leaves
/// out the series that are in the workbook's cells.
pub(super) fn write(space: &Element<'_>, on_sheet: bool, out: &mut Markup) {
    let Some(chart) = space.child("chart") else {
        return;
    };
    let plot = || chart.all("plotArea").flat_map(Element::elements);
    let titles = chart
        .all("title")
        .chain(plot().flat_map(|axis| axis.all("title")));
    write_titles(titles.map(title), out);
    // A reference to another workbook has that one's number in brackets.
    let is_wanted = |data: &&Element<'_>| {
        let values = data
            .elements()
            .find(|part| ["val", "yVal", "numDim"].contains(&part.name()));
        let reference = values.and_then(|values| values.find("f"));
        !on_sheet || reference.is_none_or(|reference| reference.text().contains('['))
    };
    let dates = match space.child("date1904").is_some_and(Element::is_on) {
        true => DateSystem::Date1904,
        false => DateSystem::Date1900,
    };
    let axis_format = |name| plot().find(|axis| axis.name() == name).and_then(own_format);
    let value_axes = plot().filter(|axis| axis.name() == "valAx").count();
    // The axis of a chart whose bars are all of full length shows shares, and not the figures.
    let shows_shares = |kind: &Element<'_>| {
        kind.value("grouping")
            .is_some_and(|g| g == "percentStacked")
    };
    let value_format =
        axis_format("valAx").filter(|_| value_axes == 1 && !plot().any(shows_shares));
    let date_format = axis_format("dateAx");

    let mut all = Vec::new();
    let label_format = |holder: &Element<'_>| own_format(holder.child("dLbls")?);
    for kind in plot() {
        let value_format = label_format(kind).or(value_format.clone());
        for series in kind.all("ser").filter(is_wanted) {
            let value_format = label_format(series).or(value_format.clone());
            let read = |names: &[&str], format: Option<&NumberFormat>| {
                let data = names.iter().find_map(|name| series.child(name));
                data.map(|data| points(data, format, dates))
                    .unwrap_or_default()
            };
            let name = series.child("tx").map(name).unwrap_or_default();
            let categories = read(&["cat", "xVal"], date_format.as_ref());
            let sizes = read(&["bubbleSize"], None);
            let sizes = (!sizes.is_empty()).then(|| Series {
                name: format!("{name} (size)"),
                categories: categories.clone(),
                values: sizes,
            });
            let values = read(&["val", "yVal"], value_format.as_ref());
            all.push(Series {
                name,
                categories,
                values,
            });
            all.extend(sizes);
        }
    }
    // Waterfalls, tree maps and the other newer kinds keep their figures apart, in the same order.
    let mut names = plot().flat_map(|region| region.all("series"));
    for data in space
        .all("chartData")
        .flat_map(|data| data.all("data"))
        .filter(is_wanted)
    {
        let read = |name| data.child(name).map(|data| points(data, None, dates));
        all.push(Series {
            name: names
                .next()
                .and_then(|series| series.child("tx"))
                .map(name)
                .unwrap_or_default(),
            categories: read("strDim").unwrap_or_default(),
            values: read("numDim").unwrap_or_default(),
        });
    }
    all.retain(|series| !series.values.is_empty());
    // Each series of a scatter chart can have categories of its own.
    for group in all.chunk_by(|a, b| a.categories == b.categories) {
        write_table(group, out);
    }
}

fn own_format(axis: &Element<'_>) -> Option<NumberFormat> {
    let format = axis.child("numFmt")?;
    // Labels that give shares have a format for those, and not for the figures.
    let gives_shares = axis.child("showPercent").is_some_and(Element::is_on);
    let is_own = format.flag("sourceLinked") != Some(true) && !gives_shares;
    is_own.then(|| NumberFormat::parse(&format.attribute("formatCode").unwrap_or_default()))
}

fn title(holder: &Element<'_>) -> Markup {
    let (mut title, links) = (Markup::default(), Relationships::default());
    let Some(rich) = holder.find("rich") else {
        title.plain(&name(holder));
        return title;
    };
    for (index, line) in rich.all("p").enumerate() {
        title.plain(if index > 0 { " " } else { "" });
        Writer::new(&mut title, &links).runs(line, Look::default(), true);
    }
    title
}

/// The stored text of the cell that gives a name.
fn name(holder: &Element<'_>) -> String {
    holder
        .find("v")
        .map(Element::text)
        .unwrap_or_default()
        .into_owned()
}

/// An axis or a label rounds, so its format counts only for a unit that the figures lack.
fn points(data: &Element<'_>, axis: Option<&NumberFormat>, dates: DateSystem) -> Points {
    let holders = [
        "numCache",
        "numLit",
        "strCache",
        "strLit",
        "multiLvlStrCache",
    ];
    let cache = holders
        .iter()
        .find_map(|name| data.find(name))
        .unwrap_or(data);
    let is_numeric = cache.name().starts_with("num");
    let levels = cache.all("lvl").take(MAX_LEVELS).chain([cache]);
    let mut points = Points::new();
    for level in levels {
        let code = level
            .child("formatCode")
            .map(Element::text)
            .or(level.attribute("formatCode"));
        let format = NumberFormat::parse(&code.unwrap_or_default());
        let format = match axis {
            Some(axis) if format.is_general() => axis.with_all_decimals(),
            _ => format,
        };
        let places = level.all("pt").enumerate();
        let indexed = places.map(|(place, point)| (point.number("idx").unwrap_or(place), point));
        for (index, point) in BTreeMap::from_iter(indexed) {
            let text = point.text();
            let own = point
                .attribute("formatCode")
                .map(|code| NumberFormat::parse(&code));
            let text = match text.trim().parse() {
                Ok(value) if is_numeric => own.as_ref().unwrap_or(&format).show(value, dates),
                _ => text.trim().to_owned(),
            };
            // The levels of a category come from the innermost out.
            let inner = points.entry(index).or_default();
            *inner = format!("{text} {inner}").trim_end().to_owned();
        }
    }
    points
}

fn write_table(group: &[Series], out: &mut Markup) {
    let columns: BTreeSet<_> = group
        .iter()
        .flat_map(|series| series.values.keys())
        .collect();
    let filled: usize = group.iter().map(|series| series.values.len()).sum();
    // Series that share few categories would make a table of empty cells.
    if group.len() * columns.len() > filled * MAX_SPARSENESS {
        return group.chunks(1).for_each(|series| write_table(series, out));
    }
    let header = ("th", "", &group[0].categories);
    let rows = group
        .iter()
        .map(|series| ("td", series.name.as_str(), &series.values));
    out.close_lists(0);
    out.raw("<table>");
    for (tag, name, points) in [header].into_iter().chain(rows) {
        out.raw("<tr>");
        out.element(tag, name);
        for column in &columns {
            out.element(tag, points.get(column).map_or("", String::as_str));
        }
    }
    out.raw("</table>");
}
