//! The pruners that the engine derives.

use std::sync::Arc;

use super::Evaluator;
use crate::heuristics::{Distance, Estimator};
use crate::pruning::Pruner;
use crate::solver::context::Context;
use crate::solver::shortcuts::Shortcut;

/// Gives a pruner, if it suits the level and would tell a search something that its heuristic
/// does not.
type Source = fn(&Context, &Evaluator) -> Option<Arc<dyn Pruner>>;

/// The cheaper come first.
pub(super) const PRUNERS: &[Source] = &[dead_cells];

fn dead_cells(context: &Context, evaluator: &Evaluator) -> Option<Arc<dyn Pruner>> {
    let task = context.solver.takes(Shortcut::DeadCells).then(|| context.task())?;
    let distance = task.distance().filter(|distance| distance.dead_sites > 0)?;
    (!evaluator.has_distance).then(|| Arc::new(DeadCells(distance.clone())) as _)
}

struct DeadCells(Arc<Distance>);

impl Pruner for DeadCells {
    fn is_dead_end(&self, _: &[u64], state: &[u64]) -> bool {
        self.0.estimate(state).is_none()
    }
}
