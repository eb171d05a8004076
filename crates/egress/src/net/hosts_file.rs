//! The names that this host pins.

use std::net::IpAddr;

use fetch_guard_kernel::WatchedFile;
use hickory_resolver::Hosts;
use hickory_resolver::proto::op::Query;
use hickory_resolver::proto::rr::{Name, RecordType};

/// `/etc/hosts`. hickory would read it only once, and ask DNS for the family that a name lacks there.
pub(super) struct HostsFile {
    file: WatchedFile,
    hosts: Hosts,
}

impl HostsFile {
    pub fn new() -> Self {
        Self {
            file: WatchedFile::new("/etc/hosts"),
            hosts: Hosts::default(),
        }
    }

    pub fn addresses_of(&mut self, name: &Name) -> Vec<IpAddr> {
        if self.file.has_changed() {
            self.hosts = Hosts::default();
            let _ = self.hosts.read_hosts_conf(self.file.text().as_bytes());
        }
        let families = [RecordType::A, RecordType::AAAA].map(|kind| {
            self.hosts
                .lookup_static_host(&Query::query(name.clone(), kind))
        });
        let records = families.iter().flatten().flat_map(|found| found.answers());
        records.filter_map(|record| record.data.ip_addr()).collect()
    }
}
