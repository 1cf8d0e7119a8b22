//! Which symbols each cell can ever have.

use std::sync::Arc;

use super::{Bounds, Cells, Field, Knowledge, Source, Symbol, Symbols};
use crate::engine::{Setting, State};
use crate::grid::{CellId, Directions, Grid, Region};
use crate::math::Span;
use crate::rules::{CounterId, DirectionsExpr, Slot};

/// A set of states, given by the cells on which each symbol may be.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ranges {
    /// By field and then by symbol.
    pub(super) cells: Vec<Vec<Region>>,
    pub(super) counters: Vec<Span>,
}

impl Ranges {
    pub fn of_state(setting: &Setting, state: &State) -> Self {
        let grid = &setting.grid;
        let mut pieces = vec![grid.region([]); setting.vocabulary().pieces.len() + 1];
        for cell in grid.cells().iter() {
            pieces[Field::PIECES.read(state, cell).index()].insert(cell);
        }
        let marks = state.marks.iter().map(|on| vec![grid.cells().clone() - on, on.clone()]);
        Self {
            cells: [pieces].into_iter().chain(marks).collect(),
            counters: state.counters.iter().map(|&value| Span::at(value)).collect(),
        }
    }

    pub(super) fn include(&mut self, other: &Self) {
        for (ours, theirs) in self.cells.iter_mut().flatten().zip(other.cells.iter().flatten()) {
            *ours |= theirs;
        }
        self.counters.iter_mut().zip(&other.counters).for_each(|(a, b)| *a = a.or(*b));
    }

    /// Lets a field have one more symbol on a cell.
    pub fn allow(&mut self, field: Field, symbol: Symbol, cell: CellId) {
        self.cells[field.index()][symbol.index()].insert(cell);
    }

    /// Lets a cell hold just these pieces.
    pub fn set_pieces(&mut self, cell: CellId, pieces: Symbols) {
        let all = (0..=u8::MAX).map(Symbol).zip(&mut self.cells[Field::PIECES.index()]);
        all.for_each(|(symbol, cells)| cells.set(cell, pieces.contains(symbol)));
    }

    pub fn allow_counts(&mut self, counter: CounterId, values: Span) {
        self.counters[counter.0] = self.counters[counter.0].or(values);
    }

    pub fn fields(&self) -> impl Iterator<Item = Field> + use<> {
        (0..self.cells.len()).map(Field::new)
    }

    pub fn of(&self, field: Field, symbol: Symbol) -> &Region {
        &self.cells[field.index()][symbol.index()]
    }

    /// The symbols that a field may have anywhere, each with its cells.
    pub fn present(&self, field: Field) -> impl Iterator<Item = (Symbol, &Region)> {
        let all = (0..=u8::MAX).map(Symbol).zip(&self.cells[field.index()]);
        all.filter(|(_, cells)| !cells.is_empty())
    }

    pub fn may_hold(&self, grid: &Grid, field: Field, symbols: Symbols) -> Region {
        let all = (0..=u8::MAX).map(Symbol).zip(&self.cells[field.index()]);
        let wanted = all.filter(|(symbol, _)| symbols.contains(*symbol));
        wanted.fold(grid.region([]), |all, (_, cells)| all | cells)
    }

    /// The cells on which a field may have more than one symbol.
    pub fn changing(&self, grid: &Grid, field: Field) -> Region {
        let (mut once, mut twice) = (grid.region([]), grid.region([]));
        for cells in &self.cells[field.index()] {
            twice |= &(once.clone() & cells);
            once |= cells;
        }
        twice
    }

    /// The pieces that stay where the level puts them, and of which none is ever added.
    pub fn fixed_pieces(&self, grid: &Grid) -> Symbols {
        let changing = self.changing(grid, Field::PIECES);
        let moving = self.present(Field::PIECES).filter(|(_, cells)| cells.meets(&changing));
        Symbols::ALL - Symbols::BLANK - moving.map(|(symbol, _)| symbol).collect()
    }

    pub fn counter(&self, counter: CounterId) -> Span {
        self.counters[counter.0]
    }

    pub(super) fn pictured(&self, grid: &Grid, picture: &[Symbol]) -> Bounds {
        let may =
            grid.cells().filter(|at| self.of(Field::PIECES, picture[at.index()]).contains(at));
        Bounds { must: may.clone() - &self.changing(grid, Field::PIECES), may }
    }
}

/// All that a binding may be.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Candidates {
    /// Shared, as most moves make few of the bindings that there is room for.
    pub cells: Arc<Region>,
    pub held: Symbols,
    pub directions: Directions,
    /// Whether it is exactly one of those directions, and not any set of them.
    pub is_one_direction: bool,
    pub numbers: Option<Span>,
}

impl Candidates {
    pub(super) fn include(&mut self, other: &Self) {
        if !other.cells.is_within(&self.cells) {
            *Arc::make_mut(&mut self.cells) |= &other.cells;
        }
        (self.held, self.directions) = (self.held | other.held, self.directions | other.directions);
        self.is_one_direction &= other.is_one_direction;
        other.numbers.into_iter().for_each(|numbers| self.allow(numbers));
    }

