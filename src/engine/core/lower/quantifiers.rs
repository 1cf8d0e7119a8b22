//! Quantifiers, written out for each value that their binding may have.

use std::sync::Arc;

use super::Lowering;
use super::expressions::{and, any_of, none};
use crate::engine::Unit;
use crate::engine::core::ranges::Ignorance;
use crate::engine::core::{Cases, Cells, Condition, Field, Knowledge, Number, Symbol, Symbols};
use crate::engine::reference::{Binding, Scope};
use crate::grid::{CellList, Direction, Directions, Freedom, Region};
use crate::rules::{self, Arithmetic, Choices, Interval, NumberExpr, Quantified, RegionExpr};
use crate::rules::{SetOp, Slot, balanced};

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

fn apply(operator: Arithmetic, a: Number, b: Number) -> Number {
    Number::Arithmetic(operator, Box::new(a), Box::new(b))
}

impl Lowering<'_> {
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
                self.cells_among(&within, &self.may_cover(&within))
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
                let groups = self.groups(region);
                let at_first = |(is_whole, cell, group): (Condition, Cells, Cells)| {
                    let is_first = self.both(cell, Cells::First(Box::new(group.clone())));
                    (and(is_whole, Condition::Any(is_first)), Substitute::Cells(group))
                };
                groups.into_iter().map(at_first).collect()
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

    /// The same, for whoever does not mind a value coming up again: a group comes at each of its cells.
    pub(super) fn values_with_repeats(&mut self, choices: &Choices) -> Cases<Substitute> {
        let Choices::Groups(region) = choices else { return self.values(choices) };
        let offer = |(is_whole, _, group)| (is_whole, Substitute::Cells(group));
        self.groups(region).into_iter().map(offer).collect()
    }

    /// For each cell: when it has a group that lies wholly in a region, the cell, and that group.
    fn groups(&mut self, region: &RegionExpr) -> Vec<(Condition, Cells, Cells)> {
        let within = self.cells(region);
        let cells = self.cells_among(&within, &self.may_cover(&within));
        let with_group = |(is_within, cell): (Condition, Substitute)| {
            let cell = cell.into_cells();
            let group = Cells::Group(Box::new(cell.clone()));
            let is_whole = match within {
                // A group is all of one piece.
                Cells::Holding(Field::PIECES, symbols) if !symbols.meets(Symbols::BLANK) => {
                    is_within
                }
                _ => {
                    let outside = self.combine(SetOp::Difference, group.clone(), within.clone());
                    and(is_within, and(Condition::Any(group.clone()), none(outside)))
                }
            };
            (is_whole, cell, group)
        };
        cells.into_iter().map(with_group).collect()
    }

    /// A region that is a `start`, and so the same in every state.
    pub(super) fn at_start(&self, region: &RegionExpr) -> Region {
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

    /// All the cells that a set may ever have. `size.rs` counts on this being no larger than its own estimate.
    pub(super) fn may_cover(&self, cells: &Cells) -> Region {
        match self.known {
            Some(known) => known.cells(cells).may,
            None => Ignorance(&self.setting.grid).cells(cells).may,
        }
    }

    /// Each of the `candidates`, with when it is in a set.
    pub(super) fn cells_among(&mut self, within: &Cells, candidates: &Region) -> Cases<Substitute> {
        let grid = &self.setting.grid;
        let mut singleton = |at| {
            self.singletons.entry(at).or_insert_with(|| Cells::fixed(grid.region([at]))).clone()
        };
        let offer = |at| {
            let cell = singleton(at);
            let shared = Cells::combine(grid, SetOp::Intersection, cell.clone(), within.clone());
            (Condition::Any(shared), Substitute::Cells(cell))
        };
        candidates.iter().map(offer).collect()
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

    pub(super) fn witnessed(&mut self, each: &Quantified<rules::Condition>) -> Condition {
        let cases = self.written_out(each, Self::condition).into_iter();
        any_of(cases.map(|(is_offered, holds)| and(is_offered, holds)).collect())
    }

    pub(super) fn united(&mut self, each: &Quantified<RegionExpr>) -> Cells {
        let part = |case: (Condition, Cells)| match case {
            (Condition::Constant(true), cells) => cells,
            case => Cells::Cases(vec![case]),
        };
        let parts = self.written_out(each, Self::cells).into_iter().map(part).collect();
        self.union(parts)
    }

    pub(super) fn summed(&mut self, each: &Quantified<NumberExpr>) -> Number {
        let terms =
            self.written_out(each, Self::number).into_iter().map(|of| Number::Cases(vec![of]));
        let add = |a, b| apply(Arithmetic::Add, a, b);
        balanced(terms.collect(), add).unwrap_or(Number::Constant(0))
    }

    pub(super) fn multiplied(&mut self, each: &Quantified<NumberExpr>) -> Number {
        const ONE: Number = Number::Constant(1);
        let Interval(least, most) = Interval::PRODUCTS;
        let clamp = |number| {
            let capped = apply(Arithmetic::Min, number, Number::Constant(most));
            apply(Arithmetic::Max, capped, Number::Constant(least))
        };
        let factor = |case| clamp(Number::Cases(vec![case, (Condition::Constant(true), ONE)]));
        let factors = self.written_out(each, Self::number).into_iter().map(factor).collect();
        balanced(factors, |a, b| clamp(apply(Arithmetic::Multiply, a, b))).unwrap_or(ONE)
    }
}
