//! Bindings, what they range over, and the quantifiers that make them.

use std::rc::Rc;

use super::directions::not;
use super::movements::freedom;
use super::scope::Symbol;
use super::value::{Extent, Tree, Value};
use super::{Checked, Checker};
use crate::grid::Directions;
use crate::hash::{Map, Set};
use crate::rules::syntax::{self, Expr, Formula, Quantifier, Span};
use crate::rules::{
    Choices, Condition, DirectionSet, DirectionsExpr, NumberExpr, Part, Quantified, RegionExpr,
    SetOp, Slot, Step,
};

const PARTS: [&str; 3] = ["cells", "groups", "kinds"];

/// The bindings made so far.
#[derive(Default)]
pub(super) struct Slots {
    in_block: usize,
    quantifiers: usize,
    /// The directions that each may hold.
    directions: Map<Slot, Directions>,
    /// Those that keep the piece that their cells held.
    with_piece: Set<Slot>,
    /// Those of quantifiers over units, each with whether its clue is read.
    pub units: Map<Slot, bool>,
}

impl Slots {
    pub fn add(&mut self) -> Slot {
        self.in_block += 1;
        Slot(self.in_block - 1)
    }

    pub fn add_directions(&mut self, possible: Directions) -> Slot {
        let slot = self.add();
        self.directions.insert(slot, possible);
        slot
    }

    pub fn add_with_piece(&mut self) -> Slot {
        let slot = self.add();
        self.with_piece.insert(slot);
        slot
    }

    pub fn holds_piece(&self, slot: Slot) -> bool {
        self.with_piece.contains(&slot)
    }

    /// Every direction that an expression may have in play.
    pub fn possible(&self, directions: &DirectionsExpr) -> Directions {
        directions.given(|slot| self.directions[&slot])
    }

    /// Begins afresh for the next block, and says how many bindings this one made.
    pub fn end_block(&mut self) -> usize {
        std::mem::replace(self, Self { quantifiers: self.quantifiers, ..Self::default() }).in_block
    }
}

/// The values of a binding, as they were written.
pub(super) enum Offer {
    Directions(DirectionSet),
    Other(Choices),
}

/// A quantifier's binding.
struct Variable {
    slot: Slot,
    over: Choices,
    /// Which of those values are meant, where they are directions that depend on the state.
    filter: Option<Condition>,
    extent: Extent,
}

impl Variable {
    fn quantifying<T>(
        self,
        body: impl FnOnce(Option<Condition>) -> T,
        span: Span,
    ) -> Box<Quantified<T>> {
        let Self { slot, over, filter, .. } = self;
        Box::new(Quantified { slot, over, body: body(filter), origin: span.origin() })
    }
}

impl<'a> Checker<'a> {
    /// `others` are the words that could have stood in place of directions.
    fn offer(
        &mut self,
        choices: &syntax::Choices<'a>,
        others: &[&str],
    ) -> Checked<(Offer, Extent)> {
        let (expr, parts): (_, fn(_) -> _) = match choices {
            syntax::Choices::Directions(expr) => return self.offered_directions(expr, others),
            syntax::Choices::Numbers(range) => {
                return Ok((Offer::Other(Choices::Numbers(self.range(range)?)), Extent::LEAF));
            }
            syntax::Choices::Cells(region) => (region, Choices::Cells),
            syntax::Choices::Groups(region) => (region, Choices::Groups),
            syntax::Choices::Kinds(region) => (region, Choices::Kinds),
        };
        let value = self.value(expr)?;
        let extent = value.extent;
        Ok((Offer::Other(parts(self.as_region(value)?)), extent))
    }

    /// Anything but directions is likely a slip for one of the `others`.
    fn offered_directions(&mut self, expr: &Expr<'a>, others: &[&str]) -> Checked<(Offer, Extent)> {
        let help = match others.contains(&"cells") {
            true => "write `cells(R)`, `groups(R)`, `kinds(R)`, `rows`, directions or a range",
            false => {
                "pick from directions, a range, `groups(R)` or `kinds(R)`; `[x:R]` picks a cell"
            }
        };
        if let Some(units) = self.units(expr)? {
            return match others.contains(&"cells") {
                true => Ok((Offer::Other(Choices::Units(units)), Extent::LEAF)),
                false => Err(self
                    .error(expr.span, "the player cannot pick a row, a column, a block or a zone")
                    .with_help(
                        "pick a cell with `[c:board]`; `ray(c, board, left | right)` is its row",
                    )),
            };
        }
        if let Formula::Call(name, ref given) = expr.item
            && self.usage(name).is_none()
        {
            if let Some(freedom) = freedom(name.text) {
                let choices =
                    self.placements((name, freedom), given, !others.contains(&"cells"))?;
                return Ok((Offer::Other(choices), Extent::LEAF));
            }
            let error = self.no_such("kind of choice", name, others);
            return Err(if name.text == "cells" { error.with_help(help) } else { error });
        }
        let value = self.value(expr)?;
        let extent = value.extent;
        let set = self.as_directions(value).map_err(|error| error.with_help(help))?;
        Ok((Offer::Directions(set), extent))
    }

