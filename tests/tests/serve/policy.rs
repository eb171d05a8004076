//! Named callers, each with its own rules, and reloads.

use std::os::unix::fs::PermissionsExt;

use rustix::process::Signal;
use tempfile::TempDir;

use super::*;

/// A service whose files only root can read. The callers `a` and `b` have the tokens `token-a` and `token-b`.
struct Shared {
    service: Service,
    folder: TempDir,
}

impl Shared {
    fn start(default: &str, of_a: &str, options: &[&str]) -> Self {
        let folder = scratch();
        std::fs::set_permissions(&folder, PermissionsExt::from_mode(0o700)).unwrap();
        for name in ["a", "b"] {
            std::fs::write(folder.path().join(name), format!("token-{name}\n")).unwrap();
        }
        Self::write(&folder, default, of_a);
        let policy = folder.path().join("policy.toml");
        Self {
            service: Service::start(&[&["--policy", policy.to_str().unwrap()], options].concat()),
            folder,
        }
    }

    fn write(folder: &TempDir, default: &str, of_a: &str) {
        let text = format!(
            "[default]\n{default}\n[callers.b]\ntoken_file = 'b'\n[callers.a]\ntoken_file = 'a'\n{of_a}"
        );
        std::fs::write(folder.path().join("policy.toml"), text).unwrap();
    }

    /// Returns the line that the log has about it.
    fn reload(&self, default: &str, of_a: &str) -> Value {
        let lines = || {
            self.service
                .process
                .log()
                .into_iter()
                .filter(|line| line["message"].to_string().contains("reload"))
        };
        let before = lines().count();
        Self::write(&self.folder, default, of_a);
        self.service.process.signal(Signal::HUP);
        wait_until("it has reloaded", || lines().count() > before);
        lines().next_back().unwrap()
    }

    fn post(&self, caller: &str, path: &str, body: Value) -> Response {
        self.service.post_with(
            path,
            &[("Authorization", &format!("Bearer token-{caller}"))],
            &body,
        )
    }

    fn fetch(&self, caller: &str, url: &str) -> Response {
        self.post(caller, "/v1/fetch", json!({ "url": url }))
    }

    fn connect(&self, caller: &str, target: &str) -> (Connection, Response) {
        let mut connection = Connection::to(self.service.proxy);
        connection.send(format!(
            "CONNECT {target} HTTP/1.1\r\nProxy-Authorization: Bearer token-{caller}\r\n\r\n"
        ));
        let head = connection.head();
        (connection, head)
    }

    fn metrics(&self) -> String {
        exchange(
            self.service.api,
            "GET /metrics",
            &[("Authorization", "Bearer token-b")],
            "",
        )
        .is(200)
        .body
    }
}

#[test]
fn each_caller_has_its_own_rules_on_every_interface() {
    let (site, barred) = (open_site(), open_site());
    let shared = Shared::start("", &format!("allow_domains = ['{}']", site.name), &[]);
    let (url, tunnel) = (barred.http("/"), format!("{}:443", barred.name));
    let by_mcp = |caller| {
        shared
            .post(
                caller,
                "/mcp",
                mcp::request(1, "tools/call", mcp::tool_call(json!({ "url": url }))),
            )
            .body
    };

    shared.fetch("a", &site.http("/")).is(200);
    shared.fetch("a", &url).fails(403, "blocked_domain");
    assert!(by_mcp("a").contains("not among the allowed domains"));
    assert_eq!(
        shared.post("a", "/v1/check", json!({ "url": url })).json()["allowed"],
        false
    );
    shared.connect("a", &tunnel).1.is(403);
    shared.service.fetch(&url).fails(401, "unauthorized");
    shared.connect("nobody", &tunnel).1.is(407);
    assert_eq!(barred.connections(), 0);

    shared.fetch("b", &url).is(200);
    assert!(by_mcp("b").contains("page /"));
    shared.connect("b", &tunnel).1.is(200);
    assert_eq!(
        shared.service.process.logged("reason", "blocked_domain")["caller"],
        "a"
    );
    let series =
        r#"fetch_guard_calls_total{interface="rest",outcome="blocked_domain",caller="a"} 1"#;
    wait_until("the refusal is counted", || {
        shared.metrics().contains(series)
    });
}

