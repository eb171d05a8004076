//! As much of CSS as it takes to tell whether text can be seen, and how it is set.

mod cascade;
mod declarations;
mod effect;
mod hiding;
mod index;
mod matching;
mod media;
mod page_names;
mod presumed;
mod properties;
mod rules;
mod selector;
mod sheet;
mod siblings;
mod states;
mod typography;
mod values;

pub(super) use cascade::{Cascade, Computed};
pub(super) use effect::{Means, Property};
