//! Office files and e-books. Text documents and slides become HTML on their way to Markdown, so
//! lists, tables and escapes are written in one place.

mod docx;
mod epub;
mod markup;
mod math;
mod numbering;
mod odt;
mod package;
mod pptx;
mod sheets;
mod styles;
mod xml;

use memchr::memmem;

use crate::document::Document;
use crate::media_type::MediaType;
use crate::{ExtractError, Extracted, Mode, html};
use package::Package;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Format {
    Docx,
    Pptx,
    Xlsx,
    Xls,
    Odt,
    Odp,
    Ods,
    Epub,
    /// A DOCX, XLSX or PPTX file inside an encrypted container.
    Encrypted,
}

/// Why a file gave no text.
#[derive(Debug)]
enum Fault {
    Damaged,
    Locked,
    /// What the file does that is past a limit.
    Limit(String),
}

const OPEN_DOCUMENT: &str = "application/vnd.oasis.opendocument.";
const OPEN_XML: &str = "application/vnd.openxmlformats-officedocument.";

impl Format {
    pub fn of(bytes: &[u8], declared: &MediaType) -> Option<Self> {
        if bytes.starts_with(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1") {
            return Self::of_compound_file(bytes);
        }
        if !bytes.starts_with(b"PK\x03\x04") {
            return None;
        }
        // A download that was cut short has lost its directory, but is still no mere archive.
        let Ok(mut package) = Package::open(bytes) else {
            return Self::named(&declared.essence);
        };
        let main_parts = [
            ("word/", Self::Docx),
            ("ppt/", Self::Pptx),
            ("xl/", Self::Xlsx),
        ];
        if package.has("[Content_Types].xml") {
            let found = main_parts
                .iter()
                .find(|(folder, _)| package.has_folder(folder));
            return found.map(|(_, format)| *format);
        }
        if package.has("META-INF/container.xml") {
            return Some(Self::Epub);
        }
        Self::named(package.text("mimetype").ok()?.trim())
    }

    fn named(media_type: &str) -> Option<Self> {
        let name = media_type
            .strip_prefix(OPEN_DOCUMENT)
            .or(media_type.strip_prefix(OPEN_XML));
        Some(match name.unwrap_or(media_type).split(['.', '-']).next()? {
            "wordprocessingml" => Self::Docx,
            "presentationml" => Self::Pptx,
            "spreadsheetml" => Self::Xlsx,
            "text" => Self::Odt,
            "presentation" => Self::Odp,
            "spreadsheet" => Self::Ods,
            "application/epub+zip" => Self::Epub,
            _ => return None,
        })
    }

    /// The container of the older Office formats names its streams in UTF-16.
    fn of_compound_file(bytes: &[u8]) -> Option<Self> {
        let has = |stream: &str| {
            let name: Vec<u8> = stream
                .bytes()
                .chain([0])
                .flat_map(|byte| [byte, 0])
                .collect();
            memmem::find_iter(bytes, &name).any(|at| at % 128 == 0)
        };
        if has("EncryptedPackage") {
            Some(Self::Encrypted)
        } else {
            // Documents and slides can embed a workbook.
            let workbook = has("Workbook") && !has("WordDocument") && !has("PowerPoint Document");
            workbook.then_some(Self::Xls)
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Docx => "DOCX document",
            Self::Pptx => "PPTX presentation",
            Self::Xlsx => "XLSX workbook",
            Self::Xls => "XLS workbook",
            Self::Odt => "ODT document",
            Self::Odp => "ODP presentation",
            Self::Ods => "ODS workbook",
            Self::Epub => "EPUB book",
            Self::Encrypted => "Office file",
        }
    }
}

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
        Err(Fault::Limit(excess)) => Err(ExtractError::Failed(format!(
            "{this} is past a limit: it {excess}."
        ))),
    }
}

fn read(bytes: &[u8], format: Format) -> Result<Extracted, Fault> {
    let mut document = Document::default();
    match format {
        Format::Encrypted => return Err(Fault::Locked),
        Format::Xls => {
            sheets::write(bytes, format, &mut document)?;
            return Ok(document.finish(None));
        }
        _ => {}
    }
    let mut package = Package::open(bytes)?;
    let manifest = package.optional_text("META-INF/manifest.xml")?;
    if manifest.contains(":encryption-data") {
        return Err(Fault::Locked);
    }
    let mut include = |page: String| document.include(html::convert(&page, None, Mode::FullPage));
    let mut properties = String::from("docProps/core.xml");
    match format {
        Format::Docx => include(docx::to_html(&mut package)?),
        Format::Pptx => include(pptx::to_html(&mut package)?),
        Format::Odt | Format::Odp => include(odt::to_html(&mut package)?),
        Format::Epub => properties = epub::each_chapter(&mut package, include)?,
        _ => {
            package.check_expansion()?;
            sheets::write(bytes, format, &mut document)?;
        }
    }
    let properties = package
        .text(&properties)
        .or_else(|_| package.text("meta.xml"));
    let title = properties
        .ok()
        .and_then(|text| Some(xml::parse(&text).ok()?.find("title")?.text()));
    Ok(document.finish(title.as_deref()))
}
