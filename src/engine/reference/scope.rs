//! The value of an expression.

use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::Fault;
use super::flood::flood;
use super::occupancy::{self, Occupancy};
use crate::engine::placement::Placer;
use crate::engine::{Setting, State, Unit};
use crate::error::Error;
use crate::grid::{CellId, CellList, Directions, Region};
use crate::rules::{
    Arithmetic, Cases, Choices, Condition, DirectionsExpr, Interval, Kind, KindSet, Located,
    MarkSet, NumberExpr, Pattern, Quantified, RegionExpr, Slot, Test, Write,
};

#[derive(Clone, Debug)]
pub(crate) enum Binding {
    Unbound,
    Cells { cells: Region, held: Load },
    Directions(Directions),
    Number(i64),
    Unit(Box<Unit>),
}

/// A piece, or none, with its tags.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Load {
    pub piece: Option<Kind>,
    pub tags: MarkSet,
}

/// The binding of a quantifier, and those of the quantifiers around it.
struct Variable<'a> {
    slot: Slot,
    value: &'a Binding,
    outer: Option<&'a Variable<'a>>,
}

/// Everything that an expression can see.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub setting: &'a Setting,
    pub state: &'a State,
    bindings: &'a [Binding],
    variables: Option<&'a Variable<'a>>,
    occupancy: Option<&'a Occupancy>,
}

impl<'a> Scope<'a> {
    pub fn unbound(setting: &'a Setting, state: &'a State) -> Self {
        Self::new(setting, state, &[])
    }

    pub fn new(setting: &'a Setting, state: &'a State, bindings: &'a [Binding]) -> Self {
        Self { setting, state, bindings, variables: None, occupancy: None }
    }

    /// Looks pieces up in an index of the state, in place of passing over the board.
    pub(super) fn indexed(self, occupancy: &'a Occupancy) -> Self {
        Self { occupancy: Some(occupancy), ..self }
    }

    /// The cells that hold one of `pieces`, where `None` is no piece.
    pub(super) fn holding(&self, pieces: impl IntoIterator<Item = Option<Kind>>) -> Region {
        match self.occupancy {
            Some(occupancy) => occupancy.cells(&self.setting.grid, pieces),
            None => occupancy::scan(&self.setting.grid, self.state, pieces),
        }
    }

    /// A condition that stands outside any move.
    pub fn judge(&self, condition: &Located<Condition>) -> Result<bool, Error> {
        let fail = |fault: Fault| fault.error(self.setting, &condition.origin, self.state);
        self.condition(&condition.item).map_err(fail)
    }

    /// A number that stands outside any move.
    pub fn measure(&self, number: &Located<NumberExpr>) -> Result<i64, Error> {
        let fail = |fault: Fault| fault.error(self.setting, &number.origin, self.state);
        self.number(&number.item).map_err(fail)
    }

    fn binding(&self, slot: Slot) -> &Binding {
        let mut variables = std::iter::successors(self.variables, |variable| variable.outer);
        variables.find(|of| of.slot == slot).map_or_else(|| &self.bindings[slot.0], |of| of.value)
    }

    pub fn directions(&self, directions: &DirectionsExpr) -> Directions {
        directions.given(|slot| match self.binding(slot) {
            Binding::Directions(directions) => *directions,
            _ => Directions::NONE,
        })
    }

    /// The piece on a cell, with its tags.
    pub fn load(&self, cell: CellId) -> Load {
        let tags = self.setting.vocabulary().tags.iter();
        let tags = tags.filter(|tag| self.state.marks[tag.0].contains(cell)).collect();
        Load { piece: self.state.piece(cell), tags }
    }

    /// A binding of some cells, which holds the piece on the first.
    pub fn bound_to(&self, cells: Region) -> Binding {
        Binding::Cells { held: cells.first().map(|at| self.load(at)).unwrap_or_default(), cells }
    }

    fn unit(&self, slot: Slot) -> &Unit {
        let Binding::Unit(unit) = self.binding(slot) else {
            unreachable!("the checker knows its type")
        };
        unit
    }

