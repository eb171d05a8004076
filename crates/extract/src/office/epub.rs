//! Finds an EPUB's chapters, which are XHTML already.

use rustc_hash::{FxHashMap, FxHashSet};

use super::fault::Fault;
use super::package::{Package, resolve};
use super::page::without_title;
use super::xml;
use crate::document::Document;
use crate::{Mode, html, xhtml};

/// No fetch reaches a part of the book. Against this base, a link to one leaves only its text.
const NO_ADDRESS: &str = "about:blank";

/// Writes the chapters in reading order. Returns the name of the part that describes the book.
pub(super) fn write(package: &mut Package<'_>, document: &mut Document) -> Result<String, Fault> {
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
        let chapter = package.take_text(&page)?;
        let chapter = with_style_sheets(&without_title(&chapter), &page, package)?;
        document.include(html::convert(
            &xhtml::to_html(&chapter),
            Some(NO_ADDRESS),
            Mode::FullPage,
        ));
    }
    Ok(root)
}

/// Books raise, strike out and number by class, in style sheets that the chapters link to.
fn with_style_sheets(
    chapter: &str,
    part: &str,
    package: &mut Package<'_>,
) -> Result<String, Fault> {
    let (head, body) = chapter.split_at(chapter.find("</head>").unwrap_or(0));
    let mut pieces = head.split("<link ");
    let mut page = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (attributes, rest) = piece.split_once('>').unwrap_or((piece, ""));
        let tag = format!("<link {}/>", attributes.trim_end_matches('/'));
        let link = xml::parse(&tag).ok().filter(|link| {
            let media = link.attribute("media").unwrap_or_default();
            link.is("rel", "stylesheet") && ["", "all", "screen"].contains(&&*media)
        });
        if let Some(sheet) = link.and_then(|link| resolve(part, &link.attribute("href")?)) {
            let rules = package
                .optional_text(&sheet)?
                .replace('<', " ")
                .replace("/>", "/ >");
            page.extend(["<style>", &rules, "</style>"]);
        }
        page.push_str(rest);
    }
    Ok(page + body)
}
