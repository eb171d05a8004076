//! A keep-alive HTTP/1.1 client, small enough to leave the cores to what it measures.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};

use anyhow::{Context, Result, ensure};
use fetch_guard_tests::wait::PATIENCE;

pub struct Connection(BufReader<TcpStream>);

impl Connection {
    pub fn open(address: SocketAddr) -> Result<Self> {
        let stream = TcpStream::connect(address)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(PATIENCE))?;
        Ok(Self(BufReader::with_capacity(1 << 14, stream)))
    }

    /// Starts a call of the REST API, and leaves it running.
    pub fn begin_fetch(&mut self, url: &str) -> Result<()> {
        let body = format!(r#"{{"url":"{url}"}}"#);
        self.send(&format!(
            "POST /v1/fetch HTTP/1.1\r\nHost: localhost\r\n\
             Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        ))
    }

    /// The JSON result of a call of the REST API, unparsed.
    pub fn fetch(&mut self, url: &str) -> Result<Vec<u8>> {
        self.begin_fetch(url)?;
        let mut body = vec![0; self.head()?.context("a reply without a length")?];
        self.0.read_exact(&mut body)?;
        Ok(body)
    }

    /// Asks a proxy for a tunnel to port 80 of `host`.
    pub fn tunnel_to(&mut self, host: &str) -> Result<()> {
        self.send(&format!(
            "CONNECT {host}:80 HTTP/1.1\r\nHost: {host}:80\r\n\r\n"
        ))?;
        self.head().map(drop)
    }

    /// Reads a whole file, and returns its length.
    pub fn download(&mut self, host: &str, name: &str) -> Result<usize> {
        self.send(&format!("GET /{name} HTTP/1.1\r\nHost: {host}\r\n\r\n"))?;
        let length = self.head()?.context("a reply without a length")?;
        let (mut buffer, mut received) = (vec![0; 1 << 18], 0);
        while received < length {
            let more = self.0.read(&mut buffer)?;
            ensure!(more > 0, "the body ended after {received} bytes");
            received += more;
        }
        Ok(received)
    }

    fn send(&mut self, request: &str) -> Result<()> {
        Ok(self.0.get_mut().write_all(request.as_bytes())?)
    }

    /// Reads the head of a reply, which must be a 200, and returns its `Content-Length`.
    fn head(&mut self) -> Result<Option<usize>> {
        const LENGTH: &str = "content-length:";
        let mut line = String::new();
        self.0.read_line(&mut line)?;
        ensure!(line.get(9..12) == Some("200"), "the reply was {line:?}");
        let mut length = None;
        while line.len() > "\r\n".len() {
            line.clear();
            self.0.read_line(&mut line)?;
            if let Some((name, value)) = line.split_at_checked(LENGTH.len())
                && name.eq_ignore_ascii_case(LENGTH)
            {
                length = Some(value.trim().parse()?);
            }
        }
        Ok(length)
    }
}
