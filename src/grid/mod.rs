//! Cells, directions, sets of cells and the geometry that joins them.

mod direction;
mod geometry;
mod isometry;
mod region;
mod symmetry;

use std::fmt;

pub use direction::Direction;
pub(crate) use direction::{Directions, Turn};
pub(crate) use geometry::{CellId, Fence, Grid, Topology};
pub(crate) use isometry::{CellList, Freedom, Isometry};
pub(crate) use region::{Region, ones};
pub(crate) use symmetry::Symmetry;

/// The most rows, and the most cells in a row, that a board may have.
pub(crate) const MAX_SIDE: usize = 128;

/// A position on a board, counted from 1 at the top left. On a hex grid, `col` is the text column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    /// The row, counted from 1.
    pub row: usize,
    /// The column, counted from 1.
    pub col: usize,
}

impl Cell {
    /// The cell in `row` and `col`, both counted from 1.
    pub const fn new(row: usize, col: usize) -> Self {
        Self { row, col }
    }

    /// The rows and the columns between two cells.
    pub(crate) fn distance(self, other: Self) -> usize {
        self.row.abs_diff(other.row) + self.col.abs_diff(other.col)
    }

    /// Reads a cell as moves spell it: `r2c3`.
    pub(crate) fn parse(word: &str) -> Option<Self> {
        let (row, col) = word.strip_prefix(['r', 'R'])?.split_once(['c', 'C'])?;
        Some(Self::new(row.parse().ok()?, col.parse().ok()?))
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "r{}c{}", self.row, self.col)
    }
}
