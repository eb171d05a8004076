//! Reads a PDF's outline.

use hayro_interpret::hayro_syntax::Pdf;
use hayro_interpret::hayro_syntax::object::{self, Array, Dict, MaybeRef, Object};
use rustc_hash::{FxHashMap, FxHashSet};

use super::objects;

pub(super) struct Bookmark {
    pub level: u8,
    pub title: String,
    /// Counted from 0.
    pub page: usize,
}

pub(super) fn read(pdf: &Pdf) -> Option<Vec<Bookmark>> {
    let catalog = objects::catalog(pdf)?;
    let first = catalog
        .get::<Dict<'_>>(b"Outlines")?
        .get::<Dict<'_>>(b"First")?;
    let pages: FxHashMap<_, _> = pdf
        .pages()
        .iter()
        .enumerate()
        .filter_map(|(index, page)| Some((page.raw().obj_id()?, index)))
        .collect();
    let mut names = None;
    let mut page_of = |item: &Dict<'_>| {
        let target = item
            .get::<Object<'_>>(b"Dest")
            .or_else(|| item.get::<Dict<'_>>(b"A")?.get(b"D"))?;
        let mut named = |name: &[u8]| {
            page_id(
                names
                    .get_or_insert_with(|| destinations(&catalog))
                    .get(name)?
                    .resolved(pdf)?,
            )
        };
        let id = match target {
            Object::String(name) => named(name.as_bytes()),
            Object::Name(name) => named(&name),
            direct => page_id(direct),
        };
        pages.get(&id?).copied()
    };

    let mut bookmarks = Vec::new();
    let mut seen = FxHashSet::default();
    let mut pending = vec![(first, 1u8)];
    while let Some((item, level)) = pending.pop() {
        if !seen.insert(item.obj_id()) {
            continue;
        }
        let title = objects::text(&item, "Title");
        if let (Some(title), Some(page)) = (title, page_of(&item)) {
            bookmarks.push(Bookmark { level, title, page });
        }
        pending.extend(item.get::<Dict<'_>>(b"Next").map(|next| (next, level)));
        pending.extend(
            item.get::<Dict<'_>>(b"First")
                .map(|child| (child, level.saturating_add(1))),
        );
    }
    Some(bookmarks)
}

/// A manual names thousands of places, so each is read only when a bookmark points to it.
struct Destination<'a>(MaybeRef<Object<'a>>);

impl<'a> Destination<'a> {
    fn resolved(&self, pdf: &'a Pdf) -> Option<Object<'a>> {
        match &self.0 {
            MaybeRef::Ref(id) => pdf.xref().get((*id).into()),
            MaybeRef::NotRef(object) => Some(object.clone()),
        }
    }
}

fn destinations<'a>(catalog: &Dict<'a>) -> FxHashMap<Vec<u8>, Destination<'a>> {
    let mut names = FxHashMap::default();
    if let Some(listed) = catalog.get::<Dict<'_>>(b"Dests") {
        names.extend(
            listed
                .entries()
                .map(|(name, target)| (name.to_vec(), Destination(target))),
        );
    }
    let root = catalog
        .get::<Dict<'_>>(b"Names")
        .and_then(|names| names.get::<Dict<'_>>(b"Dests"));
    let mut pending = Vec::from_iter(root);
    let mut seen = FxHashSet::default();
    while let Some(node) = pending.pop() {
        if let Some(kids) = node.get::<Array<'_>>(b"Kids") {
            pending.extend(
                kids.filter_iter::<Dict<'_>>()
                    .filter(|kid| seen.insert(kid.obj_id())),
            );
        }
        let mut entries = node
            .get::<Array<'_>>(b"Names")
            .into_iter()
            .flat_map(|list| list.raw_iter());
        while let (Some(name), Some(target)) = (entries.next(), entries.next()) {
            if let MaybeRef::NotRef(Object::String(name)) = name {
                names.insert(name.as_bytes().to_vec(), Destination(target));
            }
        }
    }
    names
}

fn page_id(destination: Object<'_>) -> Option<object::ObjectIdentifier> {
    let array = match destination {
        Object::Array(array) => array,
        Object::Dict(dict) => dict.get(b"D")?,
        _ => return None,
    };
    match array.raw_iter().next()? {
        MaybeRef::Ref(page) => Some(page.into()),
        MaybeRef::NotRef(_) => None,
    }
}
