//! The other side of [`lookups`](crate::lookups), without privilege.

use std::net::{IpAddr, SocketAddr};
use std::process::ExitCode;
use std::time::Duration;

use fetch_guard_agent::guard::User;
use fetch_guard_agent::net::Resolver;

use crate::failure::Outcome;
use crate::{startup, terminal};

/// The resolver does not keep these answers, so this is how soon a move is followed.
const INTERVAL: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    lookup: Lookup,
}

#[derive(clap::Subcommand)]
enum Lookup {
    Proxy {
        host: String,
        port: u16,
        nameservers: Vec<IpAddr>,
    },
    Nat64,
}

pub fn run(args: Args) -> Outcome {
    startup::leave_root(&User::nobody())?;
    startup::block_on(async {
        let Lookup::Proxy {
            host,
            port,
            nameservers,
        } = args.lookup
        else {
            print_line(Resolver::new(Vec::new()).discover_nat64().await)?;
            return Ok(ExitCode::SUCCESS);
        };
        std::thread::spawn(|| {
            let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
            std::process::exit(0)
        });
        let resolver = Resolver::new(nameservers);
        loop {
            let found = resolver.lookup_local(&host).await.unwrap_or_default();
            print_line(
                found
                    .into_iter()
                    .take(16)
                    .map(|address| SocketAddr::new(address, port)),
            )?;
            tokio::time::sleep(INTERVAL).await;
        }
    })
}

fn print_line(words: impl IntoIterator<Item: ToString>) -> anyhow::Result<()> {
    let words: Vec<_> = words.into_iter().map(|word| word.to_string()).collect();
    terminal::print(&(words.join(" ") + "\n"))
}
