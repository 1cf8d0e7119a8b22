//! The rows, columns, blocks and zones of a level.

use super::Setting;
use crate::grid::{Cell, CellId, Grid, Region};
use crate::level::Clue;
use crate::level::clues::Numbers;
use crate::rules::{Division, Units};

#[derive(Clone, Debug)]
pub(crate) struct Unit {
    pub cells: Region,
    pub clue: Option<Numbers>,
    /// Where its clue is, or would be. A block has no such place.
    pub name: Option<Clue>,
}

impl Unit {
    pub fn numbers(&self) -> &[i64] {
        self.clue.as_deref().unwrap_or_default()
    }

    pub fn total(&self) -> i64 {
        self.numbers().iter().sum()
    }

    /// Its cells in reading order, with a `None` between any two that are no neighbours.
    pub fn line(&self, grid: &Grid) -> Vec<Option<CellId>> {
        let mut line = Vec::new();
        for cell in self.cells.iter() {
            let adjoins =
                |last| grid.sides().iter().any(|side| grid.step(last, side) == Some(cell));
            if line.last().copied().flatten().is_some_and(|last| !adjoins(last)) {
                line.push(None);
            }
            line.push(Some(cell));
        }
        line
    }

    /// The lengths of the stretches of `region` along it.
    pub fn runs(&self, grid: &Grid, region: &Region) -> Vec<i64> {
        let line = self.line(grid);
        let stretches = line.split(|cell| !cell.is_some_and(|cell| region.contains(cell)));
        stretches.filter(|run| !run.is_empty()).map(|run| run.len() as i64).collect()
    }
}

impl Setting {
    /// Those that have a cell, in reading order.
    pub fn division(&self, division: Division) -> Vec<Unit> {
        let (grid, given) = (&self.grid, &self.level.annotations);
        let blocks = |rows: usize, cols: usize| {
            let across = grid.width().div_ceil(cols);
            let mut blocks = vec![grid.region([]); grid.height().div_ceil(rows) * across];
            for id in grid.cells().iter() {
                let Cell { row, col } = grid.cell(id);
                blocks[(row - 1) / rows * across + (col - 1) / cols].insert(id);
            }
            blocks.into_iter().enumerate().filter(|(_, cells)| !cells.is_empty())
        };
        let line =
            |clues: &[Option<Numbers>], name: fn(usize) -> Clue, (at, cells): (usize, Region)| {
                Unit { cells, clue: clues.get(at).cloned().flatten(), name: Some(name(at + 1)) }
            };
        match division {
            Division::Rows => {
                blocks(1, grid.width()).map(|of| line(&given.rows, Clue::Row, of)).collect()
            }
            Division::Cols => {
                blocks(grid.height(), 1).map(|of| line(&given.cols, Clue::Col, of)).collect()
            }
            Division::Blocks(rows, cols) => blocks(rows, cols)
                .map(|(_, cells)| Unit { cells, clue: None, name: None })
                .collect(),
            Division::Zones => {
                let zones = given.zones.iter().map(|zone| Unit {
                    cells: grid.region(zone.cells.iter().copied()),
                    clue: zone.clue.clone(),
                    name: Some(Clue::Zone(zone.label.clone())),
                });
                zones.collect()
            }
        }
    }

    pub fn units(&self, units: &Units) -> impl Iterator<Item = Unit> {
        let all = units.divisions.iter().flat_map(|&division| self.division(division));
        all.filter(|unit| unit.clue.is_some() || !units.need_clue)
    }
}
