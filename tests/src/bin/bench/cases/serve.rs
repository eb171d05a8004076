//! The REST API under load.

use std::fs;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use fetch_guard_tests::process::tool;
use fetch_guard_tests::{command, scratch};
use serde_json::Value;

use crate::http::Connection;
use crate::inputs::{self, Input, LONG_PDF, SMALL_PAGE};
use crate::service::Service;
use crate::site::{SCHEMES, Site};
use crate::table::Table;
use crate::timing::{percentile, timed};
use crate::{cores, provided};

const CLIENTS: usize = 64;
const ROUNDS: usize = 3;
const SPELL: Duration = Duration::from_secs(1);
const SHARE_OF_EXTRACTION: f64 = 0.8;

pub fn measure(site: &Site, table: &mut Table) -> Result<()> {
    let service = Service::ours("--listen", &[])?;
    // On small pages the site, the clients and the kernel alone take more than a fifth of the cores.
    let sizes = [
        ("small", 5..50, 20, None),
        ("large", 100..1000, 6, Some(SHARE_OF_EXTRACTION)),
    ];
    for (size, kilobytes, count, target) in sizes {
        let pages = Input::publish_all(site, &inputs::debian_pages(kilobytes, count)?)?;
        for scheme in SCHEMES {
            let case = format!("`serve`, {CLIENTS} clients, {size} pages, {scheme}");
            throughput(
                &Load::prepare(&service, site, scheme, &pages)?,
                table,
                &case,
                target,
            )?;
        }
    }
    beside_pdfs(&service, site, table)
}

fn throughput(load: &Load, table: &mut Table, case: &str, target: Option<f64>) -> Result<()> {
    let mut samples = [const { Vec::new() }; 3];
    for _ in 0..ROUNDS {
        let cpu_before = load.service.cpu_seconds()?;
        let (times, seconds) = timed(|| load.run(CLIENTS, SPELL))?;
        let cpu = load.service.cpu_seconds()? - cpu_before;
        let calls = times.len() as f64;
        samples[0].push(calls / seconds);
        samples[1].push(cpu / calls);
        samples[2].push(extraction_alone(load, times.len())?);
    }
    let [rate, cpu, alone] = samples.map(|mut samples| percentile(&mut samples, 50));
    let (name, ideal) = ("extraction alone", cores() as f64 / alone);
    table.rates(case, (rate, "/s"), (name, ideal), target);
    // The clients and the site take from the same cores. This leaves them out.
    table.times(&format!("{case}: CPU"), cpu, (name, alone), None);
    Ok(())
}

/// The CPU seconds that the library spends on a page, with every core converting about `count` in all.
fn extraction_alone(load: &Load, count: usize) -> Result<f64> {
    let (convert, folder) = (provided("BENCH_CONVERT")?, scratch());
    let job = |page: &Input| {
        let file = load.site.file(&page.name);
        let url = load.site.fresh_url(load.scheme, &page.name);
        let file = file.display();
        format!("page\t{file}\ttext/html; charset=utf-8\t{url}\n")
    };
    let passes = count.div_ceil(cores() * load.pages.len());
    let (jobs, list) = (load.pages.iter().map(job), folder.path().join("jobs"));
    fs::write(&list, jobs.collect::<String>().repeat(passes))?;
    let seconds = in_parallel(cores(), |_| {
        let report = tool(command(&convert).arg(&list).arg(folder.path()))?;
        match report.split(' ').collect::<Vec<_>>()[..] {
            [seconds, "0", ..] => Ok(seconds.parse::<f64>()?),
            _ => anyhow::bail!("the converter reported {report:?}"),
        }
    })?;
    Ok(seconds.iter().sum::<f64>() / (cores() * passes * load.pages.len()) as f64)
}

/// One client reads a small page, while more clients than there are cores read a long PDF.
fn beside_pdfs(service: &Service, site: &Site, table: &mut Table) -> Result<()> {
    let (page, pdf) = (
        [Input::publish(site, SMALL_PAGE)?],
        [Input::publish(site, LONG_PDF)?],
    );
    let loads = [
        (Load::prepare(service, site, "HTTPS", &page)?, 1),
        (Load::prepare(service, site, "HTTPS", &pdf)?, 2 * cores()),
    ];
    let mut quiet = loads[0].0.run(1, SPELL)?;
    let mut times = in_parallel(2, |index| loads[index].0.run(loads[index].1, 2 * SPELL))?;
    let (beside, pdf_call) = (percentile(&mut times[0], 99), percentile(&mut times[1], 50));

    let case = format!("`serve`, small page beside {} PDFs, p99", loads[1].1);
    table.times(
        &case,
        beside,
        ("one of the PDF calls", pdf_call),
        Some(10.0),
    );
    let quiet = ("the same with no PDFs", percentile(&mut quiet, 99));
    table.times(&case, beside, quiet, None);
    Ok(())
}

/// Calls for a set of pages, with a check that is cheap enough to make on every reply.
struct Load<'a> {
    service: &'a Service,
    site: &'a Site,
    scheme: &'a str,
    pages: &'a [Input],
    /// The length of each page's reply, once that had been read and found right.
    lengths: Vec<usize>,
}

impl<'a> Load<'a> {
    fn prepare(
        service: &'a Service,
        site: &'a Site,
        scheme: &'a str,
        pages: &'a [Input],
    ) -> Result<Self> {
        let mut connection = Connection::open(service.address)?;
        let mut lengths = Vec::new();
        for page in pages {
            let reply = connection.fetch(&site.fresh_url(scheme, &page.name))?;
            let result: Value = serde_json::from_slice(&reply)?;
            page.check(result["content"].as_str().context("no content")?)?;
            ensure!(result["enforcement"] == "kernel", "the guard is off");
            lengths.push(reply.len());
        }
        Ok(Self {
            service,
            site,
            scheme,
            pages,
            lengths,
        })
    }

    /// Has each client make one call after another for `spell`. Returns every call's seconds.
    fn run(&self, clients: usize, spell: Duration) -> Result<Vec<f64>> {
        let end = Instant::now() + spell;
        let times = in_parallel(clients, |client| {
            let (mut connection, mut times) = (Connection::open(self.service.address)?, Vec::new());
            while times.is_empty() || Instant::now() < end {
                let index = (client + times.len()) % self.pages.len();
                let url = self.site.fresh_url(self.scheme, &self.pages[index].name);
                let (reply, seconds) = timed(|| connection.fetch(&url))?;
                ensure!(reply.len() == self.lengths[index], "{url} read otherwise");
                times.push(seconds);
            }
            Ok(times)
        })?;
        Ok(times.concat())
    }
}

fn in_parallel<T: Send>(count: usize, work: impl Fn(usize) -> Result<T> + Sync) -> Result<Vec<T>> {
    let work = &work;
    std::thread::scope(|scope| {
        let threads: Vec<_> = (0..count)
            .map(|index| scope.spawn(move || work(index)))
            .collect();
        let results = threads.into_iter().map(|thread| thread.join());
        results
            .map(|result| result.expect("no client panics"))
            .collect()
    })
}
