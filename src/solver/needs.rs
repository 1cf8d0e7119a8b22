//! Whether a level can be solved without one of its moves.

use super::compare::{Rank, sense_of};
use super::{Report, Solver};
use crate::engine::{Move, Puzzle};
use crate::error::Error;
use crate::rules::Rules;
use crate::search::{Status, Stop};

/// Whether a level needs a move, from [`Solver::needs`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Need {
    /// It is proven that no solution does without it.
    Needed,
    /// This solution does without it.
    Avoidable(Vec<Move>),
    /// A limit came first.
    Undecided(Stop),
}

impl Need {
    /// `solver`, set to search a level that has lost a move.
    pub(crate) fn asking(solver: Solver, rules: &Rules) -> Solver {
        solver.optimal(true).any(!rules.has_objective())
    }

    /// What that search shows. `best` is the best value with every move, if there is an objective.
    pub(crate) fn shown_by(report: Report, best: Option<i64>, rules: &Rules) -> Self {
        let sense = sense_of(rules);
        let is_worse =
            |(best, sense)| Rank::of(&report, Some(sense)) > Some(Rank::value(best, sense));
        match report.status {
            Status::Unsolvable => Self::Needed,
            Status::Solved if !best.zip(sense).is_some_and(is_worse) => {
                Self::Avoidable(report.moves)
            }
            Status::Solved if report.optimal => Self::Needed,
            _ => Self::Undecided(report.stop.unwrap_or(Stop::GaveUp)),
        }
    }
}

impl Solver {
    /// Whether every solution, at any cost, makes the move called `name`. That is so of a level
    /// with no solution, too. With an objective, only solutions of the best value count.
    ///
    /// ```
    /// use gridrule::{Need, Puzzle, Rules, Solver};
    ///
    /// let puzzle = Puzzle::new(Rules::builtin("gameball")?.level("**.")?)?;
    /// assert_eq!(Solver::new().needs(&puzzle, "jump")?, Need::Needed);
    /// assert!(matches!(Solver::new().needs(&puzzle, "step")?, Need::Avoidable(_)));
    /// # Ok::<(), gridrule::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Rules::without_move`], and [`Error::Fault`].
    pub fn needs(&self, puzzle: &Puzzle, name: &str) -> Result<Need, Error> {
        let (rules, without) = (puzzle.rules(), puzzle.without_move(name)?);
        let solver = Need::asking(self.clone().limits(self.meter().remaining()), rules);
        let best = match rules.has_objective().then(|| solver.solve(puzzle)).transpose()? {
            Some(best) if best.status == Status::Unsolvable => return Ok(Need::Needed),
            Some(best) if !best.optimal => {
                return Ok(Need::Undecided(best.stop.unwrap_or(Stop::GaveUp)));
            }
            best => best.and_then(|best| best.value),
        };
        Ok(Need::shown_by(solver.solve(&without)?, best, rules))
    }
}
