//! A level's `;; expect` lines, proven or refuted.

use std::fmt;

use super::compare::{Rank, finding, sense_of};
use super::{Report, Solutions, Solver};
use crate::engine::Puzzle;
use crate::error::Error;
use crate::level::Expectation;
use crate::rules::Sense;
use crate::search::{Status, Stop};

/// What became of an [`Expectation`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ruling {
    /// It is proven.
    Passed,
    /// It is refuted.
    Failed,
    /// A limit ended the search before either.
    Undecided,
}

impl fmt::Display for Ruling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Undecided => "undecided",
        })
    }
}

/// One expectation, tested. `Display` says what changed: `expected cost 9, found cost 7`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Check {
    /// What the level claims.
    pub expected: Expectation,
    /// Whether that is so.
    pub ruling: Ruling,
    /// What was found, in plain words.
    pub found: String,
    /// The search that the ruling rests on, unless it rests on a count or on the rules alone.
    pub report: Option<Report>,
}

impl Check {
    /// The ruling on a whole level: failed before undecided before passed. `None` with no checks.
    pub fn gravest(checks: &[Self]) -> Option<Ruling> {
        let occurs = |ruling: &Ruling| checks.iter().any(|check| check.ruling == *ruling);
        [Ruling::Failed, Ruling::Undecided, Ruling::Passed].into_iter().find(occurs)
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.ruling {
            Ruling::Passed => self.expected.fmt(f),
            _ => write!(f, "expected {}, found {}", self.expected, self.found),
        }
    }
}

impl fmt::Display for Expectation {
    /// As it is written after `;; expect`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cost(cost) => write!(f, "cost {cost}"),
            Self::Value(value) => write!(f, "value {value}"),
            Self::States(states) => write!(f, "states {states}"),
            Self::Solutions(solutions) => write!(f, "solutions {solutions}"),
            Self::Unsolvable => f.write_str("unsolvable"),
        }
    }
}

impl Solver {
    /// Searches until each of a level's expectations is proven or refuted, or a limit is met.
    ///
    /// The level is solved at most once and counted at most once, within one timeout.
    ///
    /// ```
    /// use gridrule::{Puzzle, Rules, Ruling, Solver};
    ///
    /// let level = Rules::builtin("gameball")?.level(";; expect cost 2\n**.")?;
    /// let checks = Solver::new().test(&Puzzle::new(level)?)?;
    /// assert_eq!(checks[0].ruling, Ruling::Failed);
    /// assert_eq!(checks[0].to_string(), "expected cost 2, found cost 1 (proven optimal)");
    /// # Ok::<(), gridrule::Error>(())
    /// ```
    pub fn test(&self, puzzle: &Puzzle) -> Result<Vec<Check>, Error> {
        let solver = self.clone().optimal(true).limits(self.meter().remaining());
        let sense = sense_of(puzzle.rules());
        let (mut report, mut census) = (None, None);
        let check = |&expected| {
            let rank = match (expected, sense) {
                (Expectation::States(states), _) => {
                    let census = once(&mut census, || solver.count(puzzle))?;
                    return Ok(check_count(
                        expected,
                        states,
                        (census.states(), census.is_complete()),
                        census.stop,
                    ));
                }
                (Expectation::Solutions(count), _) => {
                    let one_more = usize::try_from(count.saturating_add(1)).unwrap_or(usize::MAX);
                    let Solutions { list, stop, .. } = solver.solutions(puzzle, one_more)?;
                    let found = list.len() as u64;
                    return Ok(check_count(expected, count, (found, found <= count), stop));
                }
                (Expectation::Cost(cost), None) => Some(Rank::cost(cost)),
                (Expectation::Value(value), Some(sense)) => Some(Rank::value(value, sense)),
                (Expectation::Unsolvable, _) => None,
                (Expectation::Cost(_), _) => {
                    return Ok(misfit(expected, "an objective, so only a value is optimal"));
                }
                (Expectation::Value(_), _) => {
                    return Ok(misfit(expected, "no objective, so there is no value"));
                }
            };
            Ok(check_search(expected, rank, once(&mut report, || solver.solve(puzzle))?, sense))
        };
        puzzle.level().expectations().iter().map(check).collect()
    }
}

