//! All the rules that hold for one caller.

use std::net::IpAddr;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use fetch_guard_kernel::rules::is_within;

use super::file::PolicyFile;
use super::restrictions::Restrictions;
use super::rules::Rules;
use crate::caller::Caller;
use crate::error::{FetchDenial, FetchError};
use crate::setting::Setting;

/// The operator's options, the policy file's default, its section for the caller, and the call's own
/// restrictions. Each of them can refuse, so each only narrows the others.
#[derive(Clone, Debug)]
pub struct Policy {
    caller: Caller,
    operator: Arc<Rules>,
    file: Arc<PolicyFile>,
    named: Option<Arc<Rules>>,
    own: Option<Arc<Rules>>,
}

impl Policy {
    pub(crate) fn new(caller: Caller, operator: Arc<Rules>, file: Arc<PolicyFile>) -> Self {
        Self {
            named: file.rules_of(&caller),
            caller,
            operator,
            file,
            own: None,
        }
    }

    /// The same caller and call, under a newer file. A caller that it no longer names keeps its section.
    pub(crate) fn under(&self, file: Arc<PolicyFile>) -> Self {
        let named = file.rules_of(&self.caller).or_else(|| self.named.clone());
        Self {
            named,
            file,
            ..self.clone()
        }
    }

    /// Whether the file named this caller once, and no longer does.
    pub(crate) fn is_withdrawn(&self) -> bool {
        self.named.is_some() && self.file.rules_of(&self.caller).is_none()
    }

    /// With a call's own restrictions. A limit above the operator's is an error.
    pub fn narrowed_by(self, own: Restrictions) -> Result<Self, FetchError> {
        let ours = &self.operator.rest;
        for (setting, is_wider) in [
            ("timeout", own.timeout > Some(ours.timeout())),
            ("max_bytes", own.max_bytes > Some(ours.max_bytes())),
            (
                "max_per_site",
                own.max_per_site.map(usize::from) > Some(ours.max_per_site()),
            ),
        ] {
            if is_wider {
                let setting = Setting(setting);
                return Err(FetchError::invalid(format!(
                    "{setting} is above the service's own limit, and a caller may only narrow it."
                )));
            }
        }
        let own = (own != Restrictions::default()).then(|| Arc::new(own.into()));
        Ok(Self { own, ..self })
    }

    /// Whose policy it is.
    pub fn caller(&self) -> &Caller {
        &self.caller
    }

    /// For a whole call.
    pub fn timeout(&self) -> Duration {
        self.own_limit(|own| own.timeout)
            .unwrap_or(self.operator.rest.timeout())
    }

    /// For a body, after decompression.
    pub fn max_bytes(&self) -> usize {
        self.own_limit(|own| own.max_bytes)
            .unwrap_or(self.operator.rest.max_bytes())
    }

    /// Requests to one host at a time: of all callers together, and of this one if it set a bound.
    pub fn max_per_site(&self) -> (usize, Option<usize>) {
        (
            self.operator.rest.max_per_site(),
            self.own_limit(|own| own.max_per_site).map(usize::from),
        )
    }

    /// Equal for calls with the same restrictions of their own.
    pub fn own_digest(&self) -> u64 {
        self.own.as_ref().map_or(0, |own| own.digest)
    }

    /// Equal for policies that allow the same.
    pub fn digest(&self) -> u64 {
        self.layers()
            .fold(0, |digest: u64, rules| digest.rotate_left(7) ^ rules.digest)
    }

    pub(crate) fn check_name(&self, host: &str, port: u16) -> Result<(), FetchDenial> {
        self.layers().try_for_each(|rules| rules.check(host, port))
    }

    pub(crate) fn denies(&self, address: IpAddr) -> bool {
        self.layers()
            .any(|rules| is_within(&rules.rest.deny, address))
    }

    pub(crate) fn has_domain_list(&self) -> bool {
        self.layers().any(Rules::has_domain_list)
    }

    pub(crate) fn calls_per_minute(&self) -> Option<NonZeroU32> {
        self.layers()
            .filter_map(|rules| rules.calls_per_minute)
            .min()
    }

    pub(crate) fn max_calls(&self) -> Option<NonZeroU32> {
        self.layers().filter_map(|rules| rules.max_calls).min()
    }

    fn own_limit<T>(&self, limit: impl Fn(&Restrictions) -> Option<T>) -> Option<T> {
        limit(&self.own.as_ref()?.rest)
    }

    fn layers(&self) -> impl Iterator<Item = &Rules> {
        [&*self.operator, &self.file.default]
            .into_iter()
            .chain(self.named.as_deref())
            .chain(self.own.as_deref())
    }
}
