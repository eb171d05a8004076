use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

use fetch_guard_agent::guard::{self, Launch, User};

use crate::failure::{Failure, Outcome, usage};
use crate::options::{AddressOptions, PolicyOptions};
use crate::{logging, lookups, sudo, terminal};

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
    rules: PolicyOptions,
}

pub fn run(args: Args) -> Outcome {
    args.rules.addresses.validate()?;
    if args.rules.has_name_rules() {
        return Err(usage(
            "`run` cannot keep a program to domains, ports or a policy file, by an option or by a FETCH_GUARD_ variable. \
             Send its requests through `fetch-guard serve --proxy-listen`, which can.",
        ));
    }
    if args.proxy_url.is_some() {
        return Err(usage(
            "`run` takes no --proxy-url: the program could ask the proxy for any address, and so go round the guard.",
        ));
    }
    logging::for_a_person(false, false);
    let user = args
        .user
        .or_else(User::sudo_caller)
        .unwrap_or_else(User::nobody);
    let mut command = Command::new(&args.command[0]);
    command.args(&args.command[1..]);
    // Only a user's own programs are looked for where that user would look.
    if User::sudo_caller().is_some_and(|caller| caller.uid() == user.uid()) {
        command.envs(sudo::callers_path().map(|path| ("PATH", path)));
    }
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
    } = args.rules.addresses;
    let launch = Launch {
        user,
        deny,
        nat64: lookups::nat64_prefixes(),
        system_nameservers: dns_server.is_empty(),
        nameservers: dns_server,
        ends_with_supervisor: false,
        ..Launch::default()
    };
    guard::enter(launch, || ()).map_err(|cause| {
        let advice = "Run it as root, for example with sudo; `fetch-guard doctor` says what this host lacks.";
        Failure::NoGuard(format!("{cause}. {advice}"))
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
