//! The connections to sites that wait for another request.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use axum::body::Body;
use fetch_guard_agent::policy::Target;
use http::HeaderValue;
use hyper::client::conn::http1::SendRequest;
use tokio::runtime::{Handle, Id};

use super::metered::Meter;

const MOST_KEPT: usize = 1024;

/// A site can tie a login to a connection, so callers never share one.
pub type Key = (Arc<str>, HeaderValue);

pub struct Upstream {
    pub sender: SendRequest<Body>,
    pub address: SocketAddr,
    pub meter: Arc<Meter>,
    pub lane: Id,
}

/// Connections that are idle, or soon will be.
#[derive(Default)]
pub struct Kept(Mutex<KeptState>);

#[derive(Default)]
struct KeptState {
    connections: HashMap<Key, Vec<Upstream>>,
    count: usize,
}

impl Kept {
    /// Only a connection to an address that this very request's check passed.
    pub fn take(&self, key: &Key, target: &Target) -> Option<Upstream> {
        let KeptState { connections, count } = &mut *self.0.lock().expect("no update panics");
        let kept = connections.get_mut(key)?;
        let fits = |upstream: &Upstream| {
            upstream.sender.is_ready() && target.addresses().contains(&upstream.address)
        };
        // Another lane's is slower than our own, but far quicker than a new one.
        let lane = Handle::current().id();
        let position = (kept.iter())
            .rposition(|upstream| upstream.lane == lane && fits(upstream))
            .or_else(|| kept.iter().rposition(fits))?;
        *count -= 1;
        Some(kept.swap_remove(position))
    }

    /// A connection that is not kept closes after its response.
    pub fn keep(&self, key: Key, upstream: Upstream) {
        let KeptState { connections, count } = &mut *self.0.lock().expect("no update panics");
        // Under the lock, since its task may have ended and swept already.
        if *count < MOST_KEPT && !upstream.sender.is_closed() {
            *count += 1;
            connections.entry(key).or_default().push(upstream);
        }
    }

    pub fn forget_closed(&self, key: &Key) {
        let KeptState { connections, count } = &mut *self.0.lock().expect("no update panics");
        let Some(kept) = connections.get_mut(key) else {
            return;
        };
        *count -= kept
            .extract_if(.., |upstream| upstream.sender.is_closed())
            .count();
        if kept.is_empty() {
            connections.remove(key);
        }
    }
}
