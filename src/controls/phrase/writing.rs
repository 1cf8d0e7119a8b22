//! The phrase for a move, and the joining of steps.

use super::reading::Misfit;
use super::wording::{Actor, Wording};
use super::{Phrase, Phrasebook, has_phrases};
use crate::engine::reference::Interpreter;
use crate::engine::{Board, Move};
use crate::error::Error;
use crate::grid::{Cell, CellId, Direction};
use crate::rules::MoveRule;
use crate::search::Meter;

/// A walk with more turns than this goes on in the next line.
const MOST_LEGS: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Runs {
    Joined,
    Apart,
}

/// A move, or a run of them, in words.
pub(super) struct Said<'a> {
    pub wording: Wording<'a>,
    pace: Pace,
}

/// How much more a move does than its direction says.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Pace {
    /// The actor goes one cell, and no other piece is touched.
    Walk,
    /// The actor goes one cell.
    Step,
    Other,
}

impl Said<'_> {
    /// Takes in the next move, if that carries on a run. A walk may turn corners.
    fn absorbs(&mut self, next: &Self) -> bool {
        let (own, other) = (&mut self.wording, &next.wording);
        let (direction, pace) = (other.legs[0].direction, self.pace.max(next.pace));
        let goes_straight = own.legs.last().is_some_and(|leg| leg.direction == direction);
        let carries_on = own.rule.chain.is_none()
            && own.rule.name == other.rule.name
            && own.actor == other.actor
            && !matches!(own.actor, Actor::At(_))
            && match pace {
                Pace::Walk => goes_straight || own.legs.len() < MOST_LEGS,
                Pace::Step => goes_straight && own.legs.len() == 1,
                Pace::Other => false,
            };
        if carries_on {
            own.push(direction, true);
            self.pace = pace;
        }
        carries_on
    }
}

