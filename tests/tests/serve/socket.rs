//! The host service: users with no privilege fetch through its unix socket.

use std::os::unix::fs::MetadataExt;
use std::process::Command;

use super::*;

/// Debian's `users`.
const GROUP: &str = "100";

struct HostService {
    service: Service,
    socket: String,
}

impl HostService {
    fn at(socket: String, options: &[&str]) -> Self {
        let own = ["--socket", &socket, "--socket-group", "users"];
        let service = Service::start(&[&own, options].concat());
        Self { service, socket }
    }

    fn start(options: &[&str]) -> Self {
        Self::at(
            format!("/run/service{}/socket", hosts::next_number("socket")),
            options,
        )
    }

    /// `fetch-guard ARGUMENTS` by a member of the group, told where the socket is.
    fn caller(&self, user: &str, arguments: &[&str]) -> Command {
        member(
            user,
            fetch_guard(arguments).env("FETCH_GUARD_SOCKET", &self.socket),
        )
    }

    fn fetch(&self, arguments: &[&str]) -> Outcome {
        self.caller("4001", &["fetch"]).args(arguments).finish()
    }
}

fn member(user: &str, inner: &Command) -> Command {
    process::wrapped(
        &[
            "setpriv", "--reuid", user, "--regid", user, "--groups", GROUP,
        ],
        inner,
    )
}

/// The only test that uses the default socket, of which the lab has one.
#[test]
fn a_user_in_the_group_finds_the_service_and_gets_the_kernel_guard() {
    let (site, canary) = (open_site(), Canary::start());
    let fetch = fetch_guard(["fetch", "--json", &site.https("/")]);
    member("4001", &fetch).finish().exits(4);

    let host = HostService::at("/run/fetch-guard/fetch-guard.sock".into(), &[]);
    assert_eq!(
        std::fs::metadata(&host.socket).unwrap().mode() & 0o777,
        0o660
    );
    let result = member("4001", &fetch).finish().succeeds().json();
    assert_eq!(
        [&result["content"], &result["enforcement"]],
        ["page /", "kernel"]
    );
    assert_eq!(
        host.service.process.logged("message", "fetch")["caller"],
        "uid:4001"
    );
    as_user(&fetch).finish().exits(4).prints("group");

    let mut mcp = Mcp::connect(&mut member("4001", &fetch_guard(["mcp"])));
    mcp.fetch(&site.https("/tool")).shows("page /tool");
    assert!(mcp.prompt(&site.https("/prompt")).ends_with("page /prompt"));
    let private = canary.url(layout::PRIVATE_V4);
    mcp.fetch(&private).fails_with("private");
    member("4001", &fetch_guard(["fetch", &private]))
        .finish()
        .exits(3);
    canary.assert_untouched();
    assert_leads_to_a_canary(&private);
}

#[test]
fn a_callers_options_narrow_on_every_hop() {
    let (site, host) = (changing_site(), HostService::start(&[]));
    let target = site.http("/");
    let hop = Server::start(move |_| Reply::redirect(&target));
    let (url, address) = (hop.http("/"), site.host.public_v4.to_string());
    // A copy that was fetched under wider rules does not answer for narrower ones.
    host.fetch(&[&url]).succeeds();
    for option in [
        ["--block-domain", &site.name],
        ["--allow-domain", &hop.name],
        ["--deny", &address],
    ] {
        host.fetch(&[option[0], option[1], "--start-index", "1", &url])
            .exits(3);
        let mut mcp = Mcp::connect(host.caller("4001", &["mcp"]).args(option));
        mcp.fetch(&url).fails_with("Refused");
    }
    assert_eq!(site.requests_for("/").len(), 1);
    host.fetch(&["--json", "--max-bytes", "5", &url])
        .exits(1)
        .prints("too_large");
    let (endless, _) = endless_site();
    host.fetch(&["--json", "--timeout", "0.5", &endless.http("/")])
        .exits(1)
        .prints("timeout");
}

#[test]
fn a_caller_cannot_widen_the_services_rules() {
    let (site, barred) = (open_site(), open_site());
    let host = HostService::start(&["--allow-domain", &site.name, "--max-bytes", "99"]);
    let url = site.http("/");
    for option in [
        &["--ca-file", "/run/lab/pki/company-ca.pem"][..],
        &["--dns-server", "10.0.0.53"],
        &["--user-agent", "Lab/1"],
        &["--ignore-robots-txt"],
        &["--proxy-url", "http://10.7.7.7:3128"],
        &["--userspace-only"],
        &["--max-bytes", "100"],
        &["--timeout", "31"],
    ] {
        host.fetch(&[option, &[&url]].concat())
            .exits(2)
            .logs(option[0]);
    }
    host.fetch(&["--allow-domain", &barred.name, &barred.http("/")])
        .exits(3);

    // Nor can one that speaks to the socket itself.
    let post = |restrictions: Value| {
        let args = json!({
            "url": url, "max_length": 9, "start_index": 0,
            "raw": false, "find": null, "outline": false, "full_page": false,
        });
        let call = json!({ "args": args, "user_initiated": false, "restrictions": restrictions });
        let mut curl = command("curl");
        curl.args(["--unix-socket", &host.socket, "--json", &call.to_string()]);
        member("4001", curl.arg("http://localhost/v1/call")).finish()
    };
    post(json!({ "ignore_robots_txt": true })).prints("invalid_arguments");
    post(json!({ "max_bytes": 100 })).prints("invalid_arguments");
    assert_eq!(site.connections() + barred.connections(), 0);
    post(json!({})).prints("page /");
}

