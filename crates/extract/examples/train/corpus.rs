//! Reads the labelled pages, apart from those of the hosts that are set aside.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use fetch_guard_extract::training::Sample;
use flate2::read::GzDecoder;
use serde::Deserialize;

use crate::labels::{self, Label};
use crate::passages;

pub const FOLDS: usize = 4;
/// Each set, and how much one of its pages counts. Pages outside English are few.
const SETS: [(&str, f32); 3] = [("html", 1.0), ("world", 2.5), ("segments", 2.0)];

/// A page's whole content, or else passages that it must and must not hold.
#[derive(Deserialize)]
pub struct Truth {
    url: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub text: Option<String>,
    #[serde(default)]
    pub with: Vec<String>,
    #[serde(default)]
    pub without: Vec<String>,
}

pub struct Example {
    pub id: String,
    pub set: &'static str,
    pub truth: Truth,
    pub host_hash: u32,
    html: String,
    pub sample: Sample,
    pub labels: Vec<Label>,
    pub true_words: f32,
    /// How much the page counts in training.
    pub weight: f32,
}

impl Example {
    pub fn fold(&self) -> usize {
        self.host_hash as usize % FOLDS
    }

    pub fn markdown(&self, scores: &[f32]) -> String {
        Sample::new(&self.html, &self.truth.url)
            .convert(scores)
            .text
    }
}

pub fn read(corpus: &Path) -> Result<Vec<Example>, Box<dyn Error>> {
    let mut examples = Vec::new();
    for (set, weight) in SETS {
        let folder = corpus.join(set);
        let truths: BTreeMap<String, Truth> =
            serde_json::from_slice(&fs::read(folder.join("truth.json"))?)?;
        for (id, truth) in truths {
            let host_hash = host_hash(&truth.url);
            if (host_hash >> 8).is_multiple_of(4) {
                continue;
            }
            let mut html = Vec::new();
            GzDecoder::new(File::open(folder.join(format!("{id}.html.gz")))?)
                .read_to_end(&mut html)?;
            let html = String::from_utf8_lossy(&html).into_owned();
            let sample = Sample::new(&html, &truth.url);
            let (blocks, kinds) = sample.blocks();
            let content = |labels: &[Label]| {
                labels
                    .iter()
                    .map(|label| label.words * label.content)
                    .sum::<f32>()
            };
            let (labels, true_words) = match &truth.text {
                Some(text) => labels::align(&blocks, text),
                None => {
                    let labels = passages::label(&blocks, &kinds, &truth.with, &truth.without);
                    let true_words = content(&labels);
                    (labels, true_words)
                }
            };
            // A page whose content is mostly not in its HTML teaches little.
            let weight = weight * (content(&labels) / true_words.max(1.0)).min(1.0);
            examples.push(Example {
                id,
                set,
                truth,
                host_hash,
                html,
                sample,
                labels,
                true_words,
                weight,
            });
        }
    }
    // Nor should one site's template count many times over.
    let mut pages_of_host: BTreeMap<u32, f32> = BTreeMap::new();
    for example in &examples {
        *pages_of_host.entry(example.host_hash).or_default() += 1.0;
    }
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
