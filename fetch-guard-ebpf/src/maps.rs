//! What the launcher tells the programs, and what they tell it.

use aya_ebpf::Global;
use aya_ebpf::bindings::BPF_F_NO_PREALLOC;
use aya_ebpf::btf_maps::SkStorage;
use aya_ebpf::macros::{btf_map, map};
use aya_ebpf::maps::lpm_trie::Key;
use aya_ebpf::maps::{HashMap, LpmTrie, PerCpuArray, RingBuf};
use fetch_guard_common::{Address, Denial, Endpoint, Opening, Process, classify};

use crate::TCP;

/// This host's and the operator's networks, each with its reason.
#[map]
static DENIED: LpmTrie<Address, u8> = LpmTrie::with_max_entries(65_536, BPF_F_NO_PREALLOC);

/// The nameservers and the upstream proxy, each with its [`Opening`].
#[map]
static OPENED: HashMap<Endpoint, u8> = HashMap::with_max_entries(64, 0);

#[map]
static DENIALS: RingBuf = RingBuf::with_byte_size(64 << 10, 0);

/// How many denials found `DENIALS` full.
#[map]
static DROPPED: PerCpuArray<u64> = PerCpuArray::with_max_entries(1, 0);

/// Set by the loader. Logging costs the verifier more than all the rest, unless it is dead code.
#[unsafe(no_mangle)]
pub static DIAGNOSTICS: Global<u8> = Global::new(1);

#[btf_map]
pub static NOTES: SkStorage<SocketNote> = SkStorage::new();

/// What the backstop needs to know of a socket, and cannot see in a packet.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SocketNote {
    pub process: Process,
    pub history: History,
}

/// The destinations that a socket has asked for.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum History {
    Unused,
    /// Opened endpoints and nothing else, so its packets pass wherever they were translated to.
    OpenedOnly,
    /// Final: a later DNS query must not excuse packets to an earlier destination.
    Other,
}

#[inline(always)]
pub fn reason_against(address: Address) -> Option<u8> {
    match classify(address) {
        Some(reason) => Some(reason as u8),
        None => DENIED.get(Key::new(128, address.judged())).copied(),
    }
}

#[inline(always)]
pub fn is_opened(destination: &Endpoint, protocol: u32) -> bool {
    // SAFETY: the map is preallocated, so the value stays readable even if its entry is removed.
    let opening = unsafe { OPENED.get(destination) };
    opening.is_some_and(|&opening| opening == Opening::Nameserver as u8 || protocol == TCP)
}

#[inline(always)]
pub fn report(denial: &Denial) {
    if DENIALS.output::<Denial>(denial, 0).is_err()
        && let Some(dropped) = DROPPED.get_ptr_mut(0)
    {
        // SAFETY: the kernel gave an aligned pointer to this CPU's counter.
        unsafe { *dropped += 1 };
    }
}
