//! The pool of parser processes, as the client uses it.

use std::sync::Arc;

use fetch_guard_egress::share::Lease;
use fetch_guard_egress::{Caller, ErrorKind, FetchError};
use fetch_guard_extract::{Extracted, Mode, Source, wire};
use fetch_guard_sandbox::{Budget, Job, Pool, Profile};
use robotxt::Robots;

use super::child::ParserProgram;
use super::job::{Answer, Conversion, Order};

const SMALL_BODY: usize = 1 << 20;

/// A pool of sandboxed parser processes.
pub struct Parsers(Arc<Pool>);

/// Whose job it is, and what can give way to its answer.
#[derive(Clone, Copy)]
pub(crate) struct Owner<'a> {
    pub caller: &'a Caller,
    pub reclaim: &'a (dyn Fn() -> bool + Sync),
}

const LOCAL: Owner<'static> = Owner {
    caller: &Caller::Local,
    reclaim: &|| false,
};

impl Parsers {
    /// Starts one parser ahead of the first job. Call it within a tokio runtime.
    pub fn new(program: ParserProgram) -> Arc<Self> {
        Self::within(program, Budget::new(None))
    }

    /// As [`new`](Self::new), drawing on `budget`.
    pub fn within(program: ParserProgram, budget: Arc<Budget>) -> Arc<Self> {
        Arc::new(Self(Pool::new(program.0, &Profile::PARSER, budget)))
    }

    /// Converts a body to text. Dropping the future kills the parser, which is how a deadline works.
    ///
    /// `encoding` is the body's `Content-Encoding`, and `max_bytes` bounds what that expands to.
    pub async fn extract(
        &self,
        source: Source<'_>,
        mode: Mode,
        encoding: &str,
        max_bytes: usize,
    ) -> Result<Extracted, FetchError> {
        let (content_type, url) = (
            source.content_type.map(Into::into),
            source.url.map(Into::into),
        );
        let conversion = Conversion {
            encoding: encoding.into(),
            max_bytes,
            is_partial: false,
            content_type,
            url,
            mode,
        };
        Ok(self.convert(LOCAL, conversion, source.bytes).await?.0)
    }

    pub(crate) async fn convert(
        &self,
        owner: Owner<'_>,
        conversion: Conversion,
        body: &[u8],
    ) -> Result<(Extracted, Lease), FetchError> {
        let is_text = |content_type: &String| {
            ["text/", "json", "xhtml"]
                .iter()
                .any(|part| content_type.contains(part))
        };
        let is_quick = conversion.content_type.as_ref().is_some_and(is_text)
            && body.len() <= SMALL_BODY
            && !body.starts_with(b"%PDF");
        let (Answer::Converted(mut extracted), lease) = self
            .run(owner, Order::Convert(conversion), body, !is_quick)
            .await?
        else {
            return Err(wrong_answer());
        };
        wire::settle_offsets(&mut extracted);
        Ok((*extracted, lease))
    }

    pub(crate) async fn robots(
        &self,
        owner: Owner<'_>,
        body: &[u8],
        encoding: &str,
        agent: &str,
    ) -> Result<(Robots, Lease), FetchError> {
        let order = Order::Robots {
            encoding: encoding.into(),
            agent: agent.into(),
        };
        match self.run(owner, order, body, false).await? {
            (Answer::Robots(robots), lease) => Ok((robots, lease)),
            _ => Err(wrong_answer()),
        }
    }

    /// Proves that a parser starts, and that it can open neither a file nor a socket.
    pub async fn self_test(&self) -> Result<(), FetchError> {
        match self.run(LOCAL, Order::SelfTest, &[], false).await? {
            (Answer::SelfTest { sealed: true }, _) => Ok(()),
            _ => Err(FetchError::new(
                ErrorKind::Local,
                "the parser sandbox does not hold",
            )),
        }
    }

    async fn run(
        &self,
        Owner { caller, reclaim }: Owner<'_>,
        order: Order,
        body: &[u8],
        is_slow: bool,
    ) -> Result<(Answer, Lease), FetchError> {
        self.0
            .run(Job {
                caller,
                order,
                body,
                is_slow,
                reclaim,
            })
            .await
    }
}

fn wrong_answer() -> FetchError {
    FetchError::new(
        ErrorKind::ExtractionFailed,
        "the parser answered another question",
    )
}
