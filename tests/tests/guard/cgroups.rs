//! The launcher's cgroups sit under the caller's, and do not pile up.

use fetch_guard_tests::*;

use crate::assert_guarded;

fn run_true(home: &Cgroup) {
    home.around(&fetch_guard(["run", "--", "true"]))
        .finish()
        .succeeds();
}

#[test]
fn the_guard_is_on_a_new_child_of_the_callers_cgroup_and_goes_with_the_command() {
    let home = Cgroup::create().unwrap();
    let mut probe = Probe::start(&mut home.around(&probe::under_guard(&[])));
    let guard = probe.cgroup();
    assert_eq!(guard.parent(), Some(home.path()));
    assert!(
        guard
            .file_name()
            .unwrap()
            .to_string_lossy()
            .starts_with("fetch-guard-")
    );

    // The v1 controllers of a hybrid host, which hold its limits, are the caller's too.
    let controllers = |process: &str| {
        let table = std::fs::read_to_string(format!("/proc/{process}/cgroup")).unwrap();
        table
            .lines()
            .filter(|line| !line.starts_with("0::"))
            .map(String::from)
            .collect::<Vec<_>>()
    };
    assert_eq!(controllers(&probe.id().to_string()), controllers("self"));

    let canary = Canary::start();
    Probe::placed_in(home.path())
        .expect(format!("tcp {}", canary.socket(layout::PRIVATE_V4)), "ok");

    probe.process.finish().succeeds();
    assert!(home.children().is_empty(), "{:?}", home.children());
}

#[test]
fn a_killed_launchers_cgroup_is_swept_but_a_live_one_is_not() {
    let home = Cgroup::create().unwrap();
    let mut alive = Probe::start(&mut home.around(&probe::under_guard(&[])));
    let mut killed = Probe::start(&mut home.around(&probe::under_guard(&[])));
    let abandoned = killed.cgroup();
    drop(killed);
    wait_until("the killed command is gone", || {
        cgroup::processes(&abandoned).is_empty()
    });
    assert_eq!(home.children().len(), 2);

    run_true(&home);
    assert_eq!(home.children(), [alive.cgroup()]);
    assert_guarded(&mut alive);
}

#[test]
fn a_daemon_that_the_command_leaves_behind_stays_guarded() {
    let home = Cgroup::create().unwrap();
    let run = fetch_guard(["run", "--", "sh", "-c", "exec 3<&0; probe <&3 &"]);
    let mut daemon = Probe::start(&mut home.around(&run));
    wait_until("the launcher has ended", || daemon.process.has_ended());
    run_true(&home);
    assert_guarded(&mut daemon);
}
