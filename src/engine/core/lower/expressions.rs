//! Regions, numbers, conditions and directions.

use std::sync::Arc;

use super::Lowering;
use crate::engine::Unit;
use crate::engine::core::{Cases, Cells, Condition, Field, Number, Symbol, Symbols};
use crate::engine::reference::{Binding, Scope};
use crate::grid::{CellId, CellList, Direction, Directions, Freedom, Region};
use crate::rules::{self, Arithmetic, Choices, DirectionsExpr, MarkId, NumberExpr, Picked};
use crate::rules::{Comparison, Quantified, RegionExpr, SetOp, Slot, balanced};

/// One value of the binding of a quantifier or a `for`.
#[derive(Clone)]
pub(super) enum Substitute {
    Cells(Cells),
    Direction(Direction),
    Number(i64),
    Unit(Arc<Unit>),
}

impl Substitute {
    pub fn into_cells(self) -> Cells {
        match self {
            Self::Cells(cells) => cells,
            Self::Unit(unit) => Cells::fixed(unit.cells.clone()),
            Self::Direction(_) | Self::Number(_) => unreachable!("the checker knows its type"),
        }
    }
}

fn marked(mark: MarkId) -> Cells {
    Cells::Holding(Field::of_mark(mark), Symbol::MARKED.into())
}

pub(super) fn not(condition: Condition) -> Condition {
    Condition::Not(Box::new(condition))
}

fn none(cells: Cells) -> Condition {
    not(Condition::Any(cells))
}

fn compare(comparison: Comparison, cells: Cells, count: i64) -> Condition {
    Condition::Compare(comparison, Number::Count(cells), Number::Constant(count))
}

pub(super) fn and(a: Condition, b: Condition) -> Condition {
    match a {
        Condition::Constant(true) => b,
        a => Condition::And(Box::new(a), Box::new(b)),
    }
}

fn any_of(conditions: Vec<Condition>) -> Condition {
    let or = |a, b| Condition::Or(Box::new(a), Box::new(b));
    balanced(conditions, or).unwrap_or(Condition::Constant(false))
}

