//! Regions, numbers, conditions and directions.

use super::Lowering;
use super::quantifiers::Substitute;
use crate::engine::Unit;
use crate::engine::core::{Cases, Cells, Condition, Field, Number, Symbol, Symbols};
use crate::grid::{CellId, Region};
use crate::rules::{self, Comparison, DirectionsExpr, MarkId, NumberExpr, Picked};
use crate::rules::{RegionExpr, SetOp, balanced};

fn marked(mark: MarkId) -> Cells {
    Cells::Holding(Field::of_mark(mark), Symbol::MARKED.into())
}

pub(super) fn not(condition: Condition) -> Condition {
    Condition::Not(Box::new(condition))
}

pub(super) fn none(cells: Cells) -> Condition {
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

pub(super) fn any_of(conditions: Vec<Condition>) -> Condition {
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
            NumberExpr::Product(each) => self.multiplied(each),
            NumberExpr::Clue(slot) => Number::Constant(self.unit(*slot).total()),
        }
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
            rules::Condition::Some(each) => self.witnessed(each),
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
