//! Whatever DNS answers, only checked public addresses are dialled.

use std::io::Write;
use std::net::IpAddr;

use fetch_guard_tests::dns::{Answer, look_up};
use fetch_guard_tests::layout::*;
use fetch_guard_tests::*;

use crate::*;

fn answering(addresses: &[IpAddr]) -> Dns {
    let addresses = addresses.to_vec();
    Dns::start(move |_| Answer::Addresses(addresses.clone()))
}

#[test]
fn a_name_with_a_private_answer_is_refused_by_its_class_alone() {
    let (name, canary) = (Host::fresh().name(), Canary::start());
    resolve_to(&name, &[PRIVATE_V4.into()]);
    let url = format!("http://{name}:{}/", canary.port);
    let message = fetch_error(&[&url], REFUSED, "blocked_address");
    assert_mentions(&message, &["private"]);
    assert!(!message.contains(&PRIVATE_V4.to_string()), "{message}");
    canary.assert_untouched();
    assert_leads_to_a_canary(&url);
}

#[test]
fn one_denied_answer_among_public_ones_refuses_the_name() {
    let canary = Canary::start();
    let mixtures: [[IpAddr; 2]; 4] = [
        [DOCS_V4.into(), PRIVATE_V6.into()],
        [DOCS_V6.into(), PRIVATE_V4.into()],
        [DOCS_V4.into(), PRIVATE_V4.into()],
        [DOCS_V4.into(), PRIVATE_V4.to_ipv6_mapped().into()],
    ];
    for addresses in mixtures {
        let dns = answering(&addresses);
        fetch_error(
            &[&format!("http://{}:{}/", dns.name("mixed"), canary.port)],
            REFUSED,
            "blocked_address",
        );
    }
    canary.assert_untouched();

    let dns = answering(&[DOCS_V4.into(), DOCS_V6.into()]);
    fetched(&[
        "--user-initiated",
        &format!("http://{}:{}/", dns.name("public"), canary.port),
    ]);
    canary.await_hits(1);
}

#[test]
fn a_name_that_rebinds_never_reaches_the_private_address() {
    // However many look-ups a fetch makes, one of these turns private just after its check.
    for public_answers in 1..=3 {
        let site = Server::start(|request| match request.path.as_str() {
            "/" => Reply::redirect("/next").header("Connection", "close"),
            _ => Reply::text("public page"),
        });
        let Host {
            public_v4,
            private_v4,
            ..
        } = site.host;
        let canary = Canary::at((private_v4, 80));
        let dns = Dns::start(move |query| {
            Answer::Addresses(vec![
                if query.repeat < public_answers {
                    public_v4
                } else {
                    private_v4
                }
                .into(),
            ])
        });
        let url = format!("http://{}/", dns.name("rebind"));

        // Without the kernel behind it, so that userspace alone is on trial.
        let outcome = fetch_guard(["fetch", "--json", "--userspace-only", &url]).finish();
        if outcome.status.success() {
            outcome.prints("public page");
        } else {
            error_of(outcome, REFUSED, "blocked_address");
        }
        assert!(site.connections() > 0);
        canary.assert_untouched();

        wait_until("the name has turned", || {
            look_up(&dns.name("rebind")).contains(&private_v4.into())
        });
        assert_leads_to_a_canary(&url);
    }
}

#[test]
fn a_name_without_addresses_is_unresolvable() {
    let empty = answering(&[]);
    for name in [empty.name("empty"), "no-such-name.test".into()] {
        let message = fetch_error(&[&format!("http://{name}/")], FAILED, "unresolvable");
        assert_mentions(&message, &[&name]);
    }
}

#[test]
fn a_failing_nameserver_is_reported_as_itself() {
    let dns = Dns::start(|_| Answer::Failure);
    let nameserver = dns.address.ip().to_string();
    let message = fetch_error(
        &["--dns-server", &nameserver, "http://site.test/"],
        FAILED,
        "dns_failed",
    );
    assert!(!message.contains("robots"), "{message}");
}

