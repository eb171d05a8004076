//! One caller's hostile loads on a shared service, while another caller reads pages.
//!
//! The `load` suite checks that all those pages arrive, and the benchmark times them.

mod arena;
mod files;
mod kinds;

pub use arena::Arena;
pub use files::gzip;
pub use kinds::{LOADS, Load};
