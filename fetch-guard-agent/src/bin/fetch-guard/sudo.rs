//! What sudo hides of the user who called it.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;

use fetch_guard_agent::guard::User;
use nix::unistd::{getgid, getgroups, getppid, getuid};

/// The uid and the groups of whoever started this command, through sudo or not.
pub fn invoking_user() -> (u32, Vec<u32>) {
    if let Some(user) = User::sudo_caller().filter(|_| getuid().is_root()) {
        return (user.uid(), user.groups().collect());
    }
    let groups = getgroups()
        .unwrap_or_default()
        .into_iter()
        .chain([getgid()]);
    (
        getuid().as_raw(),
        groups.map(|group| group.as_raw()).collect(),
    )
}

/// sudo replaces `PATH` with root's, and keeps the one that it was started with.
pub fn callers_path() -> Option<OsString> {
    let parent = format!("/proc/{}", getppid());
    let program = std::fs::metadata(format!("{parent}/exe")).ok()?;
    let is_sudo = std::fs::read_to_string(format!("{parent}/comm"))
        .ok()?
        .starts_with("sudo")
        && program.uid() == 0;
    let environment = std::fs::read(format!("{parent}/environ"))
        .ok()
        .filter(|_| is_sudo)?;
    let arguments = std::fs::read(format!("{parent}/cmdline")).ok()?;
    let path = |words: &[u8]| {
        words
            .split(|&byte| byte == 0)
            .find_map(|word| Some(OsStr::from_bytes(word.strip_prefix(b"PATH=")?).into()))
    };
    // One that was given on purpose has reached us already.
    path(&environment).filter(|_| path(&arguments).is_none())
}
