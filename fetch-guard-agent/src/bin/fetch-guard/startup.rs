//! Gets a command its guard, and rid of root, before it reads anything from outside.

use std::time::Duration;

use anyhow::{Context, Result};
use fetch_guard_agent::guard::{self, GuardError, Launch, User};
use fetch_guard_agent::{Client, Config, ParserProgram};
use fetch_guard_server::OperatorFiles;
use nix::unistd::geteuid;
use tokio::signal::unix::{SignalKind, signal};

use crate::failure::Failure;
use crate::lookups;
use crate::options::FetchOptions;

const TRIMMING_INTERVAL: Duration = Duration::from_secs(10);

const WAYS_FORWARD: &str = "\
The ways forward:
  - Run it as root, for example with sudo. It drops privileges once the guard stands.
  - Install the host service (the fetch-guard package), join the fetch-guard group, and log in again.
  - Pass --userspace-only, to rely on the address check alone.
`fetch-guard doctor` says what this host lacks.";

/// Returns in a process that is not root, and that is guarded unless the operator opted out.
///
/// `prepare` runs inside the guard, before privileges are dropped.
pub fn guarded<T>(
    options: &FetchOptions,
    config: &mut Config,
    files: &OperatorFiles,
    diagnostics: bool,
    prepare: impl FnOnce() -> T,
) -> Result<T> {
    let mut proxy_lookup = None;
    config.proxy = options.proxy_url()?.map(|url| match url.host().parse() {
        Ok(address) => url.at([address]),
        Err(_) => {
            proxy_lookup = Some(lookups::of_proxy(&url, &config.dns_servers));
            url.followed(config.dns_servers.clone())
        }
    });

    if options.userspace_only {
        tracing::warn!(
            enforcement = "userspace",
            "--userspace-only: no kernel guard stands behind the address check"
        );
    } else if geteuid().is_root() {
        let launch = Launch {
            deny: config.restrictions.deny.clone(),
            nameservers: config.dns_servers.clone(),
            system_nameservers: config.dns_servers.is_empty(),
            proxy: config.proxy_addresses(),
            proxy_lookup,
            policy: files.policy.clone(),
            files: files
                .token
                .iter()
                .chain(&files.authorities)
                .cloned()
                .collect(),
            diagnostics,
            ..Launch::default()
        };
        return guard::enter(launch, prepare).map_err(no_guard);
    } else {
        // Under `fetch-guard run` or in a guarded pod, the guard is there already.
        guard::self_test().map_err(|_| no_guard(GuardError::NotRoot))?;
    }
    let prepared = prepare();
    leave_root(&User::nobody())?;
    Ok(prepared)
}

pub fn no_guard(cause: impl std::fmt::Display) -> anyhow::Error {
    Failure::NoGuard(format!("{cause}.\n{WAYS_FORWARD}")).into()
}

/// A client that starts at once to find out what its first call would wait for.
pub fn client(config: Config, parsers: ParserProgram) -> Result<Client> {
    let (proxy, uses_networks_dns) = (config.proxy.clone(), config.dns_servers.is_empty());
    let client = Client::new(config, parsers)?;
    let gate = client.gate().clone();
    tokio::spawn(async move {
        if let Some(proxy) = proxy
            && let Err(error) = proxy.locate().await
        {
            tracing::warn!(%error, "calls fail until the upstream proxy is found");
        }
        if uses_networks_dns {
            gate.discover_nat64().await;
        }
    });
    Ok(client)
}

pub fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    let (mut terminate, mut interrupt) = (
        signal(SignalKind::terminate())?,
        signal(SignalKind::interrupt())?,
    );
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

/// Becomes `user`, if this process is root.
pub fn leave_root(user: &User) -> Result<()> {
    match geteuid().is_root() {
        true => user.assume().context("Could not drop privileges"),
        false => Ok(()),
    }
}

/// Runs a command on one thread, which starts fastest. The parsers do the heavy work.
pub fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    block_on_runtime(tokio::runtime::Builder::new_current_thread(), work)
}

pub fn block_on_runtime<T>(
    mut builder: tokio::runtime::Builder,
    work: impl Future<Output = Result<T>>,
) -> Result<T> {
    let runtime = builder
        .enable_all()
        .build()
        .context("Could not start the runtime")?;
    // A server that falls idle would otherwise keep the heap of its busiest moment.
    runtime.spawn(async {
        loop {
            tokio::time::sleep(TRIMMING_INTERVAL).await;
            fetch_guard_agent::release_free_memory();
        }
    });
    let outcome = runtime.block_on(work);
    // Calls that are cut off log their audit lines as they are dropped. The wait is bounded, in case a
    // thread is stuck.
    runtime.shutdown_timeout(Duration::from_secs(2));
    outcome
}

/// A server with a thousand calls in hand needs more than the usual 1,024 descriptors.
pub fn raise_descriptor_limit() {
    use nix::sys::resource::{Resource, getrlimit, setrlimit};
    let _ = getrlimit(Resource::RLIMIT_NOFILE)
        .and_then(|(_, most)| setrlimit(Resource::RLIMIT_NOFILE, most, most));
}
