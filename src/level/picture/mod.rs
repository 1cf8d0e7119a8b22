//! What every format produces: a rectangle of tiles, read from lines of text.

pub(super) mod annotations;
pub(super) mod cells;
pub(super) mod drawing;
mod fences;
pub(super) mod goal;
pub(super) mod run_length;
pub(super) mod warnings;

use crate::grid::{Cell, CellId, Fence};
use crate::rules::Tile;

/// A rectangle of positions, each a cell or void.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Picture {
    pub width: usize,
    pub height: usize,
    /// In reading order; `None` is void. On a hex grid there is a position for every text column.
    pub tiles: Vec<Option<Tile>>,
    /// With `layout fences`, every side drawn as a fence, the outer ones included.
    pub fences: Vec<Fence>,
}

impl Picture {
    /// The cells that show anything, each with its rows and columns from the first of them.
    pub(crate) fn parts(&self) -> Vec<((i32, i32), Tile)> {
        let shown = || self.cells().filter(|&(_, tile)| tile != Tile::default());
        let Some((first, _)) = shown().next() else { return Vec::new() };
        let offset =
            |at: Cell| (at.row as i32 - first.row as i32, at.col as i32 - first.col as i32);
        shown().map(|(cell, tile)| (offset(cell), tile)).collect()
    }

    /// The position of a cell, unless it is void or outside.
    pub(crate) fn id(&self, Cell { row, col }: Cell) -> Option<CellId> {
        let is_inside = (1..=self.height).contains(&row) && (1..=self.width).contains(&col);
        let at = is_inside.then(|| (row - 1) * self.width + col - 1)?;
        self.tiles[at].map(|_| CellId::new(at))
    }

    /// The cells in reading order, each with what it shows.
    pub(crate) fn cells(&self) -> impl Iterator<Item = (Cell, Tile)> + '_ {
        let cell = |at: usize| Cell::new(at / self.width + 1, at % self.width + 1);
        self.tiles.iter().enumerate().filter_map(move |(at, &tile)| Some((cell(at), tile?)))
    }
}
