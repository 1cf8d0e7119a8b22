//! From rules and a level to something that can be played and searched.

mod board;
mod drawing;
mod moves;
mod placement;
mod puzzle;
pub(crate) mod reference;
mod state;

pub use board::Board;
pub use moves::{Choice, Move};
pub use puzzle::Puzzle;
pub(crate) use puzzle::Setting;
pub(crate) use state::State;
