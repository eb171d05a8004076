//! The long-running service: MCP and REST over HTTP, the host socket, and the forward proxy.

use std::net::SocketAddr;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Context;
use fetch_guard_agent::{Config, ParserProgram};
use fetch_guard_egress::proxy::start_runtimes;
use fetch_guard_server::{Access, Addresses, Limits, Listeners, OperatorFiles, serve};

use crate::failure::Outcome;
use crate::options::{FetchOptions, MemoryOptions, seconds};
use crate::{logging, startup};

#[derive(clap::Args)]
pub struct Args {
    /// Serve MCP, REST, health and metrics here (repeatable) [default, with no other listener: 127.0.0.1:8080]
    #[arg(long, value_name = "ADDR", value_delimiter = ',')]
    listen: Vec<SocketAddr>,
    /// Serve the forward proxy here (repeatable)
    #[arg(long, value_name = "ADDR", value_delimiter = ',')]
    proxy_listen: Vec<SocketAddr>,
    /// Serve this host's users on this unix socket
    #[arg(long, value_name = "PATH")]
    socket: Option<PathBuf>,
    /// The group that may use the socket [default: fetch-guard, if it exists]
    #[arg(long, value_name = "GROUP")]
    socket_group: Option<String>,
    /// Require the bearer token in this file; a token is needed to listen beyond loopback
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,
    /// Accept this name in the Host header (repeatable)
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    allow_host: Vec<String>,
    /// Accept requests from web pages of this origin (repeatable)
    #[arg(long, value_name = "ORIGIN", value_delimiter = ',', value_parser = Access::origin)]
    allow_origin: Vec<String>,
    /// Calls and tunnels in hand at once; any more get 503
    #[arg(long, value_name = "N", default_value = "2048")]
    max_calls: NonZeroUsize,
    /// Close a proxied connection after this long without a byte
    #[arg(long, value_name = "SECONDS", default_value = "300", value_parser = seconds)]
    proxy_idle_timeout: Duration,
    #[command(flatten)]
    options: FetchOptions,
    #[command(flatten)]
    memory: MemoryOptions,
}

pub fn run(args: Args, parsers: ParserProgram) -> Outcome {
    logging::for_a_server(args.options.log_query_values);
    let mut addresses = Addresses {
        api: args.listen,
        proxy: args.proxy_listen,
        socket: args.socket,
        socket_group: args.socket_group,
    };
    if addresses.api.is_empty() && addresses.proxy.is_empty() && addresses.socket.is_none() {
        addresses.api.push(([127, 0, 0, 1], 8080).into());
    }
    let files = OperatorFiles {
        token: args.token_file,
        ..args.options.files()
    };
    let mut config = Config {
        max_memory: args.memory.max_memory,
        ..args.options.config()?
    };
    let access = Access::new(
        [&addresses.api[..], &addresses.proxy].concat(),
        &args.allow_host,
        args.allow_origin,
    );
    access.accept(&config.policy, files.read_token()?)?;

    let listeners = startup::guarded(&args.options, &mut config, &files, true, || {
        Listeners::bind(&addresses)
    })??;
    logging::move_to_background();
    startup::raise_descriptor_limit();
    let runtimes = match addresses.proxy.is_empty() {
        true => Vec::new(),
        false => start_runtimes().context("Could not start the proxy's threads")?,
    };
    let limits = Limits {
        max_calls: args.max_calls.get(),
        proxy_idle_timeout: args.proxy_idle_timeout,
    };
    startup::block_on_runtime(tokio::runtime::Builder::new_multi_thread(), async {
        let (stop, roots) = (startup::stop_signal()?, config.roots.clone());
        let client = startup::client(config, parsers)?;
        client.parsers().self_test().await?;
        let served = serve(
            client,
            (listeners, access),
            limits,
            (files, roots),
            &runtimes,
            stop,
        );
        served.await.context("Could not listen")?;
        Ok(ExitCode::SUCCESS)
    })
}
