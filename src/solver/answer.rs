//! What a strategy has come to, and the replay that turns it into a report.

use super::context::Context;
use super::explain::losses;
use super::heuristics::NONE;
use super::{Alternative, Report};
use crate::engine::reference::Interpreter;
use crate::engine::{Board, Move};
use crate::error::Error;
use crate::search::{Aim, Cost, Meter, Score, Stats, Status, Stop, Verdict};
use crate::task::Task;

/// A solution that the interpreter has played.
#[derive(Clone, Debug)]
pub(super) struct Played {
    pub moves: Vec<Move>,
    pub end: Board,
    pub score: Score,
    aim: Aim,
    /// What the moves and the board take.
    pub bytes: usize,
}

impl From<Played> for Alternative {
    fn from(Played { moves, end, score: Score { cost, value }, .. }: Played) -> Self {
        Self { cost, value, moves, end }
    }
}

impl Played {
    pub fn new(moves: Vec<Move>, end: &Board, strategy: &str) -> Result<Self, Error> {
        if !end.is_goal()? {
            return Err(Error::Inconsistent(format!(
                "the solution of `{strategy}` does not reach the goal"
            )));
        }
        let cost = moves.iter().map(|played| end.puzzle().cost_of(played)).sum::<Result<_, _>>()?;
        let score = Score { cost, value: end.value()? };
        let bytes = end.state().bytes() + moves.iter().map(Move::bytes).sum::<usize>();
        Ok(Self { moves, end: end.clone(), score, aim: end.setting().aim(), bytes })
    }

    pub fn from_moves(
        start: &Board,
        moves: Vec<Move>,
        strategy: &str,
        meter: &Meter,
    ) -> Result<Self, Error> {
        let watch = meter.watch().with_grace(meter.held);
        let mut board = Interpreter::new(start, &watch);
        for (number, played) in (1..).zip(&moves) {
            board.play(played).map_err(|error| match error {
                Error::Illegal(why) => Error::Inconsistent(format!(
                    "move {number} of `{strategy}`, `{played}`, is illegal: {why}"
                )),
                error => error,
            })?;
        }
        Self::new(moves, &board.into_board(), strategy)
    }

    /// `path` begins with the start.
    pub fn from_path<'a>(
        task: &Task,
        path: impl Iterator<Item = &'a [u64]>,
        strategy: &str,
        meter: &Meter,
    ) -> Result<Self, Error> {
        let (moves, end) =
            task.compiled.replay_path(path, &meter.watch().with_grace(meter.held))?;
        Self::new(moves, &end, strategy)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Answer {
    pub solution: Option<Played>,
    /// Why nothing better than the solution exists, or with none, why there is none.
    pub proof: Option<String>,
    pub stop: Option<Stop>,
    /// Why there is no proof, if not for a limit.
    pub remark: Option<String>,
    pub lower_bound: Cost,
    pub strategy: String,
    pub heuristic: String,
}

impl Answer {
    pub fn new(strategy: &str) -> Self {
        Self {
            solution: None,
            proof: None,
            stop: None,
            remark: None,
            lower_bound: 0,
            strategy: strategy.to_owned(),
            heuristic: NONE.to_owned(),
        }
    }

    pub fn refuted(strategy: &str, proof: impl Into<String>) -> Self {
        Self { proof: Some(proof.into()), ..Self::new(strategy) }
    }

    /// `replay` checks a solution.
    pub fn from_verdict<T>(
        strategy: &str,
        verdict: Verdict<T>,
        replay: impl FnOnce(T) -> Result<Played, Error>,
    ) -> Result<Self, Error> {
        let answer = Self::new(strategy);
        Ok(match verdict {
            Verdict::Solved(solution) => Self { solution: Some(replay(solution)?), ..answer },
            Verdict::Optimal(solution) => {
                let proof = Some(format!("`{strategy}` is exact"));
                Self { solution: Some(replay(solution)?), proof, ..answer }
            }
            Verdict::Unsolvable(proof) => Self::refuted(strategy, proof),
            Verdict::Stopped(stop) => Self { stop: Some(stop), ..answer },
            Verdict::Declined(why) => {
                return Err(Error::NotApplicable(format!("`{strategy}` does not fit: {why}")));
            }
        })
    }

    /// Takes in what another strategy has come to on the same level.
    pub fn absorb(&mut self, other: Self) -> Result<(), Error> {
        let is_ours_better = match (&self.solution, &other.solution) {
            (Some(ours), Some(theirs)) => ours.score.beats(theirs.score, ours.aim),
            (ours, _) => ours.is_some(),
        };
        let (lower_bound, stop) =
            (self.lower_bound.max(other.lower_bound), other.stop.or(self.stop));
        if !is_ours_better {
            *self = other;
        } else if other.proof.is_some() {
            return Err(Error::Inconsistent(format!(
                "`{}` has found a solution that `{}` proves impossible",
                self.strategy, other.strategy
            )));
        }
        (self.lower_bound, self.stop) = (lower_bound, stop);
        Ok(())
    }

    pub fn into_report(self, context: &Context, stats: Stats) -> Report {
        let is_cut_short = self.proof.is_none() && self.stop.is_some();
        let task = context.compiled_task().filter(|_| is_cut_short);
        let slowed_by = task.and_then(|task| losses(task).into_iter().next());
        let Self { solution, proof, stop, remark, lower_bound, strategy, heuristic } = self;
        let (status, stop) = match (&solution, &proof) {
            (Some(_), None) => (Status::Solved, stop),
            (Some(_), Some(_)) => (Status::Solved, None),
            (None, Some(_)) => (Status::Unsolvable, None),
            (None, None) => (Status::Stopped, stop.or(Some(Stop::GaveUp))),
        };
        let optimal = solution.is_some() && proof.is_some();
        let score = solution.as_ref().map(|best| best.score);
        let cheapest = score.filter(|best| optimal && best.value.is_none()).map(|best| best.cost);
        let (moves, end) = solution.map(|best| (best.moves, best.end)).unzip();
        Report {
            status,
            optimal,
            cost: score.map(|best| best.cost),
            value: score.and_then(|best| best.value),
            moves: moves.unwrap_or_default(),
            end,
            lower_bound: cheapest.unwrap_or(lower_bound),
            reason: proof.or(stop.map(|stop| stop.to_string())).or(remark),
            stop,
            strategy,
            heuristic,
            slowed_by,
            stats,
        }
    }
}
