//! What the solver says about a level.

use crate::engine::{Board, Move};
use crate::search::{Cost, Stats, Status, Stop};

/// The result of solving one level. Its moves have been replayed by the reference interpreter.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The verdict.
    pub status: Status,
    /// Whether the cost, or with an objective the value, is proven best.
    pub optimal: bool,
    /// The cost of the moves, if solved.
    pub cost: Option<Cost>,
    /// The value of the objective after the moves, if solved and there is one.
    pub value: Option<i64>,
    /// The solution; empty unless solved.
    pub moves: Vec<Move>,
    /// The board after the moves, if solved.
    pub end: Option<Board>,
    /// No solution costs less than this.
    pub lower_bound: Cost,
    /// In plain words, the proof that the verdict rests on, or the limit that ended the search.
    pub reason: Option<String>,
    /// The limit that ended the search, with or without a solution.
    pub stop: Option<Stop>,
    /// If a limit ended the search: in plain words, the first line of the rules that cost it a
    /// speed-up. [`Solver::explain`](crate::Solver::explain) lists them all.
    pub slowed_by: Option<String>,
    /// The strategy that gave the result. For `auto`, the one that it chose.
    pub strategy: String,
    /// The heuristic that guided it, or `none`.
    pub heuristic: String,
    /// What was spent, preparation included.
    pub stats: Stats,
}

/// What was derived from a level's rules, and what `auto` makes of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// In reading order.
    pub findings: Vec<Finding>,
}

/// One line of an [`Explanation`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// What it is about, in a word or two. Several findings may share a topic.
    pub topic: &'static str,
    /// What was found, in plain words.
    pub text: String,
}

/// A strategy or heuristic that can be chosen by name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listing {
    /// Its name.
    pub name: String,
    /// One line on what it does.
    pub summary: String,
}
