//! What is kept has its headings, lead, byline, warnings and captions, and no teasers.

use super::{CLUTTER, assert_kept_whole, paragraphs, repeat, themed};
use crate::{assert_text, main_content};

fn article(middle: &str) -> String {
    let (before, after) = (paragraphs(1, 4), paragraphs(2, 4));
    format!("<article><h1>Gates</h1><div class=text>{before}{middle}{after}</div></article>")
}

#[test]
fn the_lead_and_byline_in_a_header() {
    assert_kept_whole(&format!(
        "<article><header class=page-header><h1>Gates</h1><p class=tagline>Why the lower gate must close for a month this winter</p>\
         <div class=byline>By <a rel=author href=/staff/7>Harbour Office</a></div></header><div class=text>{}</div></article>",
        paragraphs(1, 8)
    ));
}

#[test]
fn warnings_in_asides() {
    for aside in [
        "<aside class='callout warning'><p>Never open both gates.</p></aside>",
        "<aside><strong>Warning:</strong> never open both gates.</aside>",
        "<aside role=note><h4>Achtung</h4><p>Nie beide Tore öffnen.</p></aside>",
        "<aside><p>N'ouvrez jamais les deux portes en même temps, même par basse mer.</p></aside>",
    ] {
        assert_kept_whole(&article(aside));
    }
    let last = "<aside class=caution>Never open both gates.</aside>";
    assert_kept_whole(&format!(
        "<article><h1>Gates</h1>{}{last}</article>",
        paragraphs(1, 8)
    ));
}

#[test]
fn captions_of_tables_and_figures() {
    let table = |n| format!("<table><tr><th>Lock<th>Minutes<tr><td>Number {n}<td>{n}.5</table>");
    let figures = repeat(6, |n| {
        let (table, text) = (table(n), paragraphs(n, 1));
        format!(
            "<figure>{table}<figcaption class=caption>Time to fill lock {n}</figcaption></figure>{text}\
             <figure><img src={n}.png alt='Plot {n}'><figcaption>Wear on gate {n}</figcaption></figure>\
             <div class=label>Tabelle {n}: Schleusen</div>{table}"
        )
    });
    assert_kept_whole(&article(&figures));
}

#[test]
fn the_headings_of_endpoints() {
    for heading in [
        "<header class=bar><h3><a href=#eN>GET /gates/N</a></h3></header>",
        "<div class=toolbar><div class=badge>GET</div><div class=nav-path><code>/gates/N</code></div></div>",
        "<button class=toggle><span>GET</span> <span>/gates/N</span></button>",
    ] {
        let endpoints = repeat(12, |n| {
            let heading = heading.replace('N', &n.to_string());
            format!(
                "<section class=endpoint id=e{n}>{heading}<div class=text>{}<pre>curl /gates/{n}</pre></div></section>",
                paragraphs(n, 1)
            )
        });
        assert_kept_whole(&format!("<h1>Gate API</h1>{endpoints}"));
    }
}

#[test]
fn teasers_and_adverts_go_in_any_language() {
    for (sentence, more, advert) in [
        (
            "Die Schleuse bleibt im Winter geschlossen, weil beide Tore erneuert werden. ",
            "Mehr zum Thema",
            "Anzeige",
        ),
        (
            "船闸在冬季关闭，因为两扇闸门都需要更换，工程预计持续到明年春天。",
            "相关阅读",
            "广告",
        ),
    ] {
        let text = |from: usize| {
            repeat(4, |n| {
                format!("<p>{}. {}</p>", from + n, sentence.repeat(3))
            })
        };
        let teasers = repeat(5, |n| {
            format!(
                "<div class=k><h3><a href=/2026/another-story-of-the-harbour-{n}>TEASER {n} {more}</a></h3><p>BLURB {n} {sentence}</p></div>"
            )
        });
        let page = main_content(&themed(&format!(
            "<div class=a><h1>{sentence}</h1><div class=b>{}<div class=c>{advert}</div>{}</div></div><div class=d><h2>{more}</h2>{teasers}</div>",
            text(0),
            text(4)
        )));
        assert_text(
            &page,
            &["1\\. ", "8\\. "],
            &["TEASER", "BLURB", more, advert],
        );
        assert_text(&page, &[], &CLUTTER);
        assert_eq!(page.notes, [], "teasers are no loss");
    }
}

#[test]
fn a_product_has_its_price() {
    let content = format!(
        "<meta property=og:type content=product><h1>Anchor</h1><div class=cart><div>$49.00</div><button>Add</button></div><div class=description>{}</div>",
        paragraphs(1, 6)
    );
    assert_text(
        &main_content(&themed(&content)),
        &["# Anchor\n\n$49.00\n"],
        &CLUTTER,
    );
}

#[test]
fn a_news_story_loses_its_links_to_other_stories_but_not_its_sources() {
    let lines = "<p><b>Les også:</b> <a href=/2026/dredging>Dredging starts in the outer basin</a></p>\
        <p>Source: <a href=https://example.net/survey>The survey of the lower gate and its cill</a></p>";
    let news = r#"<script type=application/ld+json>{"@type": "NewsArticle"}</script>"#;
    let page = main_content(&(themed(&article(lines)) + news));
    assert_text(
        &page,
        &["The survey of the lower gate", "On day 21"],
        &["Dredging"],
    );
}
