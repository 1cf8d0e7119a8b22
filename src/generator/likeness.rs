//! Telling whether two levels are one, turned or mirrored.

use crate::engine::Puzzle;
use crate::grid::{Cell, CellId, Direction, Region, Symmetry};
use crate::hash::{Set, hash_of};
use crate::rules::{MarkId, Traits};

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
        self.hashes.insert(self.least_hash(puzzle));
    }

    pub fn contains(&self, puzzle: &Puzzle) -> bool {
        self.hashes.contains(&self.least_hash(puzzle))
    }

    fn least_hash(&self, puzzle: &Puzzle) -> u64 {
        let images = self.symmetries.iter().map(|symmetry| self.hash(puzzle, Some(symmetry)));
        images.fold(self.hash(puzzle, None), u64::min)
    }

    /// The sum of a hash for each cell of an image, so that their order does not matter.
    fn hash(&self, puzzle: &Puzzle, symmetry: Option<&Symmetry>) -> u64 {
        let setting = puzzle.setting();
        let (grid, state, vocabulary) = (&setting.grid, &setting.start, setting.vocabulary());
        let image = |cell: CellId| symmetry.map_or(Some(cell), |of| of.cell(cell));
        let turned = |side| symmetry.map_or(side, |of| of.direction(side));
        // What faces some way is known by its family and by where it faces in the image.
        let look = |name: &str, index: usize, traits: Traits| match traits.facing {
            Some(way) => hash_of(&(name.split('[').next(), turned(way))),
            None => hash_of(&(name, index)),
        };
        let annotations = &setting.level.annotations;
        let zones = annotations.zone_by_cell(grid.area());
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
                let shares_zone = grid
                    .adjacent(cell, side)
                    .is_some_and(|to| zones[to.index()] == zones[cell.index()]);
                let is_joined =
                    |other| state.body(cell).is_some() && state.body(other) == state.body(cell);
                hash_of(&(
                    turned(side),
                    shares_zone,
                    margin(cell, side),
                    grid.is_fenced(cell, side),
                    grid.adjacent(cell, side).is_some_and(is_joined),
                ))
            };
            hash_of(&(
                image(cell),
                piece,
                marks,
                zones[cell.index()].map(|zone| &annotations.zones[zone].clue),
                grid.sides().iter().map(side).fold(0, u64::wrapping_add),
            ))
        };
        self.cells.iter().map(of_cell).fold(0, u64::wrapping_add)
    }
}
