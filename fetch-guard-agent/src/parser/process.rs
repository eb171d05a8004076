//! The agent's handle on one parser process.

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use fetch_guard_extract::wire;
use nix::fcntl::{FcntlArg, fcntl};
use nix::sys::signal::Signal;
use tokio::io::{AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};

use super::child::{ARGUMENT, ParserProgram};
use super::job::{Job, Reply};
use crate::error::{ErrorKind, FetchError};

/// Most pages then cross in one write.
const PIPE_BYTES: i32 = 1 << 20;

/// Keeps freed memory for the next job. Handing it back and faulting it in again is slow.
const ALLOCATOR_SETTINGS: &str = "glibc.malloc.trim_threshold=16777216:glibc.malloc.mmap_threshold=8388608:glibc.malloc.top_pad=1048576";

/// Dropping it kills the process.
pub(super) struct Process {
    child: Child,
    jobs: ChildStdin,
    replies: BufReader<ChildStdout>,
}

impl Process {
    pub async fn start(program: &ParserProgram) -> Result<Self, FetchError> {
        let mut command = Command::new(&program.0);
        command
            .arg0("fetch-guard")
            .arg(ARGUMENT)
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
        // A parser dies with the thread that started it, and the runtime's threads last.
        let started = tokio::spawn(async move { command.spawn() })
            .await
            .unwrap_or_else(|error| Err(error.into()));
        let mut child = started.map_err(|error| {
            FetchError::new(
                ErrorKind::Local,
                format!("could not start a parser process: {error}"),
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

    pub async fn run(&mut self, job: &Job, body: &[u8]) -> Result<Reply, FetchError> {
        match self.exchange(job, body).await {
            Ok(reply) => Ok(reply),
            Err(error) => Err(self.explain(error).await),
        }
    }

    async fn exchange(&mut self, job: &Job, body: &[u8]) -> io::Result<Reply> {
        let mut head = wire::encode(job).map_err(io::Error::other)?;
        head.extend(wire::prefix(body.len()).map_err(io::Error::other)?);
        self.jobs
            .write_all_buf(&mut bytes::Buf::chain(head.as_slice(), body))
            .await?;

        let mut prefix = [0; 4];
        self.replies.read_exact(&mut prefix).await?;
        let mut reply = vec![0; wire::length(prefix).map_err(io::Error::other)?];
        self.replies.read_exact(&mut reply).await?;
        wire::decode(&reply).map_err(io::Error::other)
    }

    async fn explain(&mut self, error: io::Error) -> FetchError {
        let _ = self.child.start_kill();
        let signal = self
            .child
            .wait()
            .await
            .ok()
            .and_then(|status| Signal::try_from(status.signal()?).ok());
        let cause = match signal {
            _ if error.kind() == io::ErrorKind::Other => error.to_string(),
            Some(Signal::SIGKILL) => "it was killed".into(),
            Some(signal) => format!("it crashed with {signal}, or went past its 1 GiB of memory"),
            None => "it met an internal error".into(),
        };
        FetchError::new(
            ErrorKind::ExtractionFailed,
            format!("the parser failed on this document: {cause}"),
        )
    }
}
