//! As much of CSS as it takes to tell whether text can be seen.

mod declarations;
mod selector;
mod sheet;

pub(super) use declarations::{Effect, Means};
pub(super) use sheet::Sheet;
