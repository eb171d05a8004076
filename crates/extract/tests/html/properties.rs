//! Seeded random pages.

use pulldown_cmark::{Event, Options, Parser, TagEnd};

use crate::{convert, full_page, main_content};

fn soup(random: &mut fastrand::Rng, pieces: &[&str], max: usize) -> String {
    (0..random.usize(1..max))
        .map(|_| pieces[random.usize(..pieces.len())])
        .collect()
}

#[test]
fn a_markdown_reader_gets_back_the_text_of_the_page() {
    let text = [
        "a", "é", "1", " ", " ", "*", "_", "`", "~", "[", "]", "(", ")", "!", "#", "-", "+", ".",
        ":", "=", "|", "&lt;", "&gt;", "&amp;", "amp;",
    ];
    let tags = [
        "<b>",
        "</b>",
        "<i>",
        "</i>",
        "<code>",
        "</code>",
        "<a href=/x>",
        "</a>",
        "<br>",
        "<p>",
        "<li>",
        "<h2>",
        "<blockquote>",
    ];
    let pieces = [&text[..], &tags[..]].concat();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let html = soup(&mut random, &pieces, 14);
        let untagged = tags
            .iter()
            .fold(html.clone(), |html, tag| html.replace(tag, " "));
        let shown = untagged
            .replace("&lt;", "<")
            .replace("&gt;", ">")
            .replace("&amp;", "&");
        let markdown = full_page(&html).text;
        let mut read = String::new();
        for event in Parser::new_ext(
            &markdown,
            Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH,
        ) {
            match event {
                Event::Text(text) | Event::Code(text) => read.push_str(&text),
                Event::End(TagEnd::Image) => read.push_str("an image"),
                _ => {}
            }
        }
        assert_eq!(
            read.replace([' ', '\n'], ""),
            shown.replace(' ', ""),
            "{html} became {markdown}"
        );
    }
}

#[test]
fn any_markup_gives_offsets_inside_its_text() {
    let pieces = [
        "word ",
        "é",
        "\n",
        "\r",
        "&#0;",
        "<",
        "&",
        "$",
        "\\(",
        "\\)",
        "<table>",
        "</table>",
        "<tr>",
        "<td id=c>",
        "<caption>",
        "<b id=b>",
        "</b>",
        "<a href=x name=n>",
        "</a>",
        "<div class=a>",
        "</div>",
        "<p hidden>",
        "<h1>",
        "</h1>",
        "<ul>",
        "<li>",
        "</ul>",
        "<pre>",
        "</pre>",
        "<svg>",
        "<math>",
        "<mi>",
        "<![CDATA[",
        "<select>",
        "<template id=B:0>",
        "</template>",
        "<div id=S:0>",
        "<style>",
        ".a{",
        "}",
        "</style>",
        "<script>",
        "</script>",
        "<!--",
        "-->",
        "<noscript>",
        "</noscript>",
        "<frameset>",
        "<body>",
        "<img alt=a>",
        "<span class=katex>",
        "# ",
        "<i class=fa-check></i>",
        "<i class=fa-times></i>",
        "<div role=row>",
        "<span role=cell aria-hidden=true>1",
        "<sup>",
        "</sup>",
        "<s>",
        "<ol type=a>",
        "<figure>",
        "<figcaption>",
        "<iframe srcdoc=a></iframe>",
        "> ",
        "\u{202E}",
        "```",
    ];
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..5000 {
        let body = soup(&mut random, &pieces, 40);
        let as_markdown = convert(&body, "text/markdown", Default::default());
        for page in [main_content(&format!("<html>{body}")), as_markdown] {
            let anchors: Vec<_> = page.anchors.iter().map(|anchor| anchor.offset).collect();
            let headings: Vec<_> = page.headings.iter().map(|heading| heading.offset).collect();
            for offsets in [anchors, headings] {
                assert!(offsets.is_sorted(), "{body:?}");
                assert!(
                    offsets
                        .iter()
                        .all(|&at| at < page.text.len() && page.text.is_char_boundary(at)),
                    "{body:?}"
                );
            }
        }
    }
}

#[test]
fn other_ways_of_saving_a_page_give_the_same_text() {
    let html = "<!doctype html>\n<title>1</title>\n<ul>\n<li>2\n<li hidden>3\n</ul>\n<pre>\n4\n 5</pre>\n<p style='display:none'>6";
    let expected = main_content(html);
    assert_eq!(expected.text, "# 1\n\n- 2\n\n```\n4\n 5\n```");
    for saved in [
        html.replace('\n', "\r\n"),
        html.replace('\n', "\r"),
        html.to_uppercase(),
        format!("\u{FEFF}{html}"),
    ] {
        assert_eq!(main_content(&saved), expected);
    }
}

/// The parser takes a short cut for a `span`, and none for a `var`, which is otherwise its twin.
#[test]
fn a_span_ends_up_where_tree_construction_puts_its_twin() {
    let others = "<p> </p> <b> </b> <a\thref=/x> </a> <code> </code> <pre> </pre> <li> <div> </div> \
        <table> </table> <tr> <td> <caption> <colgroup> <svg> </svg> <foreignObject> <math> <mtext> \
        <select> <option> <template> </template> <frameset> </body> <!--c--> <wbr> <xmp> </xmp>";
    let mut pieces: Vec<_> = others.split(' ').collect();
    pieces.extend(["a", "b ", " ", "\n", "<span>", "<span hidden>", "</span>"].repeat(4));
    pieces.extend(["<span>c</span>", "<span hidden>d</span>"].repeat(4));
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..5000 {
        let html = soup(&mut random, &pieces, 24);
        let (spans, twins) = (full_page(&html), full_page(&html.replace("span", "var")));
        assert_eq!(spans.text.replace("span", "var"), twins.text, "{html}");
    }
}
