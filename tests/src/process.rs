//! Running the product and other programs, with a bound on every wait.

use std::ffi::OsStr;
use std::fs::Permissions;
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use anyhow::{Context, Result, ensure};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::TempDir;

use crate::wait::eventually;
use crate::{layout, seal};

/// The user and group id of an ordinary user. No account has it.
pub const USER: u32 = 4242;

/// A command for the client host, with nothing in its environment but `PATH`.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    seal::require();
    let mut command = Command::new(program);
    let path = format!("{}:/usr/sbin:/usr/bin:/sbin:/bin", layout::BIN);
    command.env_clear().env("PATH", path).current_dir("/");
    command
}

/// The binary under test, as root.
pub fn fetch_guard<S: AsRef<OsStr>>(arguments: impl IntoIterator<Item = S>) -> Command {
    let mut command = command(format!("{}/fetch-guard", layout::BIN));
    command.args(arguments);
    command
}

/// `inner`, started by another program: `wrapper` comes first on its command line.
pub fn wrapped(wrapper: &[&str], inner: &Command) -> Command {
    let mut outer = command(wrapper[0]);
    outer.args(&wrapper[1..]);
    outer.arg(inner.get_program()).args(inner.get_args());
    outer.envs(
        inner
            .get_envs()
            .filter_map(|(name, value)| Some((name, value?))),
    );
    outer
}

/// `inner`, run by [`USER`] with no privilege.
pub fn as_user(inner: &Command) -> Command {
    let id = USER.to_string();
    wrapped(
        &["setpriv", "--reuid", &id, "--regid", &id, "--clear-groups"],
        inner,
    )
}

/// `inner`, in a mount namespace where each path shows the file or folder beside it.
pub fn with_mounts(mounts: &[(&str, &std::path::Path)], inner: &Command) -> Command {
    let bind = |(path, source): &(&str, &std::path::Path)| {
        format!("mount --bind {} {path} && ", source.display())
    };
    let script = mounts.iter().map(bind).collect::<String>() + r#"exec "$@""#;
    wrapped(&["unshare", "--mount", "sh", "-c", &script, "sh"], inner)
}

/// A folder that any user can write, removed when dropped.
pub fn scratch() -> TempDir {
    seal::require();
    let folder = TempDir::new_in(layout::DIR).expect("a scratch folder");
    std::fs::set_permissions(&folder, Permissions::from_mode(0o777)).expect("opening it to all");
    folder
}

/// Runs a set-up tool, and returns what it printed. An error quotes the command.
pub fn tool(command: &mut Command) -> Result<String> {
    let output = command
        .output()
        .with_context(|| format!("starting {command:?}"))?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "{command:?}: {}: {stderr}",
        output.status
    );
    Ok(String::from_utf8(output.stdout)?)
}

/// Runs a command with its standard streams captured.
pub trait Run {
    /// Starts it, for a test that talks to it or acts while it runs.
    fn start(&mut self) -> Running;

    /// Runs it to its end with no input.
    #[track_caller]
    fn finish(&mut self) -> Outcome {
        self.start().finish()
    }
}

impl Run for Command {
    fn start(&mut self) -> Running {
        self.stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = self
            .spawn()
            .unwrap_or_else(|error| panic!("starting {self:?}: {error}"));
        Running {
            command: format!("{self:?}"),
            stdout: Capture::of(child.stdout.take().expect("piped")),
            stderr: Capture::of(child.stderr.take().expect("piped")),
            bytes_read: 0,
            child,
        }
    }
}

/// Everything that a stream has given so far.
pub struct Capture {
    bytes: Arc<Mutex<Vec<u8>>>,
    reader: JoinHandle<()>,
}

impl Capture {
    pub fn of(mut stream: impl Read + Send + 'static) -> Self {
        let bytes = Arc::new(Mutex::new(Vec::new()));
        let shared = Arc::clone(&bytes);
        let reader = std::thread::spawn(move || {
            let mut chunk = [0; 16384];
            while let Ok(length @ 1..) = stream.read(&mut chunk) {
                shared.lock().unwrap().extend_from_slice(&chunk[..length]);
            }
        });
        Self { bytes, reader }
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes.lock().unwrap()).into_owned()
    }

    pub fn ended(&self) -> bool {
        self.reader.is_finished()
    }
}

