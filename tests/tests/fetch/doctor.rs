//! `doctor` proves the guard, or names the fix.

use fetch_guard_tests::process::wrapped;
use fetch_guard_tests::*;

use crate::*;

#[test]
fn on_a_fit_host_it_passes_and_leaves_no_cgroup() {
    let home = Cgroup::create().unwrap();
    home.around(&fetch_guard(["doctor"]))
        .finish()
        .succeeds()
        .prints("self-test");
    home.around(&fetch_guard(["doctor", "--json"]))
        .finish()
        .succeeds()
        .json_lines();
    assert!(home.children().is_empty());
}

#[test]
fn without_privilege_it_names_sudo() {
    as_user(&fetch_guard(["doctor"]))
        .finish()
        .exits(NO_GUARD)
        .prints("sudo");
}

/// Root alone is not enough, and then neither `doctor` nor `fetch` may carry on as if it were.
#[track_caller]
fn assert_no_guard(wrapper: &[&str], cause: &str) {
    wrapped(wrapper, &fetch_guard(["doctor"]))
        .finish()
        .exits(NO_GUARD)
        .prints(cause);

    let site = Server::start(|_| Reply::text("page"));
    error_of(
        wrapped(wrapper, &fetch_guard(["fetch", "--json", &site.http("/")])).finish(),
        NO_GUARD,
        "no_guard",
    );
    assert_eq!(site.connections(), 0);
}

#[test]
fn without_cgroup_v2_there_is_no_guard() {
    let script = r#"umount --lazy "$0" && exec "$@""#;
    let mount = cgroup::mount_point().unwrap().display().to_string();
    assert_no_guard(
        &["unshare", "--mount", "sh", "-c", script, &mount],
        "cgroup",
    );
}

#[test]
fn without_capabilities_as_in_a_plain_container_there_is_no_guard() {
    assert_no_guard(
        &["setpriv", "--bounding-set", "-bpf,-sys_admin,-net_admin"],
        "privileged",
    );
}
