//! `cargo xtask k8s`: the chart on a real cluster. The control plane runs in the sealed lab, and
//! the one node is a virtual machine.

mod admission;
mod cluster;
mod kubectl;
mod lifecycle;
mod pods;
mod programs;
mod reach;
mod stage;

use std::path::Path;

use anyhow::Result;

use crate::debian_vm::{CheckOptions, Stage, is_powered_on, sh};
use crate::dist::manifest;
use crate::shell::step;

use kubectl::{FILES, kubectl};
pub use programs::Programs;

#[derive(clap::Args)]
pub struct Args {
    /// The kubelet's cgroup driver
    #[arg(long, default_value = "systemd", value_parser = ["systemd", "cgroupfs"])]
    driver: String,
    /// How many pods come and go
    #[arg(long, value_name = "N", default_value_t = 50)]
    pods: usize,
    #[command(flatten)]
    checks: CheckOptions,
}

pub fn run(args: Args) -> Result<()> {
    if let Some(stage) = &args.checks.stage {
        return in_lab(&args, stage).inspect_err(|_| describe_cluster());
    }
    manifest::check()?;
    let stage = Stage::new()?;
    stage::fill(&stage, &args.driver)?;
    stage.run_in_lab()
}

fn in_lab(args: &Args, stage: &Path) -> Result<()> {
    if !is_powered_on() {
        step(format!(
            "Starting a cluster with the {} driver",
            args.driver
        ));
        cluster::start(stage)?;
    }
    let variables = [
        ("KUBECONFIG", format!("{FILES}/admin.conf")),
        ("PATH", format!("{FILES}/bin:{}", std::env::var("PATH")?)),
    ];
    args.checks.run(&variables, &[
        (
            "install",
            "the gate holds a labelled pod until Helm has installed the chart",
            &reach::install,
        ),
        (
            "reach",
            "a labelled pod reaches the public site alone, and an unlabelled one everything",
            &reach::pods,
        ),
        (
            "service",
            "a pod fetches through the Service over MCP",
            &reach::service,
        ),
        (
            "admission",
            "a labelled pod that could slip the guard is rejected",
            &admission::check,
        ),
        ("churn", "pods come and go, and leave nothing", &|| {
            lifecycle::churn(args.pods)
        }),
        (
            "survival",
            "nothing leaks while the DaemonSets are killed, restarted, upgraded and uninstalled",
            &lifecycle::survival,
        ),
        (
            "manifest",
            "the plain manifest guards the example pod",
            &lifecycle::plain_manifest,
        ),
    ])
}

fn describe_cluster() {
    for account in [
        kubectl("get pods --all-namespaces --output=wide"),
        kubectl("events --all-namespaces --types=Warning"),
        kubectl("-n fetch-guard logs --prefix -l app.kubernetes.io/name=fetch-guard"),
        sh("journalctl --no-pager --lines=30"),
    ] {
        eprintln!("{}", account.unwrap_or_else(|error| format!("{error:#}")));
    }
}
