//! One caller's pages beside another's hostile loads, in 1 GiB and 2 CPUs.

use anyhow::{Result, ensure};
use fetch_guard_tests::loads::{Arena, LOADS, Load};

use crate::site::Site;
use crate::table::Table;
use crate::timing::percentile;

/// At most ten times as long.
const SHARE_OF_IDLE_SPEED: f64 = 0.1;

pub fn measure(_: &Site, table: &mut Table) -> Result<()> {
    let (few, many) = (Arena::start(1024), Arena::start(65_536));
    let p99 = |arena: &Arena, loads: &[Load]| percentile(&mut arena.run(loads), 99);
    let mut idle: Vec<_> = (0..5).flat_map(|_| many.run(&[])).collect();
    let idle = ("idle", percentile(&mut idle, 99));
    for load @ (name, _) in LOADS {
        let arena = if name.contains("31 sites") {
            &few
        } else {
            &many
        };
        table.times(
            &format!("p99 beside {name}"),
            p99(arena, &[load]),
            idle,
            Some(SHARE_OF_IDLE_SPEED),
        );
    }
    table.times(
        "p99 beside all of those",
        p99(&many, &LOADS),
        idle,
        Some(SHARE_OF_IDLE_SPEED),
    );
    ensure!(
        few.limits.oom_kills() + many.limits.oom_kills() == 0,
        "a process ran out of memory"
    );
    Ok(())
}
