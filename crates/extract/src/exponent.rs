//! How far a `^` or a `_` reaches, for pages and PDFs alike.

/// Whether raised or lowered text needs no brackets. `2n` does: `10^2n` reads as a hundred times n.
pub(crate) fn is_one_term(text: &str) -> bool {
    let term = text.trim_start_matches(['-', '−']);
    match term.starts_with(char::is_numeric) {
        true => term.chars().all(char::is_numeric),
        false => term.chars().all(char::is_alphanumeric),
    }
}
