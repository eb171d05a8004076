//! The inside of a parser process.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::path::PathBuf;
use std::thread::available_parallelism;

use fetch_guard_extract::{ExtractError, Extracted, Source, wire};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::{prctl, signal::Signal};

use super::decompress::decompress;
use super::job::{Answer, Job, Reply};
use crate::error::{ErrorKind, FetchError};
use crate::{Mode, seccomp, sys};

pub(super) const ARGUMENT: &str = "__fetch-guard-parser";
const MEMORY_LIMIT: u64 = 1 << 30;
/// Each thread parses a PDF's fonts anew, so more would gain little.
const MOST_THREADS: usize = 4;
/// A thread's stack, and the address space that glibc sets aside for its heap.
const RESERVED_BY_A_THREAD: u64 = 72 << 20;
const LARGE_JOB: usize = 4 << 20;

/// A function that turns a body into text, inside the sandbox.
pub type Converter = fn(Source<'_>, Mode) -> Result<Extracted, ExtractError>;

/// The program to start parser processes from.
#[derive(Clone, Debug)]
pub struct ParserProgram(pub(super) PathBuf);

impl ParserProgram {
    /// This very program. Call it first in `main`: in a parser process, it never returns.
    pub fn this_executable() -> Self {
        Self::this_executable_with(fetch_guard_extract::extract)
    }

    /// As [`this_executable`](Self::this_executable), with a converter of your own.
    pub fn this_executable_with(convert: Converter) -> Self {
        if std::env::args_os()
            .nth(1)
            .is_some_and(|argument| argument == ARGUMENT)
        {
            // The agent closes the pipe to end a parser, so the loop always ends in an error.
            let Err(error) = enter_sandbox().and_then(|replies| serve(convert, replies));
            std::process::exit((error.kind() != io::ErrorKind::UnexpectedEof).into());
        }
        // Unlike its path, this works when the program lies in a folder that only root can enter.
        Self("/proc/self/exe".into())
    }

    /// An installed `fetch-guard` binary of the same version, for a program whose `main` is not yours.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }
}

/// Returns the pipe for replies.
fn enter_sandbox() -> io::Result<File> {
    sys::close_inherited_descriptors()?;
    // A library that prints must not break the framing, so standard output joins the errors.
    let replies = io::stdout().as_fd().try_clone_to_owned()?;
    nix::unistd::dup2_stdout(io::stderr())?;
    prctl::set_name(c"fetch-guard-prs")?;
    prctl::set_pdeathsig(Signal::SIGKILL)?;
    prctl::set_dumpable(false)?;
    let helpers = available_parallelism().map_or(0, |cores| cores.get().min(MOST_THREADS) - 1);
    // Where a limit on tasks forbids them, a PDF only takes longer.
    let _ = fetch_guard_extract::start_helper_threads(helpers);
    // Hybrid cgroups have no memory controller to do this.
    let limit = MEMORY_LIMIT + helpers as u64 * RESERVED_BY_A_THREAD;
    let limit = getrlimit(Resource::RLIMIT_AS)?.0.min(limit);
    setrlimit(Resource::RLIMIT_AS, limit, limit)?;
    seccomp::restrict_parser()?;
    Ok(replies.into())
}

fn serve(convert: Converter, mut replies: File) -> io::Result<std::convert::Infallible> {
    let mut jobs = io::stdin().lock();
    loop {
        let job = wire::decode(&wire::read_frame(&mut jobs)?).map_err(io::Error::other)?;
        let mut body = wire::read_frame(&mut jobs)?;
        let outcome = work(convert, job, &mut body);
        let worn = body.len() > LARGE_JOB || outcome.is_err();
        drop(body);
        let too_much = |_| {
            let outcome = Err(FetchError::new(
                ErrorKind::TooLarge,
                format!("the text is over {} bytes", wire::MAX_FRAME),
            ));
            wire::encode(&Reply {
                outcome,
                worn: true,
            })
        };
        replies.write_all(
            &wire::encode(&Reply { outcome, worn })
                .or_else(too_much)
                .map_err(io::Error::other)?,
        )?;
    }
}

fn work(convert: Converter, job: Job, body: &mut Vec<u8>) -> Result<Answer, FetchError> {
    match job {
        Job::Extract {
            encoding,
            max_bytes,
            content_type,
            url,
            mode,
        } => {
            decompress(body, &encoding, max_bytes)?;
            let source = Source {
                bytes: body,
                content_type: content_type.as_deref(),
                url: url.as_deref(),
            };
            Ok(Answer::Extracted(convert(source, mode)?))
        }
        Job::Robots { encoding, agent } => {
            // What lies past the limit is ignored, so a stream that ends early is no fault.
            let _ = decompress(body, &encoding, crate::robots::READ_LIMIT);
            Ok(Answer::Robots(crate::robots::parse(body, &agent)))
        }
        Job::SelfTest => {
            let attempts = [
                File::open("/").err(),
                std::os::unix::net::UnixDatagram::unbound().err(),
            ];
            let refused = |error: &Option<io::Error>| {
                error.as_ref().and_then(io::Error::raw_os_error) == Some(libc::EPERM)
            };
            Ok(Answer::SelfTest {
                sealed: attempts.iter().all(refused),
            })
        }
    }
}
