//! From rules and a level to something that can be played and searched.
//!
//! The [`reference`] interpreter defines the language. Searches run on a [`Compiled`] level, which is
//! made from its [`core`]: [`tables`] of operators as far as the moves ground, and a bitboard
//! `program` for the rest.

mod backward;
mod bits;
mod board;
mod compiled;
pub(crate) mod core;
mod drawing;
mod level_checks;
mod loading;
mod measure;
mod mirror;
mod moves;
pub(crate) mod placement;
mod program;
mod puzzle;
pub(crate) mod reference;
mod replay;
mod snapshot;
mod space;
mod state;
pub(crate) mod tables;
mod units;
mod words;

pub(crate) use backward::BothWays;
pub(crate) use bits::Bits;
pub use board::Board;
pub(crate) use compiled::{Compiled, Form, Price};
pub(crate) use measure::Measure;
pub(crate) use mirror::{FieldImages, Mirror, Reflections};
pub use moves::{Choice, Move};
pub(crate) use program::{Extent, Halt, Profile, Program};
pub use puzzle::Puzzle;
pub(crate) use puzzle::Setting;
pub use snapshot::Snapshot;
pub(crate) use space::{Space, follow};
pub(crate) use state::{BodyTag, State};
pub(crate) use units::Unit;
pub use words::Packed;
pub(crate) use words::{BitField, Fixed, Path, Words, with_width};
