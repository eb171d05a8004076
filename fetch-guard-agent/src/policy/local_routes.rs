//! The IPv4 networks that are delivered to this host without being an interface's address: the rest
//! of a prefix on the loopback device, and a cloud load balancer's addresses.
//!
//! `/proc/net/fib_trie` shows them too, but can skip one while any route changes.

use std::io;
use std::net::Ipv4Addr;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};

use ipnet::{IpNet, Ipv4Net};
use nix::sys::socket::{self, AddressFamily, MsgFlags, SockFlag, SockProtocol, SockType};

/// A `struct nlmsghdr`, and a `struct rtmsg`.
pub(super) const HEAD: usize = 28;
const FAMILY: usize = 16;
const PREFIX: usize = 17;
const TABLE: usize = 20;
const TYPE: usize = 23;

pub(super) fn netlink(flags: SockFlag) -> nix::Result<OwnedFd> {
    socket::socket(
        AddressFamily::Netlink,
        SockType::Raw,
        flags | SockFlag::SOCK_CLOEXEC,
        SockProtocol::NetlinkRoute,
    )
}

pub(super) fn read() -> io::Result<Vec<IpNet>> {
    let kernel = netlink(SockFlag::empty())?;
    // It spares us a router's million other routes. Without it, they are passed over below.
    let _ = crate::sys::filter_netlink_dumps(kernel.as_fd());
    let mut request = [0; HEAD];
    request[..4].copy_from_slice(&(HEAD as u32).to_ne_bytes());
    request[4..6].copy_from_slice(&libc::RTM_GETROUTE.to_ne_bytes());
    request[6..8].copy_from_slice(&((libc::NLM_F_REQUEST | libc::NLM_F_DUMP) as u16).to_ne_bytes());
    (request[FAMILY], request[TYPE]) = (libc::AF_INET as u8, libc::RTN_LOCAL);
    socket::send(kernel.as_raw_fd(), &request, MsgFlags::empty())?;

    let (mut routes, mut buffer) = (Vec::new(), vec![0; 32 << 10]);
    loop {
        let length = socket::recv(kernel.as_raw_fd(), &mut buffer, MsgFlags::empty())?;
        let message_length =
            |bytes: &[u8]| Some(u32::from_ne_bytes(*bytes.first_chunk()?) as usize);
        for message in records(&buffer[..length], message_length) {
            if kind(message) == libc::RTM_NEWROUTE {
                routes.extend(local_route(message));
            } else if let Some(&status) = message.get(16..).and_then(<[u8]>::first_chunk) {
                // The dump's end, or an error.
                return match i32::from_ne_bytes(status) {
                    0 => Ok(routes),
                    error => Err(io::Error::from_raw_os_error(-error)),
                };
            }
        }
    }
}

/// Those change all the time on a router or a cluster's node, and do not matter here.
pub(super) fn is_about_an_outward_route(head: &[u8; HEAD]) -> bool {
    matches!(kind(head), libc::RTM_NEWROUTE | libc::RTM_DELROUTE)
        && i32::from(head[FAMILY]) == libc::AF_INET
        && head[TYPE] != libc::RTN_LOCAL
}

fn kind(message: &[u8]) -> u16 {
    u16::from_ne_bytes([message[4], message[5]])
}

/// Other tables hold transparent proxies' routes, which take only marked packets.
fn local_route(message: &[u8]) -> Option<IpNet> {
    let (head, attributes) = message.split_first_chunk::<HEAD>()?;
    if (head[TABLE], head[TYPE]) != (libc::RT_TABLE_LOCAL, libc::RTN_LOCAL) {
        return None;
    }
    let attribute_length = |bytes: &[u8]| Some(u16::from_ne_bytes(*bytes.first_chunk()?).into());
    let destination = records(attributes, attribute_length)
        .find(|attribute| attribute[2..4] == libc::RTA_DST.to_ne_bytes())
        .and_then(|attribute| attribute.last_chunk::<4>())
        .map_or(Ipv4Addr::UNSPECIFIED, |&octets| octets.into());
    Some(Ipv4Net::new(destination, head[PREFIX]).ok()?.into())
}

/// Messages and attributes each start with their length, and are padded to four bytes.
fn records(
    mut bytes: &[u8],
    length: impl Fn(&[u8]) -> Option<usize>,
) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let record = bytes.get(..length(bytes)?.max(4))?;
        bytes = bytes
            .get(record.len().next_multiple_of(4)..)
            .unwrap_or_default();
        Some(record)
    })
}
