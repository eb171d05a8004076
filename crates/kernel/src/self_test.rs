use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};

use crate::error::{GuardError, Step};

const DISCARD_PORT: u16 = 9;

/// Loopback comes first, so an unguarded process tries nothing else. The rest tell this guard
/// from a sandbox that bars loopback alone.
pub(crate) const PROBES: [SocketAddr; 4] = [
    probe(IpAddr::V4(Ipv4Addr::new(127, 102, 103, 1))),
    probe(IpAddr::V4(Ipv4Addr::new(10, 102, 103, 1))),
    probe(IpAddr::V4(Ipv4Addr::new(169, 254, 102, 103))),
    probe(IpAddr::V6(Ipv6Addr::new(0xfd66, 0x67, 0, 0, 0, 0, 0, 1))),
];

const fn probe(ip: IpAddr) -> SocketAddr {
    SocketAddr::new(ip, DISCARD_PORT)
}

/// Proves that the kernel refuses this process's sockets. A UDP `connect` sends nothing.
pub fn self_test() -> Result<(), GuardError> {
    for destination in PROBES {
        let socket = match destination {
            SocketAddr::V4(_) => UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0)),
            SocketAddr::V6(_) => UdpSocket::bind((Ipv6Addr::UNSPECIFIED, 0)),
        };
        if socket
            .as_ref()
            .is_err_and(|error| error.raw_os_error() == Some(libc::EAFNOSUPPORT))
        {
            continue;
        }
        match socket
            .step("open a socket for the self-test")?
            .connect(destination)
        {
            Err(error) if error.raw_os_error() == Some(libc::EPERM) => {}
            _ => return Err(GuardError::SelfTest(destination.ip().to_string())),
        }
    }
    Ok(())
}
