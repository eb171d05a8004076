//! Who is at the other end of a connection.

use std::sync::Arc;

use fetch_guard_egress::Caller;
use fetch_guard_egress::proxy::Hangup;

use super::table::Connection;

pub(super) struct Peer {
    /// An address or a user, which is the caller unless the policy names one.
    pub unnamed: Caller,
    /// A user's groups.
    pub groups: Vec<u32>,
    pub side: Side,
    pub hangup: Arc<Hangup>,
    pub connection: Connection,
}

/// Where the connection came in.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Socket,
    Loopback,
    Network,
}
