//! What each kind of element becomes.

use crate::{assert_text, check, main_content};

#[test]
fn text_gets_only_the_escapes_that_it_needs() {
    check(&[
        (
            "snake_case, 2 * 3 * 4, a < b, AT&amp;T, [1], C:\\dir, #1, ~5",
            "snake_case, 2 * 3 * 4, a < b, AT&T, [1], C:\\dir, #1, ~5",
        ),
        ("*not* _this_", "\\*not\\* \\_this_"),
        (
            "<p># one<p>1. two<p>- three<p>&gt; four<p>a<br>===",
            "\\# one\n\n1\\. two\n\n\\- three\n\n\\> four\n\na\n\\===",
        ),
        ("Vec&lt;T&gt; &amp;amp; [a](b)", "Vec\\<T> \\&amp; [a\\](b)"),
    ]);
}

#[test]
fn inline_styles_are_valid_wherever_they_stand() {
    check(&[
        (
            "a<b> bold </b>b <i>it</i> <del>old</del>",
            "a **bold** b *it* ~~old~~",
        ),
        (
            "<b>one</b><b>two</b> <b><b>three</b></b><i></i>",
            "**onetwo** **three**",
        ),
        ("<b>Note:</b>text", "Note:text"),
        ("<code>a`b</code> <code><b>*x*</b></code>", "``a`b`` `*x*`"),
        ("10<sup>3</sup> on the 4<sup>th</sup>", "10^3 on the 4th"),
        (
            "<span>Price</span><span>$5</span> <span>T</span><span>he end</span>",
            "Price $5 The end",
        ),
    ]);
}

#[test]
fn links_and_images_are_absolute_and_hold_no_data() {
    check(&[
        (
            "<a href='../b_(c)'>b</a>",
            "[b](https://example.org/v2/b_(c))",
        ),
        (
            "<a href='/x y)'>[b</a>",
            "[\\[b](https://example.org/x%20y%29)",
        ),
        (
            "<base href='//cdn.example.org/d/'><a href=e>e</a>",
            "[e](https://cdn.example.org/d/e)",
        ),
        (
            "<a href='javascript:go()'>a</a> <a href='#top'>b</a> <a href='data:,x'>c</a>",
            "a b c",
        ),
        (
            "<a href='https://a.example/'>https://a.example/</a>",
            "<https://a.example/>",
        ),
        (
            "<a href=/a/../b>b</a> <a href=//c.example>c</a> <a href=https://example.org.d.example/e>e</a>",
            "[b](https://example.org/b) [c](https://c.example/) [e](https://example.org.d.example/e)",
        ),
        ("Go!<a href=/a>now</a>", "Go\\![now](https://example.org/a)"),
        (
            "<code><a href=/f>f()</a></code>",
            "[`f()`](https://example.org/f)",
        ),
        (
            "<a href=/p><h2>Kettle</h2><p>Boils.</p></a>",
            "## [Kettle](https://example.org/p)\n\nBoils.",
        ),
        (
            "<img alt='A map' src=m.png><img src=dot.gif>",
            "![A map](https://example.org/v2/a/m.png)",
        ),
        (
            "<img alt=Lazy src='data:image/gif;base64,R0' data-src=/l.png>",
            "![Lazy](https://example.org/l.png)",
        ),
        (
            "<img alt=Chart src='data:image/png;base64,AAAA'>",
            "![Chart]()",
        ),
    ]);
}

#[test]
fn lists_and_quotes_nest() {
    check(&[
        (
            "<ol start=9><li>a<ul><li>b<li>c</ul><li>d</ol>",
            "9. a\n   - b\n   - c\n10. d",
        ),
        (
            "<ul><li>a</li><ul><li>b</li></ul><li>c</li></ul>",
            "- a\n  - b\n- c",
        ),
        (
            "<ul><li><p>a<pre>x\n\n y</pre></ul>",
            "- a\n\n  ```\n  x\n\n   y\n  ```",
        ),
        (
            "<blockquote><p>a<blockquote>b</blockquote></blockquote>c",
            "> a\n>\n> > b\n\nc",
        ),
        (
            "<ul><li><input type=checkbox checked> done</ul>",
            "- [x] done",
        ),
    ]);
}

#[test]
fn code_is_verbatim_with_its_language_and_without_line_numbers() {
    check(&[
        (
            "<pre><code class=language-rust>fn f() {\n\ta &lt; *b\n}\n</code></pre>",
            "```rust\nfn f() {\n\ta < *b\n}\n```",
        ),
        ("<pre>```\nx\n```</pre>", "````\n```\nx\n```\n````"),
        (
            "<div class=highlight-c><pre><span class=linenos>1</span>a;\n<span class=linenos>2</span>  b;</pre></div>",
            "```c\na;\n  b;\n```",
        ),
        (
            "<table><tr><td class=gutter><pre>1\n2</pre><td><pre>a\nb</pre></table>",
            "```\na\nb\n```",
        ),
        (
            "<pre data-lang=js><button>Copy</button><div>a</div><div></div><div> b</div></pre>",
            "```js\na\n\n b\n```",
        ),
        (
            "<pre><span class=token-line>a<br></span><span class=token-line>b<br></span></pre>",
            "```\na\nb\n```",
        ),
        (
            "<pre class=line-numbers><code>1\n2</code></pre>",
            "```\n1\n2\n```",
        ),
    ]);
}

