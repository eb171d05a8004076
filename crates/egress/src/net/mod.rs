//! Names, certificates and connections. Nothing here knows a policy.

mod dns;
mod hosts_file;
mod nameservers;
mod nat64;
mod p521;
mod race;
mod tcp;
mod tls;
mod upstream;

pub use dns::Resolver;
pub use race::{ADDRESS_HEAD_START, race};
pub(crate) use tcp::connect;
pub use tls::Roots;
pub use upstream::{ProxyUrl, UpstreamProxy};
