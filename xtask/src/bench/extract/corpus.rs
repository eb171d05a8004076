//! The labelled corpus, and its own scoring script.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::{Map, Value};

use super::tools::Job;
use crate::shell::Run;

/// Each file's labels, by its id.
pub type Truth = Map<String, Value>;

pub fn truth(folder: &Path) -> Result<Truth> {
    let path = folder.join("truth.json");
    let text = fs::read(&path).with_context(|| format!("reading {}", path.display()))?;
    Ok(serde_json::from_slice(&text)?)
}

/// The files in `folder` that have labels. Pages are unpacked into `work`.
pub fn jobs(folder: &Path, truth: &Truth, work: &Path) -> Result<Vec<Job>> {
    let unpacked = work.join("pages");
    fs::create_dir_all(&unpacked)?;
    let mut jobs = Vec::new();
    for entry in fs::read_dir(folder)? {
        let mut path = entry?.path();
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        let (id, extension) = name.split_once('.').unwrap_or_default();
        let Some(labels) = truth.get(id) else {
            continue;
        };
        let mut content_type = "";
        if extension == "html.gz" {
            let page = unpacked.join(id);
            Command::new("gzip")
                .arg("-dc")
                .arg(&path)
                .stdout(File::create(&page)?)
                .run()?;
            (path, content_type) = (page, "text/html; charset=utf-8");
        }
        let url = labels["url"].as_str().unwrap_or_default().to_owned();
        jobs.push(Job {
            id: id.into(),
            path,
            content_type,
            url,
        });
    }
    jobs.sort_by(|a, b| a.id.cmp(&b.id));
    Ok(jobs)
}

/// Whether a file is set aside from all tuning and training, by its id and its labels.
pub type Split = fn(&str, &Value) -> bool;

/// The pages of a quarter of the hosts.
pub fn by_host(_: &str, labels: &Value) -> bool {
    let url = labels["url"].as_str().unwrap_or_default();
    let rest = url
        .split_once("://")
        .unwrap_or_default()
        .1
        .to_ascii_lowercase();
    let host = rest.split(['/', ':', '?', '#']).next().unwrap_or_default();
    let host = host.strip_prefix("www.").unwrap_or(host);
    hash(host).is_multiple_of(4)
}

/// The tables of a third of the source pages, whose ids stand before the dash.
pub fn by_source_page(id: &str, _: &Value) -> bool {
    hash(id.split('-').next().unwrap_or_default()).is_multiple_of(3)
}

/// 32-bit FNV-1a, less its weak low byte.
fn hash(text: &str) -> u32 {
    let fnv1a = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    text.bytes().fold(0x811c_9dc5, fnv1a) >> 8
}

/// The script's figures by name: `F1`, `code`, `rows`, `precision`, `recall`, and word F1 for each type of page.
pub struct Scores(BTreeMap<String, f64>);

impl Scores {
    pub fn of(corpus: &Path, truth: &Path, output: &Path) -> Result<Self> {
        let report = Command::new("python3")
            .arg(corpus.join("score.py"))
            .args([truth, output])
            .read()?;
        let mut figures = BTreeMap::new();
        for line in report.lines() {
            let named = match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["all", _, precision, recall, f1, _, _, _] => {
                    vec![("precision", precision), ("recall", recall), ("all", f1)]
                }
                [name, _, _, _, figure, _, _, _] | [name, figure, ..] => vec![(name, figure)],
                _ => Vec::new(),
            };
            let parse = |(name, figure): (&str, &str)| Some((name.into(), figure.parse().ok()?));
            figures.extend(named.into_iter().filter_map(parse));
        }
        Ok(Self(figures))
    }

    pub fn set(&mut self, name: &str, figure: f64) {
        self.0.insert(name.into(), figure);
    }

    pub fn get(&self, name: &str) -> f64 {
        self.0.get(name).copied().unwrap_or(f64::NAN)
    }
}
