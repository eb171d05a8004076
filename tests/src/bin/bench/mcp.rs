//! An MCP client that does nothing but wait while the clock runs.

use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use fetch_guard_tests::layout;
use fetch_guard_tests::wait::{PATIENCE, eventually};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use serde_json::{Value, json};

use crate::inputs::Input;
use crate::site::Site;
use crate::timing::timed;
use crate::tools::Tool;

pub struct Session {
    pub tool: Tool,
    /// Seconds from starting the server to the end of the handshake.
    pub start_up: f64,
    server: Child,
    replies: BufReader<Bounded>,
    log: std::fs::File,
    last_id: u64,
}

impl Session {
    pub fn start(tool: Tool) -> Result<Self> {
        Self::start_as(tool, tool.server()?)
    }

    /// As [`start`](Self::start), with a command that wraps the tool's own.
    pub fn start_as(tool: Tool, mut command: Command) -> Result<Self> {
        let log = tempfile::tempfile_in(layout::DIR)?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        command.stderr(log.try_clone()?);
        let (mut server, spawning) = timed(|| command.spawn().context(tool.name()))?;
        let output = Bounded(server.stdout.take().expect("piped"));
        let mut session = Self {
            replies: BufReader::with_capacity(1 << 16, output),
            start_up: spawning,
            last_id: 0,
            tool,
            server,
            log,
        };
        let hello = json!({
            "protocolVersion": "2025-06-18",
            "capabilities": {},
            "clientInfo": {"name": "bench", "version": "1"},
        });
        session.start_up += session.ask("initialize", hello)?.1;
        session.write("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}\n")?;
        Ok(session)
    }

    /// Fetches `input` by a new URL, checks the text, and returns the seconds that the call took.
    pub fn fetch(&mut self, site: &Site, scheme: &str, input: &Input) -> Result<f64> {
        let url = site.fresh_url(scheme, &input.name);
        let (text, seconds) = self.call(self.tool.call(&url))?;
        input.check(&text).context(self.tool.name())?;
        Ok(seconds)
    }

    /// The first text block of a tool call that succeeded, and its seconds.
    pub fn call(&mut self, parameters: Value) -> Result<(String, f64)> {
        let (result, seconds) = self.ask("tools/call", parameters)?;
        let text = result["content"][0]["text"].as_str().unwrap_or_default();
        let name = self.tool.name();
        ensure!(result["isError"] != true, "{name} failed: {text:.200}");
        Ok((text.into(), seconds))
    }

    /// Starts a call, and leaves it running.
    pub fn begin(&mut self, url: &str) -> Result<()> {
        let request = self.request("tools/call", self.tool.call(url));
        self.write(&request)
    }

    fn ask(&mut self, method: &str, parameters: Value) -> Result<(Value, f64)> {
        let (request, mut line) = (self.request(method, parameters), Vec::new());
        let exchange = timed(|| {
            self.write(&request)?;
            let length = self.replies.read_until(b'\n', &mut line)?;
            ensure!(length > 0, "its output ended");
            Ok(())
        });
        let name = self.tool.name();
        let ((), seconds) =
            exchange.with_context(|| format!("{name} logged {:?}", self.logged()))?;
        let mut reply: Value = serde_json::from_slice(&line)?;
        let answered = reply["id"] == self.last_id && reply["result"].is_object();
        ensure!(answered, "{name} answered {:.200}", reply.to_string());
        Ok((reply["result"].take(), seconds))
    }

    fn request(&mut self, method: &str, parameters: Value) -> String {
        self.last_id += 1;
        let id = self.last_id;
        json!({"jsonrpc": "2.0", "id": id, "method": method, "params": parameters}).to_string()
            + "\n"
    }

    fn write(&mut self, line: &str) -> Result<()> {
        let input = self.server.stdin.as_mut().expect("piped");
        Ok(input.write_all(line.as_bytes())?)
    }

    /// The last line of its standard error.
    pub fn logged(&mut self) -> String {
        let log = self
            .log
            .rewind()
            .and_then(|()| io::read_to_string(&self.log));
        let log = log.unwrap_or_default();
        log.lines().last().unwrap_or_default().into()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // A server that ends by itself leaves no cleaning up to the next one.
        drop(self.server.stdin.take());
        if !eventually(|| !matches!(self.server.try_wait(), Ok(None))) {
            let _ = self.server.kill();
            let _ = self.server.wait();
        }
    }
}

/// A pipe whose reads give up in the end.
struct Bounded(ChildStdout);

impl Read for Bounded {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let limit = Timespec::try_from(PATIENCE).map_err(io::Error::other)?;
        match poll(&mut [PollFd::new(&self.0, PollFlags::IN)], Some(&limit))? {
            0 => Err(io::ErrorKind::TimedOut.into()),
            _ => self.0.read(buffer),
        }
    }
}
