//! Uncached MCP calls to servers that are already running.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::inputs::{self, Input, LARGE_PDFS, SMALL_PAGE, SMALL_PDFS};
use crate::mcp::Session;
use crate::site::{SCHEMES, Site};
use crate::table::{Table, rounded};
use crate::timing::{percentile, race};
use crate::tools::Tool;

/// How many pages, and how many PDFs, are taken from a folder that the user names.
const FOLDER_SAMPLE: usize = 30;

/// A call that takes this many seconds evens out by itself, and is not repeated.
const LONG_CALL: f64 = 5.0;

/// A peer, and the ratio to reach against it.
type Rival = (Tool, Option<f64>);

pub fn html(site: &Site, table: &mut Table) -> Result<()> {
    let groups = [
        ("small pages", inputs::debian_pages(5..50, 20)?),
        ("large pages", inputs::debian_pages(100..1000, 6)?),
        ("the folder's pages", from_folder("html")?),
    ];
    let rivals = [
        (Tool::Fetchkit, Some(10.0)),
        (Tool::FetchkitText, None),
        (Tool::Reference, Some(60.0)),
    ];
    compare(site, table, &groups, &rivals)
}

pub fn pdf(site: &Site, table: &mut Table) -> Result<()> {
    let groups = [
        ("small PDFs", SMALL_PDFS.map(PathBuf::from).into()),
        ("large PDFs", LARGE_PDFS.map(PathBuf::from).into()),
        ("the folder's PDFs", from_folder("pdf")?),
    ];
    compare(site, table, &groups, &[(Tool::Fetchkit, Some(4.0))])
}

fn from_folder(kind: &str) -> Result<Vec<PathBuf>> {
    match crate::provided("BENCH_INPUTS") {
        Ok(folder) => inputs::sample(&folder, kind, 0..u64::MAX, FOLDER_SAMPLE),
        Err(_) => Ok(Vec::new()),
    }
}

fn compare(
    site: &Site,
    table: &mut Table,
    groups: &[(&str, Vec<PathBuf>)],
    rivals: &[Rival],
) -> Result<()> {
    let warm_up = Input::publish(site, SMALL_PAGE)?;
    let start = |tool| {
        let mut session = Session::start(tool)?;
        for scheme in SCHEMES {
            session.fetch(site, scheme, &warm_up)?;
        }
        Ok(session)
    };
    let mut ours = start(Tool::Ours)?;
    let peers = rivals.iter().map(|&(tool, _)| start(tool));
    let mut peers = peers.collect::<Result<Vec<_>>>()?;

    for (group, sources) in groups.iter().filter(|(_, sources)| !sources.is_empty()) {
        let inputs = Input::publish_all(site, sources)?;
        for scheme in SCHEMES {
            let case = format!("MCP call, {group}, {scheme}");
            for (peer, &(_, least)) in peers.iter_mut().zip(rivals) {
                let pair = [&mut ours, peer];
                duel(site, table, (&case, least), (scheme, &inputs), pair)?;
            }
        }
    }
    Ok(())
}

/// Adds a row with our mean time and the peer's, over the inputs that both can read.
fn duel(
    site: &Site,
    table: &mut Table,
    (case, least): (&str, Option<f64>),
    (scheme, inputs): (&str, &[Input]),
    mut pair: [&mut Session; 2],
) -> Result<()> {
    let peer = pair[1].tool.name();
    let (mut times, mut failures) = (Vec::new(), Vec::new());
    for input in inputs {
        let mut last_called = Tool::Ours;
        let mut call = |session: &mut &mut Session| {
            last_called = session.tool;
            session.fetch(site, scheme, input)
        };
        let outcome = match race(1, &mut pair, &mut call) {
            Ok([_, theirs]) if theirs < LONG_CALL => race(3, &mut pair, &mut call),
            first => first,
        };
        let source = input.source.display().to_string();
        match outcome {
            Ok(pair) => times.push(pair),
            Err(error) if last_called == Tool::Ours => table.fail(&source, &error),
            Err(error) => failures.push((source, error)),
        }
    }
    if let Some((source, error)) = failures.first() {
        let (count, all) = (failures.len(), inputs.len());
        eprintln!("{source}: {error:#}");
        table.note(format!(
            "{case}: {peer} could not read {count} of {all} files."
        ));
    }
    ensure!(!times.is_empty(), "{case}: no file was read by both");

    let mean = |side: usize| times.iter().map(|pair| pair[side]).sum::<f64>() / times.len() as f64;
    table.times(case, mean(0), (peer, mean(1)), least);
    // One file on which the peer is very slow can make the mean.
    let mut ratios: Vec<_> = times.iter().map(|[ours, theirs]| theirs / ours).collect();
    let median = percentile(&mut ratios, 50);
    if 2.0 * median < mean(1) / mean(0) {
        let median = rounded(median);
        table.note(format!(
            "{case}: the median file's ratio to {peer} is {median}."
        ));
    }
    Ok(())
}
