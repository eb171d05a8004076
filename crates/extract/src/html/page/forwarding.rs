//! Names the address that a page forwards its reader to.

use crate::Extracted;
use crate::html::dom::Dom;
use crate::html::metadata::Metadata;
use crate::html::names::{Attr, Tag};
use crate::markdown::link_target;
use crate::refresh::Refresh;

/// A page with less text than this may be a notice that it has moved, however long it waits.
const NOTICE_BYTES: usize = 1200;

/// Browsers obey the first `meta` refresh, unless it is only part of a template.
pub(super) fn find(dom: &Dom, metadata: &Metadata) -> Option<Refresh> {
    let meta = dom.all(Tag::Meta).find(|&meta| {
        dom.attr_is(meta, Attr::HttpEquiv, "refresh") && dom.tag(dom.parent(meta)) != Tag::Template
    })?;
    let value = dom.attr(meta, Attr::Content);
    Refresh::parse(value, metadata.base.as_ref(), metadata.url.as_ref())
}

pub(super) fn write(refresh: &Refresh, extracted: &mut Extracted) {
    if refresh.is_prompt || extracted.text.len() < NOTICE_BYTES {
        let gap = if extracted.text.is_empty() {
            ""
        } else {
            "\n\n"
        };
        extracted.text += &format!(
            "{gap}This page forwards to <{}>",
            link_target(&refresh.target)
        );
        extracted.refresh = refresh.is_prompt.then(|| refresh.target.clone());
    }
}