impl Phrasebook<'_> {
    pub(super) fn write(
        &self,
        start: &Board,
        moves: &[Move],
        runs: Runs,
        meter: &mut Meter,
    ) -> Result<Vec<Phrase>, Error> {
        let watch = meter.watch().clone();
        let (mut board, mut phrases) = (Interpreter::new(start, &watch), Vec::new());
        let mut add = |text: String, end: usize| {
            let start = phrases.last().map_or(0, |last: &Phrase| last.moves.end);
            phrases.push(Phrase { text, moves: start..end });
        };
        let mut is_saying = self.setting.rules().moves.iter().any(has_phrases);
        let mut run: Option<Said<'_>> = None;
        for (index, played) in moves.iter().enumerate() {
            let mut say = || {
                meter.check(index * 2 * size_of::<Phrase>())?;
                let said = self.say(&mut board, played)?;
                board.play(played).map(|()| said)
            };
            let said = match is_saying.then(&mut say) {
                None | Some(Err(Error::Stopped(_))) => {
                    is_saying = false;
                    None
                }
                Some(said) => said?,
            };
            if let (Runs::Joined, Some(run), Some(said)) = (runs, &mut run, &said)
                && run.absorbs(said)
            {
                continue;
            }
            if let Some(ended) = std::mem::replace(&mut run, said) {
                add(ended.wording.to_string(), index);
            }
            if run.is_none() {
                add(played.to_string(), index + 1);
            }
        }
        run.into_iter().for_each(|last| add(last.wording.to_string(), moves.len()));
        Ok(phrases)
    }

    /// The words for a legal move, if there are any that read back as that move.
    pub(super) fn say<'b>(
        &self,
        board: &mut Interpreter<'b>,
        played: &Move,
    ) -> Result<Option<Said<'b>>, Error> {
        let (setting, wanted) = (board.setting(), board.delta_of(played)?);
        let rule = setting.rule_named(played.name())?;
        if !has_phrases(rule) {
            return Ok(None);
        }
        let Some(said) = board.aside(|board| self.draft(board, rule, played))? else {
            return Ok(None);
        };
        let (mut actor, directions) = (said.wording.actor.clone(), said.wording.directions());
        let meant = match self.meant(board, rule, &mut actor, directions) {
            Ok(meant) if meant == *played => return Ok(Some(said)),
            Ok(meant) => board.delta_of(&meant),
            Err(Misfit::Refused(..)) => return Ok(None),
            Err(Misfit::Other(error)) => Err(error),
        };
        match meant {
            Ok(delta) => Ok((delta == wanted).then_some(said)),
            // Reading tries other moves, in which the rules may meet a fault.
            Err(Error::Illegal(_) | Error::Fault(_)) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Plays a move link by link, and notes who goes where.
    fn draft<'b>(
        &self,
        board: &mut Interpreter<'b>,
        rule: &'b MoveRule,
        played: &Move,
    ) -> Result<Option<Said<'b>>, Error> {
        let (grid, mut said) = (&self.setting.grid, None);
        for choices in played.links() {
            let link = Move::new(&rule.name, choices.iter().cloned());
            let (delta, player) = (board.delta_of(&link)?, self.player(board));
            let stroke = self.stroke(board, rule, player, (&link, &delta));
            let Some(direction) = stroke.direction else { return Ok(None) };
            let Said { wording, pace } = said.get_or_insert_with(|| {
                let actor = self.actor(board, stroke.handle.filter(|&at| Some(at) != player));
                let stands_alone = matches!(&actor, Actor::Glyph(glyph)
                    if glyph.starts_with(char::is_alphabetic) && *glyph != rule.name);
                let is_named = !stands_alone || self.setting.rules().moves.len() > 1;
                Said {
                    wording: Wording { rule, is_named, actor, legs: Vec::new() },
                    pace: Pace::Walk,
                }
            });
            let find =
                |board: &Interpreter<'_>| self.cells_of(board, &wording.actor).ok().flatten();
            let before = find(board);
            board.apply(&delta);
            let own = match (&wording.actor, before, find(board)) {
                (Actor::At(_), ..) => {
                    let next = stroke.handle.and_then(|handle| grid.step(handle, direction));
                    if stroke.landing.is_none_or(|landing| Some(landing) == next) {
                        Pace::Step
                    } else {
                        Pace::Other
                    }
                }
                (_, Some(before), Some(after)) if grid.shifted(&before, direction) == after => {
                    let trodden = before | &after;
                    let is_trodden = |cell| trodden.contains(cell);
                    let is_all =
                        delta.edits().iter().all(|edit| edit.cell().is_some_and(is_trodden));
                    if is_all { Pace::Walk } else { Pace::Step }
                }
                _ => Pace::Other,
            };
            *pace = own.max(*pace);
            wording.push(direction, *pace != Pace::Other);
        }
        Ok(said)
    }

    /// The plainest name for what is on a cell. A glyph must be a word, and the only one of its kind.
    fn actor(&self, board: &Interpreter<'_>, handle: Option<CellId>) -> Actor {
        let (Some(handle), state) = (handle, board.state()) else { return Actor::Implied };
        let (body, cell) = (state.body(handle), self.setting.grid.cell(handle));
        let glyph = state.piece(handle).and_then(|kind| {
            let label = body.map_or(0, |body| body.label.0);
            self.setting.vocabulary().piece(kind).glyphs.get(usize::from(label))
        });
        let is_word = |glyph: &&String| {
            glyph.chars().all(char::is_alphanumeric)
                && Cell::parse(glyph).is_none()
                && Direction::from_name(glyph).is_none()
        };
        let is_alone = |actor: &Actor| {
            let is_its = |at| at == handle || (body.is_some() && state.body(at) == body);
            matches!(self.cells_of(board, actor), Ok(Some(cells)) if cells.iter().all(is_its))
        };
        glyph.filter(is_word).cloned().map(Actor::Glyph).filter(is_alone).unwrap_or(Actor::At(cell))
    }
}
