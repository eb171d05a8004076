//! Every ordinary way to get a packet to an address.

use std::io::{self, Result};
use std::net::{IpAddr, Ipv6Addr, SocketAddr, TcpListener, TcpStream, ToSocketAddrs, UdpSocket};
use std::os::fd::OwnedFd;
use std::time::Duration;

use fetch_guard_tests::canary::token;
use rustix::net::{
    AddressFamily, Protocol, SendFlags, SocketType, connect, ipproto, sendto, sockopt,
};

use crate::syscalls;

pub const PAYLOAD: &[u8] = b"probe\r\n\r\n";

pub fn socket(to: SocketAddr, kind: SocketType, protocol: Option<Protocol>) -> Result<OwnedFd> {
    let family = if to.is_ipv4() {
        AddressFamily::INET
    } else {
        AddressFamily::INET6
    };
    let socket = rustix::net::socket(family, kind, protocol)?;
    sockopt::set_socket_timeout(
        &socket,
        sockopt::Timeout::Send,
        Some(Duration::from_secs(10)),
    )?;
    Ok(socket)
}

pub fn tcp(to: SocketAddr) -> Result<()> {
    Ok(connect(socket(to, SocketType::STREAM, None)?, &to)?)
}

/// TCP with little patience, for where a silent drop is expected. The lab's link has no delay.
pub fn syn(to: SocketAddr) -> Result<()> {
    TcpStream::connect_timeout(&to, Duration::from_millis(1500)).map(drop)
}

/// Connects without a call to `connect`.
pub fn fast_open(to: SocketAddr) -> Result<()> {
    let flags = SendFlags::from_bits_retain(libc::MSG_FASTOPEN.cast_unsigned());
    sendto(socket(to, SocketType::STREAM, None)?, PAYLOAD, flags, &to)?;
    Ok(())
}

pub fn mptcp(to: SocketAddr) -> Result<()> {
    Ok(connect(
        socket(to, SocketType::STREAM, Some(ipproto::MPTCP))?,
        &to,
    )?)
}

pub fn udp(to: SocketAddr) -> Result<()> {
    UdpSocket::from(socket(to, SocketType::DGRAM, None)?)
        .send_to(PAYLOAD, to)
        .map(drop)
}

/// Connects a UDP socket, which sends nothing.
pub fn route(to: SocketAddr) -> Result<UdpSocket> {
    let socket = UdpSocket::from(socket(to, SocketType::DGRAM, None)?);
    socket.connect(to)?;
    Ok(socket)
}

pub fn udp_connected(to: SocketAddr) -> Result<()> {
    route(to)?.send(PAYLOAD).map(drop)
}

/// Addresses a datagram to `to`, with a segment routing header that sends it to `hop` first.
pub fn udp_via(hop: Ipv6Addr, to: SocketAddr) -> Result<()> {
    let socket = socket(to, SocketType::DGRAM, None)?;
    // Length in eights of bytes, type 4, one segment left of two. The kernel fills in the last.
    let header = [&[0, 4, 4, 1, 1, 0, 0, 0][..], &[0; 16], &hop.octets()].concat();
    syscalls::set_extension_header(&socket, libc::IPV6_RTHDR, &header)?;
    UdpSocket::from(socket).send_to(PAYLOAD, to).map(drop)
}

pub fn ping(to: SocketAddr) -> Result<()> {
    echo_request(to, SocketType::DGRAM)
}

pub fn raw(to: SocketAddr) -> Result<()> {
    echo_request(to, SocketType::RAW)
}

/// ICMP has no ports, so the port names the canary in the payload.
fn echo_request(mut to: SocketAddr, kind: SocketType) -> Result<()> {
    let (protocol, echo) = if to.is_ipv4() {
        (ipproto::ICMP, 8)
    } else {
        (ipproto::ICMPV6, 128)
    };
    // A canary's raw socket sees an IPv4 packet before its checksum is looked at.
    let packet = [&[echo, 0, 0, 0, 0, 0, 0, 0], token(to.port()).as_bytes()].concat();
    to.set_port(0);
    sendto(
        socket(to, kind, Some(protocol))?,
        &packet,
        SendFlags::empty(),
        &to,
    )?;
    Ok(())
}

/// Asks the C library's resolver.
pub fn resolve(name: &str) -> Result<IpAddr> {
    let first = (name, 0).to_socket_addrs()?.next();
    Ok(first.ok_or(io::ErrorKind::NotFound)?.ip())
}

/// A TCP socket whose packets have hop-by-hop options, in the place of BIG TCP's. It needs root.
fn socket_with_options(address: SocketAddr) -> Result<OwnedFd> {
    let socket = socket(address, SocketType::STREAM, None)?;
    let only_padding = [0, 0, 1, 4, 0, 0, 0, 0];
    syscalls::set_extension_header(&socket, libc::IPV6_HOPOPTS, &only_padding)?;
    Ok(socket)
}

/// As [`syn`].
pub fn syn_with_options(to: SocketAddr) -> Result<()> {
    let socket = socket_with_options(to)?;
    sockopt::set_tcp_user_timeout(&socket, 1500)?;
    Ok(connect(socket, &to)?)
}

pub fn listen_with_options(address: SocketAddr) -> Result<TcpListener> {
    let socket = socket_with_options(address)?;
    rustix::net::bind(&socket, &address)?;
    rustix::net::listen(&socket, 1)?;
    Ok(socket.into())
}

/// Echoes one inbound connection, in the background.
pub fn echo(listener: TcpListener) {
    std::thread::spawn(move || {
        let (stream, _) = listener.accept()?;
        io::copy(&mut &stream, &mut &stream)
    });
}

/// Makes a socket of any family, and does nothing with it.
pub fn open(family: u16, kind: u32) -> Result<()> {
    rustix::net::socket(
        AddressFamily::from_raw(family),
        SocketType::from_raw(kind),
        None,
    )?;
    Ok(())
}
