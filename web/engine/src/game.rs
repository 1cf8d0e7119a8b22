//! One level in play.

use gridrule::{Board, Cell, Direction, Error, Gesture, Move, PagePart, Theme};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Answer;
use crate::hand::{self, Hand, Steering, Table, Wish};
use crate::history::History;
use crate::pencil;
use crate::places::{Way, cell, index, indices, key, offer};

/// More moves than this are no use as a list.
const MOST_LISTED: usize = 200;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Arrow(Way),
    Tap(usize),
    /// From a cell, to the cell where it ends, in roughly this direction.
    Drag(usize, Option<usize>, Way),
    Confirm,
    Cancel,
    Play(String),
    Undo,
    Restart,
}

pub struct Game {
    theme: Theme,
    history: History,
    hand: Hand,
    /// Those of the board in hand.
    gestures: Vec<Gesture>,
    /// The moves that the last action could have meant.
    options: Vec<Gesture>,
    /// Why the last action failed, or a fault in the rules on this board.
    trouble: Option<Error>,
}

/// The board that some moves were just made on, and those moves.
type Made = (Board, Vec<Move>);

impl Game {
    pub fn new(history: History) -> Self {
        let (theme, hand) = (Theme::new(history.board().puzzle()), Hand::default());
        let mut game =
            Self { theme, history, hand, gestures: Vec::new(), options: Vec::new(), trouble: None };
        game.look_around();
        game.hand = Hand::new(game.table());
        let board = game.history.board();
        if game.is_pencil() {
            let open = board.puzzle().cells().find(|&cell| !board.entries(cell).is_empty());
            game.hand.cursor = open.unwrap_or(game.hand.cursor);
        }
        game
    }

