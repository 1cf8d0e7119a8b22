//! Plain rules as tables of operators: test a mask, then flip some bits.

mod draft;
mod formula;
mod grounding;
mod index;
mod layout;
mod local;
mod model;
mod plain;
mod sieve;
mod stepper;

use formula::Lowering;
pub(crate) use formula::{Claim, Quantity};
pub(crate) use grounding::Ungrounded;
pub(crate) use layout::Layout;
pub(crate) use model::{Atom, Body, BodyId, Carried, Change, Model, Operator, Subject, Value, Var};
pub(crate) use sieve::{Finder, Sieve, Tally};
pub(crate) use stepper::Stepper;

use super::scenery::Scenery;
use super::{Setting, State};
use crate::rules::NumberExpr;
use crate::search::Watch;

/// A grounded level. No fault can arise in it.
#[derive(Debug)]
pub(crate) struct Tables {
    pub model: Model,
    pub layout: Layout,
    pub goal: Claim,
    pub objective: Option<Quantity>,
}

impl Tables {
    /// Covers all that can be reached from any of `starts`; the search begins at the first.
    pub fn new(
        setting: &Setting,
        scenery: &Scenery,
        starts: &[State],
        watch: &Watch,
    ) -> Result<Self, Ungrounded> {
        let model = grounding::ground(setting, scenery, starts, watch)?;
        watch.check(0).map_err(|_| Ungrounded::TooLarge)?;
        let layout = Layout::new(&model);
        let mut lowering = Lowering { setting, scenery, model: &model, layout: &layout, work: 0 };
        let rules = setting.rules();
        let goal = rules
            .goal
            .as_ref()
            .map_or(Some(Claim::All(Vec::new())), |goal| lowering.claim(&goal.item));
        let objective = rules
            .objective
            .as_ref()
            .map(|objective| lowering.quantity(&objective.value.item).ok_or(Ungrounded::Goal));
        Ok(Self {
            goal: goal.ok_or(Ungrounded::Goal)?,
            objective: objective.transpose()?,
            model,
            layout,
        })
    }

    /// A number of the rules as a formula, unless it needs the whole board or could overflow.
    pub fn quantity(
        &self,
        setting: &Setting,
        scenery: &Scenery,
        number: &NumberExpr,
    ) -> Option<Quantity> {
        Lowering { setting, scenery, model: &self.model, layout: &self.layout, work: 0 }
            .quantity(number)
    }

    pub fn tally(&self, is_member: impl Fn(Atom) -> bool) -> Tally {
        Tally::new(&self.model, &self.layout, self.model.all_atoms().map(is_member).collect())
    }

    pub fn start(&self) -> Vec<u64> {
        self.layout.pack(self.model.start.iter().copied())
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.model.operators[..]) + 32 * self.model.atoms.len()
    }
}
