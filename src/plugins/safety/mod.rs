//! Fox and Go 2, by James S. Plank's propagation of safety.
//!
//! The argument uses only which cells are neighbours, so it holds with void cells and fences too.

mod components;
mod kills;
mod trace;

pub use components::Component;
pub use kills::Kill;
pub use trace::SafetyTrace;

use super::Plugin;
use crate::engine::{Board, Move};
use crate::search::{Budget, Verdict};

pub(super) struct Safety;

impl Plugin for Safety {
    fn name(&self) -> &str {
        "safety"
    }

    fn summary(&self) -> &str {
        "Fox and Go 2 without search: captures every group that can be captured"
    }

    fn construct(&self, board: &Board, budget: &mut Budget<'_>) -> Verdict<Vec<Move>> {
        match SafetyTrace::analyse(board) {
            Ok(trace) => {
                budget.check(0).map_or_else(Verdict::Stopped, |()| Verdict::Optimal(trace.moves()))
            }
            Err(why) => Verdict::Declined(why),
        }
    }
}
