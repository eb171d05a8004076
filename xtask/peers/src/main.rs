//! Runs one Rust peer over a list of files.
//!
//! Usage: `extraction-peers PEER JOBS OUT_DIR`. It reads and reports as
//! `crates/extract/examples/convert.rs` does.

use std::error::Error;
use std::time::Duration;
use std::{env, fs, panic};

use dom_smoothie::{Config, Readability, TextMode};
use rustix::time::{ClockId, clock_gettime};

fn trafilatura(html: &str, url: &str) -> Option<String> {
    let options = rs_trafilatura::Options {
        url: Some(url.to_owned()),
        output_markdown: true,
        ..Default::default()
    };
    let page = rs_trafilatura::extract_with_options(html, &options).ok()?;
    Some(page.content_markdown.unwrap_or(page.content_text))
}

fn smoothie(html: &str, url: &str) -> Option<String> {
    let config = Config {
        text_mode: TextMode::Markdown,
        ..Default::default()
    };
    let article = Readability::new(html, Some(url), Some(config))
        .ok()?
        .parse();
    Some(article.ok()?.text_content.to_string())
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, peer, jobs, out] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: extraction-peers PEER JOBS OUT_DIR".into());
    };
    let convert = match peer.as_str() {
        "rs-trafilatura" => trafilatura,
        "dom_smoothie" => smoothie,
        _ => return Err(format!("no such peer: {peer}").into()),
    };
    let cpu_time = || Duration::try_from(clock_gettime(ClockId::ProcessCPUTime));
    let (mut spent, mut failures) = (Duration::ZERO, 0);
    for job in fs::read_to_string(jobs)?.lines() {
        let [id, path, _, url] = job.split('\t').collect::<Vec<_>>()[..] else {
            return Err(format!("not a job: {job}").into());
        };
        let html = fs::read_to_string(path)?;
        let start = cpu_time()?;
        let text = panic::catch_unwind(|| convert(&html, url));
        spent += cpu_time()? - start;
        match text {
            Ok(Some(text)) => fs::write(format!("{out}/{id}.md"), text)?,
            _ => failures += 1,
        }
    }
    println!("{} {failures}", spent.as_secs_f64());
    Ok(())
}
