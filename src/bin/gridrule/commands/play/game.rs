//! One level in play.

use gridrule::{Board, Cell, Direction, Error, Gesture, Move, Puzzle, Theme};

use super::advisor::{Advisor, Outlook};
use super::hand::{self, Hand, Steering, Table, Wish};
use super::history::History;
use super::pencil::Pencil;

/// Something that a player does to a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Arrow(Direction),
    Click(Cell),
    Confirm,
    Cancel,
    /// Writes a character of a glyph in the cursor's cell.
    Type(char),
    /// Makes a move that has no choices, or rubs an entry out.
    Pass,
    /// Goes on or back in the list of moves.
    Browse(isize),
    /// Makes the move on a row of that list.
    Choose(usize),
    Undo,
    Restart,
    /// Shows a hint, or plays the one that is shown.
    Hint,
    SwapSteering,
}

/// Moves to choose from.
pub struct Menu {
    pub options: Vec<Gesture>,
    pub chosen: usize,
}

pub struct Game {
    pub theme: Theme,
    pub history: History,
    pub hand: Hand,
    pub advisor: Advisor,
    pub menu: Option<Menu>,
    pub wants_hint: bool,
    /// For a pencil puzzle, which has no gestures.
    pub pencil: Option<Pencil>,
    /// Why the last action failed, or a fault in the rules on this board.
    pub trouble: Option<Error>,
    gestures: Vec<Gesture>,
    /// One of the gestures for each move.
    legal: Vec<Gesture>,
}

