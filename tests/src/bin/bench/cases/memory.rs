//! The memory of all a server's processes. Servers run one at a time, so that none shares pages.

use std::fs;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use fetch_guard_tests::wait::{PATIENCE, eventually};
use fetch_guard_tests::{Cgroup, dns, layout};

use crate::http::Connection;
use crate::inputs::{ARTICLE, Input, SMALL_PAGE};
use crate::mcp::Session;
use crate::service::{Service, memory};
use crate::site::{SCHEMES, Site};
use crate::table::{Row, Table, rounded};
use crate::tools::Tool;

const IDLE_MIB: f64 = 20.0;
const WAITING_MIB: f64 = 300.0;
const WAITING_CALLS: usize = 1000;
const CALLS_BEFORE_IDLE: usize = 5;
/// On a busy machine, nginx needs more than the default for so many handshakes.
const LONG_TIMEOUT: [&str; 2] = ["--timeout", "120"];
const SETTLING: Duration = Duration::from_secs(1);
/// A server gives free memory back every ten seconds.
const TIDYING: Duration = Duration::from_secs(11);

pub fn measure(site: &Site, table: &mut Table) -> Result<()> {
    idle(site, table)?;

    // A site for each call: calls to one site would queue, or share a connection.
    let article = Input::publish(site, ARTICLE)?;
    let name = |number| format!("slow{number}.lab.test");
    let lines = (0..WAITING_CALLS).map(|number| format!("{} {}\n", site.address, name(number)));
    fs::write(format!("{}/slow", layout::NAMES), lines.collect::<String>())?;
    let known = eventually(|| !dns::look_up(&name(WAITING_CALLS - 1)).is_empty());
    ensure!(known, "the slow sites have no names");

    for scheme in SCHEMES {
        let url = |number| format!("{scheme}://{}/slow/{}", name(number), article.name);
        let urls: Vec<_> = (0..WAITING_CALLS).map(url).collect();
        for (server, size) in [
            ("mcp", mcp_waiting(site, &urls)),
            ("serve", serve_waiting(site, &urls)),
        ] {
            let case = format!("Memory, `{server}`, 1,000 slow sites, {scheme}");
            match size {
                Ok(size) => table.row(row(case, size, WAITING_MIB)),
                Err(error) => table.fail(&case, &error),
            }
        }
    }
    let url = |number| format!("https://{}/slow/{}", name(number), article.name);
    let size = serve_after_waiting(site, &Vec::from_iter((0..WAITING_CALLS).map(url)))?;
    table.row(Row {
        target: None,
        ..row(
            "Memory, `serve`, idle after those calls".into(),
            size,
            IDLE_MIB,
        )
    });
    Ok(())
}

fn idle(site: &Site, table: &mut Table) -> Result<()> {
    let page = Input::publish(site, SMALL_PAGE)?;
    let after_some_calls = |tool: Tool| {
        let cgroup = Cgroup::create()?;
        let mut session = Session::start_as(tool, cgroup.around(&tool.server()?))?;
        for _ in 0..CALLS_BEFORE_IDLE {
            session.fetch(site, "HTTPS", &page)?;
        }
        sleep(SETTLING);
        memory(&cgroup)
    };
    let ours = after_some_calls(Tool::Ours)?;
    for peer in [Tool::Fetchkit, Tool::Reference] {
        let theirs = after_some_calls(peer)?;
        table.row(Row {
            against: format!("{} {} MiB", peer.name(), rounded(theirs)),
            ratio: Some(theirs / ours),
            ..row("Memory, `mcp`, idle".into(), ours, IDLE_MIB)
        });
    }

    let service = Service::ours("--listen", &[])?;
    for _ in 0..CALLS_BEFORE_IDLE {
        let reply =
            Connection::open(service.address)?.fetch(&site.fresh_url("HTTPS", &page.name))?;
        page.check(&String::from_utf8(reply)?)?;
    }
    sleep(SETTLING);
    let size = memory(&service.cgroup)?;
    table.row(row("Memory, `serve`, idle".into(), size, IDLE_MIB));
    Ok(())
}

fn mcp_waiting(site: &Site, urls: &[String]) -> Result<f64> {
    await_replies(site, 0)?;
    let cgroup = Cgroup::create()?;
    let server = cgroup.around(Tool::Ours.server()?.args(LONG_TIMEOUT));
    let mut session = Session::start_as(Tool::Ours, server)?;
    urls.iter().try_for_each(|url| session.begin(url))?;
    let size = while_waiting(site, &cgroup);
    // That kills the server, which would otherwise see its calls out.
    drop(cgroup);
    size.with_context(|| format!("it logged {:?}", session.logged()))
}

fn serve_waiting(site: &Site, urls: &[String]) -> Result<f64> {
    let (service, _clients) = begin_calls(site, urls)?;
    while_waiting(site, &service.cgroup)
}

fn serve_after_waiting(site: &Site, urls: &[String]) -> Result<f64> {
    let (service, clients) = begin_calls(site, urls)?;
    await_replies(site, WAITING_CALLS)?;
    drop(clients);
    await_replies(site, 0)?;
    sleep(TIDYING);
    memory(&service.cgroup)
}

fn begin_calls(site: &Site, urls: &[String]) -> Result<(Service, Vec<Connection>)> {
    await_replies(site, 0)?;
    let service = Service::ours("--listen", &LONG_TIMEOUT)?;
    let begin = |url: &String| {
        let mut connection = Connection::open(service.address)?;
        connection.begin_fetch(url).map(|()| connection)
    };
    let clients = urls.iter().map(begin).collect::<Result<_>>()?;
    Ok((service, clients))
}

/// The site's count shows that every call is part of the way through its body, and none has failed.
fn while_waiting(site: &Site, cgroup: &Cgroup) -> Result<f64> {
    await_replies(site, WAITING_CALLS)?;
    sleep(SETTLING);
    let size = memory(cgroup)?;
    let waiting = site.replies_under_way()?;
    ensure!(waiting == WAITING_CALLS, "{waiting} calls went on waiting");
    Ok(size)
}

fn await_replies(site: &Site, count: usize) -> Result<()> {
    let (started, mut most) = (Instant::now(), 0);
    loop {
        let now = site.replies_under_way()?;
        if now == count {
            return Ok(());
        }
        most = most.max(now);
        let in_time = started.elapsed() < PATIENCE;
        ensure!(
            in_time,
            "the site had up to {most} replies under way, not {count}"
        );
        sleep(SETTLING / 5);
    }
}

fn row(case: String, mebibytes: f64, most: f64) -> Row {
    Row {
        case,
        ours: format!("{} MiB", rounded(mebibytes)),
        target: Some((format!("≤ {most} MiB"), mebibytes <= most)),
        ..Row::default()
    }
}
