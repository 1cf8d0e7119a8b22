//! Making a solution typical of its board.
//!
//! Where a solver has to join up patches that are cut off, it mostly does so by giving them up, and
//! its solutions keep to one corner. A random walk among the solutions spreads them out again.

use rand::RngExt;
use rand::seq::IteratorRandom;

use super::count_trial;
use crate::engine::{Board, Puzzle, State};
use crate::error::Error;
use crate::generator::Random;
use crate::search::Meter;

/// A patch grows by a cell's width in a few sweeps.
const SWEEPS_FOR_EACH_LINE: usize = 4;

/// Changes one cell at a time, wherever the board stays solved.
pub(super) fn wander(
    puzzle: &Puzzle,
    mut solution: State,
    random: &mut Random,
    meter: &mut Meter,
) -> Result<State, Error> {
    let (grid, domains) = (&puzzle.setting().grid, puzzle.setting().domains());
    for _ in 0..SWEEPS_FOR_EACH_LINE * (grid.width() + grid.height()) {
        let mut can_change = false;
        for at in grid.cells().iter() {
            let others = domains[at.index()].iter().filter(|of| of.piece() != solution.piece(at));
            let Some(other) = others.choose(random) else { continue };
            count_trial(meter)?;
            let mut changed = solution.clone();
            changed.put(at, other.piece());
            if Board::new(puzzle.clone(), changed.clone()).is_goal()? {
                can_change = true;
                // A sweep that took every change would only swing to and fro.
                if random.random() {
                    solution = changed;
                }
            }
        }
        if !can_change {
            break;
        }
    }
    Ok(solution)
}
