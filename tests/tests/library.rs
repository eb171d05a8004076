//! The library's example program fetches, refuses, and says which enforcement it has.

use std::process::Command;

use fetch_guard_tests::*;

/// A copy of the example that any user can run, and the folder that holds it.
fn example() -> (String, tempfile::TempDir) {
    let folder = scratch();
    let copy = folder.path().join("native_tool");
    let built = std::env::var("LAB_EXAMPLE").expect("cargo xtask test builds the example");
    // By another process: a descriptor of ours that was open for writing could leak into a fork.
    command("cp").arg(built).arg(&copy).finish().succeeds();
    (copy.display().to_string(), folder)
}

fn unguarded(program: &str, url: &str) -> Command {
    as_user(command(program).arg(url))
}

#[test]
fn it_reports_the_enforcement_that_it_has() {
    let (program, _folder) = example();
    let site = Server::start(|_| Reply::html("<h1>Hello</h1><p>A page.</p>"));
    let url = site.https("/");
    unguarded(&program, &url)
        .finish()
        .succeeds()
        .prints("# Hello")
        .logs("enforcement: userspace");
    fetch_guard(["run", "--", &program, &url])
        .finish()
        .succeeds()
        .prints("# Hello")
        .logs("enforcement: kernel");
}

#[test]
fn it_refuses_a_private_address_without_the_kernel() {
    let (program, _folder) = example();
    let canary = Canary::start();
    let url = canary.url(layout::PRIVATE_V4);
    unguarded(&program, &url)
        .finish()
        .exits(1)
        .logs("BlockedAddress");
    canary.assert_untouched();
    command("curl").arg(&url).finish().prints(canary::SECRET);
}
