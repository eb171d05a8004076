//! Fetching through the host service, which gives an unprivileged program the kernel guard.
//!
//! A caller posts a [`Call`] to [`CALL_PATH`] on the service's unix socket, and reads one [`Event`]
//! a line.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use fetch_guard_egress::outside_text::root_cause;
use fetch_guard_egress::{ErrorKind, FetchError, Progress};
use http_body_util::{BodyExt, Full};
use hyper::body::Incoming;
use hyper_util::rt::TokioIo;
use serde::{Deserialize, Serialize};
use tokio::net::UnixStream;
use tokio_io_timeout::TimeoutReader;
use tokio_util::task::AbortOnDropHandle;
use tower::BoxError;

use crate::call::{Call, Enforcement, FetchOutput};

/// Where the packaged service listens.
pub const DEFAULT_SOCKET: &str = "/run/fetch-guard/fetch-guard.sock";
/// Served on the unix socket only.
pub const CALL_PATH: &str = "/v1/call";
/// How late a word from the service may be, before it counts as stuck.
const GRACE: Duration = Duration::from_secs(5);

/// One line of the service's answer. The last is an `Output` or an `Error`.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Progress(Progress),
    Output(Box<FetchOutput>),
    Error(FetchError),
}

/// The answer of `GET /readyz`.
#[derive(Debug, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Readiness {
    /// The self-test passed just now, and the service is not draining.
    pub ready: bool,
    /// What stands behind the service's address check.
    pub enforcement: Enforcement,
}

/// A client of the host service.
#[derive(Clone, Debug)]
pub struct HostService {
    socket: PathBuf,
}

impl HostService {
    /// Makes sure that a service listens at `socket`, and that this user may call it.
    pub fn find(socket: &Path) -> io::Result<Self> {
        std::os::unix::net::UnixStream::connect(socket)?;
        Ok(Self {
            socket: socket.into(),
        })
    }

    /// As [`Client::fetch_with_progress`](crate::Client::fetch_with_progress), but the service fetches.
    pub async fn fetch_with_progress(
        &self,
        call: Call,
        report: impl FnMut(Progress),
    ) -> Result<FetchOutput, FetchError> {
        self.exchange(&call, report)
            .await
            .map_err(|error| self.unreachable(error))?
    }

    /// Has the service run its self-test.
    pub async fn readiness(&self) -> Result<Readiness, FetchError> {
        let ask = async {
            let request = http::Request::get("/readyz");
            let (body, _connection) = self.send(request, Vec::new(), GRACE).await?;
            Ok(serde_json::from_slice(&body.collect().await?.to_bytes())?)
        };
        ask.await.map_err(|error| self.unreachable(error))
    }

    async fn exchange(
        &self,
        call: &Call,
        mut report: impl FnMut(Progress),
    ) -> Result<Result<FetchOutput, FetchError>, BoxError> {
        let (request, json) = (http::Request::post(CALL_PATH), serde_json::to_vec(call)?);
        let longest_silence = call.restrictions.timeout().saturating_add(GRACE);
        let (mut body, _connection) = self.send(request, json, longest_silence).await?;
        let mut line = Vec::new();
        while let Some(frame) = body.frame().await {
            for piece in frame?
                .data_ref()
                .iter()
                .flat_map(|data| data.split_inclusive(|&byte| byte == b'\n'))
            {
                line.extend_from_slice(piece);
                if line.ends_with(b"\n") {
                    match serde_json::from_slice(&std::mem::take(&mut line))? {
                        Event::Progress(progress) => report(progress),
                        Event::Output(output) => return Ok(Ok(*output)),
                        Event::Error(error) => return Ok(Err(error)),
                    }
                }
            }
        }
        // A call that was turned away gets the API's usual error object.
        match serde_json::from_slice(&line) {
            Ok(Event::Error(error)) => Ok(Err(error)),
            _ => Err("its reply ended early".into()),
        }
    }

    /// Returns the reply, and the connection. Dropping that hangs up, which cancels the call.
    async fn send(
        &self,
        request: http::request::Builder,
        body: Vec<u8>,
        longest_silence: Duration,
    ) -> Result<(Incoming, impl Send), BoxError> {
        let mut stream = TimeoutReader::new(UnixStream::connect(&self.socket).await?);
        stream.set_timeout(Some(longest_silence));
        let stream = TokioIo::new(Box::pin(stream));
        let (mut sender, connection) = hyper::client::conn::http1::handshake(stream).await?;
        let connection = AbortOnDropHandle::new(tokio::spawn(connection));
        let request = request
            .header("host", "localhost")
            .body(Full::<bytes::Bytes>::from(body))?;
        Ok((sender.send_request(request).await?.into_body(), connection))
    }

    fn unreachable(&self, error: BoxError) -> FetchError {
        FetchError::new(
            ErrorKind::NoGuard,
            format!(
                "The host service at {} did not answer: {}",
                self.socket.display(),
                root_cause(&*error)
            ),
        )
    }
}
