//! Converted copies of pages, from which every page of a read is served.

mod copy;
mod reads;
mod store;

pub(crate) use copy::{Origin, Snapshot, Text};
pub(crate) use reads::{Key, Snapshots};
pub(crate) use store::{Store, Stored};
