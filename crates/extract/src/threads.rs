//! The threads that help with a long document. They are started ahead, since a sandbox can start none.

use std::io;
use std::sync::OnceLock;

use rayon_core::{ThreadPool, ThreadPoolBuilder};

/// As much as a main thread has, so that deep nesting fares the same on any thread.
const STACK_BYTES: usize = 8 << 20;

static HELPERS: OnceLock<ThreadPool> = OnceLock::new();

/// Starts `count` threads that read a PDF's pages beside the calling thread. A sound file's text
/// is the same with any number of them. It returns once they run, and only the first call counts.
///
/// It suits a process that converts one document at a time, since several would wait for each other.
pub fn start_helper_threads(count: usize) -> io::Result<()> {
    if count == 0 {
        return Ok(());
    }
    let mut started = Vec::new();
    let builder = ThreadPoolBuilder::new()
        .num_threads(count)
        .spawn_handler(|helper| {
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
            started.push(thread.spawn(|| helper.run())?);
            Ok(())
        });
    // A thread that is still starting must not meet the caller's sandbox, even after a failure.
    match builder.build() {
        Ok(helpers) => {
            helpers.broadcast(|_| ());
            let _ = HELPERS.set(helpers);
            Ok(())
        }
        Err(error) => {
            started.into_iter().for_each(|thread| drop(thread.join()));
            Err(io::Error::other(error))
        }
    }
}

/// Runs `work` on up to `max_threads` threads at once, this one among them.
pub(crate) fn together(max_threads: usize, work: impl Fn() + Sync) {
    let Some(helpers) = HELPERS.get() else {
        return work();
    };
    helpers.in_place_scope(|scope| {
        for _ in 1..max_threads.min(helpers.current_num_threads() + 1) {
            scope.spawn(|_| work());
        }
        work();
    });
}
