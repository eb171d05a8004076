//! The cluster's clients.

use std::io::Write;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::paths;

/// In the lab: the programs, keys and kubeconfigs that the first run staged.
pub const FILES: &str = "/run/lab/cluster";

/// `arguments` are split at spaces.
pub fn kubectl(arguments: &str) -> Result<String> {
    kubectl_with(arguments, "")
}

pub fn kubectl_with(arguments: &str, input: &str) -> Result<String> {
    client("kubectl", arguments, input)
}

pub fn helm(arguments: &str) -> Result<String> {
    client("helm", &format!("--namespace=fetch-guard {arguments}"), "")
}

/// `path` is below `/api/v1/`.
pub fn get(path: &str) -> Result<Value> {
    let text = kubectl(&format!("get --raw /api/v1/{path}"))?;
    Ok(serde_json::from_str(&text)?)
}

pub fn list(path: &str) -> Result<Vec<Value>> {
    Ok(serde_json::from_value(get(path)?["items"].take())?)
}

/// `path` is below `/api/v1/`.
pub fn post(path: &str, object: &Value) -> Result<String> {
    let arguments = format!("create --raw /api/v1/{path} -f -");
    kubectl_with(&arguments, &object.to_string())
}

fn client(program: &str, arguments: &str, input: &str) -> Result<String> {
    let mut child = Command::new(format!("{FILES}/bin/{program}"))
        .args(arguments.split_whitespace())
        .env("KUBECONFIG", format!("{FILES}/admin.conf"))
        // For their caches.
        .env("HOME", FILES)
        .current_dir(paths::root())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    let stdin = child.stdin.take();
    stdin.context("no pipe")?.write_all(input.as_bytes())?;
    let output = child.wait_with_output()?;
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|b| String::from_utf8_lossy(b));
    ensure!(
        output.status.success(),
        "`{program} {arguments}` failed: {stdout}{stderr}"
    );
    Ok(stdout.trim_end().into())
}
