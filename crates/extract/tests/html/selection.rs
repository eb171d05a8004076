//! The main content of each kind of page, bare and inside a themed site.

mod doubts;
mod left_out;
mod metadata;
mod parts;
mod threads;

use crate::{assert_text, full_page, main_content};

const CLUTTER: [&str; 4] = [
    "Department",
    "We use cookies",
    "All rights reserved",
    "Corporate",
];

fn repeat(count: usize, item: impl Fn(usize) -> String) -> String {
    (1..=count).map(item).collect()
}

/// Large and varied enough for the scorer to judge it.
fn themed(content: &str) -> String {
    let menu = repeat(40, |n| {
        format!("<li class='menu-item item-{n}'><a href=/d/{n}>Department number {n}</a></li>")
    });
    let footer = repeat(30, |n| {
        format!("<li class=link-{n}><a href=/c/{n}>Corporate page {n}</a></li>")
    });
    format!(
        "<!doctype html><title>Harbour</title><header class=site-header><nav><ul class=menu>{menu}</ul></nav></header>\
         <div class=wrap><main class=site-main>{content}</main></div>\
         <footer class=site-footer><ul>{footer}</ul><p>© 2026 Harbour. All rights reserved.</p></footer>\
         <div class=cookie-banner><p>We use cookies to improve your visit. By going on, you accept them.</p></div>"
    )
}

/// Paragraphs of running text that differ from each other, and from those of any other `seed`.
fn paragraphs(seed: usize, count: usize) -> String {
    repeat(count, |n| {
        format!(
            "<p>On day {seed}{n} the crew drained the chamber, scraped the weed from its walls and measured the gap \
             under each gate. They found that the timber had worn unevenly, and ordered new planks for the spring.</p>"
        )
    })
}

/// Every piece of the content's text must come through, whatever surrounds it.
#[track_caller]
fn assert_kept_whole(content: &str) {
    let whole = full_page(content).text;
    let lines: Vec<_> = whole.lines().collect();
    assert_text(&main_content(content), &lines, &[]);
    assert_text(&main_content(&themed(content)), &lines, &CLUTTER);
}

#[test]
fn prose_beside_a_price_table() {
    let rows = repeat(8, |n| format!("<tr><td>Up to {n}0 feet<td>${n}5<td>${n}90"));
    assert_kept_whole(&format!(
        "<h1>Moorings</h1><div class=row><div class=col><p>Our moorings lie in the lee of the north wall, and \
         stay afloat at every state of the tide. Water and power are included in the price.</p></div>\
         <div class=col><table class=prices><tr><th>Length<th>Night<th>Month{rows}</table></div></div>"
    ));
}

#[test]
fn a_question_with_its_answers() {
    let answers = repeat(30, |n| {
        format!(
            "<div class=answer><div class=post-text><p>In case {n}, the pump loses its prime because air gets in at \
         the strainer. Replace the seal and test it again.</p><pre>pump --test {n}\npump --start</pre><p>That fixed number {n}.</p></div></div>"
        )
    });
    assert_kept_whole(&format!(
        "<h1>Why does my pump stop?</h1><div class=question><div class=post-text><p>It runs for a minute and \
         then stops. What should I check first?</p></div></div><div id=answers><h2>Answers</h2>{answers}</div>"
    ));
}

#[test]
fn a_changelog() {
    let releases = repeat(60, |n| {
        format!(
            "<section><h2>1.{n}.0 (2026-01-02)</h2><h3>Fixed</h3><ul><li>Crash on start <a href=/pull/{n}>#{n}</a><li>Typo in option {n}</ul></section>"
        )
    });
    assert_kept_whole(&format!("<h1>Changelog</h1>{releases}"));
}

