//! One bound on memory, divided among the stages of a call.
//!
//! A call takes from the stages in one order and waits only for a later one, so no two calls can
//! wait for each other. Each stage is shared fairly among callers.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use fetch_guard_egress::share::Pool;
use fetch_guard_kernel::{cgroup_mounts, own_cgroup, tightest_limit};
use nix::sys::resource::{Resource, getrlimit};

const MIB: usize = 1 << 20;
/// The smallest budget that works.
pub const MIN_MEMORY: usize = 128 * MIB;
/// The program itself, its threads and the log's queue.
const FIXED: usize = 32 * MIB;
/// A client's connection: its task and its buffers.
const CONNECTION_BYTES: usize = 24 << 10;
/// A connection to a site: TLS, buffers and the start of a body, or a tunnel's two buffers.
const SOCKET_BYTES: usize = 160 << 10;
/// Listeners, logs, and the pipes of sandboxed processes.
const RESERVED_DESCRIPTORS: usize = 96;

/// What all of our processes may hold together.
pub struct Budget {
    /// Connections to sites, lookups and tunnels, counted one by one.
    pub sockets: Arc<Pool>,
    /// Bytes of bodies as sent.
    pub bodies: Arc<Pool>,
    /// Bytes that sandboxed processes are allowed.
    pub sandboxes: Arc<Pool>,
    /// Bytes of texts and robots.txt rules, with their keys and the bodies kept beside them.
    pub texts: Arc<Pool>,
    /// Bytes of searches, and of replies that are not yet sent.
    pub replies: Arc<Pool>,
    /// Bytes of callers' requests.
    pub requests: Arc<Pool>,
    /// Clients' connections.
    pub max_connections: usize,
    /// Connections to sites that wait for another request, for fetches and again for the proxy.
    pub max_idle_sockets: usize,
    /// The cores that we may really use.
    pub cores: usize,
}

impl Budget {
    /// Divides `max_memory`, or the default, and the descriptors that this process may open.
    pub fn new(max_memory: Option<usize>) -> Arc<Self> {
        let total = max_memory.unwrap_or_else(|| default_memory(2048 * MIB));
        let part = |sixty_fourths| (total.max(MIN_MEMORY) - FIXED) / 64 * sixty_fourths;
        let descriptors =
            getrlimit(Resource::RLIMIT_NOFILE).map_or(1024, |(soft, _)| soft.min(1 << 20) as usize);
        let eighth = descriptors.saturating_sub(RESERVED_DESCRIPTORS).max(64) / 8;
        Arc::new(Self {
            // A lookup, or a race between two addresses, takes a second descriptor.
            sockets: Pool::new((part(10) / SOCKET_BYTES).min(2 * eighth)),
            bodies: Pool::new(part(8)),
            sandboxes: Pool::new(part(30)),
            texts: Pool::new(part(8)),
            replies: Pool::new(part(3)),
            requests: Pool::new(part(1)),
            max_connections: (part(4) / CONNECTION_BYTES).min(3 * eighth),
            max_idle_sockets: (total / (4 * MIB)).min(eighth / 2),
            cores: std::thread::available_parallelism().map_or(1, usize::from),
        })
    }
}

/// What fits the cgroup's limit, up to `most`. An eighth is left for the kernel's socket and pipe buffers.
pub fn default_memory(most: usize) -> usize {
    memory_limit().map_or(most, |limit| (limit / 8 * 7).min(most as u64) as usize)
}

/// The most memory that this process's cgroups allow, in bytes, under either version.
fn memory_limit() -> Option<u64> {
    let mounts = cgroup_mounts().ok()?;
    let Some(v1) = mounts
        .iter()
        .rfind(|mount| mount.controllers.contains(&"memory".into()))
    else {
        return Some(tightest_limit(&own_cgroup(&mounts).ok()?, "memory.max")?.0 as u64);
    };
    let membership = fs::read_to_string("/proc/self/cgroup").ok()?;
    let (_, own) = membership
        .lines()
        .find_map(|line| line.split_once(":memory:"))?;
    let own = v1.path.join(Path::new(own).strip_prefix(&v1.root).ok()?);
    let statistics = fs::read_to_string(own.join("memory.stat")).ok()?;
    let mut lines = statistics.lines();
    lines.find_map(|line| {
        line.strip_prefix("hierarchical_memory_limit ")?
            .parse()
            .ok()
    })
}
