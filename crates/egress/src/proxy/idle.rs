//! The connections to sites that wait for another request.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use crate::gate::Target;
use bytes::Bytes;
use http::HeaderValue;
use http_body_util::{Either, Empty};
use hyper::body::Incoming;
use hyper::client::conn::http1::SendRequest;
use tokio::runtime::{Handle, Id};

use super::metered::Meter;
use crate::caller::Caller;

pub type RequestBody = Either<Incoming, Empty<Bytes>>;

/// A site can tie a login to a connection, so callers never share one.
pub type Key = (Caller, HeaderValue);

pub struct Upstream {
    pub sender: SendRequest<RequestBody>,
    pub address: SocketAddr,
    pub meter: Arc<Meter>,
    pub runtime: Id,
}

/// Connections that are idle, or soon will be.
pub struct IdleConnections {
    capacity: usize,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    connections: HashMap<Key, Vec<Upstream>>,
    count: usize,
}

impl IdleConnections {
    pub fn new(capacity: usize) -> Self {
        Self {
            capacity,
            state: Mutex::default(),
        }
    }

    /// Only a connection to an address that this very request's check passed.
    pub fn take(&self, key: &Key, target: &Target) -> Option<Upstream> {
        let State { connections, count } = &mut *self.state.lock().expect("no update panics");
        let kept = connections.get_mut(key)?;
        let fits = |upstream: &Upstream| {
            upstream.sender.is_ready() && target.addresses().contains(&upstream.address)
        };
        // Another runtime's is slower than our own, but far quicker than a new one.
        let runtime = Handle::current().id();
        let position = (kept.iter())
            .rposition(|upstream| upstream.runtime == runtime && fits(upstream))
            .or_else(|| kept.iter().rposition(fits))?;
        *count -= 1;
        Some(kept.swap_remove(position))
    }

    /// A connection that is not kept closes after its response.
    pub fn keep(&self, key: Key, upstream: Upstream) {
        let State { connections, count } = &mut *self.state.lock().expect("no update panics");
        // Under the lock, since its task may have ended and swept already.
        if upstream.sender.is_closed() {
            return;
        }
        if *count == self.capacity {
            // Room is made at the expense of the caller that keeps the most.
            let mut kept = HashMap::<_, usize>::new();
            connections.iter().for_each(|((caller, _), some)| {
                *kept.entry(caller.clone()).or_default() += some.len()
            });
            let fullest = connections
                .iter_mut()
                .max_by_key(|((caller, _), some)| (kept[caller], some.len()));
            *count -= usize::from(fullest.and_then(|(_, some)| some.pop()).is_some());
        }
        if *count < self.capacity {
            *count += 1;
            connections.entry(key).or_default().push(upstream);
        }
    }

    pub fn forget_closed(&self, key: &Key) {
        let State { connections, count } = &mut *self.state.lock().expect("no update panics");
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
