//! The checkout, and the cache outside it.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// The workspace's root.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .expect("xtask is in the workspace")
}

/// Cargo's target folder, which this program was built into.
pub fn target() -> Result<PathBuf> {
    let profile = std::env::current_exe()?.parent().map(Path::to_owned);
    Ok(profile
        .context("no folder")?
        .parent()
        .context("no target folder")?
        .into())
}

/// The folder for downloads and tools: `fetch-guard` in the user's cache. It is safe to delete.
pub fn cache() -> Result<PathBuf> {
    let home = || std::env::home_dir().map(|home| home.join(".cache"));
    let base = std::env::var_os("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .or_else(home);
    let cache = base.context("no home folder")?.join("fetch-guard");
    fs::create_dir_all(&cache)?;
    Ok(cache)
}

/// The cache's folder `name`. `fill` gets it empty, the first time and whenever `recipe` changes.
pub fn cached(
    name: &str,
    recipe: impl Hash,
    fill: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let mut hasher = DefaultHasher::new();
    recipe.hash(&mut hasher);
    let recipe = format!("{:x}", hasher.finish());

    let _lock = lock(name)?;
    let folder = cache()?.join(name);
    let stamp = folder.join(".recipe");
    if fs::read_to_string(&stamp).ok().as_ref() != Some(&recipe) {
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        fs::create_dir_all(&folder)?;
        fill(&folder).with_context(|| format!("preparing {}", folder.display()))?;
        fs::write(stamp, recipe)?;
    }
    Ok(folder)
}

/// Waits for other runs to release `name`, and holds it until the result is dropped.
pub fn lock(name: &str) -> Result<File> {
    let file = File::create(cache()?.join(format!("{name}.lock")))?;
    file.lock()?;
    Ok(file)
}
