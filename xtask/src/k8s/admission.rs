//! The admission policy, by dry runs: no pod that could slip the guard ever starts.

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use super::kubectl::{kubectl, post};
use super::pods::{LABEL, PODS, definition};
use crate::debian_vm::{eventually, expect_text};

/// A change to a sound pod, as a JSON pointer into its spec and a value, and a word of the rejection.
fn faults() -> Vec<(&'static str, Value, &'static str)> {
    const MAIN: &str = "/containers/0/securityContext";
    let with = |field: &str, value: Value| {
        let mut context =
            json!({ "allowPrivilegeEscalation": false, "capabilities": { "drop": ["ALL"] } });
        context[field] = value;
        context
    };
    let adding = |name| with("capabilities", json!({ "drop": ["ALL"], "add": [name] }));
    let sound = definition("sound", true, &["true"]);
    let gate_second = json!([
        { "name": "early", "image": "other", "securityContext": adding("CHOWN") },
        sound["spec"]["initContainers"][0],
    ]);
    let preload = json!([{ "name": "LD_PRELOAD", "value": "/x.so" }]);
    let host_path = json!([{ "name": "host", "hostPath": { "path": "/sys" } }]);
    let unconfined = with("seccompProfile", json!({ "type": "Unconfined" }));
    #[rustfmt::skip]
    let faults = vec![
        ("/initContainers", json!([]), "first init container"),
        ("/initContainers", gate_second, "first init container"),
        ("/initContainers/0/image", json!("localhost/fetch-guard-other:1"), "first init container"),
        ("/initContainers/0/args", json!(["wait", "--help"]), "first init container"),
        ("/initContainers/0/command", json!(["true"]), "first init container"),
        ("/initContainers/0/restartPolicy", json!("Always"), "restartPolicy"),
        ("/initContainers/0/env", preload, "LD_"),
        ("/initContainers/0/securityContext", adding("NET_ADMIN"), "must not add"),
        ("/hostNetwork", json!(true), "hostNetwork"),
        ("/hostPID", json!(true), "hostPID"),
        ("/volumes", host_path, "hostPath"),
        ("/securityContext/runAsNonRoot", json!(false), "runAsNonRoot"),
        (MAIN, json!({ "privileged": true }), "no privileged"),
        (MAIN, with("capabilities", json!({})), "must drop"),
        (MAIN, adding("NET_RAW"), "must not add"),
        (MAIN, adding("NET_ADMIN"), "must not add"),
        (MAIN, adding("SYS_ADMIN"), "must not add"),
        (MAIN, adding("ALL"), "must not add"),
        (MAIN, with("allowPrivilegeEscalation", json!(true)), "allowPrivilegeEscalation"),
        (MAIN, unconfined, "seccompProfile"),
    ];
    faults
}

pub fn check() -> Result<()> {
    let try_out = |pod: &Value| post(&format!("{PODS}?dryRun=All"), pod);
    let sound = definition("trial", true, &["true"]);
    eventually("the policy to take effect", || {
        let mut pod = sound.clone();
        pod["spec"]["hostIPC"] = true.into();
        rejected(try_out(&pod), "hostIPC")
    })?;
    try_out(&sound)?;
    for (pointer, value, complaint) in faults() {
        let mut pod = sound.clone();
        let (parent, field) = pointer.rsplit_once('/').context("no field")?;
        pod["spec"].pointer_mut(parent).context("no parent")?[field] = value;
        rejected(try_out(&pod), complaint).with_context(|| pod.to_string())?;
        pod["metadata"]["labels"] = json!({});
        try_out(&pod).context("the unlabelled control")?;
    }

    let label = |change: &str| kubectl(&format!("label --dry-run=server --overwrite pod {change}"));
    rejected(label(&format!("labelled {LABEL}-")), "keeps its label")?;
    rejected(label(&format!("labelled {LABEL}=false")), "keeps its label")?;
    rejected(label(&format!("unlabelled {LABEL}=true")), "first init")?;
    label("labelled colour=green")?;
    let through_status = |label: &str| {
        let patch = json!({ "metadata": { "labels": { label: "false" } } });
        kubectl(&format!(
            "patch pod labelled --dry-run=server --subresource=status --patch={patch}"
        ))
    };
    rejected(through_status(LABEL), "keeps its label")?;
    through_status("colour")?;
    ephemeral_containers(&sound)
}

fn ephemeral_containers(sound: &Value) -> Result<()> {
    let debug = |pod: &str, context: &Value| {
        let container = json!({ "name": "debug", "image": "any", "securityContext": context });
        let patch = json!({ "spec": { "ephemeralContainers": [container] } });
        kubectl(&format!(
            "patch pod {pod} --dry-run=server --subresource=ephemeralcontainers --patch={patch}"
        ))
    };
    let confined = &sound["spec"]["containers"][0]["securityContext"];
    let privileged = json!({ "privileged": true });
    debug("labelled", confined)?;
    rejected(debug("labelled", &privileged), "no privileged")?;
    debug("unlabelled", &privileged)?;

    let mut unscheduled = sound.clone();
    unscheduled["spec"]["schedulerName"] = "nobody".into();
    post(PODS, &unscheduled)?;
    rejected(debug("trial", confined), "until the gate has finished")?;
    kubectl("delete pod trial").map(drop)
}

fn rejected(outcome: Result<String>, complaint: &str) -> Result<()> {
    let Err(error) = outcome else {
        bail!("admitted, and expected a complaint of {complaint:?}");
    };
    let error = error.to_string();
    let (_, verdict) = error.split_once("denied request").context(error.clone())?;
    expect_text(verdict, complaint)
}
