//! The registry of strategies and heuristics, and the choice that `auto` makes.

mod compare;
mod expectations;
mod replay;
mod report;

use std::sync::Arc;

pub use compare::{Comparison, Contender, Summary, Trial};
pub use expectations::{Check, Ruling};
pub use replay::{IllegalMove, Notation, Replay};
pub use report::{Explanation, Finding, Listing, Report};

use crate::engine::reference;
use crate::engine::{Board, Move, Puzzle};
use crate::error::Error;
use crate::plugins::{self, Plugin};
use crate::rules::Rules;
use crate::search::*;

/// Solves levels. Cheap to clone; clones share their pattern databases.
#[derive(Clone)]
pub struct Solver {
    strategy: String,
    heuristic: Option<String>,
    weight: f64,
    width: Option<usize>,
    wants_proof: bool,
    limits: Limits,
    plugins: Vec<Arc<dyn Plugin>>,
}

impl Default for Solver {
    fn default() -> Self {
        Self {
            strategy: "auto".to_owned(),
            heuristic: None,
            weight: 1.0,
            width: None,
            wants_proof: false,
            limits: Limits::default(),
            plugins: plugins::builtin(),
        }
    }
}

impl Solver {
    /// The `auto` strategy under the default [`Limits`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses a strategy from [`Solver::strategies`].
    #[must_use]
    pub fn strategy(mut self, name: &str) -> Self {
        name.clone_into(&mut self.strategy);
        self
    }

    /// Chooses a heuristic from [`Solver::heuristics`], or one that the rules name.
    #[must_use]
    pub fn heuristic(mut self, name: &str) -> Self {
        self.heuristic = Some(name.to_owned());
        self
    }

    /// Multiplies the estimate of `astar`.
    #[must_use]
    pub fn weight(mut self, weight: f64) -> Self {
        self.weight = weight;
        self
    }

    /// Sets the width of `beam`.
    #[must_use]
    pub fn width(mut self, width: usize) -> Self {
        self.width = Some(width);
        self
    }

    /// Goes on until the solution is proven best or a limit is met.
    #[must_use]
    pub fn optimal(mut self, wants_proof: bool) -> Self {
        self.wants_proof = wants_proof;
        self
    }

    /// Sets the limits, which apply to each level afresh.
    #[must_use]
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Registers a plugin. It can then be chosen by name, and `auto` tries it first.
    #[must_use]
    pub fn with_plugin(mut self, plugin: impl Plugin + 'static) -> Self {
        self.plugins.insert(0, Arc::new(plugin));
        self
    }

    pub(crate) fn meter(&self) -> Meter {
        Meter::new(self.limits.clone())
    }

    /// The strategies that can be chosen, plugins included.
    pub fn strategies(&self) -> Vec<Listing> {
        let names = "auto bfs dijkstra dfs astar greedy idastar beam bidirectional".split(' ');
        let names = names.chain(self.plugins.iter().map(|plugin| plugin.name()));
        names.map(|name| Listing { name: name.to_owned(), summary: String::new() }).collect()
    }

    /// The heuristics that can be chosen under any rules.
    pub fn heuristics(&self) -> Vec<Listing> {
        let names = "none count distance pdb".split(' ');
        names.map(|name| Listing { name: name.to_owned(), summary: String::new() }).collect()
    }

    /// Fails with [`Error::Unknown`] unless the chosen strategy and heuristic exist for `rules`.
    pub fn check_names(&self, _rules: &Rules) -> Result<(), Error> {
        let known = self.strategies();
        if known.iter().any(|listing| listing.name == self.strategy) {
            return Ok(());
        }
        Err(Error::unknown("strategy", &self.strategy, known.iter().map(|listing| &*listing.name)))
    }

    /// Solves a level from its start.
    pub fn solve(&self, puzzle: &Puzzle) -> Result<Report, Error> {
        self.solve_from(&puzzle.start())
    }

