//! The two hosts and the link between them.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};
use fetch_guard_tests::layout::*;
use fetch_guard_tests::{on_servers, process::tool};

pub fn build() -> Result<()> {
    // Without duplicate detection, IPv6 addresses work at once.
    set("ipv6/conf/default/accept_dad", "0")?;
    // Any user may open a ping socket, so that only the guard stands in its way.
    set("ipv4/ping_group_range", "0 2147483647")?;
    // Fast Open puts data in the very first SYN, with no cookie.
    set("ipv4/tcp_fastopen", "5")?;
    ip(&format!(
        "netns add {SERVERS}
         link add {CLIENT_LINK} index {LINK_INDEX} type veth peer {SERVERS_LINK} index {LINK_INDEX} netns {SERVERS}
         link set lo up
         link set {CLIENT_LINK} up
         address add {CLIENT_V4}/24 dev {CLIENT_LINK}
         address add {CLIENT_PUBLIC_V4}/32 dev {CLIENT_LINK}
         address add {CLIENT_V6}/64 dev {CLIENT_LINK}
         route add default via {GATEWAY_V4}
         route add ::/0 via {GATEWAY_V6}"
    ), &[])?;

    let mut servers = format!(
        "link set lo up
         link set {SERVERS_LINK} up
         address add {GATEWAY_V4}/24 dev {SERVERS_LINK}
         address add {NAMESERVER}/24 dev {SERVERS_LINK}
         address add {GATEWAY_V6}/64 dev {SERVERS_LINK} nodad
         address add {LINK_LOCAL_V6}/64 dev {SERVERS_LINK} nodad
         route add 11.255.0.0/16 via {CLIENT_V4}
         route add blackhole default
         route add blackhole ::/0\n"
    );
    for prefix in SERVER_PREFIXES {
        servers += &format!("route add local {prefix} dev lo\n");
    }
    for address in remote_canaries() {
        servers += &format!("address add {address} dev lo\n");
    }
    ip(&servers, &["-netns", SERVERS])?;
    on_servers(|| {
        // IPv6 needs this to bind an address that is local only by a route.
        set("ipv6/ip_nonlocal_bind", "1")?;
        // A packet with a routing header gets through to its canary.
        set("ipv6/conf/all/seg6_enabled", "1")?;
        set(&format!("ipv6/conf/{SERVERS_LINK}/seg6_enabled"), "1")
    })
}

/// Sets a network setting of the calling thread's namespace.
fn set(name: &str, value: &str) -> Result<()> {
    fs::write(format!("/proc/sys/net/{name}"), value).with_context(|| format!("setting {name}"))
}

fn ip(commands: &str, options: &[&str]) -> Result<()> {
    let batch = format!("{DIR}/ip.batch");
    fs::write(&batch, commands)?;
    tool(Command::new("ip").args(options).args(["-batch", &batch])).context(commands.to_owned())?;
    Ok(())
}
