//! The socket between the supervisor and the process that it launched.
//!
//! The guarded process is not trusted, so no request can widen the rules or name another file than
//! the operator did. The socket closes on `exec`, so another program never has it.

use std::io::{self, Read, Write};
use std::os::unix::net::UnixStream;
use std::sync::Mutex;
use std::time::Duration;

use nix::sys::socket::{AddressFamily, SockFlag, SockType, socketpair};

/// A request's first byte: deny inside the NAT64 prefix that follows.
pub const NAT64: u8 = b'n';
/// List the upstream proxy's addresses.
pub const PROXY: u8 = b'p';
/// List the number of denials for each reason.
pub const DENIALS: u8 = b'd';
/// Take the policy file's networks anew.
pub const RELOADED: u8 = b'r';
/// Read from an operator's file. An offset of eight bytes and a path follow.
pub const READ: u8 = b'f';
/// A reply is an error number, or zero and up to this many bytes.
pub(crate) const MAX_REPLY: usize = 64 << 10;

static SUPERVISOR: Mutex<Option<UnixStream>> = Mutex::new(None);

/// Each write is one message.
pub(crate) fn pair() -> io::Result<(UnixStream, UnixStream)> {
    let (a, b) = socketpair(
        AddressFamily::Unix,
        SockType::SeqPacket,
        None,
        SockFlag::SOCK_CLOEXEC,
    )?;
    Ok((a.into(), b.into()))
}

/// The child's end, until the guard stands.
pub(crate) struct Handshake(Option<UnixStream>);

impl Handshake {
    pub fn new(socket: UnixStream) -> Self {
        Self(Some(socket))
    }

    /// Tells the supervisor whether there are ids to map, and waits for it to release us.
    pub fn finish(mut self, in_user_namespace: bool) -> io::Result<()> {
        let mut socket = self.0.take().expect("only this takes it");
        socket.write_all(&[in_user_namespace.into()])?;
        socket.read_exact(&mut [0])?;
        socket.set_read_timeout(Some(Duration::from_secs(10)))?;
        *SUPERVISOR.lock().expect("no update panics") = Some(socket);
        Ok(())
    }
}

/// A child that fails waits too. A supervisor that also fails kills it here, so only one reports an error.
impl Drop for Handshake {
    fn drop(&mut self) {
        if let Some(socket) = &mut self.0 {
            let _ = socket
                .write_all(&[0])
                .and_then(|()| socket.read_exact(&mut [0]));
        }
    }
}

/// Returns the reply, or `None` if this process has no supervisor.
pub fn ask(request: u8, argument: &[u8]) -> Option<io::Result<Vec<u8>>> {
    let mut supervisor = SUPERVISOR.lock().expect("no update panics");
    let (socket, mut reply) = (supervisor.as_mut()?, vec![0; 1 + MAX_REPLY]);
    let sent = socket.write_all(&[&[request], argument].concat());
    Some(match sent.and_then(|()| socket.read(&mut reply)) {
        Ok(length @ 1..) if reply[0] == 0 => Ok(reply[1..length].into()),
        Ok(1..) => Err(io::Error::from_raw_os_error(reply[0].into())),
        // A late reply must not pass for the next one's.
        _ => supervisor
            .take()
            .map(|_| Err(io::Error::other("the supervisor does not answer")))?,
    })
}
