//! Undoes line wrapping. The document's own words tell a split word from a compound.

use rustc_hash::FxHashSet;

use super::marks;
use super::script::is_unspaced;

const HYPHENS: [char; 3] = ['-', '\u{2010}', '\u{ad}'];

/// Far more often the start of an English compound than a syllable.
const COMPOUND_HEADS: [&str; 8] = [
    "self", "non", "well", "long", "short", "high", "low", "third",
];

/// The words that a document spells out whole, as hashes.
pub(super) struct Vocabulary {
    words: FxHashSet<u64>,
    /// False for a text whose lines end in a hyphen only in compounds.
    hyphenates: bool,
}

impl Vocabulary {
    pub fn of<'t>(lines: impl Iterator<Item = &'t str>) -> Self {
        let mut words = FxHashSet::default();
        let (mut head, mut full, mut splits) = (None, 0, Vec::new());
        for line in lines {
            let mut whole = line.split(' ');
            if let Some(head) = head {
                let tail = whole.next().unwrap_or_default();
                splits.push(hash(&[head, letters(tail)]));
            }
            for word in whole.filter(|word| word.len() > 2 && !word.ends_with(HYPHENS)) {
                words.insert(hash(&[letters(word)]));
            }
            head = ends_hyphenated(line).then(|| letters(line.rsplit(' ').next().unwrap_or(line)));
            full += usize::from(line.len() > 15);
        }
        let proven = splits.iter().filter(|word| words.contains(word)).count();
        Self {
            words,
            hyphenates: proven * 8 > splits.len() || (splits.len() > 1 && splits.len() * 12 > full),
        }
    }

    /// Appends `line` to the `text` that it continues.
    pub fn join(&self, text: &mut String, line: &str) {
        let line = marks::bridge(text, line);
        let mut ending = text.chars().rev();
        match (ending.next(), ending.next(), line.chars().next()) {
            (None, ..) => {}
            (Some('\u{ad}'), ..) => drop(text.pop()),
            (Some('-' | '\u{2010}'), Some(before), Some(_)) if before != ' ' => {
                let stem = text.trim_end_matches(HYPHENS);
                let head = stem
                    .rsplit(|c: char| !c.is_alphabetic() && c != '-')
                    .next()
                    .unwrap_or_default();
                let tail = line
                    .split(|c: char| !c.is_alphabetic())
                    .next()
                    .unwrap_or_default();
                if is_address(last_word(stem)) {
                    // Its hyphens are its own.
                } else if self.is_split_word(head, tail) {
                    text.truncate(stem.len());
                } else if ["and", "or", "und", "oder"].contains(&tail) {
                    text.push(' ');
                }
            }
            (Some(last), _, Some(first)) if is_unspaced(last) && is_unspaced(first) => {}
            (Some('/' | '.' | ':' | '_' | '=' | '?'), _, Some(first))
                if !first.is_uppercase() && ends_in_address(text, line) => {}
            _ => text.push(' '),
        }
        text.push_str(line);
    }

    fn is_split_word(&self, head: &str, tail: &str) -> bool {
        let knows = |parts: &[&str]| self.words.contains(&hash(parts));
        if head.is_empty() || tail.is_empty() {
            return false;
        }
        knows(&[head, tail])
            || (self.hyphenates
                && tail.starts_with(char::is_lowercase)
                && head.ends_with(char::is_lowercase)
                && !COMPOUND_HEADS.contains(&head.to_lowercase().as_str())
                && !head.contains('-')
                && !knows(&[head, "-", tail])
                && !(knows(&[head]) && knows(&[tail])))
    }
}

fn letters(word: &str) -> &str {
    word.trim_matches(|c: char| !c.is_alphabetic())
}

fn last_word(text: &str) -> &str {
    const MAX_LOOK_BACK: usize = 256;
    let recent = &text[text.floor_char_boundary(text.len().saturating_sub(MAX_LOOK_BACK))..];
    recent.rsplit(' ').next().unwrap_or_default()
}

fn is_address(word: &str) -> bool {
    word.contains("://") || word.contains("www.")
}

/// Whether `text` ends in a URL that `line` goes on with.
fn ends_in_address(text: &str, line: &str) -> bool {
    let last = last_word(text);
    let first = line.split(' ').next().unwrap_or_default();
    (last.contains("://") && first.trim_end_matches('.').contains(['/', '.', '_', '=']))
        || (last.ends_with(':') && first.starts_with("//"))
}

/// Whether a line ends in the middle of a word.
pub(super) fn ends_hyphenated(line: &str) -> bool {
    marks::trim(line)
        .strip_suffix(HYPHENS)
        .is_some_and(|stem| stem.ends_with(char::is_alphabetic))
}

/// FNV-1a, blind to ASCII case and to where the parts meet.
fn hash(parts: &[&str]) -> u64 {
    parts
        .iter()
        .flat_map(|part| part.bytes())
        .fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
            (hash ^ u64::from(byte.to_ascii_lowercase())).wrapping_mul(0x100_0000_01b3)
        })
}

/// Shortens the rows of dots in a table of contents, and a form's rules and blanks.
pub(super) fn without_leaders(mut line: String) -> String {
    for (leader, short) in [
        (".....", "…"),
        (". . . . .", "…"),
        ("_____", "___"),
        ("----------", "---"),
    ] {
        if !line.contains(&leader[..3]) {
            continue;
        }
        let mut shortened = String::new();
        let mut rest = line.as_str();
        while let Some((before, after)) = rest.split_once(leader) {
            shortened.extend([before.trim_end(), " ", short, " "]);
            rest = after.trim_start_matches(|c| c == ' ' || leader.starts_with(c));
        }
        line = (shortened + rest).trim().to_owned();
    }
    line
}
