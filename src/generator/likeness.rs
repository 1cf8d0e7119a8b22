//! Telling whether two levels are one: turned, mirrored, shifted round a torus, or a free walk apart.

use crate::engine::{Packed, Puzzle, Setting, State};
use crate::grid::{Cell, CellId, Direction, Grid, Region, Symmetry};
use crate::hash::{Map, Set, hash_of};
use crate::rules::{MarkId, Traits};
use crate::search::{NodeId, Store, Watch};
use crate::task::Task;

/// How many starts that free moves lead to are known with each level.
const MOST_FREE_STARTS: usize = 512;
/// How many cells of a torus are tried as its corner.
const MOST_CORNERS: usize = 64;

/// The levels that a new one must differ from. Two that share a hash are taken to be one, which
/// can only cost a level, and never let one through twice.
pub(super) struct Known {
    /// Where levels differ. What is around it cannot make two rooms unlike.
    cells: Region,
    symmetries: Vec<Symmetry>,
    hashes: Set<u64>,
}

impl Known {
    pub fn new(template: &Puzzle, cells: Region) -> Self {
        let symmetries = Symmetry::all(&template.setting().grid, &cells);
        let mut known = Self { cells, symmetries, hashes: Set::default() };
        known.insert(template);
        known
    }

    pub fn insert(&mut self, puzzle: &Puzzle) {
        for start in free_starts(puzzle) {
            self.hashes.insert(self.least_hash(puzzle.setting(), &start));
        }
    }

    pub fn contains(&self, puzzle: &Puzzle) -> bool {
        self.hashes.contains(&self.least_hash(puzzle.setting(), &puzzle.setting().start))
    }

    fn least_hash(&self, setting: &Setting, state: &State) -> u64 {
        let images = self.symmetries.iter().map(Some).chain([None]);
        let hashes = images.map(|image| hash(&setting.grid, &self.looks(setting, state, image)));
        hashes.fold(u64::MAX, u64::min)
    }

    /// Each cell of an image, with a hash of all that it shows.
    fn looks(
        &self,
        setting: &Setting,
        state: &State,
        symmetry: Option<&Symmetry>,
    ) -> Vec<(Cell, u64)> {
        let (grid, vocabulary) = (&setting.grid, setting.vocabulary());
        let image = |cell: CellId| symmetry.map_or(Some(cell), |of| of.cell(cell));
        let turned = |side| symmetry.map_or(side, |of| of.direction(side));
        // What faces some way is known by its family and by where it faces in the image.
        let look = |name: &str, index: usize, traits: Traits| match traits.facing {
            Some(way) => hash_of(&(name.split('[').next(), turned(way))),
            None => hash_of(&(name, index)),
        };
        let annotations = &setting.level.annotations;
        let zones = annotations.zones_by_cell(grid.area());
        // The clue of a cell's row or column, as it is read towards one side.
        let margin = |cell: CellId, side: Direction| {
            let Cell { row, col } = grid.cell(cell);
            let clue = if side.offset().0 == 0 {
                annotations.rows.get(row - 1)
            } else {
                annotations.cols.get(col - 1)
            };
            let numbers = clue?.as_ref()?.iter().copied();
            Some(if side.offset() > (0, 0) {
                numbers.collect::<Vec<_>>()
            } else {
                numbers.rev().collect()
            })
        };
        let of_cell = |cell: CellId| {
            let piece = state.piece(cell).map(|kind| (vocabulary.piece(kind), kind.index()));
            let piece = piece.map(|(piece, index)| look(&piece.name, index, piece.traits));
            let mark =
                |MarkId(id)| look(&vocabulary.marks[id].name, id, vocabulary.marks[id].traits);
            let marks = state.tile(cell).marks.iter().map(mark).fold(0, u64::wrapping_add);
            let side = |side| {
                let shared_zones = grid.adjacent(cell, side).map(|to| {
                    zones[to.index()].iter().filter(|zone| zone.cells.contains(&cell)).count()
                });
                let is_joined =
                    |other| state.body(cell).is_some() && state.body(other) == state.body(cell);
                hash_of(&(
                    turned(side),
                    shared_zones,
                    margin(cell, side),
                    grid.is_fenced(cell, side),
                    grid.adjacent(cell, side).is_some_and(is_joined),
                ))
            };
            let look = hash_of(&(
                piece,
                marks,
                zones[cell.index()]
                    .iter()
                    .map(|zone| hash_of(&zone.clue))
                    .fold(0, u64::wrapping_add),
                grid.sides().iter().map(side).fold(0, u64::wrapping_add),
            ));
            Some((grid.cell(image(cell)?), look))
        };
        self.cells.iter().filter_map(of_cell).collect()
    }
}

/// A sum over the cells, so that their order does not matter. A torus is read from each cell of its
/// rarest look, so that no shift does.
fn hash(grid: &Grid, looks: &[(Cell, u64)]) -> u64 {
    let from = |corner: Cell| {
        let shifted = |&(at, look): &(Cell, u64)| {
            let row = (at.row + grid.height() - corner.row) % grid.height();
            let col = (at.col + grid.width() - corner.col) % grid.width();
            hash_of(&hash_of(&(row, col, look)))
        };
        looks.iter().map(shifted).fold(0, u64::wrapping_add)
    };
    if !grid.wraps() {
        return from(Cell::new(1, 1));
    }
    let mut counts = Map::<u64, usize>::default();
    looks.iter().for_each(|of| *counts.entry(of.1).or_default() += 1);
    let rarest = counts.keys().min_by_key(|&look| (counts[look], look));
    let corners = looks.iter().filter(|of| Some(&of.1) == rarest).take(MOST_CORNERS);
    corners.map(|of| from(of.0)).fold(u64::MAX, u64::min)
}

/// The start, and those that moves of no cost lead to.
fn free_starts(puzzle: &Puzzle) -> Vec<State> {
    let (setting, rules) = (puzzle.setting(), puzzle.setting().rules());
    let mut starts = vec![setting.start.clone()];
    if rules.pencil.is_some() || rules.moves.iter().all(|rule| rule.cost > 0) {
        return starts;
    }
    let task = Task::ungrounded(&puzzle.start(), Watch::default());
    let (space, mut store) = (task.space::<Packed>(), Store::new());
    store.intern(space.true_start().clone());
    while starts.len() < MOST_FREE_STARTS {
        let last = store.state(NodeId::new(starts.len() - 1)).clone();
        space.for_each_move(&last, |next, cost, _| _ = (cost == 0).then(|| store.intern(next)));
        if store.len() == starts.len() {
            break;
        }
        starts.push(task.compiled.unpack(store.state(NodeId::new(starts.len())).as_ref()));
    }
    starts
}
