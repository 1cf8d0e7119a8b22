//! The moves that a phrase means on a board.

use super::Phrasebook;
use super::wording::{Actor, Wording, tile_of};
use crate::controls::Controls;
use crate::controls::stroke::Stroke;
use crate::engine::reference::{Delta, Interpreter};
use crate::engine::{Board, Move};
use crate::error::Error;
use crate::grid::{Cell, Direction, Region};
use crate::rules::MoveRule;
use crate::source::Diagnostic;

/// Plays a move that has been read, so that the next can be.
pub(crate) type Player<'p, 'a> = &'p mut dyn FnMut(&mut Interpreter<'a>, Move) -> Result<(), Error>;

/// Why a phrase means no move.
pub(super) enum Misfit {
    /// No link of the rule takes what is on this cell this way. Why not is worked out only if it is wanted.
    Refused(Box<Board>, Option<Cell>, Direction),
    Other(Error),
}

impl From<Error> for Misfit {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

impl<'a> Phrasebook<'a> {
    /// Has each move of a line played.
    pub fn read(
        &self,
        board: &mut Interpreter<'a>,
        line: &str,
        play: Player<'_, 'a>,
    ) -> Result<(), Error> {
        let words: Move = line.parse()?;
        let Some(wording) = Wording::parse(self.setting, &words) else { return play(board, words) };
        let (rule, mut actor) = (wording.rule, wording.actor.clone());
        let mut read_one = |directions: &mut dyn Iterator<Item = Direction>| {
            let meant = self.meant(board, rule, &mut actor, directions);
            play(board, meant.map_err(|misfit| self.explain(rule, misfit))?)
        };
        match rule.chain {
            Some(_) => read_one(&mut wording.directions()),
            None => wording.directions().try_for_each(|to| read_one(&mut [to].into_iter())),
        }
    }

    /// The move that has a link for each of `directions`. `actor` follows its piece.
    pub(super) fn meant<'b>(
        &self,
        board: &mut Interpreter<'b>,
        rule: &'b MoveRule,
        actor: &mut Actor,
        directions: impl Iterator<Item = Direction>,
    ) -> Result<Move, Misfit> {
        board.aside(|board| {
            let mut whole: Option<Move> = None;
            for direction in directions {
                let (link, delta, stroke) = self.link(board, rule, actor, direction)?;
                if let Actor::At(cell) = actor {
                    let grid = &self.setting.grid;
                    let next = stroke.landing.or_else(|| grid.step(grid.id(*cell)?, direction));
                    *cell = next.map_or(*cell, |next| grid.cell(next));
                }
                board.apply(&delta);
                whole = Some(match whole {
                    Some(whole) => whole.then(link.links().flatten().cloned()),
                    None => link,
                });
            }
            Ok(whole.expect("a phrase has a direction"))
        })
    }

    /// The one link that takes an actor in a direction.
    fn link<'b>(
        &self,
        board: &mut Interpreter<'b>,
        rule: &'b MoveRule,
        actor: &Actor,
        direction: Direction,
    ) -> Result<(Move, Delta, Stroke), Misfit> {
        let (cells, player) = (self.cells_of(board, actor)?, self.player(board));
        let links = board.links_at(rule, cells.as_ref())?;
        let mut fitting = links.into_iter().filter_map(|(link, delta)| {
            let stroke = self.stroke(board, rule, player, (&link, &delta));
            let is_its = match (stroke.handle, &cells) {
                (Some(handle), Some(cells)) => cells.contains(handle),
                _ => *actor == Actor::Implied,
            };
            (is_its && stroke.direction == Some(direction)).then_some((link, delta, stroke))
        });
        let Some(first) = fitting.next() else {
            let grip = cells.as_ref().and_then(Region::first).map(|at| self.setting.grid.cell(at));
            return Err(Misfit::Refused(board.board().into(), grip, direction));
        };
        match fitting.find(|other| other.1 != first.1) {
            None => Ok(first),
            Some((other, ..)) => {
                let cause = format!("this may mean `{}` or `{other}`", first.0);
                Err(Error::Illegal(
                    Diagnostic::error(cause).with_help("write the one that you mean"),
                )
                .into())
            }
        }
    }

    /// Where an actor is; `None` if that is left open.
    pub(super) fn cells_of(
        &self,
        board: &Interpreter<'_>,
        actor: &Actor,
    ) -> Result<Option<Region>, Error> {
        let (grid, state) = (&self.setting.grid, board.state());
        let missing = |cause| Error::Illegal(Diagnostic::error(cause));
        Ok(Some(match actor {
            Actor::Implied => return Ok(self.player(board).map(|cell| grid.region([cell]))),
            Actor::At(cell) => match grid.id(*cell) {
                Some(at) if state.body(at).is_some() => state.group(grid, at),
                Some(at) => grid.region([at]),
                None => return Err(missing(format!("{cell} is not on the board"))),
            },
            Actor::Glyph(glyph) => {
                let cells = tile_of(self.setting, glyph).and_then(|tile| {
                    let is_labelled =
                        |at| state.body(at).is_none_or(|body| body.label == tile.label);
                    Some(board.holding(tile.kind?).filter(is_labelled))
                });
                let cells = cells.filter(|cells| !cells.is_empty());
                cells.ok_or_else(|| missing(format!("there is no `{glyph}` on the board")))?
            }
        }))
    }

    fn explain(&self, rule: &MoveRule, misfit: Misfit) -> Error {
        match misfit {
            Misfit::Refused(board, grip, direction) => {
                let rules = std::slice::from_ref(rule);
                Controls::new(self.setting).refusal_among(rules, &board, grip, Some(direction))
            }
            Misfit::Other(error) => error,
        }
    }
}