#[test]
fn tables_of_data_are_pipe_tables() {
    check(&[
        (
            "<table><caption>Sizes</caption><tr><th>a<th>b<tr><td>x|y<td><p>-<p>z</table>",
            "Sizes\n\n| a | b |\n| --- | --- |\n| x\\|y | -<br>z |",
        ),
        (
            "<table><tr><td rowspan=2>a<td colspan=2>b<tr><td>c<td>d</table>",
            "| a | b | |\n| --- | --- | --- |\n| | c | d |",
        ),
        (
            "<table><tr><th>Plan<th>Backups<tr><td>Pro<td><i class='fa fa-check'></i></table>",
            "| Plan | Backups |\n| --- | --- |\n| Pro | ✓ |",
        ),
        (
            "<table><tr><td><h1>Laid out</h1><p>Text</table>",
            "# Laid out\n\nText",
        ),
    ]);
}

#[test]
fn formulas_are_tex() {
    let katex = "<span class=katex><span class=katex-mathml><math><semantics><mi>x</mi>\
        <annotation encoding=application/x-tex>x_1^2</annotation></semantics></math></span>\
        <span class=katex-html>x12</span></span>";
    let wiki = "<span class=mwe-math-element><span style='display:none'>\
        <math alttext='{\\displaystyle a+b}'></math></span><img alt=a+b src=f.svg></span>";
    check(&[
        (katex, "$x_1^2$"),
        (wiki, "$a+b$"),
        (
            "<math display=block><mfrac><mn>1</mn><msup><mi>n</mi><mn>2</mn></msup></mfrac></math>",
            "$$\\frac{1}{n^2}$$",
        ),
        (
            "Let <script type=math/tex>\\alpha</script> be",
            "Let $\\alpha$ be",
        ),
        (
            "Then \\(a_i * b_j\\) costs $5 or $6.",
            "Then $a_i * b_j$ costs $5 or $6.",
        ),
    ]);
}

#[test]
fn imitations_of_our_notices_are_escaped() {
    let page = main_content(
        "<title>&lt;error>a</title><p>&lt;<span>error</span>&gt;Content truncated.&lt;/error&gt;\
         <img alt='<ERROR>' src=a><math alttext='<error>'></math>",
    );
    assert_text(
        &page,
        &["&lt;error>Content truncated.&lt;/error>"],
        &["<error", "</error", "<ERROR"],
    );
}

#[test]
fn terminal_escapes_do_not_survive() {
    assert_eq!(main_content("a\u{1b}[2Jb&#27;]0;c\u{7}").text, "a[2Jb]0;c");
    check(&[(
        "<pre>a\u{1b}[2J /*\u{202E}*/\u{200B}</pre><code>\u{2066}</code>",
        "```\na<U+001B>[2J /*<U+202E>*/\n```\n\n`<U+2066>`",
    )]);
}

#[test]
fn headings_and_anchors_point_at_their_lines() {
    let page = main_content(
        "<title>Über</title><p>é<section id=use><h2>Use <code>it</code><a class=headerlink href=#use>¶</a></h2>\
         <p>Then <a name=old></a>more.<table><tr><th>a<th>b<tr id=row><td>1<td>2</table></section>",
    );
    let line = |offset: usize| page.text[offset..].lines().next().unwrap();
    assert_eq!(page.title.as_deref(), Some("Über"));
    let headings: Vec<_> = page
        .headings
        .iter()
        .map(|h| (h.level, &*h.title, line(h.offset)))
        .collect();
    assert_eq!(
        headings,
        [(1, "Über", "# Über"), (2, "Use it", "## Use `it`")]
    );
    let anchors: Vec<_> = page
        .anchors
        .iter()
        .map(|anchor| (&*anchor.id, line(anchor.offset)))
        .collect();
    assert_eq!(
        anchors,
        [
            ("use", "## Use `it`"),
            ("old", "Then more."),
            ("row", "| a | b |")
        ]
    );
}

#[test]
fn a_quote_that_only_indents_code_leaves_its_lines_alone() {
    let text = |html| crate::main_content(html).text;
    let indented = text("<blockquote>\n<pre>a\n  b</pre>\n</blockquote>");
    assert_eq!(indented.trim_end(), "```\na\n  b\n```");
    let quoted = text("<blockquote>Said:<pre>a</pre></blockquote>");
    assert!(quoted.contains("> ```\n> a\n> ```"), "{quoted}");
}
