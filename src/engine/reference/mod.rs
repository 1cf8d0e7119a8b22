//! The reference interpreter. It is written to be plainly right, and defines the language.

mod chains;
mod choices;
mod effects;
mod failure;
mod scans;
mod scope;

pub(crate) use chains::{connect, connect_by, moves, play};
pub(crate) use failure::Fault;
pub(crate) use scope::{Binding, Scope};
