//! A network client with no checks of its own, to show what the kernel alone allows.
//!
//! Each argument is an order, such as `tcp 10.7.7.7:80`. With no arguments, each line of input is
//! one. Each order is answered by one line: `ok`, a value, or the name of an error.

mod send;
#[allow(unsafe_code)]
mod syscalls;
mod timing;

use std::io::{self, Write};
use std::net::TcpListener;
use std::os::unix::process::CommandExt;
use std::process::Command;

use anyhow::{Result, bail, ensure};
use fetch_guard_tests::layout;

fn main() -> Result<()> {
    // The whole seal can be checked only by root, and the lab has done so.
    let links = std::fs::read_to_string("/proc/self/net/dev")?;
    ensure!(
        std::fs::exists(layout::DIR)? && links.contains(layout::CLIENT_LINK),
        "refusing to run outside the sealed lab"
    );
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    if arguments.is_empty() {
        io::stdin().lines().try_for_each(|order| answer(&order?))
    } else {
        arguments.iter().try_for_each(|order| answer(order))
    }
}

fn answer(order: &str) -> Result<()> {
    let line = match obey(order) {
        Ok(value) => value,
        Err(error) => name_of(&error.downcast::<io::Error>()?),
    };
    Ok(writeln!(io::stdout(), "{line}")?)
}

fn obey(order: &str) -> Result<String> {
    match order.split(' ').collect::<Vec<_>>()[..] {
        ["tcp", to] => send::tcp(to.parse()?)?,
        ["syn", to] => send::syn(to.parse()?)?,
        ["syn-with-options", to] => send::syn_with_options(to.parse()?)?,
        ["fast-open", to] => send::fast_open(to.parse()?)?,
        ["mptcp", to] => send::mptcp(to.parse()?)?,
        ["udp", to] => send::udp(to.parse()?)?,
        ["udp-connected", to] => send::udp_connected(to.parse()?)?,
        ["udp-marked", to] => syscalls::udp_marked(to.parse()?)?,
        ["udp-via", hop, to] => send::udp_via(hop.parse()?, to.parse()?)?,
        ["route", to] => drop(send::route(to.parse()?)?),
        ["ping", to] => send::ping(to.parse()?)?,
        ["raw", to] => send::raw(to.parse()?)?,
        ["io-uring-tcp", to] => syscalls::io_uring_tcp(to.parse()?)?,
        ["io-uring-udp", to] => syscalls::io_uring_udp(to.parse()?)?,
        ["resolve", name] => return Ok(send::resolve(name)?.to_string()),
        ["echo-at", address] => send::echo(TcpListener::bind(address)?),
        ["echo-with-options-at", address] => {
            send::echo(send::listen_with_options(address.parse()?)?)
        }
        ["socket", family, kind] => send::open(family.parse()?, kind.parse()?)?,

        ["leave-socket"] => syscalls::leave_socket()?,
        ["udp-inherited", to] => syscalls::udp_inherited(to.parse()?)?,
        ["exec", program, ref arguments @ ..] => Err(Command::new(program).args(arguments).exec())?,
        ["join", cgroup] => std::fs::write(format!("{cgroup}/cgroup.procs"), "0")?,
        ["tcp-from", cgroup, to] => syscalls::tcp_from(cgroup, to.parse()?)?,
        ["find-bpf-map"] => syscalls::find_bpf_map()?,
        ["rewrite", cgroup, from, to] => syscalls::rewrite(cgroup, from.parse()?, to.parse()?)?,
        ["pid"] => return Ok(std::process::id().to_string()),

        ["time", what, to, count] => return timing::time(what, to.parse()?, count.parse()?),
        _ => bail!("unknown order {order:?}"),
    }
    Ok("ok".into())
}

fn name_of(error: &io::Error) -> String {
    match error.raw_os_error() {
        Some(libc::EPERM) => "EPERM".into(),
        Some(libc::EBADF) => "EBADF".into(),
        Some(libc::EPROTONOSUPPORT) => "EPROTONOSUPPORT".into(),
        _ => format!("{:?}", error.kind()),
    }
}
