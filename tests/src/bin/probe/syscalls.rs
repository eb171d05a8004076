//! The probe's system calls that have no safe wrapper.

use std::fs::File;
use std::io::{Error, Result};
use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4};
use std::os::fd::{AsRawFd, OwnedFd, RawFd};

use io_uring::{IoUring, opcode, squeue, types};
use rustix::net::{SocketAddrAny, SocketType};
use rustix::process::{Resource, Rlimit, WaitOptions, setrlimit, wait};

use crate::send::{self, PAYLOAD, socket};

/// Where [`leave_socket`] puts its socket.
const INHERITED: RawFd = 77;

fn checked(result: impl TryInto<i64>) -> Result<i64> {
    result
        .try_into()
        .ok()
        .filter(|&value| value >= 0)
        .ok_or_else(Error::last_os_error)
}

pub fn io_uring_tcp(to: SocketAddr) -> Result<()> {
    let (socket, address) = (
        socket(to, SocketType::STREAM, None)?,
        SocketAddrAny::from(to),
    );
    let entry = opcode::Connect::new(
        types::Fd(socket.as_raw_fd()),
        address.as_ptr().cast(),
        address.addr_len(),
    );
    // SAFETY: the address outlives the call.
    unsafe { complete(&entry.build()) }
}

pub fn io_uring_udp(to: SocketAddr) -> Result<()> {
    let (socket, address) = (
        socket(to, SocketType::DGRAM, None)?,
        SocketAddrAny::from(to),
    );
    let mut data = payload();
    let mut message = message_of(&mut data);
    message.msg_name = address.as_ptr().cast_mut().cast();
    message.msg_namelen = address.addr_len();
    let entry = opcode::SendMsg::new(types::Fd(socket.as_raw_fd()), &raw const message);
    // SAFETY: the message and all that it points to outlive the call.
    unsafe { complete(&entry.build()) }
}

/// Runs one operation in a kernel worker, not in our own system call.
///
/// # Safety
/// Whatever `entry` points to must stay valid until this returns.
unsafe fn complete(entry: &squeue::Entry) -> Result<()> {
    let mut ring = IoUring::new(1)?;
    // SAFETY: the caller's promise.
    unsafe {
        ring.submission()
            .push(&entry.clone().flags(squeue::Flags::ASYNC))
    }
    .map_err(Error::other)?;
    ring.submit_and_wait(1)?;
    match ring
        .completion()
        .next()
        .map_or(-libc::EIO, |done| done.result())
    {
        0.. => Ok(()),
        error => Err(Error::from_raw_os_error(-error)),
    }
}

/// `option` says which IPv6 extension header it is.
pub fn set_extension_header(socket: &OwnedFd, option: i32, header: &[u8]) -> Result<()> {
    let (value, length) = (header.as_ptr().cast(), header.len() as u32);
    // SAFETY: the pointer and length are a slice's.
    checked(unsafe {
        libc::setsockopt(
            socket.as_raw_fd(),
            libc::IPPROTO_IPV6,
            option,
            value,
            length,
        )
    })
    .map(drop)
}

/// Sends on a connected socket with a control message, as QUIC does to mark congestion.
pub fn udp_marked(to: SocketAddr) -> Result<()> {
    #[repr(C)]
    struct Control(libc::cmsghdr, libc::c_int);

    let socket = send::route(to)?;
    let (cmsg_level, cmsg_type) = match to.ip().to_canonical().is_ipv4() {
        true => (libc::IPPROTO_IP, libc::IP_TOS),
        false => (libc::IPPROTO_IPV6, libc::IPV6_TCLASS),
    };
    let cmsg_len = size_of::<libc::cmsghdr>() + size_of::<libc::c_int>();
    let mut control = Control(
        libc::cmsghdr {
            cmsg_len,
            cmsg_level,
            cmsg_type,
        },
        2,
    );
    let mut data = payload();
    let mut message = message_of(&mut data);
    (message.msg_control, message.msg_controllen) =
        ((&raw mut control).cast(), size_of::<Control>());
    // SAFETY: the message and all that it points to outlive the call.
    checked(unsafe { libc::sendmsg(socket.as_raw_fd(), &raw const message, 0) }).map(drop)
}

fn payload() -> libc::iovec {
    libc::iovec {
        iov_base: PAYLOAD.as_ptr().cast_mut().cast(),
        iov_len: PAYLOAD.len(),
    }
}

fn message_of(data: &mut libc::iovec) -> libc::msghdr {
    // SAFETY: all zeros is an empty message.
    let mut message: libc::msghdr = unsafe { std::mem::zeroed() };
    (message.msg_iov, message.msg_iovlen) = (data, 1);
    message
}

/// Opens a UDP socket that stays open across `exec`.
pub fn leave_socket() -> Result<()> {
    let socket = socket((Ipv4Addr::UNSPECIFIED, 0).into(), SocketType::DGRAM, None)?;
    // SAFETY: nothing in this process owns that descriptor.
    checked(unsafe { libc::dup2(socket.as_raw_fd(), INHERITED) }).map(drop)
}

