//! The command line.

use clap::builder::BoolishValueParser;
use clap::{Arg, ArgAction, CommandFactory, FromArgMatches};

use crate::{commands, mcp, node, serve};

const EXIT_STATUS: &str = "\
Exit status: 0 done, 1 failed, 2 wrong usage, 3 refused by the rules, 4 no kernel guard to be had.
Content goes to standard output, and all else to standard error.";

/// The commands that are configured from a unit file or a manifest.
const SERVERS: [&str; 3] = ["mcp", "serve", "node"];

/// A web fetch tool for LLM agents that the kernel keeps off private networks
#[derive(clap::Parser)]
#[command(name = "fetch-guard", version, after_help = EXIT_STATUS, max_term_width = 100)]
pub enum Command {
    /// Fetch a page or document under the guard, and print its text
    #[command(
        after_help = "Example: sudo fetch-guard fetch https://example.com/manual --find 'retry limit'"
    )]
    Fetch(commands::fetch::Args),
    /// Judge URLs, names or IP addresses without connecting to them
    #[command(after_help = "Example: fetch-guard check example.com 10.0.0.1 http://0x7f.1/")]
    Check(commands::check::Args),
    /// Convert a local file to text
    #[command(after_help = "Example: fetch-guard extract report.pdf --outline")]
    Extract(commands::extract::Args),
    /// Run any program under the guard
    #[command(after_help = "Example: sudo fetch-guard run -- python3 agent.py")]
    Run(commands::run::Args),
    /// Serve MCP over standard input and output, in place of mcp-server-fetch
    Mcp(mcp::Args),
    /// Serve MCP, the REST API and the forward proxy
    #[command(
        after_help = "Example: sudo fetch-guard serve --listen 127.0.0.1:8080 --proxy-listen 127.0.0.1:3128"
    )]
    Serve(serve::Args),
    /// Guard the pods on this Kubernetes node that have the label fetch-guard/guard=true
    Node(node::Args),
    /// Block until this pod is guarded, as its first init container
    Wait(commands::wait::Args),
    /// Say whether this host can run the guard, prove it, and name the fix for each miss
    Doctor(commands::doctor::Args),
    /// Write the manual pages and shell completions
    #[command(hide = true)]
    Manual(commands::manual::Args),
    #[command(hide = true, name = commands::resolve::NAME)]
    Resolve(commands::resolve::Args),
}

impl Command {
    pub fn prints_json(&self) -> bool {
        match self {
            Self::Fetch(args) => args.view.json,
            Self::Extract(args) => args.view.json,
            Self::Check(args) => args.json,
            Self::Doctor(args) => args.json,
            _ => false,
        }
    }
}

pub fn definition() -> clap::Command {
    SERVERS.iter().fold(Command::command(), |command, server| {
        command.mut_subcommand(server, |server| server.mut_args(with_variable))
    })
}

pub fn parse() -> Command {
    Command::from_arg_matches(&definition().get_matches()).unwrap_or_else(|error| error.exit())
}

/// Lets `FETCH_GUARD_SOME_OPTION` stand for `--some-option`. An empty variable counts as unset.
fn with_variable(option: Arg) -> Arg {
    let Some(long) = option.get_long() else {
        return option;
    };
    let name = format!("FETCH_GUARD_{}", long.to_uppercase().replace('-', "_"));
    if std::env::var_os(&name).is_some_and(|value| value.is_empty()) {
        return option.env(None);
    }
    let option = option.env(name).hide_env_values(true);
    match option.get_action() {
        ArgAction::SetTrue => option.value_parser(BoolishValueParser::new()),
        _ => option,
    }
}

#[test]
fn the_definition_is_consistent() {
    definition().debug_assert();
}
