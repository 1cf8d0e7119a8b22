//! What one link of a move takes hold of, and which way it goes.

use smallvec::SmallVec;

use crate::engine::{Choice, Move, State};
use crate::grid::{CellId, Direction, Grid};
use crate::rules::{Action, Kind, MoveRule};

pub(super) struct Stroke {
    /// The player's cell if the link names it, or else the first named that holds a piece.
    pub handle: Option<CellId>,
    /// The named cell that gains the piece on `handle`, or failing that the last one.
    pub landing: Option<CellId>,
    /// The first direction that the link picks.
    pub picked: Option<Direction>,
    /// That, or else the straight line from `handle` to `landing`.
    pub direction: Option<Direction>,
}

impl Stroke {
    /// `after` gives the piece that a cell holds once the link is played.
    pub fn new(
        grid: &Grid,
        rule: &MoveRule,
        link: &Move,
        player: Option<CellId>,
        before: &State,
        after: impl Fn(CellId) -> Option<Kind>,
    ) -> Self {
        let named = link.cells().filter_map(|cell| grid.id(cell));
        let named: SmallVec<[_; 4]> =
            named.take(cells_of_stroke(rule).unwrap_or(usize::MAX)).collect();
        let picked = link.links().flatten().find_map(|choice| match choice {
            Choice::Direction(direction) => Some(*direction),
            _ => None,
        });
        let holder = named.iter().copied().find(|&cell| before.piece(cell).is_some());
        let handle =
            player.filter(|cell| named.contains(cell)).or(holder).or(named.first().copied());
        let landing = handle.and_then(|handle| {
            let piece = before.piece(handle);
            let mut others = named.iter().copied().filter(|&cell| cell != handle);
            let gains = |&cell: &CellId| after(cell) == piece && before.piece(cell) != piece;
            others.clone().find(gains).or_else(|| others.next_back())
        });
        let direction = picked.or_else(|| bearing(grid, handle?, landing?));
        Self { handle, landing, picked, direction }
    }
}

/// How many cells a move's first pattern names, if that is enough to show which way it goes. A step
/// on to a portal is asked for by that step, wherever a second pattern then puts the piece.
pub(super) fn cells_of_stroke(rule: &MoveRule) -> Option<usize> {
    let Action::Match(pattern) = &rule.body.steps.first()?.item else { return None };
    Some(pattern.terms.iter().filter(|term| term.is_named()).count()).filter(|&cells| cells > 1)
}

/// The direction of the shortest straight line between two cells.
fn bearing(grid: &Grid, from: CellId, to: CellId) -> Option<Direction> {
    let is_real = |&direction: &Direction| {
        grid.sides().contains(direction) || !grid.sides().contains(Direction::UpLeft)
    };
    (1..=grid.width().max(grid.height()) as i32).find_map(|steps| {
        Direction::ALL.into_iter().filter(is_real).find(|&direction| {
            let (rows, cols) = grid.topology().offset(direction);
            grid.displaced(from, (rows * steps, cols * steps)) == Some(to)
        })
    })
}
