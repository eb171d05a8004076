//! Site generators, known by their markup alone.

use crate::{assert_text, main_content};

/// The content is only links and the clutter is prose, so nothing but the markup tells them apart.
const CONTENT: &str = "<h1>Index</h1><ul class=nav><li><a href=a>Wanted</a></ul>";
const CLUTTER: &str = "<p>Clutter, in a whole sentence that reads like an article.</p>";

#[test]
fn each_generator_gives_its_content_area() {
    for layout in [
        "<div class=sphinxsidebar>CLUTTER</div><div class=body role=main>CONTENT</div>",
        "<body class=rustdoc>CLUTTER<section id=main-content>CONTENT<summary class=hideme>Clutter</summary></section>",
        "<meta name=generator content='mkdocs-1.6'>CLUTTER<div role=main>CONTENT</div>",
        "CLUTTER<article class='md-content__inner md-typeset'>CONTENT</article>",
        "<article>CLUTTER<div class='theme-doc-markdown markdown'>CONTENT</div></article>",
        "CLUTTER<div id=mw-content-text><div class=mw-parser-output>CONTENT<h2>Life<span class=mw-editsection>Clutter</span></h2><div class=navbox>CLUTTER</div></div></div>",
        "CLUTTER<div class='topic-body crawler-post'>CONTENT<span class=post-likes>Clutter</span></div>",
        "CLUTTER<div id=mdbook-content><main>CONTENT</main></div>",
        "<div class=navheader>CLUTTER</div>CONTENT<div class=navfooter>CLUTTER</div>",
    ] {
        let html = layout
            .replace("CONTENT", CONTENT)
            .replace("CLUTTER", CLUTTER);
        assert_text(&main_content(&html), &["# Index", "[Wanted]"], &["Clutter"]);
    }
}

#[test]
fn a_sphinx_signature_is_code() {
    let page = main_content(
        "<dl><dt class='sig sig-object'>open(<em>*paths</em>)<a class=headerlink href=#open>¶</a><dd>Opens.</dl>",
    );
    assert_eq!(page.text, "`open(*paths)`\n\nOpens.");
}

#[test]
fn discourse_gives_the_posts_in_its_noscript() {
    let post = |name| {
        format!(
            "<div class='topic-body crawler-post'><b>{name}</b><div class=post><p>{}</p></div></div>",
            "A long reply. ".repeat(20)
        )
    };
    let html = format!(
        "<meta name=generator content='Discourse 3'><section id=main></section><script src=a.js></script>\
         <noscript><h1>Slow builds</h1>{}{}<footer>Clutter</footer></noscript>",
        post("first"),
        post("second")
    );
    assert_text(
        &main_content(&html),
        &["# Slow builds", "**first**", "**second**", "A long reply."],
        &["Clutter"],
    );
}
