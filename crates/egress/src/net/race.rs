//! Trying candidates in order, without waiting long for any.

use std::time::Duration;

use futures_util::stream::FuturesUnordered;
use futures_util::{StreamExt, TryFutureExt};

use crate::error::FetchError;
use crate::error_kind::ErrorKind;

/// How long an address has before the next one is tried beside it (RFC 8305).
pub const ADDRESS_HEAD_START: Duration = Duration::from_millis(250);
/// A hostile zone can list thousands of addresses.
const MAX_CANDIDATES: usize = 16;

/// The first success, and whose it was. The next candidate starts when one fails, or has had its
/// `head_start`. If all fail, the error is the last one's, unless an earlier attempt came further.
pub async fn race<C: Copy, T, F>(
    candidates: &[C],
    head_start: Duration,
    attempt: impl Fn(C) -> F,
) -> Result<(T, C), FetchError>
where
    F: Future<Output = Result<T, FetchError>>,
{
    let mut waiting = candidates.iter().copied().take(MAX_CANDIDATES);
    let mut running = FuturesUnordered::new();
    let mut failure: Option<FetchError> = None;
    loop {
        let next = waiting.next();
        running
            .extend(next.map(|candidate| attempt(candidate).map_ok(move |won| (won, candidate))));
        match tokio::time::timeout(head_start, running.next()).await {
            Ok(Some(Ok(won))) => return Ok(won),
            // A bad certificate says more than an unreachable address family does.
            Ok(Some(Err(error))) => {
                failure = failure
                    .filter(|earlier| earlier.kind == ErrorKind::TlsFailed)
                    .or(Some(error))
            }
            Ok(None) => {
                return Err(failure.unwrap_or_else(|| {
                    FetchError::new(ErrorKind::Unresolvable, "there is no address to try")
                }));
            }
            Err(_head_start_over) => {}
        }
    }
}