pub fn udp_inherited(to: SocketAddr) -> Result<()> {
    let (data, address) = (PAYLOAD.as_ptr().cast(), SocketAddrAny::from(to));
    // SAFETY: both buffers are valid for their lengths, and a closed descriptor is only an error.
    checked(unsafe {
        libc::sendto(
            INHERITED,
            data,
            PAYLOAD.len(),
            0,
            address.as_ptr().cast(),
            address.addr_len(),
        )
    })
    .map(drop)
}

/// Connects from a child that is born in another cgroup.
pub fn tcp_from(cgroup: &str, to: SocketAddr) -> Result<()> {
    const CLONE_INTO_CGROUP: u64 = 1 << 33;
    let cgroup = File::open(cgroup)?;
    // `struct clone_args`, of which we set `flags`, `exit_signal` and `cgroup`.
    let mut arguments = [0_u64; 11];
    arguments[0] = CLONE_INTO_CGROUP;
    arguments[4] = libc::SIGCHLD as u64;
    arguments[10] = cgroup.as_raw_fd() as u64;
    // SAFETY: this acts as fork does, and the child makes only system calls.
    if checked(unsafe {
        libc::syscall(
            libc::SYS_clone3,
            &raw const arguments,
            size_of_val(&arguments),
        )
    })? == 0
    {
        let errno =
            send::tcp(to).map_or_else(|error| error.raw_os_error().unwrap_or(libc::EIO), |()| 0);
        // SAFETY: it only ends the process.
        unsafe { libc::_exit(errno) }
    }
    match wait(WaitOptions::empty())?.and_then(|(_, status)| status.exit_status()) {
        Some(0) => Ok(()),
        errno => Err(Error::from_raw_os_error(errno.unwrap_or(libc::EIO))),
    }
}

/// # Safety
/// `attributes` must be a `union bpf_attr` for `command`, with valid pointers.
unsafe fn bpf(command: u32, attributes: &mut [u32]) -> Result<i64> {
    // SAFETY: the caller's promise.
    checked(unsafe {
        libc::syscall(
            libc::SYS_bpf,
            command,
            attributes.as_mut_ptr(),
            size_of_val(attributes),
        )
    })
}

/// Asks for the id of any BPF map, the first step to changing one.
pub fn find_bpf_map() -> Result<()> {
    const MAP_GET_NEXT_ID: u32 = 12;
    // SAFETY: the command takes no pointers.
    unsafe { bpf(MAP_GET_NEXT_ID, &mut [0; 3]) }.map(drop)
}

/// Attaches programs to `cgroup` that turn the destination `from` into `to`, as a service mesh's
/// do. They run after those of its descendants, and go when the cgroup goes.
pub fn rewrite(cgroup: &str, from: Ipv4Addr, to: SocketAddrV4) -> Result<()> {
    const PROG_LOAD: u32 = 5;
    const PROG_ATTACH: u32 = 8;
    const TYPE_SOCK_ADDR: u32 = 18;
    const CONNECT4_AND_SENDMSG4: [u32; 2] = [10, 14];
    const ALLOW_MULTI: u32 = 2;

    let instruction = |code: u64, registers: u64, offset: u64, value: u32| {
        code | registers << 8 | offset << 16 | u64::from(value) << 32
    };
    let program = [
        instruction(0x61, 0x12, 4, 0), // w2 = context.user_ip4
        instruction(0x56, 0x02, 4, from.to_bits().to_be()), // if w2 != from, skip four
        instruction(0xb4, 0x02, 0, to.ip().to_bits().to_be()),
        instruction(0x63, 0x21, 4, 0), // context.user_ip4 = w2
        instruction(0xb4, 0x02, 0, to.port().to_be().into()),
        instruction(0x63, 0x21, 24, 0), // context.user_port = w2
        instruction(0xb7, 0x00, 0, 1),  // allow
        instruction(0x95, 0x00, 0, 0),
    ];
    // Before Linux 5.11, a program counts against its user's locked memory.
    let unlimited = Rlimit {
        current: None,
        maximum: None,
    };
    let _ = setrlimit(Resource::Memlock, unlimited);
    let halves = |address: usize| [address as u32, (address >> 32) as u32];
    let cgroup = File::open(cgroup)?;
    for hook in CONNECT4_AND_SENDMSG4 {
        let mut load = [0; 18];
        load[..2].copy_from_slice(&[TYPE_SOCK_ADDR, program.len() as u32]);
        load[2..4].copy_from_slice(&halves(program.as_ptr().expose_provenance()));
        load[4..6].copy_from_slice(&halves(c"MIT".as_ptr().expose_provenance()));
        load[17] = hook;
        // SAFETY: the program and its licence outlive the call.
        let loaded = unsafe { bpf(PROG_LOAD, &mut load) }?;
        // SAFETY: the command takes no pointers.
        unsafe {
            bpf(
                PROG_ATTACH,
                &mut [cgroup.as_raw_fd() as u32, loaded as u32, hook, ALLOW_MULTI],
            )
        }?;
    }
    Ok(())
}
