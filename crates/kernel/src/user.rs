use std::ffi::CString;
use std::io;
use std::path::PathBuf;

use nix::unistd::{self, Gid, Uid};
use rustix::thread::CapabilitySet;

use crate::capabilities;

const NOBODY: u32 = 65_534;

/// Who guarded code runs as. Never root, which can leave a cgroup without any capability.
#[derive(Clone, Debug)]
pub struct User {
    uid: Uid,
    gid: Gid,
    groups: Vec<Gid>,
    /// The name and home folder, if the user has an account.
    pub account: Option<(String, PathBuf)>,
}

impl User {
    /// The user that owns nothing.
    pub fn nobody() -> Self {
        let account = Some(("nobody".into(), "/nonexistent".into()));
        Self {
            uid: NOBODY.into(),
            gid: NOBODY.into(),
            groups: Vec::new(),
            account,
        }
    }

    /// The user who called sudo, unless that was root.
    pub fn sudo_caller() -> Option<Self> {
        std::env::var("SUDO_UID").ok()?.parse().ok()
    }

    /// The same user, with one more group.
    pub fn in_group(mut self, gid: u32) -> Self {
        self.groups.push(gid.into());
        self
    }

    /// The user's number.
    pub fn uid(&self) -> u32 {
        self.uid.as_raw()
    }

    /// The numbers of the user's groups.
    pub fn groups(&self) -> impl Iterator<Item = u32> {
        self.groups
            .iter()
            .chain([&self.gid])
            .map(|gid| gid.as_raw())
    }

    /// Gives up root for good. Call it while the process has one thread.
    pub fn assume(&self) -> io::Result<()> {
        capabilities::empty_bounding_set();
        unistd::setgroups(&self.groups)?;
        unistd::setresgid(self.gid, self.gid, self.gid)?;
        unistd::setresuid(self.uid, self.uid, self.uid)?;
        // Leaving uid 0 clears the sets as a rule, but inherited secure bits can turn that off.
        capabilities::keep_only(CapabilitySet::empty())?;
        Ok(nix::sys::prctl::set_no_new_privs()?)
    }
}

impl std::str::FromStr for User {
    type Err = String;

    /// Reads a name or a uid, with an optional `:` and group.
    fn from_str(text: &str) -> Result<Self, String> {
        let (name, group) = text
            .split_once(':')
            .map_or((text, None), |(name, group)| (name, Some(group)));
        let number = name.parse().ok().map(Uid::from_raw);
        let account = number
            .map_or_else(|| unistd::User::from_name(name), unistd::User::from_uid)
            .ok()
            .flatten();
        let uid = number
            .or(account.as_ref().map(|account| account.uid))
            .ok_or("there is no such user")?;
        // To `setresuid`, the highest id means "leave it as it is".
        if uid.is_root() || uid.as_raw() == u32::MAX {
            return Err("guarded code never runs as root, which could leave the guard".into());
        }
        let gid = match group {
            Some(group) => group
                .parse()
                .ok()
                .map(Gid::from_raw)
                .or_else(|| Some(unistd::Group::from_name(group).ok()??.gid)),
            None => Some(
                account
                    .as_ref()
                    .map_or(uid.as_raw().into(), |account| account.gid),
            ),
        };
        let gid = gid
            .filter(|gid| gid.as_raw() != u32::MAX)
            .ok_or("there is no such group")?;
        let groups = account.as_ref().and_then(|account| {
            unistd::getgrouplist(&CString::new(account.name.as_str()).ok()?, gid).ok()
        });
        let account = account.map(|account| (account.name, account.dir));
        Ok(Self {
            uid,
            gid,
            groups: groups.unwrap_or_default(),
            account,
        })
    }
}
