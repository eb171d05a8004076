//! Gives the text its title.

use crate::markdown::escape;
use crate::{Extracted, Heading};

/// Starts the text with the page's title, unless it has a heading of its own to that effect.
pub(super) fn add_title(extracted: &mut Extracted, title: &str) {
    let own = extracted.headings.iter().find(|heading| {
        heading.level == 1 || (heading.offset < 200 && title.contains(&heading.title))
    });
    extracted.title = match title {
        "" => own.map(|heading| heading.title.clone()),
        _ => Some(title.to_owned()),
    };
    if own.is_some() || title.is_empty() || extracted.text.is_empty() {
        return;
    }
    let line = format!("# {}\n\n", escape(title));
    extracted.text.insert_str(0, &line);
    extracted
        .headings
        .iter_mut()
        .for_each(|heading| heading.offset += line.len());
    extracted
        .anchors
        .iter_mut()
        .for_each(|anchor| anchor.offset += line.len());
    extracted.headings.insert(
        0,
        Heading {
            level: 1,
            title: title.to_owned(),
            offset: 0,
        },
    );
}
