use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

use fetch_guard_agent::guard::{self, Launch, User};
use fetch_guard_agent::{ErrorKind, FetchError};

use crate::options::AddressOptions;
use crate::{Outcome, logging, terminal, usage};

#[derive(clap::Args)]
pub struct Args {
    /// Run as this user, never root [default: the user who called sudo, else nobody]
    #[arg(long, value_name = "USER[:GROUP]")]
    user: Option<User>,
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "COMMAND")]
    command: Vec<OsString>,
    #[arg(long, hide = true)]
    proxy_url: Option<String>,
    #[command(flatten)]
    addresses: AddressOptions,
}

pub fn run(args: Args) -> Outcome {
    args.addresses.validate()?;
    if args.proxy_url.is_some() {
        return Err(usage(
            "`run` takes no --proxy-url: the program could ask the proxy for any address, and so go round the guard.",
        ));
    }
    logging::for_a_person(false);
    let user = args
        .user
        .or_else(User::sudo_caller)
        .unwrap_or_else(User::nobody);
    let mut command = Command::new(&args.command[0]);
    command.args(&args.command[1..]);
    match &user.account {
        Some((name, home)) => command
            .env("USER", name)
            .env("LOGNAME", name)
            .env("HOME", home),
        None => command
            .env_remove("USER")
            .env_remove("LOGNAME")
            .env("HOME", "/"),
    };

    let AddressOptions {
        deny, dns_server, ..
    } = args.addresses;
    let launch = Launch {
        user,
        deny,
        nameservers: dns_server,
        ends_with_supervisor: false,
        ..Launch::default()
    };
    guard::enter(launch, || ()).map_err(|cause| {
        let advice = "Run it as root, for example with sudo; `fetch-guard doctor` says what this host lacks.";
        FetchError::new(ErrorKind::NoGuard, format!("There is no kernel guard: {cause}. {advice}"))
    })?;

    let error = command.exec();
    terminal::say(&format!(
        "Could not run {}: {error}",
        args.command[0].display()
    ));
    // As a shell does.
    Ok(ExitCode::from(
        if error.kind() == std::io::ErrorKind::NotFound {
            127
        } else {
            126
        },
    ))
}
