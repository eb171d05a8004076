//! robots.txt, beyond what the contract with the reference covers.

use super::*;

#[test]
fn our_own_group_decides() {
    let file = "User-agent: *\nDisallow: /\n\nUser-agent: ModelContextProtocol\nDisallow: /*.csv$";
    let (site, mut mcp) = (site_with_robots(move || Reply::text(file)), Mcp::start(&[]));
    mcp.fetch(&site.http("/a.html")).shows("page");
    (mcp.fetch(&site.http("/a.csv"))).fails_with("Disallow: /*.csv$");
    assert!(site.requests_for("/a.csv").is_empty());
    let asked = &site.requests_for("/robots.txt")[0];
    assert_eq!(asked.header("user-agent"), Some(AUTONOMOUS));
}

#[test]
fn a_custom_user_agent_picks_its_group() {
    let site = site_with_robots(|| Reply::text("User-agent: labbot\nDisallow: /"));
    Mcp::start(&[]).fetch(&site.http("/")).shows("page");
    let mut mcp = Mcp::start(&["--user-agent", "LabBot/2.0 (+about)"]);
    mcp.fetch(&site.http("/")).fails_with("Disallow: /");
}

#[test]
fn it_is_read_once_for_each_origin() {
    let site = site_with_robots(|| Reply::text("User-agent: *\nAllow: /"));
    let mut mcp = Mcp::start(&[]);
    let urls = ["/a", "/b", "/c"].map(|path| [site.http(path), site.https(path)]);
    let ids = urls.concat().into_iter();
    let ids: Vec<_> = ids.map(|url| mcp.begin(json!({ "url": url }))).collect();
    for id in ids {
        mcp.result(id).shows("page");
    }
    mcp.fetch(&site.http("/d")).shows("page");
    assert_eq!(site.requests_for("/robots.txt").len(), 2);
}

#[test]
fn a_server_error_refuses_only_while_it_lasts() {
    let mended = Gate::default();
    let site = site_with_robots({
        let mended = mended.clone();
        move || Reply::status(if mended.is_open() { 404 } else { 500 })
    });
    let mut mcp = Mcp::start(&[]);
    mcp.fetch(&site.http("/")).fails_with("status code 500");
    assert!(site.requests_for("/").is_empty());
    mended.open();
    mcp.fetch(&site.http("/")).shows("page");
}

#[test]
fn a_hop_in_the_middle_is_barred_too() {
    let end = open_site();
    let onward = end.http("/");
    let middle = Server::builder().scripts_robots();
    let middle = middle.start(move |request| match request.path.as_str() {
        "/robots.txt" => Reply::text("User-agent: *\nDisallow: /out"),
        _ => Reply::redirect(&onward),
    });
    let start = redirecting_to(middle.http("/out"));
    let mut mcp = Mcp::start(&[]);
    (mcp.fetch(&start.http("/"))).fails_with(&middle.http("/robots.txt"));
    assert!(middle.requests_for("/out").is_empty() && end.connections() == 0);
    assert!(mcp.prompt(&start.http("/")).ends_with("page /"));
}

#[test]
fn its_redirects_are_followed_and_checked() {
    let rules = site_with_robots(|| Reply::text("User-agent: *\nDisallow: /"));
    let moved = rules.https("/robots.txt");
    let site = site_with_robots(move || Reply::redirect(&moved));
    let mut mcp = Mcp::start(&[]);
    mcp.fetch(&site.http("/")).fails_with("Disallow: /");

    let canary = Canary::start();
    let private = canary.url(layout::PRIVATE_V4);
    let site = site_with_robots(move || Reply::redirect(&private));
    mcp.fetch(&site.http("/")).fails_with("private");
    canary.assert_untouched();
    (command("curl").args(["-L", &site.http("/robots.txt")]))
        .finish()
        .prints(canary::SECRET);
}

#[test]
fn a_crawler_that_passes_for_a_browser_gets_its_own_group() {
    let site = site_with_robots(|| Reply::text("User-agent: ExampleBot\nDisallow: /"));
    let mut mcp = Mcp::start(&["--user-agent", "Mozilla/5.0 (compatible; ExampleBot/1.0)"]);
    mcp.fetch(&site.http("/")).fails_with("Disallow: /");
}
