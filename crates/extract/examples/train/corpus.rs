//! Reads the labelled pages, apart from those of the hosts that are set aside.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use fetch_guard_extract::training::{BAR, Sample};
use flate2::read::GzDecoder;
use serde::Deserialize;

use crate::labels::{self, Label};

#[derive(Deserialize)]
struct Truth {
    url: String,
    text: String,
}

pub struct Example {
    pub id: String,
    pub host_hash: u32,
    pub sample: Sample,
    pub labels: Vec<Label>,
    pub true_words: f32,
    /// How much the page counts in training.
    pub weight: f32,
}

impl Example {
    pub fn f1(&self, scores: &[f32]) -> f32 {
        let kept = || {
            self.labels
                .iter()
                .zip(scores)
                .filter(|&(_, &score)| score > BAR)
                .map(|(label, _)| label)
        };
        let found: f32 = kept().map(|label| label.words * label.content).sum();
        2.0 * found.min(self.true_words)
            / (kept().map(|label| label.words).sum::<f32>() + self.true_words).max(1.0)
    }
}

pub fn read(folder: &Path) -> Result<Vec<Example>, Box<dyn Error>> {
    let truths: BTreeMap<String, Truth> =
        serde_json::from_slice(&fs::read(folder.join("truth.json"))?)?;
    let mut pages_of_host: BTreeMap<u32, f32> = BTreeMap::new();
    let mut examples = Vec::new();
    for (id, truth) in truths {
        let host_hash = host_hash(&truth.url);
        if (host_hash >> 8).is_multiple_of(4) {
            continue;
        }
        let mut html = Vec::new();
        GzDecoder::new(File::open(folder.join(format!("{id}.html.gz")))?).read_to_end(&mut html)?;
        let sample = Sample::new(&String::from_utf8_lossy(&html), &truth.url);
        let (labels, true_words) = labels::align(&sample.texts(), &truth.text);
        // A page whose content is mostly not in its HTML teaches little.
        let found: f32 = labels.iter().map(|label| label.words * label.content).sum();
        let weight = (found / true_words.max(1.0)).min(1.0);
        *pages_of_host.entry(host_hash).or_default() += 1.0;
        examples.push(Example {
            id,
            host_hash,
            sample,
            labels,
            true_words,
            weight,
        });
    }
    // Nor should one site's template count many times over.
    for example in &mut examples {
        example.weight /= pages_of_host[&example.host_hash].sqrt();
    }
    Ok(examples)
}

/// 32-bit FNV-1a of the host, without a leading `www.`.
fn host_hash(url: &str) -> u32 {
    let url = url::Url::parse(url).ok();
    let host = url
        .as_ref()
        .and_then(url::Url::host_str)
        .unwrap_or_default();
    let host = host.strip_prefix("www.").unwrap_or(host);
    host.bytes().fold(0x811c_9dc5, |hash, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    })
}
