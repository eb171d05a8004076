//! The node agent: puts the kernel guard on each labelled pod of this Kubernetes node.
//!
//! A pod's cgroup owns its programs, so they stand while the agent is down and go with the pod.

mod api;
mod cgroups;
mod error;
mod guards;

use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use fetch_guard_kernel::{HostNetworks, Programs, ResolvConf, Rules};
use ipnet::{IpNet, Ipv6Net};
use tokio::net::TcpListener;
use tokio::time::{MissedTickBehavior, interval, sleep};

use cgroups::PodTree;
pub use error::NodeError;
use error::{cannot_guard, could_not};
use guards::Guards;

/// How often denials are reported, the node's addresses are read, and ended pods are let go.
const TICK: Duration = Duration::from_secs(1);
/// How often to look for the cgroup of a pod that the kubelet has yet to start.
const HURRIED_TICK: Duration = Duration::from_millis(100);

/// How to guard a node's pods.
pub struct Settings {
    /// This node's name in the cluster.
    pub node_name: String,
    /// Where to accept the kubelet's probes, once ready.
    pub probe_listen: Option<SocketAddr>,
    /// Networks to deny on top of the compiled-in ranges and the node's own.
    pub deny: Vec<IpNet>,
    /// Opened in place of those in `/etc/resolv.conf`.
    pub dns_servers: Vec<IpAddr>,
    /// The network's own NAT64 prefixes.
    pub nat64: Vec<Ipv6Net>,
}

/// The one agent of this node.
pub struct Agent(PodTree);

impl Agent {
    /// Waits for any other agent to stop. A node that cannot guard says so now, and not when its first pod comes.
    pub fn claim() -> Result<Self, NodeError> {
        Programs::load(&Rules::default()).map_err(cannot_guard)?;
        PodTree::claim().map(Self).map_err(cannot_guard)
    }

    /// Guards pods for as long as it is polled.
    pub async fn run(self, settings: &Settings) -> Result<(), NodeError> {
        guard_pods(settings, self.0).await
    }
}

async fn guard_pods(settings: &Settings, tree: PodTree) -> Result<(), NodeError> {
    let mut host = HostNetworks::watch().map_err(could_not("read this node's addresses"))?;
    let mut resolv_conf = ResolvConf::read();
    let mut cluster = api::Cluster::watch(&settings.node_name).await?;
    let mut guards = Guards::new(tree);
    let mut ready = false;
    let mut tick = interval(TICK);
    tick.set_missed_tick_behavior(MissedTickBehavior::Delay);

    loop {
        host.refresh();
        resolv_conf.refresh();
        let listed = cluster.node_addresses().into_iter().map(IpNet::from);
        let rules = Rules {
            deny: settings.deny.clone(),
            host: host.networks().iter().copied().chain(listed).collect(),
            nameservers: match &settings.dns_servers[..] {
                [] => resolv_conf.nameservers().collect(),
                given => given.to_vec(),
            },
            nat64: settings.nat64.clone(),
            proxy: Vec::new(),
        };
        let some_have_no_cgroup = guards.reconcile(&cluster.pods(), &rules);
        if !std::mem::replace(&mut ready, true) {
            if let Some(address) = settings.probe_listen {
                answer_probes(address).await?;
            }
            tracing::info!(node = settings.node_name, nameservers = ?rules.nameservers, "ready");
        }
        tokio::select! {
            () = cluster.changed() => {}
            () = sleep(HURRIED_TICK), if some_have_no_cgroup => {}
            _ = tick.tick() => guards.report_denials(),
        }
    }
}

/// It reads nothing from a connection, because this process is root.
async fn answer_probes(address: SocketAddr) -> Result<(), NodeError> {
    let listener = TcpListener::bind(address)
        .await
        .map_err(could_not(format!("listen on {address}")))?;
    tokio::spawn(async move {
        loop {
            if listener.accept().await.is_err() {
                sleep(TICK).await;
            }
        }
    });
    Ok(())
}
