//! The wall round a level, which frames it and is no part of its design.

use super::archetype::{self, Archetype};
use crate::engine::Setting;
use crate::grid::{CellId, Direction, Directions, Region, Topology};
use crate::rules::{Form, KindSet, RegionExpr};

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
    /// It is made of walls, or failing that of a plain piece that moves may break and no goal is about.
    pub fn of(setting: &Setting) -> Self {
        let (vocabulary, roles) = (setting.vocabulary(), archetype::of_pieces(setting));
        let with_role =
            |role| vocabulary.kinds().filter(|kind| roles[kind.index()] == role).collect();
        let walls: KindSet = with_role(Archetype::Wall);
        let breakable = with_role(Archetype::Ordinary) - observed(setting);
        let breakable =
            breakable.iter().filter(|&kind| vocabulary.piece(kind).form == Form::Single);
        let materials = breakable.map(|kind| walls | KindSet::from_iter([kind]));
        let none = || setting.grid.region([]);
        [walls]
            .into_iter()
            .chain(materials)
            .find_map(|kinds| Self::made_of(setting, kinds))
            .unwrap_or_else(|| Self { wall: none(), outside: none(), rim: none() })
    }

    fn made_of(setting: &Setting, kinds: KindSet) -> Option<Self> {
        let (grid, start) = (&setting.grid, &setting.start);
        let walls =
            grid.cells().filter(|cell| start.piece(cell).is_some_and(|kind| kinds.contains(kind)));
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
            return None;
        }
        while let ring = rim_within(&(outside.clone() | &walled))
            && !ring.is_empty()
            && ring.is_within(&walls)
        {
            walled |= &ring;
        }
        let inside = open - &outside;
        let buried = walls - &grid.near(&inside, grid.sides());
        Some(Self { wall: flood(walled, &buried), outside, rim })
    }
}

/// The pieces that the goal or the objective may be about.
fn observed(setting: &Setting) -> KindSet {
    let (rules, all) = (setting.rules(), setting.vocabulary().kinds().collect());
    let mut observed = if rules.pencil.is_some() { all } else { KindSet::default() };
    let mut note = |region: &RegionExpr| match region {
        RegionExpr::Kinds(kinds) => observed = observed | *kinds,
        RegionExpr::Empty | RegionExpr::Placed => observed = all,
        _ => {}
    };
    rules.observers().for_each(|part| part.regions(&mut note));
    observed
}
