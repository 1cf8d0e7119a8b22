//! Which pieces a level can do without, found by solving it again without each.

use super::account::Interruption;
use super::{Analysis, trial};
use crate::engine::{Puzzle, Scenery};
use crate::error::Error;
use crate::grid::{Cell, CellId};
use crate::hash::Map;
use crate::rules::{Sense, Tile};
use crate::search::{Meter, Status, Stop};
use crate::solver::Report;

/// Effort is counted in states expanded and generated, so that runs repeat.
const EFFORT_FOR_ALL: u64 = 60_000_000;
/// What preparing a level is taken to cost, for each of its cells.
const EFFORT_PER_CELL: u64 = 500;
/// Every piece is first given a short search, which settles most.
const NODES_BY_ROUND: [u64; 3] = [5_000, 50_000, 500_000];

/// One piece of the start, and what taking it off does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PieceCheck {
    /// The name of its declaration.
    pub name: String,
    /// Where it is, in reading order. Only a body has more than one cell.
    pub cells: Vec<Cell>,
    /// What becomes of the level with this piece alone taken off.
    pub removal: Removal,
}

/// What taking one piece off a level does to its optimal cost, or with an objective its best value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Removal {
    /// It stays the same.
    Harmless,
    /// It changes, or the level becomes unsolvable or breaks a `levels require` line.
    Matters,
    /// The search was given up, or the rules met a fault on the changed level.
    Undecided,
}

pub(super) fn check(
    puzzle: &Puzzle,
    meter: &mut Meter,
    analysis: &mut Analysis,
) -> Result<(), Interruption> {
    let best = match analysis.status {
        Status::Stopped => return Ok(()),
        Status::Unsolvable => {
            analysis.pieces = Some(Vec::new());
            return Ok(());
        }
        Status::Solved => (analysis.cost, analysis.value),
    };
    let checks = analysis.pieces.insert(pieces_of(puzzle));
    let preparation = EFFORT_PER_CELL * puzzle.cells().count() as u64;
    let mut effort = 0;
    for nodes in NODES_BY_ROUND {
        for check in checks.iter_mut().filter(|check| check.removal == Removal::Undecided) {
            if effort >= EFFORT_FOR_ALL {
                return Ok(());
            }
            meter.check(0)?;
            effort += preparation;
            let limits = meter.remaining().max_nodes(nodes.min(meter.nodes_left()));
            match without(puzzle, &check.cells).and_then(|rest| trial::solve(&rest, limits, meter))
            {
                Ok(report) => {
                    effort += report.stats.expanded + report.stats.generated;
                    check.removal = judge(best, &report, puzzle);
                    let is_limit = |stop: &Stop| match stop {
                        Stop::Nodes => meter.nodes_left() == 0,
                        stop => *stop != Stop::GaveUp,
                    };
                    if check.removal == Removal::Undecided {
                        report.stop.filter(is_limit).map_or(Ok(()), Err)?;
                    }
                }
                Err(Error::Level(_)) => check.removal = Removal::Matters,
                Err(Error::Fault(_)) => {}
                Err(error) => return Err(error.into()),
            }
        }
    }
    Ok(())
}

/// In reading order, but those that never change, such as walls, last.
fn pieces_of(puzzle: &Puzzle) -> Vec<PieceCheck> {
    let setting = puzzle.setting();
    let (scenery, start) = (Scenery::of(setting.rules()), &setting.start);
    let mut pieces: Map<CellId, Vec<Cell>> = Map::default();
    for at in setting.grid.cells().iter() {
        let first = start.body(at).map_or(at, |body| body.first);
        pieces.entry(first).or_default().push(setting.grid.cell(at));
    }
    let kinds = pieces.into_iter().filter_map(|(at, cells)| Some((at, start.piece(at)?, cells)));
    let mut pieces: Vec<_> = kinds.collect();
    pieces.sort_by_key(|&(at, kind, _)| (scenery.is_fixed(kind), at.index()));
    let undecided = |(_, kind, cells)| PieceCheck {
        name: setting.vocabulary().piece(kind).name.clone(),
        cells,
        removal: Removal::Undecided,
    };
    pieces.into_iter().map(undecided).collect()
}

/// The level with no piece on `cells`. Its marks and its goal picture stay.
fn without(puzzle: &Puzzle, cells: &[Cell]) -> Result<Puzzle, Error> {
    let mut level = puzzle.level().clone();
    for at in cells.iter().filter_map(|&cell| puzzle.setting().grid.id(cell)) {
        let tile = &mut level.start.tiles[at.index()];
        *tile = tile.map(|Tile { marks, .. }| Tile { marks, ..Tile::default() });
    }
    Puzzle::new(level)
}

/// A search that was stopped may still have shown that the optimum lies elsewhere.
fn judge((cost, value): (Option<u64>, Option<i64>), report: &Report, puzzle: &Puzzle) -> Removal {
    let (is_same, is_elsewhere) = match &puzzle.setting().rules().objective {
        None => {
            let is_cheaper = report.cost.is_some() && report.cost < cost;
            (report.cost == cost, is_cheaper || Some(report.lower_bound) > cost)
        }
        Some(objective) => {
            let is_better = |(found, best): (i64, i64)| match objective.sense {
                Sense::Maximize => found > best,
                Sense::Minimize => found < best,
            };
            (report.value == value, report.value.zip(value).is_some_and(is_better))
        }
    };
    if report.optimal && is_same {
        Removal::Harmless
    } else if report.optimal || is_elsewhere || report.status == Status::Unsolvable {
        Removal::Matters
    } else {
        Removal::Undecided
    }
}
