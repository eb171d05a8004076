//! The way in: one call, from its arguments to its page and its audit line.

mod copies;

use std::sync::{Arc, Weak};
use std::time::Duration;

use fetch_guard_egress::net::Roots;
use fetch_guard_egress::{
    Audit, Config, Dialer, FetchError, Gate, Phase, Progress, parse_url, without_credentials,
};
use fetch_guard_sandbox::Budget;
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
