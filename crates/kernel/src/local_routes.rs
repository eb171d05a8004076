//! The IPv4 networks that are delivered to this host without being an interface's address: the rest
//! of a prefix on the loopback device, and a cloud load balancer's addresses.
//!
//! `/proc/net/fib_trie` shows them too, but can skip one while any route changes.

use std::io;
use std::net::Ipv4Addr;

use ipnet::{IpNet, Ipv4Net};
use netlink_packet_core::{NLM_F_DUMP, NLM_F_REQUEST, NetlinkMessage, NetlinkPayload};
use netlink_packet_route::route::{RouteAddress, RouteAttribute, RouteMessage, RouteType};
use netlink_packet_route::{AddressFamily, RouteNetlinkMessage};
use netlink_sys::Socket;
use netlink_sys::protocols::NETLINK_ROUTE;

type Message = NetlinkMessage<RouteNetlinkMessage>;

pub(crate) fn read() -> io::Result<Vec<IpNet>> {
    let kernel = Socket::new(NETLINK_ROUTE)?;
    // This spares us a router's million other routes. Without it, they are passed over below.
    let _ = kernel.set_netlink_get_strict_chk(true);
    let mut filter = RouteMessage::default();
    (filter.header.address_family, filter.header.kind) = (AddressFamily::Inet, RouteType::Local);
    let mut request = Message::from(RouteNetlinkMessage::GetRoute(filter));
    request.header.flags = NLM_F_REQUEST | NLM_F_DUMP;
    request.finalize();
    let mut bytes = vec![0; request.buffer_len()];
    request.serialize(&mut bytes);
    kernel.send(&bytes, 0)?;

    let mut routes = Vec::new();
    loop {
        let (datagram, _) = kernel.recv_from_full()?;
        let mut rest = &datagram[..];
        while !rest.is_empty() {
            let message = Message::deserialize(rest).map_err(io::Error::other)?;
            match message.payload {
                NetlinkPayload::InnerMessage(RouteNetlinkMessage::NewRoute(route)) => {
                    routes.extend(local_network(&route))
                }
                NetlinkPayload::Done(done) if done.code == 0 => return Ok(routes),
                NetlinkPayload::Done(done) => return Err(io::Error::from_raw_os_error(-done.code)),
                NetlinkPayload::Error(error) => return Err(error.to_io()),
                _ => {}
            }
            rest = &rest[message.header.length as usize..];
        }
    }
}

/// Outward routes change all the time on a router or a cluster's node, and do not matter here.
pub(crate) fn is_about_an_outward_route(message: &[u8]) -> bool {
    use RouteNetlinkMessage::{DelRoute, NewRoute};
    let Ok(NetlinkPayload::InnerMessage(NewRoute(route) | DelRoute(route))) =
        Message::deserialize(message).map(|message| message.payload)
    else {
        return false;
    };
    route.header.address_family == AddressFamily::Inet && route.header.kind != RouteType::Local
}

/// Other tables hold transparent proxies' routes, which take only marked packets.
fn local_network(
    RouteMessage {
        header, attributes, ..
    }: &RouteMessage,
) -> Option<IpNet> {
    if (header.table, header.kind) != (libc::RT_TABLE_LOCAL, RouteType::Local) {
        return None;
    }
    let destination = attributes.iter().find_map(|attribute| match attribute {
        RouteAttribute::Destination(RouteAddress::Inet(address)) => Some(*address),
        _ => None,
    });
    let destination = destination.unwrap_or(Ipv4Addr::UNSPECIFIED);
    Some(
        Ipv4Net::new(destination, header.destination_prefix_length)
            .ok()?
            .into(),
    )
}
