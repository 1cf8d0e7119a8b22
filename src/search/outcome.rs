//! How a search ended.

use std::fmt;
use std::time::Duration;

use super::Cost;

/// The verdict of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// There is a solution, though perhaps not the best.
    Solved,
    /// It is proven that there is none.
    Unsolvable,
    /// Neither is known.
    Stopped,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Solved => "solved",
            Self::Unsolvable => "unsolvable",
            Self::Stopped => "stopped",
        })
    }
}

/// Why a search ended before it had its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// The timeout or deadline passed.
    Time,
    /// The memory limit was reached.
    Memory,
    /// The node limit was reached.
    Nodes,
    /// The search was cancelled.
    Cancelled,
    /// The strategy ran out of states after passing some over, as a beam does.
    GaveUp,
    /// The problem could not answer; see [`Problem::interruption`](super::Problem::interruption).
    Fault,
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Time => "the time limit was reached",
            Self::Memory => "the memory limit was reached",
            Self::Nodes => "the node limit was reached",
            Self::Cancelled => "the search was cancelled",
            Self::GaveUp => "the strategy gave up without trying every state",
            Self::Fault => "the problem met a fault",
        })
    }
}

/// What a search has spent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// States whose successors were listed.
    pub expanded: u64,
    /// Successors listed, duplicates included.
    pub generated: u64,
    /// Time at work.
    pub elapsed: Duration,
    /// The most that the search's tables held at once.
    pub peak_bytes: usize,
}

/// How a running search is going.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    /// What it has spent.
    pub stats: Stats,
    /// The cost of the best solution so far.
    pub cost: Option<Cost>,
    /// The value of the best solution so far, where there is an objective.
    pub value: Option<i64>,
    /// No solution costs less than this.
    pub lower_bound: Cost,
}

/// A path from the start to a goal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution<S> {
    /// The start, and the state after each move.
    pub states: Vec<S>,
    /// The sum of the moves' costs.
    pub cost: Cost,
    /// The value of the last state, where there is an objective.
    pub value: Option<i64>,
}

/// The result of a search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome<S> {
    /// The verdict.
    pub status: Status,
    /// The best solution found.
    pub solution: Option<Solution<S>>,
    /// Whether the solution's cost, or with an objective its value, is proven best.
    pub optimal: bool,
    /// No solution costs less than this.
    pub lower_bound: Cost,
    /// What ended the search early, with or without a solution.
    pub stop: Option<Stop>,
    /// What the search spent.
    pub stats: Stats,
}
