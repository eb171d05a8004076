//! Kubernetes, etcd and Helm.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::debian_vm::SUITE;
use crate::dist::manifest;
use crate::shell::step;
use crate::vm::archive::Archive;
use crate::{install, paths};

pub struct Programs {
    kubernetes_folder: PathBuf,
    etcd: PathBuf,
    helm: PathBuf,
}

impl Programs {
    pub fn install() -> Result<Self> {
        let packages = ["kubernetes-server=1.34.3", "kubernetes-client=1.34.3"];
        let etcd = paths::cached("etcd", SUITE, |folder| {
            step("Downloading etcd");
            Archive::open(&[SUITE])?.unpack(&["etcd-server"], folder)
        })?;
        Ok(Self {
            kubernetes_folder: install::conda("kubernetes", &packages)?.join("bin"),
            etcd: etcd.join("usr/bin/etcd"),
            helm: manifest::helm()?,
        })
    }

    /// The control plane's go to `bin`, and the node's to `payload`.
    pub(super) fn place(&self, bin: &Path, payload: &Path) -> Result<()> {
        for name in [
            "kubectl",
            "kube-apiserver",
            "kube-controller-manager",
            "kube-scheduler",
        ] {
            symlink(self.kubernetes_folder.join(name), bin.join(name))?;
        }
        for name in ["kubelet", "kube-proxy"] {
            fs::copy(self.kubernetes_folder.join(name), payload.join(name))?;
        }
        symlink(&self.etcd, bin.join("etcd"))?;
        Ok(symlink(&self.helm, bin.join("helm"))?)
    }
}
