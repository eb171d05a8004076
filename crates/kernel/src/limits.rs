//! The limits that the caller's cgroups set, and how guarded code gets to see them.
//!
//! A cgroup that holds processes cannot hand controllers down, so the guard's own has no `cpu.max`
//! or `memory.max`. Copies of the tightest ones above it stand where runtimes look for them.

use std::fs;
use std::path::Path;

use ipnet::IpNet;

use crate::cgroup::{CgroupMount, own_cgroup};

const LIMITS: [&str; 5] = [
    "cpu.max",
    "memory.max",
    "memory.high",
    "memory.swap.max",
    "pids.max",
];
/// Lists the networks that the launcher denies, which whoever fetches for guarded code must deny too.
pub const DENIED_FILE: &str = "fetch-guard.deny";

/// The files of the guarded code's cgroup folder, or none if the real one will do.
pub(crate) fn files_to_show(mounts: &[CgroupMount], deny: &[IpNet]) -> Vec<(&'static str, String)> {
    let own = own_cgroup(mounts).unwrap_or_default();
    let limit = |name| Some((name, tightest_limit(&own, name)?.1));
    let mut files: Vec<_> = LIMITS.into_iter().filter_map(limit).collect();
    if !deny.is_empty() {
        files.push((
            DENIED_FILE,
            deny.iter().map(|network| format!("{network}\n")).collect(),
        ));
    }
    if !files.is_empty() {
        let copy = |name| Some((name, fs::read_to_string(own.join(name)).ok()?));
        files.extend(
            ["cgroup.controllers", "cpuset.cpus.effective"]
                .into_iter()
                .filter_map(copy),
        );
    }
    files
}

/// The lowest limit of `cgroup` and those above it, with its file's text.
pub fn tightest_limit(cgroup: &Path, name: &str) -> Option<(f64, String)> {
    let read = |cgroup: &Path| {
        let text = fs::read_to_string(cgroup.join(name)).ok()?;
        // A number, or a quota and its period. "max" is no limit.
        let mut numbers = text.split_whitespace().map(|word| word.parse::<f64>().ok());
        Some((
            numbers.next()?? / numbers.next().unwrap_or(Some(1.0))?,
            text,
        ))
    };
    cgroup
        .ancestors()
        .filter_map(read)
        .min_by(|a, b| a.0.total_cmp(&b.0))
}
