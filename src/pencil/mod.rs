//! Filling in the board of a pencil puzzle, by a SAT solver or by hand.

mod backtrack;
mod breaches;
mod clues;
mod conflicts;
mod entries;
mod hints;
mod sat;

pub(crate) use backtrack::Backtrack;
pub use breaches::Breach;
pub(crate) use clues::shrink;
pub use conflicts::Conflict;
pub(crate) use conflicts::conflict;
pub use entries::Entry;
pub(crate) use hints::hint;
pub use hints::{Hint, HintKind};
pub(crate) use sat::Sat;

use crate::engine::State;
use crate::error::Error;
use crate::search::Meter;

/// What one round of a search has come to.
pub(crate) enum Round {
    Unfinished,
    Found(State),
    /// There are no more solutions.
    Exhausted,
}

/// A search that gives the solutions of a [`Sheet`](crate::engine::core::Sheet) one after another.
pub(crate) trait Filler: Send {
    /// Works for a few milliseconds, a length that it finds by counting. After an
    /// [`Error::Stopped`] it can go on.
    fn round(&mut self, meter: &mut Meter) -> Result<Round, Error>;

    fn bytes(&self) -> usize;

    fn next(&mut self, meter: &mut Meter) -> Result<Option<State>, Error> {
        loop {
            match self.round(meter)? {
                Round::Unfinished => {}
                Round::Found(state) => return Ok(Some(state)),
                Round::Exhausted => return Ok(None),
            }
        }
    }
}
