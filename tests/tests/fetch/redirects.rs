//! Each hop is checked afresh, and carries only what it should.

use fetch_guard_tests::layout::*;
use fetch_guard_tests::*;

use crate::*;

/// Redirects `/STATUS?URL` to the URL.
fn redirector() -> Server {
    Server::start(|request| {
        let (status, location) = request.path[1..].split_once('?').unwrap();
        Reply::status(status.parse().unwrap()).header("Location", location)
    })
}

#[test]
fn a_redirect_to_a_private_address_is_refused() {
    let (site, canary, name) = (redirector(), Canary::start(), Host::fresh().name());
    resolve_to(&name, &[PRIVATE_V6.into()]);
    let urls = [
        site.https(&format!("/301?{}", canary.url(PRIVATE_V4))),
        site.https(&format!("/302?{}", canary.url(CLIENT_PUBLIC_V4))),
        site.http(&format!("/303?//{name}:{}/", canary.port)),
        site.http(&format!("/307?http://0x7f000001:{}/", canary.port)),
        site.http(&format!(
            "/308?/302?{}",
            canary.url(PRIVATE_V6).replace("[fd77::7]", &name)
        )),
    ];
    assert_all_refused(&urls, &canary);
}

#[test]
fn a_redirect_to_another_scheme_is_refused() {
    let (site, canary) = (redirector(), Canary::start());
    let public = canary.socket(DOCS_V4);
    for location in [
        "file:///etc/passwd".into(),
        format!("gopher://{public}/"),
        format!("ftp://{public}/"),
    ] {
        fetch_error(
            &[&site.http(&format!("/302?{location}"))],
            REFUSED,
            "blocked_scheme",
        );
    }
    canary.assert_untouched();
    let page = fetched(&[
        "--user-initiated",
        &site.http(&format!("/302?http://{public}/")),
    ]);
    assert_eq!(page["content"], canary::SECRET);
}

#[test]
fn a_robots_txt_that_redirects_to_a_private_address_or_another_scheme_is_refused() {
    let canary = Canary::start();
    let sites = [canary.url(PRIVATE_V4), "file:///etc/passwd".into()].map(|location| {
        Server::builder()
            .scripts_robots()
            .start(move |request| match request.path.as_str() {
                "/robots.txt" => Reply::redirect(&location),
                _ => Reply::text("page"),
            })
    });
    for site in &sites {
        fetch_guard(["fetch", "--userspace-only", &site.http("/")])
            .finish()
            .exits(REFUSED);
        assert!(site.requests_for("/").is_empty());
    }
    canary.assert_untouched();
    assert_leads_to_a_canary(&sites[0].http("/robots.txt"));
}

#[test]
fn credentials_go_to_their_own_origin_alone_and_are_never_shown() {
    let other = Server::start(|request| match request.path.as_str() {
        "/missing" => Reply::status(404),
        _ => Reply::text("arrived"),
    });
    let site = redirector();
    let with_credentials =
        |location: &str| format!("https://alice:hunter2@{}/302?/302?{location}", site.name);
    let same_host_without_tls = site.http(&format!("/307?{}", other.http("/")));
    for (location, status) in [
        (other.https("/"), 0),
        (same_host_without_tls, 0),
        (other.https("/missing"), FAILED),
        (format!("http://{PRIVATE_V4}:9/"), REFUSED),
    ] {
        for format in [&["--json"][..], &[]] {
            let mut fetch = fetch_guard(["fetch", &with_credentials(&location)]);
            let outcome = fetch.args(format).env("FETCH_GUARD_LOG", "trace").finish();
            outcome
                .exits(status)
                .never_says("hunter2")
                .never_says("YWxpY2U6aHVudGVyMg");
        }
    }

    for request in site
        .requests()
        .iter()
        .filter(|request| request.path != "/robots.txt")
    {
        let expected = (request.arrived_at.port() == 443).then_some("Basic YWxpY2U6aHVudGVyMg==");
        assert_eq!(request.header("authorization"), expected, "{request:?}");
    }
    for request in other.requests() {
        assert_eq!(
            (request.header("authorization"), request.header("referer")),
            (None, None)
        );
    }
}

#[test]
fn a_cookie_serves_the_next_hop_of_its_site_and_ends_with_the_call() {
    let other =
        Server::start(|request| Reply::text(format!("cookie: {:?}", request.header("cookie"))));
    let away = other.https("/");
    let site =
        Server::start(
            move |request| match (request.path.as_str(), request.header("cookie")) {
                ("/enter", _) => {
                    Reply::redirect("/inside").header("Set-Cookie", "ticket=7; Path=/")
                }
                ("/away", _) => Reply::redirect(&away).header("Set-Cookie", "ticket=7; Path=/"),
                (_, Some("ticket=7")) => Reply::text("welcome"),
                _ => Reply::status(403),
            },
        );
    assert_eq!(fetched(&[&site.https("/enter")])["content"], "welcome");
    fetch_error(&[&site.https("/inside")], FAILED, "http_status");
    assert_eq!(fetched(&[&site.https("/away")])["content"], "cookie: None");
}

#[test]
fn links_resolve_against_the_final_url() {
    let site = Server::start(|request| match request.path.as_str() {
        "/" => Reply::redirect("/v2/a/"),
        _ => Reply::html("<p>Read <a href='../b'>the next part</a> when you have time.</p>"),
    });
    let page = fetched(&[&site.https("/")]);
    assert_eq!(
        (&page["url"], &page["final_url"]),
        (&site.https("/").into(), &site.https("/v2/a/").into())
    );
    assert_mentions(
        page["content"].as_str().unwrap(),
        &[&format!("[the next part]({})", site.https("/v2/b"))],
    );
}
