//! Who does the fetching for `fetch` and `mcp`: this process, or the host service.

use std::io::ErrorKind::PermissionDenied;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use fetch_guard_agent::service::{DEFAULT_SOCKET, HostService};
use fetch_guard_agent::{Caller, Config, ParserProgram, Restrictions, guard};
use fetch_guard_egress::supervisor::launchers_denials;
use fetch_guard_server::Fetcher;

use crate::failure::usage;
use crate::options::{FetchOptions, local_caller};
use crate::startup;

#[derive(clap::Args)]
pub struct FetcherOptions {
    /// Fetch through the host service at this socket [default, without privilege: /run/fetch-guard/fetch-guard.sock]
    #[arg(long, value_name = "PATH", env = "FETCH_GUARD_SOCKET")]
    socket: Option<PathBuf>,
    #[command(flatten)]
    pub options: FetchOptions,
}

/// The choice, made before there is a runtime, since entering the guard forks.
pub enum Plan {
    Here(Box<Config>, Caller),
    Service(HostService, Restrictions),
}

impl FetcherOptions {
    /// `max_memory` holds if this process fetches.
    pub fn plan(&self, max_memory: Option<usize>) -> Result<Plan> {
        let Some((service, socket)) = self.service()? else {
            let mut config = Config {
                max_memory,
                ..self.options.config()?
            };
            let caller = local_caller(&config);
            startup::guarded(
                &self.options,
                &mut config,
                &self.options.files(),
                false,
                || (),
            )?;
            return Ok(Plan::Here(Box::new(config), caller));
        };
        if let Some(option) = self.options.first_that_does_not_narrow() {
            return Err(usage(format!(
                "The host service rejects {option}, because a caller's options may only narrow its rules. Set it in the service's own configuration."
            )));
        }
        let config = self.options.config()?;
        let mut restrictions = config.restrictions.clone();
        restrictions.narrow(&config.policy.restrictions_of(&local_caller(&config)));
        // The service must not reach for us what our own guard denies.
        restrictions.deny.extend(launchers_denials());
        // Even a page that the service converted is not for root to read.
        let group = socket
            .metadata()
            .context("Could not read the socket's group")?
            .gid();
        startup::leave_root(&guard::User::nobody().in_group(group))?;
        Ok(Plan::Service(service, restrictions))
    }

    fn service(&self) -> Result<Option<(HostService, &Path)>> {
        // A process that is guarded already could fetch by itself, but would skip the service's rules and log.
        let self_sufficient = self.options.userspace_only || nix::unistd::geteuid().is_root();
        let socket = match &self.socket {
            Some(socket) => socket,
            None if self_sufficient => return Ok(None),
            None => Path::new(DEFAULT_SOCKET),
        };
        match HostService::find(socket) {
            Ok(service) => Ok(Some((service, socket))),
            Err(error) if self.socket.is_some() || error.kind() == PermissionDenied => {
                Err(startup::no_guard(format!(
                    "the host service at {} is out of reach: {error}",
                    socket.display()
                )))
            }
            Err(_) => Ok(None),
        }
    }
}

impl Plan {
    pub fn start(self, parsers: ParserProgram) -> Result<Fetcher> {
        Ok(match self {
            Self::Here(config, caller) => Fetcher::Here(startup::client(*config, parsers)?, caller),
            Self::Service(service, restrictions) => Fetcher::Service(service, restrictions),
        })
    }
}
