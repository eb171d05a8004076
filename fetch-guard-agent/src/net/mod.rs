//! Names, certificates and connections.

mod dial;
mod dns;
mod resolv_conf;
mod tls;
mod upstream;

pub use dial::Dialer;
pub(crate) use dial::{connection_failed, proxy_variable_hint, race};
pub use dns::Resolver;
pub use resolv_conf::ResolvConf;
pub use tls::Roots;
pub use upstream::{ProxyUrl, UpstreamProxy};
