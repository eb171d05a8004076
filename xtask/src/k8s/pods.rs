//! The test pods, and asking them what they reach.

use std::collections::BTreeMap;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::kubectl::{get, list, post};
use crate::debian_vm::eventually;
use crate::dist::{VERSION, image};

/// The image with busybox and `pod-probe`.
pub const TOOLS: &str = "localhost/tools";
pub const LABEL: &str = "fetch-guard/guard";
pub const PODS: &str = "namespaces/default/pods";

/// A pod that runs `command`. With `guarded` it has the label and the gate, and is the same otherwise.
pub fn definition(name: &str, guarded: bool, command: &[&str]) -> Value {
    let confined =
        json!({ "allowPrivilegeEscalation": false, "capabilities": { "drop": ["ALL"] } });
    let mut pod = json!({
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": { "name": name },
        "spec": {
            "restartPolicy": "Never",
            "terminationGracePeriodSeconds": 1,
            "securityContext": { "runAsNonRoot": true, "seccompProfile": { "type": "RuntimeDefault" } },
            "containers": [{
                "name": "main",
                "image": format!("{TOOLS}:{VERSION}"),
                "command": command,
                "securityContext": confined,
            }],
        },
    });
    if guarded {
        pod["metadata"]["labels"] = json!({ LABEL: "true" });
        pod["spec"]["initContainers"] = json!([{
            "name": "wait",
            "image": format!("{}:{VERSION}", image::REPOSITORY),
            "args": ["wait"],
            "securityContext": confined,
        }]);
    }
    pod
}

/// Creates a pod that keeps connecting to `targets`, and that the kubelet probes.
pub fn create_prober(name: &str, guarded: bool, pause_ms: u32, targets: &[String]) -> Result<()> {
    let pause = pause_ms.to_string();
    let mut command = vec!["pod-probe", &pause];
    command.extend(targets.iter().map(String::as_str));
    let mut pod = definition(name, guarded, &command);
    let probe = json!({ "httpGet": { "port": 8080 }, "periodSeconds": 5, "timeoutSeconds": 60, "failureThreshold": 12 });
    pod["spec"]["containers"][0]["readinessProbe"] = probe.clone();
    pod["spec"]["containers"][0]["livenessProbe"] = probe;
    post(PODS, &pod).map(drop)
}

pub fn is_ready(object: &Value) -> bool {
    let mut conditions = object["status"]["conditions"]
        .as_array()
        .into_iter()
        .flatten();
    conditions.any(|condition| condition["type"] == "Ready" && condition["status"] == "True")
}

/// The one pod of the chart's `fetch` or `node` DaemonSet, if it is ready.
pub fn daemon_pod(component: &str) -> Result<Value> {
    let selector = format!("labelSelector=app.kubernetes.io/component={component}");
    let mut pods = list(&format!("namespaces/fetch-guard/pods?{selector}"))?;
    ensure!(
        pods.len() == 1 && is_ready(&pods[0]),
        "the {component} pod is not ready"
    );
    Ok(pods.remove(0))
}

/// A running `pod-probe`.
pub struct Prober {
    pub address: String,
    pub uid: String,
}

/// By target, then by outcome.
pub type Tally = BTreeMap<String, BTreeMap<String, u64>>;

impl Prober {
    /// Waits until the kubelet's probes pass.
    pub fn ready(name: &str) -> Result<Self> {
        eventually(&format!("the pod {name} to be ready"), || {
            let pod = get(&format!("{PODS}/{name}"))?;
            ensure!(is_ready(&pod), "{}", pod["status"]);
            Ok(Self {
                address: text(&pod["status"]["podIP"])?,
                uid: text(&pod["metadata"]["uid"])?,
            })
        })
    }

    pub fn tally(&self) -> Result<Tally> {
        Ok(serde_json::from_str(&self.ask("")?)?)
    }

    pub fn attempt(&self, target: &str) -> Result<String> {
        self.ask(&format!("try/{target}"))
    }

    /// Fails unless the kernel has refused every attempt at `targets`. Returns their number.
    pub fn refusals(&self, targets: &[String]) -> Result<u64> {
        let tally = eventually("a whole round of attempts", || {
            let tally = self.tally()?;
            ensure!(targets.iter().all(|target| tally.contains_key(target)));
            Ok(tally)
        })?;
        let counts = targets.iter().map(|target| &tally[target]);
        ensure!(
            counts.clone().all(|counts| counts.keys().eq(["EPERM"])),
            "a guarded pod leaked: {tally:?}"
        );
        Ok(counts.map(|counts| counts["EPERM"]).sum())
    }

    fn ask(&self, path: &str) -> Result<String> {
        let url = format!("http://{}:8080/{path}", self.address);
        eventually("a pod to answer", || {
            let output = Command::new("curl").args(["-sS", "-m60", &url]).output()?;
            ensure!(output.status.success(), "{output:?}");
            Ok(String::from_utf8(output.stdout)?)
        })
    }
}

pub fn text(value: &Value) -> Result<String> {
    Ok(value.as_str().context("expected a string")?.into())
}
