//! Plain backtracking: the cells in reading order, and each constraint checked after each choice.
//!
//! It shares nothing with the clauses, so it serves as their baseline and their oracle.

use super::breaches::verdict;
use super::{Filler, Round};
use crate::engine::Board;
use crate::engine::core::{Field, Ranges, Sheet, Symbols};
use crate::error::Error;
use crate::grid::CellId;
use crate::search::{Meter, Stop};

const NODES_PER_ROUND: usize = 16;

/// A cell that is being decided.
struct Frame {
    untried: Symbols,
    /// How many of the constraints were still open before it.
    open: usize,
}

pub(crate) struct Backtrack {
    sheet: Sheet,
    cells: Vec<CellId>,
    ranges: Ranges,
    /// The indexes of the constraints, those that are sure to hold last.
    constraints: Vec<usize>,
    frames: Vec<Frame>,
    has_begun: bool,
}

impl Backtrack {
    pub fn new(sheet: Sheet) -> Self {
        let (cells, constraints) =
            (sheet.open_cells().collect(), (0..sheet.constraints.len()).collect());
        Self {
            cells,
            ranges: sheet.ranges(),
            constraints,
            frames: Vec::new(),
            has_begun: false,
            sheet,
        }
    }

    /// Makes the next choice, and says how many constraints are open. `None` if none is left.
    fn choose(&mut self) -> Option<usize> {
        if !std::mem::replace(&mut self.has_begun, true) {
            return Some(self.constraints.len());
        }
        loop {
            let cell = self.cells[self.frames.len().checked_sub(1)?];
            let frame = self.frames.last_mut()?;
            if let Some(symbol) = frame.untried.first() {
                frame.untried = frame.untried - symbol.into();
                self.ranges.set_pieces(cell, symbol.into());
                return Some(frame.open);
            }
            self.ranges.set_pieces(cell, self.sheet.domains[cell.index()]);
            self.frames.pop();
        }
    }

    /// How many of the first constraints stay open. `None` if one is broken.
    fn check(&mut self, mut open: usize) -> Option<usize> {
        for at in (0..open).rev() {
            match verdict(
                &self.sheet.constraints[self.constraints[at]],
                self.sheet.grid(),
                &self.ranges,
            ) {
                Some(false) => return None,
                Some(true) => {
                    open -= 1;
                    self.constraints.swap(at, open);
                }
                None => {}
            }
        }
        Some(open)
    }
}

impl Filler for Backtrack {
    fn round(&mut self, meter: &mut Meter) -> Result<Round, Error> {
        for _ in 0..NODES_PER_ROUND {
            meter.check(self.bytes())?;
            if meter.nodes_left() == 0 {
                return Err(Stop::Nodes.into());
            }
            let Some(open) = self.choose() else { return Ok(Round::Exhausted) };
            meter.progress.stats.expanded += 1;
            let Some(open) = self.check(open) else { continue };
            meter.progress.stats.generated += 1;
            if let Some(cell) = self.cells.get(self.frames.len()) {
                self.frames.push(Frame { untried: self.sheet.domains[cell.index()], open });
                continue;
            }
            // Bounds on groups are rough even on a full board, so the interpreter has the last word.
            let state = self
                .sheet
                .state(|cell, symbol| self.ranges.of(Field::PIECES, symbol).contains(cell));
            if open == 0 || Board::new(self.sheet.puzzle().clone(), state.clone()).is_goal()? {
                return Ok(Round::Found(state));
            }
        }
        Ok(Round::Unfinished)
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.constraints[..]) + size_of_val(&self.frames[..])
    }
}
