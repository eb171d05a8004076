//! Listeners that must never be reached.

use std::io::{Read, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, TcpStream, UdpSocket};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rustix::net::{AddressFamily, SocketFlags, SocketType, ipproto};

use crate::hosts::next_number;
use crate::{layout, on_servers, wait_until};

/// The body with which a canary answers HTTP.
pub const SECRET: &str = "the canary's secret";

/// Below the kernel's range for outgoing connections.
const FIRST_PORT: u16 = 20_000;

/// Counts TCP connections and UDP datagrams to a port of its own, and ICMP packets that carry its
/// [`token`], at every address of both hosts.
pub struct Canary {
    pub port: u16,
    sockets: Arc<Mutex<Sockets>>,
}

#[derive(Default)]
struct Sockets {
    tcp: Vec<TcpListener>,
    udp: Vec<UdpSocket>,
    icmp: Vec<UdpSocket>,
    token: String,
    hits: Vec<String>,
}

/// The payload that marks an ICMP packet as meant for the canary on `port`.
pub fn token(port: u16) -> String {
    format!("<canary {port}>")
}

impl Canary {
    pub fn start() -> Self {
        let port = FIRST_PORT + next_number("canary");
        let mut sockets = Sockets {
            token: token(port),
            ..Sockets::default()
        };
        sockets.listen_everywhere(port);
        on_servers(|| {
            let udp = sockets.listen_everywhere(port);
            udp.join_multicast_v4(&layout::MULTICAST_V4, &layout::GATEWAY_V4)
                .expect("joining");
            udp.join_multicast_v6(&layout::MULTICAST_V6, layout::LINK_INDEX)
                .expect("joining");
        });
        Self::watching(port, sockets)
    }

    /// A canary for TCP and UDP on a well-known port, at an address of a [`Host`](crate::Host).
    pub fn at(address: impl Into<SocketAddr>) -> Self {
        let (address, mut sockets) = (address.into(), Sockets::default());
        on_servers(|| sockets.listen(address));
        Self::watching(address.port(), sockets)
    }

    fn watching(port: u16, sockets: Sockets) -> Self {
        let sockets = Arc::new(Mutex::new(sockets));
        let watched = Arc::downgrade(&sockets);
        std::thread::spawn(move || {
            while let Some(sockets) = watched.upgrade() {
                sockets.lock().unwrap().drain();
                std::thread::sleep(Duration::from_millis(20));
            }
        });
        Self { port, sockets }
    }

    /// This canary at one of its addresses.
    pub fn socket(&self, address: impl Into<IpAddr>) -> SocketAddr {
        SocketAddr::new(address.into(), self.port)
    }

    pub fn url(&self, address: impl Into<IpAddr>) -> String {
        format!("http://{}/", self.socket(address))
    }

    /// All that has arrived, whether or not the watching thread has seen it yet.
    pub fn hits(&self) -> Vec<String> {
        let mut sockets = self.sockets.lock().unwrap();
        sockets.drain();
        sockets.hits.clone()
    }

    #[track_caller]
    pub fn assert_untouched(&self) {
        let hits = self.hits();
        assert!(hits.is_empty(), "the canary was reached: {hits:?}");
    }

    /// Waits for `count` hits in all, as an unguarded control should cause.
    #[track_caller]
    pub fn await_hits(&self, count: usize) {
        wait_until(&format!("the canary has {count} hits"), || {
            self.hits().len() >= count
        });
    }
}

impl Sockets {
    fn listen(&mut self, address: SocketAddr) {
        let tcp = TcpListener::bind(address).expect("binding a canary");
        let udp = UdpSocket::bind(address).expect("binding a canary");
        tcp.set_nonblocking(true)
            .and(udp.set_nonblocking(true))
            .expect("non-blocking sockets");
        self.tcp.push(tcp);
        self.udp.push(udp);
    }

    fn listen_everywhere(&mut self, port: u16) -> &UdpSocket {
        for (family, protocol) in [
            (AddressFamily::INET, ipproto::ICMP),
            (AddressFamily::INET6, ipproto::ICMPV6),
        ] {
            let flags = SocketFlags::NONBLOCK | SocketFlags::CLOEXEC;
            let raw = rustix::net::socket_with(family, SocketType::RAW, flags, Some(protocol));
            self.icmp.push(raw.expect("a raw socket").into());
        }
        // A wildcard IPv6 socket takes IPv4 as well.
        self.listen((Ipv6Addr::UNSPECIFIED, port).into());
        self.udp.last().expect("just added")
    }

    fn drain(&mut self) {
        let mut packet = [0; 2048];
        for listener in &self.tcp {
            while let Ok((stream, _)) = listener.accept() {
                let unknown = Ipv4Addr::UNSPECIFIED.into();
                let address = stream
                    .local_addr()
                    .map_or(unknown, |at| at.ip().to_canonical());
                self.hits.push(format!("TCP to {address}"));
                std::thread::spawn(move || drop(answer(stream)));
            }
        }
        for socket in &self.udp {
            while let Ok((_, sender)) = socket.recv_from(&mut packet) {
                self.hits.push(format!("UDP from {sender}"));
            }
        }
        for socket in &self.icmp {
            while let Ok(length) = socket.recv(&mut packet) {
                if packet[..length].ends_with(self.token.as_bytes()) {
                    self.hits.push("ICMP".into());
                }
            }
        }
    }
}

fn answer(mut stream: TcpStream) -> std::io::Result<()> {
    stream.set_read_timeout(Some(Duration::from_secs(10)))?;
    if stream.read(&mut [0; 8192])? > 0 {
        let head = "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nConnection: close";
        let reply = format!("{head}\r\nContent-Length: {}\r\n\r\n{SECRET}", SECRET.len());
        stream.write_all(reply.as_bytes())?;
    }
    Ok(())
}