impl Lowering<'_> {
    pub(super) fn nothing(&self) -> Cells {
        Cells::fixed(self.setting.grid.region([]))
    }

    pub(super) fn combine(&self, operator: SetOp, a: Cells, b: Cells) -> Cells {
        Cells::combine(&self.setting.grid, operator, a, b)
    }

    pub(super) fn both(&self, a: Cells, b: Cells) -> Cells {
        self.combine(SetOp::Intersection, a, b)
    }

    pub(super) fn union(&self, sets: Vec<Cells>) -> Cells {
        balanced(sets, |a, b| self.combine(SetOp::Union, a, b)).unwrap_or_else(|| self.nothing())
    }

    pub(super) fn along(&self, along: &DirectionsExpr) -> DirectionsExpr {
        let mut lowered = DirectionsExpr::fixed(along.fixed);
        for &Picked { slot, turn } in &along.picked {
            match self.substitutes.get(&slot) {
                Some(Substitute::Direction(direction)) => {
                    lowered = lowered.with(direction.turned(turn))
                }
                _ => lowered.picked.push(Picked { slot: self.slot(slot), turn }),
            }
        }
        lowered
    }

    /// Each value that a binding may have in this level, in order, and when it does.
    pub(super) fn values(&mut self, choices: &Choices) -> Cases<Substitute> {
        match choices {
            Choices::Directions(among) => {
                let among = self.along(among);
                let possible = if among.picked.is_empty() { among.fixed } else { Directions::ALL };
                let has = |to| match among.fixed.contains(to) {
                    true => Condition::Constant(true),
                    false => Condition::Same(among.with(to), among.clone()),
                };
                possible.iter().map(|to| (has(to), Substitute::Direction(to))).collect()
            }
            Choices::Numbers(range) => (range.0..=range.1)
                .map(|n| (Condition::Constant(true), Substitute::Number(n)))
                .collect(),
            Choices::Cells(region) => {
                let within = self.cells(region);
                self.cells_among(&within)
            }
            Choices::Placements(regions, freedom) => {
                let room = self.cells(&regions[1]);
                self.placements(&regions[0], *freedom, &room)
            }
            Choices::Units(units) => {
                let offer = |unit| (Condition::Constant(true), Substitute::Unit(Arc::new(unit)));
                self.setting.units(units).map(offer).collect()
            }
            Choices::Members(_) => unreachable!("only a pick offers members"),
            Choices::Groups(region) => {
                let within = self.cells(region);
                let firsts = self.cells_among(&within);
                let group = |(is_within, first): (Condition, Substitute)| {
                    let first = first.into_cells();
                    let group = Cells::Group(Box::new(first.clone()));
                    let is_first = self.both(first, Cells::First(Box::new(group.clone())));
                    let is_whole =
                        none(self.combine(SetOp::Difference, group.clone(), within.clone()));
                    (
                        and(is_within, and(Condition::Any(is_first), is_whole)),
                        Substitute::Cells(group),
                    )
                };
                firsts.into_iter().map(group).collect()
            }
            Choices::Kinds(region) => {
                let (within, kinds) = (self.cells(region), self.setting.vocabulary().kinds());
                let symbols: Symbols = kinds.map(Some).map(Symbol::of_piece).collect();
                let kind = |symbol: Symbol| {
                    let cells =
                        self.both(Cells::Holding(Field::PIECES, symbol.into()), within.clone());
                    (Condition::Any(cells.clone()), Substitute::Cells(cells))
                };
                (symbols & within.possible_pieces()).iter().map(kind).collect()
            }
        }
    }

    /// A region that is a `start`, and so the same in every state.
    fn at_start(&self, region: &RegionExpr) -> Region {
        let numbers = self.substitutes.iter().filter_map(|(&slot, value)| match value {
            Substitute::Number(number) => Some((slot, Binding::Number(*number))),
            _ => None,
        });
        let scope = Scope::unbound(self.setting, &self.setting.start);
        scope.given(&numbers.collect::<Vec<_>>(), &|scope| scope.region(region))
    }

    pub(super) fn placements(
        &self,
        shape: &RegionExpr,
        freedom: Freedom,
        room: &Cells,
    ) -> Cases<Substitute> {
        let (grid, shape) = (&self.setting.grid, self.at_start(shape).iter().collect::<CellList>());
        let may_fit = |cell| !matches!(room, Cells::Fixed(room) if !room.contains(cell));
        let offer = |cells| {
            let cells = Cells::fixed(grid.region(cells));
            (
                none(self.combine(SetOp::Difference, cells.clone(), room.clone())),
                Substitute::Cells(cells),
            )
        };
        grid.placements(&shape, freedom, may_fit).into_iter().map(offer).collect()
    }

    pub(super) fn unit(&self, slot: Slot) -> Arc<Unit> {
        match &self.substitutes[&slot] {
            Substitute::Unit(unit) => unit.clone(),
            _ => unreachable!("the checker knows its type"),
        }
    }

    pub(super) fn cells_among(&mut self, within: &Cells) -> Cases<Substitute> {
        let grid = &self.setting.grid;
        if self.singletons.is_empty() {
            self.singletons =
                grid.cells().iter().map(|at| Cells::fixed(grid.region([at]))).collect();
        }
        let offer = |cell: &Cells| {
            let shared =
                Some(self.both(cell.clone(), within.clone())).filter(|of| !of.is_nothing())?;
            Some((Condition::Any(shared), Substitute::Cells(cell.clone())))
        };
        self.singletons.iter().filter_map(offer).collect()
    }

    /// A quantifier's body for each value of its binding, with when it has that value.
    fn written_out<T, L>(
        &mut self,
        each: &Quantified<T>,
        lower: fn(&mut Self, &T) -> L,
    ) -> Cases<L> {
        let (outer, mut all) = (self.substitutes.get(&each.slot).cloned(), Vec::new());
        for (is_offered, value) in self.values(&each.over) {
            self.substitutes.insert(each.slot, value);
            all.push((is_offered, lower(self, &each.body)));
        }
        self.substitutes.remove(&each.slot);
        self.substitutes.extend(outer.map(|outer| (each.slot, outer)));
        all
    }

    fn cases<T, L>(&mut self, cases: &rules::Cases<T>, lower: fn(&mut Self, &T) -> L) -> Cases<L> {
        cases.iter().map(|(test, value)| (self.condition(test), lower(self, value))).collect()
    }

    fn boxed(&mut self, region: &RegionExpr) -> Box<Cells> {
        Box::new(self.cells(region))
    }

    pub(super) fn cells(&mut self, region: &RegionExpr) -> Cells {
        match region {
            RegionExpr::Kinds(kinds) => Cells::Holding(
                Field::PIECES,
                kinds.iter().map(Some).map(Symbol::of_piece).collect(),
            ),
            RegionExpr::Mark(mark) => marked(*mark),
            RegionExpr::Binding(slot) => match self.substitutes.get(slot) {
                Some(value) => value.clone().into_cells(),
                None => Cells::Bound(self.slot(*slot)),
            },
            RegionExpr::Empty => Cells::Holding(Field::PIECES, Symbols::BLANK),
            RegionExpr::Board => self.board.clone(),
            RegionExpr::Placed => self.placed(),
            RegionExpr::Combine(operator, a, b) => {
                let (a, b) = (self.cells(a), self.cells(b));
                self.combine(*operator, a, b)
            }
            RegionExpr::Near(of, along) => Cells::Near(self.boxed(of), self.along(along)),
            RegionExpr::Far(of, along, steps) => {
                Cells::Far(self.boxed(of), self.along(along), Box::new(self.number(steps)))
            }
            RegionExpr::Flood { from, through } => {
                Cells::Flood { from: self.boxed(from), through: self.boxed(through) }
            }
            RegionExpr::Ray { from, through, along } => Cells::Ray {
                from: self.boxed(from),
                through: self.boxed(through),
                along: self.along(along),
            },
            RegionExpr::Group(of) => Cells::Group(self.boxed(of)),
            RegionExpr::Edge(along) => Cells::Edge(self.along(along)),
            RegionExpr::Start(_) => Cells::fixed(self.at_start(region)),
            RegionExpr::First(of) => Cells::First(self.boxed(of)),
            RegionExpr::Matches(pattern) => Cells::Matches(Box::new(self.left_side(pattern))),
            RegionExpr::Cases(cases) => Cells::Cases(self.cases(cases, Self::cells)),
            RegionExpr::Union(each) => self.united(each),
        }
    }

    fn united(&mut self, each: &Quantified<RegionExpr>) -> Cells {
        let part = |case: (Condition, Cells)| match case {
            (Condition::Constant(true), cells) => cells,
            case => Cells::Cases(vec![case]),
        };
        let parts = self.written_out(each, Self::cells).into_iter().map(part).collect();
        self.union(parts)
    }

    /// The cells with the goal picture's piece, less those on which some mark differs.
    fn placed(&self) -> Cells {
        let Some((goal, picture)) = self.setting.goal_picture.as_ref().zip(self.picture.clone())
        else {
            return self.nothing();
        };
        goal.marks.iter().enumerate().fold(Cells::Pictured(picture), |placed, (mark, wanted)| {
            let differing =
                self.combine(SetOp::Toggle, marked(MarkId(mark)), Cells::fixed(wanted.clone()));
            self.combine(SetOp::Difference, placed, differing)
        })
    }

    pub fn number(&mut self, number: &NumberExpr) -> Number {
        match number {
            NumberExpr::Literal(value) => Number::Constant(*value),
            NumberExpr::Counter(counter) => Number::Counter(*counter),
            NumberExpr::Arithmetic(operator, a, b) => {
                Number::Arithmetic(*operator, Box::new(self.number(a)), Box::new(self.number(b)))
            }
            NumberExpr::Count(region) => Number::Count(self.cells(region)),
            NumberExpr::Row(region) => Number::Row(self.cells(region)),
            NumberExpr::Col(region) => Number::Col(self.cells(region)),
            NumberExpr::Binding(slot, _) => match self.substitutes.get(slot) {
                Some(Substitute::Number(value)) => Number::Constant(*value),
                _ => Number::Bound(self.slot(*slot)),
            },
            NumberExpr::Cases(cases) => Number::Cases(self.cases(cases, Self::number)),
            NumberExpr::Sum(each) => self.summed(each),
            NumberExpr::Clue(slot) => Number::Constant(self.unit(*slot).total()),
        }
    }

    fn summed(&mut self, each: &Quantified<NumberExpr>) -> Number {
        let terms =
            self.written_out(each, Self::number).into_iter().map(|of| Number::Cases(vec![of]));
        let add = |a, b| Number::Arithmetic(Arithmetic::Add, Box::new(a), Box::new(b));
        balanced(terms.collect(), add).unwrap_or(Number::Constant(0))
    }

    pub fn condition(&mut self, condition: &rules::Condition) -> Condition {
        let mut boxed = |part| Box::new(self.condition(part));
        match condition {
            rules::Condition::Not(inner) => Condition::Not(boxed(inner)),
            rules::Condition::And(a, b) => Condition::And(boxed(a), boxed(b)),
            rules::Condition::Or(a, b) => Condition::Or(boxed(a), boxed(b)),
            rules::Condition::Constant(holds) => Condition::Constant(*holds),
            rules::Condition::Any(region) => Condition::Any(self.cells(region)),
            rules::Condition::Compare(comparison, a, b) => {
                Condition::Compare(*comparison, self.number(a), self.number(b))
            }
            rules::Condition::Same(a, b) => Condition::Same(self.along(a), self.along(b)),
            rules::Condition::Held(slot, kind) => {
                Condition::Held(self.slot(*slot), Symbol::of_piece(Some(*kind)))
            }
            rules::Condition::Some(each) => {
                let cases = self.written_out(each, Self::condition).into_iter();
                any_of(cases.map(|(is_offered, holds)| and(is_offered, holds)).collect())
            }
            rules::Condition::Formed => {
                let firsts = self.setting.grid.cells().iter();
                any_of(firsts.filter_map(|first| self.lacking(first)).map(none).collect())
            }
            rules::Condition::Distinct(region) => {
                let cells = self.cells(region);
                let kinds = self.setting.vocabulary().kinds().map(Some).map(Symbol::of_piece);
                let is_repeated = |symbol: Symbol| {
                    let own =
                        self.both(Cells::Holding(Field::PIECES, symbol.into()), cells.clone());
                    compare(Comparison::Greater, own, 1)
                };
                not(any_of(kinds.map(is_repeated).collect()))
            }
            rules::Condition::Runs(region, slot) => {
                let cells = self.cells(region);
                self.runs(&cells, &self.unit(*slot))
            }
        }
    }

    /// The cells are as many as the clue adds up to, and each begins a stretch just if those before
    /// it are as many as some first numbers add up to.
    fn runs(&self, cells: &Cells, unit: &Unit) -> Condition {
        let (grid, numbers) = (&self.setting.grid, unit.numbers());
        let within = |region: &Region| self.both(Cells::fixed(region.clone()), cells.clone());
        let has = |cell: Option<CellId>| Condition::Any(within(&grid.region(cell)));
        let mut faults = vec![
            Condition::Constant(numbers.contains(&0)),
            compare(Comparison::NotEqual, within(&unit.cells), unit.total()),
        ];
        let (mut before, mut last) = (grid.region([]), None);
        for cell in unit.line(grid) {
            let sums = (0..numbers.len()).map(|first| numbers[..first].iter().sum());
            let is_due =
                any_of(sums.map(|sum| compare(Comparison::Equal, within(&before), sum)).collect());
            let is_early = and(not(has(last)), not(is_due.clone()));
            faults.push(and(has(cell), any_of(vec![is_early, and(has(last), is_due)])));
            before |= &grid.region(cell);
            last = cell;
        }
        not(any_of(faults))
    }

    /// The cells that lack their part of the shape, if its first is on a cell and it fits there.
    fn lacking(&self, first: CellId) -> Option<Cells> {
        let mut lacking = Vec::new();
        for part in self.setting.shape_at(first) {
            let (cell, tile) = part?;
            let piece = tile
                .kind
                .map(|_| Cells::Holding(Field::PIECES, Symbol::of_piece(tile.kind).into()));
            let cell = Cells::fixed(self.setting.grid.region([cell]));
            let lacks = |wanted| self.combine(SetOp::Difference, cell.clone(), wanted);
            lacking.extend(piece.into_iter().chain(tile.marks.iter().map(marked)).map(lacks));
        }
        Some(self.union(lacking))
    }
}
