//! Uncached MCP calls to servers that are already running.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::inputs::{self, Input, LARGE_PDFS, SMALL_PAGE, SMALL_PDFS};
use crate::mcp::Session;
use crate::site::{SCHEMES, Site};
use crate::table::Table;
use crate::timing::race;
use crate::tools::Tool;

/// How many pages, and how many PDFs, are taken from a folder that the user names.
const FOLDER_SAMPLE: usize = 30;

/// A peer, and the ratio to reach against it.
type Rival = (Tool, Option<f64>);

pub fn html(site: &Site, table: &mut Table) -> Result<()> {
    let groups = [
        ("small pages", inputs::debian_pages(5..50, 20)?),
        ("large pages", inputs::debian_pages(100..1000, 5)?),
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
            for (peer, &(tool, least)) in peers.iter_mut().zip(rivals) {
                let pair = [&mut ours, peer];
                let [ours, theirs] = mean_times(site, table, scheme, &inputs, pair)
                    .with_context(|| format!("{case}, {}", tool.name()))?;
                table.times(&case, ours, (tool.name(), theirs), least);
            }
        }
    }
    Ok(())
}

/// Our mean time and the peer's, over the inputs that both can read.
fn mean_times(
    site: &Site,
    table: &mut Table,
    scheme: &str,
    inputs: &[Input],
    mut pair: [&mut Session; 2],
) -> Result<[f64; 2]> {
    // Its calls are long enough to even out by themselves.
    let rounds = if pair[1].tool == Tool::Reference {
        1
    } else {
        3
    };
    let mut times = Vec::new();
    for input in inputs {
        let mut last_called = Tool::Ours;
        let outcome = race(rounds, &mut pair, |session| {
            last_called = session.tool;
            session.fetch(site, scheme, input)
        });
        let source = input.source.display().to_string();
        match outcome {
            Ok(pair) => times.push(pair),
            Err(error) if last_called == Tool::Ours => table.fail(&source, &error),
            Err(error) => table.note(format!("Left out {source}: {error:#}")),
        }
    }
    ensure!(!times.is_empty(), "no input was read by both");
    let total = |side: usize| times.iter().map(|pair| pair[side]).sum::<f64>();
    Ok([0, 1].map(|side| total(side) / times.len() as f64))
}
