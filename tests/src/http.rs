//! The requests that a scripted server reads, and the replies that a script gives.

use std::io::{self, BufRead, Read, Write};
use std::net::SocketAddr;

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    /// The request target as sent, with its query.
    pub path: String,
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
    /// The server's address and port that it came to.
    pub arrived_at: SocketAddr,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        let header = self
            .headers
            .iter()
            .find(|(key, _)| key.eq_ignore_ascii_case(name));
        header.map(|(_, value)| value.as_str())
    }

    pub(crate) fn read(stream: &mut impl BufRead, arrived_at: SocketAddr) -> io::Result<Self> {
        let mut head = Vec::new();
        while !head.ends_with(b"\r\n\r\n") {
            if stream.read_until(b'\n', &mut head)? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
        let mut headers = [httparse::EMPTY_HEADER; 128];
        let mut parsed = httparse::Request::new(&mut headers);
        parsed.parse(&head).map_err(io::Error::other)?;
        let mut request = Self {
            method: parsed.method.unwrap_or_default().into(),
            path: parsed.path.unwrap_or_default().into(),
            headers: (parsed.headers.iter())
                .map(|header| {
                    (
                        header.name.into(),
                        String::from_utf8_lossy(header.value).into(),
                    )
                })
                .collect(),
            body: Vec::new(),
            arrived_at,
        };
        if request.header("transfer-encoding").is_some() {
            request.body = read_chunks(stream)?;
        } else if let Some(length) = request.header("content-length") {
            let length = length.parse().map_err(io::Error::other)?;
            stream.take(length).read_to_end(&mut request.body)?;
        }
        Ok(request)
    }
}

fn read_chunks(stream: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let mut body = Vec::new();
    loop {
        let mut line = String::new();
        stream.read_line(&mut line)?;
        let size = u64::from_str_radix(line.trim(), 16).map_err(io::Error::other)?;
        stream.take(size).read_to_end(&mut body)?;
        stream.read_line(&mut line)?;
        if size == 0 {
            return Ok(body);
        }
    }
}

type Script = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()>>;

/// A well-formed response, or any bytes at any pace.
pub struct Reply {
    status: u16,
    headers: Vec<(String, String)>,
    body: Vec<u8>,
    script: Option<Script>,
}

impl Reply {
    /// An empty response.
    pub fn status(status: u16) -> Self {
        Self {
            status,
            headers: Vec::new(),
            body: Vec::new(),
            script: None,
        }
    }

    pub fn ok(content_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self::status(200)
            .header("Content-Type", content_type)
            .body(body)
    }

    pub fn html(body: impl Into<Vec<u8>>) -> Self {
        Self::ok("text/html; charset=utf-8", body)
    }

    pub fn text(body: impl Into<Vec<u8>>) -> Self {
        Self::ok("text/plain; charset=utf-8", body)
    }

    pub fn redirect(location: &str) -> Self {
        Self::status(302).header("Location", location)
    }

    /// Exactly these bytes, status line included. The connection then closes.
    pub fn raw(bytes: impl Into<Vec<u8>>) -> Self {
        let bytes = bytes.into();
        Self::stream(move |out| out.write_all(&bytes))
    }

    /// Whatever `script` writes, status line included. The connection then closes.
    pub fn stream(script: impl FnOnce(&mut dyn Write) -> io::Result<()> + 'static) -> Self {
        Self {
            script: Some(Box::new(script)),
            ..Self::status(200)
        }
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    pub fn body(mut self, body: impl Into<Vec<u8>>) -> Self {
        self.body = body.into();
        self
    }

    /// Sends it, and says whether the connection can take another request.
    pub(crate) fn send(self, request: &Request, out: &mut dyn Write) -> io::Result<bool> {
        if let Some(script) = self.script {
            script(out)?;
            return out.flush().map(|()| false);
        }
        let mut bytes = format!("HTTP/1.1 {} Scripted\r\n", self.status).into_bytes();
        for (name, value) in &self.headers {
            write!(bytes, "{name}: {value}\r\n")?;
        }
        write!(bytes, "Content-Length: {}\r\n\r\n", self.body.len())?;
        if request.method != "HEAD" {
            bytes.extend(self.body);
        }
        out.write_all(&bytes)?;
        out.flush()?;
        Ok(!request
            .header("connection")
            .is_some_and(|value| value.eq_ignore_ascii_case("close")))
    }
}
