//! Who a page says wrote it.

use serde_json::Value;

use super::{Metadata, decoded, json_ld, line};

const MAX_AUTHORS: usize = 8;
const MAX_NAME_CHARS: usize = 60;

const PLACEHOLDERS: [&str; 5] = ["undefined", "null", "none", "unknown", "author"];

/// What a byline starts with, in lower case.
const LEAD_INS: &str = "written by |articles by |posted by |words by |story by |by |by:|author:|von |autor:|autorin:|text:|\
    par |auteur :|por |di |door |av |af |автор:|作者：|作者:|撰文：|文/|文／|文｜|记者：|記者：";

impl Metadata {
    /// The authors that the page declares, joined by commas.
    pub fn author(&self) -> Option<String> {
        let of_thing = |thing: &Value| {
            let authors = &thing["author"];
            let authors = authors
                .as_array()
                .map_or(std::slice::from_ref(authors), Vec::as_slice);
            join(
                authors
                    .iter()
                    .take(MAX_AUTHORS)
                    .filter_map(|author| self.name_of(author)),
            )
        };
        let names = [
            "citation_author",
            "author",
            "article:author",
            "dc.creator",
            "dcterms.creator",
            "parsely-author",
            "sailthru.author",
            "byl",
            "itemprop:author",
        ];
        let of_tags =
            |name: &'static str| {
                // Catalogues put the family name first.
                let is_inverted = name.starts_with("citation") || name.starts_with("dc");
                join(self.values(name).take(MAX_AUTHORS).map(
                    |author| match author.split_once(", ") {
                        Some((family, given)) if is_inverted && !given.contains(',') => {
                            format!("{given} {family}")
                        }
                        _ => author.to_owned(),
                    },
                ))
            };
        let declared = self.own_things().find_map(of_thing);
        declared.or_else(|| names.into_iter().find_map(of_tags))
    }

    /// An author is a name, an object with one, or a reference to such an object.
    fn name_of(&self, author: &Value) -> Option<String> {
        let is_meant = |thing: &&Value| author["@id"].is_string() && thing["@id"] == author["@id"];
        let named = || {
            self.things
                .iter()
                .filter(is_meant)
                .find_map(|thing| json_ld::text(&thing["name"]))
        };
        json_ld::text(author)
            .or_else(|| json_ld::text(&author["name"]))
            .or_else(named)
    }
}

fn join(authors: impl Iterator<Item = String>) -> Option<String> {
    let mut names: Vec<String> = Vec::new();
    for name in authors.filter_map(|author| clean_name(&author)) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    (!names.is_empty()).then(|| line(&names.join(", ")))
}

/// The rest of a text that starts as a byline does.
pub(in crate::html) fn after_by(text: &str) -> Option<&str> {
    LEAD_INS.split('|').find_map(|lead_in| {
        let (start, rest) = text.split_at_checked(lead_in.len())?;
        (start.eq_ignore_ascii_case(lead_in)
            || !start.is_ascii() && start.to_lowercase() == lead_in)
            .then_some(rest.trim_start())
    })
}

/// One name or several, without what surrounds them. An address or a number is no name.
pub(in crate::html) fn clean_name(text: &str) -> Option<String> {
    let text = decoded(text);
    // "Di Maria" and "Von Miller" are names.
    let is_lead_in = |rest: &&str| rest.contains(' ') || !text.starts_with(['D', 'V']);
    let mut name = after_by(&text).filter(is_lead_in).unwrap_or(&text);
    for end in [
        "|", " (", "（", " - ", " – ", "·", "•", "http", " on ", " am ",
    ] {
        name = name.split(end).next().unwrap_or_default();
    }
    let is_list = name.contains([' ', ','])
        && name
            .split(" and ")
            .flat_map(|part| part.split(" und "))
            .all(|part| part.trim().contains(' '));
    let name = if is_list {
        name.replace(" and ", ", ").replace(" und ", ", ")
    } else {
        name.to_owned()
    };
    // What follows a name and is too long for another says who that is.
    let is_short =
        |part: &&str| part.chars().count() <= MAX_NAME_CHARS && part.split(' ').count() <= 6;
    let parts = name
        .split([',', '、'])
        .map(|part| part.trim_matches([' ', ':', ';', '/', '"']));
    let is_name = |part: &&str| {
        part.contains(char::is_alphabetic)
            && !part.contains(['/', '{', '<', '='])
            && !PLACEHOLDERS
                .iter()
                .any(|word| part.eq_ignore_ascii_case(word))
    };
    let parts = parts
        .take_while(is_short)
        .take_while(is_name)
        .take(MAX_AUTHORS)
        .enumerate();
    let names = Vec::from_iter(parts.map_while(|(place, part)| {
        (place == 0 || !part.starts_with(char::is_lowercase)).then_some(part)
    }));
    (!names.is_empty()).then(|| names.join(", "))
}
