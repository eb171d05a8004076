//! Who does the fetching: this process, or the host service.

use fetch_guard_client::service::HostService;
use fetch_guard_client::{Call, Client, FetchOutput};
use fetch_guard_egress::{Caller, FetchError, Progress, Restrictions};

/// Fetches for a front end.
pub enum Fetcher {
    /// Calls that name no caller are this one's.
    Here(Client, Caller),
    /// Each call carries these restrictions.
    Service(HostService, Restrictions),
}

impl Fetcher {
    /// As [`Client::fetch_with_progress`].
    pub async fn fetch(
        &self,
        mut call: Call,
        report: impl FnMut(Progress),
    ) -> Result<FetchOutput, FetchError> {
        match self {
            Self::Here(client, caller) => {
                if call.caller == Caller::Local {
                    call.caller = caller.clone();
                }
                client.fetch_with_progress(call, report).await
            }
            Self::Service(service, restrictions) => {
                call.restrictions = restrictions.clone();
                service.fetch_with_progress(call, report).await
            }
        }
    }
}
