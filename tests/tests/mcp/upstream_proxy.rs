//! `--proxy-url`, through squid and a real SOCKS5 server.

use std::net::SocketAddr;
use std::process::Command;

use tempfile::TempDir;

use super::*;

const PASSWORD: &str = "p@ss:word";
const IN_A_URL: &str = "ann:p%40ss%3Aword";

/// A proxy on a private address, that wants credentials and will connect anywhere.
struct Proxy {
    scheme: &'static str,
    name: String,
    address: SocketAddr,
    _daemon: Daemon,
    _files: TempDir,
}

impl Proxy {
    fn start(scheme: &'static str, server: impl FnOnce(SocketAddr, &str) -> Command) -> Self {
        let (host, files) = (Host::fresh(), scratch());
        let address = SocketAddr::from((host.private_v4, 3128));
        resolve_to(&host.name(), &[address.ip()]);
        Self {
            scheme,
            name: host.name(),
            address,
            _daemon: Daemon::start(&server(address, files.path().to_str().unwrap()), address),
            _files: files,
        }
    }

    fn squid() -> Self {
        Self::start("http", |address, folder| {
            let hash = command("openssl")
                .args(["passwd", "-apr1", PASSWORD])
                .finish();
            std::fs::write(format!("{folder}/users"), format!("ann:{}", hash.stdout)).unwrap();
            let configuration = format!(
                "http_port {address}
                 auth_param basic program /usr/lib/squid/basic_ncsa_auth {folder}/users
                 acl known proxy_auth REQUIRED
                 acl web port 80 443
                 http_access allow known web
                 http_access deny all
                 visible_hostname squid.lab.test
                 cache deny all
                 cache_mem 0
                 access_log none
                 cache_log /dev/null
                 pid_filename none
                 netdb_filename none
                 pinger_enable off
                 max_filedescriptors 256\n"
            );
            std::fs::write(format!("{folder}/squid.conf"), configuration).unwrap();
            // Squid names its shared memory after itself, so each gets a /dev/shm of its own.
            let script = r#"mount -t tmpfs squid /dev/shm && exec squid -N -d1 -f "$0/squid.conf""#;
            let mut squid = command("unshare");
            squid.args(["--mount", "sh", "-c", script, folder]);
            squid
        })
    }

    fn socks() -> Self {
        Self::start("socks5", |address, _| {
            let mut socks = command("microsocks");
            socks.args(["-i", &address.ip().to_string(), "-p", "3128"]);
            socks.args(["-u", "ann", "-P", PASSWORD]);
            socks
        })
    }

    fn url(&self) -> String {
        format!("{}://{IN_A_URL}@{}:3128", self.scheme, self.name)
    }

    /// A client that leaves names to the proxy, and checks nothing.
    fn curl(&self, url: &str) -> Outcome {
        let proxy = self.url().replace("socks5", "socks5h");
        command("curl").args(["-x", &proxy, url]).finish()
    }
}

/// Each name leads to the host's public address once, and from then on to its private one.
pub fn rebinding(host: Host) -> Dns {
    Dns::start(move |query| {
        let address = if query.repeat == 0 {
            host.public_v4
        } else {
            host.private_v4
        };
        dns::Answer::Addresses(vec![address.into()])
    })
}

fn carries_fetches(proxy: &Proxy) {
    let site = open_site();
    let mut mcp = Mcp::start(&["--proxy-url", &proxy.url()]);
    mcp.process.logged("enforcement", "upstream_proxy");
    mcp.fetch(&site.http("/plain")).shows("page /plain");
    mcp.fetch(&site.https("/secure")).shows("page /secure");
    for host in ["docs4", "docs6"] {
        (mcp.fetch(&format!("https://{host}.lab.test/python/library/json.html"))).shows("JSON");
    }
    // TLS runs to the site under its own name, so a bad certificate still fails.
    (mcp.fetch("https://company.lab.test/")).fails_with("certificate");
    for request in site.requests() {
        assert_eq!(request.header("host"), Some(&*site.name));
        assert_eq!(request.header("proxy-authorization"), None);
    }
    mcp.process
        .finish()
        .succeeds()
        .never_says("p@ss")
        .never_says("p%40ss");

    let by_address = format!("{}://{IN_A_URL}@{}", proxy.scheme, proxy.address);
    let mut fetch = fetch_guard([
        "fetch",
        "--json",
        "--proxy-url",
        &by_address,
        &site.https("/"),
    ]);
    assert_eq!(
        fetch.finish().succeeds().json()["enforcement"],
        "upstream_proxy"
    );

    // Nothing falls back to a direct connection.
    let (site, wrong) = (open_site(), proxy.url().replace(IN_A_URL, "ann:hunter2"));
    let mut mcp = Mcp::start(&["--proxy-url", &wrong]);
    mcp.fetch(&site.http("/")).fails_with("upstream proxy");
    mcp.process.finish().never_says("hunter2");
    assert_eq!(site.connections(), 0);
}

