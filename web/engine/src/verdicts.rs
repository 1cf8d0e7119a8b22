//! Whether each of a run of levels can be solved, and how well.

use std::iter::{Skip, Take};
use std::time::Duration;

use gridrule::{Levels, Portfolio, Puzzle, Rules, Solver};
use serde_json::{Value, json};
use web_time::Instant;

use crate::jobs::{limits, progress};
use crate::{Answer, explained, pencil};

/// Many easy levels fit in one slice, and a hard one takes many slices.
pub struct Verdicts {
    levels: Take<Skip<Levels>>,
    solver: Solver,
    in_hand: Option<Portfolio>,
}

impl Verdicts {
    pub fn new(rules: &Rules, first: usize, count: usize, seconds: f64) -> Answer<Self> {
        let solver = Solver::new().optimal(true).limits(limits(seconds)?);
        Ok(Self { levels: rules.levels().skip(first).take(count), solver, in_hand: None })
    }

    /// Gives the verdicts that were reached in the slice.
    pub fn advance_for(&mut self, slice: Duration) -> Value {
        let (began, mut verdicts) = (Instant::now(), Vec::new());
        while self.in_hand.is_some() || self.levels.len() > 0 {
            let Some(left) = slice.checked_sub(began.elapsed()) else {
                let so_far = self.in_hand.as_ref().map(Portfolio::progress).unwrap_or_default();
                let mut news = progress(&so_far);
                news["verdicts"] = verdicts.into();
                return json!({"progress": news});
            };
            let verdict = self.step(left);
            verdicts.extend(verdict.unwrap_or_else(|it| Some(json!({"failure": explained(&*it)}))));
        }
        json!({"verdicts": verdicts})
    }

    fn step(&mut self, time: Duration) -> Answer<Option<Value>> {
        let mut portfolio = match self.in_hand.take() {
            Some(portfolio) => portfolio,
            None => match Puzzle::new(self.levels.next().ok_or("there is no such level")??)? {
                puzzle if puzzle.rules().is_pencil() => {
                    return Ok(Some(
                        json!({"solutions": pencil::solutions(&self.solver, &puzzle)?}),
                    ));
                }
                puzzle => self.solver.portfolio(&puzzle.start())?,
            },
        };
        let report = portfolio.advance_for(time)?;
        self.in_hand = report.is_none().then_some(portfolio);
        Ok(report.map(|it| {
            json!({"status": it.status.to_string(), "optimal": it.optimal, "cost": it.cost, "value": it.value})
        }))
    }
}
