//! The way in: one call, from its arguments to its page and its audit line.

use std::sync::{Arc, Weak};
use std::time::Duration;

use futures_util::FutureExt;
use url::Url;

use crate::audit::Audit;
use crate::cache::Cache;
use crate::call::{Call, Enforcement, FetchArgs, FetchOutput};
use crate::config::Config;
use crate::error::{ErrorKind, FetchError};
use crate::flight::Flights;
use crate::load::{Loader, Request};
use crate::net::Dialer;
use crate::parser::{ParserProgram, Parsers};
use crate::policy::{Gate, parse_url, without_credentials};
use crate::progress::{Progress, Tracker};
use crate::snapshot::Snapshot;

const SNAPSHOT_BYTES: usize = 128 << 20;
const SNAPSHOT_LIFETIME: Duration = Duration::from_secs(15 * 60);
const EXPIRY_INTERVAL: Duration = Duration::from_secs(10);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);

type Snapshots = Cache<Arc<Request>, Arc<Snapshot>>;
type Loaded = Result<Arc<Snapshot>, FetchError>;

/// Fetches pages. Clones share their connections, parsers and snapshots.
#[derive(Clone)]
pub struct Client {
    loader: Arc<Loader>,
    snapshots: Arc<Snapshots>,
    flights: Arc<Flights<Arc<Request>, Loaded>>,
    enforcement: Enforcement,
}

impl Client {
    /// Call it within a tokio runtime.
    pub fn new(config: Config, parsers: ParserProgram) -> Result<Self, FetchError> {
        let enforcement = match crate::guard::self_test() {
            Ok(()) if config.proxy.is_some() => Enforcement::UpstreamProxy,
            Ok(()) => Enforcement::Kernel,
            Err(_) => Enforcement::Userspace,
        };
        let snapshots = Arc::new(Cache::new(SNAPSHOT_BYTES, SNAPSHOT_LIFETIME));
        tokio::spawn(expire(Arc::downgrade(&snapshots)));
        Ok(Self {
            loader: Arc::new(Loader::new(config, parsers)?),
            snapshots,
            flights: Arc::default(),
            enforcement,
        })
    }

    /// What stands behind this client's address check.
    pub fn enforcement(&self) -> Enforcement {
        self.enforcement
    }

    /// The check that each of this client's requests passes.
    pub fn gate(&self) -> &Gate {
        &self.loader.gate
    }

    /// Opens raw connections to what the [`gate`](Self::gate) lets through.
    pub fn dialer(&self) -> Dialer {
        Dialer {
            proxy: self.loader.config.proxy.clone(),
        }
    }

    /// This client's parser processes.
    pub fn parsers(&self) -> &Parsers {
        &self.loader.parsers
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
        let mut audit = Audit::start("fetch", &call.caller);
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
            return Err(FetchError::new(
                ErrorKind::InvalidArguments,
                "max_length must be at least 1",
            ));
        }
        url.set_fragment(None);
        let restrictions = self.loader.config.restrictions.narrowed_by(restrictions)?;
        let request = Arc::new(Request {
            caller,
            url,
            mode: args.mode(),
            user_initiated,
            restrictions,
        });

        let mut notes = Vec::new();
        let snapshot = match self.snapshots.get(&request) {
            Some(snapshot) if args.start_index > 0 => snapshot,
            earlier => {
                if args.start_index > 0 {
                    notes.push("No earlier copy was held, so the page was fetched afresh; offsets from an earlier read may have moved.".into());
                }
                self.load(request, earlier, report, audit)
                    .await
                    .map_err(|error| error.about(&shown))?
            }
        };

        let enforcement = self.enforcement;
        let searches = args.outline || args.words_to_find().is_some();
        let output = move || output(&snapshot, &args, shown, enforcement, notes);
        // A search reads the whole text, which must not stall other calls.
        match searches {
            true => tokio::task::spawn_blocking(output)
                .await
                .map_err(|error| FetchError::new(ErrorKind::Local, error.to_string())),
            false => Ok(output()),
        }
    }

    async fn load(
        &self,
        request: Arc<Request>,
        earlier: Option<Arc<Snapshot>>,
        mut report: impl FnMut(Progress),
        audit: &mut Audit,
    ) -> Loaded {
        let tracker = Tracker::default();
        let mut seat = self.flights.join(request.clone(), &tracker, || {
            let (loader, snapshots, tracker) =
                (self.loader.clone(), self.snapshots.clone(), tracker.clone());
            async move {
                let snapshot = tracker
                    .within(
                        request.restrictions.timeout(),
                        loader.load(&request, earlier, &tracker),
                    )
                    .await?;
                let weight = snapshot.weight() + request.url.as_str().len();
                snapshots.insert(request, snapshot.clone(), weight);
                Ok(snapshot)
            }
            .boxed()
        });
        loop {
            let outcome = tokio::time::timeout(PROGRESS_INTERVAL, seat.outcome()).await;
            let progress = seat.tracker.get();
            (audit.address, audit.bytes) = (progress.address, progress.received);
            match outcome {
                Ok(outcome) => return outcome,
                Err(_still_running) => report(progress),
            }
        }
    }
}

/// Without this, a server that falls idle would keep its old pages.
async fn expire(snapshots: Weak<Snapshots>) {
    loop {
        tokio::time::sleep(EXPIRY_INTERVAL).await;
        let Some(snapshots) = snapshots.upgrade() else {
            return;
        };
        snapshots.drop_expired();
    }
}

fn output(
    snapshot: &Snapshot,
    args: &FetchArgs,
    url: Url,
    enforcement: Enforcement,
    mut notes: Vec<String>,
) -> FetchOutput {
    let Snapshot {
        final_url,
        document,
        ..
    } = snapshot;
    let mut final_url = final_url.clone();
    // A redirect keeps the fragment unless it brings its own.
    if final_url.fragment().is_none() {
        final_url.set_fragment(url.fragment());
    }
    let view = document.view(args, final_url.fragment());
    notes.extend(view.notes);
    FetchOutput {
        url: url.into(),
        final_url: final_url.into(),
        status: snapshot.status,
        content_type: snapshot.content_type.clone(),
        extraction: document.extracted().extraction,
        title: document.extracted().title.clone(),
        content: view.content,
        start_index: args.start_index,
        next_index: view.next_index,
        total_length: document.length(),
        truncated: view.next_index.is_some(),
        enforcement,
        notes,
    }
}
