//! Following the addresses that are this host's own.

use std::io;
use std::net::{IpAddr, Ipv6Addr};
use std::os::fd::{AsFd, BorrowedFd};

use ipnet::IpNet;
use netlink_sys::protocols::NETLINK_ROUTE;
use netlink_sys::{Socket, SocketAddr};

use crate::local_routes;
use crate::rules::is_blocked_address;

/// No link is wider than a site. A shorter prefix without a gateway is a tunnel's way out.
const SHORTEST_LINK_PREFIX: u8 = 48;

/// This host's own public addresses, local routes and on-link IPv6 prefixes.
#[derive(Debug)]
pub struct HostNetworks {
    changes: Socket,
    networks: Vec<IpNet>,
    stale: bool,
}

impl HostNetworks {
    /// Reads them, and subscribes to changes.
    pub fn watch() -> io::Result<Self> {
        let mut changes = Socket::new(NETLINK_ROUTE)?;
        let groups = libc::RTMGRP_IPV4_IFADDR
            | libc::RTMGRP_IPV6_IFADDR
            | libc::RTMGRP_IPV4_ROUTE
            | libc::RTMGRP_IPV6_ROUTE;
        changes.bind(&SocketAddr::new(0, groups.cast_unsigned()))?;
        Ok(Self {
            changes,
            networks: read()?,
            stale: false,
        })
    }

    /// Catches up with the kernel, and says whether anything changed.
    pub fn refresh(&mut self) -> bool {
        let mut message = [0; 1024];
        loop {
            match self.changes.recv(&mut &mut message[..], libc::MSG_DONTWAIT) {
                Ok(_) => self.stale |= !local_routes::is_about_an_outward_route(&message),
                Err(error) if error.raw_os_error() == Some(libc::ENOBUFS) => self.stale = true,
                Err(_) => break,
            }
        }
        let Some(Ok(networks)) = self.stale.then(read) else {
            return false;
        };
        self.stale = false;
        std::mem::replace(&mut self.networks, networks) != self.networks
    }

    /// As of the last [`refresh`](Self::refresh).
    pub fn networks(&self) -> &[IpNet] {
        &self.networks
    }
}

/// Readable when a [`refresh`](HostNetworks::refresh) is due.
impl AsFd for HostNetworks {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.changes.as_fd()
    }
}

fn read() -> io::Result<Vec<IpNet>> {
    let addresses = nix::ifaddrs::getifaddrs()?.filter_map(|interface| {
        let address = interface.address?;
        if let Some(ipv4) = address.as_sockaddr_in() {
            return Some(IpAddr::V4(ipv4.ip()).into());
        }
        let mask = interface.netmask?.as_sockaddr_in6()?.ip();
        IpNet::with_netmask(address.as_sockaddr_in6()?.ip().into(), mask.into())
            .ok()
            .map(|network| network.trunc())
    });
    // With DHCPv6 the address is a /128, and only a route tells of the link. No file means no IPv6.
    let routes = std::fs::read_to_string("/proc/net/ipv6_route").unwrap_or_default();
    let all = addresses
        .chain(routes.lines().filter_map(on_link_prefix))
        .chain(local_routes::read()?);
    Ok(IpNet::aggregate(
        &all.filter(|network| !is_blocked_address(network.addr()))
            .collect(),
    ))
}

fn on_link_prefix(route: &str) -> Option<IpNet> {
    let mut fields = route
        .split_whitespace()
        .map(|field| u128::from_str_radix(field, 16).ok());
    let (destination, prefix, gateway) = (
        fields.next()??,
        u8::try_from(fields.next()??).ok()?,
        fields.nth(2)??,
    );
    let network = IpNet::new(Ipv6Addr::from_bits(destination).into(), prefix).ok();
    network.filter(|_| gateway == 0 && prefix >= SHORTEST_LINK_PREFIX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_is_a_narrow_route_without_a_gateway() {
        let route = |prefix: u8, gateway: u128| {
            format!(
                "{:032x} {prefix:02x} {:032x} 00 {gateway:032x} 00000100 00000001 00000000 00000001 eth0",
                0x2a00_u128 << 112,
                0
            )
        };
        assert_eq!(on_link_prefix(&route(64, 0)), "2a00::/64".parse().ok());
        assert_eq!(on_link_prefix(&route(64, 1)), None);
        assert_eq!(on_link_prefix(&route(7, 0)), None);
    }
}
