//! Container images of one layer, made without a container engine.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{VERSION, tar};
use crate::shell::Run;
use crate::{install, paths};

/// The chart's default.
pub const REPOSITORY: &str = "localhost/fetch-guard";

/// The same files and settings as `deploy/Dockerfile` gives.
pub fn product(binary: &Path, repository: &str, archive: &Path) -> Result<()> {
    install::debian(&["binutils", "ca-certificates"])?;
    let root = TempDir::new()?;
    Command::new(paths::root().join("deploy/image-root.sh"))
        .args([binary, root.path()])
        .run()?;
    let start = json!({ "Entrypoint": ["/usr/bin/fetch-guard"], "Cmd": ["--help"] });
    pack(root.path(), start, repository, archive)
}

/// Writes the files under `root` as an OCI archive, which `docker load` takes too. `start` says
/// what it runs, and its tag is the project's version.
pub fn pack(root: &Path, mut start: Value, repository: &str, archive: &Path) -> Result<()> {
    let layout = TempDir::new()?;
    let layout = layout.path();
    fs::create_dir_all(layout.join("blobs/sha256"))?;
    let draft = layout.join("draft");
    let store = |kind: &str| -> Result<Value> {
        let size = draft.metadata()?.len();
        let sum = Command::new("sha256sum").arg(&draft).read()?;
        let sum = sum.split(' ').next().context("no checksum")?;
        fs::rename(&draft, layout.join("blobs/sha256").join(sum))?;
        let media_type = format!("application/vnd.oci.image.{kind}");
        Ok(json!({ "mediaType": media_type, "digest": format!("sha256:{sum}"), "size": size }))
    };
    let store_json = |kind, value: Value| {
        fs::write(&draft, value.to_string())?;
        store(kind)
    };

    tar(root, &draft).arg(".").run()?;
    let layer = store("layer.v1.tar")?;
    start["User"] = "65534:65534".into();
    start["Env"] = json!(["PATH=/usr/bin"]);
    let config = json!({
        "architecture": Command::new("dpkg").arg("--print-architecture").read()?,
        "os": "linux",
        "config": start,
        "rootfs": { "type": "layers", "diff_ids": [layer["digest"]] },
    });
    let config = store_json("config.v1+json", config)?;
    let manifest = json!({
        "schemaVersion": 2,
        "mediaType": "application/vnd.oci.image.manifest.v1+json",
        "config": config,
        "layers": [layer],
    });
    let mut manifest = store_json("manifest.v1+json", manifest)?;
    let name = format!("{repository}:{VERSION}");
    manifest["annotations"] =
        json!({ "io.containerd.image.name": name, "org.opencontainers.image.ref.name": name });

    let path = |blob: &Value| {
        let digest = blob["digest"].as_str().expect("it was just stored");
        format!("blobs/{}", digest.replace(':', "/"))
    };
    for (file, content) in [
        ("oci-layout", json!({ "imageLayoutVersion": "1.0.0" })),
        (
            "index.json",
            json!({ "schemaVersion": 2, "manifests": [manifest] }),
        ),
        (
            "manifest.json",
            json!([{ "Config": path(&config), "RepoTags": [name], "Layers": [path(&layer)] }]),
        ),
    ] {
        fs::write(layout.join(file), content.to_string())?;
    }
    tar(layout, archive)
        .args(["oci-layout", "index.json", "manifest.json", "blobs"])
        .run()
}
