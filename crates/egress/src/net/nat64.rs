//! Finding the network's own NAT64 prefixes, by RFC 7050.

use std::net::IpAddr;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use fetch_guard_kernel::nat64::{LENGTHS, MAX_PREFIXES, embedded};
use ipnet::Ipv6Net;

use crate::error::FetchError;
use crate::supervisor;

/// It has only IPv4 addresses, so any IPv6 answer is the translator's.
pub(super) const NAME: &str = "ipv4only.arpa";
const ITS_ADDRESSES: [[u8; 4]; 2] = [[192, 0, 0, 170], [192, 0, 0, 171]];
const INTERVAL: Duration = Duration::from_secs(60);
const PATIENCE: Duration = Duration::from_secs(2);

/// A prefix is never forgotten, since it only denies.
#[derive(Default)]
pub(super) struct Discovery {
    last_asked: tokio::sync::Mutex<Option<Instant>>,
    prefixes: Mutex<Vec<Ipv6Net>>,
}

impl Discovery {
    pub fn prefixes(&self) -> Vec<Ipv6Net> {
        self.prefixes.lock().expect("no update panics").clone()
    }

    pub async fn refresh<F>(&self, lookup: impl FnOnce() -> F)
    where
        F: Future<Output = Result<Vec<IpAddr>, FetchError>>,
    {
        let mut last_asked = self.last_asked.lock().await;
        if last_asked.is_some_and(|when| when.elapsed() < INTERVAL) {
            return;
        }
        let answer = tokio::time::timeout(PATIENCE, lookup()).await;
        *last_asked = Some(Instant::now());
        let mut known = self.prefixes.lock().expect("no update panics");
        for prefix in answer.into_iter().flatten().flatten().filter_map(prefix_of) {
            if known.len() < MAX_PREFIXES && !known.contains(&prefix) {
                known.push(prefix);
                supervisor::report_nat64(prefix);
            }
        }
    }
}

fn prefix_of(answer: IpAddr) -> Option<Ipv6Net> {
    let IpAddr::V6(answer) = answer else {
        return None;
    };
    let fits = |&length: &u8| ITS_ADDRESSES.contains(&embedded(answer, length).octets());
    Some(
        Ipv6Net::new(answer, LENGTHS.into_iter().find(fits)?)
            .ok()?
            .trunc(),
    )
}

#[test]
fn each_length_of_prefix_is_told_by_where_the_address_lies() {
    for (answer, prefix) in [
        ("3000:1:c000:aa::", Some("3000:1::/32")),
        ("3000:1:2c0:0:ab::", Some("3000:1:200::/40")),
        ("3000:1:2:c000:0:aa00::", Some("3000:1:2::/48")),
        ("3000:1:2:3c0:0:aa::", Some("3000:1:2:300::/56")),
        ("3000:1:2:3:c0:0:aa00:0", Some("3000:1:2:3::/64")),
        ("3000:1:2:3::c000:aa", Some("3000:1:2:3::/96")),
        ("3000:1:2:3::1", None),
    ] {
        assert_eq!(
            prefix_of(answer.parse().unwrap()),
            prefix.map(|prefix| prefix.parse().unwrap())
        );
    }
}
