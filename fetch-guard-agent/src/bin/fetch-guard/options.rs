//! The options that commands share, and what they come to.

use std::net::{IpAddr, SocketAddr};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use fetch_guard_agent::net::{ProxyUrl, Roots};
use fetch_guard_agent::policy::Domain;
use fetch_guard_agent::{Config, FetchArgs, FetchError, Restrictions};
use ipnet::IpNet;

use crate::usage;

/// What the kernel enforces.
#[derive(clap::Args)]
#[command(next_help_heading = "Address rules")]
pub struct AddressOptions {
    /// Deny this network too, such as a public-looking VPC range (repeatable)
    #[arg(long, value_name = "CIDR", value_delimiter = ',', value_parser = network)]
    pub deny: Vec<IpNet>,
    /// Use this nameserver, on port 53, in place of those in /etc/resolv.conf (repeatable)
    #[arg(long, value_name = "IP", value_delimiter = ',', value_parser = nameserver)]
    pub dns_server: Vec<IpAddr>,
    #[arg(long, hide = true)]
    allow_private_ips: bool,
}

impl AddressOptions {
    pub fn validate(&self) -> Result<(), FetchError> {
        if self.allow_private_ips {
            return Err(usage(
                "There is no --allow-private-ips. A model picks the URL and a page can steer the model, so the address rules are \
                 compiled in and nothing widens them. Reach an internal site with a separate tool made for that site.",
            ));
        }
        Ok(())
    }
}

/// What decides whether a URL is refused.
#[derive(clap::Args)]
pub struct PolicyOptions {
    #[command(flatten)]
    pub addresses: AddressOptions,
    /// Fetch only from this domain and its subdomains, on every hop (repeatable)
    #[arg(long, value_name = "DOMAIN", value_delimiter = ',')]
    allow_domain: Vec<Domain>,
    /// Never fetch from this domain or its subdomains (repeatable)
    #[arg(long, value_name = "DOMAIN", value_delimiter = ',')]
    block_domain: Vec<Domain>,
}

