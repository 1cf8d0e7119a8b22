//! Single edits that make a level solvable, found by solving it again after each.

use super::edits::{self, Edit};
use super::{Diagnosis, Mend};
use crate::analysis::side_search::{NODES_BY_ROUND, Prices, Variants, prover};
use crate::engine::Puzzle;
use crate::error::Error;
use crate::grid::Cell;
use crate::search::{Effort, Meter, Status, Stop};
use crate::solver::Solver;
use crate::task::Task;

const EFFORT_FOR_ALL: Effort = 400_000_000;
const MOST_MENDS: usize = 8;

enum Outcome {
    Mended(Mend),
    Useless,
    Open,
}

/// Adds what the effort and the limits allow. Only being cancelled is an error among those.
pub(in crate::analysis) fn find(
    task: &Task,
    meter: &mut Meter,
    diagnosis: &mut Diagnosis,
) -> Result<(), Error> {
    let (puzzle, mut found) = (task.compiled.start.puzzle(), Vec::new());
    let variants = Variants::new(Prices::of(&task.compiled), EFFORT_FOR_ALL, meter);
    let ending = search(puzzle, nearest_first(puzzle, diagnosis), variants, &mut found);
    found.sort_by_key(|&(sort, _)| sort);
    diagnosis.mends = found.into_iter().map(|(_, mend)| mend).collect();
    diagnosis.has_all_mends = match ending {
        Err(Error::Stopped(stop)) if stop != Stop::Cancelled => false,
        is_all => is_all?,
    };
    Ok(())
}

/// Each edit with its sort. The sorts take turns, each from the trouble outwards.
fn nearest_first(puzzle: &Puzzle, diagnosis: &Diagnosis) -> Vec<(usize, Edit)> {
    const MOST_CELLS: usize = 16;
    let setting = puzzle.setting();
    let unmet = diagnosis
        .unmet
        .iter()
        .flat_map(|part| &part.spots)
        .filter(|_| diagnosis.culprits.is_empty());
    let trouble: Vec<Cell> = diagnosis
        .culprits
        .iter()
        .chain(unmet)
        .flat_map(|spot| spot.cells.clone())
        .take(MOST_CELLS)
        .collect();
    let mut all = Vec::new();
    for (sort, mut edits) in edits::all(setting).into_iter().enumerate() {
        edits.sort_by_cached_key(|edit| {
            let cells = edit.cells(setting).into_iter();
            cells.flat_map(|cell| trouble.iter().map(move |&other| cell.distance(other))).min()
        });
        all.extend(edits.into_iter().enumerate().map(|(rank, edit)| (rank, sort, edit)));
    }
    all.sort_by_key(|&(rank, sort, _)| (rank, sort));
    all.into_iter().map(|(_, sort, edit)| (sort, edit)).collect()
}

/// Says whether every edit was settled.
fn search(
    puzzle: &Puzzle,
    mut open: Vec<(usize, Edit)>,
    mut variants: Variants<'_>,
    found: &mut Vec<(usize, Mend)>,
) -> Result<bool, Error> {
    for nodes in NODES_BY_ROUND {
        for (sort, edit) in std::mem::take(&mut open) {
            if found.len() == MOST_MENDS || variants.is_spent() {
                return Ok(false);
            }
            let is_wanted = found.iter().filter(|of| of.0 == sort).count() < edit.most_alike();
            match if is_wanted {
                try_edit(puzzle, edit, nodes, &mut variants)?
            } else {
                Outcome::Open
            } {
                Outcome::Mended(mend) => found.push((sort, mend)),
                Outcome::Useless => {}
                Outcome::Open => open.push((sort, edit)),
            }
        }
    }
    Ok(open.is_empty())
}

fn try_edit(
    puzzle: &Puzzle,
    edit: Edit,
    nodes: u64,
    variants: &mut Variants<'_>,
) -> Result<Outcome, Error> {
    variants.glance()?;
    let setting = puzzle.setting();
    let (level, rules) = (edit.apply(setting), setting.rules());
    // It is no mend if it cannot be drawn, or leaves nothing to solve.
    let is_drawn = level.start.cell_without_glyph(rules).is_none();
    let edited = match Puzzle::new(level).and_then(|edited| Ok((edited.start().is_goal()?, edited)))
    {
        Ok((false, edited)) if is_drawn => edited,
        Ok(_) | Err(Error::Level(_) | Error::Fault(_)) => return Ok(Outcome::Useless),
        Err(error) => return Err(error),
    };
    let Some(first) = variants.solve(Solver::new().any(true), &edited, nodes)? else {
        return Ok(Outcome::Useless);
    };
    let Some(mut cost) = first.cost else {
        return Ok(match first.status {
            Status::Unsolvable => Outcome::Useless,
            _ => variants.check().map(|()| Outcome::Open)?,
        });
    };
    let mut optimal = first.optimal;
    if !optimal && let Some(best) = variants.solve(prover(), &edited, NODES_BY_ROUND[1])? {
        (cost, optimal) = (best.cost.map_or(cost, |best| best.min(cost)), best.optimal);
    }
    let optimal = optimal && rules.objective.is_none();
    Ok(Outcome::Mended(Mend {
        edit: edit.describe(setting),
        cells: edit.cells(setting),
        puzzle: edited,
        cost,
        optimal,
    }))
}
