use std::net::IpAddr;
use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use futures_util::future::{Either, select};
use hickory_resolver::TokioResolver;
use hickory_resolver::config::{NameServerConfig, ResolveHosts, ResolverConfig};
use hickory_resolver::net::NetError;
use hickory_resolver::net::runtime::TokioRuntimeProvider;
use hickory_resolver::proto::rr::{Name, RecordType};

use super::hosts_file::HostsFile;
use super::{ResolvConf, proxy_variable_hint, race};
use crate::cache::Cache;
use crate::error::{ErrorKind, FetchDenial, FetchError};

/// How long one family's addresses wait for the other's. Some nameservers never answer for AAAA,
/// and an address that never arrived is never dialled.
const SECOND_FAMILY_WAIT: Duration = Duration::from_secs(2);
/// How long a nameserver has before the next one is asked too.
const NAMESERVER_HEAD_START: Duration = Duration::from_secs(1);
const MOST_KNOWN_ADDRESSES: usize = 8192;
const LONGEST_TTL: Duration = Duration::from_secs(60);

/// Looks up both address families.
pub struct Resolver {
    chosen: Vec<IpAddr>,
    /// The clients are made on first use, and again when the file changes.
    state: Mutex<(ResolvConf, Option<Clients>)>,
    hosts: Mutex<HostsFile>,
    /// hickory's cache is off. It keeps answers for up to a day, and yet forgets that a name has no
    /// AAAA unless the answer has an SOA, which forwarders leave out.
    known: Cache<String, Answer>,
}

/// One for each nameserver, in order. Given several, hickory asks two at once and takes the faster,
/// which defeats a filtering or a company's nameserver that is listed first.
type Clients = Arc<[TokioResolver]>;

#[derive(Clone, Default)]
struct Answer {
    addresses: Vec<IpAddr>,
    /// When the first of them expires.
    expires: Option<Instant>,
}

impl Resolver {
    /// With no `nameservers`, it follows `/etc/resolv.conf`.
    pub fn new(nameservers: Vec<IpAddr>) -> Self {
        Self {
            chosen: nameservers,
            state: Mutex::new((ResolvConf::read(), None)),
            hosts: Mutex::new(HostsFile::new()),
            known: Cache::new(MOST_KNOWN_ADDRESSES, LONGEST_TTL),
        }
    }

    pub(crate) fn nameservers(&self) -> Vec<IpAddr> {
        match self.chosen.as_slice() {
            [] => self
                .state
                .lock()
                .expect("no update panics")
                .0
                .nameservers()
                .collect(),
            chosen => chosen.to_vec(),
        }
    }

    /// The addresses of a URL's host. Search domains, which lead to internal names, do not apply.
    pub(crate) async fn lookup(&self, host: &str) -> Result<Vec<IpAddr>, FetchError> {
        let key = host.to_owned();
        if let Some(known) = self
            .known
            .get(&key)
            .filter(|known| known.expires > Some(Instant::now()))
        {
            return Ok(known.addresses);
        }
        let mut name = parse(host)?;
        name.set_fqdn(true);
        // Boxed, so that a call that finds its answer here does not carry room for a lookup.
        let answer = Box::pin(self.lookup_name(host, name)).await?;
        self.known
            .insert(key, answer.clone(), answer.addresses.len());
        Ok(answer.addresses)
    }

    /// The addresses of a host that the operator named. Search domains apply.
    pub async fn lookup_local(&self, host: &str) -> Result<Vec<IpAddr>, FetchError> {
        Ok(self.lookup_name(host, parse(host)?).await?.addresses)
    }

    async fn lookup_name(&self, host: &str, name: Name) -> Result<Answer, FetchError> {
        let pinned = (self.hosts.lock().expect("no update panics")).addresses_of(&name);
        if !pinned.is_empty() {
            return Ok(Answer {
                addresses: alternate_families(pinned),
                expires: None,
            });
        }
        let failed = |error: NetError| {
            FetchError::new(
                ErrorKind::DnsFailed,
                format!(
                    "the DNS lookup of {host} failed: {error}{}",
                    proxy_variable_hint()
                ),
            )
        };
        let clients = self.clients().map_err(failed)?;
        let places: Vec<_> = (0..clients.len()).collect();
        let attempt = async |place: usize| ask(&clients[place], &name).await.map_err(failed);
        let (answer, _) = race(&places, NAMESERVER_HEAD_START, attempt).await?;
        if answer.addresses.is_empty() {
            let mut error = FetchError::from(FetchDenial::Unresolvable { host: host.into() });
            error.message += proxy_variable_hint();
            return Err(error);
        }
        Ok(answer)
    }

