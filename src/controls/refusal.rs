//! Why a key or a click makes no move: the moves that it may have meant are tried.

use super::Controls;
use super::archetype::{Archetype, named_kinds, offers_choice};
use crate::engine::{Board, Choice, Move};
use crate::error::Error;
use crate::grid::{Cell, CellId, Direction};
use crate::rules::{Action, Choices, DirectionsExpr, MoveRule, Origin, Pattern, Test};
use crate::source::{Diagnostic, Place};

/// With nothing gripped, this many pieces are tried.
const MOST_GRIPS: usize = 16;

impl Controls {
    /// Of the moves that may be meant, the refusal of the one that gets furthest through its rule.
    pub fn refusal(
        &self,
        board: &Board,
        grip: Option<Cell>,
        direction: Option<Direction>,
    ) -> Error {
        if grip.is_none() && direction.is_none() {
            return bare_refusal(board);
        }
        self.refusal_among(&board.setting().rules().moves, board, grip, direction)
    }

    pub(super) fn refusal_among(
        &self,
        rules: &[MoveRule],
        board: &Board,
        grip: Option<Cell>,
        direction: Option<Direction>,
    ) -> Error {
        let setting = board.setting();
        let is_movable = |&cell: &CellId| {
            self.at(board.state(), cell).is_some_and(|archetype| archetype != Archetype::Wall)
        };
        let grips: Vec<CellId> = match grip.or_else(|| self.player(board)) {
            Some(cell) => setting.grid.id(cell).into_iter().collect(),
            None => setting.grid.cells().iter().filter(is_movable).take(MOST_GRIPS).collect(),
        };
        let directions = direction.map_or(setting.grid.sides(), Into::into);
        let mut refusals = Vec::new();
        for rule in rules {
            for &grip in &grips {
                let guesses =
                    directions.iter().map(|direction| Guess { board, rule, grip, direction });
                refusals.extend(guesses.filter_map(|guess| guess.refusal()));
            }
        }
        let furthest = refusals.into_iter().rev().max_by_key(|(rank, _)| *rank);
        furthest.map(|(_, error)| error).unwrap_or_else(|| {
            let from = grip.map(|cell| format!(" from {cell}")).unwrap_or_default();
            let to = direction.map(|direction| format!(" {direction}")).unwrap_or_default();
            Error::Illegal(Diagnostic::error(format!("no move goes{to}{from}")))
        })
    }
}

fn bare_refusal(board: &Board) -> Error {
    let bare = board.setting().rules().moves.iter().filter(|rule| !offers_choice(rule));
    let mut refusals =
        bare.filter_map(|rule| board.play(&Move::new(&rule.name, None::<Choice>)).err());
    let otherwise = || Error::Illegal(Diagnostic::error("every move needs a cell or a direction"));
    refusals.next().unwrap_or_else(otherwise)
}

struct Guess<'a> {
    board: &'a Board,
    rule: &'a MoveRule,
    grip: CellId,
    direction: Direction,
}

