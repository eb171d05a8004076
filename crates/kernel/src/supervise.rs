//! The root process that waits beside guarded code. It reads nothing from the network, and the
//! guard holds without it.

use std::ffi::OsStr;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use nix::poll::{PollFd, PollFlags, poll};
use nix::sys::inotify::{InitFlags, Inotify};
use nix::sys::signal::{self, SigSet, Signal};
use nix::sys::signalfd::{SfdFlags, SignalFd};
use nix::sys::wait::{WaitPidFlag, WaitStatus, waitpid};
use nix::unistd::Pid;
use rustix::thread::CapabilitySet;

use crate::cgroup::Cgroup;
use crate::denial_log::LogThread;
use crate::error::{GuardError, Step};
use crate::programs::Programs;
use crate::rules::Rules;
use crate::settings::Launch;
use crate::sources::Sources;
use crate::{capabilities, confine, link, operator_files, resolv_conf, seccomp, sys};

/// How often to look at what sends no event, and to try a failed update again.
const TICK_MS: u16 = 500;

/// A terminal sends these to the whole process group, so the child has them already.
const FROM_TERMINAL: [Signal; 3] = [Signal::SIGINT, Signal::SIGQUIT, Signal::SIGWINCH];

/// The signals that the supervisor takes in hand.
pub(crate) fn signals() -> SigSet {
    use Signal::*;
    [SIGCHLD, SIGHUP, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM]
        .into_iter()
        .chain(FROM_TERMINAL)
        .collect()
}

/// Guards `child` until it ends, and then ends as it did. Returns only if there can be no guard.
pub(crate) fn run(launch: Launch, cgroup: Cgroup, child: Pid, link: UnixStream) -> GuardError {
    // Our own parsers are sure to end, however busy the host. Another program may leave a daemon.
    let patience = Duration::from_millis(if launch.ends_with_supervisor {
        10_000
    } else {
        250
    });
    let mut supervisor = match Supervisor::start(launch, &cgroup, child, &link) {
        Ok(supervisor) => supervisor,
        Err(error) => {
            let _ = (signal::kill(child, Signal::SIGKILL), waitpid(child, None));
            cgroup.remove(Duration::ZERO);
            return error;
        }
    };
    let status = supervisor.watch(child, link);
    supervisor.log.finish();
    cgroup.remove(patience);
    match status {
        Ok(WaitStatus::Exited(_, code)) => std::process::exit(code),
        Ok(WaitStatus::Signaled(_, signal, _)) => die_by(signal),
        _ => std::process::exit(1),
    }
}

struct Supervisor {
    sources: Sources,
    programs: Programs,
    in_force: Rules,
    signals: SignalFd,
    log: LogThread,
}

impl Supervisor {
    fn start(
        launch: Launch,
        cgroup: &Cgroup,
        child: Pid,
        mut link: &UnixStream,
    ) -> Result<Self, GuardError> {
        let mut sources = Sources::read(launch)?;
        let in_force = sources.current_rules();
        let mut programs = Programs::load_with(&in_force, sources.launch.diagnostics)?;
        programs.attach(cgroup.as_fd())?;

        let mut in_user_namespace = [0];
        link.read_exact(&mut in_user_namespace)
            .step("hear from the guarded process")?;
        if in_user_namespace == [1] {
            confine::map_ids(child)?;
        }
        let signals =
            SignalFd::with_flags(&signals(), SfdFlags::SFD_NONBLOCK).step("watch for signals")?;

        // The guard stands. What is left is to write maps, signal the child, read files and clean up.
        let mut needed = CapabilitySet::BPF | CapabilitySet::KILL;
        let Launch { policy, files, .. } = &sources.launch;
        needed.set(
            CapabilitySet::DAC_READ_SEARCH,
            policy.is_some() || !files.is_empty(),
        );
        needed.set(CapabilitySet::DAC_OVERRIDE, cgroup.has_foreign_parent());
        capabilities::empty_bounding_set();
        capabilities::keep_only(needed).step("drop capabilities")?;
        let log = LogThread::start(programs.take_denials()).step("start a thread")?;
        Ok(Self {
            sources,
            programs,
            in_force,
            signals,
            log,
        })
    }