    fn clients(&self) -> Result<Clients, NetError> {
        let (file, clients) = &mut *self.state.lock().expect("no update panics");
        if !file.refresh()
            && let Some(clients) = clients
        {
            return Ok(clients.clone());
        }
        let (nameservers, domain, search) = match self.chosen.as_slice() {
            [] => (
                file.nameservers().collect(),
                file.config.domain(),
                file.config.search(),
            ),
            chosen => (chosen.to_vec(), None, &[][..]),
        };
        let mut options = file.options.clone();
        (options.cache_size, options.use_hosts_file) = (0, ResolveHosts::Never);
        let client = |address| {
            let nameserver = vec![NameServerConfig::udp_and_tcp(address)];
            let config = ResolverConfig::from_parts(domain.cloned(), search.to_vec(), nameserver);
            TokioResolver::builder_with_config(config, TokioRuntimeProvider::default())
                .with_options(options.clone())
                .build()
        };
        let made = nameservers
            .into_iter()
            .map(client)
            .collect::<Result<_, _>>()?;
        Ok(clients.insert(made).clone())
    }
}

/// Both families from one nameserver. An empty answer means that the name has no address.
async fn ask(client: &TokioResolver, name: &Name) -> Result<Answer, NetError> {
    let family = async |kind| match client.lookup(name.clone(), kind).await {
        Ok(found) => Ok(Answer {
            addresses: found
                .answers()
                .iter()
                .filter_map(|record| record.data.ip_addr())
                .collect(),
            expires: Some(found.valid_until()),
        }),
        Err(error) if error.is_no_records_found() => Ok(Answer::default()),
        Err(error) => Err(error),
    };
    let (ipv4, ipv6) = (pin!(family(RecordType::A)), pin!(family(RecordType::AAAA)));
    let (Either::Left((first, second)) | Either::Right((first, second))) = select(ipv4, ipv6).await;
    let second = match &first {
        Ok(answer) if !answer.addresses.is_empty() => {
            tokio::time::timeout(SECOND_FAMILY_WAIT, second)
                .await
                .unwrap_or(Err(NetError::Timeout))
        }
        _ => second.await,
    };
    let answers = || [&first, &second].into_iter().flatten();
    let addresses: Vec<_> = answers()
        .flat_map(|answer| answer.addresses.iter().copied())
        .collect();
    if addresses.is_empty() {
        return first.and(second);
    }
    Ok(Answer {
        addresses: alternate_families(addresses),
        expires: answers().filter_map(|answer| answer.expires).min(),
    })
}

/// Label by label, since a URL's host may hold characters that a zone file would escape.
fn parse(host: &str) -> Result<Name, FetchDenial> {
    let relative = host.strip_suffix('.');
    let name = Name::from_labels(relative.unwrap_or(host).split('.').map(str::as_bytes));
    let mut name = name.map_err(|_| FetchDenial::Unresolvable { host: host.into() })?;
    name.set_fqdn(relative.is_some());
    Ok(name)
}

/// IPv6 first and then by turns (RFC 8305), so that a dead family costs one delay.
fn alternate_families(addresses: Vec<IpAddr>) -> Vec<IpAddr> {
    let mut seen = [0, 0];
    let mut turn = |address: IpAddr| {
        let seen = &mut seen[usize::from(address.is_ipv4())];
        *seen += 1;
        (*seen, address.is_ipv4(), address)
    };
    let mut turns: Vec<_> = addresses.into_iter().map(&mut turn).collect();
    turns.sort_unstable();
    turns.into_iter().map(|(.., address)| address).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn families_take_turns() {
        let parse = |list: &str| {
            list.split(' ')
                .map(|address| address.parse().unwrap())
                .collect::<Vec<IpAddr>>()
        };
        assert_eq!(
            alternate_families(parse("11.0.0.3 11.0.0.2 11.0.0.1 2a00::2 2a00::1")),
            parse("2a00::2 11.0.0.3 2a00::1 11.0.0.2 11.0.0.1")
        );
    }
}
