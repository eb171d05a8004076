//! Resolves the upstream proxy's name for the launcher, which is root and so must not read DNS answers.

use std::net::IpAddr;
use std::process::{Command, ExitCode, Stdio};

use fetch_guard_agent::guard::User;
use fetch_guard_agent::net::Resolver;
use fetch_guard_agent::{ErrorKind, FetchError};

use crate::{Outcome, could_not, startup, terminal};

pub const NAME: &str = "__resolve";
/// The kernel's table of openings is small.
const MOST_ADDRESSES: usize = 16;

#[derive(clap::Args)]
pub struct Args {
    host: String,
    nameservers: Vec<IpAddr>,
}

pub fn run(args: Args) -> Outcome {
    startup::leave_root(&User::nobody())?;
    let addresses = startup::block_on(async {
        Resolver::new(args.nameservers)
            .lookup_local(&args.host)
            .await
    })?;
    terminal::print_json(&addresses.iter().take(MOST_ADDRESSES).collect::<Vec<_>>())?;
    Ok(ExitCode::SUCCESS)
}

pub fn without_privilege(host: &str, nameservers: &[IpAddr]) -> Result<Vec<IpAddr>, FetchError> {
    if let Ok(address) = host.parse() {
        return Ok(vec![address]);
    }
    let mut lookup = Command::new("/proc/self/exe");
    lookup
        .args([NAME, "--", host])
        .args(nameservers.iter().map(ToString::to_string))
        .stderr(Stdio::inherit());
    let answer = lookup.output().map_err(could_not("look up the proxy"))?;
    let unresolvable = |_| {
        FetchError::new(
            ErrorKind::ProxyFailed,
            format!("The upstream proxy {host} could not be resolved"),
        )
    };
    serde_json::from_slice(&answer.stdout).map_err(unresolvable)
}
