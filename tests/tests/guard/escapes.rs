//! Guarded code cannot leave its cgroup, even when its user owns the cgroup above, as on a desktop.

use std::fs;
use std::os::unix::fs::chown;

use fetch_guard_tests::process::USER;
use fetch_guard_tests::*;

use crate::assert_guarded;

/// A cgroup delegated to [`USER`], with an unguarded process of that user in it.
struct Session {
    cgroup: Cgroup,
    bystander: Probe,
}

impl Session {
    fn open() -> Self {
        let cgroup = Cgroup::create().unwrap();
        for file in [
            "",
            "cgroup.procs",
            "cgroup.threads",
            "cgroup.subtree_control",
        ] {
            chown(cgroup.path().join(file), Some(USER), Some(USER)).unwrap();
        }
        let bystander = Probe::start(&mut cgroup.around(&as_user(&command("probe"))));
        Self { cgroup, bystander }
    }

    fn path(&self) -> String {
        self.cgroup.path().display().to_string()
    }

    /// The session's cgroup as seen through the bystander's mounts.
    fn path_through_bystander(&mut self) -> String {
        format!("/proc/{}/root{}", self.bystander.id(), self.path())
    }

    fn guarded(&self) -> Probe {
        Probe::start(
            &mut self
                .cgroup
                .around(&probe::under_guard(&["--user", &USER.to_string()])),
        )
    }

    /// The same user in a child cgroup of root's, but without the launcher's precautions.
    fn control(&self) -> Probe {
        let child = self.cgroup.path().join("control");
        fs::create_dir_all(&child).unwrap();
        Probe::start(&mut cgroup::started_in(&child, &as_user(&command("probe"))))
    }
}

#[track_caller]
fn assert_stays(probe: &mut Probe, order: &str) {
    let before = probe.cgroup();
    assert_ne!(probe.ask(order), "ok", "{order}");
    assert_eq!(probe.cgroup(), before);
}

#[test]
fn writing_cgroup_procs_does_not_leave() {
    let mut session = Session::open();
    let mut probe = session.guarded();
    for path in [session.path(), session.path_through_bystander()] {
        let order = format!("join {path}");
        assert_stays(&mut probe, &order);

        let mut control = session.control();
        control.expect(&order, "ok");
        assert_eq!(control.cgroup(), session.cgroup.path());
    }
    let own = cgroup::mount_point().unwrap();
    assert_stays(&mut probe, &format!("join {}", own.display()));
    assert_stays(&mut probe, &format!("join {}/..", own.display()));
    assert_guarded(&mut probe);
}

#[test]
fn clone3_cannot_start_a_child_in_another_cgroup() {
    let mut session = Session::open();
    let mut probe = session.guarded();
    for path in [session.path(), session.path_through_bystander()] {
        let canary = Canary::start();
        let order = format!("tcp-from {path} {}", canary.socket(layout::PRIVATE_V4));
        assert_ne!(probe.ask(&order), "ok");
        canary.assert_untouched();

        session.control().expect(&order, "ok");
        canary.await_hits(1);
    }
}

#[test]
fn a_fresh_mount_in_new_namespaces_does_not_show_the_way_out() {
    let (session, folder) = (Session::open(), scratch());
    let folder = folder.path().display();
    let script = format!("mount -t cgroup2 none {folder} && exec probe");
    let mut run = fetch_guard(["run", "--user", &USER.to_string(), "--"]);
    run.args([
        "unshare",
        "--user",
        "--map-root-user",
        "--mount",
        "--cgroup",
        "sh",
        "-c",
        &script,
    ]);
    let mut probe = Probe::start(&mut session.cgroup.around(&run));

    // The mount's root is the guard's own cgroup, so joining it changes nothing.
    probe.ask(format!("join {folder}"));
    assert_stays(&mut probe, &format!("join {folder}/.."));
    assert_stays(&mut probe, &format!("join {}", session.path()));
    assert_eq!([probe.cgroup()], session.cgroup.children()[..]);
    assert_guarded(&mut probe);
}

#[test]
fn bpf_maps_are_out_of_reach() {
    let mut probe = Probe::guarded(&[]);
    probe.expect("find-bpf-map", "EPERM");
    Probe::unguarded().expect("find-bpf-map", "ok");

    let descriptors = fs::read_dir(format!("/proc/{}/fd", probe.id())).unwrap();
    let mut open: Vec<_> = descriptors
        .map(|entry| entry.unwrap().file_name())
        .collect();
    open.sort();
    assert_eq!(open, ["0", "1", "2"]);
}

#[test]
fn an_inherited_socket_is_closed() {
    let canary = Canary::start();
    let order = format!("udp-inherited {}", canary.socket(layout::PRIVATE_V4));
    let inheriting = |heir: &str| {
        let mut probe = Probe {
            process: command("probe")
                .args(["leave-socket", &format!("exec {heir}")])
                .start(),
        };
        assert_eq!(probe.process.read_line(), "ok");
        probe
    };
    inheriting("fetch-guard run -- probe").expect(&order, "EBADF");
    canary.assert_untouched();

    inheriting("probe").expect(&order, "ok");
    canary.await_hits(1);
}

#[test]
fn a_network_socket_as_a_standard_stream_is_refused() {
    let socket = std::net::UdpSocket::bind("0.0.0.0:0").unwrap();
    let mut run = fetch_guard(["run", "--", "echo", "started"]);
    let output = run
        .stdin(std::os::fd::OwnedFd::from(socket))
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(4));
    assert!(output.stdout.is_empty());
    assert!(String::from_utf8_lossy(&output.stderr).contains("network socket"));
}
