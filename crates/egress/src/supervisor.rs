//! What a guarded process asks of its supervisor. Without one, each does what it can alone.

use std::io;
use std::net::SocketAddr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use fetch_guard_kernel::link::{DENIALS, NAT64, PROXY, READ, RELOADED, ask};
use fetch_guard_kernel::{DENIED_FILE, cgroup_mounts, own_cgroup};
use ipnet::{IpNet, Ipv6Net};

fn ask_for_text(request: u8) -> Option<String> {
    String::from_utf8(ask(request, &[])?.ok()?).ok()
}

/// Has the kernel deny, inside a NAT64 prefix, the IPv4 addresses that it denies.
pub fn report_nat64(prefix: Ipv6Net) {
    ask(NAT64, prefix.to_string().as_bytes());
}

/// Has the kernel take the policy file's networks anew.
pub fn report_reload() {
    ask(RELOADED, &[]);
}

/// Returns once the kernel's rules match this host, as they do before any reply.
pub(crate) fn catch_up() {
    ask(PROXY, &[]);
}

/// The addresses of the upstream proxy that the kernel opens now.
pub fn proxy_addresses() -> Option<Vec<SocketAddr>> {
    Some(ask_for_text(PROXY)?.lines().flat_map(str::parse).collect())
}

/// How often the kernel has refused, by reason.
pub fn denial_counts() -> Vec<(String, u64)> {
    let count = |line: &str| {
        line.split_once(' ')
            .and_then(|(name, count)| Some((name.into(), count.parse().ok()?)))
    };
    ask_for_text(DENIALS)
        .unwrap_or_default()
        .lines()
        .filter_map(count)
        .collect()
}

/// Reads a file that the operator named: through the supervisor, if this process has one.
pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    loop {
        let argument = [
            &(bytes.len() as u64).to_le_bytes(),
            path.as_os_str().as_bytes(),
        ]
        .concat();
        match ask(READ, &argument).transpose()? {
            None => return std::fs::read(path),
            Some(part) if part.is_empty() => return Ok(bytes),
            Some(part) => bytes.extend(part),
        }
    }
}

/// The networks that this process's launcher denies. Whoever fetches for it must deny them too.
pub fn launchers_denials() -> Vec<IpNet> {
    let own = cgroup_mounts().and_then(|mounts| own_cgroup(&mounts));
    let text = own
        .ok()
        .and_then(|own| std::fs::read_to_string(own.join(DENIED_FILE)).ok());
    text.iter()
        .flat_map(|text| text.lines())
        .flat_map(str::parse)
        .collect()
}
