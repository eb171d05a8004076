//! What a load keeps, charged to its caller's share of the memory.

use std::sync::Arc;
use std::time::SystemTime;

use fetch_guard_egress::share::Lease;
use fetch_guard_egress::{Caller, FetchError, Target};
use fetch_guard_extract::Extracted;
use http::header::CONTENT_TYPE;

use super::{LONG_TEXT, Loader};
use crate::convert::Conversion;
use crate::download::{Download, header_text};
use crate::snapshot::{Key, Origin, Snapshot, Text};
use crate::status;
use crate::view::{Document, Notice};

impl Loader {
    pub(super) async fn index(
        &self,
        caller: &Caller,
        extracted: Extracted,
        lease: Lease,
    ) -> Result<Arc<Text>, FetchError> {
        let (document, lease) = match extracted.text.len() > LONG_TEXT {
            true => {
                self.offload
                    .run(caller, true, |_| (Document::new(extracted), lease))
                    .await?
            }
            false => (Document::new(extracted), lease),
        };
        let (texts, weight) = (&self.downloader.budget.texts, document.weight());
        let lease = if lease.resize(weight) {
            lease
        } else {
            texts.charge(caller, weight)
        };
        Ok(Arc::new(Text::new(document, lease)))
    }

    /// With a `conversion`, the body is kept too if there is room for it.
    pub(super) fn snapshot(
        &self,
        key: &Key,
        download: Download,
        hops: Vec<Target>,
        conversion: Option<Conversion>,
        text: Arc<Text>,
    ) -> Snapshot {
        let Download {
            final_url,
            status,
            headers,
            freshness,
            mut body,
            lease: _until_it_is_kept,
        } = download;
        let urls = hops
            .iter()
            .map(|hop| hop.url().as_str().len() + 32 * hop.addresses().len() + 160);
        let header_bytes = headers
            .iter()
            .map(|(name, value)| name.as_str().len() + value.len() + 160);
        let weight = 1024
            + key.url.as_str().len()
            + 4 * final_url.as_str().len()
            + urls.chain(header_bytes).sum::<usize>();
        let lease = self.downloader.budget.texts.charge(&key.caller, weight);
        let has_room = |_: &Conversion| {
            let is_modest = body.bytes.len() < self.downloader.budget.texts.max_share() / 8;
            let mut attempts = std::iter::from_fn(|| Some(lease.resize(weight + body.bytes.len())));
            attempts.find(|&fits| fits || !(is_modest && self.robots.reclaim(&key.caller)))
                == Some(true)
        };
        let conversion = conversion
            .filter(has_room)
            .inspect(|_| body.bytes.shrink_to_fit());
        let notices = [
            body.end_is_unproven.then_some(Notice::UnprovenEnd),
            status::next_page(&headers, &final_url).map(Notice::NextPage),
            status::spent_rate_limits(&headers).map(Notice::RateSpent),
        ];
        let origin = Origin {
            status: status.as_u16(),
            content_type: header_text(&headers, CONTENT_TYPE),
            fetched_at: SystemTime::now(),
            notices: notices.into_iter().flatten().collect(),
            body: conversion.map(|conversion| (conversion, body.bytes)),
            full_page_was_read: false.into(),
            final_url,
            hops,
            lease,
        };
        Snapshot {
            origin: Arc::new(origin),
            freshness: Arc::new(freshness),
            text,
        }
    }
}
