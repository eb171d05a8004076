//! Writes marked text as Markdown, with its links and strikethrough.

use std::ops::Range;

use super::marks::{self, Style};
use crate::document::Document;
use crate::markdown::{Escaper, link_target};

/// Text that needs markup.
struct Stretch<'l> {
    range: Range<usize>,
    target: Option<&'l str>,
    struck: bool,
}

/// `text` as Markdown. `starts_blocks` is false in a heading or a cell.
pub(super) fn markdown(
    document: &mut Document,
    text: &str,
    links: &[String],
    starts_blocks: bool,
) -> String {
    match (marks::has_marks(text), starts_blocks) {
        (false, true) => return document.escape(text),
        (false, false) => return document.inline(text),
        (true, _) => {}
    }
    let (plain, stretches) = flatten(document, text, links);
    let mut escaper = Escaper::new(&plain, true);
    escaper.can_start_blocks = starts_blocks;
    let (mut out, mut done) = (String::with_capacity(2 * plain.len()), 0);
    for Stretch {
        range,
        target,
        struck,
    } in stretches
    {
        escaper.write(&mut out, done..range.start, false);
        let tildes = if struck { "~~" } else { "" };
        out.push_str(tildes);
        if target.is_some() {
            // Or the link would be an image.
            if out.ends_with('!') {
                out.insert(out.len() - 1, '\\');
            }
            out.push('[');
        }
        escaper.write(&mut out, range.clone(), target.is_some());
        if let Some(target) = target {
            out.extend(["](", &link_target(target), ")"]);
        }
        out.push_str(tildes);
        done = range.end;
    }
    escaper.write(&mut out, done..plain.len(), false);
    out
}

/// The links of `text` that don't spell their targets out, with their marks.
pub(super) fn links_of(text: &str, links: &[String]) -> Vec<String> {
    let hides_target = |&(style, words): &(Style, &str)| {
        target(style, links).is_some_and(|target| !target.contains(words.trim()))
    };
    let marked = |(style, words): (Style, &str)| format!("{}{words}{}", style.mark(), marks::PLAIN);
    let stretches = marks::stretches(text);
    stretches.filter(hides_target).map(marked).collect()
}

fn target(style: Style, links: &[String]) -> Option<&str> {
    Some(links.get(usize::from(style.link).checked_sub(1)?)?)
}

/// The text without marks, and its stretches.
fn flatten<'l>(
    document: &mut Document,
    text: &str,
    links: &'l [String],
) -> (String, Vec<Stretch<'l>>) {
    let mut joined: Vec<(Style, String)> = Vec::new();
    for (style, words) in marks::stretches(text) {
        let words = document.visible(words);
        match joined.last_mut() {
            Some((last, before)) if *last == style || words.trim_matches(' ').is_empty() => {
                before.push_str(&words);
            }
            _ => joined.push((style, words)),
        }
    }
    let (mut plain, mut stretches) = (String::with_capacity(text.len()), Vec::new());
    for (style, words) in &joined {
        let (core, mut target) = (words.trim(), target(*style, links));
        plain.push_str(&words[..words.len() - words.trim_start().len()]);
        let start = plain.len();
        // An address that is printed needs no markup, and no space where it wrapped.
        let unbroken = core.replace([' ', '\n'], "");
        let is_printed = target.take_if(|target| bare(target) == bare(&unbroken));
        plain.push_str(if is_printed.is_some() {
            &unbroken
        } else {
            core
        });
        if !core.is_empty() && (target.is_some() || style.struck) {
            stretches.push(Stretch {
                range: start..plain.len(),
                target,
                struck: style.struck,
            });
        }
        plain.push_str(&words.trim_start()[core.len()..]);
    }
    (plain, stretches)
}

fn bare(address: &str) -> &str {
    let address = address.trim_matches(['<', '>', '(', ')', '.', ',', ';', '/']);
    let schemes = ["https://", "http://", "mailto:"].into_iter();
    let mut rests = schemes.filter_map(|scheme| address.strip_prefix(scheme));
    rests.next().unwrap_or(address)
}
