//! Following a named upstream proxy. Root reads no DNS answers, and the guarded process may open
//! nothing, so a third process without privilege does the lookups.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader};
use std::net::SocketAddr;
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdout, Command, Stdio};

use nix::fcntl::{FcntlArg, OFlag, fcntl};

use crate::user::User;

/// The kernel's table of openings is small.
const MAX_ADDRESSES: usize = 16;

pub(crate) struct ProxyLookup {
    /// It ends when its input closes, which is when the supervisor does.
    _process: Child,
    answers: BufReader<ChildStdout>,
    /// The last that were found.
    pub addresses: Vec<SocketAddr>,
}

impl ProxyLookup {
    /// Waits for the first answer, which may be that there is no address.
    pub fn start(arguments: &[OsString]) -> io::Result<Self> {
        let nobody = User::nobody().uid();
        let mut command = Command::new("/proc/self/exe");
        command
            .args(arguments)
            .env_clear()
            .uid(nobody)
            .gid(nobody)
            .process_group(0);
        let mut process = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let answers = BufReader::new(process.stdout.take().expect("it is piped"));
        let mut lookup = Self {
            _process: process,
            answers,
            addresses: Vec::new(),
        };
        lookup.refresh();
        fcntl(
            lookup.answers.get_ref(),
            FcntlArg::F_SETFL(OFlag::O_NONBLOCK),
        )?;
        Ok(lookup)
    }

    /// Takes the next answer, if there is one. A failed lookup changes nothing.
    pub fn refresh(&mut self) {
        let mut line = String::new();
        let _ = io::Read::take(&mut self.answers, 4096).read_line(&mut line);
        let found: Vec<_> = line
            .split_whitespace()
            .flat_map(str::parse)
            .take(MAX_ADDRESSES)
            .collect();
        if !found.is_empty() {
            self.addresses = found;
        }
    }
}
