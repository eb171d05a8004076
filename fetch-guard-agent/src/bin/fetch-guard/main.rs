//! The `fetch-guard` command. Its front ends hold no policy: that is all in the library.

mod cli;
mod commands;
mod failure;
mod fetcher;
mod logging;
mod lookups;
mod options;
mod startup;
mod sudo;
mod terminal;

use std::process::ExitCode;

use fetch_guard_agent::{Allocator, ParserProgram};
use fetch_guard_egress::Setting;

use cli::Command;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

fn main() -> ExitCode {
    Setting::spell_with(|name| format!("--{}", name.replace('_', "-")));
    let parsers = ParserProgram::this_executable();
    let command = cli::parse();
    let json = command.prints_json();
    let outcome = match command {
        Command::Fetch(args) => commands::fetch::run(args, parsers),
        Command::Check(args) => commands::check::run(args),
        Command::Extract(args) => commands::extract::run(args, parsers),
        Command::Run(args) => commands::run::run(args),
        Command::Mcp(args) => commands::mcp::run(args, parsers),
        Command::Serve(args) => commands::serve::run(args, parsers),
        Command::Node(args) => commands::node::run(args),
        Command::Wait(args) => commands::wait::run(args),
        Command::Doctor(args) => commands::doctor::run(args, parsers),
        Command::Manual(args) => commands::manual::run(args, cli::definition()),
        Command::Resolve(args) => commands::resolve::run(args),
    };
    logging::flush();
    outcome.unwrap_or_else(|error| {
        let error = failure::report(error);
        if json {
            let _ = terminal::print_json(&serde_json::json!({ "error": error }));
        }
        terminal::say(&error.message);
        failure::exit_code(error.kind)
    })
}
