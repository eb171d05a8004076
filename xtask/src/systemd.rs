//! `cargo xtask systemd`: the Debian package and its service, in a virtual machine.

use std::fs;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::debian_vm::*;
use crate::shell::step;
use crate::vm::guest::quoted;
use crate::{artifacts, dist};

/// In the fetch-guard group, and allowed to use sudo.
const MEMBER: &str = "member";
const MEMBER_ID: u32 = 1000;
const OUTSIDER: &str = "outsider";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    checks: CheckOptions,
}

pub fn run(args: Args) -> Result<()> {
    let Some(stage) = &args.checks.stage else {
        let (stage, binary) = (Stage::new()?, artifacts::product()?);
        dist::deb::build(&binary, &stage.payload())?;
        dist::tarball(&binary, &stage.payload())?;
        return stage.run_in_lab();
    };
    if !is_powered_on() {
        step("Booting Debian");
        power_on(stage)?;
        await_boot(stage)?;
    }
    let outcome = args.checks.run(
        &[],
        &[
            (
                "install",
                "the package installs, and its service starts",
                &install,
            ),
            (
                "group",
                "a member of the group fetches and uses MCP, and nobody else can",
                &group,
            ),
            (
                "settings",
                "the environment file configures the service",
                &settings,
            ),
            (
                "reload",
                "`systemctl reload` applies the policy file",
                &reload,
            ),
            (
                "delegated",
                "`sudo fetch-guard run` from a user's delegated cgroup cannot be left",
                &delegated,
            ),
            ("purge", "purging leaves only the group", &purge),
            ("tarball", "the tarball's service works too", &tarball),
        ],
    );
    if outcome.is_err() {
        eprintln!("{}", sh("journalctl --no-pager --lines=40")?);
    }
    outcome
}

fn install() -> Result<()> {
    let lab_root = quoted(&fs::read_to_string(LAB_ROOT_CERTIFICATE)?);
    sh(&format!(
        "echo {lab_root} >> /etc/ssl/certs/ca-certificates.crt
        useradd --create-home --uid {MEMBER_ID} {MEMBER}
        useradd --create-home {OUTSIDER}
        echo '{MEMBER} ALL=(ALL) NOPASSWD: ALL' > /etc/sudoers.d/{MEMBER}
        DEBIAN_FRONTEND=noninteractive apt install --yes /lab/fetch-guard_*.deb
        usermod --append --groups fetch-guard {MEMBER}
        systemctl is-enabled fetch-guard
        systemctl is-active fetch-guard
        cd /usr/share
        ls man/man1/fetch-guard.1.gz man/man1/fetch-guard-serve.1.gz
        ls zsh/vendor-completions/_fetch-guard fish/vendor_completions.d/fetch-guard.fish
        bash -c '. bash-completion/completions/fetch-guard && complete -p fetch-guard'"
    ))?;
    let socket = sh("stat -c '%a %U %G' /run/fetch-guard/fetch-guard.sock")?;
    expect_text(&socket, "660 root fetch-guard")?;
    let worker = sh("worker=$(head -n1 /sys/fs/cgroup/system.slice/fetch-guard.service/fetch-guard-*/cgroup.procs)
        cat /proc/$worker/status")?;
    expect_text(&worker, "Uid:\t65534\t65534\t65534")?;
    expect_text(&worker, "CapPrm:\t0000000000000000")
}

fn group() -> Result<()> {
    let page = as_user(MEMBER, &format!("fetch-guard fetch --json {PAGE}"), 0)?;
    let page: Value = serde_json::from_str(&page)?;
    ensure!(page["enforcement"] == "kernel", "{}", page["enforcement"]);
    expect_text(&page["content"].to_string(), PAGE_TEXT)?;
    as_user(MEMBER, "fetch-guard doctor", 0)?;

    let canary = canary();
    as_user(MEMBER, &format!("fetch-guard fetch {canary}"), 3)?;
    expect_text(
        &as_user(MEMBER, &format!("curl -s {canary}"), 0)?,
        CANARY_TEXT,
    )?;

    let hello = json!({
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": { "name": "lab", "version": "1" },
    });
    let call = json!({ "name": "fetch", "arguments": { "url": PAGE } });
    let messages = [
        json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello }),
        json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }),
        json!({ "jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": call }),
    ];
    let messages = messages
        .map(|message| quoted(&message.to_string()))
        .join(" ");
    // Like a real client, it keeps the server's input open until the answer is in.
    let client = format!(
        r#"cd; mkfifo answers
        {{ printf '%s\n' {messages}; head -n2 answers >&2; }} | fetch-guard mcp > answers"#
    );
    expect_text(&as_user(MEMBER, &client, 0)?, PAGE_TEXT)?;

    let refusal = as_user(OUTSIDER, &format!("fetch-guard fetch {PAGE}"), 4)?;
    expect_text(&refusal, "fetch-guard group")?;
    as_user(OUTSIDER, "fetch-guard mcp", 4)?;
    eventually("the audit log", || {
        expect_text(&sh("journalctl -u fetch-guard -o cat")?, "10.7.7.7")
    })
}

