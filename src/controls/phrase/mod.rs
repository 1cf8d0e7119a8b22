//! Moves as people say them: `push right`, `walk up 2, left`, `C left 2`.
//!
//! A phrase names who moves and which way, so it means a move only on a given board. [`reading`]
//! defines that meaning, and [`writing`] gives only phrases that it has read back.

mod reading;
mod wording;
mod writing;

use std::fmt;
use std::ops::Range;

use super::archetype::is_player;
use super::stroke::{Stroke, cells_of_stroke};
use crate::engine::reference::{Delta, Edit, Interpreter};
use crate::engine::{Board, Move, Setting};
use crate::error::Error;
use crate::grid::CellId;
use crate::rules::{Action, Choices, Kind, MoveRule};
use crate::search::{Limits, Meter, Watch};
pub(crate) use reading::Player;
use writing::Runs;

/// One line of a solution as people read it: a move, or a run of steps. `Display` gives its text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Phrase {
    /// Such as `push right` or `C left 2`. A move that has no direction, or that a direction does
    /// not tell from others, is spelled as in the rule language.
    pub text: String,
    /// The indices of the moves that it stands for.
    pub moves: Range<usize>,
}

impl fmt::Display for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl Board {
    /// A move from this board as people say it.
    ///
    /// # Errors
    /// As for [`Board::play`].
    pub fn describe(&self, played: &Move) -> Result<String, Error> {
        let watch = Watch::default();
        let mut board = Interpreter::new(self, &watch);
        let said = Phrasebook::new(self.setting()).say(&mut board, played)?;
        Ok(said.map_or_else(|| played.to_string(), |said| said.wording.to_string()))
    }

    /// Moves from this board on as people say them, with runs of steps joined. Those that the
    /// limits leave no time for are spelled as in the rule language.
    ///
    /// ```
    /// use gridrule::search::Limits;
    /// use gridrule::{Puzzle, Rules, Solver};
    ///
    /// let puzzle = Puzzle::new(Rules::builtin("sokoban")?.level("@  $.")?)?;
    /// let moves = Solver::new().solve(&puzzle)?.moves;
    /// let phrases = puzzle.start().phrases(&moves, Limits::new())?;
    /// assert_eq!([&*phrases[0].text, &phrases[1].text], ["walk right 2", "push right"]);
    /// assert_eq!(puzzle.start().read_moves("walk right 2")?, moves[..2]);
    /// # Ok::<(), gridrule::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Board::play`].
    pub fn phrases(&self, moves: &[Move], limits: Limits) -> Result<Vec<Phrase>, Error> {
        Phrasebook::new(self.setting()).write(self, moves, Runs::Joined, &mut Meter::new(limits))
    }

    /// As [`Board::phrases`], with one for each move.
    pub fn phrase_each(&self, moves: &[Move], limits: Limits) -> Result<Vec<Phrase>, Error> {
        Phrasebook::new(self.setting()).write(self, moves, Runs::Apart, &mut Meter::new(limits))
    }

    /// The moves that one line means from this board on: a [`Phrase`], or a move as it is spelled.
    ///
    /// # Errors
    /// As for [`Board::play`].
    pub fn read_moves(&self, line: &str) -> Result<Vec<Move>, Error> {
        let (watch, mut moves) = (Watch::default(), Vec::new());
        let mut board = Interpreter::new(self, &watch);
        Phrasebook::new(self.setting()).read(&mut board, line, &mut |board, played| {
            board.play(&played).map(|()| moves.push(played))
        })?;
        Ok(moves)
    }
}

/// How the moves of one level are said.
pub(crate) struct Phrasebook<'a> {
    setting: &'a Setting,
    /// The player, facing any way.
    player: Vec<Kind>,
}

impl<'a> Phrasebook<'a> {
    pub fn new(setting: &'a Setting) -> Self {
        let player = setting.vocabulary().kinds().filter(|&kind| is_player(setting, kind));
        Self { setting, player: player.collect() }
    }

    /// Where the player is, as long as there is just one.
    fn player(&self, board: &Interpreter<'_>) -> Option<CellId> {
        let places = self.player.iter().map(|&kind| board.holding(kind));
        places.reduce(|all, own| all | &own).filter(|all| all.len() == 1)?.first()
    }

    fn stroke(
        &self,
        board: &Interpreter<'_>,
        rule: &MoveRule,
        player: Option<CellId>,
        (link, delta): (&Move, &Delta),
    ) -> Stroke {
        let after = |cell| {
            let written = delta.edits().iter().find_map(|edit| match *edit {
                Edit::Piece(at, piece, _) if at == cell => Some(piece),
                _ => None,
            });
            written.unwrap_or_else(|| board.state().piece(cell))
        };
        Stroke::new(&self.setting.grid, rule, link, player, board.state(), after)
    }
}

/// Whether a piece and a direction may be all that there is to say of a rule's moves.
fn has_phrases(rule: &MoveRule) -> bool {
    let picks = || {
        rule.body.steps.iter().filter_map(|step| match &step.item {
            Action::Pick(_, choices) => Some(choices),
            _ => None,
        })
    };
    let is_direction = |choices: &Choices| matches!(choices, Choices::Directions(_));
    picks().all(|choices| is_direction(choices) || matches!(choices, Choices::Groups(_)))
        && (picks().any(is_direction) || cells_of_stroke(rule).is_some())
}
