//! The commands that do one thing and exit.

pub mod check;
pub mod doctor;
pub mod extract;
pub mod fetch;
pub mod manual;
pub mod resolve;
pub mod run;
pub mod wait;
