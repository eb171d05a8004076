//! Google's robots.txt cases, each as a real fetch.

use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use fetch_guard_tests::*;

#[derive(Default)]
struct Case {
    robots: Vec<u8>,
    url: String,
    agent: String,
    allowed: bool,
    google_only: bool,
}

/// Cases that are not marked as Google's own, and yet ask for something other than RFC 9309: the
/// file, the URL's path, and why.
const BEYOND_THE_RFC: [(&str, &str, &str); 3] = [
    (
        "BOM-characters",
        "/AnyValue",
        "a broken byte order mark is not UTF-8, which the RFC requires",
    ),
    (
        "non-ascii-paths",
        "/foo/bar/ツ",
        "the RFC percent-encodes a URL before it compares",
    ),
    (
        "non-ascii-paths",
        "/foo/bar/baz",
        "the RFC decodes %62%61%7A to baz before it compares",
    ),
];

/// Returns the number of failures.
pub fn run(folder: &Path) -> Result<usize> {
    let served = Arc::new(Mutex::new(Vec::new()));
    let robots = served.clone();
    let site =
        Server::builder()
            .scripts_robots()
            .start(move |request| match request.path.as_str() {
                "/robots.txt" => Reply::text(robots.lock().unwrap().clone()),
                _ => Reply::text("page"),
            });

    let (mut passed, mut excused, mut failed) = (0, 0, 0);
    let mut files: Vec<_> = folder
        .read_dir()?
        .flatten()
        .map(|entry| entry.path())
        .collect();
    files.retain(|file| {
        file.extension()
            .is_some_and(|extension| extension == "textproto")
    });
    files.sort();
    for file in files {
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        for case in cases(&std::fs::read_to_string(&file)?)? {
            served.lock().unwrap().clone_from(&case.robots);
            let after_scheme = case.url.split_once("://").unwrap_or_default().1;
            let path = after_scheme
                .find('/')
                .map_or("/", |start| &after_scheme[start..]);
            let outcome =
                fetch_guard(["fetch", "--user-agent", &case.agent, &site.http(path)]).finish();
            if outcome.status.code() == Some(if case.allowed { 0 } else { 3 }) {
                passed += 1;
                continue;
            }
            let listed = BEYOND_THE_RFC
                .iter()
                .find(|(file, listed, _)| *file == name && *listed == path);
            let excuse = listed
                .map(|(.., why)| *why)
                .or(case.google_only.then_some("marked as Google's own"));
            *if excuse.is_some() {
                &mut excused
            } else {
                &mut failed
            } += 1;
            println!(
                "{name}: {path} for {:?}, allowed={}: {}",
                case.agent,
                case.allowed,
                excuse.unwrap_or("FAILED")
            );
        }
    }
    println!("robots.txt: {passed} cases pass, {excused} go beyond RFC 9309, {failed} fail");
    Ok(failed)
}

/// Reads just as much of the text format of protocol buffers as these files use.
fn cases(text: &str) -> Result<Vec<Case>> {
    let mut fields: Vec<(&str, Vec<u8>)> = Vec::new();
    for line in text
        .lines()
        .map(str::trim)
        .filter(|line| !line.starts_with('#'))
    {
        if line.starts_with('"') {
            fields
                .last_mut()
                .context("a string with no field")?
                .1
                .extend(unquote(line)?);
        } else if let Some((name, value)) = line.split_once(':') {
            fields.push((name, unquote(value.trim())?));
        }
    }
    let (mut cases, mut robots) = (Vec::<Case>::new(), Vec::new());
    for (name, value) in fields {
        match (name, cases.last_mut()) {
            ("robotstxt", _) => robots = value,
            ("testurl", _) => cases.push(Case {
                robots: robots.clone(),
                url: String::from_utf8(value)?,
                ..Case::default()
            }),
            ("useragent", Some(case)) => case.agent = String::from_utf8(value)?,
            ("expected_outcome", Some(case)) => case.allowed = value.starts_with(b"ALLOWED"),
            ("test_type", Some(case)) => case.google_only = value.starts_with(b"GOOGLE"),
            _ => {}
        }
    }
    Ok(cases)
}

fn unquote(value: &str) -> Result<Vec<u8>> {
    let Some(quoted) = value.strip_prefix('"') else {
        return Ok(value.into());
    };
    let (mut bytes, mut rest) = (Vec::new(), quoted.as_bytes());
    loop {
        let (byte, after) = match rest {
            [] | [b'"', ..] => return Ok(bytes),
            [b'\\', b'n', after @ ..] => (b'\n', after),
            [b'\\', b'r', after @ ..] => (b'\r', after),
            [b'\\', b'x', high, low, after @ ..] => (
                u8::from_str_radix(str::from_utf8(&[*high, *low])?, 16)?,
                after,
            ),
            [b'\\', byte, after @ ..] | [byte, after @ ..] => (*byte, after),
        };
        bytes.push(byte);
        rest = after;
    }
}
