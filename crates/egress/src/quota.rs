//! Each caller's rate, and its bound on calls in hand. Both outlast a reload.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::time::Instant;

use crate::caller::Caller;
use crate::error::{FetchDenial, FetchError};
use crate::error_kind::ErrorKind;
use crate::policy::Policy;

const MINUTE: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(crate) struct Quotas(Mutex<HashMap<Caller, Usage>>);

struct Usage {
    /// Each call in hand holds a clone.
    calls: Arc<()>,
    /// When the calls so far will have been paid for. It may lie a minute ahead, which is the burst.
    paid_at: Instant,
}

/// One call in hand.
pub struct Permit {
    _call: Option<Arc<()>>,
}

impl Quotas {
    pub fn begin_call(&self, policy: &Policy) -> Result<Permit, FetchError> {
        let (rate, max_calls) = (policy.calls_per_minute(), policy.max_calls());
        if rate.is_none() && max_calls.is_none() {
            return Ok(Permit { _call: None });
        }
        let (mut callers, now) = (self.0.lock().expect("no update panics"), Instant::now());
        if callers.len() == callers.capacity() {
            callers.retain(|_, usage| usage.paid_at > now || Arc::strong_count(&usage.calls) > 1);
        }
        let usage = callers.entry(policy.caller().clone());
        let usage = usage.or_insert_with(|| Usage {
            calls: Arc::default(),
            paid_at: now,
        });
        if let Some(max) =
            max_calls.filter(|max| Arc::strong_count(&usage.calls) > max.get() as usize)
        {
            let message = format!("This caller has its {max} calls in hand; try again shortly");
            return Err(FetchError::new(ErrorKind::Overloaded, message));
        }
        if let Some(rate) = rate {
            let paid_at = usage.paid_at.max(now) + MINUTE / rate.get();
            if paid_at > now + MINUTE {
                let retry_after = (paid_at - now - MINUTE).as_secs_f64().ceil() as u64;
                return Err(FetchDenial::RateLimited { retry_after }.into());
            }
            usage.paid_at = paid_at;
        }
        Ok(Permit {
            _call: Some(usage.calls.clone()),
        })
    }
}
