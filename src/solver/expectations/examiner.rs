//! The searches behind a level's expectations, each made at most once.

use std::ops::RangeInclusive;

use super::{Check, Ruling, stored};
use crate::engine::Puzzle;
use crate::error::Error;
use crate::level::Expectation;
use crate::rules::Sense;
use crate::search::{Census, Status, Stop};
use crate::solver::compare::{Rank, finding, sense_of};
use crate::solver::{Need, Report, Solutions, Solver};

/// A search that has already settled the claims still gets so far, which proves most optima.
const NODES_BETWEEN_LOOKS: u64 = 100_000;

/// A ruling, and what was found.
pub(super) type Verdict = (Ruling, String);

pub(super) struct Examiner<'a> {
    pub solver: Solver,
    pub puzzle: &'a Puzzle,
    /// With whether the search went as far as it could.
    report: Option<(Report, bool)>,
    census: Option<Census>,
}

impl<'a> Examiner<'a> {
    /// Starts the clock.
    pub fn new(solver: &Solver, puzzle: &'a Puzzle) -> Self {
        let solver = solver.clone().optimal(true).limits(solver.meter().remaining());
        Self { solver, puzzle, report: None, census: None }
    }

    pub fn checks(&mut self) -> Result<Vec<Check>, Error> {
        self.puzzle.level().expectations().iter().map(|&expected| self.check(expected)).collect()
    }

    /// The search for a proven optimum.
    pub fn best(&mut self) -> Result<&Report, Error> {
        let known = self.report.take().filter(|&(_, is_whole)| is_whole);
        let report =
            known.map_or_else(|| self.solver.solve(self.puzzle), |(report, _)| Ok(report))?;
        Ok(&self.report.insert((report, true)).0)
    }

    /// That search, ended once it has settled all of the level's claims. A loose bound on a large
    /// level thus needs no proof of the optimum.
    pub fn enough(&mut self) -> Result<&Report, Error> {
        let claims = self.puzzle.level().expectations();
        let is_exact = |claim: &_| {
            matches!(claim, Expectation::Cost(_) | Expectation::Value(_) | Expectation::Unsolvable)
        };
        if claims.iter().any(is_exact) {
            return self.best();
        }
        let known = self.report.take().map_or_else(|| self.search_until_settled(), Ok)?;
        Ok(&self.report.insert(known).0)
    }

    fn search_until_settled(&self) -> Result<(Report, bool), Error> {
        let claims = self.puzzle.level().expectations();
        let mut portfolio = self.solver.portfolio(&self.puzzle.start())?;
        loop {
            if let Some(report) = portfolio.advance(NODES_BETWEEN_LOOKS)? {
                return Ok((report, true));
            }
            let progress = portfolio.progress();
            let is_settled = |cost| {
                let mut ranges = claims.iter().filter_map(|claim| claim.costs());
                ranges.all(|range| {
                    within(&range, Some(cost), progress.lower_bound) != Ruling::Undecided
                })
            };
            if progress.stats.expanded >= NODES_BETWEEN_LOOKS
                && progress.cost.is_some_and(is_settled)
            {
                let limits = self.solver.limits.clone().max_nodes(0);
                let report = portfolio.limits(limits).run()?;
                let is_cut = report.stop == Some(Stop::Nodes) && report.cost.is_some();
                return Ok(if is_cut {
                    (Report { stop: None, reason: None, ..report }, false)
                } else {
                    (report, true)
                });
            }
        }
    }

    pub fn census(&mut self) -> Result<&Census, Error> {
        let census = self.census.take().map_or_else(|| self.solver.count(self.puzzle), Ok)?;
        Ok(self.census.insert(census))
    }

    fn check(&mut self, expected: Expectation) -> Result<Check, Error> {
        let (puzzle, sense) = (self.puzzle, sense_of(self.puzzle.rules()));
        let searched =
            |ruling, report: &Report| ((ruling, found(report, sense)), Some(report.clone()));
        let misfit = |what| ((Ruling::Failed, format!("that the rules have {what}")), None);
        let ((ruling, found), report) = match (expected, expected.costs(), sense) {
            (_, Some(_), Some(_)) => misfit("an objective, so only a value is optimal"),
            (_, Some(range), None) => {
                let report = self.enough()?;
                let ruling = match report.status {
                    Status::Unsolvable => Ruling::Failed,
                    _ => within(&range, report.cost, report.lower_bound),
                };
                searched(ruling, report)
            }
            (Expectation::Value(value), _, Some(sense)) => {
                let report = self.best()?;
                searched(is_best(value, report, sense), report)
            }
            (Expectation::Value(_), ..) => misfit("no objective, so there is no value"),
            (Expectation::States(states), ..) => {
                let census = self.census()?;
                (counted(states, (census.states(), census.is_complete()), census.stop), None)
            }
            (Expectation::Solutions(count), ..) => {
                let one_more = usize::try_from(count.saturating_add(1)).unwrap_or(usize::MAX);
                let Solutions { list, stop, .. } = self.solver.solutions(puzzle, one_more)?;
                let found = list.len() as u64;
                (counted(count, (found, found <= count), stop), None)
            }
            (Expectation::Solution, ..) => {
                (stored::check(puzzle, self.solver.limits.clone())?, None)
            }
            (Expectation::Needs(index), ..) => self.check_need(index)?,
            (claim, ..) => {
                let report = self.enough()?;
                searched(solvable(report, claim == Expectation::Solvable), report)
            }
        };
        Ok(Check { expected, claim: puzzle.level().claim(expected), ruling, found, report })
    }

