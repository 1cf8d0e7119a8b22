//! Why a level has no solution, and what would give it one.

mod culprits;
mod edits;
pub(super) mod mends;
mod spots;
pub(super) mod survey;

use std::fmt;

use super::Position;
use crate::engine::Puzzle;
use crate::grid::Cell;
use crate::search::Cost;
use crate::source::Place;

/// Why a level is unsolvable. A part that a limit kept from being worked out is `None`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diagnosis {
    /// The proof, in plain words.
    pub proof: String,
    /// The places of the start at which the goal can never be met, such as that of a dead box.
    /// There are none if every place can be put right, but not all together.
    pub culprits: Vec<Spot>,
    /// The reachable board that is nearest to the goal: it has the fewest cells and counts wrong,
    /// then the least way between what is astray and its places, then the fewest moves. Unless the
    /// analysis [has all states](crate::Analysis::has_all_states), it is the nearest that was found.
    pub nearest: Option<Position>,
    /// The parts of the goal that fail on that board.
    pub unmet: Vec<Unmet>,
    /// The name of the piece that every move follows, or failing that of one that is alone of its kind.
    pub player: Option<String>,
    /// The cells that the player never stands on, less walls and what lies outside them.
    pub unreached: Option<Vec<Cell>>,
    /// Some single edits, each of which is proven to make the level solvable.
    pub mends: Vec<Mend>,
    /// Whether every single edit was settled, so that an empty list means that none helps.
    pub has_all_mends: bool,
}

impl Diagnosis {
    pub(super) fn new(proof: String) -> Self {
        Self {
            proof,
            culprits: Vec::new(),
            nearest: None,
            unmet: Vec::new(),
            player: None,
            unreached: None,
            mends: Vec::new(),
            has_all_mends: false,
        }
    }
}

/// Cells of a board, with the name of what they hold. It prints as `box at r2c2 r4c3`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Spot {
    /// The name of a piece or a mark, or `empty`.
    pub name: String,
    /// In reading order.
    pub cells: Vec<Cell>,
}

impl fmt::Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_LISTED: usize = 8;
        write!(f, "{} at", self.name)?;
        self.cells.iter().take(MOST_LISTED).try_for_each(|cell| write!(f, " {cell}"))?;
        match self.cells.len().saturating_sub(MOST_LISTED) {
            0 => Ok(()),
            more => write!(f, " and {more} more"),
        }
    }
}

/// A part of the goal that fails on some board. It prints as `` `none(box - goal)`: box at r2c2 ``.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Unmet {
    /// The part, between the outermost `and`s of the goal.
    pub condition: Place,
    /// How many cells are wrong, or what a count or a counter is out by.
    pub gap: u64,
    /// Where it fails, if that can be said.
    pub spots: Vec<Spot>,
}

impl fmt::Display for Unmet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spots: Vec<_> = self.spots.iter().map(Spot::to_string).collect();
        match &spots[..] {
            [] => write!(f, "`{}`: out by {}", self.condition.text(), self.gap),
            _ => write!(f, "`{}`: {}", self.condition.text(), spots.join(", ")),
        }
    }
}

/// One edit that makes a level solvable. It prints as `remove wall at r2c3 (cost 7)`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mend {
    /// The edit, in plain words.
    pub edit: String,
    /// The cells that it is about.
    pub cells: Vec<Cell>,
    /// The level after it.
    pub puzzle: Puzzle,
    /// The cost of a solution of that level.
    pub cost: Cost,
    /// Whether that is proven to be the least.
    pub optimal: bool,
}

impl fmt::Display for Mend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} (cost {}{})",
            self.edit,
            self.cost,
            if self.optimal { "" } else { " or less" }
        )
    }
}
