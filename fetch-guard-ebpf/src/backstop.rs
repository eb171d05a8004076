//! The last check, on the packet itself, after anything that rewrote its destination.

use aya_ebpf::programs::SkBuffContext;
use fetch_guard_common::{Address, Denial, Endpoint, Hook, Process, Reason};

use crate::maps::{self, History};
use crate::{ALLOW, DENY, TCP, UDP, context, deny};

const IPV6_HOP_BY_HOP: u32 = 0;
const IPV6_ROUTING_HEADER: u32 = 43;
const SYN: u8 = 0x02;
const ACK: u8 = 0x10;

#[inline(always)]
pub fn judge_packet(ctx: &SkBuffContext) -> i32 {
    // A packet too short for its own headers goes nowhere.
    judge(ctx).unwrap_or(DENY)
}

#[inline(always)]
fn judge(ctx: &SkBuffContext) -> Option<i32> {
    let header: [u8; 10] = ctx.load(0).ok()?;
    let is_ipv4 = header[0] >> 4 == 4;
    let (protocol, payload) = match is_ipv4 {
        true => (u32::from(header[9]), usize::from(header[0] & 0xf) * 4),
        false => (u32::from(header[6]), 40),
    };
    let tcp_header = match protocol {
        TCP => Some(payload),
        // BIG TCP puts the length of a segment over 64 KiB in eight bytes of options.
        IPV6_HOP_BY_HOP if !is_ipv4 && ctx.load::<[u8; 2]>(payload).ok()? == [TCP as u8, 0] => {
            Some(payload + 8)
        }
        _ => None,
    };
    // Only a bare SYN starts a flow. Bulk data and replies to inbound connections end here.
    if let Some(start) = tcp_header
        && ctx.load::<u8>(start + 13).ok()? & (SYN | ACK) != SYN
    {
        return Some(ALLOW);
    }

    let address = match is_ipv4 {
        true => Address::mapped(ctx.load(16).ok()?),
        false => Address(ctx.load(24).ok()?),
    };
    let reason = match maps::reason_against(address) {
        Some(reason) => reason,
        None if protocol == IPV6_ROUTING_HEADER => Reason::SourceRoute as u8,
        None => return Some(ALLOW),
    };
    let port = match protocol {
        TCP | UDP => u16::from_be(ctx.load(payload + 2).ok()?).into(),
        _ => 0,
    };
    let destination = Endpoint { address, port };
    if maps::is_opened(&destination, protocol) {
        return Some(ALLOW);
    }

    let mut process = Process::default();
    if let Some(note) = context::senders_note(ctx) {
        // With IP options or a routing header, the socket itself may have chosen this first hop.
        let is_plain = port != 0 && (!is_ipv4 || payload == 20);
        if is_plain && matches!(note.history, History::OpenedOnly) {
            return Some(ALLOW);
        }
        process = note.process;
    }
    let (protocol, hook) = (protocol as u16, Hook::Egress as u8);
    Some(deny(Denial {
        destination,
        process,
        protocol,
        hook,
        reason,
    }))
}
