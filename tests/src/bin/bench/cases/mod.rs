//! A module for each group of rows.

mod article;
mod calls;
mod delay;
mod load;
mod memory;
mod proxy;
mod serve;
mod start;

use anyhow::Result;

use crate::site::Site;
use crate::table::Table;

type Case = fn(&Site, &mut Table) -> Result<()>;

pub const ALL: [(&str, Case); 10] = [
    ("html", calls::html),
    ("pdf", calls::pdf),
    ("article", article::measure),
    ("start", start::mcp),
    ("cold", start::command_line),
    ("delay", delay::measure),
    ("serve", serve::measure),
    ("proxy", proxy::measure),
    ("load", load::measure),
    ("memory", memory::measure),
];
