//! The command line.

use clap::builder::BoolishValueParser;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, CommandFactory, FromArgMatches};

use crate::{commands, lookups};

const EXIT_STATUS: &str = "\
Exit status: 0 done, 1 failed, 2 wrong usage, 3 refused by the rules, 4 no kernel guard to be had.
Content goes to standard output, and all else to standard error.";

/// The commands that are configured from a unit file or a manifest.
const SERVERS: [&str; 3] = ["mcp", "serve", "node"];

/// Those that read a variable for each option that they share with the servers.
const OTHERS: [&str; 3] = ["fetch", "check", "run"];
/// A rule from a variable adds to those on the command line, and is never dropped for them.
const ADDED_UP: [&str; 2] = ["deny", "block_domain"];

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
    Mcp(commands::mcp::Args),
    /// Serve MCP, the REST API and the forward proxy
    #[command(
        after_help = "Example: sudo fetch-guard serve --listen 127.0.0.1:8080 --proxy-listen 127.0.0.1:3128"
    )]
    Serve(commands::serve::Args),
    /// Guard the pods on this Kubernetes node that have the label fetch-guard/guard=true
    Node(commands::node::Args),
    /// Block until this pod is guarded, as its first init container
    Wait(commands::wait::Args),
    /// Say whether this host can run the guard, prove it, and name the fix for each miss
    Doctor(commands::doctor::Args),
    /// Write the manual pages and shell completions
    #[command(hide = true)]
    Manual(commands::manual::Args),
    #[command(hide = true, name = lookups::COMMAND)]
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
    let command = Command::command();
    let mcp = command.find_subcommand("mcp").expect("it is defined");
    let shared: Vec<_> = mcp
        .get_arguments()
        .map(|option| option.get_id().clone())
        .collect();
    let if_shared = |option: Arg| {
        if shared.contains(option.get_id()) {
            with_variable(option)
        } else {
            option
        }
    };
    let command = (SERVERS.iter()).fold(command, |command, name| {
        command.mut_subcommand(name, |server| server.mut_args(with_variable))
    });
    (OTHERS.iter()).fold(command, |command, name| {
        command.mut_subcommand(name, |other| other.mut_args(if_shared))
    })
}

pub fn parse() -> Command {
    let mut arguments: Vec<_> = std::env::args_os().collect();
    let mut matches = definition().get_matches_from(&arguments);
    let given = matches
        .subcommand()
        .map(|(_, given)| given.clone())
        .unwrap_or_default();
    for name in ADDED_UP {
        let is_given = given.try_contains_id(name).is_ok()
            && given.value_source(name) == Some(ValueSource::CommandLine);
        if let Some(more) =
            std::env::var_os(variable(name)).filter(|more| is_given && !more.is_empty())
        {
            arguments.splice(2..2, [format!("--{}", name.replace('_', "-")).into(), more]);
            matches = definition().get_matches_from(&arguments);
        }
    }
    Command::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
}

fn variable(option: &str) -> String {
    format!("FETCH_GUARD_{}", option.to_uppercase().replace('-', "_"))
}

/// Lets `FETCH_GUARD_SOME_OPTION` stand for `--some-option`. An empty variable counts as unset.
fn with_variable(option: Arg) -> Arg {
    let Some(long) = option.get_long() else {
        return option;
    };
    let name = variable(long);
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
