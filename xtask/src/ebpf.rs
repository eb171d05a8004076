//! `cargo xtask ebpf`: builds the BPF object that is committed inside the agent crate.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::shell::{Run, cargo, cargo_at_low_priority, step};
use crate::{install, paths};

const CRATE: &str = "fetch-guard-ebpf";
const OBJECT: &str = "crates/kernel/src/programs.bpf.o";
const TARGET: &str = "bpfel-unknown-none";

/// The object comes out the same, byte for byte, only from the same tools.
const RUST: &str = "1.95.0";
const LINKER: &str = "bpf-linker@0.13.0";
const LLVM: &str = "/usr/lib/llvm-22";

#[derive(clap::Args)]
pub struct Args {
    /// Lint the programs, and fail if the committed object differs from what they build to
    #[arg(long)]
    check: bool,
}

pub fn run(args: Args) -> Result<()> {
    let tools = Tools::install()?;
    step("Building the kernel programs");
    tools.cargo("build")?.run()?;
    let built = tools.build_folder.join(TARGET).join("release").join(CRATE);
    let stripped = built.with_extension("o");
    // This keeps the BTF, which the loader needs.
    Command::new(format!("{LLVM}/bin/llvm-strip"))
        .args(["--strip-debug", "-o"])
        .args([&stripped, &built])
        .run()?;

    let (fresh, committed) = (fs::read(stripped)?, paths::root().join(OBJECT));
    if !args.check {
        return Ok(fs::write(committed, fresh)?);
    }
    ensure!(
        fs::read(committed)? == fresh,
        "{OBJECT} differs from its source: run `cargo xtask ebpf` and commit it"
    );
    step("The committed object matches its source");
    tools.cargo("clippy")?.args(["--", "-D", "warnings"]).run()
}

pub struct Tools {
    linker: PathBuf,
    core_source: PathBuf,
    build_folder: PathBuf,
}

impl Tools {
    pub fn install() -> Result<Self> {
        let version = Command::new("rustc").arg("--version").read()?;
        ensure!(
            version.split(' ').nth(1) == Some(RUST),
            "the object is built with Rust {RUST}, and this is {version}"
        );
        install::debian(&["llvm-22-dev"])?;
        let linker = paths::cached("bpf-linker", LINKER, |folder| {
            step(format!("Building {LINKER}"));
            let mut install = cargo_at_low_priority();
            install
                .env("PATH", path_with(&[Path::new(LLVM)])?)
                .env("LLVM_PREFIX", LLVM);
            // LLVM does the work, so the unoptimised build is as fast, and builds much sooner.
            install.args([
                "install",
                LINKER,
                "--debug",
                "--locked",
                "--no-default-features",
                "--features",
                "llvm-22",
                "--root",
            ]);
            install.arg(folder).run()
        })?;

        let library = "lib/rustlib/src/rust/library";
        let mut core_source =
            Path::new(&Command::new("rustc").args(["--print", "sysroot"]).read()?).join(library);
        if !core_source.exists() {
            core_source = install::conda("rust-src", &["--no-deps", &format!("rust-src={RUST}")])?
                .join(library);
        }
        Ok(Self {
            linker,
            core_source,
            build_folder: paths::target()?.join("ebpf"),
        })
    }

    fn cargo(&self, subcommand: &str) -> Result<Command> {
        let manifest = paths::root().join(CRATE).join("Cargo.toml");
        let mut flags = vec![
            "-Cdebuginfo=2".to_owned(),
            "-Clink-arg=--btf".into(),
            "-Ctarget-cpu=v3".into(),
        ];
        // BTF holds source paths, and none may depend on the machine.
        for (folder, name) in [
            (paths::root(), "."),
            (&self.core_source, "rust"),
            (&registry_sources(&manifest)?, "crates"),
        ] {
            flags.push(format!("--remap-path-prefix={}={name}", folder.display()));
        }

        let mut cargo = cargo();
        // Stable Rust has no BPF target, so `core` is built from source, with an unstable flag.
        cargo
            .env("RUSTC_BOOTSTRAP", "1")
            .env("__CARGO_TESTS_ONLY_SRC_ROOT", &self.core_source);
        cargo
            .env("PATH", path_with(&[&self.linker, Path::new(LLVM)])?)
            .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
        cargo.args([
            subcommand,
            "--release",
            "--locked",
            "--target",
            TARGET,
            "-Zbuild-std=core",
        ]);
        cargo
            .arg("--manifest-path")
            .arg(manifest)
            .arg("--target-dir")
            .arg(&self.build_folder);
        Ok(cargo)
    }
}

/// The folder that cargo unpacks dependencies into.
fn registry_sources(manifest: &Path) -> Result<PathBuf> {
    let metadata = cargo()
        .args([
            "metadata",
            "--format-version=1",
            "--locked",
            "--manifest-path",
        ])
        .arg(manifest)
        .read()?;
    let metadata: serde_json::Value = serde_json::from_str(&metadata)?;
    let aya = metadata["packages"]
        .as_array()
        .into_iter()
        .flatten()
        .find(|package| package["name"] == "aya-ebpf");
    let folder = aya.and_then(|aya| Path::new(aya["manifest_path"].as_str()?).ancestors().nth(2));
    Ok(folder
        .context("aya-ebpf is not among the dependencies")?
        .into())
}

fn path_with(prefixes: &[&Path]) -> Result<std::ffi::OsString> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    Ok(std::env::join_paths(
        prefixes
            .iter()
            .map(|prefix| prefix.join("bin"))
            .chain(std::env::split_paths(&path)),
    )?)
}
