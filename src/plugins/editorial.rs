//! Gameball, by the construction in Pawel Kacprzak's editorial.

use super::Plugin;
use super::model::GAMEBALL;
use crate::engine::{Board, Move};
use crate::grid::{Cell, Grid};
use crate::search::{Budget, Stop, Verdict};

pub(super) struct Editorial;

impl Plugin for Editorial {
    fn name(&self) -> &str {
        "editorial"
    }

    fn summary(&self) -> &str {
        "Gameball without search: clears a rectangle with one hole, line by line"
    }

    fn construct(&self, board: &Board, budget: &mut Budget<'_>) -> Verdict<Vec<Move>> {
        let (mut plan, hole) = match Plan::new(board) {
            Ok(start) => start,
            Err(why) => return Verdict::Declined(why),
        };
        let unsolvable = |why: &str| Verdict::Unsolvable(why.to_owned());
        match (plan.rows, plan.cols) {
            (1, 1) => unsolvable("there is no ball, and no move adds one"),
            (1, 2) => Verdict::Optimal(Vec::new()),
            (2, 2) => unsolvable("only a jump removes a ball, and a 2x2 board has no room for one"),
            _ => match plan.clear(hole, budget) {
                Ok(()) => Verdict::Solved(plan.moves),
                Err(stop) => Verdict::Stopped(stop),
            },
        }
    }
}

/// A row and a column of a [`Plan`], counted from 0.
type Spot = (usize, usize);

/// Moves on a board that is seen transposed if need be, so that `rows <= cols`.
struct Plan {
    rows: usize,
    cols: usize,
    is_transposed: bool,
    step: String,
    jump: String,
    moves: Vec<Move>,
}

impl Plan {
    /// A plan with no moves yet and the place of the hole, or why the construction does not fit.
    fn new(board: &Board) -> Result<(Self, Spot), String> {
        let (step, jump) = GAMEBALL.recognise(board.puzzle().rules(), |likeness| {
            Some((likeness.move_name("step")?.to_owned(), likeness.move_name("jump")?.to_owned()))
        })?;
        let grid = &board.setting().grid;
        check_rectangle(grid)?;
        let hole = only_hole(board)?;
        let is_transposed = grid.height() > grid.width();
        let (rows, cols) = transposed(is_transposed, (grid.height(), grid.width()));
        let plan = Self { rows, cols, is_transposed, step, jump, moves: Vec::new() };
        Ok((plan, transposed(is_transposed, (hole.row - 1, hole.col - 1))))
    }

    /// Leaves one ball. The board has at least three columns.
    fn clear(&mut self, hole: Spot, budget: &mut Budget<'_>) -> Result<(), Stop> {
        let (bottom, right) = (self.rows - 1, self.cols - 1);
        budget.check(0)?;
        self.bring_hole_to_corner(hole);
        self.reduce_row(0);
        if self.rows == 1 {
            return Ok(());
        }
        for col in 0..right {
            budget.check(size_of_val(&*self.moves))?;
            self.reduce_column(col);
        }
        self.step((bottom, 0), (bottom - 1, 0));
        self.reduce_row(bottom);
        self.step((0, right), (0, right - 1));
        self.reduce_column(right);
        self.finish(bottom, right);
        Ok(())
    }

    fn bring_hole_to_corner(&mut self, (row, col): Spot) {
        (0..row).rev().for_each(|above| self.step((above, col), (above + 1, col)));
        (0..col).rev().for_each(|before| self.step((0, before), (0, before + 1)));
    }

    fn reduce_row(&mut self, row: usize) {
        self.reduce(self.cols, |col| (row, col));
    }

    fn reduce_column(&mut self, col: usize) {
        self.reduce(self.rows, |row| (row, col));
    }

    /// Turns the line `.****` into `....*`.
    fn reduce(&mut self, length: usize, spot: impl Fn(usize) -> Spot) {
        for third in 2..length {
            let [hole, first, second] = [third - 2, third - 1, third].map(&spot);
            self.step(first, hole);
            self.step(second, first);
            self.jump([hole, first, second]);
        }
    }

    /// Brings the two balls that were set aside to the one in the corner, which jumps both.
    fn finish(&mut self, bottom: usize, right: usize) {
        let [landing, middle, corner] = [right - 2, right - 1, right].map(|col| (bottom, col));
        (0..bottom).for_each(|row| self.step((row, right - 1), (row + 1, right - 1)));
        self.jump([corner, middle, landing]);
        (0..right - 1).for_each(|col| self.step((bottom - 1, col), (bottom - 1, col + 1)));
        self.step((bottom - 1, right - 1), middle);
        self.jump([landing, middle, corner]);
    }

    fn step(&mut self, from: Spot, to: Spot) {
        self.moves.push(Move::new(&self.step, [from, to].map(|spot| self.cell(spot))));
    }

    fn jump(&mut self, line: [Spot; 3]) {
        self.moves.push(Move::new(&self.jump, line.map(|spot| self.cell(spot))));
    }

    fn cell(&self, spot: Spot) -> Cell {
        let (row, col) = transposed(self.is_transposed, spot);
        Cell::new(row + 1, col + 1)
    }
}

fn transposed(is_transposed: bool, (row, col): Spot) -> Spot {
    if is_transposed { (col, row) } else { (row, col) }
}

fn check_rectangle(grid: &Grid) -> Result<(), String> {
    if grid.cells().len() < grid.area() {
        return Err("the board has void cells, and the construction needs a full rectangle".into());
    }
    let is_fenced =
        |cell| grid.sides().iter().any(|side| grid.step(cell, side) != grid.adjacent(cell, side));
    match grid.cells().iter().find(|&cell| is_fenced(cell)) {
        Some(cell) => Err(format!("a fence beside {} blocks the construction", grid.cell(cell))),
        None => Ok(()),
    }
}

fn only_hole(board: &Board) -> Result<Cell, String> {
    let holes: Vec<Cell> = board.puzzle().cells().filter(|&at| board.piece(at).is_none()).collect();
    match holes[..] {
        [hole] => Ok(hole),
        _ => Err(format!("the board has {} holes, and the construction needs one", holes.len())),
    }
}
