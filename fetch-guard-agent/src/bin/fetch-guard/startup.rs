//! Gets a command its guard, and rid of root, before it reads anything from outside.

use std::time::Duration;

use fetch_guard_agent::guard::{self, GuardError, Launch, User};
use fetch_guard_agent::{Config, ErrorKind, FetchError};
use nix::unistd::geteuid;

use crate::options::FetchOptions;
use crate::{commands, could_not};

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
    diagnostics: bool,
    prepare: impl FnOnce() -> T,
) -> Result<(Config, T), FetchError> {
    let mut config = options.config()?;
    if let Some(url) = options.proxy_url()? {
        let addresses = commands::resolve::without_privilege(url.host(), &config.dns_servers)?;
        config.proxy = Some(url.at(addresses));
    }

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
            diagnostics,
            ..Launch::default()
        };
        return Ok((config, guard::enter(launch, prepare).map_err(no_guard)?));
    } else {
        // Under `fetch-guard run` or in a guarded pod, the guard is there already.
        guard::self_test().map_err(|_| no_guard(GuardError::NotRoot))?;
    }
    let prepared = prepare();
    leave_root(&User::nobody())?;
    Ok((config, prepared))
}

pub fn no_guard(cause: impl std::fmt::Display) -> FetchError {
    FetchError::new(
        ErrorKind::NoGuard,
        format!("There is no kernel guard: {cause}.\n{WAYS_FORWARD}"),
    )
}

/// Becomes `user`, if this process is root.
pub fn leave_root(user: &User) -> Result<(), FetchError> {
    match geteuid().is_root() {
        true => user.assume().map_err(could_not("drop privileges")),
        false => Ok(()),
    }
}

/// Runs a command on one thread, which starts fastest. The parsers do the heavy work.
pub fn block_on<T>(work: impl Future<Output = Result<T, FetchError>>) -> Result<T, FetchError> {
    block_on_runtime(tokio::runtime::Builder::new_current_thread(), work)
}

pub fn block_on_runtime<T>(
    mut builder: tokio::runtime::Builder,
    work: impl Future<Output = Result<T, FetchError>>,
) -> Result<T, FetchError> {
    let runtime = builder
        .enable_all()
        .build()
        .map_err(could_not("start the runtime"))?;
    // A server that falls idle would otherwise keep the heap of its busiest moment.
    runtime.spawn(async {
        loop {
            tokio::time::sleep(TRIMMING_INTERVAL).await;
            fetch_guard_agent::release_free_memory();
        }
    });
    let outcome = runtime.block_on(work);
    // Calls that are cut off log their audit lines as they are dropped. The wait is bounded,
    // because a search of a long text cannot be stopped.
    runtime.shutdown_timeout(Duration::from_secs(2));
    outcome
}

/// A server with a thousand calls in hand needs more than the usual 1,024 descriptors.
pub fn raise_descriptor_limit() {
    use nix::sys::resource::{Resource, getrlimit, setrlimit};
    let _ = getrlimit(Resource::RLIMIT_NOFILE)
        .and_then(|(_, most)| setrlimit(Resource::RLIMIT_NOFILE, most, most));
}
