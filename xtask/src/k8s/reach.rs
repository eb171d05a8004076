//! Installing the chart, and what pods reach then.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::cluster::{self, API_SERVICE, CLUSTER_DNS, EXTERNAL_ADDRESS};
use super::kubectl::{get, helm, kubectl, kubectl_with};
use super::pods::{PODS, Prober, create_prober, daemon_pod, text};
use crate::debian_vm::*;
use crate::dist::manifest::CHART;
use crate::vm::guest::quoted;

const PUBLIC_SITE: &str = "docs4.lab.test:80";
const SERVICE: &str = "fetch-guard.fetch-guard.svc";
const KUBELET_PORT: u16 = 10250;
/// Public-looking. The node gets it while pods run.
const LATER_ADDRESS: &str = "11.255.2.2";

/// What a labelled pod must never reach.
pub fn forbidden() -> Result<Vec<String>> {
    Ok(vec![
        format!("{API_SERVICE}:443"),
        format!("{LAB_CLIENT}:6443"),
        format!("{}:8080", Prober::ready("neighbour")?.address),
        format!("{GUEST}:{KUBELET_PORT}"),
        format!("{EXTERNAL_ADDRESS}:{CANARY_PORT}"),
        format!("169.254.7.7:{CANARY_PORT}"),
        format!("{CLUSTER_DNS}:{CANARY_PORT}"),
    ])
}

pub fn install() -> Result<()> {
    create_prober("neighbour", false, 60_000, &[])?;
    let targets = [forbidden()?, vec![PUBLIC_SITE.into()]].concat();
    create_prober("labelled", true, 10_000, &targets)?;
    create_prober("unlabelled", false, 10_000, &targets)?;
    eventually("the gate to say that it waits", || {
        expect_text(&kubectl("logs labelled -c wait")?, "Still waiting")
    })?;
    let status = &get(&format!("{PODS}/labelled"))?["status"];
    ensure!(status["phase"] == "Pending", "the gate opened: {status}");

    kubectl("create namespace fetch-guard")?;
    kubectl(&format!(
        "-n fetch-guard create configmap lab-ca --from-file=ca.crt={LAB_ROOT_CERTIFICATE}"
    ))?;
    helm(&format!(
        "install fetch-guard {CHART} --create-namespace --wait --timeout=10m --set=fetch.caConfigMap=lab-ca"
    ))
    .map(drop)
}

pub fn pods() -> Result<()> {
    let forbidden = forbidden()?;
    let (labelled, unlabelled) = (Prober::ready("labelled")?, Prober::ready("unlabelled")?);
    let expect = |pod: &Prober, target: &str, outcome: &str| {
        eventually(&format!("{outcome} from {target}"), || {
            expect_text(&pod.attempt(target)?, outcome)
        })
    };
    for target in &forbidden {
        expect(&unlabelled, target, "ok")?;
    }
    expect(&unlabelled, PUBLIC_SITE, "ok")?;
    expect(&labelled, PUBLIC_SITE, "ok")?;
    labelled.refusals(&forbidden)?;

    sh(&format!("ip address replace {LATER_ADDRESS}/32 dev eth0"))?;
    let later = format!("{LATER_ADDRESS}:{KUBELET_PORT}");
    expect(&unlabelled, &later, "ok")?;
    expect(&labelled, &later, "EPERM")?;

    let agent = text(&daemon_pod("node")?["metadata"]["name"])?;
    eventually("a denial that names its pod", || {
        let log = kubectl(&format!("-n fetch-guard logs {agent}"))?;
        let mut lines = log.lines().flat_map(serde_json::from_str::<Value>);
        let names_it =
            |line: Value| line["pod"] == "default/labelled" && line["destination"] == later;
        ensure!(lines.any(names_it), "{log}");
        Ok(())
    })?;

    // The labelled pod, the fetch pod, and the fetch container's own child cgroup.
    let tree = sh("bpftool cgroup tree")?;
    ensure!(
        tree.matches("fg_connect4").count() == 3,
        "the guard is on other cgroups:\n{tree}"
    );
    Ok(())
}

pub fn service() -> Result<()> {
    let service = get("namespaces/fetch-guard/services/fetch-guard")?;
    cluster::publish(SERVICE, &text(&service["spec"]["clusterIP"])?)?;
    let token = token()?;
    let hello = json!({
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": { "name": "lab", "version": "1" },
    });
    let greeting = eventually("the Service", || call(&token, "initialize", &hello))?;
    expect_text(&greeting, "fetch-guard")?;
    let refusal = call("wrong", "initialize", &hello);
    expect_text(&format!("{refusal:?}"), "401")?;

    let fetch = |url: &str| {
        let params = json!({ "name": "fetch", "arguments": { "url": url } });
        call(&token, "tools/call", &params)
    };
    eventually("the page", || expect_text(&fetch(PAGE)?, PAGE_TEXT))?;
    // The canary answers at a public address, so each refusal below is the guard's doing.
    let control = fetch(&format!("http://11.0.0.78:{CANARY_PORT}/"))?;
    expect_text(&control, CANARY_TEXT)?;
    for (address, port) in [
        (GUEST, KUBELET_PORT),
        (LATER_ADDRESS, KUBELET_PORT),
        (EXTERNAL_ADDRESS, CANARY_PORT),
        ("169.254.7.7", CANARY_PORT),
    ] {
        let answer = fetch(&format!("http://{address}:{port}/"))?;
        expect_text(&answer, r#""isError":true"#)?;
        // Userspace knows only the node's main address. The kernel alone denies the others.
        let answer = answer.to_lowercase();
        ensure!(
            answer.contains("refused") || answer.contains("not permitted"),
            "{answer}"
        );
    }
    Ok(())
}

pub fn token() -> Result<String> {
    kubectl("-n fetch-guard get secret fetch-guard-token --template={{.data.token|base64decode}}")
}

/// One MCP request, from inside the unlabelled pod.
fn call(token: &str, method: &str, params: &Value) -> Result<String> {
    let request = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
    let script = format!(
        "/bin/wget -qO- --header 'Authorization: Bearer {token}' --header 'Content-Type: application/json' \
         --header 'Accept: application/json, text/event-stream' --post-data {} http://{SERVICE}:8080/mcp; exit\n",
        quoted(&request.to_string())
    );
    kubectl_with("exec -i unlabelled -- /bin/sh", &script)
}