    /// The binding of a `pick` or a `for`, which is left in scope. May add a step to go before.
    pub(super) fn binder(
        &mut self,
        binder: &syntax::Binder<'a>,
        is_pick: bool,
        span: Span,
        steps: &mut Vec<Step>,
    ) -> Checked<(Slot, Choices)> {
        let others = if is_pick { &["groups", "kinds", "placements"] } else { &PARTS };
        let choices = match self.offer(&binder.choices, others)?.0 {
            Offer::Directions(set) => Choices::Directions(self.settled(set, span, steps)),
            Offer::Other(choices) => choices,
        };
        let slot = match &choices {
            Choices::Directions(among) => self.slots.add_directions(self.slots.possible(among)),
            Choices::Groups(_) | Choices::Kinds(_) if is_pick => self.slots.add_with_piece(),
            _ => self.slots.add(),
        };
        let symbol = match self.slots.holds_piece(slot) {
            true => Symbol::Cells(slot),
            false => bound(slot, &choices, binder.name.span),
        };
        self.bind(binder.name, symbol).map(|()| (slot, choices))
    }

    pub(super) fn quantified(
        &mut self,
        syntax: &syntax::Quantified<'a>,
        span: Span,
    ) -> Checked<Value> {
        let outer = self.scope.locals.len();
        let mut variable = self.variable(syntax)?;
        let body = self.value(&syntax.body)?;
        if let Choices::Units(units) = &mut variable.over {
            units.need_clue = self.slots.units[&variable.slot];
        }
        self.scope.locals.truncate(outer);
        self.quantify(syntax.quantifier, *variable, body, span)
    }

    fn variable(&mut self, syntax: &syntax::Quantified<'a>) -> Checked<Box<Variable>> {
        let (name, choices) = (syntax.binder.name, &syntax.binder.choices);
        let (offer, extent) = self.offer(choices, &PARTS)?;
        if syntax.quantifier == Quantifier::Filter
            && matches!(offer, Offer::Directions(_) | Offer::Other(Choices::Numbers(_)))
        {
            return Err(self
                .error(name.span, "braces make a region, so they go through the parts of one")
                .with_help("write `cells(R)`, `groups(R)` or `kinds(R)` after `in`"));
        }
        let slot = Slot::of_quantifier(self.slots.quantifiers);
        self.slots.quantifiers += 1;
        if let Offer::Other(Choices::Units(_)) = offer {
            self.slots.units.insert(slot, false);
        }
        let mut variable =
            Variable { slot, over: Choices::Cells(RegionExpr::Board), filter: None, extent };
        variable.over = match offer {
            Offer::Other(choices) => choices,
            Offer::Directions(set) => {
                let possible = self.possible(&set);
                self.slots.directions.insert(slot, possible);
                if set.constant().is_none() {
                    variable.extent = self.repeated(extent, 8, name.span)?;
                    let own = DirectionSet::sure(DirectionsExpr::bound(slot));
                    let others = self.combine(SetOp::Difference, &own, &set);
                    variable.filter = Some(self.are_same(&others, &DirectionSet::default()));
                }
                Choices::Directions(DirectionsExpr::fixed(possible))
            }
        };
        self.bind(name, bound(slot, &variable.over, name.span))?;
        Ok(Box::new(variable))
    }

    fn quantify(
        &mut self,
        quantifier: Quantifier,
        variable: Variable,
        body: Value,
        span: Span,
    ) -> Checked<Value> {
        let (inner, slot) = (body.span, variable.slot);
        let extent = Extent::over([Extent::over([variable.extent, body.extent])]);
        let some = |variable: Variable, test| {
            let filtered = |filter| match filter {
                Some(filter) => Condition::And(Box::new(filter), Box::new(test)),
                None => test,
            };
            Condition::Some(variable.quantifying(filtered, span))
        };
        let tree = match quantifier {
            Quantifier::Some => Tree::Condition(some(variable, self.as_condition(body)?)),
            Quantifier::All => Tree::Condition(not(some(variable, not(self.as_condition(body)?)))),
            Quantifier::Sum => {
                let term = self.as_number(body)?;
                let filtered = |filter| match filter {
                    Some(filter) => NumberExpr::Cases(vec![(filter, term)]),
                    None => term,
                };
                let sum = NumberExpr::Sum(variable.quantifying(filtered, span));
                self.check_faultless(Part::Number(&sum), span, "a sum")?;
                Tree::Number(sum)
            }
            Quantifier::Product => {
                let factor = self.as_number(body)?;
                let filtered = |filter| match filter {
                    Some(filter) => NumberExpr::Cases(vec![
                        (filter, factor),
                        (Condition::Constant(true), NumberExpr::Literal(1)),
                    ]),
                    None => factor,
                };
                let product = NumberExpr::Product(variable.quantifying(filtered, span));
                self.check_faultless(Part::Number(&product), span, "a factor")?;
                Tree::Number(product)
            }
            Quantifier::Union => {
                let part = self.as_region(body)?;
                let filtered = |filter| match filter {
                    Some(filter) => RegionExpr::Cases(vec![(filter, part)]),
                    None => part,
                };
                Tree::Region(RegionExpr::Union(variable.quantifying(filtered, span)))
            }
            Quantifier::Filter => {
                let test = self.as_condition(body)?;
                self.check_faultless(Part::Condition(&test), inner, "a number in a region")?;
                let part = RegionExpr::Cases(vec![(test, RegionExpr::Binding(slot))]);
                Tree::Region(RegionExpr::Union(variable.quantifying(|_| part, span)))
            }
        };
        self.node(tree, extent, span)
    }
}

/// What the name of a binding stands for, if it keeps no piece.
fn bound<'a>(slot: Slot, over: &Choices, span: Span) -> Symbol<'a> {
    let tree = match over {
        Choices::Directions(_) => return Symbol::Direction(slot),
        Choices::Numbers(values) => Tree::Number(NumberExpr::Binding(slot, *values)),
        _ => Tree::Region(RegionExpr::Binding(slot)),
    };
    Symbol::Local(Rc::new(Value { tree: Box::new(tree), extent: Extent::LEAF, span }), None)
}
