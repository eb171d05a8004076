//! Prometheus metrics. Every label is a constant of ours or a name from the policy file, so their number is bounded.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use fetch_guard_client::Enforcement;
use fetch_guard_egress::{Caller, supervisor};
use prometheus_client::encoding::{EncodeLabel, EncodeLabelSet, LabelSetEncoder};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::metrics::info::Info;
use prometheus_client::registry::Registry;

pub const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// A caller that has no name gets no label.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Labels<const N: usize>([(&'static str, &'static str); N], Option<Arc<str>>);

impl<const N: usize> EncodeLabelSet for Labels<N> {
    fn encode(&self, encoder: &mut LabelSetEncoder) -> std::fmt::Result {
        let mut labels = self
            .0
            .into_iter()
            .chain(self.1.as_deref().map(|name| ("caller", name)));
        labels.try_for_each(|label| label.encode(encoder.encode_label()))
    }
}

pub struct Metrics {
    registry: Registry,
    calls: Family<Labels<2>, Counter>,
    durations: Family<Labels<1>, Histogram>,
    reloads: Family<Labels<1>, Counter>,
    denials: Family<[(&'static str, String); 1], Counter>,
    pub in_flight: Gauge,
}

impl Metrics {
    pub fn new(enforcement: Enforcement) -> Self {
        let (calls, in_flight) = (Family::default(), Gauge::default());
        let durations: Family<_, _> =
            Family::new_with_constructor(|| Histogram::new(exponential_buckets(0.001, 4.0, 9)));
        let build = Info::new([
            ("version", env!("CARGO_PKG_VERSION").to_owned()),
            ("enforcement", enforcement.to_string()),
        ]);
        let mut registry = Registry::with_prefix("fetch_guard");
        registry.register(
            "build",
            "The version, and what stands behind the address check",
            build,
        );
        registry.register(
            "calls",
            "Finished calls, by interface and by outcome: ok, cancelled, or an error's kind",
            calls.clone(),
        );
        registry.register(
            "call_duration_seconds",
            "How long calls took",
            durations.clone(),
        );
        registry.register(
            "calls_in_flight",
            "Calls and tunnels in hand",
            in_flight.clone(),
        );
        let (reloads, denials) = (Family::default(), Family::<_, Counter>::default());
        // So that the series is there before the first denial.
        drop(denials.get_or_create(&[("reason", "private".into())]));
        registry.register(
            "reloads",
            "Reloads of the policy, by outcome: ok or failed",
            reloads.clone(),
        );
        registry.register(
            "kernel_denials",
            "What the kernel refused this server, by the class of the address",
            denials.clone(),
        );
        Self {
            reloads,
            denials,
            registry,
            calls,
            durations,
            in_flight,
        }
    }

    pub fn count(&self, interface: &'static str, outcome: &'static str, caller: &Caller) {
        self.calls
            .get_or_create(&Labels(
                [("interface", interface), ("outcome", outcome)],
                caller.name().cloned(),
            ))
            .inc();
    }

    pub fn time(&self, interface: &'static str, taken: Duration, caller: &Caller) {
        self.durations
            .get_or_create(&Labels([("interface", interface)], caller.name().cloned()))
            .observe(taken.as_secs_f64());
    }

    pub fn count_reload(&self, outcome: &'static str) {
        self.reloads
            .get_or_create(&Labels([("outcome", outcome)], None))
            .inc();
    }

    pub fn render(&self) -> String {
        for (reason, count) in supervisor::denial_counts() {
            self.denials
                .get_or_create(&[("reason", reason)])
                .inner()
                .fetch_max(count, Relaxed);
        }
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)
            .expect("writing to a string cannot fail");
        text
    }
}
