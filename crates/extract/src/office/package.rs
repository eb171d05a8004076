//! The zip archive around an office file, read within a budget.

use std::borrow::Cow;
use std::io::{Cursor, Read};

use rustc_hash::FxHashMap;
use url::Url;
use zip::ZipArchive;
use zip::result::ZipError;

use super::fault::Fault;
use super::markup::MAX_LINK_BYTES;
use super::xml::{self, Element};
use crate::charset;
use crate::media_type::{MediaType, Syntax};

/// All that the parts which we read may expand to. Pictures are never read.
const MAX_EXPANDED: u64 = 256 << 20;

pub(super) struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// Part names ignore case, and some writers separate folders with backslashes.
    indexes: FxHashMap<String, usize>,
    budget: u64,
}

/// A link from one part to another, or to the web.
struct Relationship {
    /// The last word of its type, such as `slide`.
    kind: String,
    /// A part's full name, or a URL.
    target: String,
}

/// A part's links, by their ids.
#[derive(Default)]
pub(super) struct Relationships(FxHashMap<String, Relationship>);

impl Relationships {
    pub fn target(&self, id: &str) -> Option<&str> {
        self.0.get(id).map(|link| link.target.as_str())
    }

    /// The target of the link that an element names by this attribute.
    pub fn named_by(&self, element: &Element<'_>, attribute: &str) -> Option<&str> {
        self.target(&element.attribute(attribute)?)
    }

    pub fn of_kind(&self, kind: &str) -> Vec<&str> {
        let links = self.0.values().filter(|link| link.kind == kind);
        let mut targets: Vec<&str> = links.map(|link| link.target.as_str()).collect();
        targets.sort_unstable();
        targets.dedup();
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

    /// Reads a package that this one holds, within this one's budget.
    pub fn nested<T>(
        &mut self,
        bytes: &[u8],
        read: impl FnOnce(&mut Package<'_>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let mut inner = Package::open(bytes)?;
        inner.budget = self.budget;
        let result = read(&mut inner);
        self.budget = inner.budget;
        result
    }

    pub fn text(&mut self, name: &str) -> Result<String, Fault> {
        Ok(decode(self.bytes(name)?, Syntax::Plain))
    }

    /// Gives a part once, and nothing after that, so that references can't multiply it.
    pub fn take(&mut self, name: &str) -> Result<Vec<u8>, Fault> {
        if !self.has(name) {
            return Ok(Vec::new());
        }
        let bytes = self.bytes(name);
        self.indexes.remove(&key(name));
        bytes
    }

    pub fn take_text(&mut self, name: &str) -> Result<String, Fault> {
        Ok(decode(self.take(name)?, Syntax::Plain))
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

    /// The part that holds the body of an Office Open XML file.
    pub fn main_part(&mut self, usual: &str) -> Result<String, Fault> {
        let links = self.relationships("")?;
        Ok(links
            .of_kind("officeDocument")
            .into_iter()
            .find(|part| self.has(part))
            .unwrap_or(usual)
            .to_owned())
    }

    pub fn relationships(&mut self, part: &str) -> Result<Relationships, Fault> {
        let (folder, file) = part.rsplit_once('/').unwrap_or(("", part));
        let text = self.optional_text(&format!("{folder}/_rels/{file}.rels"))?;
        let root = xml::parse(&text)?;
        let links = root.elements().filter_map(|link| {
            let kind = link.attribute("Type")?.rsplit('/').next()?.to_owned();
            let target = link
                .attribute("Target")
                .filter(|target| target.len() <= MAX_LINK_BYTES)?;
            let target = match link.attribute("TargetMode").as_deref() {
                Some("External") => target.into_owned(),
                _ if kind == "hyperlink" => target.into_owned(),
                _ => resolve(part, &target)?,
            };
            Some((
                link.attribute("Id")?.into_owned(),
                Relationship { kind, target },
            ))
        });
        Ok(Relationships(links.collect()))
    }

    pub fn bytes(&mut self, name: &str) -> Result<Vec<u8>, Fault> {
        let index = *self.indexes.get(&key(name)).ok_or(Fault::Damaged)?;
        let too_large = || Fault::Limit(format!("expands to more than {} MiB", MAX_EXPANDED >> 20));
        let part = self.archive.by_index(index).map_err(|error| match error {
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => Fault::Locked,
            _ => Fault::Damaged,
        })?;
        // A part gets no more than the size that it declares.
        let size = part.size();
        self.budget = self.budget.checked_sub(size).ok_or_else(too_large)?;
        let mut bytes = Vec::new();
        match part.take(size + 1).read_to_end(&mut bytes) {
            Ok(copied) if copied as u64 <= size => Ok(bytes),
            _ => Err(Fault::Damaged),
        }
    }
}

pub(super) fn decode(bytes: Vec<u8>, syntax: Syntax) -> String {
    let encoding = charset::pick(&bytes, &MediaType::default(), syntax);
    match encoding.decode_with_bom_removal(&bytes).0 {
        // A sheet can be large, so text that is UTF-8 already is not copied.
        Cow::Borrowed(text) if text.len() == bytes.len() => {
            String::from_utf8(bytes).unwrap_or_default()
        }
        text => text.into_owned(),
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
