//! What becomes of the blocks that the scorer doubts. The scores are given, so no model decides.

use fetch_guard_extract::Extracted;
use fetch_guard_extract::training::Sample;

use super::{paragraphs, repeat, themed};
use crate::{URL, assert_text, has_note};

const NEWS: &str = r#"<script type=application/ld+json>{"@type": "NewsArticle"}</script>"#;

/// Blocks with the word "Doubted" get `score`, the site's frame nearly none, and the rest nearly all.
fn with_score(score: f32, content: &str) -> Extracted {
    let sample = Sample::new(&themed(content), URL);
    let scores = Vec::from_iter(sample.blocks().0.iter().map(|text| match () {
        () if text.contains("Doubted") => score,
        () if super::CLUTTER.iter().any(|word| text.contains(word)) => 0.01,
        () => 0.98,
    }));
    sample.convert(&scores)
}

fn doubted(n: usize) -> String {
    format!(
        "<p>Doubted text {n} tells how the ferry ran late all week, because the channel had silted \
         up and the dredger was away at another port for its yearly repairs.</p>"
    )
}

fn story(after: &str) -> String {
    format!(
        "<h1>Gates</h1><div class=text>{}</div>{after}",
        paragraphs(1, 8)
    )
}

#[test]
fn a_text_goes_on_to_its_last_paragraph() {
    let text = format!(
        "<h1>Gates</h1><div class=text>{}{}</div>",
        paragraphs(1, 8),
        doubted(1)
    );
    assert_text(&with_score(0.3, &text), &["Doubted"], &[]);
    assert_text(&with_score(0.1, &text), &[], &["Doubted"]);
}

#[test]
fn footnotes_and_answers_stay_with_a_text() {
    for (class, stays) in [("footnotes", true), ("faq", true), ("more", false)] {
        let page = with_score(
            0.3,
            &story(&format!("<div class={class}>{}</div>", repeat(2, doubted))),
        );
        assert_eq!(page.text.contains("Doubted text 2"), stays, "{class}");
    }
}

#[test]
fn a_listing_keeps_what_an_article_would_drop() {
    for (kind, stays) in [("website", true), ("article", false)] {
        let more = format!(
            "<meta property=og:type content={kind}><div class=more>{}</div>",
            repeat(2, doubted)
        );
        assert_eq!(
            with_score(0.48, &story(&more)).text.contains("Doubted"),
            stays,
            "{kind}"
        );
    }
}

#[test]
fn teasers_and_boxes_after_a_story_go() {
    let teasers = repeat(3, |n| {
        format!(
            "<div class=card><h3><a href=/n/{n}>Doubted headline of story {n}</a></h3>{}</div>",
            doubted(n)
        )
    });
    let boxed = |class| format!("<div class={class}>{}</div>", repeat(2, doubted));
    for after in [
        format!("<div>{teasers}</div>"),
        boxed("author-bio"),
        boxed("newsletter"),
    ] {
        assert_text(&with_score(0.8, &story(&after)), &["Doubted"], &[]);
        assert_text(
            &with_score(0.8, &story(&(after + NEWS))),
            &["On day 18"],
            &["Doubted"],
        );
    }
}

#[test]
fn doubtful_prose_apart_from_the_text_goes_with_a_note() {
    let prose = format!("<div class=more>{}</div>", repeat(2, doubted));
    let links = repeat(30, |n| format!("<li><a href=/{n}>Department of {n}</a>"));
    assert_text(&with_score(0.66, &story(&prose)), &["Doubted"], &[]);
    for html in [
        story(&format!("<ul>{links}</ul>{prose}")),
        prose.clone() + &story(""),
    ] {
        let page = with_score(0.66, &html);
        assert_text(&page, &["On day 11", "On day 18"], &["Doubted"]);
        assert!(has_note(&page, "Left out"));
    }
}

#[test]
fn a_thread_ends_with_its_last_post() {
    let posts = repeat(3, |n| {
        format!(
            "<div class=post><a href=/u/{n}>member{n}</a> <time>{n} days ago</time><div class=text>{}</div></div>",
            paragraphs(n, 2)
        )
    });
    let unsigned = format!(
        "<div class=post><div class=text>{}</div></div>",
        paragraphs(9, 2)
    );
    let html = format!(
        "<div class=notice>{}</div><h1>Stuck</h1><div class=posts>{posts}</div><div class=posts>{unsigned}</div>\
         <div class=others>{}</div>",
        doubted(1),
        repeat(2, doubted).replace("text", "topic")
    );
    assert_text(
        &with_score(0.9, &html),
        &["**member3**", "On day 32", "On day 92"],
        &["Doubted"],
    );
}

#[test]
fn a_row_of_posts_without_authors_loses_none() {
    let post = |text: String| {
        format!("<div class=post><div class=number>#</div><div class=text>{text}</div></div>")
    };
    let posts =
        repeat(4, |n| post(paragraphs(n, 5))) + &post("<p>Doubted, but it works.</p>".into());
    assert_text(
        &with_score(0.02, &format!("<h1>Stuck</h1><div>{posts}</div>")),
        &["On day 45", "Doubted"],
        &[],
    );
}

#[test]
fn a_long_drop_down_goes_and_a_short_one_stays() {
    for (count, stays) in [(4, true), (60, false)] {
        let options = repeat(count, |n| format!("<option>Doubted size {n}"));
        let page = with_score(
            0.95,
            &story(&format!("<div><select>{options}</select></div>")),
        );
        assert_eq!(page.text.contains("Doubted"), stays, "{count}");
    }
}

#[test]
fn a_gallery_gives_each_caption_once() {
    let figures = repeat(2, |n| {
        format!(
            "<figure><img src={n}.png><figcaption>The lower gate as seen from pier {n}</figcaption></figure>"
        )
    });
    let page = with_score(
        0.9,
        &story(&format!(
            "{NEWS}<div>{figures}</div><div class=large>{figures}</div>"
        )),
    );
    assert_eq!(page.text.matches("from pier").count(), 2);
}
