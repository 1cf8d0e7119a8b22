//! An author's questions about a pencil puzzle.

use super::{Analysis, SolutionCount};
use crate::engine::{Board, Puzzle};
use crate::error::Error;
use crate::grid::Cell;
use crate::level::Clue;
use crate::pencil::{Conflict, conflict};
use crate::search::Meter;
use crate::solver::{Solutions, Solver};

/// What the clues of a pencil puzzle come to. What a limit kept from being worked out is `None`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ClueAnalysis {
    /// Whether there is exactly one solution.
    pub is_unique: Option<bool>,
    /// The solution, or two if there are several.
    pub solutions: Vec<Board>,
    /// The cells in which those two differ.
    pub differing: Vec<Cell>,
    /// If the solution is unique: the clues of which any one could go, and it would still be.
    pub spare: Option<Vec<Clue>>,
    /// If there is no solution: why not.
    pub conflict: Option<Conflict>,
}

/// A limit is [`Error::Stopped`], and leaves in `analysis` what was found before.
pub(super) fn run(
    puzzle: &Puzzle,
    meter: &mut Meter,
    analysis: &mut Analysis,
) -> Result<(), Error> {
    let Solutions { report, list, stop } =
        Solver::new().limits(meter.remaining()).solutions(puzzle, 2)?;
    meter.progress.stats = report.stats;
    (analysis.status, analysis.cost, analysis.solution) =
        (report.status, report.cost, report.moves);
    let found = analysis.clues.insert(ClueAnalysis::default());
    found.solutions = list.into_iter().map(|solution| solution.end).collect();
    stop.map_or(Ok(()), Err)?;
    found.is_unique = Some(found.solutions.len() == 1);
    match &found.solutions[..] {
        [] => found.conflict = Some(conflict(puzzle, meter)?),
        [only] => {
            analysis.shortest_solutions = Some(SolutionCount::Finite("1".to_owned()));
            found.spare = Some(spare_clues(puzzle, only, meter)?);
        }
        [first, second, ..] => found.differing = first.differences(second),
    }
    Ok(())
}

fn spare_clues(puzzle: &Puzzle, solution: &Board, meter: &mut Meter) -> Result<Vec<Clue>, Error> {
    let mut spare = Vec::new();
    for clue in puzzle.clues() {
        if let Some(looser) = puzzle.without_clues(std::slice::from_ref(&clue))
            && looser.has_only(solution.state(), meter)?
        {
            spare.push(clue);
        }
    }
    Ok(spare)
}
