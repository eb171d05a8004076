//! Starting the control plane and the node.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::json;

use super::kubectl::{FILES, get, kubectl, kubectl_with, post};
use crate::debian_vm::*;
use crate::shell::Run;

pub const POD_RANGE: &str = "10.244.0.0/24";
pub const API_SERVICE: &str = "10.96.0.1";
pub const CLUSTER_DNS: &str = "10.96.0.10";
/// As in a cloud, the Node object has it and no interface does. The canary answers there.
pub const EXTERNAL_ADDRESS: &str = "11.0.0.77";

pub fn start(stage: &Path) -> Result<()> {
    power_on(stage)?;
    ip(&format!("route add {POD_RANGE} via {GUEST}"))?;
    ip(&format!(
        "-netns servers route add {POD_RANGE} via {LAB_CLIENT}"
    ))?;
    Command::new("cp")
        .arg("-a")
        .arg(stage.join("cluster"))
        .arg(FILES)
        .run()?;
    control_plane()?;
    nameserver()?;
    await_boot(stage)?;
    node()
}

fn control_plane() -> Result<()> {
    let start = |program: &str, arguments: &str| {
        let mut command = Command::new(format!("{FILES}/bin/{program}"));
        command.args(arguments.split_whitespace());
        daemon(program, command.current_dir(FILES))
    };
    start("etcd", "--data-dir=etcd --unsafe-no-fsync")?;
    let api_server = format!(
        "--etcd-servers=http://127.0.0.1:2379 --service-cluster-ip-range=10.96.0.0/24
         --bind-address={LAB_CLIENT} --advertise-address={LAB_CLIENT}
         --tls-cert-file=api.pem --tls-private-key-file=api.key --client-ca-file=ca.pem
         --authorization-mode=Node,RBAC --allow-privileged
         --service-account-issuer=https://{API_SERVICE} --service-account-key-file=accounts.pem
         --service-account-signing-key-file=accounts.key
         --kubelet-client-certificate=admin.pem --kubelet-client-key=admin.key
         --kubelet-certificate-authority=ca.pem --kubelet-preferred-address-types=InternalIP"
    );
    start("kube-apiserver", &api_server)?;
    eventually("the API server", || kubectl("get --raw /readyz"))?;

    let shared = "--kubeconfig=admin.conf --leader-elect=false --secure-port=0";
    let controllers = format!(
        "{shared} --root-ca-file=ca.pem --service-account-private-key-file=accounts.key
         --node-monitor-grace-period=10m --flex-volume-plugin-dir=plugins"
    );
    start("kube-controller-manager", &controllers)?;
    start("kube-scheduler", shared)
}

/// A ClusterIP in front of the lab's dnsmasq, with a second port that leads to the canary.
fn nameserver() -> Result<()> {
    let ports = json!([
        { "name": "dns", "port": 53, "protocol": "UDP" },
        { "name": "dns-tcp", "port": 53, "protocol": "TCP" },
        { "name": "canary", "port": CANARY_PORT, "protocol": "TCP" },
    ]);
    let service = json!({
        "apiVersion": "v1",
        "kind": "Service",
        "metadata": { "name": "kube-dns" },
        "spec": { "clusterIP": CLUSTER_DNS, "ports": ports },
    });
    let endpoints = json!({
        "apiVersion": "discovery.k8s.io/v1",
        "kind": "EndpointSlice",
        "metadata": { "name": "kube-dns", "labels": { "kubernetes.io/service-name": "kube-dns" } },
        "addressType": "IPv4",
        "endpoints": [{ "addresses": [NAMESERVER] }],
        "ports": ports,
    });
    let objects = format!("{service}\n{endpoints}");
    eventually("the nameserver's Service", || {
        kubectl_with("-n kube-system apply --server-side -f -", &objects)
    })
    .map(drop)
}

/// Gives a Service its name, as the cluster's DNS would.
pub fn publish(name: &str, address: &str) -> Result<()> {
    let record = format!("{address} {name}.cluster.local\n");
    Ok(fs::write(format!("{LAB}/names/{name}"), record)?)
}

fn node() -> Result<()> {
    // This is a cloud controller's part.
    let addresses = json!([
        { "type": "InternalIP", "address": GUEST },
        { "type": "ExternalIP", "address": EXTERNAL_ADDRESS },
    ]);
    let node = json!({ "metadata": { "name": HOST_NAME }, "status": { "addresses": addresses } });
    post("nodes", &node)?;
    sh(&format!(
        "modprobe -a overlay veth bridge br_netfilter nf_conntrack nf_tables
        sysctl -q net.ipv4.ip_forward=1
        # Memory is plentiful, and Go's collector is slow on an emulated CPU.
        start() {{ systemd-run --quiet -E GOGC=800 -E GODEBUG=asyncpreemptoff=1 --unit \"$@\"; }}
        start cri -p Type=notify -p Delegate=yes -p TimeoutStartSec=600 \\
            containerd --config /lab/containerd.toml
        start kubelet /lab/kubelet --config /lab/kubelet.json --kubeconfig /lab/node.conf \\
            --cloud-provider external --housekeeping-interval 60s
        start kube-proxy /lab/kube-proxy --kubeconfig /lab/proxy.conf --proxy-mode nftables \\
            --cluster-cidr {POD_RANGE} --conntrack-max-per-core 0
        for image in /lab/*.tar; do ctr -n k8s.io images import $image; done"
    ))?;
    eventually("the node to be ready", || {
        get("namespaces/default/serviceaccounts/default")?;
        let node = get(&format!("nodes/{HOST_NAME}"))?;
        ensure!(
            super::pods::is_ready(&node) && node["spec"]["taints"].is_null(),
            "{node}"
        );
        Ok(())
    })
}
