use std::path::Path;
use std::process::ExitCode;

use fetch_guard_agent::guard::{self, GuardError, Launch};
use fetch_guard_agent::net::ResolvConf;
use fetch_guard_agent::service::{DEFAULT_SOCKET, HostService};
use fetch_guard_agent::{Enforcement, ErrorKind, ParserProgram, Parsers};

use crate::failure::{Outcome, exit_code};
use crate::{logging, startup, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// Print the findings as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(serde::Serialize)]
struct Finding {
    name: &'static str,
    ok: bool,
    detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<&'static str>,
}

impl Finding {
    fn new(name: &'static str, result: Result<String, String>, fix: &'static str) -> Self {
        let ok = result.is_ok();
        Self {
            name,
            ok,
            detail: result.unwrap_or_else(|detail| detail),
            fix: (!ok).then_some(fix),
        }
    }
}

pub fn run(args: Args, parsers: ParserProgram) -> Outcome {
    logging::for_a_person(false, false);
    let mut findings = vec![cgroup(), nameservers()];
    // From here on this is the guarded child, if there can be one.
    let guard = guard::enter(
        Launch {
            diagnostics: true,
            ..Launch::default()
        },
        || (),
    );
    let _ = startup::leave_root(&guard::User::nobody());
    let (guard, sandbox) = startup::block_on(async {
        Ok((
            kernel_guard(guard).await,
            Parsers::new(parsers).self_test().await,
        ))
    })?;
    let status = match (guard.ok, &sandbox) {
        (false, _) => exit_code(ErrorKind::NoGuard),
        (true, Err(error)) => exit_code(error.kind),
        (true, Ok(())) => ExitCode::SUCCESS,
    };
    let ok = guard.ok && sandbox.is_ok();
    let sandbox = sandbox
        .map(|()| "a parser can open no file and no socket".into())
        .map_err(|error| error.message);
    findings.insert(0, kernel(guard.ok));
    findings.extend([
        guard,
        Finding::new(
            "parser sandbox",
            sandbox,
            "use a kernel with seccomp filters, mount /proc, and let everyone execute this binary",
        ),
    ]);

    if args.json {
        terminal::print_json(&serde_json::json!({ "ok": ok, "checks": findings }))?;
        return Ok(status);
    }
    for Finding {
        name,
        ok,
        detail,
        fix,
    } in findings
    {
        let fix = fix
            .map(|fix| format!("      fix: {fix}\n"))
            .unwrap_or_default();
        terminal::print(&format!(
            "{}  {name}: {detail}\n{fix}",
            if ok { "ok  " } else { "MISS" }
        ))?;
    }
    Ok(status)
}

/// Any kernel that passes the self-test will do.
fn kernel(guard_works: bool) -> Finding {
    let release = std::fs::read_to_string("/proc/sys/kernel/osrelease").unwrap_or_default();
    let version: Vec<u32> = release
        .split(['.', '-'])
        .map_while(|part| part.parse().ok())
        .collect();
    let detail = format!("Linux {}", release.trim());
    Finding::new(
        "kernel",
        if guard_works || version >= vec![5, 15] {
            Ok(detail)
        } else {
            Err(detail)
        },
        "upgrade to Linux 5.15 or later",
    )
}

fn cgroup() -> Finding {
    let found = guard::cgroup_mounts().and_then(|mounts| {
        mounts
            .into_iter()
            .find(|mount| mount.unified)
            .ok_or(GuardError::NoCgroup2)
    });
    let found = found
        .map(|mount| format!("mounted at {}", mount.path.display()))
        .map_err(|error| error.to_string());
    Finding::new(
        "cgroup v2",
        found,
        "mount it, for example: mount -t cgroup2 cgroup2 /sys/fs/cgroup/unified",
    )
}

/// A line that is passed over is worth knowing of, and stops nothing.
fn nameservers() -> Finding {
    let file = ResolvConf::read();
    let addresses: Vec<_> = file
        .nameservers()
        .map(|address| address.to_string())
        .collect();
    let mut detail = format!("nameservers {}", addresses.join(", "));
    for problem in &file.problems {
        detail += &format!(
            "; passed over in /etc/resolv.conf: {}",
            problem.escape_debug()
        );
    }
    Finding::new("DNS", Ok(detail), "")
}

async fn kernel_guard(entered: Result<(), GuardError>) -> Finding {
    let (result, fix) = match entered {
        Ok(()) => (Ok("the programs loaded, and the self-test got EPERM for loopback, private and link-local addresses".into()), ""),
        Err(GuardError::NotRoot) if guard::self_test().is_ok() => (Ok("this process is already guarded: the self-test got EPERM".into()), ""),
        Err(GuardError::NotRoot) => (host_service().await, "run it as root with sudo, or install the host service and join the fetch-guard group"),
        Err(error) => (
            Err(error.to_string()),
            "give it real root (in a container: privileged), a writable cgroup v2 mount, and a kernel with CONFIG_CGROUP_BPF",
        ),
    };
    Finding::new("kernel guard", result, fix)
}

async fn host_service() -> Result<String, String> {
    let service = HostService::find(Path::new(DEFAULT_SOCKET));
    let service = service.map_err(|error| {
        format!("not root, and the host service at {DEFAULT_SOCKET} is out of reach: {error}")
    })?;
    match service.readiness().await.map_err(|error| error.message)? {
        status if status.enforcement == Enforcement::Userspace => {
            Err("the host service runs with --userspace-only".into())
        }
        status if status.ready => Ok(format!(
            "the host service passed its self-test (enforcement: {})",
            status.enforcement
        )),
        _ => Err("the host service is not ready".into()),
    }
}
