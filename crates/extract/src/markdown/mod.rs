//! Pieces of GitHub-flavoured Markdown that every converter writes, and the reading of served Markdown.

mod escape;
mod invisible;
mod outline;
mod read;
mod table;

use std::borrow::Cow;

pub(crate) use escape::{Escaper, imitates_notice};
pub(crate) use invisible::{spell_out_controls, strip_invisible, strip_smuggled};
pub(crate) use outline::outline;
pub(crate) use read::{OPTIONS, events, windows};
pub(crate) use table::{PipeTable, pipe_table};

/// Plain text as Markdown, with only the escapes that it needs.
pub(crate) fn escape(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    Escaper::new(text, false).write(&mut out, 0..text.len(), false);
    out
}

/// A code block, in a fence that nothing in the code can close.
pub(crate) fn fenced(code: &str, language: &str) -> String {
    let fence = "`".repeat(longest_backtick_run(code).max(2) + 1);
    format!("{fence}{language}\n{code}\n{fence}")
}

/// Code within a line.
pub(crate) fn code_span(code: &str) -> String {
    if !code.bytes().any(|byte| matches!(byte, b'`' | b'\n')) {
        return ["`", code, "`"].concat();
    }
    let ticks = "`".repeat(longest_backtick_run(code) + 1);
    let touches = code.starts_with('`') || code.ends_with('`');
    let pad = if touches { " " } else { "" };
    [&ticks, pad, &code.replace('\n', " "), pad, &ticks].concat()
}

/// A URL as it can stand between a link's parentheses.
pub(crate) fn link_target(url: &str) -> Cow<'_, str> {
    let breaks_link = |c| matches!(c, '\0'..=' ' | '\x7F' | '(' | ')' | '<' | '>' | '\\' | '`');
    if !url.bytes().map(char::from).any(breaks_link) {
        return Cow::Borrowed(url);
    }
    let keeps_parentheses = is_balanced(url, b'(', b')');
    let mut out = String::with_capacity(url.len() + 8);
    for character in url.chars() {
        if breaks_link(character) && !(keeps_parentheses && "()".contains(character)) {
            out.push_str(&format!("%{:02X}", u32::from(character)));
        } else {
            out.push(character);
        }
    }
    Cow::Owned(out)
}

/// Whether the brackets pair up, no deeper than every Markdown reader follows.
fn is_balanced(text: &str, open: u8, close: u8) -> bool {
    let depth = text.bytes().try_fold(0, |depth, byte| {
        let depth = depth + i32::from(byte == open) - i32::from(byte == close);
        (0..=3).contains(&depth).then_some(depth)
    });
    depth == Some(0)
}

fn longest_backtick_run(text: &str) -> usize {
    let (mut longest, mut run, mut next) = (0, 0, 0);
    for at in memchr::memchr_iter(b'`', text.as_bytes()) {
        run = if at == next { run + 1 } else { 1 };
        next = at + 1;
        longest = longest.max(run);
    }
    longest
}