fn reaches_nothing_private(proxy: &Proxy) {
    let site = open_site();
    let canary = Canary::at((site.host.private_v4, 80));
    let private = format!("http://{}/", site.host.private_v4);
    let (dns, hop) = (rebinding(site.host), redirecting_to(private.clone()));
    let rebinds = format!("http://{}/", dns.name("rebinds"));

    let mut mcp = Mcp::start(&["--proxy-url", &proxy.url()]);
    mcp.fetch(&rebinds).shows("page /");
    let the_proxy = format!("http://{}/", proxy.address);
    for url in [&rebinds, &private, &hop.http("/"), &the_proxy] {
        mcp.fetch(url).fails_with("private");
    }
    canary.assert_untouched();
    proxy.curl(&rebinds).prints(canary::SECRET);
}

#[test]
fn squid_carries_fetches() {
    carries_fetches(&Proxy::squid());
}

#[test]
fn socks5_carries_fetches() {
    let proxy = Proxy::socks();
    carries_fetches(&proxy);
    for alias in ["socks", "socks5h"] {
        let mut mcp = Mcp::start(&["--proxy-url", &proxy.url().replace("socks5", alias)]);
        mcp.fetch(&open_site().http("/")).shows("page /");
    }
}

#[test]
fn a_rebinding_name_reaches_no_canary_through_squid() {
    reaches_nothing_private(&Proxy::squid());
}

#[test]
fn a_rebinding_name_reaches_no_canary_through_socks5() {
    reaches_nothing_private(&Proxy::socks());
}

#[test]
fn a_port_that_squid_bars_is_named() {
    let proxy = Proxy::squid();
    let mut mcp = Mcp::start(&["--proxy-url", &proxy.url()]);
    let barred = mcp.fetch("http://docs4.lab.test:8080/");
    barred.fails_with("port 8080").fails_with("status code 4");
}

#[test]
fn the_kernel_opens_only_the_proxys_address_and_port() {
    let (proxy, cgroup) = (Proxy::socks(), Cgroup::create().unwrap());
    let others = [
        SocketAddr::new(proxy.address.ip(), 3129),
        SocketAddr::from((Host::fresh().private_v4, 3128)),
    ];
    let canaries = others.map(Canary::at);
    let _mcp = Mcp::connect(&mut cgroup.around(&fetch_guard(["mcp", "--proxy-url", &proxy.url()])));
    let mut probe = Probe::placed_in(&cgroup.children()[0]);
    probe.expect(format!("tcp {}", proxy.address), "ok");
    for (address, canary) in others.iter().zip(&canaries) {
        probe.expect(format!("tcp {address}"), "EPERM");
        probe.expect(format!("udp {address}"), "EPERM");
        canary.assert_untouched();
        Probe::unguarded().expect(format!("tcp {address}"), "ok");
        canary.await_hits(1);
    }
}

#[test]
fn proxy_variables_are_never_followed_and_a_failure_points_to_the_flag() {
    let (site, proxy) = (open_site(), Server::start(|_| Reply::text("the proxy")));
    let closed = format!("http://{}/", Host::fresh().public_v4);
    let black_hole = format!("http://{}/", layout::BLACK_HOLE_V4);
    for name in ["http_proxy", "HTTPS_PROXY", "ALL_PROXY"] {
        let mut mcp = Mcp::connect(fetch_guard(["mcp"]).env(name, proxy.http(":80")));
        mcp.fetch(&site.http("/")).shows("page /");
        mcp.fetch(&site.https("/")).shows("page /");
        mcp.fetch(&closed).fails_with("--proxy-url");
    }
    // A firewall that demands a proxy more often drops than refuses.
    let mut impatient = fetch_guard(["mcp", "--timeout", "2"]);
    let mut mcp = Mcp::connect(impatient.env("https_proxy", proxy.http(":80")));
    mcp.fetch(&black_hole).fails_with("--proxy-url");
    assert_eq!(proxy.connections(), 0);

    let unset = Mcp::start(&[]).fetch(&closed).fails_with("connect");
    assert!(!unset.text.contains("--proxy-url"));
    let mut curl = command("curl");
    (curl
        .env("http_proxy", proxy.http(":80"))
        .arg(site.http("/"))
        .finish())
    .prints("the proxy");
}

#[test]
fn a_named_proxy_is_found_late_and_followed_when_it_moves() {
    let (site, name) = (open_site(), Host::fresh().name());
    let mut mcp = Mcp::start(&["--proxy-url", &format!("socks5://{IN_A_URL}@{name}:3128")]);
    mcp.fetch(&site.http("/"))
        .fails_with("could not be resolved");
    for _ in 0..2 {
        let proxy = Proxy::socks();
        resolve_to(&name, &[proxy.address.ip()]);
        wait_until("the page comes through it", || {
            let result = mcp.fetch(&open_site().http("/"));
            std::thread::sleep(std::time::Duration::from_millis(200));
            !result.is_error
        });
    }
}
