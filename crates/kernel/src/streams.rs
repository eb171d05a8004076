//! The standard streams that guarded code inherits.

use std::io::{self, IsTerminal};
use std::os::fd::{AsFd, AsRawFd};

use nix::sys::socket::{AddressFamily, SockaddrLike, SockaddrStorage, getsockname};
use nix::sys::stat::{Mode, fchmod, fstat};
use nix::sys::statfs::fstatfs;

use crate::user::User;

const PIPEFS_MAGIC: i64 = 0x5049_5045;

/// A network socket keeps its first cgroup, and can be connected anew.
pub(crate) fn refuse_network_sockets() -> io::Result<()> {
    let is_network = |fd| {
        let family = getsockname::<SockaddrStorage>(fd).map(|address| address.family());
        family.is_ok_and(|family| family != Some(AddressFamily::Unix))
    };
    match (0..=io::stderr().as_raw_fd()).any(is_network) {
        true => Err(io::Error::other(
            "one is a network socket, which would stay outside the guard; put a pipe between",
        )),
        false => Ok(()),
    }
}

/// `/dev/stderr` and its like open the stream anew, which its owner alone may do.
pub(crate) fn let_reopen(user: &User) {
    let (stdin, stdout, stderr) = (io::stdin(), io::stdout(), io::stderr());
    for (stream, access) in [
        (stdin.as_fd(), Mode::S_IROTH),
        (stdout.as_fd(), Mode::S_IWOTH),
        (stderr.as_fd(), Mode::S_IWOTH),
    ] {
        let Ok(file) = fstat(stream) else { continue };
        if fstatfs(stream).is_ok_and(|system| system.filesystem_type().0 == PIPEFS_MAGIC) {
            // A pipe has no name, so only those who hold it gain by this.
            let _ = fchmod(stream, Mode::from_bits_truncate(file.st_mode) | access);
        } else if stream.is_terminal() && file.st_uid == 0 && is_pseudo_terminal(file.st_rdev) {
            // sudo gives root a new terminal, at which its caller sits.
            let caller = User::sudo_caller().map(|caller| caller.uid());
            let _ =
                std::os::unix::fs::fchown(stream, caller.filter(|&uid| uid == user.uid()), None);
        }
    }
}

fn is_pseudo_terminal(device: libc::dev_t) -> bool {
    (136..=143).contains(&libc::major(device))
}
