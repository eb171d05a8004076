//! Real pages and PDFs: choosing them, serving them, and knowing their text when it comes back.

use std::collections::HashSet;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fetch_guard_tests::hosts::next_number;
use fetch_guard_tests::process::tool;
use fetch_guard_tests::{command, layout};

use crate::site::Site;

/// 30 KB. Compressed, it fits in a new connection's first flight of packets.
pub const SMALL_PAGE: &str = "/usr/share/doc/python3.11/html/tutorial/venv.html";
/// 208 KB.
pub const ARTICLE: &str = "/usr/share/doc/python3.11/html/reference/expressions.html";
pub const LONG_PDF: &str = "/usr/share/debian-reference/debian-reference.en.pdf";

pub const SMALL_PDFS: [&str; 4] = [
    "/usr/share/doc/debian-refcard/refcard-de-a4.pdf.gz",
    "/usr/share/doc/debian-refcard/refcard-en-a4.pdf.gz",
    "/usr/share/doc/debian-refcard/refcard-fr-a4.pdf.gz",
    "/usr/share/doc/debian-policy/fhs/fhs-3.0.pdf.gz",
];
pub const LARGE_PDFS: [&str; 4] = [
    "/usr/share/doc/debian/FAQ/debian-faq.en.pdf.gz",
    "/usr/share/doc/maint-guide/maint-guide.en.pdf",
    "/usr/share/doc/packaging-tutorial/packaging-tutorial.pdf",
    "/usr/share/doc/debian-policy/policy.pdf.gz",
];

/// A reply that repeats this many of a file's runs of three words is that file's text.
const PHRASES_NEEDED: usize = 10;

/// A file that the site serves.
pub struct Input {
    pub source: PathBuf,
    /// Its name on the site.
    pub name: String,
    phrases: HashSet<String>,
}

impl Input {
    /// Serves a page or a PDF, which may be stored gzipped.
    pub fn publish(site: &Site, source: impl AsRef<Path>) -> Result<Self> {
        let source = source.as_ref();
        let kind = kind_of(source).with_context(|| format!("{source:?} is no page or PDF"))?;
        let name = format!("{}.{kind}", next_number("input"));
        let file = site.file(&name);
        let mut unpack = command("gzip");
        tool(
            unpack
                .arg("-dcf")
                .stdin(fs::File::open(source)?)
                .stdout(fs::File::create(&file)?),
        )?;

        let text = if kind == "pdf" {
            tool(command("pdftotext").args(["-l", "8"]).arg(&file).arg("-"))?
        } else {
            // Sites compress their pages. Doing it now keeps that out of the figures.
            tool(command("gzip").arg("--keep").arg(&file))?;
            outside_tags(&String::from_utf8_lossy(&fs::read(&file)?))
        };
        Ok(Self {
            source: source.into(),
            phrases: phrases(&text).collect(),
            name,
        })
    }

    pub fn publish_all(site: &Site, sources: &[impl AsRef<Path>]) -> Result<Vec<Self>> {
        let publish = |source| Self::publish(site, source);
        sources.iter().map(publish).collect()
    }

    /// Fails unless `reply` holds this file's text: a quick error must not pass for speed.
    pub fn check(&self, reply: &str) -> Result<()> {
        let mut seen = HashSet::new();
        let shared = phrases(reply)
            .filter(|phrase| self.phrases.contains(phrase) && seen.insert(phrase.clone()))
            .take(PHRASES_NEEDED)
            .count();
        ensure!(
            shared == PHRASES_NEEDED,
            "the reply is not the text of {}: {:?}",
            self.source.display(),
            format!("{reply:.200}")
        );
        Ok(())
    }
}

/// `count` pages whose size in KB is within `kilobytes`, half from each of two of the lab's sites.
pub fn debian_pages(kilobytes: Range<u64>, count: usize) -> Result<Vec<PathBuf>> {
    let bytes = kilobytes.start * 1000..kilobytes.end * 1000;
    let half = |site| {
        sample(
            &Path::new(layout::WWW).join(site),
            "html",
            bytes.clone(),
            count / 2,
        )
    };
    Ok([half("python")?, half("postgresql")?].concat())
}

/// Up to `count` files of one kind from below `folder`, evenly spaced in order of size.
pub fn sample(folder: &Path, kind: &str, bytes: Range<u64>, count: usize) -> Result<Vec<PathBuf>> {
    let mut find = command("find");
    find.arg("-L").arg(folder);
    let listing = tool(find.args(["-type", "f", "-printf", "%s %p\n"]))?;
    let mut files: Vec<(u64, PathBuf)> = listing
        .lines()
        .filter_map(|line| line.split_once(' '))
        .filter_map(|(size, path)| Some((size.parse().ok()?, PathBuf::from(path))))
        .filter(|(size, path)| bytes.contains(size) && kind_of(path) == Some(kind))
        .collect();
    files.sort();
    let count = count.min(files.len());
    let pick = |index: usize| files[(2 * index + 1) * files.len() / (2 * count)].1.clone();
    Ok((0..count).map(pick).collect())
}

fn kind_of(path: &Path) -> Option<&'static str> {
    let name = path.to_str()?.trim_end_matches(".gz");
    let extension = name.rsplit_once('.')?.1;
    ["html", "pdf"].into_iter().find(|&kind| kind == extension)
}

fn outside_tags(html: &str) -> String {
    let texts = html.split('<').filter_map(|piece| piece.split_once('>'));
    texts.map(|(_, text)| text).collect::<Vec<_>>().join(" ")
}

fn phrases(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|letter: char| !letter.is_alphabetic());
    let words = words.filter(|word| !word.is_empty());
    let runs = words.scan([""; 3], |run, word| {
        *run = [run[1], run[2], word];
        Some(run.join(" "))
    });
    runs.skip(2)
}