    fn watch(&mut self, child: Pid, link: UnixStream) -> nix::Result<WaitStatus> {
        let files = Inotify::init(InitFlags::IN_NONBLOCK).ok();
        files.iter().for_each(resolv_conf::watch);
        // The child's reader must see the end of its output when the child closes it.
        if let Ok(null) = std::fs::File::options()
            .read(true)
            .write(true)
            .open("/dev/null")
        {
            let _ = (
                nix::unistd::dup2_stdin(&null),
                nix::unistd::dup2_stdout(&null),
            );
        }
        // The child is released only by a supervisor that is under its filter. Else it fails, and says so.
        let mut link = (link.set_nonblocking(true))
            .and_then(|()| seccomp::restrict_supervisor(child.as_raw().cast_unsigned()))
            .and_then(|()| (&link).write_all(&[1]))
            .ok()
            .map(|()| link);
        loop {
            let sources = [self.signals.as_fd(), self.sources.host.as_fd()].into_iter();
            let sources = sources
                .chain(files.as_ref().map(AsFd::as_fd))
                .chain(link.as_ref().map(AsFd::as_fd));
            let mut sources: Vec<_> = sources
                .map(|fd| PollFd::new(fd, PollFlags::POLLIN))
                .collect();
            let _ = poll(&mut sources, TICK_MS);
            files
                .iter()
                .filter(|files| files.read_events().is_ok())
                .for_each(resolv_conf::watch);
            self.enforce();
            self.pass_signals(child);
            link = link.filter(|link| self.serve(link));
            match waitpid(child, Some(WaitPidFlag::WNOHANG)) {
                Ok(WaitStatus::StillAlive) => {}
                status => return status,
            }
        }
    }

    fn enforce(&mut self) {
        let rules = self.sources.current_rules();
        if rules != self.in_force {
            match self.programs.update(&rules) {
                Ok(()) => self.in_force = rules,
                Err(error) => self.log.report(error),
            }
        }
    }

    fn pass_signals(&self, child: Pid) {
        while let Ok(Some(info)) = self.signals.read_signal() {
            let Ok(signal) = Signal::try_from(info.ssi_signo.cast_signed()) else {
                continue;
            };
            let delivered = info.ssi_code == libc::SI_KERNEL && FROM_TERMINAL.contains(&signal);
            if signal != Signal::SIGCHLD && !delivered {
                let _ = signal::kill(child, signal);
            }
        }
    }

    /// Answers one request, if there is one, and says whether the link is still open.
    fn serve(&mut self, mut link: &UnixStream) -> bool {
        let mut request = [0; 4200];
        let reply = match link.read(&mut request) {
            Ok(length @ 1..) => self.answer(request[0], &request[1..length]),
            end => return end.is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock),
        };
        let code = |error: io::Error| vec![error.raw_os_error().unwrap_or(libc::EINVAL) as u8];
        link.write_all(&reply.map_or_else(code, |reply| [&[0], &reply[..]].concat()))
            .is_ok()
    }

    fn answer(&mut self, request: u8, argument: &[u8]) -> io::Result<Vec<u8>> {
        let mut lines = Vec::new();
        match (request, argument.split_first_chunk()) {
            (link::READ, Some((offset, path))) => {
                return operator_files::read(
                    &self.sources.launch,
                    OsStr::from_bytes(path).as_ref(),
                    u64::from_le_bytes(*offset),
                );
            }
            (link::PROXY, _) => lines.extend(self.in_force.proxy.iter().map(ToString::to_string)),
            (link::DENIALS, _) => {
                let counts = self.log.counts.lock().expect("no update panics");
                lines.extend(
                    counts
                        .iter()
                        .map(|(reason, count)| format!("{reason} {count}")),
                );
            }
            (link::RELOADED, _) => self.sources.reload_policy(),
            (link::NAT64, _) => self.sources.add_nat64(
                String::from_utf8_lossy(argument)
                    .parse()
                    .map_err(io::Error::other)?,
            ),
            _ => return Err(io::ErrorKind::InvalidInput.into()),
        }
        self.enforce();
        Ok(lines
            .join(
                "
",
            )
            .into())
    }
}

fn die_by(signal: Signal) -> ! {
    let _ = nix::sys::prctl::set_dumpable(false);
    sys::restore_default_action(signal);
    let _ = (SigSet::from(signal).thread_unblock(), signal::raise(signal));
    // A container's first process cannot signal itself.
    std::process::exit(128 + signal as i32)
}
