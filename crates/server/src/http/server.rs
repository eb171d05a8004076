//! What every connection shares.

use std::sync::Arc;
use std::time::Duration;

use fetch_guard_client::Client;
use fetch_guard_egress::Caller;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::access::Access;
use super::table::Table;
use crate::admission::Admissions;
use crate::metrics::Metrics;

pub(crate) struct Server {
    pub client: Client,
    /// The operator's, for a whole call.
    pub timeout: Duration,
    pub access: Access,
    pub metrics: Arc<Metrics>,
    pub(super) admissions: Admissions,
    pub(super) connections: Arc<Table>,
    pub draining: CancellationToken,
    /// The connections and tunnels that a drain waits for.
    pub tasks: TaskTracker,
}

impl Server {
    pub fn new(client: Client, access: Access, max_calls: usize) -> Arc<Self> {
        let (metrics, max_connections) = (
            Arc::new(Metrics::new(client.enforcement())),
            client.budget().max_connections,
        );
        Arc::new(Self {
            timeout: client.gate().policy(&Caller::Local).timeout(),
            // Some connections are then always idle, and can make way for a newcomer.
            admissions: Admissions::new(max_calls.min(max_connections / 10 * 9), metrics.clone()),
            connections: Table::new(max_connections),
            draining: CancellationToken::new(),
            tasks: TaskTracker::new(),
            client,
            access,
            metrics,
        })
    }
}
