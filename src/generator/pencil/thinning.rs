//! Taking clues away for as long as the solution stays the only one.
//!
//! Fewer clues never leave fewer solutions, so a clue that could not go when it was tried cannot
//! go later, and one pass is enough.

use rand::seq::SliceRandom;

use super::layout::Layouts;
use crate::engine::core::{Sheet, Symbol};
use crate::engine::{Puzzle, State};
use crate::error::Error;
use crate::generator::Random;
use crate::grid::CellId;
use crate::level::Clue;
use crate::pencil::Sat;
use crate::search::Meter;

pub(super) struct Thinning {
    pub solution: State,
    /// With the clues that are in `dropped` still on it.
    board: Puzzle,
    dropped: Vec<Clue>,
    /// The cells that are filled in come first, and are tried on one solver where that is sound.
    givens: Option<Givens>,
    /// The next is the last.
    others: Vec<Clue>,
}

/// A filled cell is only an assumption about the board without it, so its clauses serve every trial.
struct Givens {
    blank: Puzzle,
    sat: Option<Sat>,
    /// Those before `needed` have been tried.
    cells: Vec<CellId>,
    needed: usize,
}

impl Thinning {
    pub fn new(board: Puzzle, solution: State, layouts: &Layouts, random: &mut Random) -> Self {
        let (setting, template, mut clues) = (board.setting(), &layouts.template, board.clues());
        let cell = |clue: &Clue| board.clue_cell(clue);
        clues.retain(|clue| match clue.is_annotation() {
            true => !template.keeps_annotations,
            false => !template.keeps_clue(&board, clue),
        });
        clues.shuffle(random);
        let open = layouts.bare.setting().domains();
        let symbol = |at: CellId| Symbol::of_piece(setting.start.piece(at));
        let is_given =
            |clue: &Clue| cell(clue).is_some_and(|at| open[at.index()].contains(symbol(at)));
        let (given, mut others): (Vec<_>, Vec<_>) = clues.into_iter().partition(is_given);
        let cells: Vec<CellId> = given.iter().filter_map(cell).collect();
        let is_assumable = |blank: &Puzzle| {
            let (own, wide) = (setting.domains(), blank.setting().domains());
            let is_same = |at: CellId| match cells.contains(&at) {
                true => {
                    own[at.index()] == symbol(at).into() && wide[at.index()].contains(symbol(at))
                }
                false => own[at.index()] == wide[at.index()],
            };
            !setting.rules().reads_start() && setting.grid.cells().iter().all(is_same)
        };
        let blank = board.without_clues(&given).filter(is_assumable);
        if blank.is_none() {
            others.extend(given);
        }
        let givens = blank.map(|blank| Givens { blank, sat: None, cells, needed: 0 });
        Self { solution, board, dropped: Vec::new(), givens, others }
    }

    pub fn board(&self) -> Puzzle {
        self.board.without_clues(&self.dropped).unwrap_or_else(|| self.board.clone())
    }

    /// Tries to do without one more clue. `false` if all have been tried.
    pub fn try_next(&mut self, meter: &mut Meter) -> Result<bool, Error> {
        let (clue, is_spare) = match self.givens.as_mut().filter(|of| of.needed < of.cells.len()) {
            Some(givens) => {
                let at = givens.cells[givens.needed];
                (
                    Clue::Cell(self.board.setting().grid.cell(at)),
                    givens.try_next(&self.solution, meter)?,
                )
            }
            None => {
                let Some(clue) = self.others.pop() else { return Ok(false) };
                let rest = self
                    .board
                    .without_clues(&[&self.dropped[..], std::slice::from_ref(&clue)].concat());
                (clue, rest.map_or(Ok(false), |rest| rest.has_only(&self.solution, meter))?)
            }
        };
        self.dropped.extend(is_spare.then_some(clue));
        Ok(true)
    }
}

impl Givens {
    /// A given is spare if the others leave its cell no other choice.
    fn try_next(&mut self, solution: &State, meter: &mut Meter) -> Result<bool, Error> {
        let sat = match &mut self.sat {
            Some(sat) => sat,
            none => none.insert(Sat::new(Sheet::new(&self.blank, meter.watch())?, meter.watch())?),
        };
        let holds = |&at: &CellId| sat.encoding.holds(at, Symbol::of_piece(solution.piece(at)));
        let mut assumed: Vec<_> = self.cells.iter().map(holds).collect();
        assumed[self.needed] = !assumed[self.needed];
        let is_spare = sat.solve_assuming(&assumed, meter)?.is_none();
        match is_spare {
            true => drop(self.cells.remove(self.needed)),
            false => self.needed += 1,
        }
        Ok(is_spare)
    }
}