#[test]
fn a_vpns_fake_addresses_are_refused_with_the_likely_cause_and_a_fix_that_works() {
    let (site, canary) = (Server::start(|_| Reply::text("real page")), Canary::start());
    resolve_to(&site.name, &["198.19.7.7".parse().unwrap()]);
    let url = format!("http://{}:{}/", site.name, canary.port);
    assert_mentions(
        &fetch_error(&[&url], REFUSED, "blocked_address"),
        &["VPN", "--dns-server"],
    );
    canary.assert_untouched();
    assert_leads_to_a_canary(&url);

    let real = answering(&[site.host.public_v4.into()]);
    let page = fetched(&[
        "--dns-server",
        &real.address.ip().to_string(),
        &site.https("/"),
    ]);
    assert_eq!(page["content"], "real page");
}

#[test]
fn a_dead_address_gives_way_to_the_next() {
    let site = Server::start(|_| Reply::text("alive"));
    let [v4, v6]: [IpAddr; 2] = [site.host.public_v4.into(), site.host.public_v6.into()];
    let refusing = Host::fresh().public_v4.into();
    for addresses in [
        [refusing, v4],
        [BLACK_HOLE_V4.into(), v4],
        [BLACK_HOLE_V6.into(), v4],
        [BLACK_HOLE_V4.into(), v6],
    ] {
        // Asked directly, so that the order of the answers is kept.
        let dns = answering(&addresses);
        let page = fetched(&[
            "--dns-server",
            &dns.address.ip().to_string(),
            &site.https("/"),
        ]);
        assert_eq!(page["content"], "alive");
    }
}

#[test]
fn nameservers_are_asked_in_order() {
    let site = Server::start(|_| Reply::text("page"));
    let (url, address) = (site.http("/"), IpAddr::from(site.host.public_v4));
    let both =
        |first: &Dns, second: &Dns| format!("{},{}", first.address.ip(), second.address.ip());
    let slow_filter = Dns::start(|_| {
        std::thread::sleep(std::time::Duration::from_millis(50));
        Answer::NoSuchName
    });
    // After a second, the next server is rightly asked too. So only a run that was quicker counts.
    wait_until("a run is quick", || {
        let (open, started) = (answering(&[address]), std::time::Instant::now());
        let servers = both(&slow_filter, &open);
        let outcome = fetch_guard(["fetch", "--json", "--dns-server", &servers, &url]).finish();
        let quick = started.elapsed().as_secs() == 0;
        if quick {
            error_of(outcome, FAILED, "unresolvable");
            assert_eq!(open.queries(), []);
        }
        quick
    });

    let open = answering(&[address]);
    for broken in [
        Dns::start(|_| Answer::Silence),
        Dns::start(|_| Answer::Failure),
    ] {
        let page = fetched(&["--dns-server", &both(&broken, &open), &url]);
        assert_eq!(page["content"], "page");
    }
}

#[test]
fn a_server_finds_a_name_that_was_missing_a_moment_ago() {
    let (site, created) = (Server::start(|_| Reply::text("page")), Gate::default());
    let (address, exists) = (site.host.public_v4.into(), created.clone());
    let dns = Dns::start(move |_| match exists.is_open() {
        true => Answer::Addresses(vec![address]),
        false => Answer::NoSuchName,
    });
    let mut mcp = Mcp::start(&["--dns-server", &dns.address.ip().to_string()]);
    mcp.fetch(&site.http("/")).fails_with("unresolvable");
    created.open();
    mcp.fetch(&site.http("/")).shows("page");
}

#[test]
fn the_hosts_file_overrides_both_families_and_is_followed() {
    let [listed, pinned] =
        ["listed", "pinned"].map(|text| Server::start(move |_| Reply::text(text)));
    let dns = answering(&[listed.host.public_v4.into(), listed.host.public_v6.into()]);
    let url = format!("http://{}/", dns.name("site"));
    let mut mcp = Mcp::start(&[]);
    mcp.fetch(&url).shows("listed");

    // This file stands in for /etc/hosts inside the lab.
    let mut hosts = std::fs::File::options()
        .append(true)
        .open(format!("{DIR}/hosts"))
        .unwrap();
    writeln!(hosts, "\n{} {}", pinned.host.public_v4, dns.name("site")).unwrap();
    let asked = dns.queries().len();
    mcp.fetch(&url).shows("pinned");
    assert_eq!(dns.queries().len(), asked);
}
