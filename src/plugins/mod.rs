//! Constructive strategies: the only code that knows a particular puzzle.

mod editorial;
pub mod judge;
pub(crate) mod lurd;
mod model;
mod safety;

use std::sync::Arc;

pub use safety::{Component, Kill, SafetyTrace};

use crate::engine::{Board, Move};
use crate::search::{Budget, Verdict};

/// A strategy that builds a solution from knowledge of one puzzle, without searching.
pub trait Plugin: Send + Sync {
    /// The name by which it is chosen as a strategy.
    fn name(&self) -> &str;

    /// One line on what it does.
    fn summary(&self) -> &str {
        ""
    }

    /// The moves from `board`, or [`Verdict::Declined`] for rules or boards that it does not fit.
    fn construct(&self, board: &Board, budget: &mut Budget<'_>) -> Verdict<Vec<Move>>;
}

pub(crate) fn builtin() -> Vec<Arc<dyn Plugin>> {
    vec![Arc::new(editorial::Editorial), Arc::new(safety::Safety)]
}
