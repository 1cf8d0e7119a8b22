//! Levels and their positions. Moves cross to Python as they are spelt, and cells count from 0.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::OnceLock;

use gridrule::{Animation, Breach, Cell, Error, Expectation, Move, Notation, Snapshot, Theme};
use pyo3::prelude::*;

use crate::errors::{exception, warnings};
use crate::session::{Budget, Session};

/// A row and a column.
type Index = (usize, usize);
type Numbers = (Vec<u8>, Vec<u32>, Vec<Option<(usize, u16)>>, Vec<i64>);

fn parsed(moves: &[String]) -> PyResult<Vec<Move>> {
    moves.iter().map(|text| text.parse()).collect::<Result<_, Error>>().map_err(exception)
}

fn cell(row: usize, col: usize) -> Cell {
    Cell::new(row.saturating_add(1), col.saturating_add(1))
}

fn index(cell: Cell) -> Index {
    (cell.row - 1, cell.col - 1)
}

#[pyclass(frozen, module = "gridrule._native")]
pub struct Puzzle {
    pub puzzle: gridrule::Puzzle,
    theme: OnceLock<Theme>,
}

impl Puzzle {
    pub fn new(puzzle: gridrule::Puzzle) -> Self {
        Self { puzzle, theme: OnceLock::new() }
    }
}

#[pymethods]
impl Puzzle {
    fn title(&self) -> Option<&str> {
        self.puzzle.level().title()
    }

    fn warnings<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        warnings(py, self.puzzle.level().warnings())
    }

    fn expected_cost(&self) -> Option<u64> {
        self.puzzle.level().expectations().iter().find_map(|expectation| match expectation {
            Expectation::Cost(cost) => Some(*cost),
            _ => None,
        })
    }

    fn text(&self) -> PyResult<String> {
        self.puzzle.level().to_text().map_err(exception)
    }

    fn shape(&self) -> (usize, usize) {
        (self.puzzle.height(), self.puzzle.width())
    }

    fn cells(&self) -> Vec<Index> {
        self.puzzle.cells().map(index).collect()
    }

    fn start(&self) -> Board {
        Board(self.puzzle.start())
    }

    fn cost_of(&self, spelling: &str) -> PyResult<u64> {
        spelling.parse().and_then(|played| self.puzzle.cost_of(&played)).map_err(exception)
    }

    fn restore(&self, numbers: Numbers) -> PyResult<Board> {
        let mut snapshot = Snapshot::default();
        (snapshot.pieces, snapshot.marks, snapshot.bodies, snapshot.counters) = numbers;
        self.puzzle.restore(&snapshot).map(Board).map_err(exception)
    }

    fn write(&self, notation: &str, moves: Vec<String>) -> PyResult<String> {
        let moves = parsed(&moves)?;
        notation.parse().and_then(|it: Notation| it.write(&self.puzzle, &moves)).map_err(exception)
    }

    fn still(&self, py: Python<'_>, board: &Board) -> String {
        py.detach(|| self.theme.get_or_init(|| Theme::new(&self.puzzle)).still(&board.0))
    }

    fn animation(&self, py: Python<'_>, moves: Vec<String>) -> PyResult<String> {
        let moves = parsed(&moves)?;
        Session::new(py, &Budget::default()).run(py, |limits| {
            let drawn = Animation::within(&self.puzzle, &moves, limits)?;
            drawn.stop.map_or(Ok(drawn.svg), |stop| Err(stop.into()))
        })
    }
}

#[pyclass(frozen, module = "gridrule._native")]
pub struct Board(pub gridrule::Board);

impl Board {
    /// The moves that some lines mean, and the board after them. A line is a move as it is spelt,
    /// or a phrase such as `walk right 3`.
    pub fn follow(&self, lines: &[String]) -> Result<(Vec<Move>, gridrule::Board), Error> {
        let (mut moves, mut board) = (Vec::new(), self.0.clone());
        for line in lines {
            for played in board.read_moves(line)? {
                board = board.play(&played)?;
                moves.push(played);
            }
        }
        Ok((moves, board))
    }
}

#[pymethods]
impl Board {
    fn same_state(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    fn state_hash(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.0.hash(&mut hasher);
        hasher.finish()
    }

    fn drawing(&self) -> String {
        self.0.to_string()
    }

    fn level_text(&self) -> Option<String> {
        self.0.to_level_text()
    }

    fn piece(&self, row: usize, col: usize) -> Option<&str> {
        self.0.piece(cell(row, col))
    }

    fn glyph(&self, row: usize, col: usize) -> Option<&str> {
        self.0.glyph(cell(row, col))
    }

    fn marks(&self, row: usize, col: usize) -> Vec<&str> {
        self.0.marks(cell(row, col)).collect()
    }

    /// The cells with a piece or a mark of this name or family; `None` if the rules have neither.
    fn find(&self, name: &str) -> Option<Vec<Index>> {
        let (puzzle, snapshot) = (self.0.puzzle(), self.0.snapshot());
        let is_named = |full: &str| full == name || full.split('[').next() == Some(name);
        let pieces: Vec<_> = puzzle.rules().piece_names().iter().map(|it| is_named(it)).collect();
        let marks = puzzle.rules().mark_names().enumerate().filter(|(_, it)| is_named(it));
        let marks: u32 = marks.map(|(bit, _)| 1 << bit).sum();
        let has = |&(row, col): &Index| {
            let at = row * puzzle.width() + col;
            let piece = usize::from(snapshot.pieces[at]).checked_sub(1);
            piece.is_some_and(|piece| pieces[piece]) || snapshot.marks[at] & marks != 0
        };
        let is_known = marks != 0 || pieces.contains(&true);
        is_known.then(|| puzzle.cells().map(index).filter(has).collect())
    }

    fn counters(&self) -> Vec<(&str, i64)> {
        self.0.counters().collect()
    }

    fn numbers(&self) -> Numbers {
        let Snapshot { pieces, marks, bodies, counters, .. } = self.0.snapshot();
        (pieces, marks, bodies, counters)
    }

    fn is_goal(&self) -> PyResult<bool> {
        self.0.is_goal().map_err(exception)
    }

    fn value(&self) -> PyResult<Option<i64>> {
        self.0.value().map_err(exception)
    }

    fn successors(&self) -> PyResult<Vec<(String, Self)>> {
        let moves = self.0.moves().map_err(exception)?.into_iter();
        Ok(moves.map(|(played, next)| (played.to_string(), Self(next))).collect())
    }

    fn play(&self, lines: Vec<String>) -> PyResult<Self> {
        self.follow(&lines).map(|(_, end)| Self(end)).map_err(exception)
    }

    fn describe(&self, py: Python<'_>, moves: Vec<String>) -> PyResult<Vec<String>> {
        let (moves, session) = (parsed(&moves)?, Session::new(py, &Budget::default()));
        let phrases = session.run(py, |limits| self.0.phrases(&moves, limits))?;
        Ok(phrases.into_iter().map(|phrase| phrase.text).collect())
    }

    fn breaches(&self) -> Vec<(usize, Option<String>, Vec<Index>)> {
        let described = |Breach { rule, part, cells, .. }| {
            (rule.line(), part, cells.into_iter().map(index).collect())
        };
        self.0.breaches().into_iter().map(described).collect()
    }
}
