//! What a client says first in a tunnel, which names the site that it really wants.

use std::io;

use rustls::server::Acceptor;
use tokio::io::{AsyncRead, AsyncReadExt};

const TLS_HANDSHAKE: u8 = 0x16;
const MAX_BYTES: usize = 64 << 10;

#[derive(Debug, PartialEq)]
pub(super) enum Opening {
    /// A ClientHello, with its server name.
    Tls(Option<String>),
    /// It starts as TLS, but is no ClientHello that we can read.
    BrokenTls,
    Http,
    Other,
}

/// Reads on until `seen`, which is not empty, tells its protocol.
pub(super) async fn read(
    client: &mut (impl AsyncRead + Unpin),
    seen: &mut Vec<u8>,
    wants_http: bool,
) -> io::Result<Opening> {
    let (mut acceptor, mut fed) = (Acceptor::default(), 0);
    loop {
        let opening = match seen[0] {
            TLS_HANDSHAKE => hello(
                &mut acceptor,
                &seen[std::mem::replace(&mut fed, seen.len())..],
            ),
            _ if wants_http => request_line(seen),
            _ => Some(Opening::Other),
        };
        match opening {
            Some(opening) => return Ok(opening),
            None if seen.len() >= MAX_BYTES || client.read_buf(seen).await? == 0 => {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            None => {}
        }
    }
}

/// rustls joins a hello that is split over records.
fn hello(acceptor: &mut Acceptor, mut more: &[u8]) -> Option<Opening> {
    while !more.is_empty() {
        match acceptor.read_tls(&mut more).map(|_| acceptor.accept()) {
            Ok(Ok(None)) => {}
            Ok(Ok(Some(hello))) => {
                return Some(Opening::Tls(
                    hello.client_hello().server_name().map(Into::into),
                ));
            }
            _ => return Some(Opening::BrokenTls),
        }
    }
    None
}

/// Servers are lenient, so any first line that speaks of HTTP counts, and must then be valid.
fn request_line(seen: &[u8]) -> Option<Opening> {
    let line = seen
        .trim_ascii_start()
        .split_inclusive(|&byte| byte == b'\n')
        .next()?;
    if line
        .windows(5)
        .any(|word| word.eq_ignore_ascii_case(b"HTTP/"))
    {
        return Some(Opening::Http);
    }
    let may_go_on = !line.ends_with(b"\n") && line[0].is_ascii_alphabetic() && !line.contains(&0);
    (!may_go_on).then_some(Opening::Other)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use futures_util::FutureExt;

    use super::*;
    use crate::net::Roots;

    fn opening(bytes: &[u8]) -> Option<Opening> {
        read(&mut &bytes[1..], &mut bytes[..1].into(), true)
            .now_or_never()?
            .ok()
    }

    #[test]
    fn a_hello_gives_its_name_however_it_is_split() {
        let config = Arc::new(Roots::trusting(rustls::RootCertStore::empty()));
        let mut whole = Vec::new();
        let mut client =
            rustls::ClientConnection::new(config, "a.test".try_into().unwrap()).unwrap();
        client.write_tls(&mut whole).unwrap();
        let record = |part: &[u8]| [&whole[..3], &(part.len() as u16).to_be_bytes(), part].concat();
        let split: Vec<u8> = whole[5..].chunks(7).flat_map(record).collect();
        for hello in [&whole, &split] {
            assert_eq!(opening(hello), Some(Opening::Tls(Some("a.test".into()))));
            assert_eq!(opening(&hello[..hello.len() - 1]), None);
        }
    }

    #[test]
    fn other_protocols_are_told_from_http() {
        for (bytes, expected) in [
            (&b"\r\nGET  / http/1.1\r\n"[..], Opening::Http),
            (b"SSH-2.0-x\r\n", Opening::Other),
            (b"\0\0\0\x08", Opening::Other),
            (b"\x16\x03\x01\0\x04\x02\0\0\0", Opening::BrokenTls),
        ] {
            assert_eq!(opening(bytes), Some(expected));
        }
    }
}
