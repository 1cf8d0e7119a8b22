//! Any number of the rule language, worked out on packed states.

use std::sync::Arc;

use super::Compiled;
use super::program::Program;
use super::tables::Quantity;
use crate::rules::NumberExpr;

pub(crate) struct Measure {
    compiled: Arc<Compiled>,
    means: Means,
}

enum Means {
    Formula(Quantity),
    Program(Program),
}

impl Measure {
    pub fn new(compiled: &Arc<Compiled>, number: &NumberExpr) -> Self {
        let Compiled { start, scenery, .. } = &**compiled;
        let formula =
            compiled.tables().and_then(|tables| tables.quantity(start.setting(), scenery, number));
        let program = || Program::new(start.puzzle(), scenery, start.state().clone(), Some(number));
        let means = formula.map_or_else(|| Means::Program(program()), Means::Formula);
        Self { compiled: compiled.clone(), means }
    }

    pub fn formula(&self) -> Option<&Quantity> {
        match &self.means {
            Means::Formula(formula) => Some(formula),
            Means::Program(_) => None,
        }
    }

    pub fn of(&self, state: &[u64]) -> i64 {
        let compiled = &*self.compiled;
        let answer = match &self.means {
            Means::Formula(formula) => Ok(formula.of(state)),
            Means::Program(program) if compiled.tables().is_none() => {
                program.value(state, &compiled.watch)
            }
            Means::Program(program) => {
                let repacked = program.planes().pack(compiled.setting(), &compiled.unpack(state));
                program.value(&repacked, &compiled.watch)
            }
        };
        compiled.settle(state, answer)
    }
}
