//! Safe views of the pointers that the kernel hands each program.
//!
//! Every read here rests on one fact: a program's context is valid while the program runs, and
//! the verifier checks each access to it.

use core::ffi::c_void;
use core::mem::MaybeUninit;
use core::ptr;

use aya_ebpf::bindings::BPF_SK_STORAGE_GET_F_CREATE;
use aya_ebpf::helpers::bpf_get_current_pid_tgid;
use aya_ebpf::helpers::generated::{bpf_get_current_comm, bpf_sk_fullsock, bpf_sk_storage_get};
use aya_ebpf::programs::{SkBuffContext, SockAddrContext, SockContext};
use fetch_guard_common::{Address, Endpoint, Process};

use crate::maps::{NOTES, SocketNote};

/// A `connect` or `sendmsg` in progress.
pub trait SocketCall {
    fn ipv4_destination(&self) -> Endpoint;
    fn ipv6_destination(&self) -> Endpoint;
    fn protocol(&self) -> u32;
    fn update_note(&self, update: impl FnOnce(&mut SocketNote));
}

impl SocketCall for SockAddrContext {
    #[inline(always)]
    fn ipv4_destination(&self) -> Endpoint {
        // SAFETY: see the module's comment.
        let ip = unsafe { (*self.sock_addr).user_ip4 };
        Endpoint {
            address: Address::mapped(ip),
            port: port(self),
        }
    }

    #[inline(always)]
    fn ipv6_destination(&self) -> Endpoint {
        // SAFETY: see the module's comment. Volatile reads stay whole words at fixed offsets,
        // which is all that the verifier accepts on a context.
        let word = |index: usize| unsafe {
            ptr::read_volatile(&raw const (*self.sock_addr).user_ip6[index])
        };
        Endpoint {
            address: Address([word(0), word(1), word(2), word(3)]),
            port: port(self),
        }
    }

    #[inline(always)]
    fn protocol(&self) -> u32 {
        // SAFETY: see the module's comment.
        unsafe { (*self.sock_addr).protocol }
    }

    #[inline(always)]
    fn update_note(&self, update: impl FnOnce(&mut SocketNote)) {
        // SAFETY: the note is null or lives as long as the socket.
        if let Some(note) = unsafe { NOTES.get_ptr_mut(self).as_mut() } {
            update(note);
        }
    }
}

#[inline(always)]
fn port(ctx: &SockAddrContext) -> u32 {
    // SAFETY: see the module's comment.
    let port = unsafe { ptr::read_volatile(&raw const (*ctx.sock_addr).user_port) };
    u16::from_be(port as u16).into()
}

#[inline(always)]
pub fn kind_and_protocol(ctx: &SockContext) -> (u32, u32) {
    // SAFETY: see the module's comment.
    unsafe { ((*ctx.sock).type_, (*ctx.sock).protocol) }
}

/// Gives a new socket its note, and says whether that worked.
#[inline(always)]
pub fn attach_note(ctx: &SockContext, mut note: SocketNote) -> bool {
    let create = BPF_SK_STORAGE_GET_F_CREATE.into();
    // SAFETY: the socket is the context, and the kernel copies the note.
    let stored =
        unsafe { bpf_sk_storage_get(notes(), ctx.sock.cast(), (&raw mut note).cast(), create) };
    !stored.is_null()
}

/// The note of the socket that sent a packet.
#[inline(always)]
pub fn senders_note(ctx: &SkBuffContext) -> Option<SocketNote> {
    // SAFETY: see the module's comment; each pointer is checked for null before it is used.
    unsafe {
        let socket = (*ctx.skb.skb).__bindgen_anon_2.sk.as_mut()?;
        let socket = bpf_sk_fullsock(socket).as_mut()?;
        let note = bpf_sk_storage_get(notes(), ptr::from_mut(socket).cast(), ptr::null_mut(), 0);
        note.cast::<SocketNote>().as_ref().copied()
    }
}

/// aya wraps socket storage for the address hooks only.
#[inline(always)]
fn notes() -> *mut c_void {
    ptr::from_ref(&NOTES).cast_mut().cast()
}

#[inline(always)]
pub fn current_process() -> Process {
    let mut name = MaybeUninit::<[u32; 4]>::uninit();
    // SAFETY: the helper fills the whole buffer, with zeros if it fails.
    let name = unsafe {
        bpf_get_current_comm(name.as_mut_ptr().cast(), size_of_val(&name) as u32);
        name.assume_init()
    };
    Process {
        pid: (bpf_get_current_pid_tgid() >> 32) as u32,
        name,
    }
}
