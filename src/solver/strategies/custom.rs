//! Strategies and plugins of the user's own. Each runs in one step.

use std::sync::Arc;

use crate::engine::Packed;
use crate::error::Error;
use crate::plugins::Plugin;
use crate::search::{Budget, Heuristic, Meter, Problem, Verdict};
use crate::solver::answer::{Answer, Played};
use crate::solver::context::Context;
use crate::solver::lane::{Entry, Method};
use crate::task::Detail;

/// A search strategy of your own, for any rules.
pub trait Strategy: Send + Sync {
    /// The name by which it is chosen.
    fn name(&self) -> &str;

    /// One line on what it does.
    fn summary(&self) -> &str {
        ""
    }

    /// Searches for a path: the start, and the state after each move.
    ///
    /// `heuristic` is the one that was chosen, or else the best that could be derived.
    fn search(
        &self,
        problem: &dyn Problem<State = Packed>,
        heuristic: &dyn Heuristic<Packed>,
        budget: &mut Budget<'_>,
    ) -> Verdict<Vec<Packed>>;
}

impl Method for Arc<dyn Strategy> {
    fn name(&self) -> &str {
        Strategy::name(&**self)
    }

    fn summary(&self) -> &str {
        Strategy::summary(&**self)
    }

    fn detail(&self) -> Detail {
        Detail::BOARDS
    }

    fn begin(
        &self,
        context: &Context,
        meter: &mut Meter,
        answer: &mut Answer,
    ) -> Result<Vec<Entry>, Error> {
        let (task, name) = (context.compile(meter)?, Method::name(self));
        let heuristic =
            context.chosen_heuristic()?.unwrap_or_else(|| context.strongest_heuristic());
        let verdict = self.search(&task.space::<Packed>(), &heuristic, &mut Budget::new(meter));
        context.check_faults()?;
        let mut own = Answer::from_verdict(name, verdict, |path| {
            Played::from_path(task, path.iter().map(Packed::as_ref), name, meter)
        })?;
        if let Some(stop) = context.interruption() {
            (own.proof, own.stop) = (None, Some(stop));
        }
        answer.absorb(Answer { heuristic: heuristic.name, ..own }).map(|()| Vec::new())
    }
}

impl Method for Arc<dyn Plugin> {
    fn name(&self) -> &str {
        Plugin::name(&**self)
    }

    fn summary(&self) -> &str {
        Plugin::summary(&**self)
    }

    fn can_fill_in(&self) -> bool {
        true
    }

    fn begin(
        &self,
        context: &Context,
        meter: &mut Meter,
        answer: &mut Answer,
    ) -> Result<Vec<Entry>, Error> {
        let (board, name) = (&context.board, Method::name(self));
        let verdict = self.construct(board, &mut Budget::new(meter));
        let replay = |moves| Played::from_moves(board, moves, name, meter);
        answer.absorb(Answer::from_verdict(name, verdict, replay)?).map(|()| Vec::new())
    }
}
