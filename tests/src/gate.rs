//! Holding a scripted reply back until the test lets it go.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::wait::eventually;
use crate::{Reply, Server, wait_until};

/// Closed at first. Its clones are the same gate.
#[derive(Clone, Default)]
pub struct Gate(Arc<AtomicBool>);

impl Gate {
    pub fn open(&self) {
        self.0.store(true, Ordering::SeqCst);
    }

    pub fn is_open(&self) -> bool {
        self.0.load(Ordering::SeqCst)
    }

    /// Waits until it opens, or patience runs out.
    pub fn pass(&self) {
        eventually(|| self.is_open());
    }
}

/// A site that answers `page PATH`, and holds the paths that start with `/held` at its gate.
pub struct HeldSite {
    pub site: Server,
    pub gate: Gate,
}

impl HeldSite {
    pub fn start() -> Self {
        let gate = Gate::default();
        let holding = gate.clone();
        let site = Server::start(move |request| {
            if request.path.starts_with("/held") {
                holding.pass();
            }
            Reply::text(format!("page {}", request.path))
        });
        Self { site, gate }
    }

    /// How many requests have come to the gate.
    pub fn arrivals(&self) -> usize {
        let requests = self.site.requests();
        let held = requests.iter().filter(|it| it.path.starts_with("/held"));
        held.count()
    }

    #[track_caller]
    pub fn await_arrivals(&self, count: usize) {
        wait_until(&format!("{count} requests are held"), || {
            self.arrivals() >= count
        });
    }
}

/// A site whose body trickles on, and a gate that opens when a client hangs up on it.
pub fn endless_site() -> (Server, Gate) {
    let hung_up = Gate::default();
    let noticed = hung_up.clone();
    let site = Server::start(move |_| {
        let noticed = noticed.clone();
        Reply::stream(move |out| {
            out.write_all(b"HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\n\r\n")?;
            if eventually(|| out.write_all(b"more\n").and_then(|()| out.flush()).is_err()) {
                noticed.open();
            }
            Ok(())
        })
    });
    (site, hung_up)
}