#[test]
fn a_caller_keeps_to_its_rate_and_its_share() {
    let (held, shared) = (
        HeldSite::start(),
        Shared::start("", "calls_per_minute = 1\nmax_calls = 1", &[]),
    );
    let (tunnel, opened) = shared.connect("a", &format!("{}:80", held.site.name));
    opened.is(200);
    shared
        .fetch("a", &held.site.http("/"))
        .fails(503, "overloaded");
    drop(tunnel);
    let mut limited = None;
    wait_until("the rate is what refuses", || {
        limited
            .insert(shared.fetch("a", &held.site.http("/")))
            .status
            == 429
    });
    let limited = limited.unwrap().fails(429, "rate_limited");
    assert!(matches!(
        limited.header("retry-after").unwrap().parse(),
        Ok(1..=60)
    ));
    shared.fetch("b", &held.site.http("/")).is(200);
}

#[test]
fn a_reload_cuts_no_call_and_ends_what_it_bars() {
    let (held, site, shared) = (
        HeldSite::start(),
        changing_site(),
        Shared::start("", "", &["--timeout", "600"]),
    );
    let onward = site.http("/");
    let hop = Server::start(move |_| Reply::redirect(&onward));
    let page = |start_index| {
        shared.post(
            "a",
            "/v1/fetch",
            json!({ "url": hop.http("/"), "max_length": 3, "start_index": start_index }),
        )
    };
    page(0).is(200);
    let (mut barred, _) = shared.connect("a", &format!("{}:80", site.name));
    let (mut others, _) = shared.connect("b", &format!("{}:80", site.name));
    let (api, url) = (shared.service.api, held.site.http("/held"));
    let call = std::thread::spawn(move || {
        service::post(
            api,
            "/v1/fetch",
            &[("Authorization", "Bearer token-a")],
            &json!({ "url": url }),
        )
    });
    held.await_arrivals(1);

    shared.reload("block_domains = ['elsewhere.test']", "");
    assert_eq!(page(3).json()["content"], "v1 ");
    shared.reload("", &format!("deny = ['{}']", site.host.public_v4));
    page(3).fails(403, "blocked_address");
    barred.await_close();
    others.send("GET / HTTP/1.1\r\nHost: site\r\n\r\n");
    others.response().is(200);
    held.gate.open();
    call.join().unwrap().is(200);
}

#[test]
fn a_file_that_does_not_load_leaves_the_old_policy() {
    let site = open_site();
    let shared = Shared::start(&format!("block_domains = ['{}']", site.name), "", &[]);
    let line = shared.reload("block_domains = ['a.test;b.test']", "");
    assert!(
        line["level"] == "ERROR" && line["error"].to_string().contains("line 2"),
        "{line}"
    );
    shared
        .fetch("a", &site.http("/"))
        .fails(403, "blocked_domain");
    shared.reload("", "");
    shared.fetch("a", &site.http("/")).is(200);
}

#[test]
fn a_reload_reads_the_tokens_and_the_authorities_again() {
    let (folder, site) = (
        scratch(),
        Server::builder()
            .authority(Authority::Company)
            .start(|_| Reply::text("page")),
    );
    let authorities = folder.path().join("ca.pem");
    std::fs::copy(Authority::Lab.certificate(), &authorities).unwrap();
    let shared = Shared::start("", "", &["--ca-file", authorities.to_str().unwrap()]);
    shared.fetch("a", &site.https("/")).fails(502, "tls_failed");

    std::fs::copy(Authority::Company.certificate(), &authorities).unwrap();
    std::fs::write(shared.folder.path().join("a"), "token-new").unwrap();
    shared.reload("", "");
    shared
        .fetch("a", &site.https("/"))
        .fails(401, "unauthorized");
    shared.fetch("new", &site.https("/")).is(200);
}

#[test]
fn the_kernel_follows_the_files_networks_and_its_denials_are_counted() {
    let (address, shared) = (Host::fresh().public_v4, Shared::start("", "", &[]));
    let (mut probe, order) = (
        Probe::placed_in(&shared.service.cgroup.children()[0]),
        format!("route {address}:9"),
    );
    probe.expect(&order, "ok");
    shared.reload(&format!("deny = ['{address}']"), "");
    probe.expect(&order, "EPERM");
    wait_until("it is counted", || {
        shared
            .metrics()
            .contains(r#"fetch_guard_kernel_denials_total{reason="operator"} 1"#)
    });
    shared.reload("", "");
    probe.expect(&order, "ok");
}
