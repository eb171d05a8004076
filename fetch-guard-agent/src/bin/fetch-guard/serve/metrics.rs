//! Prometheus metrics. Every label is a constant of ours, so their number is bounded.

use std::time::Duration;

use fetch_guard_agent::Enforcement;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::metrics::info::Info;
use prometheus_client::registry::Registry;

pub const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

type Labels<const N: usize> = [(&'static str, &'static str); N];

pub struct Metrics {
    registry: Registry,
    calls: Family<Labels<2>, Counter>,
    durations: Family<Labels<1>, Histogram>,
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
        Self {
            registry,
            calls,
            durations,
            in_flight,
        }
    }

    pub fn count(&self, interface: &'static str, outcome: &'static str) {
        self.calls
            .get_or_create(&[("interface", interface), ("outcome", outcome)])
            .inc();
    }

    pub fn time(&self, interface: &'static str, taken: Duration) {
        self.durations
            .get_or_create(&[("interface", interface)])
            .observe(taken.as_secs_f64());
    }

    pub fn render(&self) -> String {
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)
            .expect("writing to a string cannot fail");
        text
    }
}
