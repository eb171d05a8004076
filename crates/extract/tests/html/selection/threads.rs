//! Every post of a thread, under one line that says whose it is.

use super::{paragraphs, repeat, themed};
use crate::{assert_text, main_content};

fn said(n: usize) -> String {
    format!("Post {n} says that the paddle gear jams when nobody greases the rack.")
}

fn comment(n: usize, replies: &str) -> String {
    format!(
        "<li class=comment id=c{n}><div class=head><a href=/u/{n}>member{n}</a> <span class=score>{n} points</span> \
         <time datetime=2026-03-0{n}T10:00Z>{n} days ago</time></div><div class=text><p>{}</p></div>\
         <ul class=buttons><li><a href=/reply/{n}>reply</a><li><a href=/flag/{n}>flag</a></ul><ol>{replies}</ol></li>",
        said(n)
    )
}

fn header(n: usize) -> String {
    format!("**member{n}** · {n} days ago (2026-03-0{n}) · {n} points")
}

#[test]
fn replies_are_nested_under_their_posts() {
    let first = comment(1, &(comment(2, &comment(3, "")) + &comment(4, "")));
    let thread = format!("<h1>Stuck</h1><ol>{first}{}</ol>", comment(5, ""));
    let posts = [
        ("", "", 1),
        ("- ", "  ", 2),
        ("  - ", "    ", 3),
        ("- ", "  ", 4),
        ("", "", 5),
    ];
    let posts =
        posts.map(|(marker, indent, n)| format!("{marker}{}\n\n{indent}{}", header(n), said(n)));
    for html in [themed(&thread), thread] {
        let page = main_content(&html);
        assert_eq!(
            page.text.replace("\n\n", "\n"),
            format!("# Stuck\n{}", posts.join("\n")).replace("\n\n", "\n")
        );
        assert_eq!(page.notes, []);
        let anchor = page
            .anchors
            .iter()
            .find(|anchor| anchor.id == "c5")
            .unwrap();
        assert!(page.text[anchor.offset..].starts_with(&header(5)));
    }
}

#[test]
fn flat_rows_are_nested_by_their_indent() {
    let rows = [0, 1, 2, 0].iter().zip(1..).map(|(indent, n)| {
        format!(
            "<tr class=row id={n}><td><table><tr><td indent={indent}><td><div><a href=user?id={n}>member{n}</a> \
             <span class=age>{n} hours ago</span></div><div class=comment>{}</div></table>",
            said(n)
        )
    });
    let page = main_content(&themed(&format!(
        "<h1>Stuck</h1><table><tr><td><table><tr><td>by <a href=user?id=0>member0</a> 9 hours ago</table><table>{}</table></table>",
        String::from_iter(rows)
    )));
    assert_text(
        &page,
        &[
            "\n**member1** · 1 hours ago",
            "\n- **member2**",
            "\n  - **member3**",
            "\n**member4**",
            &said(3),
        ],
        &[],
    );
}

#[test]
fn answers_have_their_scores_and_the_accepted_mark() {
    let answers = repeat(4, |n| {
        let class = if n == 2 {
            "answer accepted-answer"
        } else {
            "answer"
        };
        format!(
            "<div class='{class}'><div class=votes><button>Up</button><div class=vote-count>{n}0</div></div>\
             <div class=post-text><p>{}</p><pre>grease --rack {n}\n  --twice</pre></div>\
             <div class=card><div>edited <span class=date>9 May 2026</span></div><div>answered <span class=date>{n} March 2026</span></div>\
             <a href=/users/{n}>member{n}</a> <span class=reputation-score>900</span></div></div>",
            said(n)
        )
    });
    let page = main_content(&themed(&format!(
        "<h1>Stuck</h1><div class=question><div class=post-text>{}</div></div>{answers}",
        paragraphs(1, 2)
    )));
    let accepted = format!(
        "**member2** · 2 March 2026 · score 20 · accepted answer\n\n{}\n\n```\ngrease --rack 2\n  --twice\n```",
        said(2)
    );
    assert_text(
        &page,
        &[
            "On day 12",
            "**member1** · 1 March 2026 · score 10\n",
            &accepted,
            &said(4),
        ],
        &["900", "Up", "May"],
    );
}

#[test]
fn a_forum_keeps_short_posts_and_quotes_but_no_profiles() {
    let posts = repeat(40, |n| {
        let text = match n {
            7 => "+1".to_owned(),
            8 => "<blockquote><a href=/member.php?u=7>member7</a> wrote: +1</blockquote>同意。"
                .to_owned(),
            _ => said(n),
        };
        format!(
            "<div class=post id=p{n}><dl class=profile><dt><a href=/member.php?u={n}>member{n}</a><dd>Posts: {n}00<dd>Joined: 2 May 2019</dl>\
             <div class=main><p class=meta>2026-03-04 10:{n:02}</p><div class=content>{text}</div><div class=signature>Fair winds from berth {n}</div></div></div>"
        )
    });
    let page = main_content(&themed(&format!("<h1>Stuck</h1>{posts}")));
    assert_eq!(page.text.matches("** · 2026-03-04 10:").count(), 40);
    assert_text(
        &page,
        &[
            "10:07\n\n+1",
            "**member8** · 2026-03-04 10:08\n\n> [member7]",
            "同意。",
            &said(40),
        ],
        &["Joined", "2019", "Posts:", "Fair winds"],
    );
}

#[test]
fn a_reply_too_deep_to_indent_names_whom_it_answers() {
    let thread = (1..=300)
        .rev()
        .fold(String::new(), |replies, n| comment(n, &replies));
    let page = main_content(&format!("<h1>Stuck</h1><ol>{thread}</ol>"));
    assert_text(
        &page,
        &["points · to member19\n", &said(1), &said(300)],
        &[&" ".repeat(20)],
    );
}

#[test]
fn markup_that_names_nothing_is_known_by_its_nesting() {
    let post = |n: usize, replies: &str| {
        format!(
            "<details open><summary><b>member{n}</b> <i>{n} Punkte</i> · vor 2 Stunden</summary><p>{}</p>{replies}</details>",
            said(n)
        )
    };
    let page = main_content(&themed(&format!(
        "<h1>Stuck</h1>{}{}{}",
        paragraphs(1, 1),
        post(1, &post(2, "")),
        post(3, "")
    )));
    assert_text(
        &page,
        &[
            "\n- **member2** · vor 2 Stunden · 2 Punkte\n",
            &said(2),
            "\n**member3**",
        ],
        &[],
    );
}

#[test]
fn the_first_comment_gives_the_page_no_author_or_date() {
    let page = main_content(&format!("<h1>Gates</h1>{}{}", paragraphs(1, 1), comments()));
    assert_eq!((page.author, page.published), (None, None));
}

#[test]
fn teasers_with_authors_are_no_thread() {
    let teasers = repeat(8, |n| {
        format!(
            "<article class=post><h2><a href=/story/{n}>Story number {n} of the harbour</a></h2>\
             <p><a href=/author/{n}>member{n}</a> <time>{n} March 2026</time></p><p>{}</p></article>",
            said(n)
        )
    });
    let page = main_content(&format!("<h1>News</h1>{teasers}"));
    assert_text(&page, &["## [Story number 8"], &["**member"]);
    assert_eq!((page.author, page.published), (None, None));
}

pub(super) fn comments() -> String {
    format!(
        "<section id=comments><h2>Nine \"comments\"</h2><ol>{}</ol></section>",
        repeat(9, |n| comment(n, ""))
    )
}
