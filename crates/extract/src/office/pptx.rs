//! PPTX to HTML: a heading for each slide, then its shapes and the speaker's notes.

use super::markup::{Look, Markup};
use super::package::{Package, Relationships};
use super::xml::{self, Element};
use super::{Fault, math};

pub(super) fn to_html(package: &mut Package<'_>) -> Result<String, Fault> {
    let main = package.main_part("ppt/presentation.xml")?;
    let links = package.relationships(&main)?;
    let text = package.text(&main)?;
    let presentation = xml::parse(&text)?;
    let slides = presentation.all("sldIdLst").flat_map(Element::elements);
    let mut out = Markup::default();
    for (index, slide) in slides.enumerate() {
        let part = slide
            .attribute(":id")
            .and_then(|id| links.target(&id))
            .ok_or(Fault::Damaged)?;
        let text = package.text(part)?;
        let slide = xml::parse(&text)?;
        let links = package.relationships(part)?;
        let mut writer = Writer {
            out: &mut out,
            links: &links,
        };
        writer.slide(&slide, index + 1);
        for part in links.of_kind("diagramData") {
            let text = package.optional_text(part)?;
            for point in xml::parse(&text)?.all("ptLst").flat_map(Element::elements) {
                point
                    .all("t")
                    .for_each(|body| writer.paragraphs(body, true));
            }
        }
        for part in links.of_kind("chart") {
            writer.chart(&xml::parse(&package.optional_text(part)?)?);
        }
        writer.notes(&xml::parse(&package.linked_text(&links, "notesSlide")?)?);
    }
    Ok(out.finish())
}

struct Writer<'a> {
    out: &'a mut Markup,
    links: &'a Relationships,
}

/// The role of a shape that fills a place in the slide's layout.
fn placeholder(shape: &Element<'_>) -> Option<String> {
    let place = shape.child("nvSpPr")?.find("ph")?;
    Some(
        place
            .attribute("type")
            .unwrap_or("body".into())
            .into_owned(),
    )
}

