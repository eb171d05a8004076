//! Starting, being ready, being full, and stopping.

use std::net::TcpStream;
use std::path::{Path, PathBuf};

use rustix::process::Signal;

use super::*;

#[test]
fn readiness_and_the_log_say_what_enforces() {
    for (options, enforcement) in [(&[][..], "kernel"), (&["--userspace-only"], "userspace")] {
        let (site, service) = (open_site(), Service::start(options));
        service.get("/healthz").is(200);
        let readiness = service.get("/readyz").is(200).json();
        assert_eq!(
            readiness,
            json!({ "ready": true, "enforcement": enforcement })
        );
        assert_eq!(
            service.fetch(&site.http("/")).json()["enforcement"],
            enforcement
        );
        assert_eq!(
            service.process.logged("message", "ready")["enforcement"],
            enforcement
        );
    }
}

#[test]
fn without_a_guard_it_does_not_start() {
    let mut serve = as_user(&fetch_guard(["serve", "--listen", "127.0.0.1:0"]));
    serve.finish().exits(4).never_says("listening");
}

#[test]
fn it_stops_being_ready_if_it_is_moved_out_of_the_guard() {
    let (service, outside) = (Service::start(&[]), Cgroup::create().unwrap());
    service.get("/readyz").is(200);
    for process in cgroup::processes(&service.cgroup.children()[0]) {
        // An idle parser may have retired since.
        let _ = std::fs::write(outside.path().join("cgroup.procs"), process.to_string());
    }
    assert_eq!(service.get("/readyz").is(503).json()["ready"], false);
}

#[test]
fn a_port_in_use_is_named() {
    let first = Service::start(&[]);
    let address = first.api.to_string();
    let second = fetch_guard(["serve", "--listen", &address]).finish();
    second.exits(1).logs(&address).logs("in use");
}

#[test]
fn every_log_line_is_json_whatever_a_caller_sends() {
    let (site, service) = (open_site(), Service::start(&[]));
    service
        .fetch(&site.http("/\"}\n{\"forged\":\"\u{1b}[2J"))
        .is(200);
    service
        .post("/v1/check", &json!({ "url": "\n{\"forged\":1}" }))
        .is(200);
    assert_eq!(
        service.process.logged("message", "fetch")["caller"],
        "127.0.0.1"
    );
    service.process.signal(Signal::TERM);
    service.process.logged("message", "stopped");
    for line in service.process.log() {
        assert!(
            line["timestamp"].is_string() && line["level"].is_string(),
            "{line}"
        );
        assert!(line["forged"].is_null(), "{line}");
    }
    assert_eq!(service.process.finish().succeeds().stdout, "");
}

#[test]
fn no_process_that_holds_a_network_socket_or_parses_is_root() {
    let (held, service) = (HeldSite::start(), Service::start(&[]));
    let _call = begin_post(
        &service,
        "/v1/fetch",
        &json!({ "url": held.site.http("/held") }),
    );
    held.await_arrivals(1);

    let supervisor = service.process.id();
    let (mut others, mut statuses) = (Vec::new(), Vec::new());
    // An idle parser retires after some seconds.
    wait_until("a worker and a parser are seen", || {
        let fresh = format!("/{}", hosts::next_number("page"));
        service.fetch(&held.site.http(&fresh)).is(200);
        others = service.cgroup.processes();
        others.retain(|&process| process != supervisor);
        let status = |process| std::fs::read_to_string(format!("/proc/{process}/status")).ok();
        statuses = others.iter().filter_map(status).collect();
        statuses.len() >= 2
    });
    for status in statuses {
        let field = |name| {
            status
                .lines()
                .find_map(|line| line.strip_prefix(name))
                .unwrap()
        };
        for ids in ["Uid:", "Gid:", "Groups:"] {
            assert!(
                field(ids).split_whitespace().all(|id| id != "0"),
                "{status}"
            );
        }
        assert_eq!(field("CapPrm:").trim(), "0000000000000000");
    }
    let sockets = command("ss").arg("-Hatunp").finish().succeeds().stdout;
    let holds_one = |process: &u32| sockets.contains(&format!("pid={process},"));
    assert!(
        others.iter().any(holds_one) && !holds_one(&supervisor),
        "{sockets}"
    );
}

