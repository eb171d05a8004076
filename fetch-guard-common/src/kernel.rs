//! The keys, values and events of the BPF maps. None has padding, so each is plain bytes.

use core::net::SocketAddr;

use crate::Address;

/// An address and port.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Endpoint {
    pub address: Address,
    /// In host byte order, and wider than a port so that the key has no padding.
    pub port: u32,
}

impl From<SocketAddr> for Endpoint {
    fn from(socket: SocketAddr) -> Self {
        Self {
            address: socket.ip().into(),
            port: socket.port().into(),
        }
    }
}

impl From<Endpoint> for SocketAddr {
    fn from(endpoint: Endpoint) -> Self {
        Self::new(endpoint.address.into(), endpoint.port as u16)
    }
}

/// What an endpoint is opened for.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opening {
    /// TCP and UDP.
    Nameserver,
    /// TCP alone.
    Proxy,
}

/// The program that refused.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hook {
    Connect,
    Sendmsg,
    SocketCreate,
    Egress,
}

impl Hook {
    /// The name of the hook that `hook as u8` came from.
    pub fn name_of(code: u8) -> Option<&'static str> {
        ["connect", "sendmsg", "sock_create", "egress"]
            .get(usize::from(code))
            .copied()
    }
}

/// The process behind a socket.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Process {
    /// As the host sees it.
    pub pid: u32,
    /// Bytes padded with zeros, held as words, which BPF copies in fewer steps. The process chooses it.
    pub name: [u32; 4],
}

/// One refusal by the kernel.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Denial {
    pub destination: Endpoint,
    pub process: Process,
    /// The IP protocol number.
    pub protocol: u16,
    /// A [`Hook`].
    pub hook: u8,
    /// A [`Reason`](crate::Reason).
    pub reason: u8,
}
