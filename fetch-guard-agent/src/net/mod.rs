//! Names, certificates and connections.

mod dial;
mod dns;
mod hosts_file;
mod race;
mod resolv_conf;
mod tls;
mod upstream;
mod watched_file;

pub use dial::Dialer;
pub(crate) use dial::{ADDRESS_HEAD_START, connection_failed, proxy_variable_hint};
pub use dns::Resolver;
pub(crate) use race::race;
pub use resolv_conf::ResolvConf;
pub use tls::Roots;
pub use upstream::{ProxyUrl, UpstreamProxy};
