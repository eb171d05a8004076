//! One layer of a policy, checked and indexed once.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroU32;
use std::sync::LazyLock;

use super::domain::{Domain, enclosing};
use super::restrictions::Restrictions;
use crate::error::FetchDenial;

/// Keyed, so that a caller cannot make two sets of rules share a digest.
static DIGEST_KEY: LazyLock<RandomState> = LazyLock::new(RandomState::new);

#[derive(Debug, Default)]
pub(crate) struct Rules {
    /// Its two domain lists have moved into the sets below.
    pub(super) rest: Restrictions,
    allowed: HashSet<Domain>,
    blocked: HashSet<Domain>,
    pub(super) calls_per_minute: Option<NonZeroU32>,
    pub(super) max_calls: Option<NonZeroU32>,
    /// Stands for the restrictions in a cache's key, whatever their size.
    pub(super) digest: u64,
}

impl From<Restrictions> for Rules {
    fn from(mut rest: Restrictions) -> Self {
        Self {
            digest: DIGEST_KEY.hash_one(&rest),
            allowed: std::mem::take(&mut rest.allow_domains)
                .into_iter()
                .collect(),
            blocked: std::mem::take(&mut rest.block_domains)
                .into_iter()
                .collect(),
            rest,
            ..Self::default()
        }
    }
}

impl Rules {
    pub(super) fn check(&self, host: &str, port: u16) -> Result<(), FetchDenial> {
        let is_in = |list: &HashSet<Domain>| enclosing(host).any(|domain| list.contains(domain));
        if !self.blocked.is_empty() && is_in(&self.blocked) {
            Err(FetchDenial::DomainBlocked { host: host.into() })
        } else if !self.allowed.is_empty() && !is_in(&self.allowed) {
            Err(FetchDenial::DomainNotAllowed { host: host.into() })
        } else if !self.rest.allow_ports.is_empty() && !self.rest.allow_ports.contains(&port) {
            Err(FetchDenial::PortNotAllowed { port })
        } else {
            Ok(())
        }
    }

    pub(super) fn has_domain_list(&self) -> bool {
        !(self.allowed.is_empty() && self.blocked.is_empty())
    }

    pub(super) fn to_restrictions(&self) -> Restrictions {
        let sorted = |list: &HashSet<Domain>| {
            let mut list: Vec<_> = list.iter().cloned().collect();
            list.sort();
            list
        };
        Restrictions {
            allow_domains: sorted(&self.allowed),
            block_domains: sorted(&self.blocked),
            ..self.rest.clone()
        }
    }
}
