//! The loops that the guard's benchmark times, in CPU time.

use std::io::{self, Write};
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::time::Duration;

use anyhow::{Result, bail};
use fetch_guard_tests::probe::cpu_time;
use rustix::net::{SocketType, connect, sockopt};

use crate::send;

/// Does something `count` times, and gives the nanoseconds that each took.
pub fn time(what: &str, to: SocketAddr, count: u32) -> Result<String> {
    let mut turns = 0..count;
    let tcp_socket = || send::socket(to, SocketType::STREAM, None);
    let taken = match what {
        "socket" => cpu_time(|| turns.try_for_each(|_| tcp_socket().map(drop)))?,
        "udp-connect" => {
            let socket = send::route(to)?;
            cpu_time(|| turns.try_for_each(|_| socket.connect(to)))?
        }
        "tcp-connect" => {
            let sockets = turns
                .map(|_| tcp_socket())
                .collect::<io::Result<Vec<_>>>()?;
            for socket in &sockets {
                // A reset leaves no port in TIME-WAIT to slow the next round.
                sockopt::set_socket_linger(socket, Some(Duration::ZERO))?;
            }
            cpu_time(|| Ok(sockets.iter().try_for_each(|socket| connect(socket, &to))?))?
        }
        "send-mebibyte" => {
            let (mut stream, block) = (TcpStream::connect(to)?, vec![1; 1 << 20]);
            let sending = cpu_time(|| turns.try_for_each(|_| stream.write_all(&block)))?;
            stream.shutdown(Shutdown::Write)?;
            // The sink answers with the time that it took to read it all.
            sending + Duration::from_nanos(io::read_to_string(stream)?.parse()?)
        }
        _ => bail!("cannot time {what:?}"),
    };
    Ok((taken.as_secs_f64() * 1e9 / f64::from(count)).to_string())
}