#[test]
fn every_thread_of_a_parser_is_in_its_sandbox() {
    let (site, service) = (open_site(), Service::start(&[]));
    let filters = |task: &Path| {
        let status = std::fs::read_to_string(task.join("status")).ok()?;
        let count = status
            .lines()
            .find_map(|line| line.strip_prefix("Seccomp_filters:"));
        count?.trim().parse::<usize>().ok()
    };
    let folder = |process: &u32| PathBuf::from(format!("/proc/{process}"));
    let outside = filters(&folder(&service.process.id())).unwrap();
    let mut threads = Vec::new();
    wait_until("a parser is seen", || {
        let fresh = format!("/{}", hosts::next_number("page"));
        service.fetch(&site.http(&fresh)).is(200);
        let processes = service.cgroup.processes();
        // One filter binds all guarded code, and a parser adds its own.
        let mut parsers = processes.iter().map(folder);
        let parser = parsers.find(|process| filters(process) == Some(outside + 2));
        let tasks = parser.and_then(|parser| parser.join("task").read_dir().ok());
        let tasks = tasks.into_iter().flatten().flatten();
        threads = tasks.filter_map(|task| filters(&task.path())).collect();
        threads.len() >= std::thread::available_parallelism().unwrap().get().min(2)
    });
    assert!(
        threads.iter().all(|&count| count == outside + 2),
        "{threads:?}"
    );
}

#[test]
fn overload_gets_503_at_once_and_passes() {
    let (held, service) = (HeldSite::start(), Service::start(&["--max-calls", "2"]));
    let quick = held.site.http("/quick");
    let call = mcp::tool_call(json!({ "url": held.site.http("/held") }));
    let mut call = begin_post(&service, "/mcp", &mcp::request(1, "tools/call", call));
    held.await_arrivals(1);
    let (tunnel, opened) = connect(&service, &format!("{}:80", held.site.name));
    opened.is(200);

    let turned_away = service.fetch(&quick).fails(503, "overloaded");
    assert_eq!(turned_away.header("retry-after"), Some("1"));
    service
        .post("/mcp", &mcp::request(2, "ping", json!({})))
        .is(503);
    proxied_get(&service, &quick).fails(503, "overloaded");
    service.get("/healthz").is(200);
    assert_eq!(service.metric("fetch_guard_calls_in_flight"), 2.0);

    drop(tunnel);
    held.gate.open();
    assert!(call.response().is(200).body.contains("page /held"));
    wait_until("no call is in hand", || {
        service.metric("fetch_guard_calls_in_flight") == 0.0
    });
    service.fetch(&quick).is(200);
}

#[test]
fn sigterm_finishes_the_work_in_hand_and_takes_no_more() {
    let (held, service) = (HeldSite::start(), Service::start(&["--timeout", "600"]));
    let arguments = |path| json!({ "url": held.site.http(path) });
    let mut rest = begin_post(&service, "/v1/fetch", &arguments("/held/rest"));
    let call = mcp::request(1, "tools/call", mcp::tool_call(arguments("/held/mcp")));
    let mut call = begin_post(&service, "/mcp", &call);
    let (mut tunnel, _) = connect(&service, &format!("{}:80", held.site.name));
    tunnel.send("GET /held/tunnel HTTP/1.1\r\nHost: site\r\n\r\n");
    let mut idle = begin_post(&service, "/v1/fetch", &arguments("/"));
    idle.response().is(200);
    let _silent = Connection::to(service.api);
    held.await_arrivals(3);

    service.process.signal(Signal::TERM);
    idle.await_close();
    for listener in [service.api, service.proxy] {
        wait_until("it stops listening", || {
            TcpStream::connect(listener).is_err()
        });
    }
    held.gate.open();
    for connection in [&mut rest, &mut call, &mut tunnel] {
        assert!(connection.response().is(200).body.contains("page /held"));
    }
    drop(tunnel);
    assert_eq!(service.process.logged("message", "stopped")["cut_off"], 0);
    service.process.finish().succeeds();
    assert!(service.cgroup.processes().is_empty() && service.cgroup.children().is_empty());
}

#[test]
fn a_drain_does_not_wait_for_ever() {
    let (site, service) = (open_site(), Service::start(&["--timeout", "5"]));
    let (mut tunnel, opened) = connect(&service, &format!("{}:80", site.host.public_v4));
    opened.is(200);
    service.process.signal(Signal::TERM);
    tunnel.await_close();
    let ended = service.process.finish().succeeds();
    ended.logs(r#""cut_off":1"#).logs(r#""message":"proxy""#);
}
