//! A position of a puzzle, and the moves from it.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::reference::{Interpreter, Scope};
use super::{Move, Puzzle, Setting, State};
use crate::error::Error;
use crate::grid::Cell;
use crate::rules::{Form, Part, Piece, RegionExpr};
use crate::search::{Limits, Meter, Watch};

/// A position of a [`Puzzle`]: its pieces, marks and counters.
///
/// Everything here is answered by the reference interpreter, which defines the language. Boards of
/// one puzzle are equal when they are the same state. `Display` draws the board in its glyphs.
#[derive(Clone)]
pub struct Board {
    puzzle: Puzzle,
    state: State,
}

impl Board {
    pub(crate) fn new(puzzle: Puzzle, state: State) -> Self {
        Self { puzzle, state }
    }

    pub(crate) fn with_state(&self, state: State) -> Self {
        Self::new(self.puzzle.clone(), state)
    }

    pub(crate) fn state(&self) -> &State {
        &self.state
    }

    pub(crate) fn setting(&self) -> &Setting {
        self.puzzle.setting()
    }

    pub(crate) fn scope(&self) -> Scope<'_> {
        Scope::unbound(self.setting(), &self.state)
    }

    /// The puzzle that this is a position of.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    fn declaration(&self, cell: Cell) -> Option<&Piece> {
        let kind = self.state.piece(self.setting().grid.id(cell)?)?;
        Some(self.setting().vocabulary().piece(kind))
    }

    /// The declared name of the piece on a cell; `None` if the cell is empty or off the board.
    pub fn piece(&self, cell: Cell) -> Option<&str> {
        self.declaration(cell).map(|piece| &*piece.name)
    }

    /// The glyph of the piece on a cell, which tells the members of a family apart.
    pub fn glyph(&self, cell: Cell) -> Option<&str> {
        let piece = self.declaration(cell)?;
        let body = self.state.body(self.setting().grid.id(cell)?);
        let label = body.filter(|_| piece.form == Form::Body).map_or(0, |body| body.label.0);
        piece.glyphs.get(usize::from(label)).map(String::as_str)
    }

    /// The names of the marks on a cell.
    pub fn marks(&self, cell: Cell) -> impl Iterator<Item = &str> {
        let id = self.setting().grid.id(cell);
        let marks = self.setting().vocabulary().marks.iter().zip(&self.state.marks);
        marks
            .filter(move |(_, on)| id.is_some_and(|id| on.contains(id)))
            .map(|(mark, _)| &*mark.name)
    }

    /// The name and value of each counter.
    pub fn counters(&self) -> impl Iterator<Item = (&str, i64)> {
        let names = self.setting().vocabulary().counters.iter().map(|counter| &*counter.name);
        names.zip(self.state.counters.iter().copied())
    }

    /// The board as the text of a level, with its counters, its goal picture, its clues and its zones.
    ///
    /// `None` if the rules have no glyph for something on it, or read `start(..)`, which a level
    /// that began here would change.
    pub fn to_level_text(&self) -> Option<String> {
        let (setting, rules) = (self.setting(), self.setting().rules());
        let mut reads_start = false;
        rules.regions(&mut |region| {
            let RegionExpr::Start(of) = region else { return };
            reads_start |= self.state != setting.start
                && (!Part::Region(of).is_closed()
                    || self.scope().region(of) != self.scope().region(region));
        });
        let counters = rules.vocabulary.counters.iter().zip(&self.state.counters);
        let settings = counters.filter(|(counter, value)| counter.start != **value);
        let mut text: String =
            settings.map(|(of, value)| format!(";; set {} {value}\n", of.name)).collect();
        text += &setting.level.annotations.margins_text();
        let picture = setting.picture(&self.state);
        // Bodies that touch and share a glyph would be read back as one.
        let read_back = State::from_picture(&picture, &setting.grid, &rules.vocabulary);
        text += &picture
            .to_text(rules)
            .filter(|_| !reads_start && read_back.bodies == self.state.bodies)?;
        if let Some(goal) = setting.level.goal.as_ref().filter(|_| rules.uses_placed) {
            text = text + ";; goal\n" + &goal.to_text(rules)?;
        }
        if let Some(shape) = setting.level.shape.as_ref().filter(|_| rules.uses_formed) {
            text = text + ";; shape\n" + &shape.to_text(rules)?;
        }
        if rules.uses_zones {
            text += &setting.level.annotations.zones_text(&picture);
        }
        Some(text)
    }

    /// The lines of its picture, as `Display` draws them, without the counters.
    pub fn rows(&self) -> Vec<String> {
        let setting = self.setting();
        setting.picture(&self.state).rows_as_shown(setting.rules())
    }

    /// The board for a person: with its rows and columns numbered, its clues, zones and counters.
    pub fn diagram(&self) -> String {
        super::drawing::diagram(self.setting(), &self.state)
    }

    /// Whether the goal holds. Rules with an objective and no goal may end anywhere.
    pub fn is_goal(&self) -> Result<bool, Error> {
        self.setting().rules().goal.as_ref().map_or(Ok(true), |goal| self.scope().judge(goal))
    }

    /// The value of the objective, if the rules have one.
    pub fn value(&self) -> Result<Option<i64>, Error> {
        let objective = self.setting().rules().objective.as_ref();
        objective.map(|objective| self.scope().measure(&objective.value)).transpose()
    }

    /// Every legal move with the board that it leads to, in the order of the rules.
    ///
    /// Spellings of one name that lead to one board are one move, and are listed once.
    pub fn moves(&self) -> Result<Vec<(Move, Board)>, Error> {
        let (watch, mut moves) = (Watch::default(), Vec::new());
        Interpreter::new(self, &watch).for_each_move(|next| {
            let played = next.spelling();
            let bytes = played.bytes() + next.state.bytes();
            moves.push((played, self.with_state(next.state.clone())));
            bytes
        })?;
        Ok(moves)
    }

    /// The board after a move. An [`Error::Illegal`] names the line and the part that forbids it.
    pub fn play(&self, played: &Move) -> Result<Board, Error> {
        self.play_watched(played, &Watch::default())
    }

    /// As [`Board::play`], but fails with [`Error::Stopped`] at a limit on time or memory, or once
    /// cancelled.
    pub fn play_within(&self, played: &Move, limits: Limits) -> Result<Board, Error> {
        let mut meter = Meter::new(limits);
        meter.check(0).map_err(Error::Stopped)?;
        self.play_watched(played, meter.watch())
    }

    fn play_watched(&self, played: &Move, watch: &Watch) -> Result<Board, Error> {
        let mut interpreter = Interpreter::new(self, watch);
        interpreter.play(played).map(|()| interpreter.into_board())
    }
}

impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        self.state == other.state && self.setting().level.start == other.setting().level.start
    }
}

impl Eq for Board {}

impl Hash for Board {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.state.hash(hasher);
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&super::drawing::draw(self.setting(), &self.state))
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Board(\n{self}\n)")
    }
}
