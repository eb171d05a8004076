//! Scores the title, first author and date that a tool wrote as `<id>.json`.

use std::fs;
use std::path::Path;

use serde_json::Value;

use super::corpus::{Scores, Truth};

/// Adds `title`, `author` and `published`: for each, the share of the labelled pages that match.
pub fn score(truth: &Truth, output: &Path, scores: &mut Scores) {
    let found = |id: &str| {
        let json = fs::read(output.join(format!("{id}.json"))).ok()?;
        serde_json::from_slice::<Value>(&json).ok()
    };
    let mut share = |field: &str, label: &str, matches: fn(&str, &str) -> bool| {
        let verdicts = truth.iter().filter_map(|(id, labels)| {
            let wanted = labels.pointer(label)?.as_str()?;
            let found = found(id).unwrap_or_default();
            Some(
                found[field]
                    .as_str()
                    .is_some_and(|found| matches(found, wanted)),
            )
        });
        let verdicts: Vec<bool> = verdicts.collect();
        let right = verdicts.iter().filter(|&&right| right).count();
        scores.set(field, right as f64 / verdicts.len() as f64);
    };
    share("title", "/title", same_letters);
    share("author", "/authors/0", is_first_author);
    share("published", "/published", |found, day| {
        found.get(..10) == day.get(..10)
    });
}

/// Case, spacing and punctuation aside.
fn same_letters(a: &str, b: &str) -> bool {
    let letters = |text: &str| {
        text.to_lowercase()
            .replace(|ch: char| !ch.is_alphanumeric(), "")
    };
    letters(a) == letters(b)
}

/// Tools join several authors with commas or semicolons, and a name may hold a comma too.
fn is_first_author(found: &str, wanted: &str) -> bool {
    let ends = found.match_indices([',', ';']).map(|(at, _)| at);
    ends.chain([found.len()])
        .any(|end| same_letters(&found[..end], wanted))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_whole_first_name_of_a_list_counts() {
        assert!(is_first_author("NEWS DESK; Wire", "News Desk"));
        assert!(is_first_author("Desk, Night, Wire", "Desk, Night"));
        assert!(!is_first_author("Wire, News Desk", "News Desk"));
        assert!(!is_first_author("By News Desk", "News Desk"));
    }
}
