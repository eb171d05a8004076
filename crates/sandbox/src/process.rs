//! The parent's handle on one sandboxed process.

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::Stdio;

use fetch_guard_egress::{ErrorKind, FetchError};
use fetch_guard_extract::wire;
use nix::fcntl::{FcntlArg, fcntl};
use nix::sys::signal::Signal;
use rustix::process::{Pid, setpriority_pgrp};
use tokio::io::{AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};

use crate::profile::Profile;
use crate::sys;

/// Most pages then cross in one write.
const PIPE_BYTES: i32 = 1 << 20;

/// Keeps freed memory for the next job. Handing it back and faulting it in again is slow.
const ALLOCATOR_SETTINGS: &str = "glibc.malloc.trim_threshold=16777216:glibc.malloc.mmap_threshold=8388608:glibc.malloc.top_pad=1048576";

/// The program to start sandboxed processes from.
#[derive(Clone, Debug)]
pub struct Program {
    path: PathBuf,
    /// Whether it has the [`Allocator`](crate::Allocator).
    pub(crate) reports_lack_of_memory: bool,
}

impl Program {
    /// This very program.
    pub fn this_executable() -> Self {
        // Unlike its path, this works when the program lies in a folder that only root can enter.
        Self {
            path: "/proc/self/exe".into(),
            reports_lack_of_memory: sys::allocator_is_installed(),
        }
    }

    /// An installed `fetch-guard` binary of the same version.
    pub fn at(path: PathBuf) -> Self {
        Self {
            path,
            reports_lack_of_memory: true,
        }
    }
}

/// Dropping it kills the process.
pub(crate) struct Process {
    child: Child,
    jobs: ChildStdin,
    replies: BufReader<ChildStdout>,
}

impl Process {
    pub async fn start(
        program: &Program,
        profile: &Profile,
        allowance: usize,
    ) -> Result<Self, FetchError> {
        let mut command = Command::new(&program.path);
        command
            .arg0("fetch-guard")
            .args([profile.argument, &allowance.to_string()]);
        command
            .env_clear()
            .env("GLIBC_TUNABLES", ALLOCATOR_SETTINGS);
        command.envs(std::env::var_os("LD_LIBRARY_PATH").map(|path| ("LD_LIBRARY_PATH", path)));
        // In a group of its own, so that Ctrl-C does not fail the calls that a server is draining.
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .process_group(0)
            .kill_on_drop(true);
        // It dies with the thread that started it, and the runtime's threads last.
        let started = tokio::spawn(async move { command.spawn() })
            .await
            .unwrap_or_else(|error| Err(error.into()));
        let mut child = started.map_err(|error| {
            FetchError::new(
                ErrorKind::Local,
                format!("could not start a {} process: {error}", profile.noun),
            )
        })?;
        let (jobs, replies) = child
            .stdin
            .take()
            .zip(child.stdout.take())
            .expect("both are piped");
        let _ = fcntl(&jobs, FcntlArg::F_SETPIPE_SZ(PIPE_BYTES));
        Ok(Self {
            child,
            jobs,
            replies: BufReader::with_capacity(64 << 10, replies),
        })
    }

    pub fn is_alive(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    /// Names it to [`lower_priority`].
    pub fn id(&self) -> Option<Pid> {
        Pid::from_raw(self.child.id()?.cast_signed())
    }

    /// Sends a job's frame and its body, and returns the length of the reply.
    pub async fn ask(&mut self, job: &[u8], body: &[u8]) -> io::Result<usize> {
        use bytes::Buf;
        let mut prefix = wire::prefix(body.len()).map_err(io::Error::other)?;
        self.jobs
            .write_all_buf(&mut Buf::chain(job, &prefix[..]).chain(body))
            .await?;
        self.replies.read_exact(&mut prefix).await?;
        wire::length(prefix).map_err(io::Error::other)
    }

    pub async fn reply(&mut self, length: usize) -> io::Result<Vec<u8>> {
        let mut reply = vec![0; length];
        self.replies.read_exact(&mut reply).await?;
        Ok(reply)
    }

    /// Why an exchange failed, or `None` if the process needs more memory.
    pub async fn explain(&mut self, error: io::Error) -> Option<String> {
        let _ = self.child.start_kill();
        let status = self.child.wait().await.ok();
        let signal = status.and_then(|status| Signal::try_from(status.signal()?).ok());
        Some(match signal {
            _ if status.and_then(|status| status.code()) == Some(sys::OUT_OF_MEMORY) => {
                return None;
            }
            _ if error.kind() == io::ErrorKind::Other => error.to_string(),
            Some(Signal::SIGKILL) => "it was killed".into(),
            Some(signal) => format!("it crashed with {signal}"),
            None => "it met an internal error".into(),
        })
    }
}

/// Each process leads a group, which names all of its threads.
pub(crate) fn lower_priority(process: Option<Pid>) {
    process.inspect(|&group| _ = setpriority_pgrp(Some(group), 19));
}