impl Game {
    /// A game with as many of `moves` made as are legal in turn.
    pub fn new<'a>(puzzle: &Puzzle, moves: impl IntoIterator<Item = &'a Move>) -> Self {
        let (theme, mut history) = (Theme::new(puzzle), History::new(puzzle));
        let refusal = moves.into_iter().try_for_each(|played| history.play(played)).err();
        let mut game = Self {
            theme,
            history,
            hand: Hand::default(),
            advisor: Advisor::new(),
            menu: None,
            wants_hint: false,
            pencil: puzzle.rules().is_pencil().then(Pencil::default),
            trouble: refusal,
            gestures: Vec::new(),
            legal: Vec::new(),
        };
        game.start_afresh();
        game.hand = match game.pencil {
            Some(_) => {
                Hand { cursor: puzzle.cells().next().unwrap_or(game.hand.cursor), ..game.hand }
            }
            None => Hand::new(game.table()),
        };
        game
    }

    pub fn board(&self) -> &Board {
        self.history.board()
    }

    pub fn table(&self) -> Table<'_> {
        Table { theme: &self.theme, board: self.board(), gestures: &self.gestures }
    }

    /// Whether the goal is met. Under an objective there may always be more to gain.
    pub fn is_won(&self) -> bool {
        !self.board().puzzle().rules().has_objective() && self.board().is_goal().unwrap_or(false)
    }

    /// The menu if it is open, or else every legal move.
    pub fn listed(&self) -> &[Gesture] {
        self.menu.as_ref().map_or(&self.legal, |menu| &menu.options)
    }

    /// The hinted move, if one was asked for and is known.
    pub fn hint(&self) -> Option<&Move> {
        match &self.advisor.outlook {
            Outlook::Plan(moves) if self.wants_hint => moves.first(),
            Outlook::Advice(hint) if self.wants_hint => hint.played.as_ref(),
            _ => None,
        }
    }

    /// The link to point out on the board: the menu's choice, or how the hint begins.
    pub fn suggested(&self) -> Option<&Gesture> {
        if let Some(menu) = &self.menu {
            return menu.options.get(menu.chosen);
        }
        let hint = self.hint()?;
        let link = Move::new(hint.name(), hint.links().next()?.to_vec());
        self.gestures.iter().find(|gesture| gesture.played == link)
    }

    pub fn act(&mut self, action: Action) {
        self.trouble = None;
        match (action, self.menu.as_ref().map(|menu| menu.chosen)) {
            _ if self.write(action) => {}
            (Action::Type(_), _) => {}
            (Action::Browse(by), _) => self.browse(by),
            (Action::Arrow(direction), Some(_)) => {
                let (rows, cols) = hand::offset(direction);
                self.browse(if rows == 0 { cols } else { rows });
            }
            (Action::Choose(row), _) | (Action::Confirm, Some(row)) => {
                if let Some(gesture) = self.listed().get(row).cloned() {
                    self.make(&gesture);
                }
            }
            (Action::Cancel, Some(_)) => self.menu = None,
            (Action::Cancel, None) => (self.hand.is_holding, self.wants_hint) = (false, false),
            (Action::Arrow(direction), None) => {
                self.reach(|hand, table| hand.arrow(table, direction))
            }
            (Action::Click(cell), _) => self.reach(|hand, table| hand.tap(table, cell)),
            (Action::Confirm, None) if self.hand.steering == Steering::Cursor => {
                self.reach(|hand, table| hand.tap(table, hand.cursor));
            }
            (Action::Confirm | Action::Pass, _) => self.reach(|_, table| table.pass()),
            (Action::Undo, _) => self.rewind(self.history.count().saturating_sub(1)),
            (Action::Restart, _) => self.rewind(0),
            (Action::Hint, _) => match self.hint().cloned() {
                Some(hint) => self.play(&hint),
                None => self.wants_hint = true,
            },
            (Action::SwapSteering, _) => {
                self.hand.is_holding = false;
                self.hand.steering = match self.hand.steering {
                    Steering::Arrows => Steering::Cursor,
                    Steering::Cursor => Steering::Arrows,
                };
            }
        }
    }

    fn reach(&mut self, reach: impl FnOnce(&mut Hand, Table<'_>) -> Wish) {
        self.menu = None;
        let table =
            Table { theme: &self.theme, board: self.history.board(), gestures: &self.gestures };
        match reach(&mut self.hand, table) {
            Wish::Nothing => {}
            Wish::Among(options) => self.offer(options),
            Wish::Refused(error) => self.trouble = Some(error),
        }
    }

    fn offer(&mut self, options: Vec<Gesture>) {
        match &options[..] {
            [] => {}
            [only] => self.make(only),
            _ => self.menu = Some(Menu { options, chosen: 0 }),
        }
    }

    fn browse(&mut self, by: isize) {
        if let Some(Menu { options, chosen }) = &mut self.menu {
            *chosen = (chosen.cast_signed() + by).rem_euclid(options.len().cast_signed()) as usize;
        } else if !self.gestures.is_empty() {
            self.menu = Some(Menu { options: self.legal.clone(), chosen: 0 });
        }
    }

    fn make(&mut self, gesture: &Gesture) {
        let was_holding = self.hand.is_holding;
        self.play(&gesture.played);
        self.hand.is_holding = was_holding;
        let table =
            Table { theme: &self.theme, board: self.history.board(), gestures: &self.gestures };
        self.hand.follow(table, gesture);
    }

    pub fn play(&mut self, played: &Move) {
        let before = self.board().clone();
        self.trouble = self.history.play(played).err();
        if self.trouble.is_none() {
            self.advisor.follow(&before, self.history.board());
            self.look_around();
        }
    }

    fn rewind(&mut self, moves: usize) {
        if moves < self.history.count() {
            self.history.rewind(moves);
            self.start_afresh();
        }
    }

    fn start_afresh(&mut self) {
        self.advisor.consider(self.history.board());
        self.look_around();
    }

    fn look_around(&mut self) {
        (self.menu, self.wants_hint, self.hand.is_holding) = (None, false, false);
        if let Some(pencil) = &mut self.pencil {
            pencil.breaches = self.history.board().breaches();
            return;
        }
        let checked = self.board().is_goal().and(self.board().value());
        match checked.and_then(|_| self.theme.gestures(self.board())) {
            Ok(gestures) => self.gestures = gestures,
            Err(fault) => (self.gestures, self.trouble) = (Vec::new(), Some(fault)),
        }
        self.legal = hand::distinct(&self.gestures);
    }
}

#[cfg(test)]
mod tests;
