//! Moves as text: writing a solution, and replaying one that somebody else wrote.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use crate::controls::{Phrasebook, Player};
use crate::engine::reference::Interpreter;
use crate::engine::{Board, Move, Puzzle, State};
use crate::error::Error;
use crate::pencil::Breach;
use crate::plugins::lurd;
use crate::search::{Cost, Limits, Meter};
use crate::source::{Diagnostic, Place, Source};

/// A way to write a sequence of moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Notation {
    /// One move a line, as the rule language spells it. In reading, a line may also be a
    /// [`Phrase`](crate::Phrase). Blank lines and a number before a move (`3.`) are passed over,
    /// and so is all but the list of moves in the text that `gridrule solve` prints for a level.
    /// For a pencil puzzle, a filled board will do.
    #[default]
    Moves,
    /// Sokoban's letters: `l`, `u`, `r` and `d` for a step, and capitals for a push. In reading,
    /// white space, `*`, run lengths such as `3(2rU)` and a text with no capitals are allowed.
    /// It fits rules under which every move takes one and the same piece one cell.
    Lurd,
    /// One [`Phrase`](crate::Phrase) a line, such as `walk right 3` or `C left 2`. It is read as
    /// [`Notation::Moves`] is.
    Readable,
}

impl Notation {
    const ALL: [Self; 3] = [Self::Moves, Self::Lurd, Self::Readable];

    fn name(self) -> &'static str {
        match self {
            Self::Moves => "moves",
            Self::Lurd => "lurd",
            Self::Readable => "readable",
        }
    }

    /// Writes moves that are played from the start of `puzzle`, with no line end after the last.
    ///
    /// # Errors
    /// [`Error::NotApplicable`] if the notation does not fit the puzzle, even with no moves.
    pub fn write(self, puzzle: &Puzzle, moves: &[Move]) -> Result<String, Error> {
        self.write_within(puzzle, moves, Limits::default())
    }

    /// As [`Notation::write`], but LURD fails with [`Error::Stopped`] at a limit, and phrases then
    /// give way to the rule language's spelling.
    pub fn write_within(
        self,
        puzzle: &Puzzle,
        moves: &[Move],
        limits: Limits,
    ) -> Result<String, Error> {
        match self {
            Self::Moves => Ok(moves.iter().map(Move::to_string).collect::<Vec<_>>().join("\n")),
            Self::Readable => {
                let phrases = puzzle.start().phrases(moves, limits)?;
                Ok(phrases.into_iter().map(|phrase| phrase.text).collect::<Vec<_>>().join("\n"))
            }
            Self::Lurd => {
                let (start, meter) = (puzzle.start(), Meter::new(limits));
                let mut board = Interpreter::new(&start, meter.watch());
                lurd::Walker::of(&mut board)?.write(&mut board, moves)
            }
        }
    }

    /// Plays the moves in `source` from the start of `puzzle`, up to the first illegal one.
    ///
    /// ```
    /// use gridrule::{Notation, Puzzle, Rules, Source};
    ///
    /// let puzzle = Puzzle::new(Rules::builtin("sokoban")?.level("#@ $ .#")?)?;
    /// let replay = Notation::Lurd.replay(&puzzle, &Source::new("answer", "r2R"))?;
    /// assert!(replay.is_solution());
    /// assert_eq!(replay.moves[0].to_string(), "walk r1c2 r1c3");
    /// # Ok::<(), gridrule::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::NotApplicable`] if the notation does not fit the puzzle, [`Error::Illegal`] if the
    /// text is not LURD at all, and [`Error::Fault`]. An illegal move is a result, not an error.
    pub fn replay(self, puzzle: &Puzzle, source: &Source) -> Result<Replay, Error> {
        self.replay_within(puzzle, source, Limits::default())
    }

    /// As [`Notation::replay`], but fails with [`Error::Stopped`] at a limit on time or memory, or
    /// once cancelled.
    pub fn replay_within(
        self,
        puzzle: &Puzzle,
        source: &Source,
        limits: Limits,
    ) -> Result<Replay, Error> {
        let (start, meter) = (puzzle.start(), Meter::new(limits));
        let mut board = Interpreter::new(&start, meter.watch());
        let place = |bytes| source.place(bytes);
        match self {
            Self::Moves | Self::Readable if shows_a_board(puzzle, source.text()) => {
                let (picture, place) = puzzle.level().read_board(source).map_err(Error::Level)?;
                let setting = puzzle.setting();
                let end = State::from_picture(&picture, &setting.grid, setting.vocabulary());
                let entries = start.entries_to(&end).into_iter().map(|entry| (entry, ()));
                replay(board, |()| place.clone(), entries, |board, entry, play| play(board, entry))
            }
            Self::Moves | Self::Readable => {
                let (phrasebook, lines) =
                    (Phrasebook::new(puzzle.setting()), move_lines(source.text()));
                replay(board, place, lines, |board, line, play| phrasebook.read(board, line, play))
            }
            Self::Lurd => {
                let walker = lurd::Walker::of(&mut board)?;
                replay(board, place, lurd::read(source)?, |board, step, play| {
                    let played = walker.read(board, step)?;
                    play(board, played)
                })
            }
        }
    }
}

