//! A few clues and rules that leave a level without a solution.

use super::breaches::verdict;
use super::{Breach, Filler, Sat, shrink};
use crate::engine::Puzzle;
use crate::engine::core::{Constraint, Sheet};
use crate::error::Error;
use crate::level::Clue;
use crate::search::Meter;

/// Clues and rules that no board can satisfy together. Each was tried, and could not be left out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Conflict {
    /// The clues.
    pub clues: Vec<Clue>,
    /// The rules, each at one part of the board.
    pub rules: Vec<Breach>,
}

/// The level must have no solution. The rules are cut down first: the fewest clues that conflict
/// under all of them may take a far longer argument.
pub(crate) fn conflict(puzzle: &Puzzle, meter: &mut Meter) -> Result<Conflict, Error> {
    let sheet = Sheet::new(puzzle, meter.watch())?;
    let (core, mut clues) = (unsatisfiable_core(&sheet, meter)?, puzzle.clues());
    let is_kept = |constraint: &Constraint| core.iter().any(|of| of.is_like(constraint));
    let idle = shrink(&clues, |gone| {
        let Some(looser) = puzzle.without_clues(gone) else { return Ok(false) };
        let sheet = Sheet::new(&looser, meter.watch())?.keeping(is_kept);
        // A rule that is about a clue goes with it, and the rest might then fail for another reason.
        let is_left = |constraint| sheet.constraints.iter().any(|of| of.is_like(constraint));
        Ok(core.iter().all(is_left) && Sat::new(sheet, meter.watch())?.next(meter)?.is_none())
    })?;
    clues.retain(|clue| !idle.contains(clue));
    let rules = core.iter().map(|constraint| Breach::new(&sheet, constraint, None));
    Ok(Conflict { clues, rules: rules.collect() })
}

/// One constraint for each part of a line.
fn unsatisfiable_core(sheet: &Sheet, meter: &mut Meter) -> Result<Vec<Constraint>, Error> {
    let ranges = sheet.ranges();
    if let Some(alone) =
        sheet.constraints.iter().find(|of| verdict(of, sheet.grid(), &ranges) == Some(false))
    {
        return Ok(vec![alone.clone()]);
    }
    let groups: Vec<_> = sheet.constraints.chunk_by(Constraint::is_like).collect();
    let (mut sat, selectors) = Sat::selective(sheet, &groups, meter.watch())?;
    let mut core: Vec<_> = (0..selectors.len()).collect();
    let mut blamed_among = |kept: Vec<usize>| -> Result<_, Error> {
        let assumed: Vec<_> = kept.iter().map(|&at| selectors[at]).collect();
        let is_refuted = sat.solve_assuming(&assumed, meter)?.is_none();
        Ok(is_refuted
            .then(|| kept.into_iter().filter(|&at| sat.is_blamed(selectors[at])).collect()))
    };
    core = blamed_among(core.clone())?.unwrap_or(core);
    for doubted in core.clone() {
        if core.contains(&doubted) {
            core = blamed_among(core.iter().copied().filter(|&at| at != doubted).collect())?
                .unwrap_or(core);
        }
    }
    Ok(core.into_iter().map(|at| groups[at][0].clone()).collect())
}
