//! Loading the BPF programs, filling their maps and attaching them.

use std::net::SocketAddr;
use std::os::fd::{AsFd, BorrowedFd};

use aya::maps::lpm_trie::{Key, LpmTrie};
use aya::maps::{HashMap, Map, MapData, MapError};
use aya::programs::{Program, loaded_programs};
use aya::{Ebpf, EbpfLoader, VerifierLogLevel};
use aya_log::EbpfLogger;
use fetch_guard_common::{Address, Endpoint, Opening};
use nix::sched::{CloneFlags, unshare};

use crate::denials::{Denials, KernelDenial};
use crate::error::{GuardError, Step};
use crate::rules::Rules;
use crate::sys::{self, MapKey};

static OBJECT: &[u8] = aya::include_bytes_aligned!("programs.bpf.o");

/// Each program, with its `enum bpf_attach_type`. The self-test sees the `connect` hooks, so they
/// go on last: once it passes, the whole guard stands.
const HOOKS: [(&str, u32); 6] = [
    ("fg_egress", 1),
    ("fg_sock_create", 2),
    ("fg_sendmsg4", 14),
    ("fg_sendmsg6", 15),
    ("fg_connect6", 11),
    ("fg_connect4", 10),
];

/// One loaded copy of the kernel programs, with maps of its own.
///
/// Dropping it detaches nothing: an attached program lives as long as its cgroup.
pub struct Programs {
    ebpf: Ebpf,
    denied: LpmTrie<MapData, [u32; 4], u8>,
    opened: HashMap<MapData, MapKey<Endpoint>, u8>,
    /// The supervisor takes it to another thread.
    denials: Option<Denials>,
}

impl Programs {
    /// Loads the programs with `rules` in force. Needs root.
    pub fn load(rules: &Rules) -> Result<Self, GuardError> {
        Self::load_with(rules, true)
    }

    pub(crate) fn load_with(rules: &Rules, diagnostics: bool) -> Result<Self, GuardError> {
        let mut ebpf = loader()
            .override_global("DIAGNOSTICS", &u8::from(diagnostics), true)
            .verifier_log_level(VerifierLogLevel::DEBUG)
            .load(OBJECT)
            .step("load the BPF object")?;
        // Side by side, since the verifier is most of a cold start.
        std::thread::scope(|threads| {
            let loads: Vec<_> = ebpf
                .programs_mut()
                .map(|(_, program)| threads.spawn(|| load(program)))
                .collect();
            loads
                .into_iter()
                .try_for_each(|load| load.join().expect("loading does not panic"))
        })?;
        let mut programs = Self {
            denied: take_map(&mut ebpf, "DENIED")?,
            opened: take_map(&mut ebpf, "OPENED")?,
            denials: Some(Denials::new(
                take_map(&mut ebpf, "DENIALS")?,
                take_map(&mut ebpf, "DROPPED")?,
                EbpfLogger::init(&mut ebpf).step("open the BPF log")?,
            )),
            ebpf,
        };
        programs.update(rules)?;
        Ok(programs)
    }

    /// Puts `rules` in force. New denials go in before old ones come out.
    pub fn update(&mut self, rules: &Rules) -> Result<(), GuardError> {
        self.update_denied(rules)
            .and_then(|()| self.update_opened(rules))
            .step("write the BPF maps")
    }

    fn update_denied(&mut self, rules: &Rules) -> Result<(), MapError> {
        let mut wanted = std::collections::HashSet::new();
        for (network, reason) in rules.denied() {
            let prefix = u32::from(128 - network.max_prefix_len() + network.prefix_len());
            let Address(words) = network.network().into();
            self.denied
                .insert(&Key::new(prefix, words), reason as u8, 0)?;
            wanted.insert((prefix, words));
        }
        let present = self.denied.keys().collect::<Result<Vec<_>, _>>()?;
        let mut stale = present
            .iter()
            .filter(|key| !wanted.contains(&(key.prefix_len(), key.data())));
        stale.try_for_each(|key| self.denied.remove(key))
    }

    fn update_opened(&mut self, rules: &Rules) -> Result<(), MapError> {
        let proxy = rules.proxy.iter().map(|&proxy| (proxy, Opening::Proxy));
        let nameservers = rules
            .nameservers
            .iter()
            .map(|&ip| (SocketAddr::new(ip, 53), Opening::Nameserver));
        let wanted: Vec<_> = proxy
            .chain(nameservers)
            .map(|(socket, opening)| (MapKey(socket.into()), opening))
            .collect();
        for key in self.opened.keys().collect::<Result<Vec<_>, _>>()? {
            if !wanted.iter().any(|(wanted, _)| *wanted == key) {
                self.opened.remove(&key)?;
            }
        }
        wanted
            .iter()
            .try_for_each(|(key, opening)| self.opened.insert(key, *opening as u8, 0))
    }

    /// Guards `cgroup` and all below it, in place of any earlier copy of these programs.
    ///
    /// The new program goes on before the old one comes off, and any refusal wins, so there is no gap.
    pub fn attach(&self, cgroup: BorrowedFd<'_>) -> Result<(), GuardError> {
        for (name, hook) in HOOKS {
            let earlier =
                sys::attached_programs(cgroup, hook).step("list a cgroup's BPF programs")?;
            let program = self
                .ebpf
                .program(name)
                .expect("the object holds every hook");
            let program = program.fd().step("find a loaded BPF program")?;
            sys::attach_program(cgroup, program.as_fd(), hook).step("attach a BPF program")?;
            if earlier.is_empty() {
                continue;
            }
            for old in loaded_programs().flatten() {
                if earlier.contains(&old.id()) && old.name_as_str() == Some(name) {
                    let old = old.fd().step("open an earlier BPF program")?;
                    sys::detach_program(cgroup, old.as_fd(), hook)
                        .step("detach an earlier BPF program")?;
                }
            }
        }
        Ok(())
    }

    /// Hands over a batch of waiting denials, and returns how many more were lost to a full buffer.
    pub fn drain(&mut self, each: impl FnMut(KernelDenial)) -> u64 {
        self.denials
            .as_mut()
            .map_or(0, |denials| denials.drain(each))
    }

    pub(crate) fn take_denials(&mut self) -> Denials {
        self.denials.take().expect("they are taken once")
    }
}

/// Readable when there are denials to [drain](Programs::drain).
impl AsFd for Programs {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.denials
            .as_ref()
            .expect("only the supervisor takes them")
            .as_fd()
    }
}

fn load(program: &mut Program) -> Result<(), GuardError> {
    match program {
        Program::CgroupSockAddr(program) => program.load(),
        Program::CgroupSock(program) => program.load(),
        Program::CgroupSkb(program) => program.load(),
        _ => unreachable!("the object holds cgroup programs only"),
    }
    .step("load a BPF program")
}

fn take_map<T: TryFrom<Map, Error = MapError>>(
    ebpf: &mut Ebpf,
    name: &str,
) -> Result<T, GuardError> {
    let map = ebpf.take_map(name).expect("the object holds every map");
    map.try_into().step("open a BPF map")
}

/// A new loader parses the kernel's BTF, which takes 20 ms and which these programs do not need.
/// aya has no switch for that, so the loader is made on a thread whose root has no `/sys`.
fn loader() -> EbpfLoader<'static> {
    let without_btf = || {
        let _ = unshare(CloneFlags::CLONE_FS).and_then(|()| nix::unistd::chroot("/dev"));
        EbpfLoader::new()
    };
    std::thread::spawn(without_btf)
        .join()
        .expect("making a loader does not panic")
}
