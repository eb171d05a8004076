//! Office files and e-books. Text documents and slides become HTML on their way to Markdown, so
//! lists, tables and escapes are written in one place.

mod binary;
mod chart;
mod compound;
mod doc;
mod docx;
mod drawing;
mod epub;
mod fault;
mod fields;
mod format;
mod grid;
mod label;
mod look;
mod markup;
mod math;
mod notes;
mod number_format;
mod numbering;
mod odf;
mod package;
mod page;
mod ppt;
mod pptx;
mod properties;
mod records;
mod rtf;
mod shapes;
mod sheets;
mod slides;
mod story;
mod xml;

use crate::document::{Document, Properties};
use crate::{ExtractError, Extracted};
use compound::Compound;
use fault::Fault;
pub(crate) use format::Format;
use package::Package;

pub(crate) fn convert(bytes: &[u8], format: Format) -> Result<Extracted, ExtractError> {
    let this = format!("This {} ({} bytes)", format.noun(), bytes.len());
    match read(bytes, format) {
        Ok(extracted) if extracted.text.trim().is_empty() => {
            Err(ExtractError::NoText(format!("{this} has no text to read.")))
        }
        Ok(extracted) => Ok(extracted),
        Err(Fault::Damaged) => Err(ExtractError::Failed(format!(
            "{this} is damaged or cut short, and cannot be read."
        ))),
        Err(Fault::Locked) => Err(ExtractError::PasswordLocked(format!(
            "{this} is locked with a password or DRM, so its text cannot be read."
        ))),
        Err(Fault::TooOld(version)) => Err(ExtractError::Failed(format!(
            "{this} is in the format of {version}, which is not read."
        ))),
        Err(Fault::Limit(excess)) => Err(ExtractError::Failed(format!(
            "{this} is past a limit: it {excess}."
        ))),
    }
}

fn read(bytes: &[u8], format: Format) -> Result<Extracted, Fault> {
    let mut document = Document::default();
    let properties = match format {
        Format::Encrypted => return Err(Fault::Locked),
        Format::Rtf => {
            let (markup, properties) = rtf::read(bytes)?;
            markup.write_to(&mut document)?;
            properties
        }
        Format::Doc | Format::Ppt | Format::Xls => read_compound(bytes, format, &mut document)?,
        _ => read_package(bytes, format, &mut document)?,
    };
    Ok(document.finish_with(properties::without_template_date(properties)))
}

fn read_compound(
    bytes: &[u8],
    format: Format,
    document: &mut Document,
) -> Result<Properties, Fault> {
    let mut file = Compound::open(bytes)?;
    match format {
        Format::Doc => doc::read(&mut file)?.write_to(document)?,
        Format::Ppt => ppt::read(&mut file)?.write_to(document)?,
        _ => sheets::xls::write(&mut file, bytes, document)?,
    }
    Ok(properties::of_summary(&mut file))
}

fn read_package(
    bytes: &[u8],
    format: Format,
    document: &mut Document,
) -> Result<Properties, Fault> {
    let package = &mut Package::open(bytes)?;
    let manifest = package.optional_text("META-INF/manifest.xml")?;
    if manifest.contains(":encryption-data") {
        return Err(Fault::Locked);
    }
    let is_open_document = matches!(format, Format::Odt | Format::Odp | Format::Ods);
    let mut part = String::from(if is_open_document {
        "meta.xml"
    } else {
        "docProps/core.xml"
    });
    match format {
        Format::Docx => docx::read(package)?.write_to(document)?,
        Format::Pptx => pptx::read(package)?.write_to(document)?,
        Format::Odt | Format::Odp => odf::read(package)?.write_to(document)?,
        Format::Xlsx => sheets::xlsx::write(package, document)?,
        Format::Xlsb => sheets::xlsb::write(package, document)?,
        Format::Ods => sheets::ods::write(package, document)?,
        _ => part = epub::write(package, document)?,
    }
    let mut properties = properties::of_part(package, &part);
    if format == Format::Docx && properties.language.is_none() {
        properties.language = docx::language(package);
    }
    Ok(properties)
}
