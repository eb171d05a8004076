//! Finds an EPUB's chapters, which are XHTML already.

use rustc_hash::{FxHashMap, FxHashSet};

use super::package::{Package, resolve};
use super::{Fault, xml};
use crate::xhtml;

/// Hands over each chapter in reading order. Returns the name of the part that describes the book.
pub(super) fn each_chapter(
    package: &mut Package<'_>,
    mut include: impl FnMut(String),
) -> Result<String, Fault> {
    let container = package.text("META-INF/container.xml")?;
    let container = xml::parse(&container)?;
    let root = container
        .find("rootfile")
        .and_then(|root| root.attribute("full-path"));
    let root = root.ok_or(Fault::Damaged)?.into_owned();

    // Many open books scramble their fonts, so only an encrypted chapter means DRM.
    let encryption = package.optional_text("META-INF/encryption.xml")?;
    let encrypted: FxHashSet<String> = xml::parse(&encryption)?
        .elements()
        .filter_map(|entry| resolve("", &entry.find("CipherReference")?.attribute("URI")?))
        .collect();

    let book = package.text(&root)?;
    let book = xml::parse(&book)?;
    let items = book
        .all("manifest")
        .flat_map(|manifest| manifest.all("item"));
    let mut pages: FxHashMap<_, _> = items
        .filter(|item| {
            item.attribute("media-type")
                .is_none_or(|kind| kind.contains("ml"))
        })
        .filter_map(|item| {
            Some((
                item.attribute("id")?,
                resolve(&root, &item.attribute("href")?)?,
            ))
        })
        .collect();
    for entry in book.all("spine").flat_map(|spine| spine.all("itemref")) {
        let Some(page) = entry.attribute("idref").and_then(|id| pages.remove(&id)) else {
            continue;
        };
        if encrypted.contains(&page) {
            return Err(Fault::Locked);
        }
        let chapter = package.optional_text(&page)?;
        // Each chapter's own title repeats the book's, or is a file name.
        let head = chapter
            .find("<title")
            .zip(chapter.find("</title>"))
            .filter(|(start, end)| start < end);
        let (start, end) = head.map_or((0, 0), |(start, end)| (start, end + "</title>".len()));
        include(xhtml::to_html(&[&chapter[..start], &chapter[end..]].concat()).into_owned());
    }
    Ok(root)
}
