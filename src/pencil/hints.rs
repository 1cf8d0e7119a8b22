//! The next cell for a person to fill in.

use super::Sat;
use crate::engine::core::{Sheet, Symbol};
use crate::engine::{Board, Move};
use crate::error::Error;
use crate::grid::CellId;
use crate::search::Meter;

/// Advice on a board of a pencil puzzle, from [`Solver::hint`](crate::Solver::hint).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hint {
    /// What is known of the move.
    pub kind: HintKind,
    /// The move; `None` if the board is finished, or the level has no solution.
    pub played: Option<Move>,
}

/// What a [`Hint`] says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HintKind {
    /// Every solution that keeps the entries has this one too.
    Forced,
    /// Some solution has this entry, and none is forced.
    Free,
    /// No solution keeps all the entries. The move takes back one that is in the way.
    Mistake,
    /// The board is a solution.
    Finished,
    /// The level has no solution.
    Unsolvable,
}

pub(crate) fn hint(board: &Board, meter: &mut Meter) -> Result<Hint, Error> {
    if board.is_goal()? {
        return Ok(Hint { kind: HintKind::Finished, played: None });
    }
    let (setting, state, watch) = (board.setting(), board.state(), &meter.watch().clone());
    let advice = |kind, cell, piece| Ok(Hint { kind, played: Some(setting.entry(cell, piece)) });
    let sheet = Sheet::new(board.puzzle(), watch)?;
    let mut sat = Sat::new(sheet.clone().with_entries(state), watch)?;
    let plainest = sat.propagated(meter)?;
    let Some(solution) = sat.solve_assuming(&[], meter)? else {
        return match mistake(Sat::new(sheet, watch)?, board, meter)? {
            Some(cell) => advice(HintKind::Mistake, cell, setting.start.piece(cell)),
            None => Ok(Hint { kind: HintKind::Unsolvable, played: None }),
        };
    };
    // What follows from the entries most directly is tried first.
    let cells = plainest.into_iter().chain(setting.grid.cells().iter());
    let lacking: Vec<_> = cells.filter(|&at| state.piece(at) != solution.piece(at)).collect();
    let mut free = setting.grid.region([]);
    for &cell in &lacking {
        let differs = !sat.encoding.holds(cell, Symbol::of_piece(solution.piece(cell)));
        if !free.contains(cell) {
            let Some(other) = sat.solve_assuming(&[differs], meter)? else {
                return advice(HintKind::Forced, cell, solution.piece(cell));
            };
            free |= &setting.grid.cells().filter(|at| other.piece(at) != solution.piece(at));
        }
    }
    advice(HintKind::Free, lacking[0], solution.piece(lacking[0]))
}

/// An entry that is in no solution, or else the first that fits none with the others so far. `None`
/// if there is no solution at all.
fn mistake(mut sat: Sat, board: &Board, meter: &mut Meter) -> Result<Option<CellId>, Error> {
    let (setting, state) = (board.setting(), board.state());
    let Some(solution) = sat.solve_assuming(&[], meter)? else { return Ok(None) };
    let entries =
        setting.grid.cells().iter().filter(|&at| state.piece(at) != setting.start.piece(at));
    let entries = entries.map(|at| (at, sat.encoding.holds(at, Symbol::of_piece(state.piece(at)))));
    let (right, doubtful): (Vec<_>, Vec<_>) =
        entries.partition(|&(at, _)| state.piece(at) == solution.piece(at));
    for &(cell, entry) in &doubtful {
        if sat.solve_assuming(&[entry], meter)?.is_none() {
            return Ok(Some(cell));
        }
    }
    let mut kept: Vec<_> = right.into_iter().map(|(_, entry)| entry).collect();
    for (cell, entry) in doubtful {
        kept.push(entry);
        if sat.solve_assuming(&kept, meter)?.is_none() {
            return Ok(Some(cell));
        }
    }
    Err(Error::Inconsistent("the entries both fit a solution and fit none".to_owned()))
}
