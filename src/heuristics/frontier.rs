//! The `frontier` heuristic, for a goal that wants some set of cells to be empty.
//!
//! Counting those cells says little when a move takes many at once. This counts the ones that are
//! not even next to a cell that is done, and the kinds of piece that are left on any. It may
//! overestimate.

use std::sync::Arc;

use crate::engine::core::{Cells, Number, Operand};
use crate::engine::{Compiled, Extent, Profile, Program};
use crate::facts::demands;
use crate::heuristics::Estimator;
use crate::math::Span;
use crate::search::Cost;

/// What a kind of piece that is left counts, in cells.
const KIND: u32 = 5;

pub(crate) struct Frontier {
    compiled: Arc<Compiled>,
    /// One for each set of cells.
    programs: Vec<Program>,
    /// Whether the cells that are done spread from one to the next.
    pub spreads: bool,
}

impl Frontier {
    pub fn new(compiled: &Arc<Compiled>) -> Option<Self> {
        let (core, mut spreads) = (&compiled.core, false);
        let program = |(number, allowed): (Number, Span)| match number {
            Number::Count(cells) if allowed.1 == 0 => {
                let floods = |part: Operand<'_>| {
                    matches!(part, Operand::Cells(Cells::Flood { .. } | Cells::Group(_)))
                };
                spreads |= Operand::Cells(&cells).any(&floods);
                Some(Program::new(core, Extent::Cells(&cells)))
            }
            _ => None,
        };
        let programs: Vec<_> = demands(&core.goal).into_iter().filter_map(program).collect();
        (!programs.is_empty()).then(|| Self { compiled: compiled.clone(), programs, spreads })
    }
}

impl Estimator for Frontier {
    fn estimate(&self, state: &[u64]) -> Option<Cost> {
        let of_one = |program| {
            let Profile { inner, kinds } = self.compiled.ask(program, state, Program::profile);
            Cost::from(inner + KIND * kinds)
        };
        Some(self.programs.iter().map(of_one).sum())
    }
}
