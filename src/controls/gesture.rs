//! Legal moves as a player would point at them.

use super::Controls;
use super::stroke::Stroke;
use crate::engine::reference::Interpreter;
use crate::engine::{Board, Choice, Move};
use crate::error::Error;
use crate::grid::{Cell, CellId, Direction, Region};
use crate::rules::{Action, Choices, MoveRule};
use crate::search::Watch;

/// One legal link of a move, with the cells and the direction by which a player would ask for it.
///
/// A chain is played one link at a time. A move with several spellings has a gesture for each.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Gesture {
    /// The link, as a move of its own.
    pub played: Move,
    /// The board that it leads to.
    pub next: Board,
    /// The cells of what is picked or moved. None, if the move names no cell or piece.
    pub grip: Vec<Cell>,
    /// The cells that it moves onto, if it goes anywhere.
    pub targets: Vec<Cell>,
    /// The way that it goes, if that is a straight line.
    pub direction: Option<Direction>,
    /// Whether what is gripped is likely to be moved again: it is steered, or it leads a chain.
    pub keeps_grip: bool,
}

impl Controls {
    /// Every way to make one link of a move on a board.
    pub fn gestures(&self, board: &Board) -> Result<Vec<Gesture>, Error> {
        let (setting, mut gestures) = (board.setting(), Vec::new());
        let player = self.player(board).and_then(|cell| setting.grid.id(cell));
        for rule in &setting.rules().moves {
            for (played, next) in Interpreter::new(board, &Watch::default()).links(rule)? {
                gestures.push(Gesture::new(board, rule, played, next, player));
            }
        }
        Ok(gestures)
    }
}

impl Gesture {
    fn new(
        from: &Board,
        rule: &MoveRule,
        played: Move,
        next: Board,
        player: Option<CellId>,
    ) -> Self {
        let grid = &from.setting().grid;
        let after = |cell| next.state().piece(cell);
        let Stroke { handle, landing, picked, direction } =
            Stroke::new(grid, rule, &played, player, from.state(), after);
        let grip = match handle {
            Some(cell) if picks_group(rule) => from.state().group(grid, cell),
            Some(cell) => grid.region([cell]),
            None => picked_kind(from, &played),
        };
        let targets = match (landing, picked) {
            (None, Some(to)) => grid.shifted(&grip, to).filter(|cell| !grip.contains(cell)),
            _ => grid.region(landing),
        };
        let cells = |region: Region| region.iter().map(|cell| grid.cell(cell)).collect();
        Self {
            direction,
            keeps_grip: picked.is_some() || rule.chain.is_some(),
            grip: cells(grip),
            targets: cells(targets),
            played,
            next,
        }
    }
}

fn picks_group(rule: &MoveRule) -> bool {
    rule.body.steps.iter().any(|step| matches!(step.item, Action::Pick(_, Choices::Groups(_))))
}

/// The cells that hold the kind of piece that a move picks.
fn picked_kind(board: &Board, played: &Move) -> Region {
    let setting = board.setting();
    let is_picked = |kind| {
        let spelling = setting.vocabulary().spelling(kind);
        played.links().flatten().any(|choice| matches!(choice, Choice::Piece(p) if p == spelling))
    };
    setting.grid.cells().filter(|cell| board.state().piece(cell).is_some_and(is_picked))
}