    fn table(&self) -> Table<'_> {
        Table { theme: &self.theme, board: self.history.board(), gestures: &self.gestures }
    }

    fn is_pencil(&self) -> bool {
        self.theme.puzzle().rules().is_pencil()
    }

    fn look_around(&mut self) {
        let board = self.history.board();
        let gestures = if self.is_pencil() { Ok(Vec::new()) } else { self.theme.gestures(board) };
        (self.gestures, self.trouble) = match board.is_goal().and(board.value()).and(gestures) {
            Ok(gestures) => (gestures, None),
            Err(fault) => (Vec::new(), Some(fault)),
        };
    }

    pub fn act(&mut self, action: Action) -> Answer {
        (self.options, self.trouble) = (Vec::new(), None);
        let made = self.perform(action).unwrap_or_else(|refusal| {
            self.trouble = Some(refusal);
            None
        });
        self.view(made)
    }

    fn perform(&mut self, action: Action) -> Result<Option<Made>, Error> {
        let (puzzle, board) = (self.theme.puzzle(), self.history.board());
        let table = Table { theme: &self.theme, board, gestures: &self.gestures };
        let wish = match action {
            Action::Play(spelling) => return self.play(spelling.parse()?),
            Action::Undo => return Ok(self.rewind(self.history.count().saturating_sub(1))),
            Action::Restart => return Ok(self.rewind(0)),
            Action::Cancel => {
                self.hand.is_holding = false;
                Wish::Nothing
            }
            action if self.is_pencil() => return self.write(action),
            Action::Arrow(Way(direction)) => self.hand.arrow(table, direction),
            Action::Tap(at) => self.hand.tap(table, cell(puzzle, at)),
            Action::Confirm if self.hand.steering == Steering::Arrows => table.pass(),
            Action::Confirm => self.hand.tap(table, self.hand.cursor),
            Action::Drag(from, to, Way(direction)) => {
                let (from, to) = (cell(puzzle, from), to.map(|to| cell(puzzle, to)));
                let held = || self.gestures.iter().filter(|it| it.grip.contains(&from));
                let lands = |it: &&Gesture| to.is_some_and(|to| it.targets.contains(&to));
                let is_steered = self.hand.steering == Steering::Arrows;
                (self.hand.cursor, self.hand.is_holding) = (from, !is_steered);
                let slides = |it: &Gesture| it.grip.len() > 1 && it.direction == Some(direction);
                if let Some(to) = to.filter(|_| !is_steered && held().any(slides)) {
                    let steps = to.row.abs_diff(from.row).max(to.col.abs_diff(from.col));
                    return self.slide(direction, steps);
                }
                match hand::distinct(held().filter(lands)) {
                    among if !among.is_empty() => Wish::Among(among),
                    _ if is_steered || held().any(|it| it.direction.is_some()) => {
                        self.hand.arrow(table, direction)
                    }
                    _ => {
                        self.hand.is_holding = false;
                        self.hand.tap(table, from)
                    }
                }
            }
        };
        match wish {
            Wish::Nothing => Ok(None),
            Wish::Refused(error) => Err(error),
            Wish::Among(among) if among.len() == 1 => self.play(among[0].played.clone()),
            Wish::Among(among) => {
                self.options = among;
                Ok(None)
            }
        }
    }

    /// Takes the body in hand as many steps as it is dragged, for as long as it can go on.
    fn slide(&mut self, direction: Direction, steps: usize) -> Result<Option<Made>, Error> {
        let Some((before, mut moves)) = self.perform(Action::Arrow(Way(direction)))? else {
            return Ok(None);
        };
        while moves.len() < steps && self.hand.is_holding {
            let Ok(Some((_, more))) = self.perform(Action::Arrow(Way(direction))) else { break };
            moves.extend(more);
        }
        Ok(Some((before, moves)))
    }

    /// In a pencil puzzle the cursor goes anywhere, and a cell goes round what it can hold. A drag
    /// spreads what its first cell then holds.
    fn write(&mut self, action: Action) -> Result<Option<Made>, Error> {
        /// With more to choose from, a tap only moves the cursor.
        const MOST_FOR_A_TAP: usize = 2;
        let (puzzle, board) = (self.theme.puzzle(), self.history.board());
        match action {
            Action::Arrow(Way(direction)) => {
                self.hand.steering = Steering::Cursor;
                self.hand.arrow(Table { theme: &self.theme, board, gestures: &[] }, direction);
                return Ok(None);
            }
            Action::Tap(at) | Action::Drag(at, ..) => self.hand.cursor = cell(puzzle, at),
            _ => {}
        }
        let from = self.hand.cursor;
        let entries = board.entries(from);
        let goes_round = matches!(action, Action::Confirm) || entries.len() <= MOST_FOR_A_TAP;
        let next = entries.into_iter().next().filter(|_| goes_round);
        let Action::Drag(_, Some(to), _) = action else {
            return next.map_or(Ok(None), |entry| self.play(entry.played));
        };
        let glyph = next.map_or_else(|| board.glyph(from).map(str::to_owned), |entry| entry.glyph);
        for played in pencil::stroke(board, [from, cell(puzzle, to)], glyph.as_deref()) {
            self.play(played)?;
        }
        Ok(None)
    }

    fn play(&mut self, played: Move) -> Result<Option<Made>, Error> {
        let before = self.history.board().clone();
        self.history.play(&played)?;
        let gesture = self.gestures.iter().find(|gesture| gesture.played == played).cloned();
        self.look_around();
        let (board, gestures) = (self.history.board(), &self.gestures);
        match gesture {
            Some(made) => self.hand.follow(Table { theme: &self.theme, board, gestures }, &made),
            None => {
                self.hand.is_holding = false;
                self.hand.cursor = played.cells().last().unwrap_or(self.hand.cursor);
            }
        }
        Ok(Some((before, vec![played])))
    }

    fn rewind(&mut self, moves: usize) -> Option<Made> {
        self.history.rewind(moves);
        self.hand.is_holding = false;
        self.look_around();
        None
    }

    fn offers(&self, gestures: &[Gesture]) -> Vec<Value> {
        let cells = |it: &Gesture| [&it.grip[..], &it.targets].concat();
        let listed = gestures.iter().take(MOST_LISTED);
        listed.map(|it| offer(self.history.board(), &it.played, cells(it))).collect()
    }

    /// All that the page shows, with the move that it should animate.
    pub fn view(&self, made: Option<Made>) -> Answer {
        let (puzzle, board) = (self.theme.puzzle(), self.history.board());
        let scene = match made {
            Some((before, played)) => PagePart::scene(&self.theme, &before, &played)?,
            None => PagePart::scene(&self.theme, board, &[])?,
        };
        let is_drawn = |&cell: &Cell| self.theme.appearance(board, cell).is_some();
        let held = || self.hand.held(self.table());
        let is_stuck = !self.is_pencil() && self.gestures.is_empty();
        // Under an objective there is more to gain for as long as there is a move.
        let may_end = is_stuck || !puzzle.rules().has_objective();
        let legal = hand::distinct(&self.gestures);
        let bare: Vec<_> = legal.iter().filter(|it| hand::is_bare(it)).cloned().collect();
        let breaches = if self.is_pencil() { board.breaches() } else { Vec::new() };
        let breaches = breaches
            .into_iter()
            .map(|it| json!({"text": it.to_string(), "cells": indices(puzzle, it.cells)}));
        let trouble = self.trouble.as_ref().map(|error| match error.diagnostic() {
            Some(diagnostic) => diagnostic.cause().to_owned(),
            None => error.to_string(),
        });
        Ok(json!({
            "scene": scene.html,
            "cells": indices(puzzle, puzzle.cells().filter(is_drawn)),
            "hex": self.theme.is_hex(),
            "key": key(board),
            "moves": self.history.moves().map(Move::to_string).collect::<Vec<_>>(),
            "cost": self.history.cost(),
            "value": board.value().ok().flatten(),
            "won": may_end && board.is_goal().unwrap_or(false),
            "stuck": is_stuck,
            "cursor": (self.is_pencil() || self.hand.steering == Steering::Cursor)
                .then(|| index(puzzle, self.hand.cursor)),
            "held": indices(puzzle, held().flat_map(|it| it.grip.iter().copied())),
            "targets": indices(puzzle, held().flat_map(|it| it.targets.iter().copied())),
            "options": self.offers(&self.options),
            "legal": self.offers(&legal),
            "bare": self.offers(&bare),
            "keypad": self.is_pencil().then(|| pencil::keypad(board, self.hand.cursor)),
            "breaches": breaches.collect::<Vec<_>>(),
            "trouble": trouble,
        }))
    }
}
