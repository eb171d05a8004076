//! The `fetch-guard` command. Its front ends hold no policy: that is all in the library.

mod cli;
mod commands;
mod fetcher;
mod logging;
mod mcp;
mod node;
mod options;
mod serve;
mod startup;
mod terminal;
mod tool;
mod verdict;

use std::process::ExitCode;

use fetch_guard_agent::{ErrorKind, FetchError, ParserProgram};

use cli::Command;

/// What a command comes to: its exit status, or an error to report.
type Outcome = Result<ExitCode, FetchError>;

fn main() -> ExitCode {
    let parsers = ParserProgram::this_executable();
    let command = cli::parse();
    let json = command.prints_json();
    let outcome = match command {
        Command::Fetch(args) => commands::fetch::run(args, parsers),
        Command::Check(args) => commands::check::run(args),
        Command::Extract(args) => commands::extract::run(args, parsers),
        Command::Run(args) => commands::run::run(args),
        Command::Mcp(args) => mcp::run(args, parsers),
        Command::Serve(args) => serve::run(args, parsers),
        Command::Node(args) => node::run(args),
        Command::Wait(args) => commands::wait::run(args),
        Command::Doctor(args) => commands::doctor::run(args, parsers),
        Command::Manual(args) => commands::manual::run(args),
        Command::Resolve(args) => commands::resolve::run(args),
    };
    logging::flush();
    outcome.unwrap_or_else(|error| {
        if json {
            let _ = terminal::print_json(&serde_json::json!({ "error": error }));
        }
        terminal::say(&error.message);
        exit_code(error.kind)
    })
}

fn exit_code(kind: ErrorKind) -> ExitCode {
    ExitCode::from(match kind {
        ErrorKind::InvalidArguments | ErrorKind::InvalidUrl => 2,
        ErrorKind::NoGuard => 4,
        _ if kind.is_refusal() => 3,
        _ => 1,
    })
}

fn usage(message: impl Into<String>) -> FetchError {
    FetchError::new(ErrorKind::InvalidArguments, message)
}

/// Names a failure on this host, in words that follow "Could not".
fn could_not<E: std::fmt::Display>(what: impl std::fmt::Display) -> impl FnOnce(E) -> FetchError {
    move |error| FetchError::new(ErrorKind::Local, format!("Could not {what}: {error}"))
}
