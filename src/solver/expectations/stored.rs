//! The solution that a level keeps in `;; expect solution` lines.

use super::Ruling;
use super::examiner::Verdict;
use crate::engine::{Move, Puzzle};
use crate::error::Error;
use crate::search::Limits;
use crate::solver::Notation;
use crate::source::Source;
use crate::wording::counted;

/// A line is ended before its moves get longer than this.
const WIDTH: usize = 80;

fn notation(puzzle: &Puzzle) -> Notation {
    let is_lurd = |line: &str| {
        line.chars().all(|c| c.is_ascii_digit() || "lurdLURD()* \t".contains(c))
            && puzzle.rules().move_names().all(|name| line.split_whitespace().next() != Some(name))
    };
    if puzzle.level().stored_solution().all(is_lurd) { Notation::Lurd } else { Notation::Readable }
}

pub(super) fn check(puzzle: &Puzzle, limits: Limits) -> Result<Verdict, Error> {
    let text = puzzle.level().stored_solution().collect::<Vec<_>>().join("\n");
    // Where a semicolon is a glyph, one that follows a space is that.
    let text = match puzzle.setting().vocabulary().meanings.contains_key(";") {
        true => text.replace(';', "\n").replace(" \n", " ;"),
        false => text.replace(';', "\n"),
    };
    let replay =
        match notation(puzzle).replay_within(puzzle, &Source::new("solution", &text), limits) {
            Err(Error::Stopped(stop)) => {
                return Ok((Ruling::Undecided, format!("no end to it before {stop}")));
            }
            Err(Error::Illegal(why)) => {
                return Ok((Ruling::Failed, format!("that {}", why.cause())));
            }
            Err(Error::NotApplicable(why)) => return Ok((Ruling::Failed, format!("that {why}"))),
            replay => replay?,
        };
    Ok(match &replay.illegal {
        Some(illegal) => {
            let (number, text, cause) =
                (illegal.number, illegal.place.text(), illegal.reason.cause());
            (Ruling::Failed, format!("that move {number} (`{text}`) is illegal: {cause}"))
        }
        None if replay.at_goal => {
            (Ruling::Passed, format!("that it works, at cost {}", replay.cost))
        }
        None => (
            Ruling::Failed,
            format!("that the goal is not reached after {}", counted(replay.moves.len(), "move")),
        ),
    })
}

/// The moves of each line for another solution: in LURD if the old one was and that still fits.
pub(super) fn write(puzzle: &Puzzle, moves: &[Move], limits: Limits) -> Result<Vec<String>, Error> {
    if notation(puzzle) == Notation::Lurd {
        match Notation::Lurd.write_within(puzzle, moves, limits.clone()) {
            Err(Error::NotApplicable(_)) => {}
            letters => {
                let line = |letters| String::from_utf8_lossy(letters).into_owned();
                return Ok(letters?.as_bytes().chunks(WIDTH).map(line).collect());
            }
        }
    }
    let mut lines: Vec<String> = Vec::new();
    for phrase in puzzle.start().phrases(moves, limits)? {
        match lines.last_mut() {
            Some(line) if line.len() + phrase.text.len() < WIDTH => {
                line.extend(["; ", &phrase.text])
            }
            _ => lines.push(phrase.text),
        }
    }
    Ok(lines)
}
