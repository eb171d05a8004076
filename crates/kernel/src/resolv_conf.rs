//! `/etc/resolv.conf`, which changes under a running server when a laptop changes networks.

use std::net::{IpAddr, Ipv4Addr};
use std::path::Path;

use nix::sys::inotify::{AddWatchFlags, Inotify};

use crate::watched_file::WatchedFile;

pub(crate) const PATH: &str = "/etc/resolv.conf";

/// The file, read as the C library reads it: a line that makes no sense costs only itself.
#[derive(Debug)]
pub struct ResolvConf {
    file: WatchedFile,
    /// What the file says.
    pub config: resolv_conf::Config,
    /// A sentence for each line that was passed over.
    pub problems: Vec<String>,
}

impl ResolvConf {
    /// Without a nameserver in the file, the C library asks this host, and so do we.
    pub fn read() -> Self {
        let mut file = WatchedFile::new(PATH);
        file.has_changed();
        let (mut config, errors) = resolv_conf::Config::parse_with_errors(file.text().as_bytes());
        if config.nameservers.is_empty() {
            config
                .nameservers
                .push(IpAddr::from(Ipv4Addr::LOCALHOST).into());
        }
        let problems = errors.iter().map(ToString::to_string).collect();
        Self {
            file,
            config,
            problems,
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
        self.config.nameservers.iter().map(IpAddr::from)
    }
}

/// Has `events` become readable when the file is written, or when it or its link's target is replaced.
pub(crate) fn watch(events: &Inotify) {
    let target = Path::new(PATH).canonicalize().unwrap_or_default();
    let replaced = AddWatchFlags::IN_MOVED_TO | AddWatchFlags::IN_CREATE;
    let _ = events.add_watch(PATH, AddWatchFlags::IN_MODIFY);
    for folder in [Path::new(PATH).parent(), target.parent()]
        .into_iter()
        .flatten()
    {
        let _ = events.add_watch(folder, replaced);
    }
}