#[test]
fn directory_listings() {
    let rows = repeat(200, |n| {
        format!("<tr><td><a href=tide-{n}.tar.gz>tide-{n}.tar.gz</a><td>2026-01-02 10:00<td>{n}K")
    });
    assert_kept_whole(&format!(
        "<h1>Index of /pub</h1><table><tr><th>Name<th>Modified<th>Size{rows}</table>"
    ));
    let items = repeat(200, |n| {
        format!("<li><a href=tide-{n}.txt>tide-{n}.txt</a>")
    });
    assert_kept_whole(&format!(
        "<h1>Directory listing for /pub</h1><ul>{items}</ul>"
    ));
    let lines = repeat(200, |n| {
        format!("<a href=tide-{n}.zip>tide-{n}.zip</a>     02-Jan-2026 10:00    {n}\n")
    });
    let listing = format!("<h1>Index of /pub/</h1><hr><pre><a href=../>../</a>\n{lines}</pre>");
    assert_kept_whole(&listing);
    assert_text(
        &main_content(&listing),
        &["\n[tide-7.zip](https://example.org/v2/a/tide-7.zip) 02-Jan-2026 10:00 7\n"],
        &[],
    );
}

#[test]
fn articles_in_other_scripts() {
    for sentence in [
        "潮の満ち引きは月と太陽の引力によって起こり、港では一日に二回水位が変わります。",
        "Приливы вызваны притяжением Луны и Солнца, и уровень воды меняется дважды в сутки. ",
        "ينشأ المد والجزر عن جاذبية القمر والشمس، ويتغير مستوى الماء مرتين في اليوم. ",
        "น้ำขึ้นน้ำลงเกิดจากแรงดึงดูดของดวงจันทร์และดวงอาทิตย์ ระดับน้ำเปลี่ยนวันละสองครั้ง ",
    ] {
        let paragraphs = repeat(12, |n| format!("<p>{n} {}</p>", sentence.repeat(n % 3 + 1)));
        assert_kept_whole(&format!("<h1>{sentence}</h1><div>{paragraphs}</div>"));
    }
}

#[test]
fn a_grid_of_products() {
    let cards = repeat(24, |n| {
        format!(
            "<div class=card><h3><a href=/p/{n}>Anchor of {n} kilograms</a></h3><div class=price>${n}9.00</div></div>"
        )
    });
    assert_kept_whole(&format!("<h1>Anchors</h1><div class=grid>{cards}</div>"));
}

#[test]
fn a_short_notice() {
    assert_kept_whole(
        "<h1>Opening hours</h1><p>Closed on Monday.</p><p>Call <a href=tel:5550100>555 0100</a></p>",
    );
}

#[test]
fn a_small_page_loses_only_its_named_clutter() {
    let html = "<nav><a href=/>Home</a></nav><h1>Lunch</h1><div class=menu><p>Soup, 4</p></div>\
        <section id=cookies><h2>Cookies</h2><p>Oat or ginger.</p></section><footer>Imprint</footer>";
    assert_eq!(
        main_content(html).text,
        "# Lunch\n\nSoup, 4\n\n## Cookies\n\nOat or ginger."
    );
}

#[test]
fn a_page_of_nothing_but_navigation_keeps_it() {
    assert_text(
        &main_content("<nav><a href=/a>Charts</a></nav><footer>Imprint</footer>"),
        &["[Charts]"],
        &[],
    );
}

#[test]
fn the_full_page_keeps_the_clutter() {
    assert_text(&full_page(&themed("<p>Text.</p>")), &CLUTTER, &[]);
}

/// Each of these would take minutes if a rule looked at all that is nested in each element.
#[test]
fn deeply_nested_parts_and_posts_give_their_text() {
    for open in [
        "<figure><figcaption>Gate N</figcaption>",
        "<aside><p>Gate N</p>",
        "<div class=comment><a href=/u/N>member</a> <time>2 days ago</time><p>Gate N</p>",
    ] {
        let nested = repeat(10_000, |n| open.replace('N', &n.to_string()));
        let page = main_content(&themed(&format!(
            "<h1>Gates</h1>{}{nested}",
            paragraphs(1, 4)
        )));
        assert_text(&page, &["On day 14"], &[]);
    }
}
