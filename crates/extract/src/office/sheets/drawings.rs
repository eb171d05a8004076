//! The charts, text boxes and pictures on a sheet of XLSX or XLSB.

use crate::office::drawing::{NO_RULES, Writer};
use crate::office::fault::Fault;
use crate::office::markup::Markup;
use crate::office::package::{Package, Relationships};
use crate::office::{shapes, xml};

pub(super) fn write(
    package: &mut Package<'_>,
    sheet: &Relationships,
    out: &mut Markup,
) -> Result<(), Fault> {
    for part in sheet.of_kind("drawing") {
        let (links, text) = (&package.relationships(part)?, package.take_text(part)?);
        let writer = &mut Writer {
            out,
            links,
            on_sheet: true,
        };
        shapes::write(&xml::parse(&text)?, writer, package, &|_| Some(NO_RULES))?;
    }
    Ok(())
}
