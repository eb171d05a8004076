//! A running `fetch-guard serve`, and a plain HTTP client to call it with.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::process::Command;

use serde_json::Value;

use crate::mcp::{self, Log, ToolResult};
use crate::wait::PATIENCE;
use crate::{Cgroup, Run, Running, fetch_guard, seal};

/// Dropping this ends the service and all that it started.
pub struct Service {
    pub process: Running,
    /// Holds every process of the service.
    pub cgroup: Cgroup,
    /// Serves MCP, REST, health and metrics.
    pub api: SocketAddr,
    pub proxy: SocketAddr,
}

impl Service {
    /// `fetch-guard serve OPTIONS` as root, with the API and the proxy on free loopback ports.
    #[track_caller]
    pub fn start(options: &[&str]) -> Self {
        let free = "127.0.0.1:0";
        Self::of(fetch_guard(["serve", "--listen", free, "--proxy-listen", free]).args(options))
    }

    /// Starts a command that serves both the API and the proxy, and waits until it is ready.
    #[track_caller]
    pub fn of(command: &Command) -> Self {
        let cgroup = Cgroup::create().expect("a cgroup");
        let process = cgroup.around(command).start();
        process.await_stderr(r#""message":"ready""#);
        let log = process.log();
        let first = |field| {
            log.iter()
                .find_map(|line| line[field].as_str()?.parse().ok())
        };
        Self {
            api: first("address").expect("an API listener"),
            proxy: first("proxy").expect("a proxy listener"),
            process,
            cgroup,
        }
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Response {
        exchange(self.api, &format!("GET {path}"), &[], "")
    }

    #[track_caller]
    pub fn post(&self, path: &str, body: &Value) -> Response {
        self.post_with(path, &[], body)
    }

    #[track_caller]
    pub fn post_with(&self, path: &str, headers: &[(&str, &str)], body: &Value) -> Response {
        post(self.api, path, headers, body)
    }

    /// `POST /v1/fetch` with nothing but a URL.
    #[track_caller]
    pub fn fetch(&self, url: &str) -> Response {
        self.post("/v1/fetch", &serde_json::json!({ "url": url }))
    }

    /// Calls the tool by `POST /mcp`.
    #[track_caller]
    pub fn call(&self, arguments: Value) -> ToolResult {
        let request = mcp::request(1, "tools/call", mcp::tool_call(arguments));
        let revision = ("MCP-Protocol-Version", mcp::HANDSHAKE_REVISION);
        ToolResult::of(&self.post_with("/mcp", &[revision], &request).is(200).json())
    }

    /// The value of one series, written with its labels. One that is absent counts as 0.
    #[track_caller]
    pub fn metric(&self, series: &str) -> f64 {
        let text = self.get("/metrics").is(200).body;
        let value = |line: &str| line.strip_prefix(series)?.strip_prefix(' ')?.parse().ok();
        text.lines().find_map(value).unwrap_or_default()
    }
}

/// Posts JSON. It needs no [`Service`], so any thread can call it.
#[track_caller]
pub fn post(to: SocketAddr, path: &str, headers: &[(&str, &str)], body: &Value) -> Response {
    let usual = [
        ("Content-Type", "application/json"),
        ("Accept", "application/json, text/event-stream"),
    ];
    let headers = [headers, &usual].concat();
    exchange(to, &format!("POST {path}"), &headers, &body.to_string())
}

/// One request on a connection of its own. `start` is the method and the target.
#[track_caller]
pub fn exchange(to: SocketAddr, start: &str, headers: &[(&str, &str)], body: &str) -> Response {
    let mut connection = Connection::to(to);
    let mut head = format!("{start} HTTP/1.1\r\nContent-Length: {}\r\n", body.len());
    if !headers.iter().any(|(name, _)| *name == "Host") {
        head += &format!("Host: {to}\r\n");
    }
    for (name, value) in headers {
        head += &format!("{name}: {value}\r\n");
    }
    connection.send(format!("{head}\r\n{body}"));
    connection.response()
}

/// A TCP connection on which a test writes HTTP itself.
pub struct Connection(pub BufReader<TcpStream>);

impl Connection {
    #[track_caller]
    pub fn to(address: SocketAddr) -> Self {
        seal::require();
        Self::over(TcpStream::connect(address).expect("connecting"))
    }

    pub fn over(stream: TcpStream) -> Self {
        stream.set_nodelay(true).expect("no delay");
        stream.set_read_timeout(Some(PATIENCE)).expect("a timeout");
        stream.set_write_timeout(Some(PATIENCE)).expect("a timeout");
        Self(BufReader::new(stream))
    }

    #[track_caller]
    pub fn send(&mut self, bytes: impl AsRef<[u8]>) {
        self.0.get_mut().write_all(bytes.as_ref()).expect("sending");
    }

    /// Reads up to and including `end`.
    #[track_caller]
    pub fn read_through(&mut self, end: &str) -> String {
        let last = end.bytes().last().expect("something to read to");
        let mut bytes = Vec::new();
        while !bytes.ends_with(end.as_bytes()) {
            let read = self.0.read_until(last, &mut bytes);
            let text = String::from_utf8_lossy(&bytes);
            assert!(matches!(read, Ok(1..)), "no {end:?} ({read:?}) in {text:?}");
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// Reads a response's status and headers, and leaves its body unread.
    #[track_caller]
    pub fn head(&mut self) -> Response {
        let head = self.read_through("\r\n\r\n");
        let status = head.split(' ').nth(1).and_then(|code| code.parse().ok());
        let headers = head.lines().skip(1).filter_map(|line| line.split_once(':'));
        Response {
            status: status.unwrap_or_else(|| panic!("not HTTP: {head:?}")),
            headers: headers
                .map(|(name, value)| (name.to_ascii_lowercase(), value.trim().into()))
                .collect(),
            body: String::new(),
        }
    }

    #[track_caller]
    pub fn response(&mut self) -> Response {
        let head = self.head();
        let mut body = Vec::new();
        let mut take = |this: &mut Self, length| {
            let mut part = this.0.by_ref().take(length);
            part.read_to_end(&mut body).expect("reading a body");
        };
        if head.header("transfer-encoding").is_some() {
            loop {
                let size = self.read_through("\r\n");
                let size = u64::from_str_radix(size.trim(), 16).expect("a chunk's size");
                take(self, size);
                self.read_through("\r\n");
                if size == 0 {
                    break;
                }
            }
        } else if ![204, 304].contains(&head.status) {
            let length = head.header("content-length").map(str::parse);
            take(self, length.unwrap_or(Ok(u64::MAX)).expect("a length"));
        }
        Response {
            body: String::from_utf8_lossy(&body).into_owned(),
            ..head
        }
    }

    /// Waits for the other end to close, and returns what it sent first.
    #[track_caller]
    pub fn await_close(&mut self) -> String {
        let mut rest = Vec::new();
        if let Err(error) = self.0.read_to_end(&mut rest) {
            assert_eq!(error.kind(), io::ErrorKind::ConnectionReset, "still open");
        }
        String::from_utf8_lossy(&rest).into_owned()
    }
}

#[derive(Debug)]
pub struct Response {
    pub status: u16,
    /// The names are in lower case.
    pub headers: Vec<(String, String)>,
    pub body: String,
}

impl Response {
    pub fn header(&self, name: &str) -> Option<&str> {
        let header = self.headers.iter().find(|(key, _)| key == name);
        header.map(|(_, value)| value.as_str())
    }

    #[track_caller]
    pub fn is(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{self:?}");
        self
    }

    /// Checks the status, and the `kind` of the error in the body.
    #[track_caller]
    pub fn fails(self, status: u16, kind: &str) -> Self {
        assert_eq!(self.json()["error"]["kind"], kind, "{self:?}");
        self.is(status)
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}
