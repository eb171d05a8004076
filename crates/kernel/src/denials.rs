//! Reading what the kernel refused.

use std::net::SocketAddr;
use std::os::fd::{AsFd, BorrowedFd};

use aya::maps::{MapData, PerCpuArray, RingBuf};
use aya_log::EbpfLogger;
use fetch_guard_common::{Denial, Hook, Reason};

use crate::self_test::PROBES;
use crate::sys;

/// More than the buffer holds, yet a flood cannot keep the reader from its other work.
const BATCH: usize = 2048;

/// One refusal by the kernel.
#[derive(Clone, Debug)]
pub struct KernelDenial {
    /// The process's name, with anything unprintable escaped.
    pub process: String,
    /// As the host sees it.
    pub pid: u32,
    /// `None` when the socket itself was refused.
    pub destination: Option<SocketAddr>,
    /// The IP protocol number.
    pub protocol: u16,
    /// `connect`, `sendmsg`, `sock_create` or `egress`.
    pub hook: &'static str,
    pub reason: Reason,
}

impl KernelDenial {
    fn read(
        Denial {
            destination,
            process,
            protocol,
            hook,
            reason,
        }: Denial,
    ) -> Option<Self> {
        let name = process.name.map(u32::to_ne_bytes);
        let name = name.as_flattened().split(|&byte| byte == 0).next()?;
        Some(Self {
            process: name.escape_ascii().to_string(),
            pid: process.pid,
            destination: (hook != Hook::SocketCreate as u8).then(|| destination.into()),
            protocol,
            hook: Hook::name_of(hook)?,
            reason: Reason::from_code(reason)?,
        })
    }

    /// Writes the log line. `pod` is `namespace/name`, where there is one.
    pub fn log(&self, pod: Option<&str>) {
        tracing::warn!(
            target: "kernel",
            pod,
            process = self.process,
            pid = self.pid,
            destination = self.destination.map(tracing::field::display),
            protocol = self.protocol,
            hook = self.hook,
            reason = self.reason.name(),
            "denied"
        );
    }
}

pub(crate) struct Denials {
    ring: RingBuf<MapData>,
    dropped: PerCpuArray<MapData, u64>,
    dropped_so_far: u64,
    diagnostics: EbpfLogger<&'static dyn log::Log>,
}

impl Denials {
    pub fn new(
        ring: RingBuf<MapData>,
        dropped: PerCpuArray<MapData, u64>,
        diagnostics: EbpfLogger<&'static dyn log::Log>,
    ) -> Self {
        Self {
            ring,
            dropped,
            dropped_so_far: 0,
            diagnostics,
        }
    }

    pub fn drain(&mut self, mut each: impl FnMut(KernelDenial)) -> u64 {
        for _ in 0..BATCH {
            let Some(event) = self.ring.next().map(|bytes| sys::read_denial(&bytes)) else {
                break;
            };
            if let Some(denial) = event.and_then(KernelDenial::read)
                && !denial
                    .destination
                    .is_some_and(|destination| PROBES.contains(&destination))
            {
                each(denial);
            }
        }
        self.diagnostics.flush();
        let total = self
            .dropped
            .get(&0, 0)
            .map_or(self.dropped_so_far, |counts| counts.iter().sum());
        total - std::mem::replace(&mut self.dropped_so_far, total)
    }
}

impl AsFd for Denials {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.ring.as_fd()
    }
}
