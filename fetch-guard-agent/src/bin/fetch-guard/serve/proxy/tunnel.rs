//! CONNECT.

use axum::response::Response;
use fetch_guard_agent::FetchError;
use fetch_guard_agent::policy::Target;
use hyper::body::Incoming;
use hyper_util::rt::TokioIo;

use super::metered::Metered;
use super::{Proxy, Record};

/// Most bytes flow towards the client.
const TO_SITE: usize = 16 << 10;
const TO_CLIENT: usize = 128 << 10;

impl Proxy {
    pub(super) async fn tunnel(
        &self,
        request: http::Request<Incoming>,
        target: &Target,
        mut record: Record,
    ) -> Result<Response, FetchError> {
        let (site, address) = record.settle(self.connect(target).await)?;
        record.audit.address = Some(address);
        let idle_timeout = self.idle_timeout;
        self.server.tasks.spawn(async move {
            // The whole record moves here, so that the tunnel keeps its place until it ends.
            let mut record = record;
            let (mut site, meter) = Metered::new(site);
            let relay = async {
                let mut client = TokioIo::new(hyper::upgrade::on(request).await.ok()?);
                tokio::io::copy_bidirectional_with_sizes(&mut client, &mut site, TO_SITE, TO_CLIENT)
                    .await
                    .ok()
            };
            tokio::select! {
                _ = relay => {}
                () = meter.idle_for(idle_timeout) => {}
            }
            record.audit.bytes = meter.received();
        });
        Ok(Response::default())
    }
}
