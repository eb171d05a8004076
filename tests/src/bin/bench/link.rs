//! A second link between the lab's two hosts, which holds each packet for a while.
//!
//! It is a TUN device on each host, and this process carries packets from one to the other and
//! nowhere else. Unlike a TCP relay it delays handshakes too, and unlike netem every kernel has it.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read, Write};
use std::net::Ipv4Addr;
use std::os::fd::AsRawFd;
use std::sync::{Arc, Mutex, Weak};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use fetch_guard_tests::process::tool;
use fetch_guard_tests::{command, on_servers};
use rustix::event::{PollFd, PollFlags, Timespec, poll};

const DEVICE: &str = "slow0";
const CLIENT_END: Ipv4Addr = Ipv4Addr::new(10, 0, 1, 2);
const SERVERS_END: Ipv4Addr = Ipv4Addr::new(10, 0, 1, 1);
/// How soon a quiet relay notices that the link was dropped.
const WAKE_INTERVAL: Duration = Duration::from_millis(100);

/// Dropping it removes both devices, and their routes.
pub struct SlowLink {
    one_way: Arc<Mutex<Duration>>,
    relays: Vec<JoinHandle<io::Result<()>>>,
}

impl SlowLink {
    /// Routes the client's traffic with `destinations` over a new link, as yet without delay.
    pub fn to(destinations: &[Ipv4Addr]) -> Result<Self> {
        let near = Arc::new(end(CLIENT_END, destinations)?);
        let far = Arc::new(on_servers(|| end(SERVERS_END, &[CLIENT_END]))?);
        let one_way = Arc::default();
        let relays = [(near.clone(), far.clone()), (far, near)].map(|(from, to)| {
            let one_way = Arc::downgrade(&one_way);
            std::thread::spawn(move || relay(&from, &to, &one_way))
        });
        Ok(Self {
            one_way,
            relays: relays.into(),
        })
    }

    pub fn set_round_trip(&self, round_trip: Duration) {
        *self.one_way.lock().expect("no update panics") = round_trip / 2;
    }
}

impl Drop for SlowLink {
    fn drop(&mut self) {
        self.one_way = Arc::default();
        for relay in self.relays.drain(..) {
            if let Ok(Err(error)) = relay.join() {
                eprintln!("the slow link broke: {error}");
            }
        }
    }
}

/// One end of the link, on the calling thread's host.
fn end(address: Ipv4Addr, destinations: &[Ipv4Addr]) -> Result<File> {
    let device = tun().context("making a TUN device")?;
    let ip = |words: String| tool(command("ip").args(words.split(' ')).args(["dev", DEVICE]));
    ip(format!("address add {address}/32"))?;
    ip("link set up".into())?;
    for destination in destinations {
        // Where BBR is the default, it would pace each reply over a part of the round trip.
        ip(format!("route add {destination}/32 congctl reno"))?;
    }
    Ok(device)
}

#[allow(unsafe_code)]
fn tun() -> io::Result<File> {
    let device = File::options()
        .read(true)
        .write(true)
        .open("/dev/net/tun")?;
    // A `struct ifreq`: the name, then the flags.
    let mut request = [0; size_of::<libc::ifreq>()];
    let flags = (libc::IFF_TUN | libc::IFF_NO_PI) as libc::c_short;
    request[..DEVICE.len()].copy_from_slice(DEVICE.as_bytes());
    request[libc::IFNAMSIZ..][..2].copy_from_slice(&flags.to_ne_bytes());
    // SAFETY: TUNSETIFF reads and writes one `ifreq`, and `request` has that size.
    match unsafe { libc::ioctl(device.as_raw_fd(), libc::TUNSETIFF, request.as_mut_ptr()) } {
        0 => Ok(device),
        _ => Err(io::Error::last_os_error()),
    }
}

fn relay(mut from: &File, mut to: &File, one_way: &Weak<Mutex<Duration>>) -> io::Result<()> {
    let mut held: VecDeque<(Instant, Vec<u8>)> = VecDeque::new();
    let mut buffer = [0; 2048];
    while one_way.strong_count() > 0 {
        let wait = held.front().map_or(WAKE_INTERVAL, |(due, _)| {
            due.saturating_duration_since(Instant::now())
        });
        let wait = Timespec::try_from(wait).map_err(io::Error::other)?;
        if poll(&mut [PollFd::new(from, PollFlags::IN)], Some(&wait))? > 0 {
            let length = from.read(&mut buffer)?;
            let Some(one_way) = one_way.upgrade() else {
                break;
            };
            let due = Instant::now() + *one_way.lock().expect("no update panics");
            held.push_back((due, buffer[..length].to_vec()));
        }
        while let Some((_, packet)) = held.pop_front_if(|(due, _)| *due <= Instant::now()) {
            to.write_all(&packet)?;
        }
    }
    Ok(())
}
