//! The wall round a level, which frames it and is no part of its design.

use super::archetype::{self, Archetype};
use crate::engine::Setting;
use crate::grid::{CellId, Direction, Directions, Region, Topology};
use crate::rules::Kind;

/// What lies round the part of a board that is played on.
#[derive(Clone, Debug)]
pub(crate) struct Enclosure {
    /// The outer wall, however thick. A few walls that happen to lie at the edge are none.
    pub wall: Region,
    /// The bare cells that it shuts out.
    pub outside: Region,
    /// The ring of cells next to those or to the edge: the skin of the wall, with any gaps in it.
    pub rim: Region,
}

impl Enclosure {
    pub fn of(setting: &Setting) -> Self {
        let (grid, start, pieces) = (&setting.grid, &setting.start, archetype::of_pieces(setting));
        let is_wall = |kind: Kind| pieces[kind.index()] == Archetype::Wall;
        let walls = grid.cells().filter(|cell| start.piece(cell).is_some_and(is_wall));
        let open = grid.cells().clone() - &walls;
        let around = match grid.topology() {
            Topology::Hex => grid.sides(),
            _ => Direction::ALL.into_iter().fold(Directions::NONE, |all, one| all | one.into()),
        };
        let neighbours = |cell| around.iter().map(move |to| grid.adjacent(cell, to));
        let flood =
            |from, through: &Region| grid.spread(from, grid.sides(), |_, to| through.contains(to));
        let furnished = flood(open.filter(|cell| start.tile(cell) != Default::default()), &open);
        let at_edge =
            |cell: CellId| grid.sides().iter().any(|to| grid.adjacent(cell, to).is_none());
        let outside = flood((open.clone() - &furnished).filter(at_edge), &open);
        let rim_within = |beyond: &Region| {
            (grid.cells().clone() - beyond).filter(|cell| {
                neighbours(cell).any(|next| next.is_none_or(|at| beyond.contains(at)))
            })
        };
        let rim = rim_within(&outside);
        let mut walled = rim.clone() & &walls;
        // A wall may have gaps, such as an exit.
        if furnished.is_empty() || 3 * walled.len() < 2 * rim.len() {
            return Self { wall: grid.region([]), outside: grid.region([]), rim: grid.region([]) };
        }
        while let ring = rim_within(&(outside.clone() | &walled))
            && !ring.is_empty()
            && ring.is_within(&walls)
        {
            walled |= &ring;
        }
        let inside = open - &outside;
        let buried = walls - &grid.near(&inside, grid.sides());
        Self { wall: flood(walled, &buried), outside, rim }
    }
}
