//! Proof that no packet can leave the lab.

use std::process::Command;
use std::sync::OnceLock;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use crate::layout::{CLIENT_LINK, DIR, LINK_INDEX, SERVERS, SERVERS_LINK};
use crate::process::tool;

/// Panics unless this process is in a sealed lab.
pub fn require() {
    static VERDICT: OnceLock<Result<()>> = OnceLock::new();
    if let Err(error) = VERDICT.get_or_init(check) {
        panic!("refusing to run outside the sealed lab; use `cargo xtask test` ({error:#})");
    }
}

/// The lab is sealed when each host has one live link, and it leads to the other host.
pub fn check() -> Result<()> {
    ensure!(std::fs::exists(DIR)?, "{DIR} does not exist");
    let client = only_link(&[], CLIENT_LINK)?;
    let servers = only_link(&["-netns", SERVERS], SERVERS_LINK)?;

    let namespaces = ip_json(&["netns", "list"])?;
    let servers_id = namespaces
        .iter()
        .find(|namespace| namespace["name"] == SERVERS)
        .and_then(|namespace| namespace["id"].as_i64())
        .context("the servers' namespace is not linked to this one")?;
    ensure!(
        client["link_netnsid"] == servers_id
            && client["link_index"] == LINK_INDEX
            && servers["ifindex"] == LINK_INDEX,
        "{CLIENT_LINK} does not lead to {SERVERS_LINK}"
    );
    Ok(())
}

fn only_link(namespace: &[&str], name: &str) -> Result<Value> {
    let mut links = ip_json(&[namespace, &["-details", "link", "show", "up"]].concat())?;
    links.retain(|link| link["ifname"].as_str().is_some_and(|name| name != "lo"));
    match links.as_slice() {
        [link] if link["ifname"] == name && link["linkinfo"]["info_kind"] == "veth" => {
            Ok(link.clone())
        }
        _ => {
            let names: Vec<_> = links.iter().map(|link| link["ifname"].as_str()).collect();
            bail!("expected the veth {name} alone, found {names:?}")
        }
    }
}

fn ip_json(arguments: &[&str]) -> Result<Vec<Value>> {
    let text = tool(Command::new("ip").arg("-json").args(arguments))?;
    Ok(serde_json::from_str(&text)?)
}
