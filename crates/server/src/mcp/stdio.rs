//! JSON-RPC, a message a line. rmcp's own transport passes over a broken line in silence, which
//! leaves its sender waiting.

use std::io::{self, BufRead, Read, Write};
use std::sync::Arc;

use fetch_guard_egress::Caller;
use fetch_guard_egress::share::{Lease, Pool};
use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ErrorData, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};

const MAX_LINE: u64 = 4 << 20;

/// A line to write, the memory that it holds until then, and where to say how that went.
type Outgoing = (Vec<u8>, Option<Lease>, oneshot::Sender<io::Result<()>>);

pub struct Stdio {
    received: mpsc::Receiver<ClientJsonRpcMessage>,
    /// One thread writes them in order, or a progress report could fall behind its call's result.
    outgoing: std::sync::mpsc::Sender<Outgoing>,
    replies: Option<(Arc<Pool>, Caller)>,
}

impl Stdio {
    /// Lines that wait to be read count against `replies`.
    pub fn start(replies: Option<(Arc<Pool>, Caller)>) -> Self {
        let (messages, received) = mpsc::channel(16);
        std::thread::spawn(move || read_messages(&messages));
        let (outgoing, queue) = std::sync::mpsc::channel::<Outgoing>();
        std::thread::spawn(move || {
            for (line, _lease, outcome) in queue {
                let _ = outcome.send(io::stdout().lock().write_all(&line));
            }
        });
        Self {
            received,
            outgoing,
            replies,
        }
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let (outcome, written) = oneshot::channel();
        let line = to_line(&message);
        let lease = self
            .replies
            .as_ref()
            .map(|(pool, caller)| pool.charge(caller, line.len()));
        let _ = self.outgoing.send((line, lease, outcome));
        async { written.await.map_err(io::Error::other)? }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.received.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn to_line(message: &impl serde::Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(message).expect("a message is plain data");
    line.push(b'\n');
    line
}

fn read_messages(messages: &mpsc::Sender<ClientJsonRpcMessage>) -> io::Result<()> {
    let mut input = io::stdin().lock();
    loop {
        let mut line = Vec::new();
        let parsed = match input.by_ref().take(MAX_LINE).read_until(b'\n', &mut line)? as u64 {
            0 => return Ok(()),
            MAX_LINE if !line.ends_with(b"\n") => {
                input.skip_until(b'\n')?;
                Err((
                    Value::Null,
                    ErrorData::invalid_request(
                        format!("The message is over {MAX_LINE} bytes"),
                        None,
                    ),
                ))
            }
            _ => parse(&line),
        };
        match parsed {
            Ok(Some(message)) => messages
                .blocking_send(message)
                .map_err(|_| io::ErrorKind::BrokenPipe)?,
            Ok(None) => {}
            Err((id, error)) => io::stdout().lock().write_all(&to_line(
                &json!({ "jsonrpc": "2.0", "id": id, "error": error }),
            ))?,
        }
    }
}

/// The message, or nothing if the line calls for no answer. An error comes with the id to send it to.
fn parse(line: &[u8]) -> Result<Option<ClientJsonRpcMessage>, (Value, ErrorData)> {
    let line = line
        .strip_prefix("\u{feff}".as_bytes())
        .unwrap_or(line)
        .trim_ascii();
    if line.is_empty() {
        return Ok(None);
    }
    let value: Value = serde_json::from_slice(line).map_err(|error| {
        (
            Value::Null,
            ErrorData::parse_error(format!("Parse error: {error}"), None),
        )
    })?;
    let (id, has_method) = (value.get("id"), value["method"].is_string());
    let is_reply = !has_method && (value.get("result").is_some() || value.get("error").is_some());
    match serde::Deserialize::deserialize(&value) {
        Ok(message @ ClientJsonRpcMessage::Request(_)) => Ok(Some(message)),
        Ok(message @ ClientJsonRpcMessage::Notification(_)) if id.is_none() => Ok(Some(message)),
        // We ask nothing, so there are no replies to read; and a notification never gets one.
        _ if is_reply || has_method && id.is_none() && value["jsonrpc"] == "2.0" => Ok(None),
        _ => {
            let id = id
                .filter(|id| id.is_string() || id.is_number())
                .cloned()
                .unwrap_or_default();
            let message = "Invalid request: expected one JSON-RPC 2.0 object with an id, a method, and an object as params";
            Err((id, ErrorData::invalid_request(message, None)))
        }
    }
}
