//! Printing outside text without letting it drive a terminal.

use std::borrow::Cow;
use std::io::{self, IsTerminal, Write};

use anyhow::{Context, Result};
use fetch_guard_agent::Progress;

/// Writes content. A pipe or a file gets it exactly, and a reader that leaves early is no error.
pub fn print(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    let written = match stdout.is_terminal() {
        true => writeln!(
            stdout,
            "{}",
            harmless(text.strip_suffix('\n').unwrap_or(text))
        ),
        false => stdout.write_all(text.as_bytes()),
    };
    match written.and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(error).context("Could not write the output")
        }
        _ => Ok(()),
    }
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print(&(serde_json::to_string(value).context("Could not write JSON")? + "\n"))
}

/// Writes a message to standard error.
pub fn say(message: &str) {
    let _ = io::stderr().write_all(format!("fetch-guard: {}\n", harmless(message)).as_bytes());
}

/// Prints a page, and says what else there is to know.
pub fn print_page(
    content: &str,
    notes: &[String],
    next_index: Option<usize>,
    total_length: usize,
) -> Result<()> {
    print(content)?;
    notes.iter().for_each(|note| say(note));
    match next_index {
        Some(next) => say(&format!(
            "The text has {total_length} characters. Continue with --start-index {next}"
        )),
        None if content.is_empty() => say(&format!(
            "Nothing to print: the text has {total_length} characters."
        )),
        None => {}
    }
    Ok(())
}

/// Spells out control characters as JSON would, so JSON stays valid too.
fn harmless(text: &str) -> Cow<'_, str> {
    let is_harmful = |character: char| character.is_control() && !matches!(character, '\n' | '\t');
    if !text.contains(is_harmful) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for character in text.replace("\r\n", "\n").chars() {
        match is_harmful(character) {
            true => shown += &format!("\\u{:04x}", u32::from(character)),
            false => shown.push(character),
        }
    }
    shown.into()
}

/// One line on a terminal that shows how a slow call is doing, and is wiped when dropped.
#[derive(Default)]
pub struct ProgressLine {
    shown: bool,
}

impl ProgressLine {
    pub fn show(&mut self, progress: Progress) {
        if io::stderr().is_terminal() {
            self.shown = true;
            let _ = write!(io::stderr(), "\r{}\x1b[K", progress.describe());
        }
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        if self.shown {
            let _ = write!(io::stderr(), "\r\x1b[K");
        }
    }
}

#[test]
fn control_characters_are_spelled_out() {
    assert_eq!(
        harmless("a\x1b]0;b\x07\u{9b}c\rd\r\n\te"),
        "a\\u001b]0;b\\u0007\\u009bc\\u000dd\n\te"
    );
}
