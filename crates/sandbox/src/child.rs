//! The inside of a sandboxed process.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsFd;

use fetch_guard_egress::{ErrorKind, FetchError};
use fetch_guard_extract::wire;
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::{prctl, signal::Signal};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::profile::Profile;
use crate::sys;

/// Address space beyond the allowance: the program, and what glibc sets aside for each thread's heap.
const UNUSED_ADDRESS_SPACE: u64 = 512 << 20;

/// If this process was started as a sandbox of this kind, does `work` for each job and never returns.
///
/// `prepare` runs before the sandbox closes. It returns the bytes that it mapped, such as threads'
/// stacks, which do not count against the allowance.
pub fn serve_if_asked<J: DeserializeOwned, A: Serialize>(
    profile: &Profile,
    prepare: impl FnOnce() -> usize,
    work: impl Fn(J, Vec<u8>) -> Result<A, FetchError>,
) {
    let mut arguments = std::env::args_os().skip(1);
    if arguments
        .next()
        .is_some_and(|argument| argument == profile.argument)
    {
        let allowance = arguments
            .next()
            .and_then(|bytes| bytes.to_str()?.parse().ok());
        // The parent closes the pipe to end us, so the loop always ends in an error.
        let Err(error) = enter(profile, allowance.unwrap_or_default(), prepare)
            .and_then(|replies| serve(work, replies));
        std::process::exit((error.kind() != io::ErrorKind::UnexpectedEof).into());
    }
}

/// Returns the pipe for replies.
fn enter(profile: &Profile, allowance: u64, prepare: impl FnOnce() -> usize) -> io::Result<File> {
    fetch_guard_kernel::close_inherited_descriptors()?;
    // A library that prints must not break the framing, so standard output joins the errors.
    let replies = io::stdout().as_fd().try_clone_to_owned()?;
    nix::unistd::dup2_stdout(io::stderr())?;
    // If something outside our budget fills the memory, the kernel takes this process before the server.
    let _ = std::fs::write("/proc/self/oom_score_adj", "1000");
    prctl::set_name(profile.process_name)?;
    prctl::set_pdeathsig(Signal::SIGKILL)?;
    prctl::set_dumpable(false)?;
    let data = allowance + prepare() as u64;
    for (resource, limit) in [
        (Resource::RLIMIT_DATA, data),
        (Resource::RLIMIT_AS, data + UNUSED_ADDRESS_SPACE),
    ] {
        let limit = getrlimit(resource)?.0.min(limit);
        setrlimit(resource, limit, limit)?;
    }
    sys::enter_sandbox();
    profile.apply()?;
    Ok(replies.into())
}

fn serve<J: DeserializeOwned, A: Serialize>(
    work: impl Fn(J, Vec<u8>) -> Result<A, FetchError>,
    mut replies: File,
) -> io::Result<std::convert::Infallible> {
    let mut jobs = io::stdin().lock();
    loop {
        let job = wire::decode(&wire::read_frame(&mut jobs)?).map_err(io::Error::other)?;
        let reply = wire::encode(&work(job, wire::read_frame(&mut jobs)?)).or_else(|_| {
            let message = format!("the text is over {} bytes", wire::MAX_FRAME);
            wire::encode(&Err::<A, _>(FetchError::new(ErrorKind::TooLarge, message)))
        });
        replies.write_all(&reply.map_err(io::Error::other)?)?;
    }
}
