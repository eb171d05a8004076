//! Reading fetched bytes, which happens only in sandboxed parser processes.

mod child;
mod decompress;
mod job;
mod parsers;
mod robots_txt;

pub use child::{Converter, ParserProgram};
pub(crate) use job::Conversion;
pub(crate) use parsers::Owner;
pub use parsers::Parsers;
pub(crate) use robots_txt::READ_LIMIT as ROBOTS_TXT_LIMIT;
