//! Putting other people's words in a message.

/// An error and its sources, outermost first. `io::Error` hides what it wraps from `source`.
pub fn causes<'a>(
    error: &'a (dyn std::error::Error + 'static),
) -> impl Iterator<Item = &'a (dyn std::error::Error + 'static)> {
    std::iter::successors(Some(error), |&error| {
        match error.downcast_ref::<std::io::Error>() {
            Some(error) => error.get_ref().map(|inner| inner as _),
            None => error.source(),
        }
    })
}

/// Quoted, since a server can put words of its own in it.
pub fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    quote(&causes(error).last().unwrap_or(error).to_string())
}

/// Makes outside text safe to quote in a message: one short line that cannot pass for a notice.
pub fn quote(text: &str) -> String {
    const MAX_CHARACTERS: usize = 200;
    let mut quoted = String::new();
    for (count, character) in text.chars().enumerate() {
        match character {
            _ if count == MAX_CHARACTERS => return quoted + "…",
            '<' => quoted.push_str("\\<"),
            '\\' | '"' | '\'' => quoted.push(character),
            _ if character.is_alphanumeric() => quoted.push(character),
            _ => quoted.extend(character.escape_debug()),
        }
    }
    quoted
}

#[test]
fn quoted_text_is_one_short_harmless_line() {
    assert_eq!(
        quote("a\n\x1b[2J<error>é\u{e0041}"),
        r"a\n\u{1b}[2J\<error>é\u{e0041}"
    );
    assert_eq!(quote(&"x".repeat(10_000)).chars().count(), 201);
}
