//! The zip archive around an office file, read within a budget.

use std::io::{self, Cursor, Read, Write};

use rustc_hash::FxHashMap;
use url::Url;
use zip::ZipArchive;
use zip::result::ZipError;

use super::{Fault, xml};
use crate::charset;
use crate::kind::Syntax;
use crate::media_type::MediaType;

/// All that the parts which we read may expand to. Pictures are never read.
const MAX_EXPANDED: u64 = 256 << 20;

pub(super) struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// Part names ignore case, and some writers separate folders with backslashes.
    indexes: FxHashMap<String, usize>,
    budget: u64,
}

/// A link from one part to another, or to the web.
pub(super) struct Relationship {
    /// The last word of its type, such as `slide`.
    pub kind: String,
    /// A part's full name, or a URL.
    pub target: String,
}

/// A part's links, by their ids.
#[derive(Default)]
pub(super) struct Relationships(FxHashMap<String, Relationship>);

impl Relationships {
    pub fn target(&self, id: &str) -> Option<&str> {
        self.0.get(id).map(|link| link.target.as_str())
    }

    pub fn of_kind(&self, kind: &str) -> Vec<&str> {
        let links = self.0.values().filter(|link| link.kind == kind);
        let mut targets: Vec<&str> = links.map(|link| link.target.as_str()).collect();
        targets.sort_unstable();
        targets
    }
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Fault> {
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(|_| Fault::Damaged)?;
        let names = archive.file_names().enumerate();
        let indexes = names
            .filter_map(|(index, name)| Some((key(&name.ok()?), index)))
            .collect();
        Ok(Self {
            archive,
            indexes,
            budget: MAX_EXPANDED,
        })
    }

    pub fn has(&self, name: &str) -> bool {
        self.indexes.contains_key(&key(name))
    }

    pub fn has_folder(&self, folder: &str) -> bool {
        self.indexes.keys().any(|name| name.starts_with(folder))
    }

    pub fn text(&mut self, name: &str) -> Result<String, Fault> {
        let mut bytes = Vec::new();
        self.expand(
            *self.indexes.get(&key(name)).ok_or(Fault::Damaged)?,
            &mut bytes,
        )?;
        let encoding = charset::pick(&bytes, &MediaType::default(), Syntax::Plain);
        Ok(encoding.decode_with_bom_removal(&bytes).0.into_owned())
    }

    /// Empty when there is no such part.
    pub fn optional_text(&mut self, name: &str) -> Result<String, Fault> {
        if self.has(name) {
            self.text(name)
        } else {
            Ok(String::new())
        }
    }

    /// The text of the first part of a `kind` that `links` lead to, or nothing.
    pub fn linked_text(&mut self, links: &Relationships, kind: &str) -> Result<String, Fault> {
        self.optional_text(links.of_kind(kind).first().unwrap_or(&""))
    }

    /// The part that holds the body of a DOCX or PPTX file.
    pub fn main_part(&mut self, usual: &str) -> Result<String, Fault> {
        let links = self.relationships("")?;
        Ok(links
            .of_kind("officeDocument")
            .first()
            .unwrap_or(&usual)
            .to_string())
    }

    pub fn relationships(&mut self, part: &str) -> Result<Relationships, Fault> {
        let (folder, file) = part.rsplit_once('/').unwrap_or(("", part));
        let text = self.optional_text(&format!("{folder}/_rels/{file}.rels"))?;
        let root = xml::parse(&text)?;
        let links = root.elements().filter_map(|link| {
            let kind = link.attribute("Type")?.rsplit('/').next()?.to_owned();
            let target = link.attribute("Target")?;
            let target = match link.attribute("TargetMode").as_deref() {
                Some("External") => target.into_owned(),
                _ => resolve(part, &target)?,
            };
            Some((
                link.attribute("Id")?.into_owned(),
                Relationship { kind, target },
            ))
        });
        Ok(Relationships(links.collect()))
    }

    /// Holds a library that reads the archive itself to the same budget.
    pub fn check_expansion(&mut self) -> Result<(), Fault> {
        let is_picture = |name: &str| {
            ["/media/", "pictures/", "/embeddings/"]
                .iter()
                .any(|folder| name.contains(folder))
        };
        let parts = self
            .indexes
            .iter()
            .filter(|(name, _)| name.ends_with(".xml") || !is_picture(name));
        let parts: Vec<usize> = parts.map(|(_, index)| *index).collect();
        parts
            .into_iter()
            .try_for_each(|index| self.expand(index, &mut io::sink()))
    }

    fn expand(&mut self, index: usize, out: &mut impl Write) -> Result<(), Fault> {
        let too_large = || Fault::Limit(format!("expands to more than {} MiB", MAX_EXPANDED >> 20));
        let part = self.archive.by_index(index).map_err(|error| match error {
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => Fault::Locked,
            _ => Fault::Damaged,
        })?;
        // A part gets no more than the size that it declares.
        let size = part.size();
        self.budget = self.budget.checked_sub(size).ok_or_else(too_large)?;
        match io::copy(&mut part.take(size + 1), out) {
            Ok(copied) if copied <= size => Ok(()),
            _ => Err(Fault::Damaged),
        }
    }
}

fn key(name: &str) -> String {
    name.replace('\\', "/")
        .trim_start_matches('/')
        .to_ascii_lowercase()
}

/// The name of the part that `reference` names from within `part`.
pub(super) fn resolve(part: &str, reference: &str) -> Option<String> {
    let url = Url::parse("zip:/")
        .ok()?
        .join(part)
        .ok()?
        .join(reference)
        .ok()?;
    let name = percent_encoding::percent_decode_str(url.path()).decode_utf8_lossy();
    Some(name.trim_start_matches('/').to_owned())
}
