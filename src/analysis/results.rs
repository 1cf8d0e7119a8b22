//! What an analysis says.

use std::fmt;

use super::{ClueAnalysis, Diagnosis, PieceCheck, StateGraph};
use crate::engine::{Board, Move};
use crate::search::{Cost, Stats, Status, Stop};

/// A designer's report on one level, from [`Solver::analyze`](crate::Solver::analyze).
///
/// A figure that is present is exact, except as [`Analysis::has_all_states`] says. One that a limit
/// kept from being worked out is `None`. With an objective, the goals are the states of best value.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Analysis {
    /// `Solved` once a best solution is proven, `Unsolvable` once it is proven that there is none.
    pub status: Status,
    /// The states that can be reached. Play may go on from a goal.
    pub states: u64,
    /// The states by fewest moves from the start.
    pub layers: Vec<u64>,
    /// If not, `states` and `layers` cover only the depths that were finished.
    pub has_all_states: bool,
    /// The least cost of a solution.
    pub cost: Option<Cost>,
    /// The best value of the objective.
    pub value: Option<i64>,
    /// A best solution; empty unless solved.
    pub solution: Vec<Move>,
    /// The cheapest solutions, as sequences of moves that end at the first goal that they meet.
    pub shortest_solutions: Option<SolutionCount>,
    /// The states from which no goal can be reached.
    pub dead_ends: Option<u64>,
    /// The dead end that the fewest moves lead to, if there is one.
    pub nearest_dead_end: Option<Position>,
    /// The names of the moves that are legal in no reachable state.
    pub unused_moves: Option<Vec<String>>,
    /// The names of the moves without which there is no solution; empty if there is none anyway.
    pub needed_moves: Option<Vec<String>>,
    /// The reachable state that costs most to solve, if any can be solved.
    pub hardest_start: Option<Position>,
    /// Each `heuristic` of the rules, held against the true costs.
    pub heuristics: Option<Vec<HeuristicCheck>>,
    /// Each piece of the start but the outer wall, and whether the level can do without it; empty
    /// if unsolvable.
    pub pieces: Option<Vec<PieceCheck>>,
    /// Why the level is unsolvable, if it is.
    pub diagnosis: Option<Diagnosis>,
    /// All states and moves, if there are at most 600 states and memory has room for their boards.
    pub graph: Option<StateGraph>,
    /// For a pencil puzzle, in place of the figures about states and moves.
    pub clues: Option<ClueAnalysis>,
    /// The limit that ended the analysis early, if one did.
    pub stop: Option<Stop>,
    /// What the analysis spent.
    pub stats: Stats,
}

impl Analysis {
    pub(super) fn unknown() -> Self {
        Self {
            status: Status::Stopped,
            states: 0,
            layers: Vec::new(),
            has_all_states: false,
            cost: None,
            value: None,
            solution: Vec::new(),
            shortest_solutions: None,
            dead_ends: None,
            nearest_dead_end: None,
            unused_moves: None,
            needed_moves: None,
            hardest_start: None,
            heuristics: None,
            pieces: None,
            diagnosis: None,
            graph: None,
            clues: None,
            stop: None,
            stats: Stats::default(),
        }
    }

    /// About how much memory it holds.
    pub(crate) fn bytes(&self) -> usize {
        let excesses = self.heuristics.iter().flatten().flat_map(|check| &check.overestimate);
        let positions = self.nearest_dead_end.iter().chain(&self.hardest_start);
        let positions = positions.chain(self.diagnosis.iter().flat_map(|why| &why.nearest));
        let routes = positions.chain(excesses.map(|it| &it.position)).flat_map(|at| &at.moves);
        let graph = self.graph.as_ref().and_then(|graph| {
            Some(StateGraph::bytes_for(graph.nodes().len(), &graph.nodes().next()?.board))
        });
        let moves: usize = self.solution.iter().chain(routes).map(Move::bytes).sum();
        moves + size_of_val(&self.layers[..]) + graph.unwrap_or_default()
    }

    /// Whether no limit was met, so that every figure is there.
    pub fn is_complete(&self) -> bool {
        self.stop.is_none()
    }
}

/// A number of solutions. It prints as its digits, or as `infinite`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SolutionCount {
    /// In decimal digits, since it may fit no integer type.
    Finite(String),
    /// Moves that cost nothing form a loop on a cheapest path.
    Infinite,
}

impl fmt::Display for SolutionCount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Finite(digits) => digits,
            Self::Infinite => "infinite",
        })
    }
}

/// A reachable state, and how to get there.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Position {
    /// The fewest moves that lead to it from the start.
    pub moves: Vec<Move>,
    /// The board after them.
    pub board: Board,
    /// The least cost from there to a goal; `None` at a dead end.
    pub cost_left: Option<Cost>,
}

/// Whether one `heuristic` of the rules is ever too high on this level.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HeuristicCheck {
    /// Its name.
    pub name: String,
    /// The case nearest to the start; `None` if there is none.
    pub overestimate: Option<Overestimate>,
}

/// A state in which a heuristic says more than the cost left.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Overestimate {
    /// What the heuristic says.
    pub estimate: Cost,
    /// The state, with its true cost.
    pub position: Position,
}
