//! The options that commands share, and what they come to.

use std::net::{IpAddr, SocketAddr};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use fetch_guard_agent::net::{ProxyUrl, Roots};
use fetch_guard_agent::policy::{Domain, PolicyFile};
use fetch_guard_agent::{Caller, Config, FetchArgs, Restrictions};
use fetch_guard_kernel::rules::parse_network;
use fetch_guard_server::OperatorFiles;
use ipnet::IpNet;

use crate::failure::usage;
use crate::sudo;

/// What the kernel enforces.
#[derive(clap::Args)]
#[command(next_help_heading = "Address rules")]
pub struct AddressOptions {
    /// Deny this network too, such as a public-looking VPC range (repeatable)
    #[arg(long, value_name = "CIDR", value_delimiter = ',', value_parser = parse_network)]
    pub deny: Vec<IpNet>,
    /// Use this nameserver, on port 53, in place of those in /etc/resolv.conf (repeatable)
    #[arg(long, value_name = "IP", value_delimiter = ',', value_parser = nameserver)]
    pub dns_server: Vec<IpAddr>,
    #[arg(long, hide = true)]
    allow_private_ips: bool,
}

impl AddressOptions {
    pub fn validate(&self) -> Result<()> {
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
    /// Connect only to this port (repeatable)
    #[arg(long, value_name = "PORT", value_delimiter = ',', value_parser = clap::value_parser!(u16).range(1..))]
    allow_port: Vec<u16>,
    /// Also keep to the rules in this TOML file, for all callers and for each
    #[arg(long, value_name = "FILE")]
    pub policy: Option<PathBuf>,
}

impl PolicyOptions {
    /// Whether there is a rule that goes by more than addresses.
    pub fn has_name_rules(&self) -> bool {
        self.policy.is_some()
            || !(self.allow_domain.is_empty()
                && self.block_domain.is_empty()
                && self.allow_port.is_empty())
    }

    pub fn config(&self, limits: &LimitOptions) -> Result<Config> {
        self.addresses.validate()?;
        let restrictions = Restrictions {
            deny: self.addresses.deny.clone(),
            allow_domains: self.allow_domain.clone(),
            block_domains: self.block_domain.clone(),
            allow_ports: self.allow_port.clone(),
            ..limits.restrictions()
        };
        Ok(Config {
            restrictions,
            policy: self
                .policy
                .as_deref()
                .map(PolicyFile::read)
                .transpose()?
                .unwrap_or_default()
                .into(),
            dns_servers: self.addresses.dns_server.clone(),
            ..Config::default()
        })
    }
}

/// The caller that the policy names for whoever started this command.
pub fn local_caller(config: &Config) -> Caller {
    let (uid, groups) = sudo::invoking_user();
    config
        .policy
        .caller_for_user(uid, &groups)
        .unwrap_or_default()
}

#[derive(clap::Args, Default)]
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
    pub policy: PolicyOptions,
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
    /// Log the values in a URL's query and fragment, which may be secrets, and not only their names
    #[arg(long, help_heading = "Requests")]
    pub log_query_values: bool,
}

impl FetchOptions {
    /// Everything but the proxy, whose name has yet to be resolved.
    pub fn config(&self) -> Result<Config> {
        let mut config = self.policy.config(&self.limits)?;
        config.restrictions.max_per_site = self.max_per_site;
        config.roots = Roots::with_files(&self.ca_file)?;
        Ok(Config {
            user_agent: self.user_agent.clone(),
            ignore_robots_txt: self.ignore_robots_txt,
            ..config
        })
    }

    pub fn files(&self) -> OperatorFiles {
        OperatorFiles {
            policy: self.policy.policy.clone(),
            token: None,
            authorities: self.ca_file.clone(),
        }
    }

    pub fn proxy_url(&self) -> Result<Option<ProxyUrl>> {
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
            ("--log-query-values", self.log_query_values),
        ];
        options
            .into_iter()
            .find_map(|(name, given)| given.then_some(name))
    }
}

/// What a server may take.
#[derive(clap::Args)]
pub struct MemoryOptions {
    /// The most that all our processes take together, such as 512M or 4G [default: what fits the cgroup's limit, up to 2G]
    #[arg(long, value_name = "BYTES", value_parser = memory, help_heading = "Limits")]
    pub max_memory: Option<usize>,
}

/// A command does one job, which the memory must not hold to less than `--max-bytes` does.
pub fn memory_of_one_call() -> Option<usize> {
    Some(fetch_guard_sandbox::default_memory(8 << 30))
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

fn memory(text: &str) -> Result<usize, &'static str> {
    let text = text.trim().trim_end_matches(['i', 'B']);
    let number = text.trim_end_matches(['K', 'M', 'G']);
    let shift = ["", "K", "M", "G"]
        .iter()
        .position(|&unit| unit == &text[number.len()..]);
    let bytes = number
        .parse::<usize>()
        .ok()
        .zip(shift)
        .and_then(|(number, shift)| number.checked_mul(1 << (10 * shift)));
    bytes
        .filter(|&bytes| bytes >= fetch_guard_sandbox::MIN_MEMORY)
        .ok_or("expected bytes, or a whole number with K, M or G; at least 128M")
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