    /// With the search for a solution without the move, if there is a solution at all.
    fn check_need(&mut self, index: usize) -> Result<(Verdict, Option<Report>), Error> {
        let (puzzle, rules) = (self.puzzle, self.puzzle.rules());
        let sense = sense_of(rules);
        let whole = if sense.is_some() { self.best()? } else { self.enough()? }.clone();
        let ruling = solvable(&whole, true);
        if ruling != Ruling::Passed || (sense.is_some() && !whole.optimal) {
            let ruling = if ruling == Ruling::Failed { ruling } else { Ruling::Undecided };
            return Ok(((ruling, found(&whole, sense)), Some(whole)));
        }
        let without = puzzle.without_move(&rules.definition().moves[index].name)?;
        let report = Need::asking(self.solver.clone(), rules).solve(&without)?;
        let verdict = match Need::shown_by(report.clone(), whole.value, rules) {
            Need::Needed => (Ruling::Passed, "that no solution does without it".to_owned()),
            Need::Avoidable(_) => (
                Ruling::Failed,
                format!(
                    "a solution without it, of {}",
                    finding(&Report { optimal: false, ..report.clone() })
                ),
            ),
            Need::Undecided(stop) => {
                (Ruling::Undecided, format!("no solution without it before {stop}"))
            }
        };
        Ok((verdict, Some(report)))
    }
}

/// `is_all` says whether the count went on to the end, or else until `stop`.
fn counted(wanted: u64, (count, is_all): (u64, bool), stop: Option<Stop>) -> Verdict {
    match stop {
        _ if count > wanted && !is_all => (Ruling::Failed, format!("at least {count}")),
        Some(stop) => (Ruling::Undecided, format!("{count} before {stop}")),
        None if count == wanted => (Ruling::Passed, count.to_string()),
        None => (Ruling::Failed, count.to_string()),
    }
}

fn solvable(report: &Report, wanted: bool) -> Ruling {
    match report.status {
        Status::Stopped => Ruling::Undecided,
        status if (status == Status::Solved) == wanted => Ruling::Passed,
        _ => Ruling::Failed,
    }
}

/// Whether the least cost is in `range`, given a solution's cost and that none costs less than `bound`.
fn within(range: &RangeInclusive<u64>, cost: Option<u64>, bound: u64) -> Ruling {
    match cost {
        _ if bound > *range.end() => Ruling::Failed,
        Some(cost) if cost < *range.start() => Ruling::Failed,
        Some(cost) if cost <= *range.end() && bound >= *range.start() => Ruling::Passed,
        _ => Ruling::Undecided,
    }
}

fn is_best(value: i64, report: &Report, sense: Sense) -> Ruling {
    let (reached, bound) = (Rank::of(report, Some(sense)), Rank::bound(report, Some(sense)));
    match (Rank::value(value, sense), reached) {
        (rank, Some(reached)) if reached < rank => Ruling::Failed,
        (rank, _) if bound > Some(rank) => Ruling::Failed,
        (_, Some(_)) if bound == reached => Ruling::Passed,
        _ => Ruling::Undecided,
    }
}

fn found(report: &Report, sense: Option<Sense>) -> String {
    let mut found = finding(report);
    if !report.optimal && report.status != Status::Unsolvable {
        if sense.is_none() && report.lower_bound > 0 {
            found += &format!(" and a lower bound of {}", report.lower_bound);
        }
        found.extend(report.stop.map(|stop| format!(" when {stop}")));
    }
    found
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
        let ruling = |cost, bound| within(&(9..=9), cost, bound);
        assert_eq!([ruling(Some(8), 0), ruling(None, 10), ruling(Some(12), 10)], [Failed; 3]);
        assert_eq!([ruling(Some(9), 8), ruling(None, 9), ruling(Some(12), 9)], [Undecided; 3]);
    }

    #[test]
    fn bounds_are_proven_by_a_solution_and_a_lower_bound_within_them() {
        let ruling = |cost, bound| within(&(5..=9), cost, bound);
        assert_eq!([ruling(Some(9), 5), ruling(Some(5), 5)], [Passed; 2]);
        assert_eq!([ruling(Some(9), 4), ruling(Some(10), 5), ruling(None, 7)], [Undecided; 3]);
    }

    #[test]
    fn a_better_value_depends_on_the_objective() {
        let ruling = |value, sense| is_best(9, &cut_short(Some((3, value)), 50), sense);
        assert_eq!([10, 9, 8].map(|n| ruling(n, Sense::Maximize)), [Failed, Undecided, Undecided]);
        assert_eq!([10, 9, 8].map(|n| ruling(n, Sense::Minimize)), [Undecided, Undecided, Failed]);
    }

    #[test]
    fn any_solution_refutes_unsolvable() {
        let ruling = |found| solvable(&cut_short(found, 5), false);
        assert_eq!((ruling(Some((70, 0))), ruling(None)), (Failed, Undecided));
    }
}
