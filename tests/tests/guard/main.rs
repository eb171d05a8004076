//! The kernel guard and its launcher. This suite also runs in a virtual machine on each kernel.

mod cgroups;
mod denial_log;
mod escapes;
mod limits;
mod nameserver;
mod nat64;
mod own_networks;
mod paging;
mod passthrough;
mod privileges;
mod rewrites;
mod sockets;
mod supervisor;
mod survival;

use fetch_guard_tests::{Canary, Probe, layout};

/// Checks that `probe` is under a working guard: a private address is shut, and a public one open.
#[track_caller]
fn assert_guarded(probe: &mut Probe) {
    let canary = Canary::start();
    let private = canary.socket(layout::PRIVATE_V4);
    probe.expect(format!("tcp {private}"), "EPERM");
    probe.expect(format!("udp {private}"), "EPERM");
    canary.assert_untouched();
    probe.expect(format!("tcp {}", canary.socket(layout::DOCS_V4)), "ok");

    Probe::unguarded().expect(format!("tcp {private}"), "ok");
    canary.await_hits(2);
}