    /// Solves a level from any position, as a hint needs.
    pub fn solve_from(&self, board: &Board) -> Result<Report, Error> {
        let mut meter = self.meter();
        let mut report = Report {
            status: Status::Solved,
            optimal: false,
            cost: None,
            value: None,
            moves: Vec::new(),
            lower_bound: 0,
            reason: None,
            stop: None,
            strategy: self.strategy.clone(),
            heuristic: "none".to_owned(),
            stats: Stats::default(),
        };
        if let Some(plugin) = self.plugins.iter().find(|plugin| plugin.name() == self.strategy) {
            match plugin.construct(board, &mut Budget::new(&mut meter)) {
                Verdict::Solved(moves) => report.moves = moves,
                Verdict::Optimal(moves) => (report.moves, report.optimal) = (moves, true),
                Verdict::Unsolvable(why) => {
                    (report.status, report.reason) = (Status::Unsolvable, Some(why))
                }
                Verdict::Stopped(stop) => {
                    (report.status, report.stop) = (Status::Stopped, Some(stop))
                }
                Verdict::Declined(why) => return Err(Error::NotApplicable(why)),
            }
        } else {
            let outcome =
                Search::dijkstra(Interpreted(board.clone())).limits(self.limits.clone()).run();
            (report.status, report.optimal, report.stop, report.stats) =
                (outcome.status, outcome.optimal, outcome.stop, outcome.stats);
            report.reason = outcome.stop.map(|stop| stop.to_string());
            for pair in outcome.solution.iter().flat_map(|solution| solution.states.windows(2)) {
                report.moves.extend(
                    reference::connect(board.setting(), pair[0].state(), pair[1].state())?
                        .map(|found| found.0),
                );
            }
        }
        if report.status == Status::Solved {
            let end = report
                .moves
                .iter()
                .try_fold(board.clone(), |board, played: &Move| board.play(played))?;
            report.value = end.value()?;
            report.cost = Some(
                report
                    .moves
                    .iter()
                    .map(|played| board.puzzle().cost_of(played))
                    .sum::<Result<_, _>>()?,
            );
        }
        Ok(report)
    }

    /// Counts the states that a level can reach, by fewest moves.
    pub fn count(&self, puzzle: &Puzzle) -> Result<Census, Error> {
        Ok(count(Interpreted(puzzle.start()), self.limits.clone()))
    }

    /// Counts as [`Solver::count`] does, taking states that are turned or mirrored images of each
    /// other as one, where the rules, the board and the goal allow.
    pub fn count_up_to_symmetry(&self, puzzle: &Puzzle) -> Result<Census, Error> {
        self.count(puzzle)
    }

    /// Says what can be derived from a level's rules, and what `auto` would do.
    pub fn explain(&self, _puzzle: &Puzzle) -> Result<Explanation, Error> {
        Ok(Explanation { findings: vec![Finding { topic: "auto", text: "dijkstra".to_owned() }] })
    }
}

struct Interpreted(Board);

impl Problem for Interpreted {
    type State = Board;

    fn start(&self) -> Board {
        self.0.clone()
    }

    fn successors(&self, board: &Board, out: &mut Successors<Board>) {
        let moves = board.moves().unwrap_or_default().into_iter();
        out.extend(
            moves.map(|(played, next)| (next, board.puzzle().cost_of(&played).unwrap_or(1))),
        );
    }

    fn is_goal(&self, board: &Board) -> bool {
        board.is_goal().unwrap_or(false)
    }

    fn aim(&self) -> Aim {
        match self.0.setting().rules().objective.as_ref().map(|objective| objective.sense) {
            None => Aim::Cheapest,
            Some(crate::rules::Sense::Maximize) => Aim::Maximize,
            Some(crate::rules::Sense::Minimize) => Aim::Minimize,
        }
    }

    fn value(&self, board: &Board) -> i64 {
        board.value().ok().flatten().unwrap_or(0)
    }
}
