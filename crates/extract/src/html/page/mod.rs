//! A page as its reader sees it, ready to select from and to write.

mod clean;
mod forwarding;

use super::dom::Dom;
use super::embedded::Embedded;
use super::metadata::Metadata;
use super::visibility::Hidden;
use super::{parse, write};
use crate::refresh::Refresh;
use crate::{Extracted, Note, counted};
use clean::{Cleaned, clean};

/// A page with scripts that shows fewer characters than this may be an empty shell.
const SHELL_LENGTH: usize = 200;

const CUT_SHORT: &str = "The page's markup is too tangled to read to its end.";

pub(super) struct Page {
    pub dom: Dom,
    pub metadata: Metadata,
    refresh: Option<Refresh>,
    hidden: Hidden,
    unread_frames: usize,
    needs_scripts: bool,
    cut_short: bool,
}

impl Page {
    pub fn read(html: &str, url: Option<&str>) -> Self {
        let parse::Parsed { mut dom, cut_short } = parse::parse(html);
        let metadata = Metadata::read(&dom, url);
        let embedded = Embedded::find(&dom);
        let mut refresh = forwarding::find(&dom, &metadata);
        let Cleaned {
            mut hidden,
            mut unread_frames,
        } = clean(&mut dom);
        let shown = text_length(&dom);
        let mut needs_scripts = shown < SHELL_LENGTH && embedded.fills_page(shown);
        if let Some(markup) = embedded.stand_in(&dom, &metadata, shown, needs_scripts) {
            let mut stand_in = parse::parse(&markup).dom;
            // A refresh in `noscript` may lead to the content, or to a plea for scripts: it is named,
            // and not followed.
            if refresh.is_none() && needs_scripts {
                refresh = forwarding::find(&stand_in, &metadata).map(|found| Refresh {
                    is_prompt: false,
                    ..found
                });
            }
            let there = clean(&mut stand_in);
            if text_length(&stand_in) > embedded.worthwhile_length(shown) || needs_scripts {
                hidden.merge(there.hidden);
                unread_frames += there.unread_frames;
                dom.append(stand_in);
                needs_scripts = true;
            }
        }
        Self {
            dom,
            metadata,
            refresh,
            hidden,
            unread_frames,
            needs_scripts,
            cut_short,
        }
    }

    /// Writes the text and images that `keep` marks. It has an entry for each node.
    pub fn write(&self, keep: &[bool]) -> Extracted {
        let mut extracted = write::document(&self.dom, &self.metadata, keep);
        if let Some(refresh) = &self.refresh {
            forwarding::write(refresh, &mut extracted);
        }
        extracted.notes.extend(self.hidden.notes());
        extracted
            .notes
            .extend(self.needs_scripts.then_some(Note::NeedsScripts));
        extracted
            .notes
            .extend(self.cut_short.then(|| Note::Remark(CUT_SHORT.into())));
        if self.unread_frames > 0 {
            let frames = counted(self.unread_frames, "inline frame");
            let remark = format!("Left out {frames}, past a limit on their number, size or depth.");
            extracted.notes.push(Note::Remark(remark));
        }
        extracted
    }
}

fn text_length(dom: &Dom) -> usize {
    (0..dom.len()).map(|node| dom.own_length(node)).sum()
}