impl PolicyOptions {
    pub fn config(&self, limits: &LimitOptions) -> Result<Config, FetchError> {
        self.addresses.validate()?;
        let restrictions = Restrictions {
            deny: self.addresses.deny.clone(),
            allow_domains: self.allow_domain.clone(),
            block_domains: self.block_domain.clone(),
            ..limits.restrictions()
        };
        Ok(Config {
            restrictions,
            dns_servers: self.addresses.dns_server.clone(),
            ..Config::default()
        })
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitOptions {
    /// Time for a whole call, all hops and parsing [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Size of a body, after decompression [default: 67108864]
    #[arg(long, value_name = "BYTES", value_parser = clap::value_parser!(u32).range(1..=fetch_guard_extract::wire::MAX_FRAME as i64))]
    max_bytes: Option<u32>,
}

impl LimitOptions {
    pub fn restrictions(&self) -> Restrictions {
        Restrictions {
            timeout: self.timeout,
            max_bytes: self.max_bytes.map(|bytes| bytes as usize),
            ..Restrictions::default()
        }
    }
}

/// Everything that a command which fetches takes.
#[derive(clap::Args)]
pub struct FetchOptions {
    #[command(flatten)]
    policy: PolicyOptions,
    /// Go on without the kernel guard; only this process then checks addresses
    #[arg(long)]
    pub userspace_only: bool,
    #[command(flatten)]
    limits: LimitOptions,
    /// Requests to one host at a time [default: 32]
    #[arg(long, value_name = "N")]
    max_per_site: Option<NonZeroUsize>,
    /// Also trust the certificate authorities in this PEM file (repeatable)
    #[arg(long, value_name = "FILE", help_heading = "Requests")]
    ca_file: Vec<PathBuf>,
    /// Send this User-Agent
    #[arg(long, value_name = "TEXT", help_heading = "Requests")]
    user_agent: Option<String>,
    /// Do not read or obey robots.txt
    #[arg(long, help_heading = "Requests")]
    ignore_robots_txt: bool,
    /// Tunnel through this http:// or socks5:// proxy, to addresses that were checked here
    // Parsed later, because clap would repeat a bad value, password and all.
    #[arg(long, value_name = "URL", help_heading = "Requests")]
    proxy_url: Option<String>,
}

impl FetchOptions {
    /// Everything but the proxy, whose name has yet to be resolved.
    pub fn config(&self) -> Result<Config, FetchError> {
        let mut config = self.policy.config(&self.limits)?;
        config.restrictions.max_per_site = self.max_per_site;
        config.roots = Roots::with_files(&self.ca_file)?;
        Ok(Config {
            user_agent: self.user_agent.clone(),
            ignore_robots_txt: self.ignore_robots_txt,
            ..config
        })
    }

    pub fn proxy_url(&self) -> Result<Option<ProxyUrl>, FetchError> {
        self.proxy_url
            .as_deref()
            .map(str::parse)
            .transpose()
            .map_err(|problem| usage(format!("--proxy-url is not valid: {problem}")))
    }

    /// An option that was given and does something other than narrow.
    pub fn first_that_does_not_narrow(&self) -> Option<&'static str> {
        let options = [
            ("--ca-file", !self.ca_file.is_empty()),
            ("--dns-server", !self.policy.addresses.dns_server.is_empty()),
            ("--user-agent", self.user_agent.is_some()),
            ("--ignore-robots-txt", self.ignore_robots_txt),
            ("--proxy-url", self.proxy_url.is_some()),
            ("--userspace-only", self.userspace_only),
        ];
        options
            .into_iter()
            .find_map(|(name, given)| given.then_some(name))
    }
}

/// Which part of a text to print.
#[derive(clap::Args)]
pub struct ViewOptions {
    /// Print at most this many characters [default: all]
    #[arg(long, value_name = "N")]
    max_length: Option<NonZeroUsize>,
    /// Start at this character
    #[arg(long, value_name = "N", default_value_t = 0)]
    start_index: usize,
    /// Print text as served, without converting HTML
    #[arg(long)]
    raw: bool,
    /// Print the passages that best match these words
    #[arg(long, value_name = "WORDS", conflicts_with = "outline")]
    find: Option<String>,
    /// Print the headings, each with its start index and size
    #[arg(long)]
    outline: bool,
    /// Convert the whole page, not just its main content
    #[arg(long)]
    full_page: bool,
    /// Print the result, or the error, as JSON
    #[arg(long)]
    pub json: bool,
}

impl ViewOptions {
    pub fn args(&self, url: String) -> FetchArgs {
        let &Self {
            start_index,
            raw,
            outline,
            full_page,
            ..
        } = self;
        let max_length = self.max_length.map_or(usize::MAX, NonZeroUsize::get);
        FetchArgs {
            url,
            max_length,
            start_index,
            raw,
            find: self.find.clone(),
            outline,
            full_page,
        }
    }
}

fn network(text: &str) -> Result<IpNet, &'static str> {
    let text = text.trim();
    text.parse()
        .or_else(|_| text.parse::<IpAddr>().map(IpNet::from))
        .map_err(|_| "expected a network such as 198.41.0.0/16, or an address")
}

/// Any other port would make this a switch that opens a private service.
fn nameserver(text: &str) -> Result<IpAddr, &'static str> {
    let with_port = text
        .trim()
        .parse::<SocketAddr>()
        .ok()
        .filter(|socket| socket.port() == 53)
        .map(|socket| socket.ip());
    with_port
        .or(text.trim().parse().ok())
        .ok_or("expected an IP address; the port is always 53")
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text
        .parse::<f64>()
        .ok()
        .filter(|seconds| *seconds > 0.0 && *seconds <= 86_400.0);
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("expected seconds, above 0 and at most 86400")
}
