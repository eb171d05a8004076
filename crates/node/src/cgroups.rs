//! Finding pods' cgroups. A privileged container sees the node's whole tree, so the search is kept
//! to the folders that the kubelet makes.
//!
//! | Driver | A pod's cgroup |
//! | --- | --- |
//! | cgroupfs | `kubepods/[CLASS/]podUID` |
//! | systemd | `kubepods.slice/[kubepods-CLASS.slice/]kubepods-[CLASS-]podUID.slice`, with `_` for the UID's `-` |

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::DirEntryExt;
use std::path::{Path, PathBuf};

use fetch_guard_kernel::cgroup_mounts;

/// A cgroup that is removed and made again has a new `id`, and no programs.
pub struct PodCgroup {
    pub path: PathBuf,
    pub id: u64,
}

/// The kubelet's part of the cgroup tree.
pub struct PodTree {
    root: PathBuf,
    _lock: File,
}

impl PodTree {
    /// Finds the tree above this container's own cgroup, and waits to be its only agent: two would
    /// each replace the other's programs.
    pub fn claim() -> io::Result<Self> {
        let membership = fs::read_to_string("/proc/self/cgroup")?;
        let mounts = cgroup_mounts().map_err(io::Error::other)?;
        let root = kubelets_cgroup(&membership)
            .and_then(|cgroup| {
                let mut unified = mounts.iter().rev().filter(|mount| mount.unified);
                unified
                    .find_map(|mount| Some(mount.path.join(cgroup.strip_prefix(&mount.root).ok()?)))
            })
            .ok_or_else(|| io::Error::other("the kubelet's cgroup v2 tree is out of sight"))?;
        let lock = File::open(&root)?;
        if lock.try_lock().is_err() {
            tracing::warn!("waiting for another `fetch-guard node` on this node to stop");
            lock.lock()?;
        }
        Ok(Self { root, _lock: lock })
    }

    /// Every pod's cgroup, by UID.
    pub fn scan(&self) -> io::Result<HashMap<String, PodCgroup>> {
        let mut pods = HashMap::new();
        for class in add_pods(&self.root, &mut pods)? {
            add_pods(&class, &mut pods)?;
        }
        Ok(pods)
    }
}

/// Returns the folders of the quality-of-service classes that it came across.
fn add_pods(folder: &Path, pods: &mut HashMap<String, PodCgroup>) -> io::Result<Vec<PathBuf>> {
    let mut classes = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name();
        let name = own_name(name.to_str().unwrap_or_default());
        if let Some(uid) = name.strip_prefix("pod") {
            let (path, id) = (entry.path(), entry.ino());
            pods.insert(uid.replace('_', "-"), PodCgroup { path, id });
        } else if matches!(name, "burstable" | "besteffort") {
            classes.push(entry.path());
        }
    }
    Ok(classes)
}

/// A slice's name repeats those of its parents.
fn own_name(folder: &str) -> &str {
    match folder.strip_suffix(".slice") {
        Some(slice) => slice.rsplit('-').next().unwrap_or(slice),
        None => folder,
    }
}

/// `membership` is the text of `/proc/PID/cgroup`.
fn kubelets_cgroup(membership: &str) -> Option<&Path> {
    let own = membership
        .lines()
        .find_map(|line| line.strip_prefix("0::"))?;
    Path::new(own).ancestors().find(|cgroup| {
        let name = cgroup.file_name().and_then(|name| name.to_str());
        name.map(own_name) == Some("kubepods")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_kubelets_cgroup_under_either_driver() {
        for (own, expected) in [
            ("/kubepods/burstable/pod1-2/abc", Some("/kubepods")),
            (
                "/kubepods.slice/kubepods-pod1_2.slice/cri-containerd-abc.scope",
                Some("/kubepods.slice"),
            ),
            (
                "/kubelet.slice/kubelet-kubepods.slice/kubelet-kubepods-pod1_2.slice/abc.scope",
                Some("/kubelet.slice/kubelet-kubepods.slice"),
            ),
            ("/", None),
            ("/system.slice/ssh.service", None),
        ] {
            let membership = format!("1:cpu:/kubepods/v1\n0::{own}\n");
            assert_eq!(kubelets_cgroup(&membership), expected.map(Path::new));
        }
    }

    #[test]
    fn a_scan_finds_pods_and_looks_nowhere_else() -> io::Result<()> {
        let root = std::env::temp_dir().join(format!("fetch-guard-pods-{}", std::process::id()));
        for cgroup in [
            "poda-1/container/podinner-1",
            "burstable/podb-2",
            "kubepods-podc_3.slice",
            "kubepods-besteffort.slice/kubepods-besteffort-podd_4.slice",
            "other/pode-5",
        ] {
            fs::create_dir_all(root.join(cgroup))?;
        }
        let tree = PodTree {
            _lock: File::open(&root)?,
            root,
        };
        let mut uids: Vec<_> = tree.scan()?.into_keys().collect();
        fs::remove_dir_all(&tree.root)?;
        uids.sort();
        assert_eq!(uids, ["a-1", "b-2", "c-3", "d-4"]);
        Ok(())
    }
}
