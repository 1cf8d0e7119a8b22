//! What a portfolio asks of a strategy, and of each search that it runs.

use super::answer::{Answer, Played};
use super::context::Context;
use crate::engine::Path;
use crate::error::Error;
use crate::search::{Cost, Effort, Meter, Score};
use crate::task::Detail;

/// The proof of a solution, whichever lane has found it.
pub(super) const MEETS_BOUND: &str = "its cost meets a proven lower bound";

/// A strategy that can be chosen by name.
pub(super) trait Method: Send + Sync {
    fn name(&self) -> &str;

    /// One line on what it does.
    fn summary(&self) -> &str;

    /// What it needs a level's task to keep.
    fn detail(&self) -> Detail {
        Detail::LEAST
    }

    /// Whether it can be used on a pencil puzzle.
    fn can_fill_in(&self) -> bool {
        false
    }

    /// Adds to `answer` whatever can be had in one step, and gives the lanes that are to go on
    /// from there. [`Error::Stopped`] is a limit, and keeps the answer.
    fn begin(
        &self,
        context: &Context,
        meter: &mut Meter,
        answer: &mut Answer,
    ) -> Result<Vec<Entry>, Error>;
}

/// Work that advances in turns. A lane chooses the length of each turn by counting, never by the
/// clock, and lanes hear of each other only between turns. That is why runs repeat.
pub(super) trait Lane: Send {
    /// The names of its strategy and of its heuristic.
    fn names(&self) -> (&str, &str);

    /// Works on the present turn, or begins the next, and expands at most `nodes` states.
    /// [`Error::Stopped`] is a limit, after which the lane can go on.
    fn advance(
        &mut self,
        context: &Context,
        meter: &mut Meter,
        known: Bounds,
        nodes: u64,
    ) -> Result<Turn, Error>;

    fn standing(&self) -> Standing;

    /// Its best solution, in the level's own states, from the start.
    fn path(&self) -> Option<Path>;

    /// Its best solution, if it has no packed states and so replays that itself.
    fn played(&self) -> Option<&Played> {
        None
    }

    /// In plain words, what it has shown once the level is settled.
    fn proof(&self, context: &Context, is_solved: bool) -> String;

    /// In plain words, why a solution with which it has ended is not proven best.
    fn caveat(&self) -> String;

    /// For `explain`; `None` if the level does not suit it.
    fn outline(&self, context: &Context) -> Option<String>;

    /// An [`Role::Improver`] is told of each better solution, for its next turn.
    fn hear(&mut self, _path: &Path) {}

    /// Whether it can keep several threads busy by itself.
    fn uses_threads(&self) -> bool {
        false
    }

    fn shares_databases(&self) -> bool {
        false
    }
}

/// What all lanes together know of the cheapest solution.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    pub lower: Cost,
    pub upper: Option<Cost>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Turn {
    Unfinished,
    Over,
    /// The lane has nothing more to give.
    Last,
}

/// Where a lane has got to.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Standing {
    pub effort: Effort,
    /// How many times as much again each bit of that costs in estimates. Only the shares heed it.
    pub surcharge: Effort,
    pub bytes: usize,
    pub lower_bound: Cost,
    pub best: Option<Score>,
    /// Whether nothing better exists than the best solution that it has found or been told of.
    pub is_proven: bool,
}

/// A lane, with the terms on which it takes part.
pub(super) struct Entry {
    pub lane: Box<dyn Lane>,
    pub role: Role,
    /// Its part of the effort, against those of the others: before there is a solution, and after.
    pub weights: [Effort; 2],
    /// With a solution in hand, it leaves once all lanes together have spent this much.
    pub patience: Option<Effort>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// After the answer itself.
    Prover,
    /// After a solution meanwhile. It starts once the provers have spent so much, and gives way
    /// when it finds nothing better.
    Finder { delay: Effort },
    /// After a better solution than one that it is told of.
    Improver,
}

impl Entry {
    /// A strategy that was asked for by name. Beside `auto`, it gets half of the effort.
    pub fn alone(lane: Box<dyn Lane>) -> Self {
        Self { lane, role: Role::Prover, weights: [16; 2], patience: None }
    }
}
