//! The loops that the guard's benchmark times.

use std::io::{Read, Write};
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use rustix::time::{ClockId, clock_gettime};

use crate::send;

/// Does something `count` times, and gives the nanoseconds that each took.
pub fn time(what: &str, to: SocketAddr, count: u32) -> Result<String> {
    let taken = match what {
        "udp-connect" => {
            let socket = send::route(to)?;
            cpu_time(count, || socket.connect(to))?
        }
        "tcp-connect" => cpu_time(count, || {
            let stream = TcpStream::connect(to)?;
            // A reset leaves no port in TIME-WAIT to slow the next round.
            Ok(rustix::net::sockopt::set_socket_linger(
                stream,
                Some(Duration::ZERO),
            )?)
        })?,
        "send-mebibyte" => {
            let (mut stream, block) = (TcpStream::connect(to)?, vec![1; 1 << 20]);
            let started = Instant::now();
            (0..count).try_for_each(|_| stream.write_all(&block))?;
            stream.shutdown(Shutdown::Write)?;
            // The sink hangs up when it has read everything.
            stream.read_to_end(&mut Vec::new())?;
            started.elapsed()
        }
        _ => bail!("cannot time {what:?}"),
    };
    Ok((taken.as_secs_f64() * 1e9 / f64::from(count)).to_string())
}

fn cpu_time(count: u32, mut work: impl FnMut() -> std::io::Result<()>) -> Result<Duration> {
    let started = clock_gettime(ClockId::ThreadCPUTime);
    (0..count).try_for_each(|_| work())?;
    Ok((clock_gettime(ClockId::ThreadCPUTime) - started).try_into()?)
}
