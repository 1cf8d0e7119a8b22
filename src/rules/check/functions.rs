//! The built-in functions.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use super::directions::across;
use super::families::Thing;
use super::value::{Extent, Tree, Value};
use super::{Checked, Checker};
use crate::grid::{Topology, Turn};
use crate::rules::syntax::Span;
use crate::rules::{
    Arithmetic, Cases, Condition, DirectionSet, NumberExpr, Part, RegionExpr, SetOp, Traits,
};

pub(super) struct Function {
    pub name: &'static str,
    pub parameters: &'static str,
    pub arity: RangeInclusive<usize>,
    build: fn(&mut Given) -> Checked<Tree>,
}

impl Function {
    const fn new(
        name: &'static str,
        parameters: &'static str,
        arity: RangeInclusive<usize>,
        build: fn(&mut Given) -> Checked<Tree>,
    ) -> Self {
        Self { name, parameters, arity, build }
    }
}

pub(super) static FUNCTIONS: [Function; 23] = [
    Function::new("any", "REGION", 1..=1, |given| {
        Ok(Tree::Condition(Condition::Any(*given.region()?)))
    }),
    Function::new("none", "REGION", 1..=1, |given| {
        Ok(Tree::Condition(Condition::Not(Box::new(Condition::Any(*given.region()?)))))
    }),
    Function::new("count", "REGION", 1..=1, |given| {
        Ok(Tree::Number(NumberExpr::Count(*given.region()?)))
    }),
    Function::new("distinct", "REGION", 1..=1, |given| {
        Ok(Tree::Condition(Condition::Distinct(*given.region()?)))
    }),
    Function::new("connected", "REGION", 1..=1, |given| {
        let whole = given.region()?;
        given.extent = given.checker.repeated(given.extent, 3, given.span)?;
        let from = Box::new(RegionExpr::First(whole.clone()));
        let reached = Box::new(RegionExpr::Flood { from, through: whole.clone() });
        let rest = RegionExpr::Combine(SetOp::Difference, whole, reached);
        Ok(Tree::Condition(Condition::Not(Box::new(Condition::Any(rest)))))
    }),
    Function::new("clue", "UNIT", 1..=1, |given| {
        let unit = given.next();
        given.checker.clue(unit).map(Tree::Number)
    }),
    Function::new("runs", "REGION", 1..=1, |given| Err(given.checker.misused_runs(given.span))),
    Function::new("row", "REGION", 1..=1, |given| {
        Ok(Tree::Number(NumberExpr::Row(*given.region()?)))
    }),
    Function::new("col", "REGION", 1..=1, |given| {
        Ok(Tree::Number(NumberExpr::Col(*given.region()?)))
    }),
    Function::new("value", "REGION, FAMILY", 1..=2, |given| {
        let cases = given.members("has a value", |of| of.value.map(NumberExpr::Literal))?;
        Ok(Tree::Number(NumberExpr::Cases(cases)))
    }),
    Function::new("min", "NUMBER, NUMBER", 2..=2, |given| given.arithmetic(Arithmetic::Min)),
    Function::new("max", "NUMBER, NUMBER", 2..=2, |given| given.arithmetic(Arithmetic::Max)),
    Function::new("near", "REGION, DIRECTIONS, DISTANCE", 1..=3, |given| {
        let (of, along, steps) = (given.region()?, given.spread()?, given.distance()?);
        Ok(Tree::Region(across(along, |along| match &steps {
            Some(steps) => RegionExpr::Far(of.clone(), along, steps.clone()),
            None => RegionExpr::Near(of.clone(), along),
        })))
    }),
    Function::new("flood", "FROM, THROUGH", 2..=2, |given| {
        Ok(Tree::Region(RegionExpr::Flood { from: given.region()?, through: given.region()? }))
    }),
    Function::new("ray", "FROM, THROUGH, DIRECTIONS", 3..=3, |given| {
        let (from, through) = (given.region()?, given.region()?);
        let ray = |along| RegionExpr::Ray { from: from.clone(), through: through.clone(), along };
        Ok(Tree::Region(across(given.spread()?, ray)))
    }),
    Function::new("group", "REGION", 1..=1, |given| {
        Ok(Tree::Region(RegionExpr::Group(given.region()?)))
    }),
    Function::new("edge", "DIRECTIONS", 1..=1, |given| {
        Ok(Tree::Region(across(given.spread()?, RegionExpr::Edge)))
    }),
    Function::new("start", "REGION", 1..=1, |given| {
        Ok(Tree::Region(RegionExpr::Start(given.unbound_region()?)))
    }),
    Function::new("first", "REGION", 1..=1, |given| {
        Ok(Tree::Region(RegionExpr::First(given.region()?)))
    }),
    Function::new("facing", "REGION, FAMILY", 1..=2, |given| {
        let cases = given.members("faces a direction", |of| of.facing)?;
        Ok(Tree::Directions(DirectionSet::when(cases)))
    }),
    Function::new("opposite", "DIRECTIONS", 1..=1, |given| given.turned(Turn::HALF)),
    Function::new("clockwise", "DIRECTIONS", 1..=1, |given| given.turned(given.next_side())),
    Function::new("anticlockwise", "DIRECTIONS", 1..=1, |given| {
        given.turned(given.next_side().reversed())
    }),
];

