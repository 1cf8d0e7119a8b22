//! `gridrule verify`.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use gridrule::search::Limits;
use gridrule::{Error, JsonLine, Notation, Puzzle, Replay, Source};

use crate::exit::{Exit, Failure};
use crate::input::options::LimitOptions;
use crate::input::{self, InputOptions};
use crate::output::console::{Console, Palette, Tone};
use crate::output::wording;
use crate::run::interrupt;

const EXAMPLES: &str = "\
Examples:
  gridrule verify gameball --level 1 --moves answer.txt
  echo 'r2R' | gridrule verify sokoban my.xsb --level 3 --notation lurd --moves -";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Verify {
    #[command(flatten)]
    input: InputOptions,

    /// The moves, one a line and perhaps numbered as `solve` lists them, or the filled board of a
    /// pencil puzzle; or - for standard input
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    moves: PathBuf,

    /// How the moves are written: moves, or lurd for Sokoban's letters
    #[arg(long, value_name = "NAME", default_value_t)]
    notation: Notation,

    #[command(flatten)]
    limits: LimitOptions,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Verify {
    pub fn run(self, console: &mut Console) -> Result<(), Failure> {
        input::ensure_one_reader(self.input.paths().chain([&*self.moves]))?;
        let puzzle = self.input.load(console)?.only_puzzle("`verify`", console)?;
        let moves = input::read(&self.moves)?;
        let limits = self.limits.limits().cancel_on(&interrupt::catch());
        let replay = replay(self.notation, &puzzle, &moves, limits, console)?;
        replay.map_or(Ok(()), |replay| show(&replay, self.json, console))
    }
}

/// `None` if a limit was met, which is then reported.
pub fn replay(
    notation: Notation,
    puzzle: &Puzzle,
    moves: &Source,
    limits: Limits,
    console: &mut Console,
) -> Result<Option<Replay>, Failure> {
    match notation.replay_within(puzzle, moves, limits) {
        Err(Error::Stopped(stop)) => {
            console.record(Exit::Stopped);
            console.note(&format!("stopped: {stop}"));
            Ok(None)
        }
        replay => Ok(Some(replay?)),
    }
}

pub fn show(replay: &Replay, as_json: bool, console: &mut Console) -> Result<(), Failure> {
    console.record(if replay.is_solution() { Exit::Success } else { Exit::Refuted });
    match as_json {
        true => console.println(JsonLine::replay(replay))?,
        false => console.print(&page(replay, console.palette()))?,
    }
    if let Some(illegal) = &replay.illegal {
        console.warn(&[illegal.diagnostic(), illegal.reason.clone()]);
    }
    Ok(())
}

/// The board that the legal moves lead to, and the verdict.
fn page(replay: &Replay, palette: Palette) -> String {
    let played = wording::counted(replay.moves.len(), "legal move");
    let (is_pencil, broken) = (replay.board.puzzle().rules().is_pencil(), replay.breaches());
    let (tone, word, rest) = match &replay.illegal {
        Some(illegal) => {
            let (number, line) = (illegal.number, illegal.place.line());
            let (spelling, cause) = (illegal.place.text(), illegal.reason.cause());
            let rest = format!("move {number} (`{spelling}`, line {line}) on this board: {cause}");
            (Tone::Bad, "Illegal", rest)
        }
        None if is_pencil && replay.at_goal => {
            (Tone::Good, "Solved", "every rule is kept".to_owned())
        }
        None if is_pencil && broken.is_empty() => {
            (Tone::Bad, "Unfinished", "some cells have no entry".to_owned())
        }
        None if is_pencil => (Tone::Bad, "Wrong", "these rules are broken".to_owned()),
        None if replay.at_goal => {
            (Tone::Good, "Solved", wording::score(replay.cost, replay.value, replay.moves.len()))
        }
        None => (Tone::Bad, "Unfinished", format!("the goal is not reached after {played}")),
    };
    let heading = palette.heading(replay.board.puzzle().level());
    let (board, word) = (wording::board(2, &replay.board), palette.paint(tone, word));
    format!(
        "{heading}\n\n{board}\n  {word}: {}\n{}",
        gridrule::printable(&rest),
        wording::indented(4, wording::breaches(&broken))
    )
}
