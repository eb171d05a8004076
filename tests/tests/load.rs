//! One caller's hostile loads in 1 GiB and 2 CPUs: nothing is killed, and another caller's pages all arrive.

use fetch_guard_tests::loads::{Arena, LOADS};

/// With the usual limit on descriptors, and with a server's.
#[test]
fn each_load_alone_and_then_all_at_once() {
    let (few, many) = (Arena::start(1024), Arena::start(65_536));
    for load @ (name, _) in LOADS {
        let (arena, started) = (
            if name.contains("31 sites") {
                &few
            } else {
                &many
            },
            std::time::Instant::now(),
        );
        arena.run(&[load]);
        println!(
            "{name}: {:.1?}, with {} MiB the most so far",
            started.elapsed(),
            arena.limits.peak() >> 20
        );
        assert_eq!(arena.limits.oom_kills(), 0, "{name}");
    }
    many.run(&LOADS);
    println!("all at once: {} MiB", many.limits.peak() >> 20);
    assert_eq!(many.limits.oom_kills(), 0);
}
