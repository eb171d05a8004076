//! Who does the fetching for `fetch` and `mcp`: this process, or the host service.

use std::io::ErrorKind::PermissionDenied;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use fetch_guard_agent::guard;
use fetch_guard_agent::service::{DEFAULT_SOCKET, HostService};
use fetch_guard_agent::{
    Call, Client, Config, FetchError, FetchOutput, ParserProgram, Progress, Restrictions,
};

use crate::options::FetchOptions;
use crate::{could_not, startup, usage};

#[derive(clap::Args)]
pub struct FetcherOptions {
    /// Fetch through the host service at this socket [default, without privilege: /run/fetch-guard/fetch-guard.sock]
    #[arg(long, value_name = "PATH", env = "FETCH_GUARD_SOCKET")]
    socket: Option<PathBuf>,
    #[command(flatten)]
    options: FetchOptions,
}

/// The choice, made before there is a runtime, since entering the guard forks.
pub enum Plan {
    Here(Config),
    Service(HostService, Restrictions),
}

pub enum Fetcher {
    Here(Client),
    Service(HostService, Restrictions),
}

impl FetcherOptions {
    pub fn plan(&self) -> Result<Plan, FetchError> {
        let Some((service, socket)) = self.service()? else {
            return startup::guarded(&self.options, false, || ())
                .map(|(config, ())| Plan::Here(config));
        };
        if let Some(option) = self.options.first_that_does_not_narrow() {
            return Err(usage(format!(
                "The host service rejects {option}, because a caller's options may only narrow its rules. Set it in the service's own configuration."
            )));
        }
        // Even a page that the service converted is not for root to read.
        let group = socket
            .metadata()
            .map_err(could_not("read the socket's group"))?
            .gid();
        startup::leave_root(&guard::User::nobody().in_group(group))?;
        Ok(Plan::Service(service, self.options.config()?.restrictions))
    }

    fn service(&self) -> Result<Option<(HostService, &Path)>, FetchError> {
        let self_sufficient = || {
            self.options.userspace_only
                || nix::unistd::geteuid().is_root()
                || guard::self_test().is_ok()
        };
        let socket = match &self.socket {
            Some(socket) => socket,
            None if self_sufficient() => return Ok(None),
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

impl Fetcher {
    pub fn new(plan: Plan, parsers: ParserProgram) -> Result<Self, FetchError> {
        Ok(match plan {
            Plan::Here(config) => Self::Here(Client::new(config, parsers)?),
            Plan::Service(service, restrictions) => Self::Service(service, restrictions),
        })
    }

    pub async fn fetch(
        &self,
        call: Call,
        report: impl FnMut(Progress),
    ) -> Result<FetchOutput, FetchError> {
        match self {
            Self::Here(client) => client.fetch_with_progress(call, report).await,
            Self::Service(service, restrictions) => {
                service
                    .fetch_with_progress(
                        Call {
                            restrictions: restrictions.clone(),
                            ..call
                        },
                        report,
                    )
                    .await
            }
        }
    }
}