impl Writer<'_> {
    fn slide(&mut self, slide: &Element<'_>, number: usize) {
        let Some(shapes) = slide.find("spTree") else {
            return;
        };
        let is_title = |shape: &&Element<'_>| {
            matches!(placeholder(shape).as_deref(), Some("title" | "ctrTitle"))
        };
        let title = shapes
            .all("sp")
            .find(is_title)
            .and_then(|shape| shape.child("txBody"));
        let title = title.filter(|title| !title.text().trim().is_empty());
        self.out.close_lists(0);
        self.out.raw("<h2>");
        match title {
            Some(title) => title.all("p").for_each(|line| {
                self.runs(line, false);
                self.out.raw(" ");
            }),
            None => self.out.raw(&format!("Slide {number}")),
        }
        self.out.close("h2");
        self.shapes(shapes, title);
    }

    fn shapes(&mut self, group: &Element<'_>, title: Option<&Element<'_>>) {
        for shape in group.elements() {
            let properties = shape
                .elements()
                .next()
                .and_then(|first| first.child("cNvPr"));
            let hidden = properties.is_some_and(|p| p.is("hidden", "1") || p.is("hidden", "true"));
            if hidden {
                self.out.text(
                    &shape.text(),
                    Look {
                        hidden,
                        ..Look::default()
                    },
                );
                continue;
            }
            match (
                shape.name(),
                shape.child("txBody"),
                placeholder(shape).as_deref(),
            ) {
                ("Fallback", ..) | (.., Some("sldNum" | "dt")) => {}
                (_, Some(body), _) if title.is_some_and(|title| std::ptr::eq(title, body)) => {}
                (_, Some(body), role) => self.paragraphs(body, role == Some("body")),
                ("pic", ..) => {
                    self.out.raw("<p>");
                    self.out.picture(
                        &properties
                            .and_then(|p| p.attribute("descr"))
                            .unwrap_or_default(),
                    );
                    self.out.close("p");
                }
                ("tbl", ..) => self.table(shape),
                _ => self.shapes(shape, title),
            }
            self.out.close_lists(0);
        }
    }

    /// `bulleted` is what the layout makes of a paragraph that doesn't say.
    fn paragraphs(&mut self, body: &Element<'_>, bulleted: bool) {
        for paragraph in body
            .all("p")
            .filter(|paragraph| !paragraph.text().trim().is_empty())
        {
            let properties = paragraph.child("pPr");
            let has = |name| properties.and_then(|properties| properties.child(name));
            let number = has("buAutoNum").map(|auto| auto.number("startAt").unwrap_or(1));
            if number.is_some() || has("buChar").is_some() || (bulleted && has("buNone").is_none())
            {
                self.out.item(
                    properties.and_then(|p| p.number("lvl")).unwrap_or(0),
                    number,
                );
                self.runs(paragraph, true);
            } else {
                self.out.close_lists(0);
                self.out.raw("<p>");
                self.runs(paragraph, true);
                self.out.close("p");
            }
        }
    }

    fn runs(&mut self, paragraph: &Element<'_>, emphasis: bool) {
        for run in paragraph.elements() {
            let properties = run.child("rPr");
            let is = |name, value| emphasis && properties.is_some_and(|p| p.is(name, value));
            let look = Look {
                bold: is("b", "1"),
                italic: is("i", "1"),
                struck: is("strike", "sngStrike"),
                // In hundredths of a point.
                hidden: properties
                    .and_then(|p| p.number("sz"))
                    .is_some_and(|size| size <= 100),
                ..Look::default()
            };
            let link = properties
                .and_then(|p| self.links.target(&p.child("hlinkClick")?.attribute("id")?));
            match (run.name(), link.filter(|target| target.contains(':'))) {
                ("r", Some(target)) => {
                    self.out.open("a", &[("href", target)]);
                    self.out
                        .text(&run.child("t").map(Element::text).unwrap_or_default(), look);
                    self.out.close("a");
                }
                ("r" | "fld", _) => self
                    .out
                    .text(&run.child("t").map(Element::text).unwrap_or_default(), look),
                ("br", _) => self.out.raw(if emphasis { "<br>" } else { " " }),
                ("m", _) => math::write(run.find("oMath").unwrap_or(run), self.out),
                _ => {}
            }
        }
    }

    /// A merged cell's other parts are there too, empty, so every row is whole.
    fn table(&mut self, table: &Element<'_>) {
        self.out.raw("<table>");
        for row in table.all("tr") {
            self.out.raw("<tr>");
            for cell in row.all("tc") {
                self.out.raw("<td>");
                cell.all("txBody")
                    .for_each(|body| self.paragraphs(body, false));
                self.out.close_lists(0);
            }
        }
        self.out.close("table");
    }

    /// A chart's figures: a row of categories, then a row for each series.
    fn chart(&mut self, chart: &Element<'_>) {
        self.out.close_lists(0);
        if let Some(title) = chart
            .child("chart")
            .and_then(|chart| chart.child("title")?.find("rich"))
        {
            self.paragraphs(title, false);
        }
        let plots = chart
            .find("plotArea")
            .into_iter()
            .flat_map(Element::elements);
        self.out.raw("<table>");
        for (index, series) in plots.flat_map(|plot| plot.all("ser")).enumerate() {
            if index == 0 {
                self.chart_row("", series.child("cat").or(series.child("xVal")));
            }
            let name = series
                .child("tx")
                .and_then(|name| name.find("v"))
                .map(Element::text);
            self.chart_row(
                &name.unwrap_or_default(),
                series.child("val").or(series.child("yVal")),
            );
        }
        self.out.close("table");
    }

    fn chart_row(&mut self, name: &str, values: Option<&Element<'_>>) {
        self.out.raw("<tr>");
        self.out.element("td", name);
        let cache = values.and_then(|values| {
            ["strCache", "numCache", "lvl"]
                .iter()
                .find_map(|name| values.find(name))
        });
        let mut column = 0;
        for point in cache.into_iter().flat_map(|cache| cache.all("pt")) {
            let index = point.number("idx").unwrap_or(column);
            if index > column {
                self.out.open_cell(Some(index - column), None);
            }
            self.out.element("td", &point.text());
            column = index + 1;
        }
    }

    fn notes(&mut self, notes: &Element<'_>) {
        let shapes = notes
            .find("spTree")
            .into_iter()
            .flat_map(|shapes| shapes.all("sp"));
        let bodies = shapes.filter(|shape| placeholder(shape).as_deref() == Some("body"));
        for body in bodies.filter_map(|shape| shape.child("txBody")) {
            if !body.text().trim().is_empty() {
                self.out.close_lists(0);
                self.out.element("p", "Notes:");
                self.paragraphs(body, false);
            }
        }
    }
}