    /// Reads something with more bindings of quantifiers.
    pub fn given<R>(&self, bindings: &[(Slot, Binding)], read: &dyn Fn(&Scope) -> R) -> R {
        let [(slot, value), rest @ ..] = bindings else { return read(self) };
        let variable = Variable { slot: *slot, value, outer: self.variables };
        Scope { variables: Some(&variable), ..*self }.given(rest, read)
    }

    fn held(&self, slot: Slot) -> Load {
        match self.binding(slot) {
            Binding::Cells { held, .. } => *held,
            _ => Load::default(),
        }
    }

    /// What `write` puts on a cell. `None` if it names no member of its family.
    pub fn written(&self, write: &Write) -> Option<Load> {
        let new = |piece| Load { piece, tags: MarkSet::default() };
        match write {
            Write::Empty => Some(new(None)),
            Write::Piece(kind) => Some(new(Some(*kind))),
            Write::Held(slot) => Some(self.held(*slot)),
            Write::Changed(slot, piece) => {
                Some(Load { tags: self.held(*slot).tags, ..self.written(piece)? })
            }
            Write::Member(key, members) => self.selected(key, members).map(|&kind| new(Some(kind))),
        }
    }

    /// What is listed beside the value of an index.
    pub fn selected<'m, T>(&self, key: &NumberExpr, members: &'m [(i64, T)]) -> Option<&'m T> {
        let key = faultless(self.number(key));
        members.iter().find(|member| member.0 == key).map(|member| &member.1)
    }

    /// The values that a binding takes, in order. Groups that do not meet `meeting` are left out.
    pub fn values(&self, choices: &Choices, meeting: Option<&Region>) -> SmallVec<[Binding; 4]> {
        let (grid, state) = (&self.setting.grid, self.state);
        match choices {
            Choices::Directions(among) => {
                self.directions(among).iter().map(|to| Binding::Directions(to.into())).collect()
            }
            Choices::Numbers(range) => (range.0..=range.1).map(Binding::Number).collect(),
            Choices::Cells(of) => {
                self.region(of).iter().map(|cell| self.bound_to(grid.region([cell]))).collect()
            }
            Choices::Groups(of) => {
                let within = self.region(of);
                let groups = state.groups(grid, meeting.unwrap_or(&within)).into_iter();
                groups
                    .filter(|group| group.is_within(&within))
                    .map(|of| self.bound_to(of))
                    .collect()
            }
            Choices::Placements(regions, freedom) => {
                let [shape, room] = regions.each_ref().map(|of| self.region(of));
                let shape: CellList = shape.iter().collect();
                let laid = grid.placements(&shape, *freedom, |cell| room.contains(cell));
                laid.into_iter().map(|cells| self.bound_to(grid.region(cells))).collect()
            }
            Choices::Units(units) => {
                self.setting.units(units).map(|unit| Binding::Unit(Box::new(unit))).collect()
            }
            Choices::Members(kinds) => {
                kinds.iter().map(|of| Binding::Number(of.0.into())).collect()
            }
            Choices::Kinds(of) => {
                let within = self.region(of);
                let present: KindSet = within.iter().filter_map(|at| state.piece(at)).collect();
                present
                    .iter()
                    .map(|kind| self.bound_to(self.holding([Some(kind)]) & &within))
                    .collect()
            }
        }
    }

    /// Reads a quantifier's body with its binding at one value.
    pub(super) fn with<T, R>(
        &self,
        each: &Quantified<T>,
        value: &Binding,
        read: fn(&Scope, &T) -> R,
    ) -> R {
        let variable = Variable { slot: each.slot, value, outer: self.variables };
        read(&Scope { variables: Some(&variable), ..*self }, &each.body)
    }

    /// The first value for which the body of `some` holds.
    pub fn witness(&self, each: &Quantified<Condition>) -> Result<Option<Binding>, Fault> {
        for value in self.values(&each.over, None) {
            if self.with(each, &value, |scope, body| scope.condition(body))? {
                return Ok(Some(value));
            }
        }
        Ok(None)
    }

    fn case<'c, T>(&self, cases: &'c Cases<T>) -> Result<Option<&'c T>, Fault> {
        for (condition, value) in cases {
            if self.condition(condition)? {
                return Ok(Some(value));
            }
        }
        Ok(None)
    }

    fn matches(&self, pattern: &Pattern) -> Region {
        let (grid, tests) = (&self.setting.grid, self.tests(pattern));
        let (mut covered, along) = (grid.region([]), self.directions(&pattern.along));
        let mut placer = Placer::new(grid, &pattern.stencil, |term, at| tests.accepts(term, at));
        let _ = placer.all(along, &mut |cover| {
            let plain =
                cover.iter().filter(|at| matches!(pattern.terms[at.term].test, Test::In(_)));
            plain.for_each(|at| covered.set(at.cell, true));
            ControlFlow::<()>::Continue(())
        });
        covered
    }

    fn is_formed(&self) -> bool {
        self.setting.grid.cells().iter().any(|first| self.missing_parts(first).next().is_none())
    }

    /// The parts of the level's shape that are not there, if its first is on a cell.
    pub(super) fn missing_parts(&self, first: CellId) -> impl Iterator {
        let state = self.state;
        self.setting.shape_at(first).filter(move |part| {
            !part.is_some_and(|(cell, wanted)| {
                wanted.kind.is_none_or(|kind| state.piece(cell) == Some(kind))
                    && wanted.marks.iter().all(|mark| state.marks[mark.0].contains(cell))
            })
        })
    }

    fn cells_where(&self, holds: impl Fn(CellId) -> bool) -> Region {
        self.setting.grid.cells().filter(holds)
    }

    pub fn region(&self, region: &RegionExpr) -> Region {
        let (grid, state) = (&self.setting.grid, self.state);
        match region {
            RegionExpr::Kinds(kinds) => self.holding(kinds.iter().map(Some)),
            RegionExpr::Mark(mark) => state.marks[mark.0].clone(),
            RegionExpr::Binding(slot) => match self.binding(*slot) {
                Binding::Cells { cells, .. } => cells.clone(),
                Binding::Unit(unit) => unit.cells.clone(),
                _ => grid.region([]),
            },
            RegionExpr::Empty => self.holding([None]),
            RegionExpr::Board => grid.cells().clone(),
            RegionExpr::Placed => self.cells_where(|cell| {
                self.setting.goal_picture.as_ref().is_some_and(|goal| {
                    let (wanted, found) = (goal.tile(cell), state.tile(cell));
                    (wanted.kind, wanted.marks) == (found.kind, found.marks)
                })
            }),
            RegionExpr::Combine(operator, a, b) => {
                self.region(a).combine(&self.region(b), |a, b| operator.apply(a, b))
            }
            RegionExpr::Near(from, along) => {
                let (from, along) = (self.region(from), self.directions(along));
                let steps = |cell| along.iter().filter_map(move |to| grid.step(cell, to));
                grid.region(from.iter().flat_map(steps))
            }
            RegionExpr::Flood { from, through } => {
                flood(grid, self.region(from), &self.region(through))
            }
            RegionExpr::Ray { from, through, along } => {
                let (from, through) = (self.region(from), self.region(through));
                self.directions(along).iter().fold(from.clone(), |all, direction| {
                    let ray =
                        grid.spread(from.clone(), direction.into(), |_, to| through.contains(to));
                    all.combine(&ray, |a, b| a | b)
                })
            }
            RegionExpr::Group(of) => {
                let groups = state.groups(grid, &self.region(of));
                groups.iter().fold(grid.region([]), |all, group| all.combine(group, |a, b| a | b))
            }
            RegionExpr::Edge(along) => {
                let along = self.directions(along);
                self.cells_where(|cell| along.iter().any(|to| grid.step(cell, to).is_none()))
            }
            RegionExpr::Start(of) => {
                Scope { state: &self.setting.start, occupancy: None, ..*self }.region(of)
            }
            RegionExpr::Far(of, along, steps) => {
                grid.far(&self.region(of), self.directions(along), faultless(self.number(steps)))
            }
            RegionExpr::First(of) => grid.region(self.region(of).first()),
            RegionExpr::Matches(pattern) => self.matches(pattern),
            RegionExpr::Cases(cases) => {
                faultless(self.case(cases)).map_or_else(|| grid.region([]), |of| self.region(of))
            }
            RegionExpr::Union(each) => {
                self.values(&each.over, None).iter().fold(grid.region([]), |all, value| {
                    all | &self.with(each, value, |scope, body| scope.region(body))
                })
            }
        }
    }

    pub fn number(&self, number: &NumberExpr) -> Result<i64, Fault> {
        let first_cell = |of| self.region(of).first().map(|cell| self.setting.grid.cell(cell));
        Ok(match number {
            NumberExpr::Literal(value) => *value,
            NumberExpr::Counter(counter) => self.state.counters[counter.0],
            NumberExpr::Arithmetic(operator, a, b) => {
                let (a, b) = (self.number(a)?, self.number(b)?);
                let divides = matches!(operator, Arithmetic::Divide | Arithmetic::Remainder);
                let fault = if divides && b == 0 { Fault::DividesByZero } else { Fault::Overflow };
                operator.apply(a, b).ok_or(fault)?
            }
            NumberExpr::Count(of) => self.region(of).len() as i64,
            NumberExpr::Row(of) => first_cell(of).map_or(0, |cell| cell.row as i64),
            NumberExpr::Col(of) => first_cell(of).map_or(0, |cell| cell.col as i64),
            NumberExpr::Binding(slot, _) => match self.binding(*slot) {
                Binding::Number(value) => *value,
                _ => 0,
            },
            NumberExpr::Cases(cases) => self.case(cases)?.map_or(Ok(0), |of| self.number(of))?,
            NumberExpr::Clue(slot) => self.unit(*slot).total(),
            NumberExpr::Sum(each) => {
                let term = |value| self.with(each, &value, |scope, body| scope.number(body));
                self.values(&each.over, None).into_iter().map(term).sum::<Result<_, _>>()?
            }
            NumberExpr::Product(each) => {
                let Interval(least, most) = Interval::PRODUCTS;
                self.values(&each.over, None).into_iter().try_fold(1, |product: i64, value| {
                    let factor = self.with(each, &value, |scope, body| scope.number(body))?;
                    Ok(product.saturating_mul(factor).clamp(least, most))
                })?
            }
        })
    }

    pub fn condition(&self, condition: &Condition) -> Result<bool, Fault> {
        Ok(match condition {
            Condition::Any(of) => !self.region(of).is_empty(),
            Condition::Compare(comparison, a, b) => {
                comparison.holds(self.number(a)?, self.number(b)?)
            }
            Condition::Not(inner) => !self.condition(inner)?,
            Condition::And(a, b) => self.condition(a)? && self.condition(b)?,
            Condition::Or(a, b) => self.condition(a)? || self.condition(b)?,
            Condition::Constant(holds) => *holds,
            Condition::Same(a, b) => self.directions(a) == self.directions(b),
            Condition::Held(slot, kind) => self.held(*slot).piece == Some(*kind),
            Condition::Some(each) => self.witness(each)?.is_some(),
            Condition::Formed => self.is_formed(),
            Condition::Distinct(of) => {
                let region = self.region(of);
                let pieces = || region.iter().filter_map(|cell| self.state.piece(cell));
                pieces().collect::<KindSet>().iter().count() == pieces().count()
            }
            Condition::Runs(of, slot) => {
                let unit = self.unit(*slot);
                unit.runs(&self.setting.grid, &self.region(of)) == unit.numbers()
            }
        })
    }

    /// Reads a pattern's left side.
    pub(super) fn tests(&self, pattern: &Pattern) -> Tests {
        let read = |test: &Test| match test {
            Test::Anything => (self.setting.grid.region([]), false),
            Test::In(region) | Test::Run(region) => (self.region(region), true),
            Test::NotIn(region) => (self.region(region), false),
        };
        Tests(pattern.terms.iter().map(|term| read(&term.test)).collect())
    }
}

pub(super) fn faultless<T>(value: Result<T, Fault>) -> T {
    value.expect("the checker refuses what may fault here")
}

/// For each term of a pattern, a region and whether the term wants to be in it.
pub(super) struct Tests(SmallVec<[(Region, bool); 4]>);

impl Tests {
    /// Whether a term accepts a cell, or off as `None`.
    #[inline]
    pub fn accepts(&self, term: usize, cell: Option<CellId>) -> bool {
        let (region, wanted) = &self.0[term];
        cell.is_some_and(|cell| region.contains(cell)) == *wanted
    }

    /// The region that a term names.
    pub fn cells(&self, term: usize) -> &Region {
        &self.0[term].0
    }
}
