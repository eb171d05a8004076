//! The figures of an OpenDocument chart, from the table that the chart keeps of them.

use ssfmt::DateSystem;

use super::coordinates::{Coordinates, Role};
use super::data_styles::DataStyles;
use super::styles::Styles;
use crate::office::chart::write_titles;
use crate::office::look::Look;
use crate::office::markup::Markup;
use crate::office::number_format::{NumberFormat, general};
use crate::office::xml::{Element, Node};

/// `content` is the root of the chart's own part. A chart `on_sheet` has its figures in the cells.
pub(super) fn write(content: &Element<'_>, chart: &Element<'_>, on_sheet: bool, out: &mut Markup) {
    let (mut styles, mut formats) = (Styles::default(), DataStyles::default());
    for group in content.all("automatic-styles") {
        styles.add(group);
        formats.add(group);
    }
    let axes = || chart.all("plot-area").flat_map(|plot| plot.all("axis"));
    let titles = chart.all("title").chain(chart.all("subtitle"));
    let titles = titles.chain(axes().flat_map(|axis| axis.all("title")));
    let lines = titles.flat_map(|title| title.all("p"));
    let title = |line: &Element<'_>| {
        let mut title = Markup::default();
        for node in &line.children {
            match node {
                Node::Text(text) => title.plain(text),
                Node::Element(span) => {
                    let style = span.attribute("style-name").unwrap_or_default();
                    title.text(
                        &span.text(),
                        styles.look(&style, Look::default()).of_paragraph(),
                    );
                }
            }
        }
        title
    };
    write_titles(lines.map(title), out);
    if on_sheet {
        return;
    }
    let data_style = |dimension| {
        let mut found = axes().filter(|axis| axis.is("dimension", dimension));
        let only = found.next().filter(|_| found.next().is_none())?;
        styles
            .data_style(&only.attribute("style-name")?)
            .map(String::from)
    };
    let format = |name: &str| formats.get(name).map(NumberFormat::with_all_decimals);
    let groups = || content.all("automatic-styles").flat_map(Element::elements);
    let categories = data_style("x").and_then(|name| {
        let is_date = groups().any(|style| style.name() == "date-style" && style.is("name", &name));
        is_date
            .then(|| NumberFormat::built_in(14))
            .or(format(&name))
    });
    // Bars of full length have an axis of shares, which is not the figures' unit.
    let shows_shares = groups()
        .flat_map(Element::elements)
        .any(|group| group.flag("percentage") == Some(true));
    let values = data_style("y")
        .filter(|_| !shows_shares)
        .and_then(|name| format(&name));

    let coordinates = Coordinates::read(chart);
    let mut rows = Vec::new();
    let groups = chart.all("table").flat_map(Element::elements);
    for row in groups.flat_map(|group| group.all("table-row")) {
        let mut cells = Vec::new();
        for (column, cell) in row.all("table-cell").enumerate() {
            let format = match (coordinates.role((column, rows.len())), column) {
                (Some(Role::X), _) | (None, 0) => &categories,
                (Some(Role::Size), _) => &None,
                _ => &values,
            };
            let value = cell
                .attribute("value")
                .and_then(|value| value.parse::<f64>().ok());
            let text = match (value, format) {
                (Some(value), _) if value.is_nan() => String::new(),
                (Some(value), Some(format)) => format.show(value, DateSystem::Date1900),
                (Some(value), None) => general(value),
                (None, _) => cell
                    .child("p")
                    .map(Element::text)
                    .unwrap_or_default()
                    .into_owned(),
            };
            cells.push(text);
        }
        rows.push(cells);
    }
    coordinates.name(&mut rows);
    out.close_lists(0);
    out.raw("<table>");
    for row in rows {
        out.raw("<tr>");
        row.iter().for_each(|text| out.element("td", text));
    }
    out.raw("</table>");
}
