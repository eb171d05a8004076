use std::os::unix::fs::MetadataExt;

/// Tells when a system file was edited or replaced.
#[derive(Debug)]
pub(super) struct WatchedFile {
    path: &'static str,
    seen: Option<(u64, i64, i64)>,
}

impl WatchedFile {
    /// The file counts as missing until the first look.
    pub fn new(path: &'static str) -> Self {
        Self { path, seen: None }
    }

    /// Since the last look.
    pub fn has_changed(&mut self) -> bool {
        let file = std::fs::metadata(self.path).ok();
        let version = file.map(|file| (file.ino(), file.ctime(), file.ctime_nsec()));
        std::mem::replace(&mut self.seen, version) != version
    }
}
