//! The inside of a parser process.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::thread::available_parallelism;

use fetch_guard_egress::{ErrorKind, FetchError};
use fetch_guard_extract::{ExtractError, Extracted, Mode, Source};
use fetch_guard_sandbox::{Profile, Program, serve_if_asked};

use super::decompress::{GZIP_MAGIC, decompress};
use super::job::{Answer, Conversion, Order};
use super::robots_txt;

/// Each thread parses a PDF's fonts anew, so more would gain little.
const MAX_THREADS: usize = 4;
const THREAD_STACK_BYTES: usize = 8 << 20;

/// A function that turns a body into text, inside the sandbox.
pub type Converter = fn(Source<'_>, Mode) -> Result<Extracted, ExtractError>;

/// The program to start parser processes from.
#[derive(Clone, Debug)]
pub struct ParserProgram(pub(super) Program);

impl ParserProgram {
    /// This very program. Call it first in `main`: in a parser process, it never returns.
    pub fn this_executable() -> Self {
        Self::this_executable_with(fetch_guard_extract::extract)
    }

    /// As [`this_executable`](Self::this_executable), with a converter of your own.
    pub fn this_executable_with(convert: Converter) -> Self {
        serve_if_asked(&Profile::PARSER, start_threads, |order, body| {
            work(convert, order, body)
        });
        Self(Program::this_executable())
    }

    /// An installed `fetch-guard` binary of the same version, for a program whose `main` is not yours.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self(Program::at(path.into()))
    }
}

fn start_threads() -> usize {
    let helpers = available_parallelism().map_or(0, |cores| cores.get().min(MAX_THREADS) - 1);
    // Where a limit on tasks forbids them, a PDF only takes longer.
    let _ = fetch_guard_extract::start_helper_threads(helpers);
    helpers * THREAD_STACK_BYTES
}

fn work(convert: Converter, order: Order, mut body: Vec<u8>) -> Result<Answer, FetchError> {
    match order {
        Order::Convert(conversion) => Ok(Answer::Converted(Box::new(to_text(
            convert, conversion, body,
        )?))),
        Order::Robots { encoding, agent } => {
            // What lies past the limit is ignored, so a stream that ends early is no fault.
            let _ = decompress(&mut body, &encoding, robots_txt::READ_LIMIT);
            Ok(Answer::Robots(robots_txt::parse(&body, &agent)))
        }
        Order::SelfTest => {
            let attempts = [
                File::open("/").err(),
                std::os::unix::net::UnixDatagram::unbound().err(),
            ];
            let refused = |error: &Option<io::Error>| {
                error.as_ref().and_then(io::Error::raw_os_error) == Some(libc::EPERM)
            };
            Ok(Answer::SelfTest {
                sealed: attempts.iter().all(refused),
            })
        }
    }
}

fn to_text(
    convert: Converter,
    conversion: Conversion,
    mut body: Vec<u8>,
) -> Result<Extracted, FetchError> {
    let Conversion {
        encoding,
        max_bytes,
        is_partial,
        mut content_type,
        url,
        mode,
    } = conversion;
    decompress(&mut body, &encoding, max_bytes)
        .or_else(|error| if is_partial { Ok(()) } else { Err(error) })?;
    // A file that is gzipped in itself, such as a log or a sitemap, is read as what it holds.
    let mut url = url.as_deref();
    if body.starts_with(&GZIP_MAGIC) {
        decompress(&mut body, "gzip", max_bytes)?;
        content_type.take_if(|declared| declared.contains("gzip"));
        url = url.map(|url| url.strip_suffix(".gz").unwrap_or(url));
    }
    let source = Source {
        bytes: &body,
        content_type: content_type.as_deref(),
        url,
    };
    convert(source, mode).map_err(|error| {
        let kind = match error {
            ExtractError::Unsupported(_) => ErrorKind::UnsupportedType,
            ExtractError::PasswordLocked(_) => ErrorKind::PasswordLocked,
            ExtractError::NoText(_) => ErrorKind::NoText,
            ExtractError::Failed(_) => ErrorKind::ExtractionFailed,
        };
        FetchError::new(kind, error.to_string())
    })
}
