//! Reading a long article to its end, as a model does: each reply says where to go on.

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;

use crate::inputs::{ARTICLE, Input, SMALL_PAGE};
use crate::mcp::Session;
use crate::site::{SCHEMES, Site};
use crate::table::{Row, Table};
use crate::timing::percentile;
use crate::tools::Tool;

const PAGE_LENGTH: usize = 5000;
const MAX_PAGES: usize = 100;
const NOTICE: &str = "<error>Content truncated. Call the fetch tool with a start_index of ";
/// From the last paragraph of [`ARTICLE`].
const LAST_WORDS: &str = "binds less tightly than an arithmetic";

struct Reading {
    seconds: f64,
    calls: usize,
    gets: usize,
}

pub fn measure(site: &Site, table: &mut Table) -> Result<()> {
    let (article, warm_up) = (
        Input::publish(site, ARTICLE)?,
        Input::publish(site, SMALL_PAGE)?,
    );
    let (mut ours, mut peer) = (
        Session::start(Tool::Ours)?,
        Session::start(Tool::Reference)?,
    );
    for scheme in SCHEMES {
        ours.fetch(site, scheme, &warm_up)?;
        peer.fetch(site, scheme, &warm_up)?;
        // One reading by the peer takes many seconds, so ours go on either side of it.
        let mut readings = Vec::new();
        let mut read_ours = |count| {
            (0..count).try_for_each(|_| {
                read(&mut ours, site, scheme, &article).map(|reading| readings.push(reading))
            })
        };
        read_ours(5)?;
        let theirs = read(&mut peer, site, scheme, &article)?;
        read_ours(4)?;

        let mut times: Vec<_> = readings.iter().map(|reading| reading.seconds).collect();
        let worst = readings.iter().max_by_key(|reading| reading.gets);
        let worst = worst.context("no reading")?;
        let (case, name) = (
            format!("200 KB article in pages, {scheme}"),
            peer.tool.name(),
        );
        let median = percentile(&mut times, 50);
        table.times(&case, median, (name, theirs.seconds), Some(500.0));
        table.row(Row {
            case: format!("{case}: GETs"),
            ours: format!("{} in {} calls", worst.gets, worst.calls),
            against: format!("{name} {} in {} calls", theirs.gets, theirs.calls),
            target: Some(("1".into(), worst.gets == 1)),
            ..Row::default()
        });
    }
    Ok(())
}

fn read(session: &mut Session, site: &Site, scheme: &str, article: &Input) -> Result<Reading> {
    let url = site.fresh_url(scheme, &format!("counted/{}", article.name));
    let (name, gets_before) = (session.tool.name(), site.counted_requests()?);
    let (mut whole, mut seconds, mut start) = (String::new(), 0.0, 0);
    for calls in 1..=MAX_PAGES {
        let arguments = json!({"url": url, "max_length": PAGE_LENGTH, "start_index": start});
        let (reply, time) = session.call(json!({"name": "fetch", "arguments": arguments}))?;
        seconds += time;
        let (_heading, page) = reply.split_once(":\n").context("a reply with no heading")?;
        if let Some((page, notice)) = page.rsplit_once(NOTICE) {
            whole += page.strip_suffix("\n\n").unwrap_or(page);
            start = notice
                .split(' ')
                .next()
                .unwrap_or_default()
                .parse::<usize>()?;
            continue;
        }
        whole += page;
        article.check(&whole).context(name)?;
        let words = whole.split_whitespace().collect::<Vec<_>>().join(" ");
        ensure!(words.contains(LAST_WORDS), "{name} stopped before the end");
        return Ok(Reading {
            gets: site.counted_requests()? - gets_before,
            seconds,
            calls,
        });
    }
    bail!("{name} never reached the end")
}
