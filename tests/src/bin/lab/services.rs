//! The real servers that every lab has: dnsmasq and nginx.

use std::fs::{self, File};
use std::net::TcpStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use fetch_guard_tests::layout::*;
use fetch_guard_tests::wait::eventually;
use fetch_guard_tests::{Authority, dns, on_servers};

pub fn start() -> Result<()> {
    let configuration = format!("{DIR}/dnsmasq.conf");
    fs::write(&configuration, dnsmasq_conf())?;
    let arguments = ["--keep-in-foreground", "-C", &configuration];
    // A query that comes too early may get no refusal, and then waits out its timeout.
    serve("dnsmasq", &arguments, || {
        TcpStream::connect((NAMESERVER, 53)).is_ok() && !dns::look_up(DOCS).is_empty()
    })?;

    let configuration = format!("{DIR}/nginx.conf");
    fs::write(&configuration, nginx_conf())?;
    let arguments = ["-e", "stderr", "-c", &configuration];
    serve("nginx", &arguments, || {
        TcpStream::connect((DOCS_V6, 443)).is_ok()
    })
}

/// Starts a server that lives as long as the lab, and waits until it is `ready`.
fn serve(program: &str, arguments: &[&str], ready: impl Fn() -> bool) -> Result<()> {
    let log = format!("{DIR}/{program}.log");
    let mut command = Command::new(program);
    command
        .args(arguments)
        .stdin(Stdio::null())
        .stdout(Stdio::null());
    command.stderr(File::create(&log)?).process_group(0);
    let mut server =
        on_servers(|| command.spawn()).with_context(|| format!("starting {program}"))?;
    let mut ended = || !matches!(server.try_wait(), Ok(None));
    let started = eventually(|| ended() || ready()) && !ended();
    ensure!(
        started,
        "{program} did not start: {}",
        fs::read_to_string(log)?
    );
    Ok(())
}

fn dnsmasq_conf() -> String {
    let mut conf = format!(
        "user=root
         group=root
         pid-file=
         log-facility=-
         no-resolv
         no-hosts
         no-negcache
         local=/#/
         local-ttl=60
         dns-forward-max=2000
         bind-interfaces
         listen-address={NAMESERVER}
         hostsdir={NAMES}
         host-record={DOCS},{COMPANY},{DOCS_V4},{DOCS_V6}
         host-record=docs4.lab.test,{DOCS_V4}
         host-record=docs6.lab.test,{DOCS_V6}\n"
    );
    for (zone, address) in (1..=ZONES).map(zone) {
        conf += &format!("server=/{zone}/{address}\n");
    }
    conf
}

fn nginx_conf() -> String {
    let site = |name: &str, authority: Authority| {
        let identity = authority.wildcard();
        format!(
            "server {{
                server_name {name};
                listen {DOCS_V4}:80;
                listen [{DOCS_V6}]:80;
                listen {DOCS_V4}:443 ssl http2;
                listen [{DOCS_V6}]:443 ssl http2;
                ssl_certificate {};
                ssl_certificate_key {};
            }}",
            identity.certificate.display(),
            identity.key.display()
        )
    };
    let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|kind| format!("{kind}_temp_path {DIR}/nginx-temporary;"))
        .concat();
    format!(
        "daemon off;
        user root;
        pid {DIR}/nginx.pid;
        worker_rlimit_nofile 8192;
        events {{ worker_connections 4096; }}
        http {{
            include /etc/nginx/mime.types;
            default_type application/octet-stream;
            log_format brief '$server_addr $server_protocol $status $request_uri $sent_http_content_encoding';
            access_log {DIR}/access.log brief;
            {temporary}
            root {WWW};
            autoindex on;
            sendfile on;
            gzip on;
            keepalive_requests 1000000;
            ssl_protocols TLSv1.2 TLSv1.3;
            {}
            {}
        }}",
        site(DOCS, Authority::Lab),
        site(COMPANY, Authority::Company)
    )
}
