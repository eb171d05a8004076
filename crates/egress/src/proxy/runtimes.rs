//! The proxy's threads, each with a runtime of its own.
//!
//! A request passes back and forth between the client's task and the site's. On one shared runtime,
//! the two end up on different cores, and waking each other slows both.

use std::io;
use std::thread::available_parallelism;

use tokio::runtime::{Builder, Runtime};

const MAX_RUNTIMES: usize = 8;

/// Drop them outside any runtime. Requests that are cut off then write their audit lines.
pub fn start_runtimes() -> io::Result<Vec<Runtime>> {
    let count = available_parallelism().map_or(1, |cores| cores.get().min(MAX_RUNTIMES));
    let runtime = |_| {
        Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()
    };
    (0..count).map(runtime).collect()
}
