use std::net::{IpAddr, Ipv4Addr};

use hickory_resolver::config::{NameServerConfig, ResolverConfig, ResolverOpts};

use super::watched_file::WatchedFile;

/// `/etc/resolv.conf`, which changes under a running server when a laptop changes networks.
#[derive(Debug)]
pub struct ResolvConf {
    file: WatchedFile,
    pub(super) config: ResolverConfig,
    pub(super) options: ResolverOpts,
}

impl ResolvConf {
    /// Without a nameserver in the file, the C library asks this host, and so do we.
    pub fn read() -> Self {
        let mut file = WatchedFile::new("/etc/resolv.conf");
        file.has_changed();
        let (config, options) =
            hickory_resolver::system_conf::read_system_conf().unwrap_or_else(|_| {
                let this_host = NameServerConfig::udp_and_tcp(Ipv4Addr::LOCALHOST.into());
                (
                    ResolverConfig::from_name_servers(vec![this_host]),
                    ResolverOpts::default(),
                )
            });
        Self {
            file,
            config,
            options,
        }
    }

    /// Reads the file again if it changed, and says whether it did.
    pub fn refresh(&mut self) -> bool {
        let changed = self.file.has_changed();
        if changed {
            *self = Self::read();
        }
        changed
    }

    /// In the file's order.
    pub fn nameservers(&self) -> impl Iterator<Item = IpAddr> {
        self.config
            .name_servers()
            .iter()
            .map(|nameserver| nameserver.ip)
    }
}
