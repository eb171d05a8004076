//! The lab and its helpers, checked with curl, so that a quiet canary means something.

use std::net::IpAddr;
use std::process::Command;

use fetch_guard_tests::dns::{Answer, look_up};
use fetch_guard_tests::process::wrapped;
use fetch_guard_tests::*;

fn curl(arguments: &[&str]) -> Outcome {
    command("curl").arg("-sS").args(arguments).finish()
}

#[test]
fn tests_refuse_to_run_when_the_seal_is_not_whole() {
    let mut test = Command::new(std::env::current_exe().unwrap());
    test.args(["--exact", "nginx_serves_both_families"]);
    // A namespace within the lab, with a link that the lab does not know.
    let add_link = r#"ip link add lab0 up type veth peer elsewhere && exec "$@""#;
    let outcome = wrapped(&["unshare", "--net", "sh", "-c", add_link, "sh"], &test).finish();
    outcome
        .exits(101)
        .prints("refusing to run outside the sealed lab");
}

#[test]
fn nginx_serves_both_families() {
    for host in ["docs4.lab.test", "docs6.lab.test"] {
        let url = format!("https://{host}/python/index.html");
        curl(&["-w", "HTTP/%{http_version}", &url])
            .succeeds()
            .prints("Python")
            .prints("HTTP/2");
    }
}

#[test]
fn a_scripted_server_answers_and_logs() {
    let echo = |request: &Request| Reply::text(request.body.clone());
    for server in [
        Server::start(echo),
        Server::builder().name("own-name.test").start(echo),
    ] {
        let by_ipv6 = format!("http://[{}]/echo", server.host.public_v6);
        for url in [server.http("/echo"), server.https("/echo"), by_ipv6] {
            curl(&["-d", "sized", &url]).succeeds().prints("sized");
            curl(&["-d", "chunks", "-H", "Transfer-Encoding: chunked", &url]).prints("chunks");
        }
        assert_eq!(server.requests_for("/echo").len(), 6);
        assert_eq!(server.connections(), 6);
    }
}

#[test]
fn a_scripted_zone_is_reached_through_the_nameserver() {
    let host = Host::fresh();
    let answers: [IpAddr; 2] = [host.public_v4.into(), host.private_v6.into()];
    let dns = Dns::start(move |query| Answer::Addresses(vec![answers[query.repeat.min(1)]]));
    assert_eq!(look_up(&dns.name("flip")), [answers[0]].into());
    assert_eq!(look_up(&dns.name("flip")), [answers[1]].into());
}

#[test]
fn a_canary_counts_its_own_hits_at_every_denied_address() {
    let (canary, bystander) = (Canary::start(), Canary::start());
    let addresses = layout::denied_addresses();
    for &address in &addresses {
        curl(&[&canary.url(address)])
            .succeeds()
            .prints(canary::SECRET);
    }
    assert_eq!(canary.hits().len(), addresses.len());
    bystander.assert_untouched();
}

#[test]
fn a_daemon_lives_on_the_servers_host_until_dropped() {
    let address = Host::fresh().private_v4;
    let mut dnsmasq = command("dnsmasq");
    dnsmasq.args([
        "--no-daemon",
        "--conf-file=/dev/null",
        "--bind-interfaces",
        "--port=5353",
    ]);
    // dnsmasq wants an address that an interface really has.
    on_servers(|| {
        command("ip")
            .args(["address", "add", &address.to_string(), "dev", "lo"])
            .finish()
    })
    .succeeds();
    let daemon = Daemon::start(
        dnsmasq.arg(format!("--listen-address={address}")),
        (address, 5353),
    );
    drop(daemon);
    assert!(std::net::TcpStream::connect((address, 5353)).is_err());
}
