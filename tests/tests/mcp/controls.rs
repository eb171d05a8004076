//! The operator's side: domain lists, variables and the audit log.

use super::*;

#[test]
fn domain_lists_hold_on_every_hop_for_the_tool_and_the_prompt() {
    let barred = Server::builder().name("barred.example");
    let barred = barred.start(|_| Reply::text("barred page"));
    let (site, hop) = (open_site(), redirecting_to(barred.http("/")));
    let two_hops = redirecting_to(hop.http("/"));
    for (options, cause) in [
        (["--allow-domain", "lab.test"], "not among the allowed"),
        (["--block-domain", "BARRED.example"], "blocked domain"),
    ] {
        let mut mcp = Mcp::start(&options);
        for url in [barred.http("/"), two_hops.http("/")] {
            mcp.fetch(&url).fails_with(cause);
            assert!(mcp.prompt(&url).contains(cause));
        }
        mcp.fetch(&site.http("/")).shows("page /");
    }
    assert_eq!(barred.connections(), 0);
    (Mcp::start(&[]).fetch(&two_hops.http("/"))).shows("barred page");
}

#[test]
fn options_come_from_variables_too() {
    let site = site_with_robots(|| Reply::status(403));
    let (blocked, denied) = (open_site(), open_site());
    let mut server = fetch_guard(["mcp", "--user-agent", "Flag/1"]);
    server.envs([
        ("FETCH_GUARD_USER_AGENT", "Variable/1"),
        ("FETCH_GUARD_IGNORE_ROBOTS_TXT", "1"),
        (
            "FETCH_GUARD_BLOCK_DOMAIN",
            &format!("a.test,{}", blocked.name),
        ),
        ("FETCH_GUARD_DENY", &denied.host.public_v4.to_string()),
        ("FETCH_GUARD_MAX_BYTES", "20"),
        ("FETCH_GUARD_USERSPACE_ONLY", "false"),
        ("FETCH_GUARD_PROXY_URL", ""),
        ("FETCH_GUARD_SOCKET", ""),
    ]);
    let mut mcp = Mcp::connect(&mut server);
    mcp.process.logged("enforcement", "kernel");
    mcp.fetch(&site.http("/")).shows("page /");
    assert_eq!(site.requests()[0].header("user-agent"), Some("Flag/1"));
    (mcp.fetch(&site.http("/a-path-that-is-too-long"))).fails_with("limit");
    mcp.fetch(&blocked.http("/")).fails_with("blocked domain");
    mcp.fetch(&denied.http("/")).fails_with("Refused");
}

#[test]
fn a_bad_variable_stops_the_server() {
    for (name, value, cause) in [
        ("FETCH_GUARD_TIMEOUT", "soon", "--timeout"),
        ("FETCH_GUARD_ALLOW_PRIVATE_IPS", "true", "nothing widens"),
        (
            "FETCH_GUARD_PROXY_URL",
            "ftp://ann:hunter2@a",
            "--proxy-url",
        ),
    ] {
        let stopped = fetch_guard(["mcp"]).env(name, value).finish();
        stopped.exits(2).logs(cause).never_says("hunter2");
    }
}

#[test]
fn each_call_leaves_one_audit_line_without_credentials() {
    let site = Server::start(|request| match request.path.as_str() {
        "/" => Reply::text("twelve bytes"),
        _ => Reply::status(404),
    });
    resolve_to("audited.lab.test", &[layout::PRIVATE_V4.into()]);
    let mut mcp = Mcp::start(&[]);
    let mut line_for = |place: &str| {
        mcp.fetch(&format!("http://ann:hunter2@{place}"));
        mcp.process.logged("url", &format!("http://{place}"))
    };

    let allowed = line_for(&format!("{}/", site.name));
    assert_eq!(allowed["decision"], "allowed");
    assert_eq!(allowed["address"], format!("{}:80", site.host.public_v4));
    assert_eq!(allowed["bytes"], 12);
    assert!(allowed["ms"].as_f64() > Some(0.0) && allowed["timestamp"].is_string());

    let failed = line_for(&format!("{}/missing", site.name));
    assert_eq!(
        [&failed["decision"], &failed["reason"]],
        ["failed", "http_status"]
    );

    let refused = line_for("audited.lab.test/");
    assert_eq!(
        [&refused["decision"], &refused["reason"]],
        ["refused", "blocked_address"]
    );
    assert_eq!(refused["denied_address"], "10.7.7.7");
    assert_eq!(refused["address"], Value::Null);

    mcp.fetch("http://ann:hunter2@bad host/").fails_with("URL");
    let ended = mcp.process.finish().never_says("hunter2");
    assert_eq!(ended.stderr.matches(r#""target":"audit""#).count(), 4);
}
