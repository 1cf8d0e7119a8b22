//! Heuristics by name, and choosing among them.

mod custom;
mod derived;
mod evaluator;
mod pruners;

use std::sync::Arc;

pub(super) use custom::OnBoards;
pub(super) use evaluator::Evaluator;

use super::context::Context;
use crate::error::Error;
use crate::rules::NamedHeuristic;
use crate::search::{Aim, Cost};
use crate::task::Detail;

/// The name of the heuristic that says nothing.
pub(super) const NONE: &str = "none";

/// The heuristics that the engine derives. Of those that are admissible, the stronger come later.
pub(super) const DERIVED: &[&dyn HeuristicSource] = &[
    &derived::Blind,
    &derived::UnmetGoals,
    &derived::Frontier,
    &derived::Landmarks,
    &derived::Count,
    &derived::Distance,
    &derived::PatternDatabases,
    &derived::Alternatives,
];

/// A heuristic that can be chosen by name.
pub(super) trait HeuristicSource: Send + Sync {
    fn name(&self) -> &str;

    /// One line on what it estimates.
    fn summary(&self) -> &str;

    /// What it needs a level's task to keep.
    fn detail(&self) -> Detail {
        Detail::LEAST
    }

    /// The heuristic for one level, or what the level would need to have it.
    fn derive(&self, context: &Context) -> Result<Evaluator, &'static str>;

    /// Whether it says enough about the level to be chosen unasked.
    fn is_informed(&self, _context: &Context) -> bool {
        true
    }

    /// Whether it sees what no other does, and so is worth having where it only ties at the start.
    fn wins_ties(&self) -> bool {
        false
    }
}

impl HeuristicSource for NamedHeuristic {
    fn name(&self) -> &str {
        &self.name
    }

    fn summary(&self) -> &str {
        ""
    }

    fn derive(&self, context: &Context) -> Result<Evaluator, &'static str> {
        let declared = context.task().named().find(|(name, _)| *name == self.name);
        let named = context.task().estimator(declared.ok_or("rules that name it")?.1);
        let is_admissible = named.is_admissible;
        Ok(Evaluator::of(&self.name, Arc::new(named), is_admissible))
    }
}

impl Context {
    /// The heuristic that was asked for, if any.
    pub fn chosen_heuristic(&self) -> Result<Option<Evaluator>, Error> {
        let Some(source) = self.solver.heuristic_source(self.board.puzzle().rules())? else {
            return Ok(None);
        };
        let misfit = |need| Error::NotApplicable(format!("`{}` needs {need}", source.name()));
        source.derive(self).map(Some).map_err(misfit)
    }

    /// What guides a search that proves nothing: the strongest admissible heuristic if it says
    /// anything, and else the unmet goals, or their frontier where the met ones spread.
    pub fn guide(&self, admissible: Evaluator) -> Evaluator {
        let is_needed = admissible.is_blind() && self.board.setting().aim() == Aim::Cheapest;
        let rough = || {
            let task = self.task();
            let spreads =
                task.compiled.tables().is_none() && task.frontier().is_some_and(|of| of.spreads);
            if spreads { derived::Frontier.derive(self) } else { derived::UnmetGoals.derive(self) }
        };
        is_needed.then(rough).and_then(Result::ok).unwrap_or(admissible)
    }

    /// The strongest admissible heuristic that can be had.
    pub fn strongest_heuristic(&self) -> Evaluator {
        let mut informed = DERIVED.iter().rev().filter(|source| source.is_informed(self));
        let first = informed.find_map(|source| source.derive(self).ok());
        let mut strongest = first.unwrap_or_else(Evaluator::blind);
        let start = self.task().compiled.packed_start();
        let named = self.board.setting().rules().heuristics.iter();
        let others =
            named.map(|named| named as &dyn HeuristicSource).chain(DERIVED.iter().copied());
        for (source, other) in others
            .filter(|source| source.is_informed(self) || source.name() == derived::Count.name())
            .filter_map(|source| Some((source, source.derive(self).ok()?)))
        {
            // One that starts out no higher is seldom worth its time.
            let is_new =
                other.name != strongest.name && !(other.has_distance && strongest.has_distance);
            let lead = Cost::from(source.wins_ties());
            let own = other.estimate_words(&start).map(|own| own + lead);
            if is_new && other.is_admissible && own > strongest.estimate_words(&start).max(Some(1))
            {
                strongest.add(other);
            }
        }
        strongest.derived()
    }
}
