//! LURD, the notation in which Sokoban programs exchange solutions.
//!
//! A letter is matched to a move by what the move does to the board, so names play no part.

use std::fmt;
use std::ops::Range;

use crate::engine::{Board, Move};
use crate::error::Error;
use crate::grid::{CellId, Direction, Directions};
use crate::rules::{Action, Kind, MoveRule};
use crate::source::{Diagnostic, Source};

/// A few characters of run lengths can spell more moves than could ever be played.
const MAX_MOVES: usize = 1_000_000;

/// What one letter says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    direction: Direction,
    /// Whether another piece stood on the cell that the walker enters.
    pushes: bool,
}

impl Step {
    fn from_letter(letter: char) -> Option<Self> {
        let is_named = |way: &Direction| way.name().starts_with(letter.to_ascii_lowercase());
        let direction = Directions::ORTHOGONAL.iter().find(is_named)?;
        Some(Self { direction, pushes: letter.is_ascii_uppercase() })
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = &self.direction.name()[..1];
        if self.pushes { f.write_str(&letter.to_uppercase()) } else { f.write_str(letter) }
    }
}

/// The steps of a text, each with the bytes of its letter.
pub(crate) fn read(source: &Source) -> Result<Vec<(Step, Range<usize>)>, Error> {
    let error = |bytes: Range<usize>, cause: &str| {
        let help = "LURD is l, u, r and d for steps, capitals for pushes, and runs such as 3(2rU)";
        Error::Illegal(Diagnostic::error(cause).at(source.place(bytes)).with_help(help))
    };
    let (mut steps, mut open_groups, mut count) = (Vec::new(), Vec::new(), None);
    for (at, sign) in source.text().char_indices().filter(|(_, sign)| !sign.is_whitespace()) {
        let bytes = at..at + sign.len_utf8();
        if let Some(digit) = sign.to_digit(10) {
            let (times, start) = count.unwrap_or((0, at));
            count = Some(((times * 10 + digit as usize).min(MAX_MOVES + 1), start));
            continue;
        }
        let (times, start) = count.take().unwrap_or((1, at));
        let (first, times) = match (sign, Step::from_letter(sign)) {
            _ if times == 0 => return Err(error(start..at, "a count cannot be 0")),
            (')', _) if start < at => return Err(error(start..at, "this count repeats nothing")),
            (')', _) => {
                let group = open_groups.pop().map(|(first, times, _)| (first, times));
                group.ok_or_else(|| error(bytes.clone(), "this ')' closes nothing"))?
            }
            ('(', _) => {
                open_groups.push((steps.len(), times, bytes));
                continue;
            }
            (_, Some(step)) => {
                steps.push((step, bytes.clone()));
                (steps.len() - 1, times)
            }
            (_, None) => return Err(error(bytes, &format!("'{sign}' is not a LURD letter"))),
        };
        let run = first..steps.len();
        let total = run.len().saturating_mul(times).saturating_add(first);
        if total > MAX_MOVES {
            return Err(error(start..bytes.end, &format!("this makes over {MAX_MOVES} moves")));
        }
        while steps.len() < total {
            steps.extend_from_within(run.clone());
        }
    }
    match (count, open_groups.pop()) {
        (Some((_, start)), _) => Err(error(start..usize::MAX, "this count repeats nothing")),
        (None, Some((.., bracket))) => Err(error(bracket, "this '(' is never closed")),
        (None, None) => Ok(steps),
    }
}

/// The piece that the letters steer.
#[derive(Clone, Copy)]
pub(crate) struct Walker(Kind);

impl Walker {
    /// The lone piece that every move from `start` takes one cell on, leaving its own cell empty.
    pub fn of(start: &Board) -> Result<Self, Error> {
        let moves = start.moves()?;
        let walks = |walker: &Self| {
            let Some(from) = walker.cell(start) else { return false };
            moves.iter().all(|(_, next)| {
                walker.step(start, next).is_some() && next.state().piece(from).is_none()
            })
        };
        let walker = start.setting().vocabulary().kinds().map(Self).find(walks);
        walker.ok_or_else(|| misfit("there is no one piece that every move takes one cell"))
    }

    /// Where it stands, if there is exactly one of it.
    fn cell(self, board: &Board) -> Option<CellId> {
        let pieces = board.state().pieces.iter().enumerate();
        let mut cells = pieces.filter(|&(_, &piece)| piece == Some(self.0));
        cells.next().filter(|_| cells.next().is_none()).map(|(at, _)| CellId::new(at))
    }

    fn step(self, before: &Board, after: &Board) -> Option<Step> {
        let (grid, from, to) = (&before.setting().grid, self.cell(before)?, self.cell(after)?);
        let leads_there =
            |&way: &Direction| grid.sides().contains(way) && grid.step(from, way) == Some(to);
        let direction = Directions::ORTHOGONAL.iter().find(leads_there)?;
        Some(Step { direction, pushes: before.state().piece(to).is_some() })
    }

