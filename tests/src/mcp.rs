//! A plain MCP client over standard input and output, which can also send what no SDK would.

use std::process::Command;

use serde_json::{Value, json};

use crate::{Run, Running, fetch_guard, wait_until};

/// The newest revision that opens with `initialize`.
pub const HANDSHAKE_REVISION: &str = "2025-11-25";
/// The revision without sessions.
pub const SESSIONLESS_REVISION: &str = "2026-07-28";

pub struct Mcp {
    pub process: Running,
    /// Messages that were read while waiting for another: notifications, and other replies.
    pub passed_over: Vec<Value>,
    last_id: u64,
}

impl Mcp {
    /// `fetch-guard mcp OPTIONS` as root, after the handshake.
    #[track_caller]
    pub fn start(options: &[&str]) -> Self {
        Self::connect(fetch_guard(["mcp"]).args(options))
    }

    /// Any server, after the handshake.
    #[track_caller]
    pub fn connect(server: &mut Command) -> Self {
        let mut mcp = Self::before_handshake(server);
        let reply = mcp.initialize(HANDSHAKE_REVISION);
        assert!(reply["result"].is_object(), "{reply}");
        mcp
    }

    pub fn before_handshake(server: &mut Command) -> Self {
        Self {
            process: server.start(),
            passed_over: Vec::new(),
            last_id: 0,
        }
    }

    #[track_caller]
    pub fn initialize(&mut self, revision: &str) -> Value {
        let client = json!({ "name": "lab", "version": "1" });
        let params =
            json!({ "protocolVersion": revision, "capabilities": {}, "clientInfo": client });
        let reply = self.request("initialize", params);
        self.notify("notifications/initialized", json!({}));
        reply
    }

    #[track_caller]
    pub fn notify(&mut self, method: &str, params: Value) {
        let message = json!({ "jsonrpc": "2.0", "method": method, "params": params });
        self.process.send(format!("{message}\n"));
    }

    /// Sends a request without waiting, and returns its id.
    #[track_caller]
    pub fn send(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        let message = request(self.last_id, method, params);
        self.process.send(format!("{message}\n"));
        self.last_id
    }

    /// Waits for a message that `wanted` accepts.
    #[track_caller]
    pub fn receive(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        if let Some(position) = self.passed_over.iter().position(&wanted) {
            return self.passed_over.remove(position);
        }
        loop {
            let line = self.process.read_line();
            let message: Value = serde_json::from_str(&line)
                .unwrap_or_else(|error| panic!("not JSON-RPC ({error}): {line:.2000}"));
            if wanted(&message) {
                return message;
            }
            self.passed_over.push(message);
        }
    }

    /// The whole reply, with its `result` or its `error`.
    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        self.receive(|message| message["id"] == id)
    }

    /// Starts a call of the tool, for [`result`](Self::result) to wait for.
    #[track_caller]
    pub fn begin(&mut self, arguments: Value) -> u64 {
        self.send("tools/call", tool_call(arguments))
    }

    #[track_caller]
    pub fn result(&mut self, id: u64) -> ToolResult {
        ToolResult::of(&self.receive(|message| message["id"] == id))
    }

    #[track_caller]
    pub fn call(&mut self, arguments: Value) -> ToolResult {
        let id = self.begin(arguments);
        self.result(id)
    }

    #[track_caller]
    pub fn fetch(&mut self, url: &str) -> ToolResult {
        self.call(json!({ "url": url }))
    }

    /// The text of the prompt's one message.
    #[track_caller]
    pub fn prompt(&mut self, url: &str) -> String {
        let params = json!({ "name": "fetch", "arguments": { "url": url } });
        let reply = self.request("prompts/get", params);
        let text = reply["result"]["messages"][0]["content"]["text"].as_str();
        text.unwrap_or_else(|| panic!("no prompt: {reply}")).into()
    }
}

pub fn request(id: u64, method: &str, params: Value) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params })
}

/// The params of `tools/call`.
pub fn tool_call(arguments: Value) -> Value {
    json!({ "name": "fetch", "arguments": arguments })
}

/// `params` with what [`SESSIONLESS_REVISION`] sends in place of a handshake.
pub fn sessionless(mut params: Value) -> Value {
    let meta = &mut params["_meta"];
    meta["io.modelcontextprotocol/protocolVersion"] = SESSIONLESS_REVISION.into();
    meta["io.modelcontextprotocol/clientInfo"] = json!({ "name": "lab", "version": "1" });
    meta["io.modelcontextprotocol/clientCapabilities"] = json!({});
    params
}

#[derive(Clone, Debug, PartialEq)]
pub struct ToolResult {
    pub is_error: bool,
    /// The first text block.
    pub text: String,
    /// The second, or nothing.
    pub remarks: String,
}

impl ToolResult {
    /// Reads a whole JSON-RPC reply.
    #[track_caller]
    pub fn of(reply: &Value) -> Self {
        let result = &reply["result"];
        let block = |position: usize| result["content"][position]["text"].as_str();
        let Some(text) = block(0) else {
            panic!("not a tool's result: {reply}")
        };
        Self {
            is_error: result["isError"] == true,
            text: text.into(),
            remarks: block(1).unwrap_or_default().into(),
        }
    }

    /// Checks that it succeeded, and that its first block holds `text`.
    #[track_caller]
    pub fn shows(self, text: &str) -> Self {
        let shown = !self.is_error && self.text.contains(text);
        assert!(shown, "expected {text:?} in {self:?}");
        self
    }

    #[track_caller]
    pub fn fails_with(self, text: &str) -> Self {
        let failed = self.is_error && self.text.contains(text);
        assert!(failed, "expected an error with {text:?} in {self:?}");
        self
    }

    /// The page, without the line before it and the notice after it.
    #[track_caller]
    pub fn slice(&self) -> &str {
        let from_url = self.text.split_once("Contents of ");
        let Some((_, rest)) = from_url.and_then(|(_, rest)| rest.split_once(":\n")) else {
            panic!("no contents in {self:?}")
        };
        rest.rsplit_once(NOTICE).map_or(rest, |(slice, _)| slice)
    }

    /// The `start_index` that the notice gives.
    pub fn next_index(&self) -> Option<usize> {
        let (_, rest) = self.text.rsplit_once(NOTICE)?;
        rest.strip_suffix(" to get more content.</error>")?
            .parse()
            .ok()
    }
}

const NOTICE: &str = "\n\n<error>Content truncated. Call the fetch tool with a start_index of ";

/// The JSON log of `mcp` or `serve`.
pub trait Log {
    /// Every whole line so far. It panics at one that is not JSON.
    fn log(&self) -> Vec<Value>;

    /// Waits for a line whose `field` is `value`, and returns the first.
    #[track_caller]
    fn logged(&self, field: &str, value: &str) -> Value {
        let find = || self.log().into_iter().find(|line| line[field] == value);
        wait_until(&format!("the log has {field} = {value}"), || {
            find().is_some()
        });
        find().expect("just seen")
    }
}

impl Log for Running {
    fn log(&self) -> Vec<Value> {
        let text = self.stderr();
        let whole = text
            .split_inclusive('\n')
            .filter(|line| line.ends_with('\n'));
        let parse =
            |line| serde_json::from_str(line).unwrap_or_else(|_| panic!("not JSON: {line}"));
        whole.map(parse).collect()
    }
}
