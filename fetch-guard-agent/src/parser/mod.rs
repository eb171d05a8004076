//! The sandboxed processes that read fetched bytes.
//!
//! A parser has no sockets and no files, a memory limit and a deadline. One that crashes or is
//! given up on costs its one job, and is replaced.

mod child;
mod decompress;
mod job;
mod pool;
mod process;

pub use child::{Converter, ParserProgram};
pub(crate) use decompress::too_large;
pub use pool::Parsers;
