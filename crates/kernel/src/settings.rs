//! What a launch is told.

use std::ffi::OsString;
use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;

use ipnet::{IpNet, Ipv6Net};

use crate::user::User;

/// How to guard a process.
#[derive(Clone, Debug)]
pub struct Launch {
    /// Who the guarded process becomes.
    pub user: User,
    /// Networks to deny on top of the compiled-in ranges and this host's own.
    pub deny: Vec<IpNet>,
    /// The network's own NAT64 prefixes, as far as they are known at the start.
    pub nat64: Vec<Ipv6Net>,
    /// Nameservers to open on port 53.
    pub nameservers: Vec<IpAddr>,
    /// Whether to open those of `/etc/resolv.conf` too, following changes to it.
    pub system_nameservers: bool,
    /// An upstream proxy to open.
    pub proxy: Vec<SocketAddr>,
    /// For a proxy that has a name: the arguments with which this program, run as `nobody`,
    /// prints a line of its addresses again and again until its input ends.
    pub proxy_lookup: Option<Vec<OsString>>,
    /// The policy file. The kernel enforces the networks that it denies to every caller.
    pub policy: Option<PathBuf>,
    /// What the guarded process may have read for it, beside the
    /// policy file and its token files.
    pub files: Vec<PathBuf>,
    /// Whether the guarded process gets SIGTERM if its supervisor dies. It stays guarded either way.
    pub ends_with_supervisor: bool,
    /// Whether the programs log their own troubles, which makes the start slower. Denials are logged either way.
    pub diagnostics: bool,
}

impl Default for Launch {
    fn default() -> Self {
        Self {
            user: User::nobody(),
            deny: Vec::new(),
            nat64: Vec::new(),
            nameservers: Vec::new(),
            system_nameservers: true,
            proxy: Vec::new(),
            proxy_lookup: None,
            policy: None,
            files: Vec::new(),
            ends_with_supervisor: true,
            diagnostics: false,
        }
    }
}
