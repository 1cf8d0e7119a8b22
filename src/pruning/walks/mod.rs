//! Levels in which pieces walk about between the moves that matter.
//!
//! A walk and the move that ends it are searched as one step. Where walking is free and can be
//! undone, all the places that a walker can reach are one state.

mod crowd;
mod macro_moves;
mod walker;

use std::collections::BTreeMap;
use std::sync::Arc;

use crowd::Crowd;
use macro_moves::Walking;
use walker::Walker;

use super::Unfold;
use crate::engine::tables::{
    Atom, Change, Locator, Model, Operator, Precision, Tables, Tally, Value,
};
use crate::engine::{Space, Words};
use crate::grid::CellId;
use crate::hash::Set;
use crate::search::Cost;

/// With more places for the walker, sets of them are too wide to pay.
const MOST_PLACES: usize = 64 * 64;
/// With more walkers, there are too many ways to share them out.
const MOST_WALKERS: usize = 4;

/// The moves that only take a piece to an empty cell, where the goal cannot tell.
pub(crate) struct Walks {
    piece: Value,
    /// Those that ask for nothing else.
    steps: Set<(CellId, CellId)>,
    /// Whether there may be others, which a search finds out by making them.
    has_conditional_steps: bool,
    pub cost: Cost,
    /// Whether `steps` are free and can be undone.
    pub are_closed_over: bool,
}

/// The piece and the cells of an operator whose one effect is to take a piece to an empty cell.
fn stride(model: &Model, operator: &Operator) -> Option<(Value, (CellId, CellId))> {
    let mut effects = operator.effects();
    let (a, b) = (effects.next()?, effects.next()?);
    let (left, entered) = if model.value(a.to) == Value::Empty { (a, b) } else { (b, a) };
    let values = |Change { from, to }| (model.value(from), model.value(to));
    let piece = model.value(left.from);
    let is_stride = (values(left), values(entered))
        == ((piece, Value::Empty), (Value::Empty, piece))
        && matches!(piece, Value::Piece(_))
        && effects.next().is_none()
        && operator.flips.is_empty();
    Some((piece, model.cell(left.from).zip(model.cell(entered.to))?)).filter(|_| is_stride)
}

/// Whether a tally is the same on whichever of its places a lone piece is.
fn is_blind_to(model: &Model, tally: &Tally, places: &[Atom]) -> bool {
    let share = |&place: &Atom| {
        let empty = model.find_atom(model.var(place), Value::Empty);
        i8::from(tally.contains(place)) - i8::from(empty.is_some_and(|empty| tally.contains(empty)))
    };
    places.windows(2).all(|pair| share(&pair[0]) == share(&pair[1]))
}

impl Walks {
    pub fn of(tables: &Tables) -> Option<Self> {
        let (model, locator) = (&tables.model, tables.layout.locator());
        if tables.objective.is_some()
            || tables.rays.is_some()
            || model.has_chains()
            || !tables.has_whole_goal()
        {
            return None;
        }
        let mut tallies = Vec::new();
        tables.goal.tallies(&mut |tally| tallies.push(tally));
        let is_unseen = |operator: &Operator| {
            tallies
                .iter()
                .all(|tally: &&Tally| operator.gain(|atom| tally.contains(atom).into()) == 0)
        };
        // By piece and cost, the plain steps and the number of others.
        let mut found: BTreeMap<(Value, Cost), (Set<_>, usize)> = BTreeMap::new();
        // A step that is found by making it could lead anywhere.
        let may_go_anywhere = locator.is_some_and(|locator| {
            tallies.iter().all(|tally| is_blind_to(model, tally, &locator.places))
        });
        for operator in model.operators.iter().filter(|of| of.precision != Precision::Part) {
            let Some((piece, step)) = stride(model, operator) else { continue };
            if locator.is_none_or(|locator| locator.value == piece) {
                let (plain, others) = found.entry((piece, operator.cost)).or_default();
                match operator.precision == Precision::Exact && operator.changes.len() == 2 {
                    true => plain.extend(is_unseen(operator).then_some(step)),
                    false => *others += 1,
                }
            }
        }
        let walks = found.into_iter().map(|((piece, cost), (steps, others))| {
            let are_closed_over = cost == 0
                && !steps.is_empty()
                && steps.iter().all(|&(from, to)| steps.contains(&(to, from)));
            let has_conditional_steps = others > 0 && may_go_anywhere;
            let size = steps.len() + if has_conditional_steps { others } else { 0 };
            (size, Self { piece, steps, has_conditional_steps, cost, are_closed_over })
        });
        let suits = |(size, walks): &(usize, Self)| *size > 0 && walks.suit(tables);
        walks
            .filter(suits)
            .max_by_key(|(size, walks)| (walks.are_closed_over, *size))
            .map(|(_, walks)| walks)
    }

    fn suit(&self, tables: &Tables) -> bool {
        let model = &tables.model;
        let places = || model.all_atoms().filter(|&atom| model.value(atom) == self.piece);
        let is_small_crowd = || {
            self.are_closed_over
                && tables.is_exact()
                && model.count_at_start(self.piece) <= MOST_WALKERS
                && model.conserves(self.piece)
        };
        places().count() <= MOST_PLACES
            && places().all(|place| model.find_atom(model.var(place), Value::Empty).is_some())
            && (tables.layout.locator().is_some() || is_small_crowd())
    }

    fn is_plain_step(&self, model: &Model, operator: &Operator) -> bool {
        operator.changes.len() == 2
            && operator.cost == self.cost
            && stride(model, operator)
                .is_some_and(|(piece, step)| piece == self.piece && self.steps.contains(&step))
    }

    pub fn space<S: Words>(&self, space: &Space<S>, tables: &Tables) -> Arc<dyn Unfold<S>> {
        match tables.layout.locator() {
            None => Crowd::new(self, space, tables).into_problem(),
            Some(locator) => self.alone(space, tables, locator, tables.model.exact_operators()),
        }
    }

    /// The same states with every move undone, where a walk is free and never depends on more than
    /// an empty cell. Its paths cannot be unfolded.
    pub fn backwards<S: Words>(
        &self,
        space: &Space<S>,
        tables: &Tables,
    ) -> Option<Arc<dyn Unfold<S>>> {
        let suits = self.are_closed_over && !self.has_conditional_steps && tables.is_exact();
        let locator = tables.layout.locator().filter(|_| suits)?;
        let undoing: Vec<_> = tables.model.operators.iter().map(Operator::inverse).collect();
        Some(self.alone(space, tables, locator, &undoing))
    }

    fn alone<S: Words>(
        &self,
        space: &Space<S>,
        tables: &Tables,
        locator: &Locator,
        exact: &[Operator],
    ) -> Arc<dyn Unfold<S>> {
        match locator.places.len().div_ceil(64) {
            ..=2 => Walker::<S, 2>::new(self, space, tables, locator, exact).into_problem(),
            3..=6 => Walker::<S, 6>::new(self, space, tables, locator, exact).into_problem(),
            _ => Walker::<S, 64>::new(self, space, tables, locator, exact).into_problem(),
        }
    }
}
