//! The forward proxy, beside squid and tinyproxy. The peers neither log nor cache; we log each request.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use fetch_guard_tests::layout::NAMESERVER;
use fetch_guard_tests::process::tool;
use fetch_guard_tests::{command, scratch};

use crate::http::Connection;
use crate::service::{Service, figure_after};
use crate::site::Site;
use crate::table::Table;
use crate::timing::{race, timed};
use crate::tools::curl;

const CLIENTS: usize = 32;
const SMALL_BODY: usize = 1024;
const LARGE_BODY: usize = 512 << 20;
const ROUNDS: usize = 3;

pub fn measure(site: &Site, table: &mut Table) -> Result<()> {
    let body = "x".repeat(SMALL_BODY);
    fs::write(site.file("small"), &body)?;
    File::create(site.file("large"))?.set_len(LARGE_BODY as u64)?;
    // The lab's mounts are private, so squid's shared memory ends with it.
    tool(command("mount").args(["-t", "tmpfs", "squid", "/dev/shm"]))?;

    let folder = scratch();
    let folder = folder.path();
    let mut proxies = [
        ("fetch-guard", Service::ours("--proxy-listen", &[])?),
        ("squid", squid(folder, 1)?),
        ("squid with workers", squid(folder, crate::cores())?),
        ("tinyproxy", tinyproxy(folder)?),
    ];
    let url = format!("http://{}/small", site.name);
    for (name, proxy) in &proxies {
        let reply = tool(curl().args(["--proxy", &proxy.address.to_string(), &url]))?;
        ensure!(reply == body, "{name} changed the body");
    }
    // wrk has no other way to send the absolute URL that a proxy needs.
    let script = folder.join("wrk.lua");
    fs::write(&script, format!("wrk.path = '{url}'"))?;

    let rates = race(ROUNDS, &mut proxies, |(name, proxy)| {
        requests_a_second(proxy, site, &script).context(*name)
    })?;
    let speeds = race(ROUNDS, &mut proxies, |(name, proxy)| {
        tunnel_gigabits(proxy, site).context(*name)
    })?;
    let keep_alive = format!("Proxy, 1 KB replies, {CLIENTS} keep-alive clients");
    for (case, unit, figures, least) in [
        (keep_alive.as_str(), "/s", rates, 2.0),
        ("Proxy, one tunnel", " Gbit/s", speeds, 1.0),
    ] {
        // Whether squid gains from a worker on each core depends on the load.
        let squid = if figures[1] > figures[2] { 1 } else { 2 };
        for peer in [squid, 3] {
            let peer = (proxies[peer].0, figures[peer]);
            table.rates(case, (figures[0], unit), peer, Some(least));
        }
    }
    Ok(())
}

fn requests_a_second(proxy: &Service, site: &Site, script: &Path) -> Result<f64> {
    let mut wrk = command("wrk");
    wrk.args(["--threads=1", "--duration=1s"]);
    wrk.arg(format!("--connections={CLIENTS}"));
    wrk.args(["--header", &format!("Host: {}", site.name), "--script"]);
    let report = tool(wrk.arg(script).arg(format!("http://{}/", proxy.address)))?;
    // Socket errors are no fault: tinyproxy closes the connection after each reply.
    ensure!(
        !report.contains("Non-2xx"),
        "some requests failed: {report}"
    );
    let rate = figure_after("Requests/sec:", &report).filter(|&rate| rate > 0.0);
    rate.with_context(|| format!("wrk reported {report}"))
}

/// The tunnel carries plain HTTP, so that no cipher sets the pace.
fn tunnel_gigabits(proxy: &Service, site: &Site) -> Result<f64> {
    let mut connection = Connection::open(proxy.address)?;
    connection.tunnel_to(&site.name)?;
    let (length, seconds) = timed(|| connection.download(&site.name, "large"))?;
    ensure!(length == LARGE_BODY, "the tunnel carried {length} bytes");
    Ok(length as f64 * 8e-9 / seconds)
}

fn squid(folder: &Path, workers: usize) -> Result<Service> {
    // Its workers meet here.
    fs::create_dir_all("/run/squid")?;
    tool(command("chown").args(["proxy", "/run/squid"]))?;
    Service::start(|address| {
        let name = format!("squid{}", address.port());
        let configuration = format!(
            "http_port {address}
             workers {workers}
             http_access allow all
             cache deny all
             cache_mem 0
             access_log none
             cache_log /dev/null
             pid_filename none
             netdb_filename none
             pinger_enable off
             client_db off
             read_ahead_gap 1 MB
             visible_hostname {name}
             dns_nameservers {NAMESERVER}\n"
        );
        fs::write(folder.join(&name), configuration)?;
        let mut squid = command("squid");
        squid.args(["--foreground", "-d", "1", "-n", &name, "-f"]);
        squid.arg(folder.join(&name));
        Ok(squid)
    })
}

fn tinyproxy(folder: &Path) -> Result<Service> {
    Service::start(|address| {
        let (path, host, port) = (folder.join("tinyproxy"), address.ip(), address.port());
        let configuration = format!(
            "Listen {host}\nPort {port}\nUser nobody\nGroup nogroup\n\
             MaxClients 1000\nTimeout 60\nLogLevel Critical\n"
        );
        fs::write(&path, configuration)?;
        let mut tinyproxy = command("tinyproxy");
        tinyproxy.args(["-d", "-c"]).arg(path);
        Ok(tinyproxy)
    })
}
