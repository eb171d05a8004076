//! The terms that a query and a passage are compared by.

/// Calls `each` with every term of `text`, in order.
///
/// A term is a word in lower case, less a common English ending. In scripts that put no space
/// between words, each character is a term, and matching runs of them makes up the words.
pub(super) fn for_each_term(text: &str, mut each: impl FnMut(&str)) {
    let mut word = String::new();
    for character in text.chars().chain([' ']) {
        if character.is_ascii_alphanumeric() {
            word.push(character.to_ascii_lowercase());
        } else if !character.is_ascii() && character.is_alphanumeric() && !is_unspaced(character) {
            word.extend(character.to_lowercase());
        } else {
            if !word.is_empty() {
                each(stem(&word));
                word.clear();
            }
            if is_unspaced(character) {
                each(character.encode_utf8(&mut [0; 4]));
            }
        }
    }
}

/// Thai, Lao, Myanmar, Khmer, kana and Han; and Hangul, whose particles join their nouns.
fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{20000}'..='\u{3ffff}')
}

fn stem(word: &str) -> &str {
    let without = |ending: &&str| {
        word.strip_suffix(ending)
            .filter(|stem| stem.len() >= 3 && (*ending != "s" || !stem.ends_with('s')))
    };
    ["ing", "ies", "ied", "ed", "es", "s", "e", "y"]
        .iter()
        .find_map(without)
        .unwrap_or(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn terms(text: &str) -> Vec<String> {
        let mut terms = Vec::new();
        for_each_term(text, |term| terms.push(term.into()));
        terms
    }

    #[test]
    fn forms_of_a_word_meet() {
        assert_eq!(
            terms("Caches, RETRIES; class_names"),
            terms("caching retry classes name")
        );
        assert_eq!(terms("Größe 東京x"), ["größ", "東", "京", "x"]);
    }
}
