//! How the sheet of a pencil puzzle is ruled and shaded.

use super::Look;
use super::colour::{Colour, FLOOR, GREEN, ORANGE, PURPLE, SKY, VERMILION, WALL, YELLOW};
use crate::engine::{Setting, Unit};
use crate::grid::{CellId, Region};
use crate::rules::Division;

const TINTS: [Colour; 6] = [YELLOW, SKY, PURPLE, GREEN, ORANGE, VERMILION];

#[derive(Clone, Debug)]
pub(crate) struct Ruling {
    /// Those that have a heavy line round them: the blocks, or else the second layer of zones, or the only one.
    pub outlined: Vec<Region>,
    /// By position. Zones of the first layer that touch have different tints, and a given digit has a darker ground.
    pub grounds: Vec<Colour>,
    /// By position, a tint for its block, for front ends that have no room for lines.
    block_tints: Vec<Option<Colour>>,
}

impl Ruling {
    pub fn new(setting: &Setting, looks: &[Look]) -> Self {
        let (divisions, grid) = (setting.rules().divisions(), &setting.grid);
        let cells = |division| {
            setting.division(division).into_iter().map(|Unit { cells, .. }| cells).collect()
        };
        let blocks = divisions.iter().find(|of| matches!(of, Division::Blocks(..)));
        let layer = |layer| -> Vec<Region> {
            let zones = setting.level.annotations.zones.iter().filter(|zone| zone.layer == layer);
            zones.map(|zone| grid.region(zone.cells.iter().copied())).collect()
        };
        let (blocks, zones): (Vec<_>, _) =
            (blocks.copied().map(cells).unwrap_or_default(), layer(0));
        let mut grounds: Vec<_> =
            tints(setting, &zones).into_iter().map(|tint| tinted(FLOOR, tint)).collect();
        let domains = setting.domains();
        for at in grid.cells().iter().map(CellId::index) {
            if domains[at].len() == 1
                && setting.start.pieces[at].is_some_and(|kind| looks[kind.index()].is_bare)
            {
                grounds[at] = grounds[at].towards(WALL, 0.14);
            }
        }
        let block_tints = tints(setting, if zones.is_empty() { &blocks } else { &[] });
        let outlined = [blocks, layer(1)].into_iter().find(|of| !of.is_empty()).unwrap_or(zones);
        Self { outlined, grounds, block_tints }
    }

    /// The ground of a cell where no lines are drawn.
    pub fn unlined_ground(&self, cell: CellId) -> Colour {
        tinted(self.grounds[cell.index()], self.block_tints[cell.index()])
    }
}

fn tinted(ground: Colour, tint: Option<Colour>) -> Colour {
    tint.map_or(ground, |tint| ground.towards(tint, 0.27))
}

/// By position. Each part takes the first tint that no neighbour has.
fn tints(setting: &Setting, parts: &[Region]) -> Vec<Option<Colour>> {
    let (grid, mut tints) = (&setting.grid, vec![None; setting.grid.area()]);
    for (part, last_resort) in parts.iter().zip(TINTS.into_iter().cycle()) {
        let beside = grid.near(part, grid.sides());
        let free =
            TINTS.into_iter().find(|&tint| beside.iter().all(|at| tints[at.index()] != Some(tint)));
        part.iter().for_each(|at| tints[at.index()] = free.or(Some(last_resort)));
    }
    tints
}
