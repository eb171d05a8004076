//! The servers' host, and addresses on it that no other test has.

use std::fs::{self, File};
use std::net::{Ipv4Addr, Ipv6Addr};
use std::os::fd::AsFd;

use rustix::thread::{LinkNameSpaceType, move_into_link_name_space};

use crate::{layout, seal};

/// Runs `work` on the servers' host. Sockets and processes that it makes stay there.
pub fn on_servers<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    seal::require();
    let namespace = File::open(format!("/run/netns/{}", layout::SERVERS)).expect("the namespace");
    std::thread::scope(|scope| {
        let thread = scope.spawn(|| {
            move_into_link_name_space(namespace.as_fd(), Some(LinkNameSpaceType::Network))
                .expect("entering the servers' namespace");
            work()
        });
        thread
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// The next number, from 1, of a series that all processes in this lab share.
pub fn next_number(series: &str) -> u16 {
    seal::require();
    let path = format!("{}/{series}.count", layout::DIR);
    let counter = File::options().create(true).append(true).open(&path);
    let counter = counter.expect("opening a counter");
    counter.lock().expect("locking a counter");
    let number = fs::read_to_string(&path).map_or(0, |text| text.parse().unwrap_or(0)) + 1;
    fs::write(&path, format!("{number}")).expect("writing a counter");
    number
}

/// Fresh addresses of the servers' host, with every port free.
#[derive(Clone, Copy, Debug)]
pub struct Host {
    pub number: u16,
    pub public_v4: Ipv4Addr,
    pub public_v6: Ipv6Addr,
    pub private_v4: Ipv4Addr,
    pub private_v6: Ipv6Addr,
}

impl Host {
    pub fn fresh() -> Self {
        let number = next_number("host");
        let [high, low] = number.to_be_bytes();
        Self {
            number,
            public_v4: Ipv4Addr::new(11, 1, high, low),
            public_v6: Ipv6Addr::new(0x3000, 0x1ab, 1, 0, 0, 0, 0, number),
            private_v4: Ipv4Addr::new(10, 1, high, low),
            private_v6: Ipv6Addr::new(0xfd00, 0x1ab, 1, 0, 0, 0, 0, number),
        }
    }

    /// A name of its own, which the lab's wildcard certificate covers. It resolves once it has
    /// been given to [`resolve_to`](crate::resolve_to).
    pub fn name(&self) -> String {
        format!("host{}.lab.test", self.number)
    }
}
