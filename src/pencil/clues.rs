//! The clues of a level, and the level without some of them.

use super::{Filler, Sat};
use crate::engine::core::{Sheet, Symbol};
use crate::engine::{Board, Puzzle, State};
use crate::error::Error;
use crate::grid::CellId;
use crate::level::Clue;
use crate::rules::{ClueKinds, Kind, MarkSet, Tile};
use crate::search::Meter;

impl Puzzle {
    pub(crate) fn clue_kinds(&self, kind: Kind) -> Option<&ClueKinds> {
        self.setting().rules().pencil.as_ref()?.clues.iter().find(|of| of.kinds.contains(kind))
    }

    /// The marks on a cell that are clues.
    pub(crate) fn clue_marks(&self, tile: Tile) -> MarkSet {
        let pencil = self.setting().rules().pencil.as_ref();
        pencil.map_or_else(MarkSet::default, |pencil| pencil.clue_marks & tile.marks)
    }

    /// The clues of a pencil puzzle: its pieces and marks that are clues, then its rows, columns and zones.
    pub fn clues(&self) -> Vec<Clue> {
        let shown = self.level().start.cells().flat_map(|(cell, tile)| {
            let piece = tile.kind.and_then(|kind| self.clue_kinds(kind)).map(|_| Clue::Cell(cell));
            piece.into_iter().chain((!self.clue_marks(tile).is_empty()).then_some(Clue::Mark(cell)))
        });
        shown.chain(self.level().annotations.clues().map(|(clue, _)| clue)).collect()
    }

    /// `None` unless the clue is a piece.
    pub(crate) fn clue_cell(&self, clue: &Clue) -> Option<CellId> {
        if let Clue::Cell(cell) = clue { self.setting().grid.id(*cell) } else { None }
    }

    /// `None` if that breaks a `levels require` line.
    pub(crate) fn without_clues(&self, clues: &[Clue]) -> Option<Self> {
        let mut level = self.level().clone();
        for clue in clues {
            let (Clue::Cell(cell) | Clue::Mark(cell)) = clue else {
                *level.annotations.slot(clue)? = None;
                continue;
            };
            let tile = level.start.tiles[self.level().start.id(*cell)?.index()].as_mut()?;
            match clue {
                Clue::Mark(_) => tile.marks = tile.marks - self.clue_marks(*tile),
                _ => tile.kind = self.clue_kinds(tile.kind?)?.ground,
            }
        }
        Self::new(level).ok()
    }

    /// This level, filled in as a `solution` of one with other clues is. A cell that cannot hold
    /// what that has stays as it is; `None` if it cannot do that either.
    pub(crate) fn filled_as(&self, solution: &State) -> Option<State> {
        let (mut own, domains) = (self.setting().start.clone(), self.setting().domains());
        for cell in self.setting().grid.cells().iter() {
            let options = [solution.piece(cell), own.piece(cell)];
            let piece = options
                .into_iter()
                .find(|&piece| domains[cell.index()].contains(Symbol::of_piece(piece)))?;
            own.put(cell, piece);
        }
        Some(own)
    }

    /// Whether this level, which is another less some clues, has that one's `solution` and no other.
    pub(crate) fn has_only(&self, solution: &State, meter: &mut Meter) -> Result<bool, Error> {
        let Some(own) = self.filled_as(solution) else { return Ok(false) };
        let mut sat = Sat::new(Sheet::new(self, meter.watch())?, meter.watch())?;
        sat.exclude(&own);
        Ok(sat.next(meter)?.is_none() && Board::new(self.clone(), own).is_goal()?)
    }
}

/// Leaves out as many `items` as `can_drop` allows, many at a time while that works. It is shown all
/// that would then be gone, and gives those back. Where dropping more never helps, none of the rest can go.
pub(crate) fn shrink<T: Clone>(
    items: &[T],
    mut can_drop: impl FnMut(&[T]) -> Result<bool, Error>,
) -> Result<Vec<T>, Error> {
    let (mut dropped, mut rest, mut step) = (Vec::new(), items, items.len().div_ceil(4));
    while !rest.is_empty() {
        let (before, tried) = (dropped.len(), step.min(rest.len()));
        dropped.extend_from_slice(&rest[..tried]);
        if can_drop(&dropped)? {
            rest = &rest[tried..];
        } else {
            dropped.truncate(before);
            (rest, step) = (&rest[usize::from(tried == 1)..], tried.div_ceil(2));
        }
    }
    Ok(dropped)
}
