//! The guard needs none of fetch-guard's processes, nor its userspace check.

use std::sync::Mutex;
use std::sync::mpsc::channel;

use fetch_guard_tests::*;

use crate::assert_guarded;

/// Kills every fetch-guard process in `home`, and waits until they are gone.
fn kill_the_product(home: &Cgroup) {
    let products = || {
        let is_product = |id: &u32| {
            std::fs::read_link(format!("/proc/{id}/exe"))
                .is_ok_and(|exe| exe.ends_with("fetch-guard"))
        };
        home.processes()
            .into_iter()
            .filter(is_product)
            .collect::<Vec<_>>()
    };
    assert!(!products().is_empty());
    wait_until("fetch-guard is dead", || {
        let alive = products();
        alive.iter().copied().for_each(cgroup::kill);
        alive.is_empty()
    });
}

#[test]
fn the_guard_holds_after_kill_9_of_every_fetch_guard_process() {
    let home = Cgroup::create().unwrap();
    // The probe outlives its launcher by ignoring the signal that would end it too.
    let run = fetch_guard(["run", "--", "sh", "-c", "trap '' TERM; exec probe"]);
    let mut probe = Probe::start(&mut home.around(&run));
    kill_the_product(&home);

    assert_guarded(&mut probe);
    probe.expect("resolve docs4.lab.test", &layout::DOCS_V4.to_string());
    let canary = Canary::start();
    probe.expect(
        format!("ping {}", canary.socket(layout::PRIVATE_V4)),
        "EPERM",
    );
    probe.expect(
        format!(
            "udp-via {} {}",
            layout::PRIVATE_V6,
            canary.socket(layout::DOCS_V6)
        ),
        "EPERM",
    );
    canary.assert_untouched();
}

#[test]
fn a_client_without_checks_in_the_fetch_workers_cgroup_gets_eperm() {
    let (release, released) = channel::<()>();
    let released = Mutex::new(released);
    let site = Server::start(move |_| {
        let _ = released.lock().unwrap().recv();
        Reply::text("done")
    });
    let home = Cgroup::create().unwrap();
    let fetch = home
        .around(&fetch_guard([
            "fetch",
            "--timeout",
            "600",
            &site.http("/held"),
        ]))
        .start();
    wait_until("the worker waits for its page", || {
        !site.requests_for("/held").is_empty()
    });

    let [guard] = &home.children()[..] else {
        panic!("expected one cgroup: {:?}", home.children())
    };
    let connections = std::fs::read_to_string("/proc/net/tcp").unwrap();
    let peer = format!(
        " {:08X}:0050 ",
        u32::from_ne_bytes(site.host.public_v4.octets())
    );
    let sockets = connections.lines().filter(|line| line.contains(&peer));
    let sockets: Vec<_> = sockets
        .map(|line| format!("socket:[{}]", line.split_whitespace().nth(9).unwrap()))
        .collect();
    let holds_the_connection = |id: &u32| {
        let descriptors = std::fs::read_dir(format!("/proc/{id}/fd"))
            .into_iter()
            .flatten()
            .flatten();
        let mut targets = descriptors.filter_map(|entry| std::fs::read_link(entry.path()).ok());
        targets.any(|target| {
            sockets
                .iter()
                .any(|socket| target == std::path::Path::new(socket))
        })
    };
    assert!(
        cgroup::processes(guard).iter().any(holds_the_connection),
        "the worker is elsewhere"
    );

    assert_guarded(&mut Probe::placed_in(guard));
    drop(release);
    fetch.finish().succeeds().prints("done");
}