    /// The one legal move in a direction, with its step and where it leads.
    fn go(self, board: &Board, direction: Direction) -> Result<Option<(Step, Move, Board)>, Error> {
        let mut found: Option<(Step, Move, Board)> = None;
        for (played, next) in board.moves()? {
            let step = self.step(board, &next).filter(|step| step.direction == direction);
            match (step, &found) {
                (Some(step), Some((_, other, _))) => {
                    return Err(misfit(&format!("`{step}` could be `{other}` or `{played}`")));
                }
                (Some(step), None) => found = Some((step, played, next)),
                (None, _) => {}
            }
        }
        Ok(found)
    }

    pub fn write(self, mut board: Board, moves: &[Move]) -> Result<String, Error> {
        let mut letters = String::new();
        for played in moves {
            let next = board.play(played)?;
            let step = self.step(&board, &next);
            let step = step.ok_or_else(|| misfit(&format!("`{played}` is no step or push")))?;
            // A letter that two moves share could not be read back.
            self.go(&board, step.direction)?;
            letters += &step.to_string();
            board = next;
        }
        Ok(letters)
    }

    pub fn play(self, board: &Board, wanted: Step) -> Result<(Move, Board), Error> {
        match self.go(board, wanted.direction)? {
            Some((step, played, next)) if step == wanted => Ok((played, next)),
            Some((step, played, _)) => {
                let does = if step.pushes { "pushes" } else { "pushes nothing" };
                let cause = format!("`{wanted}` has the wrong case: `{played}` {does}");
                Err(Error::Illegal(Diagnostic::error(cause).with_help(format!("write `{step}`"))))
            }
            None => Err(self.refusal(board, wanted)),
        }
    }

    /// Why there is no such step: in the words of the rule that it would have been, if one is plain.
    fn refusal(self, board: &Board, wanted: Step) -> Error {
        let grid = &board.setting().grid;
        let line = std::iter::successors(self.cell(board), |&at| grid.step(at, wanted.direction));
        let length = if wanted.pushes { 3 } else { 2 };
        let cells: Vec<_> = line.take(length).map(|at| grid.cell(at)).collect();
        let rules = board.setting().rules().moves.iter();
        let by_rule = rules
            .filter(|rule| cells.len() == length && named_cells(rule) == length)
            .find_map(|rule| board.play(&Move::new(&*rule.name, cells.iter().copied())).err());
        by_rule.unwrap_or_else(|| {
            let name = &board.setting().vocabulary().piece(self.0).name;
            let cause = format!("no move takes the `{name}` {} from here", wanted.direction);
            Error::Illegal(Diagnostic::error(cause))
        })
    }
}

/// How many cells the spelling of a rule's opening pattern has.
fn named_cells(rule: &MoveRule) -> usize {
    match rule.body.steps.first().map(|step| &step.item) {
        Some(Action::Match(pattern)) => pattern.terms.iter().filter(|term| term.is_named()).count(),
        _ => 0,
    }
}

fn misfit(why: &str) -> Error {
    Error::NotApplicable(format!("the LURD notation does not fit this puzzle: {why}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn letters(text: &str) -> Result<String, String> {
        let steps = read(&Source::new("f", text)).map_err(|error| error.to_string())?;
        Ok(steps.iter().map(|(step, _)| step.to_string()).collect())
    }

    #[test]
    fn runs_nest_and_white_space_is_nothing() {
        assert_eq!(letters("l 2(u2(R d))\n3\nL ()").unwrap(), "luRdRduRdRdLLL");
        assert_eq!(letters("12r").unwrap(), "r".repeat(12));
        let deep = "(".repeat(100_000) + "d" + &")".repeat(100_000);
        assert_eq!(letters(&deep).unwrap(), "d");
    }

    #[test]
    fn each_slip_is_named_at_its_place() {
        for (text, message) in [
            ("rr\nlé", "f:2:2: 'é' is not a LURD letter"),
            ("r2(l", "f:1:3: this '(' is never closed"),
            ("r)", "f:1:2: this ')' closes nothing"),
            ("r12", "f:1:2: this count repeats nothing"),
            ("(r2)", "f:1:3: this count repeats nothing"),
            ("0r", "f:1:1: a count cannot be 0"),
            ("999(999(999r))", "f:1:14: this makes over 1000000 moves"),
            ("99999999999999999999999r", "f:1:1: this makes over 1000000 moves"),
        ] {
            let error = letters(text).unwrap_err();
            assert!(error.starts_with(message), "{error}");
        }
    }
}
