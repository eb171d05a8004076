//! The node agent of a Kubernetes cluster.

use std::net::SocketAddr;
use std::process::ExitCode;

use fetch_guard_agent::guard::GuardError;
use fetch_guard_node::{Agent, NodeError, Settings};

use crate::failure::Outcome;
use crate::options::AddressOptions;
use crate::{logging, lookups, startup};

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
    logging::for_a_server(false);
    args.addresses.validate()?;
    if !nix::unistd::geteuid().is_root() {
        return Err(NodeError::CannotGuard(GuardError::NotRoot.to_string()).into());
    }
    let agent = Agent::claim()?;
    let settings = Settings {
        node_name: args.node_name,
        probe_listen: args.probe_listen,
        deny: args.addresses.deny,
        dns_servers: args.addresses.dns_server,
        nat64: lookups::nat64_prefixes(),
    };
    logging::move_to_background();
    startup::raise_descriptor_limit();
    startup::block_on(async {
        tokio::select! {
            () = startup::stop_signal()? => tracing::info!("stopped; guarded pods stay guarded"),
            failure = agent.run(&settings) => failure?,
        }
        Ok(ExitCode::SUCCESS)
    })
}