fn once<T>(slot: &mut Option<T>, work: impl FnOnce() -> Result<T, Error>) -> Result<&T, Error> {
    match slot {
        Some(done) => Ok(done),
        None => Ok(slot.insert(work()?)),
    }
}

fn misfit(expected: Expectation, rules_have: &str) -> Check {
    let found = format!("that the rules have {rules_have}");
    Check { expected, ruling: Ruling::Failed, found, report: None }
}

/// `is_all` says whether the count went on to the end, or else until `stop`.
fn check_count(
    expected: Expectation,
    wanted: u64,
    (count, is_all): (u64, bool),
    stop: Option<Stop>,
) -> Check {
    let (ruling, found) = match stop {
        _ if count > wanted && !is_all => (Ruling::Failed, format!("at least {count}")),
        Some(stop) => (Ruling::Undecided, format!("{count} before {stop}")),
        None if count == wanted => (Ruling::Passed, count.to_string()),
        None => (Ruling::Failed, count.to_string()),
    };
    Check { expected, ruling, found, report: None }
}

/// `rank` is the optimum that is expected, or `None` for no solution.
fn check_search(
    expected: Expectation,
    rank: Option<Rank>,
    report: &Report,
    sense: Option<Sense>,
) -> Check {
    let (reached, bound) = (Rank::of(report, sense), Rank::bound(report, sense));
    let ruling = match (rank, reached) {
        (None, _) if report.status == Status::Unsolvable => Ruling::Passed,
        (None, Some(_)) => Ruling::Failed,
        (Some(rank), Some(reached)) if reached < rank => Ruling::Failed,
        (Some(_), _) if bound > rank => Ruling::Failed,
        (Some(_), Some(_)) if bound == reached => Ruling::Passed,
        _ => Ruling::Undecided,
    };
    let mut found = finding(report);
    if !report.optimal && report.status != Status::Unsolvable {
        if sense.is_none() && report.lower_bound > 0 {
            found += &format!(" and a lower bound of {}", report.lower_bound);
        }
        found.extend(report.stop.map(|stop| format!(" when {stop}")));
    }
    Check { expected, ruling, found, report: Some(report.clone()) }
}

#[cfg(test)]
mod tests {
    use super::Ruling::*;
    use super::*;
    use crate::rules::Rules;

    /// A search that a limit ended, holding a solution of this cost and value, or none.
    fn cut_short(found: Option<(u64, i64)>, lower_bound: u64) -> Report {
        let level = Rules::builtin("gameball").unwrap().level("*").unwrap();
        let report = Solver::new().solve(&Puzzle::new(level).unwrap()).unwrap();
        let status = if found.is_some() { Status::Solved } else { Status::Stopped };
        let (cost, value) = found.unzip();
        Report { status, optimal: false, cost, value, lower_bound, ..report }
    }

    #[test]
    fn an_unfinished_search_refutes_only_by_a_better_solution_or_a_higher_bound() {
        let ruling = |cost: Option<u64>, bound| {
            let report = cut_short(cost.map(|cost| (cost, 0)), bound);
            check_search(Expectation::Cost(9), Some(Rank::cost(9)), &report, None).ruling
        };
        assert_eq!([ruling(Some(8), 0), ruling(None, 10), ruling(Some(12), 10)], [Failed; 3]);
        assert_eq!([ruling(Some(9), 8), ruling(None, 9), ruling(Some(12), 9)], [Undecided; 3]);
    }

    #[test]
    fn a_better_value_depends_on_the_objective() {
        let ruling = |value, sense| {
            let (report, rank) = (cut_short(Some((3, value)), 50), Rank::value(9, sense));
            check_search(Expectation::Value(9), Some(rank), &report, Some(sense)).ruling
        };
        assert_eq!([10, 9, 8].map(|n| ruling(n, Sense::Maximize)), [Failed, Undecided, Undecided]);
        assert_eq!([10, 9, 8].map(|n| ruling(n, Sense::Minimize)), [Undecided, Undecided, Failed]);
    }

    #[test]
    fn any_solution_refutes_unsolvable() {
        let ruling =
            |found| check_search(Expectation::Unsolvable, None, &cut_short(found, 5), None);
        assert_eq!((ruling(Some((70, 0))).ruling, ruling(None).ruling), (Failed, Undecided));
    }
}
