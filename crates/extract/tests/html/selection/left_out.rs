//! The note that says how much prose was left out.

use fetch_guard_extract::Note;

use super::threads::comments;
use super::{paragraphs, themed};
use crate::{assert_text, full_page, main_content};

fn article(after: &str) -> String {
    let content = format!(
        "<article><h1>Gates</h1>{}</article>{after}",
        paragraphs(1, 8)
    );
    themed(&content).replace("<title>", "<meta property=og:type content=article><title>")
}

#[test]
fn the_comments_on_an_article_go_whole_and_are_counted() {
    let html = article(&comments());
    let page = main_content(&html);
    assert_text(&page, &["On day 18"], &["Post ", "member", "Nine"]);
    let note = Note::LeftOut {
        characters: 9 * "Post 1 says that the paddle gear jams when nobody greases the rack.".len(),
        headings: vec!["Nine 'comments'".into()],
    };
    assert_eq!(page.notes, [note]);
    assert_eq!(full_page(&html).notes, []);
}

#[test]
fn menus_footers_and_cookie_notices_are_no_loss() {
    let html = article("").replace("</footer>", &format!("{}</footer>", paragraphs(2, 3)));
    let page = main_content(&html);
    assert_text(&page, &["On day 18"], &["On day 21"]);
    assert_eq!(page.notes, []);
}

#[test]
fn a_long_heading_is_cut() {
    let page = main_content(&article(&comments().replace("Nine", &"Nine\n".repeat(40))));
    let [Note::LeftOut { headings, .. }] = &page.notes[..] else {
        panic!("{:?}", page.notes);
    };
    assert_eq!(headings, &["Nine ".repeat(12) + "…"]);
}