/// A started process, killed when dropped.
pub struct Running {
    command: String,
    child: Child,
    stdout: Capture,
    stderr: Capture,
    bytes_read: usize,
}

impl Running {
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn stdout(&self) -> String {
        self.stdout.text()
    }

    pub fn stderr(&self) -> String {
        self.stderr.text()
    }

    pub fn has_ended(&mut self) -> bool {
        self.child.try_wait().expect("waiting").is_some()
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).expect("sending a signal");
    }

    /// Writes to its standard input.
    #[track_caller]
    pub fn send(&mut self, input: impl AsRef<[u8]>) {
        let stdin = self.child.stdin.as_mut().expect("open input");
        if let Err(error) = stdin.write_all(input.as_ref()) {
            self.fail(&format!("took no input ({error})"));
        }
    }

    /// Waits for the next whole line of its standard output.
    #[track_caller]
    pub fn read_line(&mut self) -> String {
        let mut line = None;
        eventually(|| {
            let ended = self.stdout.ended();
            let unread = &self.stdout.bytes.lock().unwrap()[self.bytes_read..];
            if let Some(length) = unread.iter().position(|&byte| byte == b'\n') {
                line = Some(String::from_utf8_lossy(&unread[..length]).into_owned());
                self.bytes_read += length + 1;
            }
            line.is_some() || ended
        });
        line.unwrap_or_else(|| self.fail("printed no further line"))
    }

    /// Waits until its standard error holds `text`.
    #[track_caller]
    pub fn await_stderr(&self, text: &str) {
        eventually(|| self.stderr.ended() || self.stderr().contains(text));
        if !self.stderr().contains(text) {
            self.fail(&format!("never logged {text:?}"));
        }
    }

    /// Closes its input, and waits for it and its output to end.
    #[track_caller]
    pub fn finish(mut self) -> Outcome {
        drop(self.child.stdin.take());
        if !eventually(|| self.has_ended() && self.stdout.ended() && self.stderr.ended()) {
            self.fail("did not end");
        }
        Outcome {
            command: self.command.clone(),
            status: self.child.wait().expect("waiting"),
            stdout: self.stdout(),
            stderr: self.stderr(),
        }
    }

    #[track_caller]
    fn fail(&self, what: &str) -> ! {
        panic!(
            "{} {what}\n{}",
            self.command,
            streams(&self.stdout(), &self.stderr())
        )
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// What a finished process left. Its checks quote the command and its output when they fail.
pub struct Outcome {
    command: String,
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert!(
            self.status.code() == Some(code),
            "expected exit {code}: {self}"
        );
        self
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        self.exits(0)
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text),
            "expected {text:?} on stdout: {self}"
        );
        self
    }

    #[track_caller]
    pub fn logs(self, text: &str) -> Self {
        assert!(
            self.stderr.contains(text),
            "expected {text:?} on stderr: {self}"
        );
        self
    }

    /// Checks that `text` is on neither stream.
    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        let said = self.stdout.contains(text) || self.stderr.contains(text);
        assert!(!said, "expected no {text:?}: {self}");
        self
    }

    /// Standard output, as one JSON value.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self}"))
    }

    /// Standard output, as one JSON value a line.
    #[track_caller]
    pub fn json_lines(&self) -> Vec<Value> {
        let values = self.stdout.lines().map(serde_json::from_str);
        values
            .collect::<Result<_, _>>()
            .unwrap_or_else(|error| panic!("{error}: {self}"))
    }
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let streams = streams(&self.stdout, &self.stderr);
        write!(out, "{:.2000}\n{}\n{streams}", self.command, self.status)
    }
}

fn streams(stdout: &str, stderr: &str) -> String {
    format!("--- stdout\n{stdout:.4000}\n--- stderr\n{stderr:.4000}")
}
