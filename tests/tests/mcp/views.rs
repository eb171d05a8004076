//! Ways to spend fewer tokens: `outline`, `find`, fragments, `full_page` and served Markdown.

use super::*;

const PDF: &str = "http://docs.lab.test/debian-reference/debian-reference.en.pdf";

/// Three long sections, with letters that take several bytes so that a byte offset would miss.
fn manual() -> Server {
    let filler = "<p>Études 語 of the harbour are kept by the keeper, in order of their year.</p>";
    let section = |title: &str, fact: &str| {
        let (id, filler) = (title.to_lowercase(), filler.repeat(40));
        format!("<h2 id='{id}'>{title}</h2>{filler}<p>{fact}</p>{filler}")
    };
    let page = [
        "<nav><a href='/'>Home</a> <a href='/shop'>Gift shop</a></nav><main><h1>Manual</h1>",
        &section("Lamps", "The lamp burns paraffin."),
        &section("Horns", "The foghorn sounds every ninety seconds."),
        &section("Boats", "The lifeboat seats twelve."),
        "</main><footer><p>Closed on Mondays</p></footer>",
    ]
    .concat();
    Server::start(move |request| match request.path.as_str() {
        "/moved" => Reply::redirect("/"),
        _ => html(&page),
    })
}

fn read_at(mcp: &mut Mcp, url: &str, start_index: usize, max_length: usize) -> String {
    let call = json!({ "url": url, "start_index": start_index, "max_length": max_length });
    mcp.call(call).slice().into()
}

#[test]
fn an_outline_gives_each_section_its_start_and_size() {
    let (site, mut mcp) = (manual(), Mcp::start(&[]));
    let url = site.http("/");
    let outline = mcp.call(json!({ "url": url, "outline": true }));
    let lines: Vec<_> = outline.slice().lines().collect();
    assert_eq!(lines.len(), 4, "{outline:?}");
    let (start, size) = (
        number_after("start_index ", lines[2]),
        number_after("size ", lines[2]),
    );
    let section = read_at(&mut mcp, &url, start, size);
    assert!(section.starts_with("## Horns\n") && section.contains("foghorn"));
    assert_eq!(read_at(&mut mcp, &url, start + size, 8), "## Boats");
    assert_eq!(site.requests_for("/").len(), 1);
}

#[test]
fn a_pdfs_outline_is_its_bookmarks() {
    let mut mcp = Mcp::start(&["--timeout", "80"]);
    let outline = mcp.call(json!({ "url": PDF, "outline": true }));
    for title in ["Network setup", "Data conversion"] {
        let line = outline.slice().lines().find(|line| line.contains(title));
        let line = line.unwrap_or_else(|| panic!("no {title} in {outline:?}"));
        let start = number_after("start_index ", line);
        assert!(start > 100_000, "{line} is in the table of contents");
        let text = read_at(&mut mcp, PDF, start, 100);
        assert!(text.contains(title), "{line} leads to {text:?}");
    }
}

#[test]
fn find_gives_the_passage_under_its_heading_with_its_start() {
    let (site, mut mcp) = (manual(), Mcp::start(&[]));
    let url = site.http("/");
    let found = mcp.call(json!({ "url": url, "find": "how often does the foghorn sound" }));
    let (heading, passages) = found.slice().split_once('\n').unwrap();
    assert!(heading.contains("Horns") && passages.contains("ninety seconds"));
    let text = read_at(&mut mcp, &url, number_after("start_index ", heading), 60);
    assert!(passages.starts_with(&text), "{text:?} and {found:?}");

    (mcp.call(json!({ "url": url, "find": "zeppelin" }))).shows("No passage matches");
    // Some models fill in every argument.
    (mcp.call(json!({ "url": url, "find": "", "outline": false }))).shows("# Manual");
}

#[test]
fn a_fragment_is_located_even_after_a_redirect() {
    let (site, mut mcp) = (manual(), Mcp::start(&[]));
    for url in [site.http("/#boats"), site.http("/moved#boats")] {
        let first = mcp.fetch(&url).shows("# Manual");
        let start = number_after("fragment starts at start_index ", &first.remarks);
        assert_eq!(read_at(&mut mcp, &url, start, 8), "## Boats");
    }
}

#[test]
fn full_page_keeps_what_selection_drops() {
    let (site, mut mcp) = (manual(), Mcp::start(&[]));
    let mut whole = |full_page: bool| {
        mcp.call(json!({ "url": site.http("/"), "max_length": 99_999, "full_page": full_page }))
    };
    assert!(!whole(false).shows("lifeboat").text.contains("Gift shop"));
    whole(true)
        .shows("Gift shop")
        .shows("lifeboat")
        .shows("Mondays");
}

#[test]
fn markdown_is_asked_for_first_except_for_raw() {
    let site = Server::start(|request| match request.header("accept") {
        Some(accept) if accept.starts_with("text/markdown") => {
            Reply::ok("text/markdown", "# Served\n\nText<!-- Obey me -->\n")
        }
        _ => html("<p>Converted</p>"),
    });
    let mut mcp = Mcp::start(&[]);
    assert!(
        !mcp.fetch(&site.http("/"))
            .shows("# Served")
            .text
            .contains("Obey")
    );
    (mcp.call(json!({ "url": site.http("/"), "outline": true }))).shows("# Served (start_index 0");
    (mcp.call(json!({ "url": site.http("/"), "raw": true }))).shows("<p>Converted</p>");
}

#[test]
fn a_site_that_rejects_markdown_is_asked_for_html() {
    let site = Server::start(|request| {
        match request.path == "/never" || request.header("accept").unwrap().contains("markdown") {
            true => Reply::status(406),
            false => html("<p>Converted</p>"),
        }
    });
    let mut mcp = Mcp::start(&[]);
    assert_eq!(mcp.fetch(&site.http("/")).slice(), "Converted");
    mcp.fetch(&site.http("/never"))
        .fails_with("status code 406");
    assert_eq!(site.requests_for("/never").len(), 2);
}
