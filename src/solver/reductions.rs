//! Ways to search fewer states than a level has, without losing a cheapest solution.

use std::sync::Arc;

use super::context::Context;
use super::shortcuts::Shortcut;
use crate::engine::core::Action;
use crate::engine::{Compiled, Space, Words};
use crate::pruning::{Tracks, Unfold};
use crate::rules::Rounds;
use crate::search::Effort;

/// What a search cannot do without, which rules some reductions out.
#[derive(Clone, Copy, Debug)]
pub(super) struct Needs {
    /// Each state as it truly lies, and not a mirror image.
    pub orientation: bool,
    /// Each state as the level's tables pack it, which is how heuristics read it.
    pub packing: bool,
    /// One step for each move of the level.
    pub single_moves: bool,
    /// One step for each move that costs something.
    pub single_paid_moves: bool,
}

impl Needs {
    pub const NONE: Self =
        Self { orientation: false, packing: false, single_moves: false, single_paid_moves: false };

    fn tracks(self, context: &Context) -> Option<&Arc<Tracks>> {
        (!self.packing && context.solver.takes(Shortcut::Tracks))
            .then(|| context.task().tracks())?
    }

    /// The words in a state of the search.
    pub fn words(self, context: &Context) -> usize {
        self.tracks(context).map_or(context.task().compiled.words(), |_| 1)
    }
}

/// A level as a search sees it.
pub(super) struct Reduced<S: Words> {
    /// The single moves, and the state that stands for each; unless no further reduction can follow.
    pub space: Option<Space<S>>,
    pub problem: Arc<dyn Unfold<S>>,
    /// For each successor.
    pub price: Effort,
}

pub(super) trait Reduction<S: Words> {
    /// `None` if it does not suit the level or the search.
    fn apply(&self, context: &Context, needs: Needs, so_far: &Reduced<S>) -> Option<Reduced<S>>;
}

impl<S: Words> Reduced<S> {
    /// Applies every reduction that suits, in order.
    pub fn new(context: &Context, needs: Needs) -> Self {
        if let Some(tracks) = needs.tracks(context) {
            return Self { space: None, problem: tracks.problem(), price: 6 };
        }
        let reductions: [(_, &dyn Reduction<S>); _] = [
            (Shortcut::LikeParts, &LikeParts),
            (Shortcut::Symmetry, &Symmetry),
            (Shortcut::Walks, &Walking),
        ];
        let (space, compiled) = (context.space::<S>(), &context.task().compiled);
        let price = successor_price(compiled);
        let whole = Self { problem: Arc::new(space.clone()), space: Some(space), price };
        let taken = reductions.into_iter().filter(|&(shortcut, _)| context.solver.takes(shortcut));
        let reduced = taken.fold(whole, |so_far, (_, reduction)| {
            reduction.apply(context, needs, &so_far).unwrap_or(so_far)
        });
        Self { price: reduced.price + compiled.words() as Effort, ..reduced }
    }
}

/// About what one successor costs. A bitboard program's loops pass over the board many times.
pub(super) fn successor_price(compiled: &Compiled) -> Effort {
    if compiled.obstacles().is_empty() {
        return 12;
    }
    let (core, mut has_loops) = (&compiled.core, false);
    core.steps(&mut |step| has_loops |= matches!(step.action, Action::Repeat(Rounds::ToRest, _)));
    let area = core.grid().area() as Effort;
    if has_loops { 20 + 2 * area } else { 10 + area / 8 }
}

/// It does not matter which of some like parts of the board holds what.
struct LikeParts;

impl<S: Words> Reduction<S> for LikeParts {
    fn apply(&self, context: &Context, needs: Needs, so_far: &Reduced<S>) -> Option<Reduced<S>> {
        let space = so_far.space.as_ref().filter(|_| !needs.orientation)?;
        let parts = context.task().sorted_parts()?;
        // A pair of parts is no more than a mirror image, and that is quicker.
        let is_worth_it =
            parts.sizes().any(|size| size > 2) || context.task().reflections().count == 0;
        is_worth_it.then(|| Reduced {
            space: None,
            problem: parts.problem(space.clone()),
            price: 2 * so_far.price,
        })
    }
}

/// Turned and mirrored images are one state.
struct Symmetry;

impl<S: Words> Reduction<S> for Symmetry {
    fn apply(&self, context: &Context, needs: Needs, so_far: &Reduced<S>) -> Option<Reduced<S>> {
        // Mirroring a wide state costs more than meeting its images would.
        let space = so_far.space.as_ref().filter(|_| !needs.orientation && !S::IS_WIDE)?;
        let space = space.folded(context.task().reflections());
        Some(Reduced { problem: Arc::new(space.clone()), space: Some(space), price: so_far.price })
    }
}

/// A walk and the move that ends it are one step.
struct Walking;

impl<S: Words> Reduction<S> for Walking {
    fn apply(&self, context: &Context, needs: Needs, so_far: &Reduced<S>) -> Option<Reduced<S>> {
        let task = Some(context.task()).filter(|_| !needs.single_moves)?;
        let walks = task.walks().filter(|walks| walks.cost == 0 || !needs.single_paid_moves)?;
        let problem = walks.space(so_far.space.as_ref()?, task.compiled.tables()?);
        Some(Reduced { space: so_far.space.clone(), problem, price: so_far.price.max(30) })
    }
}
