//! Which copy a call reads: one that is kept, the whole page of one, or a new one.

use std::sync::Arc;
use std::time::Duration;

use fetch_guard_egress::{Audit, FetchError, Phase, Policy, Progress, Tracker};
use fetch_guard_extract::Mode;
use futures_util::FutureExt;

use super::{Client, Loaded};
use crate::call::FetchArgs;
use crate::snapshot::{Key, Snapshot};
use crate::view::Notice;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);
/// Within this time, asking for the whole page is a retry, and gets the same download.
const RETRY_TIME: Duration = Duration::from_secs(5 * 60);

impl Client {
    /// The copy that the call reads.
    pub(super) async fn snapshot(
        &self,
        key: &Key,
        policy: &Policy,
        &FetchArgs {
            start_index,
            max_length,
            ..
        }: &FetchArgs,
        report: impl FnMut(Progress),
        audit: &mut Audit,
    ) -> Result<(Snapshot, Option<Notice>), FetchError> {
        let snapshots = &self.loader.snapshots;
        let allowed = |copy: Snapshot| {
            copy.origin
                .hops
                .iter()
                .try_for_each(|hop| self.gate().recheck(hop, policy))
                .map(|()| copy)
        };
        if let Some(copy) = (start_index > 0)
            .then(|| snapshots.continued_at(key, start_index, max_length))
            .flatten()
        {
            return Ok((allowed(copy)?, None));
        }
        let earlier = snapshots.newest(key);
        if let Some(main) = self.copy_to_retry(key, earlier.as_ref()) {
            let convert = async { self.full_page(key, &allowed(main)?).await.transpose() };
            if let Some(copy) = Phase::Extracting.within(policy.timeout(), convert).await? {
                return Ok((copy, None));
            }
        }
        let earlier_text = earlier
            .as_ref()
            .map(|earlier| Arc::downgrade(&earlier.text));
        let copy = self.load(key, policy, earlier, report, audit).await?;
        let is_same = earlier_text.is_some_and(|text| text.as_ptr() == Arc::as_ptr(&copy.text));
        Ok((
            copy,
            (start_index > 0 && !is_same).then_some(Notice::FetchedAfresh),
        ))
    }

    /// For a call for the whole page, the copy of its main content that the caller has just read.
    fn copy_to_retry(&self, key: &Key, own: Option<&Snapshot>) -> Option<Snapshot> {
        let main_key = (key.mode == Mode::FullPage).then(|| Key {
            mode: Mode::Main,
            ..key.clone()
        })?;
        let main = self.loader.snapshots.newest(&main_key)?;
        let fetched_at = main.origin.fetched_at;
        let is_latest = own.is_none_or(|own| own.origin.fetched_at <= fetched_at);
        (is_latest
            && fetched_at.elapsed().is_ok_and(|age| age < RETRY_TIME)
            && main.origin.begin_full_page())
        .then_some(main)
    }

    /// The whole page of the download that `main` was made from, unless its body was not kept.
    pub(super) async fn full_page(&self, key: &Key, main: &Snapshot) -> Option<Loaded> {
        let key = Key {
            mode: Mode::FullPage,
            ..key.clone()
        };
        if let Some(copy) = self
            .loader
            .snapshots
            .newest(&key)
            .filter(|copy| Arc::ptr_eq(&copy.origin, &main.origin))
        {
            return Some(Ok(copy));
        }
        let copy = self.loader.full_page_of(main, &key.caller).await?;
        Some(copy.inspect(|copy| self.loader.snapshots.insert(key, copy.clone())))
    }

    async fn load(
        &self,
        key: &Key,
        policy: &Policy,
        earlier: Option<Snapshot>,
        mut report: impl FnMut(Progress),
        audit: &mut Audit,
    ) -> Loaded {
        let tracker = Tracker::default();
        let mut waiter = self.flights.join(key.clone(), &tracker, || {
            let (loader, key, policy, tracker) = (
                self.loader.clone(),
                key.clone(),
                policy.clone(),
                tracker.clone(),
            );
            async move {
                let snapshot = tracker
                    .within(
                        policy.timeout(),
                        loader.load(&key, &policy, earlier, &tracker),
                    )
                    .await?;
                loader.snapshots.insert(key, snapshot.clone());
                Ok(snapshot)
            }
            .boxed()
        });
        loop {
            let outcome = tokio::time::timeout(PROGRESS_INTERVAL, waiter.outcome()).await;
            let progress = waiter.tracker.get();
            (audit.address, audit.bytes) = (progress.address, progress.received);
            match outcome {
                Ok(outcome) => return outcome,
                Err(_still_running) => report(progress),
            }
        }
    }
}
