//! Asking the nameservers, in order.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, UdpSocket};
use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use fetch_guard_kernel::ResolvConf;
use futures_util::future::{Either, select};
use hickory_resolver::TokioResolver;
use hickory_resolver::config::{NameServerConfig, ResolveHosts, ResolverConfig};
use hickory_resolver::net::NetError;
use hickory_resolver::net::runtime::TokioRuntimeProvider;
use hickory_resolver::proto::rr::{Name, RecordType};

use super::race::race;
use crate::error::FetchError;
use crate::supervisor;

/// How long one family's addresses wait for the other's. Some nameservers never answer for AAAA,
/// and an address that never arrived is never dialled.
const SECOND_FAMILY_WAIT: Duration = Duration::from_secs(2);
/// How long a nameserver has before the next one is asked too.
const NAMESERVER_HEAD_START: Duration = Duration::from_secs(1);
/// How long a guard that we cannot ask, such as that of `run`, may take to open a new nameserver.
const OPENING_WAIT: Duration = Duration::from_secs(2);

pub(super) struct Nameservers {
    chosen: Vec<IpAddr>,
    /// The clients are made on first use, and again when the file changes, which is timed.
    state: Mutex<(ResolvConf, Option<Clients>, Option<Instant>)>,
}

/// One for each nameserver, in order. Given several, hickory asks two at once and takes the faster,
/// which defeats a filtering or a company's nameserver that is listed first.
type Clients = Arc<[TokioResolver]>;

#[derive(Clone, Default)]
pub(super) struct Answer {
    pub addresses: Vec<IpAddr>,
    /// When the first of them expires.
    pub expires: Option<Instant>,
}

impl Nameservers {
    /// With none `chosen`, it follows `/etc/resolv.conf`.
    pub fn new(chosen: Vec<IpAddr>) -> Self {
        Self {
            chosen,
            state: Mutex::new((ResolvConf::read(), None, None)),
        }
    }

    pub fn addresses(&self) -> Vec<IpAddr> {
        self.in_use(&self.state.lock().expect("no update panics").0)
    }

    fn in_use(&self, file: &ResolvConf) -> Vec<IpAddr> {
        match self.chosen.is_empty() {
            true => file.nameservers().collect(),
            false => self.chosen.clone(),
        }
    }

    pub async fn ask(
        &self,
        name: &Name,
        failed: impl Fn(NetError) -> FetchError,
    ) -> Result<Answer, FetchError> {
        let (clients, changed) = self.clients().map_err(&failed)?;
        while changed.is_some_and(|when| when.elapsed() < OPENING_WAIT)
            && self.addresses().into_iter().any(is_shut)
        {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        let places: Vec<_> = (0..clients.len()).collect();
        let attempt = async |place: usize| ask(&clients[place], name).await.map_err(&failed);
        Ok(race(&places, NAMESERVER_HEAD_START, attempt).await?.0)
    }

    fn clients(&self) -> Result<(Clients, Option<Instant>), NetError> {
        let (file, clients, changed) = &mut *self.state.lock().expect("no update panics");
        if file.refresh() {
            supervisor::catch_up();
            *changed = Some(Instant::now());
        } else if let Some(clients) = clients {
            return Ok((clients.clone(), *changed));
        }
        let system = &file.config;
        // Entries such as systemd's `~.` are no domains, and cost only themselves.
        let domain = |name: &String| {
            Name::from_str_relaxed(name)
                .ok()
                .filter(|_| self.chosen.is_empty())
        };
        let own_domain = system.get_system_domain().as_ref().and_then(domain);
        let search: Vec<_> = system
            .get_last_search_or_domain()
            .filter_map(domain)
            .collect();
        let client = |address| {
            let nameserver = vec![NameServerConfig::udp_and_tcp(address)];
            let config = ResolverConfig::from_parts(own_domain.clone(), search.clone(), nameserver);
            let mut builder =
                TokioResolver::builder_with_config(config, TokioRuntimeProvider::default());
            let options = builder.options_mut();
            (options.ndots, options.attempts) = (system.ndots as usize, system.attempts as usize);
            (options.timeout, options.edns0) =
                (Duration::from_secs(system.timeout.into()), system.edns0);
            (options.cache_size, options.use_hosts_file) = (0, ResolveHosts::Never);
            builder.build()
        };
        let made = self
            .in_use(file)
            .into_iter()
            .map(client)
            .collect::<Result<_, _>>()?;
        Ok((clients.insert(made).clone(), *changed))
    }
}

/// Whether the kernel guard bars `nameserver`. A UDP `connect` sends nothing.
fn is_shut(nameserver: IpAddr) -> bool {
    let any: IpAddr = match nameserver {
        IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
        IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
    };
    let connected = UdpSocket::bind((any, 0)).and_then(|socket| socket.connect((nameserver, 53)));
    connected.is_err_and(|error| error.raw_os_error() == Some(libc::EPERM))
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

/// IPv6 first and then by turns (RFC 8305), so that a dead family costs one delay.
pub(super) fn alternate_families(addresses: Vec<IpAddr>) -> Vec<IpAddr> {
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
