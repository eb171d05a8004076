//! Under real limits on CPU and memory, guarded code sees them, and we keep within them.

use fetch_guard_tests::*;

use crate::assert_guarded;

const BYTES: u64 = 256 << 20;

#[test]
fn a_program_reads_its_limits_where_runtimes_look() {
    let limits = Limits::new(BYTES, 1).unwrap();
    let (files, expected) = match limits {
        Limits::Unified(_) => (
            ["memory.max", "cpu.max"],
            format!("{BYTES}\n100000 100000\n"),
        ),
        Limits::Hybrid(_) => (
            ["memory/memory.limit_in_bytes", "cpu/cpu.cfs_quota_us"],
            format!("{BYTES}\n100000\n"),
        ),
    };
    let mut run = fetch_guard(["run", "--", "cat"]);
    run.args(files.map(|name| format!("/sys/fs/cgroup/{name}")));
    assert_eq!(limits.around(&run).finish().succeeds().stdout, expected);
    assert_guarded(&mut Probe::start(
        &mut limits.around(&probe::under_guard(&[])),
    ));
}

#[test]
fn a_page_that_needs_more_memory_than_there_is_gets_an_error_and_nothing_is_killed() {
    let limits = Limits::new(BYTES, 1).unwrap();
    let bomb = loads::gzip(&[b'x'; 1 << 20]).repeat(250);
    let site = Server::start(move |request| match &*request.path {
        "/bomb" => Reply::html(bomb.clone()).header("Content-Encoding", "gzip"),
        _ => Reply::html("<p>A small page"),
    });
    let mut mcp = Mcp::connect(&mut limits.around(&fetch_guard([
        "mcp",
        "--timeout",
        "280",
        "--max-bytes",
        "268435456",
    ])));
    mcp.fetch(&site.http("/bomb")).fails_with("--max-memory");
    mcp.fetch(&site.http("/")).shows("A small page");
    assert_eq!(limits.oom_kills(), 0);
}
