//! Pieces of GitHub-flavoured Markdown that every converter writes.

mod escape;
mod invisible;

use std::borrow::Cow;

pub(crate) use escape::{Escaper, imitates_notice};
pub(crate) use invisible::strip_invisible;

/// Plain text as Markdown, with only the escapes that it needs.
pub(crate) fn escape(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    Escaper::new(text, false).write(&mut out, 0..text.len(), false);
    out
}

/// A table whose cells are Markdown already. The first row is its header.
pub(crate) fn pipe_table(rows: &[Vec<String>]) -> String {
    let filled = |row: &[String]| {
        row.iter()
            .rposition(|cell| !cell.trim().is_empty())
            .map_or(0, |last| last + 1)
    };
    let width = rows.iter().map(|row| filled(row)).max().unwrap_or(0);
    let mut out = String::new();
    for row in rows.iter().filter(|row| filled(row) > 0) {
        let is_header = out.is_empty();
        // Readers pad short rows themselves, so a sparse, wide table need not pay for it.
        let cells = if is_header || width <= 16 {
            width
        } else {
            filled(row)
        };
        out.push_str(if is_header { "|" } else { "\n|" });
        for column in 0..cells {
            let cell = row.get(column).map_or("", |cell| cell.trim());
            if !cell.is_empty() {
                out.push(' ');
            }
            for character in cell.chars() {
                match character {
                    '|' => out.push_str("\\|"),
                    '\n' => out.push_str("<br>"),
                    '\r' => {}
                    _ => out.push(character),
                }
            }
            out.push_str(" |");
        }
        if is_header {
            out.push_str("\n|");
            out.push_str(&" --- |".repeat(width));
        }
    }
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
