//! Checks charset detection against html5lib's encoding tests.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::tools::{self, Job, Tool};

pub fn check(corpus: &Path, work: &Path) -> Result<()> {
    fs::create_dir_all(work)?;
    let (mut jobs, mut cases) = (Vec::new(), Vec::new());
    for entry in fs::read_dir(corpus.join("spec/encoding"))? {
        let file = fs::read(entry?.path())?;
        // The cases aren't all UTF-8, so each byte is held as one character.
        let file: String = file.into_iter().map(char::from).collect();
        for case in file.split("#data\n").skip(1) {
            let (markup, rest) = case
                .split_once("\n#encoding\n")
                .context("a case has no encoding")?;
            let id = jobs.len().to_string();
            let path = work.join(&id);
            fs::write(
                &path,
                markup.chars().map(|byte| byte as u8).collect::<Vec<_>>(),
            )?;
            jobs.push(Job {
                id,
                path,
                content_type: "text/html",
                url: String::new(),
            });
            cases.push((
                markup.to_owned(),
                rest.lines().next().unwrap_or_default().to_owned(),
            ));
        }
    }
    tools::race(&[Tool::Ours], &jobs, work, 1)?;
    let found = fs::read_to_string(work.join(Tool::Ours.name()).join("charsets.tsv"))?;
    let mut passed = 0;
    println!();
    for ((markup, expected), line) in cases.iter().zip(found.lines()) {
        let found = line.split_once('\t').unwrap_or_default().1;
        if found.eq_ignore_ascii_case(expected) {
            passed += 1;
        } else {
            println!(
                "Expected {expected}, found {found}: {:.200}",
                markup.escape_debug().to_string()
            );
        }
    }
    println!("Encodings: {passed} of {} cases pass.", cases.len());
    ensure!(passed == cases.len() && passed > 0, "encoding cases failed");
    Ok(())
}
