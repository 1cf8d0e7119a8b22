//! Why a move does not happen.

use crate::engine::{Setting, State};
use crate::error::Error;
use crate::grid::{CellId, Direction};
use crate::rules::{CounterId, Origin};
use crate::source::Diagnostic;

/// A mistake in the rules that shows only in play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    Overflow,
    NeverSettles,
    BrokenBody,
    NotOneDirection,
}

impl Fault {
    /// The error for this fault, met at `origin` in `state` or in a move from it.
    pub fn error(self, setting: &Setting, origin: &Origin, state: &State) -> Error {
        let (cause, help) = match self {
            Self::Overflow => ("a number here does not fit in 64 bits", "use smaller numbers"),
            Self::NeverSettles => (
                "this `repeat:` returns to an earlier state without settling",
                "make each round move towards an end, or give a count: `repeat 3:`",
            ),
            Self::BrokenBody => (
                "this step breaks a body",
                "move a body whole with `shift`, and remove it whole with `clear`",
            ),
            Self::NotOneDirection => (
                "`shift` needs exactly one direction",
                "name one, or let the player choose with `pick d in sides`",
            ),
        };
        let board = crate::engine::drawing::draw(setting, state);
        let diagnostic = Diagnostic::error(cause).at(setting.rules().place(origin));
        Error::Fault(diagnostic.with_note(format!("on this board:\n{board}")).with_help(help))
    }
}

/// Why a move is illegal.
#[derive(Clone, Debug)]
pub(super) enum Refusal {
    Require,
    OutOfRange(CounterId, i64),
    ShiftsOff(CellId, Direction),
    ShiftsOnto(CellId),
    Unchanged,
    LeavesTheChain,
    /// The spelling does not fit; the text says how.
    Spelling(String),
}

impl Refusal {
    pub fn error(self, setting: &Setting, origin: &Origin) -> Error {
        let place = setting.rules().place(origin);
        let cause = match self {
            Self::Require => format!("`{}` does not hold", place.text()),
            Self::OutOfRange(counter, value) => {
                let counter = &setting.vocabulary().counters[counter.0];
                let (low, high) = (counter.range.start(), counter.range.end());
                format!("`{}` would be {value}, outside {low}..{high}", counter.name)
            }
            Self::ShiftsOff(cell, direction) => {
                format!("the piece on {} cannot go {direction}", setting.grid.cell(cell))
            }
            Self::ShiftsOnto(cell) => format!("{} is in the way", setting.grid.cell(cell)),
            Self::Unchanged => "the move ends in the state where it began".to_owned(),
            Self::LeavesTheChain => "a chain must go on with what it has just moved".to_owned(),
            Self::Spelling(cause) => cause,
        };
        Error::Illegal(Diagnostic::error(cause).at(place))
    }
}

pub(super) enum Failure<'a> {
    Illegal(Refusal, &'a Origin),
    Fault(Fault, &'a Origin),
}
