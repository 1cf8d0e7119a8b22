//! `gridrule improve`.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use gridrule::{Error, JsonLine, Notation, Solver};

use super::{solve, verify};
use crate::exit::{Exit, Failure};
use crate::input::options::LimitOptions;
use crate::input::{self, InputOptions};
use crate::output::console::Console;
use crate::output::wording;
use crate::run::{Allowance, interrupt};

const EXAMPLES: &str = "\
Examples:
  gridrule improve rush-hour --level 2 --moves mine.txt
  gridrule improve sokoban my.xsb --level 3 --notation lurd --moves mine.lurd --timeout 30";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Improve {
    #[command(flatten)]
    input: InputOptions,

    /// A solution, written as `verify` reads it, or - for standard input
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    moves: PathBuf,

    /// How the moves are read and written: readable, moves, or lurd for Sokoban's letters
    #[arg(long, value_name = "NAME", default_value_t = Notation::Readable)]
    notation: Notation,

    /// Go on until the solution is proven best
    #[arg(long)]
    optimal: bool,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    limits: LimitOptions,
}

impl Improve {
    pub fn run(self, console: &mut Console) -> Result<(), Failure> {
        input::ensure_one_reader(self.input.paths().chain([&*self.moves]))?;
        let puzzle = self.input.load(console)?.only_puzzle("`improve`", console)?;
        let moves = input::read(&self.moves)?;
        let limits = self.limits.limits().cancel_on(&interrupt::catch());
        let allowance = Allowance::new(limits, self.limits.timeout());
        let given =
            verify::replay(self.notation, &puzzle, &moves, allowance.for_search(), console)?;
        let Some(given) = given else { return Ok(()) };
        if !given.is_solution() {
            return verify::show(&given, self.json, console);
        }
        let solver = Solver::new().optimal(self.optimal).limits(allowance.for_search());
        let report = solver.improve(&puzzle.start(), &given.moves)?;
        console.record(Exit::from(report.status));
        let is_lurd = self.notation == Notation::Lurd;
        let written = is_lurd
            .then(|| self.notation.write_within(&puzzle, &report.moves, allowance.for_output()));
        let (letters, stop) = match written.transpose() {
            Err(Error::Stopped(stop)) => (None, Some(stop)),
            written => (written?, None),
        };
        if self.json {
            let line = JsonLine::report(puzzle.level(), &report)
                .with("given_cost", given.cost)
                .with("given_value", given.value);
            console.println(if is_lurd { line.with("lurd", letters) } else { line })?;
        } else {
            let phrases = (self.notation == Notation::Readable)
                .then(|| puzzle.start().phrases(&report.moves, allowance.for_output()))
                .transpose()?;
            solve::print(&puzzle, report, (letters.as_slice(), phrases.as_slice()), console)?;
            console.println(format_args!(
                "  Given: {}",
                wording::score(given.cost, given.value, given.moves.len())
            ))?;
        }
        console.cut_short(puzzle.level(), "the moves are not written in LURD", stop);
        Ok(())
    }
}