impl Guess<'_> {
    /// The refusal, with its rank: how many parts of the rule were passed before it, and then
    /// whether the move could be spelled at all.
    fn refusal(&self) -> Option<((usize, bool), Error)> {
        let spelling = self.spelling()?;
        let is_spelled = spelling.is_ok();
        let error = spelling.and_then(|played| self.board.play(&played)).err()?;
        let place = error.diagnostic().and_then(Diagnostic::place);
        Some(((place.map_or(0, |place| self.progress(place)), is_spelled), error))
    }

    /// `None` if the rule cannot be what was meant.
    fn spelling(&self) -> Option<Result<Move, Error>> {
        let (setting, state) = (self.board.setting(), self.board.state());
        let mut choices = Vec::new();
        for step in &self.rule.body.steps {
            match &step.item {
                Action::Match(pattern) if self.may_go(&pattern.along) => match self.lay(pattern) {
                    Ok(cells) => choices.extend(cells.into_iter().map(Choice::Cell)),
                    Err(error) => return Some(Err(error)),
                },
                Action::Pick(_, Choices::Directions(offered)) if self.may_go(offered) => {
                    choices.push(self.direction.into());
                }
                Action::Pick(_, Choices::Groups(_)) => {
                    let first = state.group(&setting.grid, self.grip).first()?;
                    choices.push(setting.grid.cell(first).into());
                }
                Action::Pick(_, Choices::Kinds(_)) => {
                    let spelling = setting.vocabulary().spelling(state.piece(self.grip)?);
                    choices.push(Choice::Piece(spelling.to_owned()));
                }
                Action::Match(_) | Action::Pick(..) => return None,
                _ => {}
            }
        }
        (!choices.is_empty()).then(|| Ok(Move::new(&self.rule.name, choices)))
    }

    fn may_go(&self, along: &DirectionsExpr) -> bool {
        along.fixed.contains(self.direction) || !along.picked.is_empty()
    }

    /// The cells that spell a pattern laid over the grip, with every run left empty.
    fn lay(&self, pattern: &Pattern) -> Result<Vec<Cell>, Error> {
        let (grid, piece) = (&self.board.setting().grid, self.board.state().piece(self.grip));
        let laid = || {
            pattern.terms.iter().enumerate().filter(|(_, term)| !matches!(term.test, Test::Run(_)))
        };
        let holds_grip =
            |term| named_kinds(term).zip(piece).is_some_and(|(set, of)| set.contains(of));
        let gripped = laid().position(|(_, term)| holds_grip(term));
        let gripped =
            gripped.or_else(|| laid().position(|(index, _)| index == pattern.stencil.anchor));
        let (width, gripped) = (pattern.stencil.width as i32, gripped.unwrap_or(0) as i32);
        let (along, across) =
            (grid.topology().offset(self.direction), self.direction.clockwise().offset());
        let mut cells = Vec::new();
        for (at, (_, term)) in (0..).zip(laid()).filter(|(_, (_, term))| term.is_named()) {
            let (row, col) = (at / width - gripped / width, at % width - gripped % width);
            let offset = |col| (col * along.0 + row * across.0, col * along.1 + row * across.1);
            let cell = |col| {
                grid.displaced(self.grip, offset(col)).filter(|&at| grid.cells().contains(at))
            };
            let is_fenced = |col| cell(col).is_some_and(|at| grid.is_fenced(at, self.direction));
            if (col.min(0)..col.max(0)).any(is_fenced) {
                return Err(self.blocked("a fence is in the way of", &term.origin));
            }
            let cell = cell(col)
                .ok_or_else(|| self.blocked("the board has no cell there for", &term.origin));
            cells.push(grid.cell(cell?));
        }
        Ok(cells)
    }

    fn blocked(&self, cause: &str, origin: &Origin) -> Error {
        let place = self.board.setting().rules().place(origin);
        Error::Illegal(Diagnostic::error(format!("{cause} `{}`", place.text())).at(place))
    }

    /// How many of the rule's terms and steps were passed on the way to `place`.
    fn progress(&self, place: &Place) -> usize {
        let (rules, mut parts) = (self.board.setting().rules(), Vec::new());
        for step in self.rule.body.steps.iter().chain(&rules.after.steps) {
            step.walk(&mut |step| match &step.item {
                Action::Match(pattern) => {
                    parts.extend(pattern.terms.iter().map(|term| &term.origin))
                }
                _ => parts.push(&step.origin),
            });
        }
        let position = |place: &Place| (place.line(), place.column());
        let is_it = |origin: &Origin| position(&rules.place(origin)) == position(place);
        let Some(failed) = parts.iter().position(|origin| is_it(origin)) else { return 0 };
        failed.min(self.first_misfit().unwrap_or(failed))
    }

    /// Where the opening pattern, laid in a line from the grip, first names the wrong piece. A move
    /// that fails there is not what was meant, even if the edge of the board stops it later.
    fn first_misfit(&self) -> Option<usize> {
        let Action::Match(pattern) = &self.rule.body.steps.first()?.item else { return None };
        let grid = &self.board.setting().grid;
        let line = std::iter::successors(Some(self.grip), |&cell| grid.step(cell, self.direction));
        let mut fitted =
            pattern.terms[..pattern.stencil.width].iter().map_while(named_kinds).zip(line);
        fitted.position(|(kinds, cell)| {
            !self.board.state().piece(cell).is_some_and(|kind| kinds.contains(kind))
        })
    }
}
