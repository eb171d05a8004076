//! A module for each command.

pub mod check;
pub mod doctor;
pub mod extract;
pub mod fetch;
pub mod manual;
pub mod mcp;
pub mod node;
pub mod resolve;
pub mod run;
pub mod serve;
pub mod wait;