pub(super) fn function(name: &str) -> Option<&'static Function> {
    FUNCTIONS.iter().find(|function| function.name == name)
}

impl Checker<'_> {
    pub(super) fn apply(
        &mut self,
        of: &Function,
        values: Vec<Value>,
        span: Span,
    ) -> Checked<Value> {
        let extent = Extent::over(values.iter().map(|value| value.extent));
        let mut given = Given { checker: self, values: values.into(), extent, span };
        let (tree, extent) = ((of.build)(&mut given)?, given.extent);
        self.node(tree, extent, span)
    }
}

/// The arguments of a built-in function, as many as it takes, to be read in order.
struct Given<'c, 'a> {
    checker: &'c mut Checker<'a>,
    values: VecDeque<Value>,
    /// Of the whole call.
    extent: Extent,
    span: Span,
}

impl Given<'_, '_> {
    fn next(&mut self) -> Value {
        self.values.pop_front().expect("the arity was checked")
    }

    fn region(&mut self) -> Checked<Box<RegionExpr>> {
        let value = self.next();
        self.checker.as_region(value).map(Box::new)
    }

    fn number(&mut self) -> Checked<Box<NumberExpr>> {
        let value = self.next();
        self.checker.as_number(value).map(Box::new)
    }

    fn arithmetic(&mut self, operator: Arithmetic) -> Checked<Tree> {
        Ok(Tree::Number(NumberExpr::Arithmetic(operator, self.number()?, self.number()?)))
    }

    fn distance(&mut self) -> Checked<Option<Box<NumberExpr>>> {
        let Some(span) = self.values.front().map(|value| value.span) else { return Ok(None) };
        let steps = self.number()?;
        self.checker.check_faultless(Part::Number(&steps), span, "a distance")?;
        Ok(Some(steps))
    }

    fn unbound_region(&mut self) -> Checked<Box<RegionExpr>> {
        let (span, region) = (self.values[0].span, self.region()?);
        let mut is_bound = false;
        Part::Region(&region).free_uses(&mut |part, slot| {
            is_bound |=
                !(matches!(part, Part::Number(NumberExpr::Binding(..))) && slot.is_of_quantifier());
        });
        if is_bound {
            return Err(self
                .checker
                .error(span, "the region of `start` may hold no binding")
                .with_help("use the binding outside, as in `x & start(R)`"));
        }
        Ok(region)
    }

    /// `sides`, where the argument is left out.
    fn directions(&mut self) -> Checked<DirectionSet> {
        match self.values.pop_front() {
            Some(value) => self.checker.as_directions(value),
            None => Ok(self.checker.sides()),
        }
    }

    /// Directions for [`across`], which writes the call out for each that depends on the state.
    fn spread(&mut self) -> Checked<DirectionSet> {
        let along = self.directions()?;
        self.extent = self.checker.repeated(self.extent, along.copies(), self.span)?;
        Ok(along)
    }

    fn next_side(&self) -> Turn {
        if self.checker.rules.topology == Topology::Hex { Turn::SIXTH } else { Turn::QUARTER }
    }

    fn turned(&mut self, turn: Turn) -> Checked<Tree> {
        Ok(Tree::Directions(self.directions()?.turned(turn)))
    }

    /// For each member of the family that `has` something: that the region shows it, and that thing.
    fn members<T>(&mut self, verb: &str, has: fn(Traits) -> Option<T>) -> Checked<Cases<T>> {
        let (region, family) = (self.region()?, self.values.pop_front());
        let named = family.as_ref().map(|family| family.span);
        let Some(things) = self.checker.family_or_pieces(family, self.span)? else {
            return Ok(Vec::new());
        };
        let checker = &mut *self.checker;
        let own = |thing: Thing| Some((thing, has(checker.traits(thing))?));
        let mut members: Vec<_> = things.into_iter().filter_map(own).collect();
        members.sort_by_key(|&(thing, _)| match thing {
            Thing::Piece(kind) => (0, kind.index()),
            Thing::Mark(mark) => (1, mark.0),
            Thing::Counter(counter) => (2, counter.0),
        });
        if members.is_empty() {
            let cause = match named {
                Some(span) => format!("nothing in `{}` {verb}", checker.text(span)),
                None => format!("no piece above this line {verb}"),
            };
            return Err(checker.error(named.unwrap_or(self.span), cause).with_help(
                "a family has values, and faces if its glyphs end in `facing`; to read a family \
                 of marks, name it: `value(R, FAMILY)`",
            ));
        }
        self.extent = checker.repeated(self.extent, members.len(), self.span)?;
        let shows = |thing: Thing| match (thing, &*region) {
            (Thing::Piece(kind), &RegionExpr::Binding(slot)) if checker.slots.holds_piece(slot) => {
                Condition::Held(slot, kind)
            }
            _ => Condition::Any(RegionExpr::Combine(
                SetOp::Intersection,
                region.clone(),
                Box::new(thing.region()),
            )),
        };
        Ok(members.into_iter().map(|(thing, own)| (shows(thing), own)).collect())
    }
}
