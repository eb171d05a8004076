//! What a proxied request holds until its last byte.

use crate::audit::Audit;
use crate::error::FetchError;
use crate::policy::Policy;
use crate::quota::Permit;

/// A request's place in its server.
pub trait Place: Send + Sync + 'static {
    /// Records how the request went.
    fn settle(&self, error: Option<&FetchError>);
}

pub(super) struct Record {
    pub place: Box<dyn Place>,
    pub audit: Audit,
    pub policy: Policy,
    pub permit: Option<Permit>,
}

impl Record {
    pub fn settle<T>(&mut self, result: Result<T, FetchError>) -> Result<T, FetchError> {
        self.place.settle(result.as_ref().err());
        self.audit.settle(&result);
        result
    }
}
