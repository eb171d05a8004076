//! The kernel guard: cgroup programs that keep sockets away from denied addresses.
//!
//! The agent finds its programs on a cgroup by the `fg_` in their names.

#![no_std]
#![no_main]

mod backstop;
mod context;
mod maps;

use aya_ebpf::macros::{cgroup_skb, cgroup_sock, cgroup_sock_addr};
use aya_ebpf::programs::{SkBuffContext, SockAddrContext, SockContext};
use aya_log_ebpf::warn;
use fetch_guard_common::{Denial, Endpoint, Hook, Reason};

use context::{SocketCall, current_process};
use maps::{History, SocketNote};

const ALLOW: i32 = 1;
const DENY: i32 = 0;

const DNS_PORT: u32 = 53;
const TCP: u32 = 6;
const UDP: u32 = 17;
const SOCK_STREAM: u32 = 1;
const SOCK_DGRAM: u32 = 2;

#[cgroup_sock_addr(connect4)]
pub fn fg_connect4(ctx: SockAddrContext) -> i32 {
    judge_call(&ctx, ctx.ipv4_destination(), Hook::Connect)
}

#[cgroup_sock_addr(connect6)]
pub fn fg_connect6(ctx: SockAddrContext) -> i32 {
    judge_call(&ctx, ctx.ipv6_destination(), Hook::Connect)
}

#[cgroup_sock_addr(sendmsg4)]
pub fn fg_sendmsg4(ctx: SockAddrContext) -> i32 {
    judge_call(&ctx, ctx.ipv4_destination(), Hook::Sendmsg)
}

#[cgroup_sock_addr(sendmsg6)]
pub fn fg_sendmsg6(ctx: SockAddrContext) -> i32 {
    judge_call(&ctx, ctx.ipv6_destination(), Hook::Sendmsg)
}

/// Ping, raw, SCTP and MPTCP sockets can send without passing the address hooks.
#[cgroup_sock(sock_create)]
pub fn fg_sock_create(ctx: SockContext) -> i32 {
    let (kind, protocol) = context::kind_and_protocol(&ctx);
    let process = current_process();
    if !matches!((kind, protocol), (SOCK_STREAM, TCP) | (SOCK_DGRAM, UDP)) {
        return deny(Denial {
            destination: Endpoint::default(),
            process,
            protocol: protocol as u16,
            hook: Hook::SocketCreate as u8,
            reason: Reason::SocketType as u8,
        });
    }
    if !context::attach_note(
        &ctx,
        SocketNote {
            process,
            history: History::Unused,
        },
    ) && maps::DIAGNOSTICS.load() != 0
    {
        warn!(&ctx, target: "kernel", "no memory for a socket's note, so translated DNS will fail on it");
    }
    ALLOW
}

#[cgroup_skb(egress)]
pub fn fg_egress(ctx: SkBuffContext) -> i32 {
    backstop::judge_packet(&ctx)
}

#[inline(always)]
fn judge_call(ctx: &SockAddrContext, destination: Endpoint, hook: Hook) -> i32 {
    // A connected socket that sends a control message comes here with no address, and `connect` has
    // judged its peer. The kernel turns away a real port 0 before this hook.
    if matches!(hook, Hook::Sendmsg) && destination.port == 0 {
        return ALLOW;
    }
    let protocol = ctx.protocol();
    let is_opened = || maps::is_opened(&{ destination }, protocol);
    // One match, since an older verifier cannot follow an `Option` through the stack.
    let opened = match maps::reason_against(destination.address) {
        // A public nameserver may be translated to a private one.
        None => destination.port == DNS_PORT && is_opened(),
        Some(_) if is_opened() => true,
        Some(reason) => {
            return deny(Denial {
                destination,
                process: current_process(),
                protocol: protocol as u16,
                hook: hook as u8,
                reason,
            });
        }
    };
    ctx.update_note(|note| {
        note.history = match note.history {
            History::Unused | History::OpenedOnly if opened => History::OpenedOnly,
            _ => History::Other,
        }
    });
    ALLOW
}

#[inline(always)]
fn deny(denial: Denial) -> i32 {
    maps::report(&denial);
    DENY
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    // The verifier rejects an endless loop, so a program that could panic never loads.
    loop {}
}

// The kernel reads the licence from this section.
#[unsafe(link_section = "license")]
#[unsafe(no_mangle)]
static LICENSE: [u8; 13] = *b"Dual MIT/GPL\0";
