use std::net::IpAddr;

use hickory_resolver::Hosts;
use hickory_resolver::proto::op::Query;
use hickory_resolver::proto::rr::{Name, RecordType};

use super::watched_file::WatchedFile;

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
            self.hosts = Hosts::from_system().unwrap_or_default();
        }
        let families = [RecordType::A, RecordType::AAAA].map(|kind| {
            self.hosts
                .lookup_static_host(&Query::query(name.clone(), kind))
        });
        let records = families.iter().flatten().flat_map(|found| found.answers());
        records.filter_map(|record| record.data.ip_addr()).collect()
    }
}
