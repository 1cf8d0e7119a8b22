//! The heuristics that the engine derives from any rules.

use std::sync::Arc;

use super::{Evaluator, HeuristicSource, NONE};
use crate::engine::tables::{Atom, Value};
use crate::heuristics::Estimator;
use crate::solver::context::Context;
use crate::task::Grounded;

pub struct Blind;

impl HeuristicSource for Blind {
    fn name(&self) -> &str {
        NONE
    }

    fn summary(&self) -> &str {
        "0 everywhere"
    }

    fn derive(&self, _: &Context) -> Result<Evaluator, &'static str> {
        Ok(Evaluator::blind())
    }
}

pub struct UnmetGoals;

impl HeuristicSource for UnmetGoals {
    fn name(&self) -> &str {
        "unmet"
    }

    fn summary(&self) -> &str {
        "by how much the parts of the goal fail; may overestimate"
    }

    fn derive(&self, context: &Context) -> Result<Evaluator, &'static str> {
        Ok(Evaluator::of(self.name(), Arc::new(context.task().unmet()), false).derived())
    }

    fn is_informed(&self, _: &Context) -> bool {
        false
    }
}

pub struct Frontier;

impl HeuristicSource for Frontier {
    fn name(&self) -> &str {
        "frontier"
    }

    fn summary(&self) -> &str {
        "the unmet cells that touch no met one, and the kinds left on any; may overestimate"
    }

    fn derive(&self, context: &Context) -> Result<Evaluator, &'static str> {
        let frontier =
            context.task().frontier().ok_or("a goal that wants some set of cells to be empty")?;
        Ok(Evaluator::of(self.name(), frontier.clone(), false).derived())
    }

    fn is_informed(&self, _: &Context) -> bool {
        false
    }
}

pub struct Landmarks;

impl HeuristicSource for Landmarks {
    fn name(&self) -> &str {
        "landmarks"
    }

    fn summary(&self) -> &str {
        "the shortest tour of the places where a walker has yet to go"
    }

    fn derive(&self, context: &Context) -> Result<Evaluator, &'static str> {
        const NEED: &str = "a lone piece that makes most moves, and must go to certain places";
        let landmarks = context.task().landmarks().ok_or(NEED)?;
        Ok(Evaluator::of(self.name(), landmarks.clone(), true).derived())
    }

    /// A walker's way to the pieces that it is to move says little beside their own way.
    fn is_informed(&self, context: &Context) -> bool {
        let Some(Grounded { tables, tokens, goal }) = context.task().grounded() else {
            return false;
        };
        let is_other = |&atom: &Atom| {
            !goal.allows(atom)
                && tokens.site(atom).is_none_or(|(of, _)| tokens.species[of].may_vanish)
        };
        let is_content = |atom: &&Atom| tables.model.value(**atom) != Value::Empty;
        tables.model.start.iter().filter(is_content).any(is_other)
            && context.task().landmarks().is_some()
    }

    fn wins_ties(&self) -> bool {
        true
    }
}

pub struct Count;

impl HeuristicSource for Count {
    fn name(&self) -> &str {
        "count"
    }

    fn summary(&self) -> &str {
        "how far the goal's counts are off, over what one move can do"
    }

    fn derive(&self, context: &Context) -> Result<Evaluator, &'static str> {
        Ok(Evaluator::of(self.name(), context.task().counting().clone(), true).derived())
    }

    fn is_informed(&self, context: &Context) -> bool {
        context.task().counting().is_informed()
    }
}

pub struct Distance;

impl HeuristicSource for Distance {
    fn name(&self) -> &str {
        "distance"
    }

    fn summary(&self) -> &str {
        "each piece's own distance to its place; like pieces are matched"
    }

    fn derive(&self, context: &Context) -> Result<Evaluator, &'static str> {
        const NEED: &str = "a goal that wants in certain places some pieces that are never added";
        let Grounded { tokens, goal, .. } = context.task().grounded().ok_or(NEED)?;
        let Some(distance) = context.task().distance() else {
            // Rules that suit may have a level in which no piece can go, or need go, anywhere.
            let suits = goal.is_impossible || tokens.species.iter().any(|of| !of.may_vanish);
            let count = Evaluator::of(self.name(), context.task().counting().clone(), true);
            return suits.then_some(count.derived()).ok_or(NEED);
        };
        let estimator: Arc<dyn Estimator> = match context.task().lookahead() {
            Some(lookahead) => Arc::new(lookahead),
            None => distance.clone(),
        };
        let mut evaluator = Evaluator::of(self.name(), estimator, true).derived();
        evaluator.has_distance = true;
        Ok(evaluator)
    }

    fn is_informed(&self, context: &Context) -> bool {
        context.task().distance().is_some()
    }
}

pub struct PatternDatabases;

impl HeuristicSource for PatternDatabases {
    fn name(&self) -> &str {
        "pdb"
    }

    fn summary(&self) -> &str {
        "distance, with pattern databases and dead pairs sized to the effort"
    }

    fn derive(&self, context: &Context) -> Result<Evaluator, &'static str> {
        const NEED: &str = "moves without bodies or chains, and a goal that wants in certain \
                            places some pieces that are never added";
        let mut evaluator = Distance.derive(context).map_err(|_| NEED)?;
        let model = &context.task().compiled.tables().ok_or(NEED)?.model;
        (!model.has_chains() && model.bodies.is_empty()).then_some(()).ok_or(NEED)?;
        evaluator.schedule = context.databases().cloned();
        self.name().clone_into(&mut evaluator.name);
        Ok(evaluator)
    }

    fn is_informed(&self, context: &Context) -> bool {
        context.task().distance().is_some() && context.databases().is_some()
    }
}

pub struct Alternatives;

impl HeuristicSource for Alternatives {
    fn name(&self) -> &str {
        "alternatives"
    }

    fn summary(&self) -> &str {
        "the distance to the nearest way to meet a goal that has several"
    }

    fn derive(&self, context: &Context) -> Result<Evaluator, &'static str> {
        const NEED: &str = "a goal with alternatives, each of which wants in certain places some \
                            pieces that are never added";
        Ok(Evaluator::of(self.name(), context.task().alternatives().ok_or(NEED)?.clone(), true)
            .derived())
    }

    fn is_informed(&self, context: &Context) -> bool {
        context.task().needs_alternatives()
    }
}
