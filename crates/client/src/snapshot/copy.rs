//! One copy of a page.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use fetch_guard_egress::Target;
use fetch_guard_egress::share::Lease;
use url::Url;

use crate::convert::Conversion;
use crate::download::Freshness;
use crate::view::{Document, Notice};

/// A long read, or a few outlines. Older offsets then fall under HTTP's caching rules.
const MAX_OFFSETS: usize = 1024;

#[derive(Clone)]
pub(crate) struct Snapshot {
    pub origin: Arc<Origin>,
    pub freshness: Arc<Freshness>,
    pub text: Arc<Text>,
}

/// The download that one or two texts were made from.
pub(crate) struct Origin {
    /// Without credentials.
    pub final_url: Url,
    pub status: u16,
    pub content_type: Option<String>,
    pub fetched_at: SystemTime,
    /// Each must still be allowed whenever the copy is read.
    pub hops: Vec<Target>,
    pub notices: Vec<Notice>,
    /// The body as sent, while the whole page may yet be wanted.
    pub body: Option<(Conversion, Vec<u8>)>,
    pub full_page_was_read: AtomicBool,
    pub lease: Lease,
}

pub(crate) struct Text {
    pub document: Document,
    /// The start indexes that its caller was given, which continue this very copy.
    given: Mutex<Vec<RangeInclusive<usize>>>,
    /// Where a page that ran to the end started.
    last_page: AtomicUsize,
    lease: Lease,
}

impl Text {
    pub fn new(document: Document, lease: Lease) -> Self {
        Self {
            document,
            given: Mutex::default(),
            last_page: usize::MAX.into(),
            lease,
        }
    }

    pub fn note_given(&self, offsets: &[RangeInclusive<usize>]) {
        let mut given = self.given.lock().expect("no update panics");
        for offsets in offsets {
            match given.last_mut() {
                Some(last) if last.contains(offsets.start()) => {
                    *last = *last.start()..=*last.end().max(offsets.end())
                }
                _ => given.push(offsets.clone()),
            }
        }
        let surplus = given.len().saturating_sub(MAX_OFFSETS.max(offsets.len()));
        given.drain(..surplus);
    }

    pub fn note_last_page(&self, start_index: usize) {
        self.last_page.fetch_min(start_index, Relaxed);
    }

    /// Whether this is a second look at a part of the last page. One that reaches the end may be for what was added since.
    pub(super) fn is_reread(&self, offset: usize, max_length: usize) -> bool {
        offset >= self.last_page.load(Relaxed)
            && offset.saturating_add(max_length) < self.document.length()
    }

    pub(super) fn gave(&self, offset: usize) -> bool {
        self.given
            .lock()
            .expect("no update panics")
            .iter()
            .any(|given| given.contains(&offset))
    }

    /// Whether `offset` was named outright, and not only passed on the way.
    pub(super) fn named(&self, offset: usize) -> bool {
        self.given
            .lock()
            .expect("no update panics")
            .iter()
            .any(|given| *given.end() == offset)
    }

    pub(super) fn is_being_read(&self) -> bool {
        !self.given.lock().expect("no update panics").is_empty()
    }
}

impl Origin {
    /// True once: after that, a read of the whole page follows HTTP's caching rules.
    pub fn begin_full_page(&self) -> bool {
        !self.full_page_was_read.swap(true, Relaxed)
    }
}

impl Snapshot {
    pub(super) fn weight(&self) -> usize {
        self.origin.lease.amount() + self.text.lease.amount()
    }
}
