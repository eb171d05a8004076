//! Walks the shapes of a slide or a sheet, in the order in which they are drawn.

use super::drawing::{Rules, Writer};
use super::fault::Fault;
use super::look::Look;
use super::markup::Paragraph;
use super::package::Package;
use super::xml::Element;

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
            ("chart" | "relIds", _) => writer.graphic(shape, package)?,
            ("oleObj", _) => writer.out.unread_object(Look::default()),
            _ => write(shape, writer, package, rules)?,
        }
        if let Some(target) = properties.and_then(|properties| writer.link(properties)) {
            writer.out.open_paragraph(&Paragraph::default());
            writer.out.open_link(&target);
            writer.out.plain(&target);
            writer.out.close_paragraph();
        }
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
