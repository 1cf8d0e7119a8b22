//! The reference interpreter. It is written to be plainly right, and defines the language.
//!
//! It keeps one state, which a move changes in place and a [`trail`] changes back, so that trying
//! a move costs what the move touches and not the size of the board.

mod chains;
mod choices;
mod effects;
mod failure;
mod flood;
mod interpreter;
mod mismatch;
mod occupancy;
mod pulse;
mod scope;
mod shortfall;
mod trail;

pub(crate) use failure::Fault;
pub(crate) use interpreter::Interpreter;
pub(crate) use scope::{Binding, Scope};
pub(crate) use shortfall::{Blemish, Gap, Shortfall};
pub(crate) use trail::{Delta, Edit};
