//! Giving capabilities up. They belong to a thread, so do it while there is only one.

use rustix::thread::{CapabilitySet, CapabilitySets, capabilities, set_capabilities};

/// No program that this one starts can then gain a capability.
pub(crate) fn empty_bounding_set() {
    // It fails past the last capability that the kernel knows.
    let _ = (0..64).try_for_each(|bit| {
        rustix::thread::remove_capability_from_bounding_set(CapabilitySet::from_bits_retain(
            1 << bit,
        ))
    });
}

pub(crate) fn keep_only(wanted: CapabilitySet) -> std::io::Result<()> {
    let held = capabilities(None)?.permitted;
    let mut kept = held & wanted;
    // Older container runtimes know no `CAP_BPF`, and the kernel takes this one in its place.
    if wanted.contains(CapabilitySet::BPF) && !held.contains(CapabilitySet::BPF) {
        kept |= held & CapabilitySet::SYS_ADMIN;
    }
    let sets = CapabilitySets {
        effective: kept,
        permitted: kept,
        inheritable: CapabilitySet::empty(),
    };
    Ok(set_capabilities(None, sets)?)
}
