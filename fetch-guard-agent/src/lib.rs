//! A web fetch tool for LLM agents that stays off private networks.
//!
//! This library is the code that the `fetch-guard` binary runs. A [`Client`] checks the URL and
//! every DNS answer, obeys robots.txt, fetches, converts the body in a sandboxed process, and serves
//! the text in pages.
//!
//! ```no_run
#![doc = include_str!("../examples/native_tool.rs")]
//! ```
//!
//! # Which enforcement you have
//!
//! Linking this library does not put the kernel guard on your process. [`Client::enforcement`]
//! finds out by a self-test, and every [`FetchOutput`] repeats the answer.
//!
//! | Your process | [`Enforcement`] |
//! | --- | --- |
//! | runs under `fetch-guard run`, is in a guarded pod, or called [`guard::enter`] | `Kernel` |
//! | is one of those, and has [`Config::proxy`] set | `UpstreamProxy` |
//! | anything else | `Userspace`: every address is checked, but nothing stands behind the check |
//!
//! The guard covers a whole process. One that needs private services of its own can send its
//! fetches to the host service with [`service::HostService`].
//!
//! # Memory
//!
//! [`Config::max_memory`] bounds a client and its parsers together. For that to hold for the
//! parsers too, make [`Allocator`] your program's `#[global_allocator]`.

pub use fetch_guard_client::{
    Call, Client, Converter, Document, Enforcement, FetchArgs, FetchOutput, Page, ParserProgram,
    Parsers, View, paginate, service,
};
pub use fetch_guard_common::Reason;
pub use fetch_guard_egress::{
    Audit, Caller, Config, ErrorKind, FetchDenial, FetchError, Phase, Progress, Restrictions,
    UA_AUTONOMOUS, UA_USER,
};
pub use fetch_guard_extract::{
    ExtractError, Extracted, Extraction, Mode, Note, Source, extraction_for,
};
pub use fetch_guard_sandbox::{Allocator, release_free_memory};
pub use policy::{check_resolved_addresses, check_scheme, is_blocked_address};

/// The kernel guard: BPF programs on a cgroup, and the launcher that puts a process under them.
pub mod guard {
    pub use fetch_guard_kernel::{
        CgroupMount, GuardError, KernelDenial, Launch, Programs, Rules, User, cgroup_mounts, enter,
        self_test,
    };
}

/// Names, certificates and connections.
pub mod net {
    pub use fetch_guard_egress::Dialer;
    pub use fetch_guard_egress::net::{ProxyUrl, Resolver, Roots, UpstreamProxy};
    pub use fetch_guard_kernel::ResolvConf;
}

/// Which URLs and addresses may be fetched.
///
/// ```
/// use fetch_guard_agent::is_blocked_address;
///
/// assert!(is_blocked_address("::ffff:10.0.0.1".parse().unwrap()));
/// assert!(!is_blocked_address("11.0.0.1".parse().unwrap()));
/// ```
pub mod policy {
    pub use fetch_guard_egress::{
        Domain, Gate, Policy, PolicyFile, Target, check_resolved_addresses, check_scheme,
        parse_url, without_credentials,
    };
    pub use fetch_guard_kernel::HostNetworks;
    pub use fetch_guard_kernel::rules::is_blocked_address;
}
