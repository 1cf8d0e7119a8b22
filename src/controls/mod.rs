//! How a player's keys and clicks come to mean moves.

mod archetype;
mod enclosure;
mod gesture;
mod phrase;
mod refusal;
mod stroke;

pub(crate) use archetype::Archetype;
pub(crate) use enclosure::Enclosure;
pub use gesture::Gesture;
pub use phrase::Phrase;
pub(crate) use phrase::{Phrasebook, Player};

use crate::engine::{Board, Setting, State};
use crate::grid::{Cell, CellId, Region};

/// What the pieces and marks of one level are to a player.
#[derive(Clone, Debug)]
pub(crate) struct Controls {
    /// By [`Kind`](crate::rules::Kind).
    pub pieces: Vec<Archetype>,
    /// By [`MarkId`](crate::rules::MarkId).
    pub marks: Vec<Archetype>,
    /// All cells but the bare ones that walls shut off from a walking player.
    pub in_play: Region,
}

impl Controls {
    pub fn new(setting: &Setting) -> Self {
        let (pieces, marks) = (archetype::of_pieces(setting), archetype::of_marks(setting));
        Self { in_play: archetype::cells_in_play(setting, &pieces), pieces, marks }
    }

    /// Where the piece is that every move follows, if the rules have one.
    pub fn player(&self, board: &Board) -> Option<Cell> {
        let grid = &board.setting().grid;
        let is_player = |&cell: &CellId| self.at(board.state(), cell) == Some(Archetype::Player);
        grid.cells().iter().find(is_player).map(|cell| grid.cell(cell))
    }

    fn at(&self, state: &State, cell: CellId) -> Option<Archetype> {
        state.piece(cell).map(|kind| self.pieces[kind.index()])
    }
}
