//! Solving one level, a slice at a time.

mod contest;
mod roster;
mod round;

use std::time::Duration;

use contest::Contest;

use super::answer::Answer;
use super::context::Context;
use super::{Alternative, Report, Solver};
use crate::engine::{Board, Move};
use crate::error::Error;
use crate::search::{Limits, Meter, Progress};
use crate::task::Detail;

/// The solving of one level, which can be run to its end or advanced a slice at a time.
///
/// It comes from [`Solver::portfolio`], owns all that it needs, and can be sent to another thread.
/// Its searches, or lanes, take turns and tell each other their bounds. On one thread, how the
/// work is sliced makes no difference to the report. With more, long slices run the lanes side by side.
///
/// ```
/// use std::time::Duration;
/// use gridrule::{Puzzle, Rules, Solver};
///
/// let puzzle = Puzzle::new(Rules::builtin("sliding")?.level("8 6 7\n2 5 4\n3 0 1")?)?;
/// let mut portfolio = Solver::new().portfolio(&puzzle.start())?;
/// let report = loop {
///     if let Some(report) = portfolio.advance_for(Duration::from_millis(5))? {
///         break report;
///     }
///     println!("at least {} moves", portfolio.progress().lower_bound);
/// };
/// assert_eq!((report.cost, report.optimal), (Some(31), true));
/// # Ok::<(), gridrule::Error>(())
/// ```
///
/// Searches and the building of pattern databases are sliced. Compiling the level, a replay,
/// `algebra`, a [`Plugin`](crate::Plugin) and a [`Strategy`](crate::Strategy) each take one step,
/// which only the limits cut short. On a pencil puzzle, the least slice is a round of up to 100 nodes.
#[must_use = "a portfolio does nothing until it is run or advanced"]
pub struct Portfolio {
    strategies: Vec<String>,
    contest: Contest,
    meter: Meter,
    /// How the work ended, once it has.
    ending: Option<Result<(), Error>>,
}

impl Portfolio {
    pub(super) fn new(solver: &Solver, board: &Board, least: Detail) -> Result<Self, Error> {
        let detail = solver.method(&solver.strategy)?.detail();
        let detail = detail.and(solver.detail(board.puzzle().rules())?).and(least);
        let meter = solver.meter();
        let context = Context::new(solver, board, detail, meter.watch());
        let contest = Contest::new(context, Answer::new(&solver.strategy));
        Ok(Self { strategies: vec![solver.strategy.clone()], contest, meter, ending: None })
    }

    /// With a solution in hand from the outset.
    pub(super) fn holding(mut self, moves: &[Move]) -> Result<Self, Error> {
        self.contest.hold(moves, &self.meter).map(|()| self)
    }

    /// Runs another of [`Solver::strategies`] beside those so far, with as much effort as each.
    pub fn with_strategy(mut self, name: &str) -> Result<Self, Error> {
        let detail = self.contest.context.solver.method(name)?.detail();
        self.contest.refine(detail, &mut self.meter)?;
        self.strategies.push(name.to_owned());
        self.ending.take_if(|ending| ending.is_ok());
        Ok(self)
    }

    /// Replaces the limits. They apply to all that has been spent so far, so work that a limit has
    /// stopped can go on under wider ones.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.meter.set_limits(limits);
        if self.ending.take_if(|ending| ending.is_ok()).is_some() {
            self.contest.resume(&self.meter);
        }
        self
    }

    /// Works until there is an answer or a limit is met.
    pub fn run(&mut self) -> Result<Report, Error> {
        loop {
            if let Some(report) = self.advance(u64::MAX)? {
                return Ok(report);
            }
        }
    }

    /// Expands at most `nodes` more states, or does one slice of other work. `None` means that
    /// there is more to do.
    pub fn advance(&mut self, nodes: u64) -> Result<Option<Report>, Error> {
        let end = self.meter.progress.stats.expanded.saturating_add(nodes);
        self.meter.resume();
        loop {
            let before = self.meter.progress.stats.expanded;
            self.step(end.saturating_sub(before), true);
            let after = self.meter.progress.stats.expanded;
            if self.ending.is_some() || after == before || after >= end {
                return self.pause();
            }
        }
    }

    /// Works for about `time`, as in one frame of a game. `None` means that there is more to do.
    pub fn advance_for(&mut self, time: Duration) -> Result<Option<Report>, Error> {
        self.meter.resume_for(time);
        loop {
            self.step(u64::MAX, true);
            if self.ending.is_some() || self.meter.is_frame_over() {
                return self.pause();
            }
        }
    }

    /// What has been spent, and the bounds so far.
    pub fn progress(&self) -> Progress {
        self.meter.progress
    }

    /// The best solution so far, replayed by the interpreter.
    pub fn best(&mut self) -> Result<Option<Alternative>, Error> {
        self.meter.resume();
        let replayed = self.contest.replay(&mut self.meter);
        self.meter.pause();
        match replayed {
            Ok(()) | Err(Error::Stopped(_)) => Ok(self.contest.solution().cloned().map(Into::into)),
            Err(error) => Err(error),
        }
    }

    /// Runs to the end, for good. What is left can be used for more work on the level.
    pub(super) fn finish(mut self) -> Result<(Answer, Context, Meter), Error> {
        while self.ending.is_none() {
            self.step(u64::MAX, false);
        }
        self.ending.transpose()?;
        let (answer, context) = self.contest.into_parts();
        Ok((answer, context, self.meter))
    }

    fn step(&mut self, nodes: u64, may_resume: bool) {
        let Self { strategies, contest, meter, ending: ending @ None } = self else { return };
        *ending = match contest.step(strategies, meter, nodes) {
            Ok(true) => None,
            Ok(false) => Some(contest.conclude(None, may_resume, meter)),
            Err(Error::Stopped(stop)) => Some(contest.conclude(Some(stop), may_resume, meter)),
            Err(error) => Some(Err(error)),
        };
    }

    fn pause(&mut self) -> Result<Option<Report>, Error> {
        self.meter.pause();
        let ended = self.ending.clone().transpose()?;
        Ok(ended.map(|()| {
            self.contest.answer().into_report(&self.contest.context, self.meter.progress.stats)
        }))
    }
}

impl std::fmt::Debug for Portfolio {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Portfolio")
            .field("strategies", &self.strategies)
            .field("progress", &self.meter.progress)
            .finish_non_exhaustive()
    }
}
