//! The guard through the comings and goings of pods, and of the DaemonSets.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::kubectl::{get, helm, kubectl, kubectl_with, list, post};
use super::pods::{LABEL, PODS, Prober, create_prober, daemon_pod, definition};
use super::reach;
use crate::debian_vm::{eventually, expect_text, loaded_programs, sh};
use crate::dist::{VERSION, image, manifest};

/// More at once would starve the emulated node.
const AT_ONCE: usize = 5;
const PROGRAMS_IN_A_GUARD: usize = 6;

pub fn churn(count: usize) -> Result<()> {
    // The guard's programs and maps, any pin, and the pods' cgroups. It fails if it sees no guard.
    let holdings = || {
        sh("bpftool prog list | grep -o '^[0-9]*:.* name fg_[a-z0-9_]*'
            bpftool map list | grep -E ' name (DENIED|OPENED|DENIALS|DROPPED|NOTES)'
            find /sys/fs/bpf
            find /sys/fs/cgroup/kubepods* -type d | sort")
    };
    let before = holdings()?;
    let numbers: Vec<_> = (0..count).collect();
    for batch in numbers.chunks(AT_ONCE) {
        for number in batch {
            post(PODS, &brief_pod(*number))?;
        }
        eventually("pods to pass their gates and finish", || {
            let pods = list(&format!("{PODS}?labelSelector=brief"))?;
            let phases: Vec<_> = pods.iter().map(|pod| &pod["status"]["phase"]).collect();
            ensure!(
                phases.len() == batch.len() && phases.iter().all(|phase| *phase == "Succeeded"),
                "{phases:?}"
            );
            Ok(())
        })?;
        kubectl("delete pods --selector=brief --timeout=10m")?;
        eprintln!("{} of {count} have come and gone", batch[0] + batch.len());
    }
    eventually("the pods' programs and cgroups to go", || {
        let after = holdings()?;
        let is_new = |line: &&str| !before.lines().any(|old| old == *line);
        let left: Vec<_> = after.lines().filter(is_new).collect();
        ensure!(left.is_empty(), "left behind: {left:#?}");
        Ok(())
    })
}

/// Each quality-of-service class in turn, as each has its own place in the cgroup tree.
fn brief_pod(number: usize) -> Value {
    let mut pod = definition(&format!("brief-{number}"), true, &["/bin/true"]);
    pod["metadata"]["labels"]["brief"] = "true".into();
    pod["spec"]["automountServiceAccountToken"] = false.into();
    let resources = match number % 3 {
        0 => json!({}),
        1 => json!({ "requests": { "memory": "16Mi" } }),
        _ => json!({ "limits": { "cpu": "100m", "memory": "64Mi" } }),
    };
    pod["spec"]["containers"][0]["resources"] = resources.clone();
    pod["spec"]["initContainers"][0]["resources"] = resources;
    pod
}

pub fn survival() -> Result<()> {
    let forbidden = reach::forbidden()?;
    kubectl("delete pods labelled unlabelled --wait=false --ignore-not-found")?;
    create_prober("restless", true, 0, &forbidden)?;
    let restless = Prober::ready("restless")?;
    let mut attempts = 0;
    let mut still_guarded = |after: &str| {
        let earlier = std::mem::replace(&mut attempts, restless.refusals(&forbidden)?);
        ensure!(attempts > earlier, "the pod has stopped probing");
        eprintln!("after {after}: all {attempts} attempts refused");
        Ok(())
    };
    let mut programs = programs_on(&restless)?;
    let mut await_new_programs = || -> Result<()> {
        programs = eventually("a new agent to replace the programs", || {
            let now = programs_on(&restless)?;
            ensure!(now.iter().all(|id| !programs.contains(id)), "{now:?}");
            daemon_pod("node")?;
            Ok(now)
        })?;
        Ok(())
    };

    sh("kill -KILL $(pgrep -f '^/usr/bin/fetch-guard node')")?;
    await_new_programs()?;
    still_guarded("a kill")?;

    kubectl("-n fetch-guard rollout restart daemonset fetch-guard-node")?;
    await_new_programs()?;
    still_guarded("a restart")?;

    // Without the policy, the label can come off.
    let (repository, token) = (image::REPOSITORY, reach::token()?);
    sh(&format!(
        "ctr -n k8s.io images tag --force {repository}:{VERSION} {repository}:next"
    ))?;
    helm(&format!(
        "upgrade fetch-guard {} --reuse-values --wait --timeout=10m --set=image.tag=next,admission.enabled=false",
        manifest::CHART
    ))?;
    await_new_programs()?;
    still_guarded("an upgrade")?;
    ensure!(reach::token()? == token, "the upgrade changed the token");

    eventually("the label to come off", || {
        kubectl(&format!("label pod restless {LABEL}-"))
    })?;
    helm("uninstall fetch-guard")?;
    eventually("the DaemonSets' pods to go", || {
        ensure!(list("namespaces/fetch-guard/pods")?.is_empty());
        Ok(())
    })?;
    still_guarded("losing the label and an uninstall")?;

    kubectl("delete pods --all --timeout=10m")?;
    eventually("the last programs to go", || {
        ensure!(loaded_programs()? == 0, "{}", sh("bpftool cgroup tree")?);
        Ok(())
    })
}

/// The ids of the programs on a pod's cgroup, which must be one whole guard.
fn programs_on(pod: &Prober) -> Result<Vec<String>> {
    let pattern = pod.uid.replace('-', "?");
    let listing = sh(&format!(
        "bpftool cgroup list $(find /sys/fs/cgroup/kubepods* -maxdepth 2 -name '*pod{pattern}*')"
    ))?;
    let ours = listing.lines().filter(|line| line.contains(" fg_"));
    let ids: Vec<_> = ours.filter_map(|line| line.split(' ').next()).collect();
    ensure!(ids.len() == PROGRAMS_IN_A_GUARD, "{listing}");
    Ok(ids.into_iter().map(String::from).collect())
}

pub fn plain_manifest() -> Result<()> {
    kubectl(&format!("apply -f {}", manifest::FILE))?;
    kubectl_with(
        "-n fetch-guard create secret generic fetch-guard-token --from-file=token=/dev/stdin",
        "a-token-for-the-lab\n",
    )?;
    kubectl("apply -f deploy/kubernetes/guarded-pod.yaml")?;
    let phase = eventually("the example pod to finish", || {
        daemon_pod("fetch")?;
        let phase = get(&format!("{PODS}/guarded"))?["status"]["phase"].take();
        ensure!(phase == "Succeeded" || phase == "Failed");
        Ok(phase)
    })?;
    let log = kubectl("logs guarded --all-containers")?;
    ensure!(phase == "Succeeded", "{log}");
    expect_text(&log, "The kernel guard stands")
}
