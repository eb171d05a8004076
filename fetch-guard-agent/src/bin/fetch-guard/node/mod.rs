//! The node agent: puts the kernel guard on each labelled pod of this Kubernetes node.
//!
//! A pod's cgroup owns its programs, so they stand while the agent is down and go with the pod.

mod api;
mod cgroups;
mod guards;

use std::net::SocketAddr;
use std::process::ExitCode;
use std::time::Duration;

use fetch_guard_agent::guard::{GuardError, Programs, Rules};
use fetch_guard_agent::net::ResolvConf;
use fetch_guard_agent::policy::HostNetworks;
use fetch_guard_agent::{ErrorKind, FetchError};
use ipnet::IpNet;
use tokio::net::TcpListener;
use tokio::time::{MissedTickBehavior, interval, sleep};

use crate::options::AddressOptions;
use crate::{Outcome, could_not, logging, serve, startup};

use cgroups::PodTree;
use guards::Guards;

/// How often denials are reported, the node's addresses are read, and ended pods are let go.
const TICK: Duration = Duration::from_secs(1);
/// How often to look for the cgroup of a pod that the kubelet has yet to start.
const HURRIED_TICK: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub struct Args {
    /// This node's name in the cluster
    #[arg(long, value_name = "NAME")]
    node_name: String,
    /// Once ready, accept and at once close TCP connections here, for the kubelet's probes
    #[arg(long, value_name = "ADDR")]
    probe_listen: Option<SocketAddr>,
    #[command(flatten)]
    addresses: AddressOptions,
}

pub fn run(args: Args) -> Outcome {
    logging::for_a_server();
    args.addresses.validate()?;
    if !nix::unistd::geteuid().is_root() {
        return Err(cannot_guard(GuardError::NotRoot));
    }
    // A node that cannot guard says so now, and not when its first pod comes.
    Programs::load(&Rules::default()).map_err(cannot_guard)?;
    let tree = PodTree::claim().map_err(cannot_guard)?;
    logging::move_to_background();
    startup::raise_descriptor_limit();
    startup::block_on(async {
        tokio::select! {
            () = serve::stop_signal()? => tracing::info!("stopped; guarded pods stay guarded"),
            failure = guard_pods(&args, tree) => failure?,
        }
        Ok(ExitCode::SUCCESS)
    })
}

async fn guard_pods(args: &Args, tree: PodTree) -> Result<(), FetchError> {
    let mut host = HostNetworks::watch().map_err(could_not("read this node's addresses"))?;
    let mut resolv_conf = ResolvConf::read();
    let mut cluster = api::Cluster::watch(&args.node_name).await?;
    let mut guards = Guards::new(tree);
    let mut ready = false;
    let mut tick = interval(TICK);
    tick.set_missed_tick_behavior(MissedTickBehavior::Delay);

    loop {
        host.refresh();
        resolv_conf.refresh();
        let listed = cluster.node_addresses().into_iter().map(IpNet::from);
        let rules = Rules {
            deny: args.addresses.deny.clone(),
            host: host.networks().iter().copied().chain(listed).collect(),
            nameservers: match &args.addresses.dns_server[..] {
                [] => resolv_conf.nameservers().collect(),
                given => given.to_vec(),
            },
            proxy: Vec::new(),
        };
        let some_have_no_cgroup = guards.reconcile(&cluster.pods(), &rules);
        if !std::mem::replace(&mut ready, true) {
            if let Some(address) = args.probe_listen {
                answer_probes(address).await?;
            }
            tracing::info!(node = args.node_name, nameservers = ?rules.nameservers, "ready");
        }
        tokio::select! {
            () = cluster.changed() => {}
            () = sleep(HURRIED_TICK), if some_have_no_cgroup => {}
            _ = tick.tick() => guards.report_denials(),
        }
    }
}

/// It reads nothing from a connection, because this process is root.
async fn answer_probes(address: SocketAddr) -> Result<(), FetchError> {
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

fn cannot_guard(cause: impl std::fmt::Display) -> FetchError {
    FetchError::new(
        ErrorKind::NoGuard,
        format!(
            "Cannot guard pods: {cause}. `fetch-guard node` runs as root in a privileged container, on a node with cgroup v2."
        ),
    )
}