fn settings() -> Result<()> {
    sh(
        "echo FETCH_GUARD_BLOCK_DOMAIN=lab.test >> /etc/default/fetch-guard
        echo FETCH_GUARD_LISTEN=127.0.0.1:80 >> /etc/default/fetch-guard
        systemctl restart fetch-guard
        curl --fail --silent http://127.0.0.1/readyz",
    )?;
    as_user(MEMBER, &format!("fetch-guard fetch {PAGE}"), 3).map(drop)
}

fn reload() -> Result<()> {
    sh(&format!(
        "printf '[callers.member]\\nusers = [\"{MEMBER}\"]\\n' > /etc/policy.toml
        chmod 600 /etc/policy.toml
        echo FETCH_GUARD_POLICY=/etc/policy.toml > /etc/default/fetch-guard
        systemctl restart fetch-guard"
    ))?;
    let fetch = |status| as_user(MEMBER, &format!("fetch-guard fetch {PAGE}"), status).map(drop);
    fetch(0)?;
    sh("echo 'allow_ports = [1]' >> /etc/policy.toml; systemctl reload fetch-guard")?;
    eventually("the new rule", || fetch(3))?;
    let process = sh("systemctl show --property NRestarts fetch-guard; rm /etc/policy.toml")?;
    expect_text(&process, "NRestarts=0")
}

fn delegated() -> Result<()> {
    sh(&format!("systemctl start user@{MEMBER_ID}"))?;
    // The script moves itself to the cgroup that sudo was called from, which the user owns.
    let from_a_session = |launcher: &str| {
        let leave = quoted(&format!(
            r#"echo $$ > "$0/cgroup.procs" && echo left; curl -sv {} 2>&1; true"#,
            canary()
        ));
        let script = format!(
            r#"home=/sys/fs/cgroup$(cut -d: -f3 /proc/self/cgroup)
            test -O "$home/cgroup.procs"
            sudo {launcher} sh -c {leave} "$home""#
        );
        let session = format!(
            "cd; printf %s {} > session
            XDG_RUNTIME_DIR=/run/user/{MEMBER_ID} systemd-run --user --scope --quiet sh -e session",
            quoted(&script)
        );
        as_user(MEMBER, &session, 0)
    };

    let guarded = from_a_session("fetch-guard run --")?;
    expect_text(&guarded, "Operation not permitted")?;
    ensure!(
        !guarded.contains("left") && !guarded.contains(CANARY_TEXT),
        "{guarded}"
    );
    // The same user in a child cgroup of root's, but without the launcher.
    let control = from_a_session(&format!(
        r#"sh -c 'mkdir "$0/control"; echo $$ > "$0/control/cgroup.procs"; exec "$@"' "$home" \
            setpriv --reuid {MEMBER_ID}"#
    ))?;
    expect_text(&control, "left")?;
    expect_text(&control, CANARY_TEXT)
}

fn purge() -> Result<()> {
    ensure!(loaded_programs()? > 0, "the service has no guard");
    sh("DEBIAN_FRONTEND=noninteractive apt purge --yes fetch-guard
        getent group fetch-guard")?;
    let left = sh("find /etc /run /usr/bin /sys/fs/cgroup -name '*fetch-guard*'")?;
    ensure!(left.is_empty(), "left behind:\n{left}");
    eventually("the programs to go", || {
        ensure!(loaded_programs()? == 0);
        Ok(())
    })
}

fn tarball() -> Result<()> {
    sh("groupdel fetch-guard
        tar -xf /lab/fetch-guard-*-linux.tar.gz -C /usr/local --strip-components=1 --no-overwrite-dir
        systemd-sysusers
        systemctl enable --now fetch-guard")?;
    sh(&format!("usermod --append --groups fetch-guard {MEMBER}"))?;
    let page = as_user(MEMBER, &format!("fetch-guard fetch {PAGE}"), 0)?;
    expect_text(&page, PAGE_TEXT)
}

fn canary() -> String {
    format!("http://10.7.7.7:{CANARY_PORT}/")
}

/// Runs a script as `user`, expecting an exit status.
fn as_user(user: &str, script: &str, expected: u8) -> Result<String> {
    let (status, output) = sh_status(&format!("runuser -u {user} -- sh -ec {}", quoted(script)))?;
    ensure!(
        status == expected,
        "`{script}` gave {user} exit status {status}, not {expected}:\n{output}"
    );
    Ok(output)
}
