//! Who is calling.

use std::fmt;
use std::net::IpAddr;
use std::sync::Arc;

/// The unit of policy, of fair shares and of isolation: callers share no snapshot, parser or connection to the proxy's sites.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Caller {
    /// The one caller of a command, or of a program that links the library.
    #[default]
    Local,
    /// A client over TCP.
    Address(IpAddr),
    /// A user of the host socket.
    User(u32),
    /// A caller of the policy file, or one that a program names.
    Named(Arc<str>),
}

impl Caller {
    /// Names come from the operator, so there are few enough of them for a metric's label.
    pub fn name(&self) -> Option<&Arc<str>> {
        match self {
            Self::Named(name) => Some(name),
            _ => None,
        }
    }
}

impl<T: AsRef<str>> From<T> for Caller {
    fn from(name: T) -> Self {
        match name.as_ref() {
            "" => Self::Local,
            name => Self::Named(name.into()),
        }
    }
}

impl fmt::Display for Caller {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Local => Ok(()),
            Self::Address(address) => address.fmt(formatter),
            Self::User(uid) => write!(formatter, "uid:{uid}"),
            Self::Named(name) => formatter.write_str(name),
        }
    }
}
