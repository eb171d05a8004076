//! Names: fixed ones in the lab's nameserver, and scripted servers for the rest.

use std::collections::BTreeSet;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::hosts::next_number;
use crate::{layout, on_servers, seal, wait_until};

const HEADER: usize = 12;
const A: u16 = 1;
const SOA: u16 = 6;
const AAAA: u16 = 28;

/// Makes the lab's nameserver answer `name` with exactly `addresses`.
///
/// Names are shared by the whole lab, so each test picks its own.
pub fn resolve_to(name: &str, addresses: &[IpAddr]) {
    seal::require();
    let lines: String = addresses
        .iter()
        .map(|address| format!("{address} {name}\n"))
        .collect();
    std::fs::write(format!("{}/{name}", layout::NAMES), lines).expect("writing a hosts file");
    let wanted: BTreeSet<_> = addresses.iter().copied().collect();
    wait_until(&format!("{name} resolves"), || look_up(name) == wanted);
}

/// What the lab's nameserver says now. It is empty if the server does not answer.
pub fn look_up(name: &str) -> BTreeSet<IpAddr> {
    seal::require();
    let ask = |record_type| {
        let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0)).ok()?;
        socket
            .set_read_timeout(Some(Duration::from_secs(10)))
            .ok()?;
        socket.connect((layout::NAMESERVER, 53)).ok()?;
        let question = question(name, record_type);
        socket.send(&question).ok()?;
        let mut reply = [0; 1500];
        let length = socket.recv(&mut reply).ok()?;
        Some(addresses_in(reply[..length].get(question.len()..)?))
    };
    [A, AAAA].into_iter().filter_map(ask).flatten().collect()
}

/// A DNS query on the wire.
pub fn question(name: &str, record_type: u16) -> Vec<u8> {
    let mut packet = vec![0x12, 0x34, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0];
    for label in name.split('.') {
        packet.push(label.len() as u8);
        packet.extend(label.bytes());
    }
    packet.push(0);
    packet.extend([record_type, 1].map(u16::to_be_bytes).concat());
    packet
}

/// The addresses in an answer section whose names are all pointers, as dnsmasq's are.
fn addresses_in(mut records: &[u8]) -> Vec<IpAddr> {
    let mut addresses = Vec::new();
    while let Some((fixed, rest)) = records.split_first_chunk::<12>()
        && let Some((data, rest)) = rest.split_at_checked(fixed[11].into())
    {
        addresses.extend(<[u8; 4]>::try_from(data).map(IpAddr::from));
        addresses.extend(<[u8; 16]>::try_from(data).map(IpAddr::from));
        records = rest;
    }
    addresses
}

#[derive(Clone, Debug, PartialEq)]
pub struct Query {
    /// In lower case, without the final dot.
    pub name: String,
    pub record_type: u16,
    /// How often this name and type were asked before.
    pub repeat: usize,
}

pub enum Answer {
    /// Those of the family asked for are sent, in order, with a TTL of 0.
    Addresses(Vec<IpAddr>),
    /// With an SOA record that lets a cache keep this for an hour.
    NoSuchName,
    Failure,
    Silence,
}

/// A scripted nameserver on a private address, over UDP.
///
/// Name it with `--dns-server`, or use a name in its zone, which the lab's nameserver delegates.
pub struct Dns {
    pub address: SocketAddr,
    pub zone: String,
    queries: Arc<Mutex<Vec<Query>>>,
}

impl Dns {
    pub fn start(script: impl Fn(&Query) -> Answer + Send + 'static) -> Self {
        let number = next_number("zone");
        assert!(number <= layout::ZONES, "the lab has run out of zones");
        let (zone, address) = layout::zone(number);
        let address = SocketAddr::from((address, 53));
        let socket = on_servers(|| UdpSocket::bind(address)).expect("binding a nameserver");
        socket
            .set_read_timeout(Some(Duration::from_millis(500)))
            .expect("a timeout");

        let queries = Arc::new(Mutex::new(Vec::<Query>::new()));
        let log = Arc::downgrade(&queries);
        std::thread::spawn(move || {
            let mut packet = [0; 1500];
            while let Some(log) = log.upgrade() {
                if let Ok((length, client)) = socket.recv_from(&mut packet)
                    && let Some((mut query, end)) = parse(&packet[..length])
                {
                    let same = |old: &&Query| {
                        old.name == query.name && old.record_type == query.record_type
                    };
                    query.repeat = log.lock().unwrap().iter().filter(same).count();
                    log.lock().unwrap().push(query.clone());
                    if let Some(reply) = reply(&packet[..end], query.record_type, script(&query)) {
                        let _ = socket.send_to(&reply, client);
                    }
                }
            }
        });
        Self {
            address,
            zone,
            queries,
        }
    }

    /// A name in this server's zone.
    pub fn name(&self, label: &str) -> String {
        format!("{label}.{}", self.zone)
    }

    pub fn queries(&self) -> Vec<Query> {
        self.queries.lock().unwrap().clone()
    }
}

/// The question in a packet, and where it ends.
fn parse(packet: &[u8]) -> Option<(Query, usize)> {
    let (mut labels, mut at) = (Vec::new(), HEADER);
    while let length @ 1.. = usize::from(*packet.get(at)?) {
        labels.push(String::from_utf8_lossy(packet.get(at + 1..at + 1 + length)?).to_lowercase());
        at += 1 + length;
    }
    let tail = packet.get(at + 1..at + 5)?;
    let record_type = u16::from_be_bytes([tail[0], tail[1]]);
    Some((
        Query {
            name: labels.join("."),
            record_type,
            repeat: 0,
        },
        at + 5,
    ))
}

fn reply(question: &[u8], record_type: u16, answer: Answer) -> Option<Vec<u8>> {
    let (code, addresses) = match answer {
        Answer::Addresses(addresses) => (0, addresses),
        Answer::Failure => (2, Vec::new()),
        Answer::NoSuchName => (3, Vec::new()),
        Answer::Silence => return None,
    };
    let mut packet = question.to_vec();
    packet[2..HEADER].copy_from_slice(&[0x85, 0x80 | code, 0, 1, 0, 0, 0, 0, 0, 0]);
    for address in addresses {
        let data = match (address, record_type) {
            (IpAddr::V4(address), A) => address.octets().to_vec(),
            (IpAddr::V6(address), AAAA) => address.octets().to_vec(),
            _ => continue,
        };
        // A pointer to the question's name, the type, class IN, a TTL of 0 and the length.
        let fixed = [0xc00c, record_type, 1, 0, 0, data.len() as u16];
        packet.extend(fixed.map(u16::to_be_bytes).concat());
        packet.extend(data);
        packet[7] += 1;
    }
    if code == 3 {
        // The root's record, with two empty names and five numbers.
        packet.push(0);
        packet.extend([SOA, 1, 0, 3600, 22, 0].map(u16::to_be_bytes).concat());
        packet.extend([3600_u32; 5].map(u32::to_be_bytes).concat());
        packet[9] += 1;
    }
    Some(packet)
}
