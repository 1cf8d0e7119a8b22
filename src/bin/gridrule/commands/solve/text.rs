//! What `solve` prints for people.

use std::time::{Duration, Instant};

use gridrule::search::{Status, Stop};
use gridrule::{Board, Error, Move, Phrase, Puzzle, Report, Rules, Solutions, printable};

use super::Found;
use crate::exit::Failure;
use crate::output::console::{Console, Palette, Tone};
use crate::output::wording::{self, MoveList};
use crate::run::{Allowance, interrupt};

/// Prints one level's result piece by piece, since with `--steps` it may be larger than memory.
pub struct Printer<'a> {
    pub puzzle: &'a Puzzle,
    /// Each solution in LURD, as far as that was asked for and there was time.
    pub letters: &'a [String],
    /// Each solution in phrases, if that was asked for.
    pub phrases: &'a [Vec<Phrase>],
    pub steps: Option<Steps>,
}

impl Printer<'_> {
    /// `wanted` is the number given to `--solutions`.
    pub fn print(
        mut self,
        found: &Found,
        wanted: Option<usize>,
        console: &mut Console,
    ) -> Result<(), Failure> {
        let (puzzle, palette) = (self.puzzle, console.palette());
        let board = wording::board(2, &puzzle.start());
        console.queue(format_args!("{}\n\n{board}\n", palette.heading(puzzle.level())))?;
        match found {
            _ if found.report().status != Status::Solved => {}
            Found::One(Report { moves, end: Some(end), .. }) if !moves.is_empty() => {
                self.solution(0, moves, end, console)?
            }
            Found::One(_) => {}
            Found::Several(solutions) => {
                for (index, of) in solutions.list.iter().enumerate() {
                    let score = format!(": {}", wording::score(of.cost, of.value, of.moves.len()));
                    let score = if puzzle.rules().is_pencil() { "" } else { &score };
                    console.queue(format_args!("  Solution {}{score}\n", index + 1))?;
                    self.solution(index, &of.moves, &of.end, console)?;
                }
                console.queue(format_args!("  {}\n\n", extent(solutions, wanted)))?;
            }
        }
        console.println(verdict(found.report(), puzzle.rules(), palette))?;
        let stop = self.steps.and_then(|steps| steps.stop);
        console.cut_short(puzzle.level(), "the later moves have no boards", stop);
        Ok(())
    }

    /// One solution, the board that it ends on, and an empty line.
    fn solution(
        &mut self,
        index: usize,
        moves: &[Move],
        end: &Board,
        console: &Console,
    ) -> Result<(), Failure> {
        if self.puzzle.rules().is_pencil() && self.steps.is_none() {
            return console.queue(format_args!("{}\n", wording::board(2, end)));
        }
        let list = MoveList::new(2, moves, self.phrases.get(index).map_or(&[], Vec::as_slice));
        let drawn = match &mut self.steps {
            Some(steps) => steps.draw(self.puzzle, list, console)?,
            None => 0,
        };
        let has_end = drawn == moves.len();
        match self.letters.get(index) {
            Some(letters) => console.queue(format_args!("{}\n", wording::indented(2, letters)))?,
            None if has_end => {}
            None => console.queue(format_args!("{}\n", list.part(drawn..moves.len())))?,
        }
        if has_end { Ok(()) } else { console.queue(format_args!("{}\n", wording::board(2, end))) }
    }
}

/// The boards of `--steps`.
pub struct Steps {
    allowance: Allowance,
    /// Only drawing uses it up: not the wait for earlier levels, nor that for a slow reader.
    time_left: Duration,
    stop: Option<Stop>,
}

impl Steps {
    pub fn new(allowance: Allowance) -> Self {
        Self { time_left: allowance.time_for_output(), allowance, stop: None }
    }

    /// Prints moves with their boards until a limit is met, and says how many it printed.
    fn draw(
        &mut self,
        puzzle: &Puzzle,
        list: MoveList<'_>,
        console: &Console,
    ) -> Result<usize, Failure> {
        let (mut board, was_interrupted) = (puzzle.start(), interrupt::catch().is_cancelled());
        for (index, played) in list.moves.iter().enumerate() {
            if !was_interrupted && interrupt::catch().is_cancelled() {
                self.stop = Some(Stop::Cancelled);
            }
            if self.stop.is_some() {
                return Ok(index);
            }
            let started = Instant::now();
            match board.play_within(played, self.allowance.for_output_within(self.time_left)) {
                Err(Error::Stopped(stop)) => {
                    self.stop = Some(stop);
                    return Ok(index);
                }
                next => board = next?,
            }
            let text = format!("{}\n{}\n", list.part(index..index + 1), wording::board(2, &board));
            self.time_left = self.time_left.saturating_sub(started.elapsed());
            console.queue(text)?;
        }
        Ok(list.moves.len())
    }
}

/// Why a list is as long as it is.
fn extent(solutions: &Solutions, wanted: Option<usize>) -> String {
    let listed = wording::counted(solutions.list.len(), "solution");
    match solutions.stop {
        Some(stop) => format!("Listed {listed} before {stop}"),
        None if Some(solutions.list.len()) == wanted => format!("Listed {listed}"),
        None => format!("Listed {listed}, and there are no more"),
    }
}

/// What was found, why it holds, and what it took.
fn verdict(report: &Report, rules: &Rules, palette: Palette) -> String {
    let bound = match report.lower_bound {
        bound if bound == 0 || rules.has_objective() => String::new(),
        bound => format!("; no solution costs less than {bound}"),
    };
    let (tone, word, rest) = match report.status {
        Status::Solved if rules.is_pencil() => (Tone::Good, "Solved", String::new()),
        Status::Solved => {
            let score = wording::score(report.cost.unwrap_or(0), report.value, report.moves.len());
            match report.optimal {
                true => (Tone::Good, "Solved", format!(": {score}, proven optimal")),
                false => (Tone::Good, "Solved", format!(": {score}, not proven optimal{bound}")),
            }
        }
        Status::Unsolvable => (Tone::Bad, "Unsolvable", String::new()),
        Status::Stopped => (Tone::Doubtful, "Stopped", format!(" with no solution yet{bound}")),
    };
    let reason = report.reason.iter().map(|reason| format!("Reason: {reason}"));
    let reason = reason.chain(report.slowed_by.iter().map(|line| format!("Slowed by {line}")));
    let reason = reason.map(|line| wording::indented(2, line));
    let method = match &*report.heuristic {
        "none" => report.strategy.clone(),
        heuristic => format!("{} with {heuristic}", report.strategy),
    };
    let effort = format!("{}: {}", printable(&method), wording::effort(&report.stats));
    let (word, effort) = (palette.paint(tone, word), palette.paint(Tone::Quiet, effort));
    format!("  {word}{rest}\n{}  {effort}\n", reason.collect::<String>())
}
