use std::os::unix::fs::MetadataExt;

/// Tells when a system file was edited or replaced.
#[derive(Debug)]
pub struct WatchedFile {
    path: &'static str,
    seen: Option<(u64, u64, i64, i64)>,
}

impl WatchedFile {
    /// The file counts as missing until the first look.
    pub fn new(path: &'static str) -> Self {
        Self { path, seen: None }
    }

    /// A comment in another encoding must not cost the whole file. A missing file is empty.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&std::fs::read(self.path).unwrap_or_default()).into_owned()
    }

    /// Since the last look.
    pub fn has_changed(&mut self) -> bool {
        let file = std::fs::metadata(self.path).ok();
        // With the size, since emptying a file and writing it can fall in one tick of its clock.
        let version = file.map(|file| (file.ino(), file.size(), file.ctime(), file.ctime_nsec()));
        std::mem::replace(&mut self.seen, version) != version
    }
}
