//! Walks the shapes of a slide or a sheet, in the order in which they are drawn.

use super::chart;
use super::drawing::{Rules, Writer};
use super::fault::Fault;
use super::label::MAX_LIST_DEPTH;
use super::look::Look;
use super::markup::Paragraph;
use super::numbering::SlideRule;
use super::package::Package;
use super::xml::{self, Element};

/// `rules` gives what a shape's paragraphs inherit, or `None` for a shape to leave out.
pub(super) fn write(
    group: &Element<'_>,
    writer: &mut Writer<'_>,
    package: &mut Package<'_>,
    rules: &impl Fn(&Element<'_>) -> Option<Rules>,
) -> Result<(), Fault> {
    for shape in group.elements() {
        let properties = properties(shape);
        if is_hidden(shape) {
            writer.out.hidden(&shape.text());
            continue;
        }
        match (shape.name(), shape.child("txBody")) {
            ("Fallback", _) => {}
            (_, Some(body)) => rules(shape)
                .into_iter()
                .for_each(|rules| writer.paragraphs(body, rules)),
            ("pic", _) => {
                let description = properties.and_then(|properties| properties.attribute("descr"));
                writer.out.open_paragraph(&Paragraph::default());
                writer.out.picture(&description.unwrap_or_default());
                writer.out.close_paragraph();
            }
            ("tbl", _) => writer.table(shape),
            ("chart" | "relIds", _) => write_graphic(shape, writer, package)?,
            ("oleObj", _) => writer.out.unread_object(Look::default()),
            _ => write(shape, writer, package, rules)?,
        }
        if let Some(target) = properties.and_then(|properties| writer.link(properties)) {
            writer.out.address(&target);
        }
    }
    Ok(())
}

/// Writes the chart or diagram that a `chart` or `relIds` element refers to.
pub(super) fn write_graphic(
    reference: &Element<'_>,
    writer: &mut Writer<'_>,
    package: &mut Package<'_>,
) -> Result<(), Fault> {
    let part = ["id", "dm"]
        .iter()
        .find_map(|name| writer.links.named_by(reference, name));
    let text = package.take_text(part.unwrap_or_default())?;
    let root = xml::parse(&text)?;
    chart::write(&root, writer.on_sheet, writer.out);
    let points = root.all("ptLst").flat_map(Element::elements);
    for body in points.flat_map(|point| point.all("t")) {
        writer.paragraphs(body, [SlideRule::Bullet; MAX_LIST_DEPTH]);
    }
    Ok(())
}

fn properties<'a>(shape: &'a Element<'a>) -> Option<&'a Element<'a>> {
    let mut first = shape.elements().take(1);
    first
        .find(|first| first.name().starts_with("nv"))?
        .child("cNvPr")
}

pub(super) fn is_hidden(shape: &Element<'_>) -> bool {
    properties(shape).and_then(|properties| properties.flag("hidden")) == Some(true)
}
