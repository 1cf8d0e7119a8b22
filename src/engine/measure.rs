//! Any number of the core, worked out on packed states.

use std::sync::Arc;

use super::Compiled;
use super::core::Number;
use super::program::{Extent, Program};
use super::tables::{Lowering, Quantity};

pub(crate) struct Measure {
    compiled: Arc<Compiled>,
    means: Means,
}

enum Means {
    Formula(Quantity),
    Program(Program),
}

impl Measure {
    pub fn new(compiled: &Arc<Compiled>, number: &Number) -> Self {
        let core = &compiled.core;
        let formula = compiled
            .tables()
            .and_then(|of| Lowering::new(core, &of.model, &of.layout).quantity(number));
        let program = || Means::Program(Program::new(core, Extent::Number(number)));
        Self { compiled: compiled.clone(), means: formula.map_or_else(program, Means::Formula) }
    }

    pub fn of(&self, state: &[u64]) -> i64 {
        match &self.means {
            Means::Formula(formula) => formula.of(state),
            Means::Program(program) => self.compiled.ask(program, state, Program::value),
        }
    }
}
