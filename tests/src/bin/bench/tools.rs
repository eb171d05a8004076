//! The fetch tools that are compared, and how each is started and called.

use std::process::Command;

use anyhow::Result;
use fetch_guard_tests::{command, fetch_guard};
use serde_json::{Value, json};

use crate::provided;

/// The most that the MCP contract allows. fetchkit has no paging, so all are asked for the whole text.
const WHOLE_TEXT: usize = 999_999;

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Ours,
    Fetchkit,
    /// Plain text is less than the others give, but it spares fetchkit ten side requests a call.
    FetchkitText,
    Reference,
}

impl Tool {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ours => "fetch-guard",
            Self::Fetchkit => "fetchkit",
            Self::FetchkitText => "fetchkit as_text",
            Self::Reference => "mcp-server-fetch",
        }
    }

    /// Its MCP server, over standard input and output.
    pub fn server(self) -> Result<Command> {
        Ok(match self {
            Self::Ours => fetch_guard(["mcp"]),
            Self::Fetchkit | Self::FetchkitText => fetchkit(&["mcp"])?,
            Self::Reference => {
                let mut server = command("env");
                // With Node on its PATH it is several times slower. It has its own list of roots.
                server.args([
                    "PATH=/nonexistent",
                    "SSL_CERT_FILE=/etc/ssl/certs/ca-certificates.crt",
                ]);
                server.arg(provided("BENCH_REFERENCE")?);
                server
            }
        })
    }

    /// The parameters of a `tools/call` for all the text at `url`.
    pub fn call(self, url: &str) -> Value {
        let (name, arguments) = match self {
            Self::Ours | Self::Reference => {
                ("fetch", json!({"url": url, "max_length": WHOLE_TEXT}))
            }
            Self::Fetchkit => ("web_fetch", json!({"url": url})),
            Self::FetchkitText => ("web_fetch", json!({"url": url, "as_text": true})),
        };
        json!({"name": name, "arguments": arguments})
    }
}

pub fn fetchkit(arguments: &[&str]) -> Result<Command> {
    let mut fetchkit = command(provided("BENCH_FETCHKIT")?);
    fetchkit.args(arguments);
    Ok(fetchkit)
}

/// curl, awaiting its URL.
pub fn curl() -> Command {
    let mut curl = command("/usr/bin/curl");
    curl.args(["--silent", "--show-error", "--fail", "--compressed"]);
    curl
}
