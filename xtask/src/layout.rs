//! The rules of the layout: the part that runs as root stays small, and no modules form a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail, ensure};

use crate::paths;
use crate::shell::{Run, cargo};

const MAX_KERNEL_LINES: usize = 2500;
const MAX_KERNEL_CRATES: usize = 60;
/// None is an async runtime, TLS, a DNS client or a parser of fetched bytes. Think before adding one.
const KERNEL_DEPENDENCIES: &str = "aya aya-log fetch-guard-common ipnet libc log netlink-packet-core \
    netlink-packet-route netlink-sys nix resolv-conf rustix seccompiler thiserror toml tracing";
/// What a feature of one of those could bring along.
const BARRED: [&str; 7] = ["tokio", "mio", "async", "futures", "tls", "hickory", "http"];

pub fn check() -> Result<()> {
    let files = Command::new("git")
        .current_dir(paths::root())
        .args(["ls-files", "crates/*/src/*.rs", "fetch-guard-*/src/*.rs"])
        .read()?;
    let sources = files.lines().map(|file| {
        Ok((
            PathBuf::from(file),
            fs::read_to_string(paths::root().join(file))?,
        ))
    });
    let sources = sources.collect::<Result<BTreeMap<_, _>>>()?;
    check_kernel(&sources)?;
    check_modules(&sources)
}

fn check_kernel(sources: &BTreeMap<PathBuf, String>) -> Result<()> {
    let own = sources
        .iter()
        .filter(|(file, _)| file.starts_with("crates/kernel"));
    let lines: usize = own.map(|(_, text)| text.lines().count()).sum();
    ensure!(lines <= MAX_KERNEL_LINES, "crates/kernel has {lines} lines");

    let crates = |depth| {
        let mut tree = cargo();
        tree.args([
            "tree",
            "--locked",
            "--package",
            "fetch-guard-kernel",
            "--edges",
            "normal",
            "--prefix",
            "none",
            "--depth",
            depth,
        ]);
        let names = tree
            .read()?
            .lines()
            .skip(1)
            .filter_map(|line| Some(line.split_once(" v")?.0.to_owned()))
            .collect();
        Ok::<BTreeSet<_>, anyhow::Error>(names)
    };
    let (direct, all) = (crates("1")?, crates("99")?);
    ensure!(
        direct.iter().eq(KERNEL_DEPENDENCIES.split_whitespace()),
        "crates/kernel depends on {direct:?}"
    );
    let is_barred = |name: &String| BARRED.iter().any(|word| name.contains(word));
    ensure!(
        all.len() < MAX_KERNEL_CRATES && !all.iter().any(is_barred),
        "crates/kernel brings {all:?}"
    );
    eprintln!(
        "crates/kernel: {lines} lines, and {} other crates",
        all.len()
    );
    Ok(())
}

/// Among the modules of each folder, by the paths that they name. Tests do not count.
fn check_modules(sources: &BTreeMap<PathBuf, String>) -> Result<()> {
    let mut uses = BTreeSet::new();
    for (file, text) in sources
        .iter()
        .filter(|(file, _)| !file.ends_with("tests.rs"))
    {
        let is_root = |folder: &&Path| {
            ["lib.rs", "main.rs"]
                .iter()
                .any(|root| sources.contains_key(&folder.join(root)))
        };
        let root = file.ancestors().find(is_root).unwrap_or(file);
        let module = if file.ends_with("mod.rs") {
            file.with_file_name("")
        } else {
            file.with_extension("")
        };
        let code = text.split("#[cfg(test)]").next().unwrap_or_default();
        let code: String = code
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"))
            .collect();
        for (prefix, base) in [
            ("crate::", root),
            ("super::", module.parent().unwrap_or(root)),
        ] {
            for path in code.split(prefix).skip(1).flat_map(first_names) {
                let target = base.join(path);
                let exists = sources.contains_key(&target.with_extension("rs"))
                    || sources.contains_key(&target.join("mod.rs"));
                let user = module.ancestors().find(|user| user.parent() == Some(base));
                uses.extend(
                    user.filter(|user| exists && *user != target)
                        .map(|user| (user.to_owned(), target)),
                );
            }
        }
    }
    // A use of a module that uses nothing, or by one that nothing uses, is in no circle.
    loop {
        let (users, used): (BTreeSet<_>, BTreeSet<_>) = uses.iter().cloned().unzip();
        let before = uses.len();
        uses.retain(|(user, target)| users.contains(target) && used.contains(user));
        match uses.len() {
            0 => return Ok(()),
            left if left == before => bail!("these modules use each other in a circle: {uses:#?}"),
            _ => {}
        }
    }
}

/// The first name of the path that `text` starts with, or of each path in its braces.
fn first_names(text: &str) -> Vec<&str> {
    let paths = match text.strip_prefix('{') {
        Some(list) => list
            .split(';')
            .next()
            .unwrap_or_default()
            .split(',')
            .collect(),
        None => vec![text],
    };
    let is_apart = |character: char| !character.is_alphanumeric() && character != '_';
    paths
        .into_iter()
        .filter_map(|path| path.trim().split(is_apart).next())
        .filter(|name| !name.is_empty())
        .collect()
}
