//! The way in: one call, from its arguments to its page and its audit line.

use std::sync::{Arc, Weak};
use std::time::Duration;

use fetch_guard_egress::net::Roots;
use fetch_guard_egress::{
    Audit, Config, Dialer, FetchError, Gate, Phase, Policy, Progress, Tracker, parse_url,
    without_credentials,
};
use fetch_guard_extract::Mode;
use fetch_guard_sandbox::Budget;
use futures_util::FutureExt;
use tokio::time::Instant;
use url::Url;

use crate::call::{Call, Enforcement, FetchArgs, FetchOutput, Wanted};
use crate::convert::{ParserProgram, Parsers};
use crate::flight::Flights;
use crate::load::{LONG_TEXT, Loader};
use crate::output::output;
use crate::snapshot::{Key, Snapshot};
use crate::view::Notice;

const EXPIRY_INTERVAL: Duration = Duration::from_secs(10);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);
/// Within this time, asking for the whole page is a retry, and gets the same download.
const RETRY_TIME: Duration = Duration::from_secs(5 * 60);
/// A smaller view comes with its connection.
const FREE_VIEW: usize = 64 << 10;

type Loaded = Result<Snapshot, FetchError>;

/// Fetches pages. Clones share their connections, parsers and snapshots.
#[derive(Clone)]
pub struct Client {
    loader: Arc<Loader>,
    dialer: Dialer,
    flights: Arc<Flights<Key, Loaded>>,
    enforcement: Enforcement,
}

impl Client {
    /// Call it within a tokio runtime.
    pub fn new(config: Config, parsers: ParserProgram) -> Result<Self, FetchError> {
        let enforcement = match fetch_guard_kernel::self_test() {
            Ok(()) if config.proxy.is_some() => Enforcement::UpstreamProxy,
            Ok(()) => Enforcement::Kernel,
            Err(_) => Enforcement::Userspace,
        };
        let loader = Arc::new(Loader::new(&config, parsers)?);
        tokio::spawn(expire(Arc::downgrade(&loader)));
        Ok(Self {
            loader,
            dialer: Dialer::new(config.proxy),
            flights: Arc::default(),
            enforcement,
        })
    }

    /// What stands behind this client's address check.
    pub fn enforcement(&self) -> Enforcement {
        self.enforcement
    }

    /// The check that each of this client's requests passes.
    pub fn gate(&self) -> &Arc<Gate> {
        &self.loader.downloader.gate
    }

    /// Opens raw connections to what the [`gate`](Self::gate) lets through.
    pub fn dialer(&self) -> Dialer {
        self.dialer.clone()
    }

    /// This client's parser processes.
    pub fn parsers(&self) -> &Parsers {
        &self.loader.parsers
    }

    /// The memory and descriptors that this client draws on, and that its front end should too.
    pub fn budget(&self) -> &Arc<Budget> {
        &self.loader.downloader.budget
    }

    /// Trusts `roots` from now on. If they are others, no copy that came under the old ones is kept.
    pub fn trust(&self, roots: Roots) {
        if self.loader.downloader.transport.trust(roots) {
            self.loader.snapshots.0.clear();
        }
    }

    /// Fetches one page of text. Dropping the future stops the work.
    pub async fn fetch(&self, call: impl Into<Call>) -> Result<FetchOutput, FetchError> {
        self.fetch_with_progress(call.into(), |_| {}).await
    }

    /// As [`fetch`](Self::fetch), telling `report` how a slow call is doing five times a second.
    pub async fn fetch_with_progress(
        &self,
        call: Call,
        report: impl FnMut(Progress),
    ) -> Result<FetchOutput, FetchError> {
        let mut audit = Audit::start("fetch", call.caller.clone());
        let result = self.answer(call, report, &mut audit).await;
        audit.settle(&result);
        result
    }

    async fn answer(
        &self,
        call: Call,
        report: impl FnMut(Progress),
        audit: &mut Audit,
    ) -> Result<FetchOutput, FetchError> {
        let Call {
            args,
            user_initiated,
            restrictions,
            caller,
        } = call;
        let mut url = parse_url(&args.url)?;
        let shown = without_credentials(&url);
        audit.url = Some(shown.to_string());
        if args.max_length == 0 {
            return Err(FetchError::invalid("max_length must be at least 1"));
        }
        url.set_fragment(None);
        let policy = self.gate().policy(&caller).narrowed_by(restrictions)?;
        let deadline = Instant::now() + policy.timeout();
        let key = Key {
            caller,
            url,
            mode: args.mode(),
            user_initiated,
            digest: policy.own_digest(),
        };

        let answer = async {
            let _permit = self.gate().begin_call(&policy)?;
            let (snapshot, notice) = self.snapshot(&key, &policy, &args, report, audit).await?;
            let view = tokio::time::timeout_at(
                deadline,
                self.view(&key, snapshot, args, shown.clone(), notice),
            );
            view.await
                .unwrap_or_else(|_| Err(Phase::Searching.timed_out(policy.timeout())))
        };
        answer.await.map_err(|error| error.about(&shown))
    }

    /// The copy that the call reads.
    async fn snapshot(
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
    async fn full_page(&self, key: &Key, main: &Snapshot) -> Option<Loaded> {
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

    async fn view(
        &self,
        key: &Key,
        snapshot: Snapshot,
        args: FetchArgs,
        url: Url,
        notice: Option<Notice>,
    ) -> Result<FetchOutput, FetchError> {
        let document = &snapshot.text.document;
        let whole = match document.wants_whole_page(&args) {
            true => self.full_page(key, &snapshot).await.and_then(Result::ok),
            false => None,
        };
        let texts = [&snapshot]
            .into_iter()
            .chain(&whole)
            .map(|copy| &copy.text.document);
        let memory = texts.map(|document| document.memory_for(&args)).sum();
        let lease = match memory > FREE_VIEW {
            true => Some(self.budget().replies.take(&key.caller, memory).await),
            false => None,
        };
        let (is_long, is_page, enforcement) = (
            document.extracted().text.len() > LONG_TEXT,
            args.wanted() == Wanted::Page,
            self.enforcement,
        );
        let build = move |is_stopped: &dyn Fn() -> bool| {
            let _lease = lease;
            output(
                &snapshot,
                whole.as_ref(),
                &args,
                url,
                enforcement,
                notice,
                is_stopped,
            )
        };
        match is_page && memory <= 4 * LONG_TEXT {
            true => Ok(build(&|| false)),
            false => {
                self.loader
                    .offload
                    .run(&key.caller, is_long, |stop| build(&|| stop.is_due()))
                    .await
            }
        }
    }
}

/// Without this, a server that falls idle would keep its old pages.
async fn expire(loader: Weak<Loader>) {
    loop {
        tokio::time::sleep(EXPIRY_INTERVAL).await;
        let Some(loader) = loader.upgrade() else {
            return;
        };
        loader.snapshots.0.drop_expired();
        loader.robots.drop_expired();
    }
}