#[test]
fn users_share_no_copy_and_each_keeps_its_own_between_commands() {
    let (site, host) = (changing_site(), HostService::start(&[]));
    let read = |user, start_index| {
        let arguments = [
            "fetch",
            "--json",
            "--start-index",
            start_index,
            &site.http("/"),
        ];
        host.caller(user, &arguments).finish().succeeds()
    };
    read("4001", "0").prints("v1");
    read("4002", "3").prints("v2").prints("afresh");
    read("4003", "0").prints("v3");
    read("4001", "3").prints("v1").never_says("afresh");
}

#[test]
fn progress_and_cancellation_cross_the_socket() {
    let ((site, hung_up), host) = (endless_site(), HostService::start(&["--timeout", "600"]));
    let mut mcp = Mcp::connect(&mut host.caller("4001", &["mcp"]));
    let mut call = mcp::tool_call(json!({ "url": site.http("/") }));
    call["_meta"] = json!({ "progressToken": 1 });
    let id = mcp.send("tools/call", call);
    mcp.receive(|message| message["method"] == "notifications/progress");
    wait_until("it downloads", || !site.requests_for("/").is_empty());
    mcp.notify("notifications/cancelled", json!({ "requestId": id }));
    wait_until("the download stops", || hung_up.is_open());
}

#[test]
fn an_mcp_session_outlives_a_restart_of_the_service() {
    let (site, host) = (open_site(), HostService::start(&[]));
    let mut mcp = Mcp::connect(&mut host.caller("4001", &["mcp"]));
    let rival = fetch_guard(["serve", "--socket", &host.socket]).finish();
    rival.exits(1).logs("in use");
    mcp.fetch(&site.http("/")).shows("page /");

    drop(host.service);
    mcp.fetch(&site.http("/")).fails_with("host service");
    let _restarted = HostService::at(host.socket, &[]);
    mcp.fetch(&site.http("/")).shows("page /");
}

#[test]
fn a_service_that_is_stuck_does_not_hold_its_caller() {
    let socket = format!("{}/stuck{}", layout::DIR, hosts::next_number("socket"));
    let _never_accepts = std::os::unix::net::UnixListener::bind(&socket).unwrap();
    rustix::fs::chmod(&socket, 0o666.into()).unwrap();
    let fetch = fetch_guard([
        "fetch",
        "--socket",
        &socket,
        "--timeout",
        "1",
        "http://docs.lab.test/",
    ]);
    as_user(&fetch)
        .finish()
        .exits(4)
        .logs("did not answer: timed out");
}

#[test]
fn inside_run_the_services_rules_and_the_launchers_both_hold() {
    let (site, barred, denied) = (open_site(), open_site(), open_site());
    let host = HostService::start(&["--block-domain", &barred.name]);
    // The usual path leads to this service only here, and only for as long as that folder is covered.
    let inside = |url: &str| {
        let run = [
            "run",
            "--user",
            "4001:users",
            "--deny",
            &denied.host.public_v4.to_string(),
            "--",
        ];
        let script = r#"mount -t tmpfs own /mnt && mount --rbind /run /mnt && mount -t tmpfs own /run &&
            ln -s /mnt/* /run/ && rm -f /run/fetch-guard && mkdir /run/fetch-guard &&
            ln -s "$0" /run/fetch-guard/fetch-guard.sock && exec "$@""#;
        let mut run = fetch_guard(run);
        run.args([
            "env",
            "-i",
            &format!("{}/fetch-guard", layout::BIN),
            "fetch",
            url,
        ]);
        process::wrapped(
            &["unshare", "--mount", "sh", "-c", script, &host.socket],
            &run,
        )
        .finish()
    };
    inside(&barred.http("/")).exits(3);
    inside(&denied.http("/")).exits(3);
    assert_eq!(barred.connections() + denied.connections(), 0);
    inside(&site.http("/")).succeeds();
    assert_eq!(
        host.service.process.logged("decision", "allowed")["caller"],
        "uid:4001"
    );
    host.fetch(&[&denied.http("/")]).succeeds();
}

#[test]
fn the_policy_names_users_and_groups() {
    let (site, folder) = (open_site(), scratch());
    let file = folder.path().join("policy.toml");
    let policy = "[callers.build]\nusers = [4001]\nallow_ports = [80]\n[callers.staff]\ngroups = ['users']\nallow_ports = [443]";
    std::fs::write(&file, policy).unwrap();
    let host = HostService::start(&["--policy", file.to_str().unwrap()]);
    for (user, name, allowed, barred) in [
        ("4001", "build", site.http("/"), site.https("/")),
        ("4002", "staff", site.https("/"), site.http("/")),
    ] {
        host.caller(user, &["fetch", &barred]).finish().exits(3);
        host.caller(user, &["fetch", &allowed]).finish().succeeds();
        assert_eq!(
            host.service.process.logged("caller", name)["reason"],
            "blocked_port"
        );
    }
}
