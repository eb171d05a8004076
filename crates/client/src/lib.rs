//! One call, from its arguments to its page of text.
//!
//! It flows one way: the caller's policy, the gate, `download`, `convert`, `snapshot`, `view`.

mod call;
mod client;
mod convert;
mod download;
mod flight;
mod load;
mod offload;
mod output;
mod robots;
pub mod service;
mod snapshot;
mod status;
mod view;

pub use call::{Call, Enforcement, FetchArgs, FetchOutput};
pub use client::Client;
pub use convert::{Converter, ParserProgram, Parsers};
pub use view::{Document, Page, View, paginate};
