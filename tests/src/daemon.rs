//! Real servers, such as squid, on the servers' host.

use std::net::{SocketAddr, TcpStream};
use std::process::Command;

use crate::wait::eventually;
use crate::{Cgroup, Run, Running, on_servers};

/// A server that runs in the foreground. Dropping this ends it and all that it started.
pub struct Daemon {
    pub process: Running,
    _cgroup: Cgroup,
}

impl Daemon {
    /// Starts `command` on the servers' host, and waits until it accepts TCP at `listens_on`.
    pub fn start(command: &Command, listens_on: impl Into<SocketAddr>) -> Self {
        let address = listens_on.into();
        let cgroup = Cgroup::create().expect("a cgroup");
        let mut process = on_servers(|| cgroup.around(command).start());
        let listening = eventually(|| process.has_ended() || TcpStream::connect(address).is_ok());
        assert!(
            listening && !process.has_ended(),
            "{command:?} never listened on {address}\n{}",
            process.stderr()
        );
        Self {
            process,
            _cgroup: cgroup,
        }
    }
}
