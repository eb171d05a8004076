//! Finds streams that are compressed more than once, before a reader expands them. Neither reader
//! takes a limit, and two rounds of Flate turn a few kilobytes into gigabytes.

use std::io::{self, Read};

use flate2::read::ZlibDecoder;
use memchr::memmem;

/// For all such streams of a file together.
pub(super) const MAX_NESTED_BYTES: u64 = 16 << 20;
/// Setting a decoder up takes about as long as expanding this much.
const DECODER_COST: u64 = 32 << 10;
const MAX_LIST_BYTES: usize = 512;
const MAX_ROUNDS: usize = 8;

/// Whether the streams with nested filters pass the limit, or can't be measured.
pub(super) fn is_excessive(file: &[u8]) -> bool {
    let mut budget = MAX_NESTED_BYTES;
    memmem::find_iter(file, b"/Filter").any(|at| {
        let rest = &file[at + "/Filter".len()..];
        let filters = filter_list(rest);
        let is_flate = |name: &&[u8]| matches!(*name, b"FlateDecode" | b"Fl");
        let expands = |name: &&[u8]| {
            is_flate(name) || matches!(*name, b"LZWDecode" | b"LZW" | b"RunLengthDecode" | b"RL")
        };
        let rounds = filters.iter().copied().filter(expands).count();
        if rounds < 2 {
            return false;
        }
        if rounds > MAX_ROUNDS || !filters[..rounds].iter().all(is_flate) {
            return true;
        }
        let left = cost(rest, rounds, budget).and_then(|cost| budget.checked_sub(cost));
        budget = left.unwrap_or(0);
        left.is_none()
    })
}

/// The names in the array that `rest` begins with.
fn filter_list(rest: &[u8]) -> Vec<&[u8]> {
    let rest = rest[..rest.len().min(MAX_LIST_BYTES)].trim_ascii_start();
    let list = rest.strip_prefix(b"[").unwrap_or_default();
    let list = list.split(|&byte| byte == b']').next().unwrap_or_default();
    let names = list.split(|&byte| byte == b'/').skip(1);
    names.map(<[u8]>::trim_ascii).collect()
}

/// The bytes that are read and written to expand the next stream, counted to just past `budget`.
fn cost(rest: &[u8], rounds: usize, budget: u64) -> Option<u64> {
    let start = memmem::find(rest, b"stream")? + "stream".len();
    let data = rest[start..].trim_ascii_start();
    let mut cost = start as u64;
    // Any round may be the large one.
    for depth in 1..=rounds {
        let mut reader: Box<dyn Read> = Box::new(data);
        for _ in 0..depth {
            reader = Box::new(ZlibDecoder::new(reader));
        }
        cost += DECODER_COST + io::copy(&mut reader.take(budget), &mut io::sink()).ok()?;
        if cost > budget {
            break;
        }
    }
    Some(cost)
}
