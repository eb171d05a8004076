//! Tells the office formats apart by their contents.

use memchr::memmem;

use super::compound::{self, Compound};
use super::package::Package;
use crate::media_type::MediaType;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Format {
    Docx,
    Doc,
    Rtf,
    Odt,
    Pptx,
    Ppt,
    Odp,
    Xlsx,
    Xlsb,
    Xls,
    Ods,
    Epub,
    /// A DOCX, XLSX or PPTX file inside an encrypted container.
    Encrypted,
}

const OPEN_DOCUMENT: &str = "application/vnd.oasis.opendocument.";
const OPEN_XML: &str = "application/vnd.openxmlformats-officedocument.";

/// Documents and slides can embed a workbook, so those come last.
const MAIN_STREAMS: [(&str, Format); 5] = [
    ("EncryptedPackage", Format::Encrypted),
    ("PowerPoint Document", Format::Ppt),
    ("WordDocument", Format::Doc),
    ("Workbook", Format::Xls),
    ("Book", Format::Xls),
];

const MAIN_PARTS: [(&str, Format); 4] = [
    ("word/document.xml", Format::Docx),
    ("ppt/presentation.xml", Format::Pptx),
    ("xl/workbook.xml", Format::Xlsx),
    ("xl/workbook.bin", Format::Xlsb),
];

impl Format {
    pub fn of(bytes: &[u8], declared: &MediaType) -> Option<Self> {
        // A download that was cut short has lost its directory, but is still no mere archive.
        if bytes.starts_with(compound::SIGNATURE) {
            match Compound::open(bytes) {
                Ok(file) => first(&MAIN_STREAMS, |stream| file.has(stream)),
                Err(_) => first(&MAIN_STREAMS, |stream| has_entry(bytes, stream))
                    .or_else(|| Self::named(&declared.essence)),
            }
        } else if bytes.starts_with(b"PK\x03\x04") {
            match Package::open(bytes) {
                Ok(package) => Self::of_package(package),
                Err(_) => Self::named(&declared.essence),
            }
        } else {
            let text = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
            let is_rtf = text.trim_ascii_start().starts_with(b"{\\rtf");
            is_rtf.then_some(Self::Rtf)
        }
    }

    fn of_package(mut package: Package<'_>) -> Option<Self> {
        if let Some(format) = first(&MAIN_PARTS, |part| package.has(part)) {
            return Some(format);
        }
        if package.has("META-INF/container.xml") {
            return Some(Self::Epub);
        }
        if let Ok(media_type) = package.text("mimetype") {
            return Self::named(media_type.trim());
        }
        // The main part may have any name, but its type is always listed.
        let types = package.text("[Content_Types].xml").ok()?;
        types
            .split(['"', '\''])
            .filter(|value| value.ends_with(".main+xml"))
            .find_map(|value| Self::named(&value.to_ascii_lowercase()))
    }

    fn named(media_type: &str) -> Option<Self> {
        let name = [OPEN_DOCUMENT, OPEN_XML]
            .iter()
            .find_map(|family| media_type.strip_prefix(family)?.split(['.', '-']).next());
        Some(match name.unwrap_or(media_type) {
            "wordprocessingml" => Self::Docx,
            "presentationml" => Self::Pptx,
            "spreadsheetml" => Self::Xlsx,
            "text" => Self::Odt,
            "presentation" => Self::Odp,
            "spreadsheet" => Self::Ods,
            "application/epub+zip" => Self::Epub,
            "application/msword" => Self::Doc,
            "application/vnd.ms-powerpoint" => Self::Ppt,
            "application/vnd.ms-excel" => Self::Xls,
            "application/vnd.ms-excel.sheet.binary.macroenabled.12" => Self::Xlsb,
            _ => return None,
        })
    }

    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Docx => "DOCX document",
            Self::Doc => "DOC document",
            Self::Rtf => "RTF document",
            Self::Odt => "ODT document",
            Self::Pptx => "PPTX presentation",
            Self::Ppt => "PPT presentation",
            Self::Odp => "ODP presentation",
            Self::Xlsx => "XLSX workbook",
            Self::Xlsb => "XLSB workbook",
            Self::Xls => "XLS workbook",
            Self::Ods => "ODS workbook",
            Self::Epub => "EPUB book",
            Self::Encrypted => "Office file",
        }
    }
}

fn first(signs: &[(&str, Format)], has: impl Fn(&str) -> bool) -> Option<Format> {
    let found = signs.iter().find(|(name, _)| has(name));
    found.map(|(_, format)| *format)
}

/// Looks through a damaged compound file, whose entries are 128 bytes long and named in UTF-16.
fn has_entry(bytes: &[u8], stream: &str) -> bool {
    let name: Vec<u8> = stream.bytes().chain([0]).flat_map(|b| [b, 0]).collect();
    memmem::find_iter(bytes, &name).any(|at| at % 128 == 0)
}
