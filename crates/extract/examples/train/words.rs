//! Words as the corpus's metric counts them.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

/// A hash of a word in lower case.
pub type Word = u64;

pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{E00}'..='\u{E7F}' | '\u{3040}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}')
}

/// In scripts that leave no spaces, each character is a word.
pub fn words(text: &str) -> Vec<Word> {
    let text = text.to_lowercase();
    let runs = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    let words = runs.flat_map(|run| run.split_inclusive(is_unspaced));
    words.map(|word| FxBuildHasher.hash_one(word)).collect()
}

/// Passages are found by their letters alone, since markup may split a word.
pub fn letters(text: &str) -> String {
    let mut letters = text.to_lowercase();
    letters.retain(char::is_alphanumeric);
    letters
}
