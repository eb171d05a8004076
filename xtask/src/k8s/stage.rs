//! The images, keys and settings that the cluster is made of.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde_json::json;

use super::cluster::{API_SERVICE, CLUSTER_DNS, POD_RANGE};
use super::pods::TOOLS;
use super::programs::Programs;
use crate::debian_vm::{GUEST, HOST_NAME, LAB_CLIENT, Stage};
use crate::dist::{VERSION, image};
use crate::vm::initramfs::Initramfs;
use crate::{artifacts, install};

pub fn fill(stage: &Stage, driver: &str) -> Result<()> {
    let (files, payload) = (stage.path().join("cluster"), stage.payload());
    fs::create_dir_all(files.join("bin"))?;
    Programs::install()?.place(&files.join("bin"), &payload)?;
    images(&payload)?;
    credentials(&files)?;
    let for_the_node = [
        "ca.pem",
        "node.pem",
        "node.key",
        "node.conf",
        "proxy.pem",
        "proxy.key",
        "proxy.conf",
    ];
    for name in for_the_node {
        fs::copy(files.join(name), payload.join(name))?;
    }
    node_settings(&payload, driver)
}

fn images(payload: &Path) -> Result<()> {
    let archive = payload.join("fetch-guard.tar");
    image::product(&artifacts::product()?, image::REPOSITORY, &archive)?;

    let tools = Initramfs::new()?;
    tools.program(artifacts::lab_program("pod-probe")?, "/usr/bin/pod-probe")?;
    // It is the pods' pause image too.
    let start = json!({ "Entrypoint": ["/bin/sleep", "86400"] });
    let root = tools.place("bin")?.with_file_name("");
    image::pack(&root, start, TOOLS, &payload.join("tools.tar"))
}

/// One authority, and for each party a certificate and a kubeconfig.
fn credentials(folder: &Path) -> Result<()> {
    install::debian(&["openssl"])?;
    let issue = |name: &str, subject: &str, more: &str| {
        let arguments = format!(
            "req -config /dev/null -x509 -days 2 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256
             -subj {subject} -out {name}.pem -keyout {name}.key {more}"
        );
        let mut openssl = Command::new("openssl");
        let output = openssl
            .args(arguments.split_whitespace())
            .current_dir(folder)
            .output()?;
        anyhow::ensure!(output.status.success(), "{openssl:?} failed: {output:?}");
        Ok(())
    };
    issue("ca", "/CN=cluster", "-addext basicConstraints=CA:TRUE")?;
    let node = format!("/O=system:nodes/CN=system:node:{HOST_NAME}");
    let api_names = format!("IP:{LAB_CLIENT},IP:{API_SERVICE}");
    for (name, subject, names) in [
        ("api", "/CN=api", &*api_names),
        ("accounts", "/CN=accounts", "DNS:accounts"),
        ("admin", "/O=system:masters/CN=admin", "DNS:admin"),
        ("node", &node, &format!("IP:{GUEST}")),
        ("proxy", "/CN=system:kube-proxy", "DNS:proxy"),
    ] {
        let signing = format!("-CA ca.pem -CAkey ca.key -addext subjectAltName={names}");
        issue(name, subject, &signing)?;
        let cluster = json!({ "server": format!("https://{LAB_CLIENT}:6443"), "certificate-authority": "ca.pem" });
        let user = json!({ "client-certificate": format!("{name}.pem"), "client-key": format!("{name}.key") });
        let kubeconfig = json!({
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{ "name": "lab", "cluster": cluster }],
            "users": [{ "name": "lab", "user": user }],
            "contexts": [{ "name": "lab", "context": { "cluster": "lab", "user": "lab" } }],
            "current-context": "lab",
        });
        fs::write(folder.join(format!("{name}.conf")), kubeconfig.to_string())?;
    }
    Ok(())
}

fn node_settings(payload: &Path, driver: &str) -> Result<()> {
    let containerd = format!(
        r#"version = 2
        [plugins."io.containerd.grpc.v1.cri"]
        sandbox_image = "{TOOLS}:{VERSION}"
        disable_apparmor = true
        cni = {{ bin_dir = "/usr/lib/cni", conf_dir = "/lab/cni" }}
        [plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
        runtime_type = "io.containerd.runc.v2"
        options = {{ BinaryName = "crun", SystemdCgroup = {} }}
        "#,
        driver == "systemd"
    );
    let addresses =
        json!({ "type": "host-local", "subnet": POD_RANGE, "routes": [{ "dst": "0.0.0.0/0" }] });
    let network = json!({
        "cniVersion": "1.0.0",
        "name": "pods",
        "plugins": [{ "type": "bridge", "isGateway": true, "ipam": addresses }],
    });
    let kubelet = json!({
        "apiVersion": "kubelet.config.k8s.io/v1beta1",
        "kind": "KubeletConfiguration",
        "cgroupDriver": driver,
        "containerRuntimeEndpoint": "unix:///run/containerd/containerd.sock",
        "authentication": { "x509": { "clientCAFile": "/lab/ca.pem" } },
        "tlsCertFile": "/lab/node.pem",
        "tlsPrivateKeyFile": "/lab/node.key",
        "clusterDNS": [CLUSTER_DNS],
        "clusterDomain": "cluster.local",
        "resolvConf": "",
        "runtimeRequestTimeout": "10m",
        // A limit that suits a real CPU would starve a container here.
        "cpuCFSQuota": false,
        // Chores that an emulated CPU can ill afford.
        "localStorageCapacityIsolation": false,
        "makeIPTablesUtilChains": false,
        "imageGCHighThresholdPercent": 100,
        "evictionHard": { "memory.available": "10Mi" },
    });
    fs::create_dir(payload.join("cni"))?;
    fs::write(payload.join("cni/pods.conflist"), network.to_string())?;
    fs::write(payload.join("containerd.toml"), containerd)?;
    Ok(fs::write(
        payload.join("kubelet.json"),
        kubelet.to_string(),
    )?)
}
