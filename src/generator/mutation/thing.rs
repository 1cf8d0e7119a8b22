//! What a change takes off a level, or puts on it.

use crate::grid::{CellId, CellList, Direction};
use crate::rules::{Kind, MarkId, Tile, Vocabulary};

/// Things that are interchangeable when they are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Sort {
    /// With the number of its cells.
    Piece(Kind, usize),
    Mark(MarkId),
    Fence,
}

/// What changes its place as one.
#[derive(Clone, Debug)]
pub(super) enum Thing {
    /// A piece, a body, or pieces that belong together; with their tags.
    Pieces(CellList, Vec<Tile>),
    Mark(CellId, MarkId),
    Fence(CellId, Direction),
}

impl Thing {
    /// Whichever way it faces.
    pub fn sort(&self, vocabulary: &Vocabulary) -> Sort {
        match self.facings(vocabulary).first().unwrap_or(self) {
            Self::Pieces(_, tiles) => Sort::Piece(
                tiles.iter().filter_map(|tile| tile.kind).min().unwrap_or(Kind(0)),
                tiles.len(),
            ),
            Self::Mark(_, mark) => Sort::Mark(*mark),
            Self::Fence(..) => Sort::Fence,
        }
    }

    /// Itself, facing each way. None, unless it is one piece or mark that faces.
    pub fn facings(&self, vocabulary: &Vocabulary) -> Vec<Self> {
        match *self {
            Self::Pieces(ref cells, ref tiles)
                if let [tile @ Tile { kind: Some(kind), .. }] = tiles[..]
                    && vocabulary.piece(kind).traits.facing.is_some() =>
            {
                let turned =
                    |kind| Self::Pieces(cells.clone(), vec![Tile { kind: Some(kind), ..tile }]);
                vocabulary.facings(kind).iter().map(turned).collect()
            }
            Self::Mark(at, mark) if vocabulary.marks[mark.0].traits.facing.is_some() => {
                let families = vocabulary.exclusive.iter().filter(|family| family.contains(mark));
                families.flat_map(|family| family.iter()).map(|mark| Self::Mark(at, mark)).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn cell(&self) -> CellId {
        match self {
            Self::Pieces(cells, _) => cells[0],
            Self::Mark(cell, _) | Self::Fence(cell, _) => *cell,
        }
    }
}