    pub(super) fn allow(&mut self, numbers: Span) {
        self.numbers = Some(self.numbers.map_or(numbers, |known| known.or(numbers)));
    }
}

/// What is known when only ranges are.
#[derive(Clone, Copy)]
pub(crate) struct Overview<'a> {
    pub grid: &'a Grid,
    pub ranges: &'a Ranges,
    pub bindings: &'a [Candidates],
}

impl Overview<'_> {
    /// The pieces, or lack of one, that a set's cells may hold, each with the cells where it may.
    pub fn contents(&self, cells: &Cells) -> Vec<(Symbol, Region)> {
        let is_local = cells.is_local();
        let whole = (!is_local).then(|| self.cells(cells).may);
        let within = |(symbol, places): (Symbol, &Region)| {
            let supposed = Some((Field::PIECES, symbol));
            let may = whole.clone().unwrap_or_else(|| self.cells_supposing(cells, supposed).may);
            Some((symbol, may & places)).filter(|(_, cells)| !cells.is_empty())
        };
        let possible = cells.possible_pieces();
        let present = self.ranges.present(Field::PIECES).filter(|of| possible.contains(of.0));
        present.filter_map(within).collect()
    }

    /// The same, without the cells.
    pub fn held(&self, cells: &Cells) -> Symbols {
        self.contents(cells).into_iter().map(|(symbol, _)| symbol).collect()
    }

    pub fn is_one_direction(&self, along: &DirectionsExpr) -> bool {
        along.fixed.iter().count() + along.picked.len() == 1
            && along.picked.iter().all(|picked| self.bindings[picked.slot.0].is_one_direction)
    }

    pub fn written(&self, source: Source) -> Symbols {
        match source {
            Source::Symbol(symbol) => symbol.into(),
            Source::Held(slot) => self.bindings[slot.0].held,
        }
    }
}

impl Knowledge for Overview<'_> {
    fn grid(&self) -> &Grid {
        self.grid
    }

    fn may_hold(&self, field: Field, symbols: Symbols) -> Region {
        self.ranges.may_hold(self.grid, field, symbols)
    }

    fn pictured(&self, picture: &[Symbol]) -> Bounds {
        self.ranges.pictured(self.grid, picture)
    }

    fn groups(&self, of: Bounds) -> Bounds {
        let met = self.ranges.present(Field::PIECES).filter(|(_, cells)| cells.meets(&of.may));
        let pieces = met.map(|(symbol, _)| symbol).collect::<Symbols>() - Symbols::BLANK;
        Bounds {
            must: of.must - self.ranges.of(Field::PIECES, Symbol::BLANK),
            may: self.may_hold(Field::PIECES, pieces),
        }
    }

    fn bound(&self, slot: Slot) -> Bounds {
        Bounds { must: self.grid.region([]), may: Region::clone(&self.bindings[slot.0].cells) }
    }

    fn picked(&self, slot: Slot) -> (Directions, Directions) {
        let Candidates { directions, is_one_direction, .. } = self.bindings[slot.0];
        let is_known = is_one_direction && directions.single().is_some();
        (if is_known { directions } else { Directions::NONE }, directions)
    }

    fn bound_pieces(&self, slot: Slot) -> Symbols {
        self.bindings[slot.0].held
    }

    /// One that is never given a value is never read, so any will do.
    fn bound_number(&self, slot: Slot) -> Span {
        self.bindings[slot.0].numbers.unwrap_or(Span::ZERO)
    }

    fn counter(&self, counter: CounterId) -> Span {
        self.ranges.counter(counter)
    }
}

/// What is known when only the grid is.
pub(super) struct Ignorance<'a>(pub &'a Grid);

impl Ignorance<'_> {
    fn any_cells(&self) -> Bounds {
        Bounds { must: self.0.region([]), may: self.0.cells().clone() }
    }
}

impl Knowledge for Ignorance<'_> {
    fn grid(&self) -> &Grid {
        self.0
    }

    fn may_hold(&self, _: Field, _: Symbols) -> Region {
        self.0.cells().clone()
    }

    fn pictured(&self, _: &[Symbol]) -> Bounds {
        self.any_cells()
    }

    fn groups(&self, _: Bounds) -> Bounds {
        self.any_cells()
    }

    fn bound(&self, _: Slot) -> Bounds {
        self.any_cells()
    }

    fn picked(&self, _: Slot) -> (Directions, Directions) {
        (Directions::NONE, Directions::ALL)
    }

    fn bound_pieces(&self, _: Slot) -> Symbols {
        Symbols::ALL
    }

    fn bound_number(&self, _: Slot) -> Span {
        Span::ANY
    }

    fn counter(&self, _: CounterId) -> Span {
        Span::ANY
    }
}
