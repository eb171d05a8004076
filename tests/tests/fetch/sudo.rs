//! `run` under the real sudo.

use std::os::unix::fs::PermissionsExt;

use fetch_guard_tests::process::{with_mounts, wrapped};

use crate::*;

#[test]
fn the_program_is_found_where_its_user_would_find_it() {
    let folder = scratch();
    let [sudoers, program] = ["sudoers", "true"].map(|name| folder.path().join(name));
    let rules = "Defaults secure_path=/usr/bin:/bin, !pam_acct_mgmt, !pam_session\ndaemon ALL=(ALL) NOPASSWD: ALL\n";
    for (path, text, mode) in [
        (&sudoers, rules, 0o440),
        (&program, "#!/bin/sh\necho own copy >/dev/stderr\n", 0o755),
    ] {
        std::fs::write(path, text).unwrap();
        std::fs::set_permissions(path, PermissionsExt::from_mode(mode)).unwrap();
    }
    let path = format!("PATH={}:/usr/bin", folder.path().display());
    let run = |options: &[&str]| {
        let run = fetch_guard([&["run"], options, &["--", "true"]].concat());
        let sudo = wrapped(
            &[
                "setpriv",
                "--reuid=daemon",
                "--regid=daemon",
                "--clear-groups",
                "env",
                &path,
                "sudo",
            ],
            &run,
        );
        with_mounts(&[("/etc/sudoers", &sudoers)], &sudo)
            .finish()
            .succeeds()
    };
    run(&[]).logs("own copy");
    run(&["--user", "nobody"]).never_says("own copy");
}
