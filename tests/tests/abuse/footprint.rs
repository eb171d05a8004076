//! What a running service holds.

use std::fs;

use fetch_guard_tests::service::Service;
use fetch_guard_tests::*;

/// The processes in the guard's cgroup with this name.
pub fn guarded(service: &Service, name: &str) -> Vec<u32> {
    let named = |id: &u32| {
        fs::read_to_string(format!("/proc/{id}/comm")).is_ok_and(|comm| comm.trim() == name)
    };
    service
        .cgroup
        .children()
        .iter()
        .flat_map(|guard| cgroup::processes(guard))
        .filter(named)
        .collect()
}

pub fn parsers(service: &Service) -> Vec<u32> {
    guarded(service, "fetch-guard-prs")
}

/// The oldest, since a parser that is just starting has the same name.
pub fn worker(service: &Service) -> u32 {
    guarded(service, "fetch-guard")
        .into_iter()
        .min()
        .expect("a worker")
}

/// A field of the process's status, such as `VmRSS`, in MiB.
pub fn memory(process: u32, field: &str) -> u64 {
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    let line = status.lines().find(|line| line.starts_with(field)).unwrap();
    line.split_whitespace()
        .nth(1)
        .unwrap()
        .parse::<u64>()
        .unwrap()
        >> 10
}

#[derive(Debug, PartialEq)]
pub struct Footprint {
    descriptors: usize,
    /// Dead ones that were never reaped count too.
    children: usize,
    cgroups: usize,
}

impl Footprint {
    pub fn of(service: &Service) -> Self {
        let worker = worker(service);
        let is_child = |status: &String| status.contains(&format!("\nPPid:\t{worker}\n"));
        let statuses = fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .filter_map(|entry| fs::read_to_string(entry.path().join("status")).ok());
        Self {
            descriptors: fs::read_dir(format!("/proc/{worker}/fd")).unwrap().count(),
            children: statuses.filter(is_child).count(),
            cgroups: service.cgroup.children().len(),
        }
    }

    /// Once the idle parsers have been let go.
    pub fn at_rest(service: &Service) -> Self {
        wait_until("the parsers are gone", || Self::of(service).children == 0);
        Self::of(service)
    }
}
