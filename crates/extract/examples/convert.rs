//! Converts a list of files. `cargo xtask bench extract` runs this beside the peers' drivers.
//!
//! Usage: `convert JOBS OUT_DIR`. Each line of JOBS holds an id, a path, a content type and a URL,
//! separated by tabs. It writes `OUT_DIR/<id>.md` and the text's metadata as `<id>.json`, and prints
//! the CPU seconds spent converting, the number of failures, and the peak memory in KiB.

use std::error::Error;
use std::time::Duration;
use std::{env, fs};

use fetch_guard_extract::{Mode, Source, charset_for, extract};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

fn cpu_time() -> nix::Result<Duration> {
    let usage = getrusage(UsageWho::RUSAGE_SELF)?;
    let spent = usage.user_time() + usage.system_time();
    Ok(Duration::from_micros(
        spent.num_microseconds().unsigned_abs(),
    ))
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, jobs, out] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: convert JOBS OUT_DIR".into());
    };
    let (mut spent, mut failures, mut charsets) = (Duration::ZERO, 0, String::new());
    for job in fs::read_to_string(jobs)?.lines() {
        let [id, path, content_type, url] = job.split('\t').collect::<Vec<_>>()[..] else {
            return Err(format!("not a job: {job}").into());
        };
        let source = Source {
            bytes: &fs::read(path)?,
            content_type: Some(content_type),
            url: Some(url),
        };
        let start = cpu_time()?;
        let result = extract(source, Mode::Main);
        spent += cpu_time()? - start;
        charsets.extend([id, "\t", charset_for(source).unwrap_or_default(), "\n"]);
        match result {
            Ok(extracted) => {
                let notes = extracted.notes.iter().map(ToString::to_string);
                let metadata = serde_json::json!({
                    "title": extracted.title,
                    "author": extracted.author,
                    "published": extracted.published,
                    "language": extracted.language,
                    "notes": notes.collect::<Vec<_>>(),
                });
                fs::write(format!("{out}/{id}.json"), metadata.to_string())?;
                fs::write(format!("{out}/{id}.md"), extracted.text)?;
            }
            Err(error) => {
                eprintln!("{id}: {error}");
                failures += 1;
            }
        }
    }
    fs::write(format!("{out}/charsets.tsv"), charsets)?;
    let status = fs::read_to_string("/proc/self/status")?;
    let peak = status
        .split_once("VmHWM:")
        .and_then(|(_, rest)| rest.split_whitespace().next());
    println!(
        "{} {failures} {}",
        spent.as_secs_f64(),
        peak.ok_or("no VmHWM")?
    );
    Ok(())
}
