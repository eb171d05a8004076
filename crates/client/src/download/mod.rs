//! From a URL to a fetched body: the gate and HTTP for each hop. Nothing here knows a parser.

mod body;
mod caching;
mod downloader;
mod failure;
mod http;
mod redirects;
mod route;
mod routes;
mod tunnel;

pub(crate) use body::{Reading, header_text, too_large};
pub(crate) use caching::Freshness;
pub(crate) use downloader::{Download, Downloader, Earlier, Outcome, Precondition, Request};
pub(crate) use http::Http;
pub(crate) use redirects::Redirects;

#[cfg(test)]
mod tests;