impl FromStr for Notation {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.into_iter().find(|known| known.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| Error::unknown("notation", name, Self::ALL.map(Self::name)))
    }
}

impl fmt::Display for Notation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// What came of playing some written moves.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Replay {
    /// The moves that were legal.
    pub moves: Vec<Move>,
    /// What they cost.
    pub cost: Cost,
    /// The board after them.
    pub board: Board,
    /// Whether the goal holds on that board.
    pub at_goal: bool,
    /// The value of the objective on that board, if there is one.
    pub value: Option<i64>,
    /// The move that ended the replay early.
    pub illegal: Option<IllegalMove>,
}

impl Replay {
    /// Whether every move was legal, and the last left the board at a goal.
    pub fn is_solution(&self) -> bool {
        self.illegal.is_none() && self.at_goal
    }

    /// The rules of a pencil puzzle that the board breaks.
    pub fn breaches(&self) -> Vec<Breach> {
        let is_wrong =
            self.board.puzzle().rules().is_pencil() && !self.at_goal && self.illegal.is_none();
        if is_wrong { self.board.final_breaches() } else { Vec::new() }
    }
}

/// A written move that is misspelt or that the rules forbid.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct IllegalMove {
    /// Which move it is, counted from 1.
    pub number: usize,
    /// Where it is written.
    pub place: Place,
    /// Why it is illegal, with the place in the rules where there is one.
    pub reason: Diagnostic,
}

impl IllegalMove {
    /// A message that points at the move as it is written.
    pub fn diagnostic(&self) -> Diagnostic {
        Diagnostic::error(format!("move {} is illegal", self.number)).at(self.place.clone())
    }
}

/// `read` hands on each move of an item to be played.
fn replay<'a, T, At>(
    mut board: Interpreter<'a>,
    place: impl Fn(At) -> Place,
    written: impl IntoIterator<Item = (T, At)>,
    read: impl Fn(&mut Interpreter<'a>, T, Player<'_, 'a>) -> Result<(), Error>,
) -> Result<Replay, Error> {
    let (mut moves, mut cost, mut illegal) = (Vec::new(), 0, None);
    for (item, at) in written {
        let mut play = |board: &mut Interpreter<'a>, played: Move| {
            board.play(&played)?;
            cost += Cost::from(board.setting().rule_named(played.name())?.cost);
            board.hold(played.bytes());
            moves.push(played);
            Ok(())
        };
        match read(&mut board, item, &mut play) {
            Ok(()) => {}
            Err(Error::Illegal(reason)) => {
                let (number, place) = (moves.len() + 1, place(at));
                illegal = Some(IllegalMove { number, place, reason });
                break;
            }
            Err(error) => return Err(error),
        }
    }
    let board = board.into_board();
    Ok(Replay { moves, cost, at_goal: board.is_goal()?, value: board.value()?, board, illegal })
}

/// Whether the answer to a pencil puzzle is a board, and not a list of entries.
fn shows_a_board(puzzle: &Puzzle, text: &str) -> bool {
    let is_entry =
        |line: &str| line.parse::<Move>().is_ok_and(|entry| entry.cells().next().is_some());
    puzzle.rules().is_pencil()
        && !text.trim().is_empty()
        && move_lines(text).next().is_none_or(|(line, _)| !is_entry(line))
}

/// Each line of a list of moves, with its bytes. Of a report, that is its first numbered list.
fn move_lines(text: &str) -> impl Iterator<Item = (&str, Range<usize>)> {
    let after_number = |line, before| {
        let rest: &str = str::trim_start(line).strip_prefix(before)?;
        rest.starts_with(|c: char| c.is_ascii_digit())
            .then(|| rest.trim_start_matches(|c: char| c.is_ascii_digit()))
    };
    let heading = after_number(text, "Level ");
    let is_report = heading.is_some_and(|rest| rest.starts_with(": ") || rest.starts_with("\n\n"));
    let is_listed = move |line| after_number(line, "").is_some_and(|rest| rest.starts_with(". "));
    let ends_list = |line: &str| line.starts_with("Solution 2") || line.starts_with("Solved");
    let lines = text
        .split_inclusive('\n')
        .scan(0, |next, line| Some((line, std::mem::replace(next, *next + line.len()))));
    lines
        .take_while(move |(line, _)| !(is_report && ends_list(line.trim_start())))
        .filter(move |(line, _)| !is_report || is_listed(line))
        .filter_map(|(line, start)| {
            let (spelling, end) = (unnumbered(line.trim()), start + line.trim_end().len());
            (!spelling.is_empty()).then(|| (spelling, end - spelling.len()..end))
        })
}

/// A line without its number in a list. No name of a move starts with a digit.
fn unnumbered(line: &str) -> &str {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    match rest.strip_prefix(['.', ')', ':', ' ', '\t']).map(str::trim_start) {
        Some(spelling) if rest.len() < line.len() && !spelling.is_empty() => spelling,
        _ => line,
    }
}
