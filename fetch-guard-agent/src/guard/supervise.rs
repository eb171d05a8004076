//! The root process that waits beside guarded code. It reads nothing from the network, and the
//! guard holds without it.

use std::os::fd::AsFd;
use std::time::Duration;

use nix::poll::{PollFd, PollFlags, poll};
use nix::sys::signal::{self, SigSet, Signal};
use nix::sys::signalfd::{SfdFlags, SignalFd};
use nix::sys::wait::{WaitPidFlag, WaitStatus, waitpid};
use nix::unistd::Pid;

use super::cgroup::Cgroup;
use super::error::{GuardError, Step};
use super::{Launch, Programs, Rules};
use crate::net::ResolvConf;
use crate::policy::HostNetworks;
use crate::sys;

/// How often `/etc/resolv.conf` is looked at.
const TICK_MS: u16 = 500;

/// A terminal sends these to the whole process group, so the child has them already.
const FROM_TERMINAL: [Signal; 3] = [Signal::SIGINT, Signal::SIGQUIT, Signal::SIGWINCH];

/// The signals that the supervisor takes in hand.
pub(super) fn signals() -> SigSet {
    use Signal::*;
    [SIGCHLD, SIGHUP, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM]
        .into_iter()
        .chain(FROM_TERMINAL)
        .collect()
}

pub(super) struct Supervisor {
    launch: Launch,
    programs: Programs,
    host: HostNetworks,
    resolv_conf: ResolvConf,
    signals: SignalFd,
}

impl Supervisor {
    pub fn new(launch: Launch) -> Result<Self, GuardError> {
        let host = HostNetworks::watch().step("read this host's addresses")?;
        let resolv_conf = ResolvConf::read();
        let programs =
            Programs::load_with(&rules(&launch, &host, &resolv_conf), launch.diagnostics)?;
        let signals =
            SignalFd::with_flags(&signals(), SfdFlags::SFD_NONBLOCK).step("watch for signals")?;
        Ok(Self {
            launch,
            programs,
            host,
            resolv_conf,
            signals,
        })
    }

    pub fn programs(&self) -> &Programs {
        &self.programs
    }

    pub fn run(mut self, child: Pid, cgroup: Cgroup) -> ! {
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
        let status = loop {
            let sources = [
                self.signals.as_fd(),
                self.programs.as_fd(),
                self.host.as_fd(),
            ];
            let _ = poll(
                &mut sources.map(|fd| PollFd::new(fd, PollFlags::POLLIN)),
                TICK_MS,
            );
            self.follow_host();
            self.pass_signals(child);
            let status = waitpid(child, Some(WaitPidFlag::WNOHANG));
            // After the wait, so that the child's last denials are logged too.
            self.log_denials();
            if status != Ok(WaitStatus::StillAlive) {
                break status;
            }
        };
        // Our own parsers are sure to end, however busy the host. Another program may leave a daemon.
        cgroup.remove(match self.launch.ends_with_supervisor {
            true => Duration::from_secs(10),
            false => Duration::from_millis(250),
        });
        match status {
            Ok(WaitStatus::Exited(_, code)) => std::process::exit(code),
            Ok(WaitStatus::Signaled(_, signal, _)) => die_by(signal),
            _ => std::process::exit(1),
        }
    }

    fn follow_host(&mut self) {
        if (self.host.refresh() | self.resolv_conf.refresh())
            && let Err(error) =
                self.programs
                    .update(&rules(&self.launch, &self.host, &self.resolv_conf))
        {
            tracing::error!(%error, "the kernel guard missed a change of this host's addresses");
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

    fn log_denials(&mut self) {
        let dropped = self.programs.drain(|denial| denial.log(None));
        if dropped > 0 {
            tracing::warn!(target: "kernel", dropped, "denials came faster than they could be logged");
        }
    }
}

fn rules(launch: &Launch, host: &HostNetworks, resolv_conf: &ResolvConf) -> Rules {
    let mut nameservers = launch.nameservers.clone();
    if launch.system_nameservers {
        nameservers.extend(resolv_conf.nameservers());
    }
    Rules {
        deny: launch.deny.clone(),
        host: host.networks().to_vec(),
        nameservers,
        proxy: launch.proxy.clone(),
    }
}

fn die_by(signal: Signal) -> ! {
    let _ = nix::sys::prctl::set_dumpable(false);
    sys::restore_default_action(signal);
    let _ = (SigSet::from(signal).thread_unblock(), signal::raise(signal));
    // A container's first process cannot signal itself.
    std::process::exit(128 + signal as i32)
}
