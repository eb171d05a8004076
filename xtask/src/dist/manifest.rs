//! The plain Kubernetes manifest, which is the Helm chart with its default values.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};

use super::VERSION;
use crate::shell::Run;
use crate::{install, paths};

pub const CHART: &str = "deploy/helm/fetch-guard";
pub const FILE: &str = "deploy/kubernetes/fetch-guard.yaml";

const HEADING: &str = "\
# Rendered from the Helm chart by `cargo xtask dist --manifest`.
# It needs a Secret named fetch-guard-token: see docs/kubernetes.md.
";

pub fn helm() -> Result<PathBuf> {
    Ok(install::conda("helm", &["kubernetes-helm=4.2.0"])?.join("bin/helm"))
}

pub fn write() -> Result<()> {
    Ok(fs::write(paths::root().join(FILE), render()?)?)
}

pub fn check() -> Result<()> {
    Command::new(helm()?)
        .args(["lint", "--strict", "--quiet"])
        .arg(paths::root().join(CHART))
        .run()?;
    let rendered = render()?;
    ensure!(
        rendered.contains(&format!("fetch-guard:{VERSION}\"")),
        "the chart's appVersion is not {VERSION}"
    );
    ensure!(
        fs::read_to_string(paths::root().join(FILE))? == rendered,
        "{FILE} differs from the chart; run `cargo xtask dist --manifest`"
    );
    Ok(())
}

fn render() -> Result<String> {
    let objects = Command::new(helm()?)
        .args(["template", "fetch-guard", "--namespace=fetch-guard"])
        .arg(paths::root().join(CHART))
        // A token in a published file would be no secret.
        .arg("--set=renderNamespace=true,fetch.tokenSecret=fetch-guard-token")
        .read()?;
    Ok(format!("{HEADING}{objects}\n"))
}
