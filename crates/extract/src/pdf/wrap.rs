//! Undoes line wrapping. The document's own words tell a split word from a compound.

use rustc_hash::FxHashSet;

use super::script::is_unspaced;

const HYPHENS: [char; 3] = ['-', '\u{2010}', '\u{ad}'];

/// Far more often the start of an English compound than a syllable.
const COMPOUND_HEADS: [&str; 8] = [
    "self", "non", "well", "long", "short", "high", "low", "third",
];

/// The words that a document spells out whole, as hashes.
pub(super) struct Vocabulary {
    words: FxHashSet<u64>,
    /// False for a long text whose lines so seldom end in a hyphen that it splits no words.
    hyphenates: bool,
}

impl Vocabulary {
    pub fn of<'t>(lines: impl Iterator<Item = &'t str>) -> Self {
        let mut words = FxHashSet::default();
        let (mut continues, mut full, mut hyphenated) = (false, 0, 0);
        for line in lines {
            let whole = line.split(' ').skip(usize::from(continues));
            for word in whole.filter(|word| word.len() > 2 && !word.ends_with(HYPHENS)) {
                words.insert(hash(&[word.trim_matches(|c: char| !c.is_alphabetic())]));
            }
            continues = line.ends_with(HYPHENS);
            full += usize::from(line.len() > 30);
            hyphenated += usize::from(continues);
        }
        Self {
            words,
            hyphenates: full < 100 || hyphenated * 80 > full,
        }
    }

    /// Appends `line` to the `text` that it continues.
    pub fn join(&self, text: &mut String, line: &str) {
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
                if self.is_split_word(head, tail) {
                    text.truncate(stem.len());
                } else if ["and", "or", "und", "oder"].contains(&tail) {
                    text.push(' ');
                }
            }
            (Some(last), _, Some(first)) if is_unspaced(last) && is_unspaced(first) => {}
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

/// Whether a line ends in the middle of a word.
pub(super) fn ends_hyphenated(line: &str) -> bool {
    line.strip_suffix(HYPHENS)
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
