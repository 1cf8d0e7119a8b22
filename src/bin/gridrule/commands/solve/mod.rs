//! `gridrule solve`.

mod text;
mod trace;

use std::time::Instant;

use clap::Args;
use gridrule::search::{Limits, Status, Stop};
use gridrule::{Board, Error, JsonLine, Move, Notation, Phrase, Puzzle, Report, Rules};
use gridrule::{SafetyTrace, Solutions, Solver};

use crate::exit::{Exit, Failure};
use crate::input::InputOptions;
use crate::input::external::ExternalOptions;
use crate::input::options::{LimitOptions, Tuning, positive};
use crate::output::console::Console;
use crate::output::pictures::{PictureOptions, Pictures};
use crate::run::{Allowance, Footprint, Runner};
use text::{Printer, Steps};
use trace::TraceOptions;

const EXAMPLES: &str = "\
Examples:
  gridrule solve gameball --level 1 --steps
  gridrule solve rush-hour --level 2 --svg solution.svg --html solution.html
  gridrule solve queens --solutions 10
  gridrule solve sliding --strategy idastar --heuristic distance
  gridrule solve sokoban my.xsb --any --timeout 10 --notation lurd --json";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Solve {
    #[command(flatten)]
    input: InputOptions,

    /// Draw the board after each move
    #[arg(long, conflicts_with = "json")]
    steps: bool,

    /// List up to N distinct solutions, best first
    #[arg(long, value_name = "N", value_parser = positive, allow_negative_numbers = true)]
    solutions: Option<usize>,

    /// How to write the solution: readable, moves as the rule language spells them, or lurd for
    /// Sokoban's letters
    #[arg(long, value_name = "NAME", default_value_t = Notation::Readable)]
    notation: Notation,

    /// Print one JSON object for each level
    #[arg(long)]
    json: bool,

    /// How to search (see `gridrule list`)
    #[arg(long, value_name = "NAME", default_value = "auto", help_heading = "Search")]
    strategy: String,

    /// What guides the search: one from `gridrule list`, or one that the rules name
    #[arg(long, value_name = "NAME", help_heading = "Search")]
    heuristic: Option<String>,

    /// Return at the first solution, whatever it costs
    #[arg(long, conflicts_with_all = ["optimal", "solutions"], help_heading = "Search")]
    any: bool,

    #[command(flatten)]
    tuning: Tuning,

    #[command(flatten)]
    limits: LimitOptions,

    #[command(flatten)]
    external: ExternalOptions,

    #[command(flatten)]
    pictures: PictureOptions,

    #[command(flatten)]
    trace: TraceOptions,
}

impl Solve {
    pub fn run(mut self, console: &mut Console) -> Result<(), Failure> {
        let input = self.input.load(console)?;
        let solver = self.solver(&input.rules)?;
        let venue = self.external.venue((&self.input, &input), console)?;
        if !self.external.has_results() {
            (self.pictures, self.trace) = Default::default();
        }
        let mut pictures = self.pictures.claim(&self.input, &input)?;
        let others = self.input.paths().chain(self.pictures.paths());
        let mut tracer = self.trace.tracer(&input.rules, others)?;
        let levels = input.levels.len();
        let (mut runner, mut tally) = (Runner::new(&self.limits).at(&venue), Tally::default());
        runner.side_by_side(
            &solver,
            input.levels,
            console,
            |solver, puzzle, allowance| {
                self.work(venue.solver_for(puzzle.level(), solver), puzzle, allowance, levels)
            },
            |puzzle, Worked { found, letters, phrases, steps, trace, pictures: drawn }, console| {
                tally.add(found.report(), puzzle.rules());
                console.record(found.exit());
                if self.json {
                    console.println(self.json_line(puzzle, &found, &letters))?;
                } else {
                    let printer =
                        Printer { puzzle, letters: &letters.written, phrases: &phrases, steps };
                    printer.print(&found, self.solutions, console)?;
                }
                console.cut_short(
                    puzzle.level(),
                    "the moves are not written in LURD",
                    letters.stop,
                );
                pictures.add(puzzle, drawn, console)?;
                trace.map_or(Ok(()), |trace| tracer.show((puzzle, &trace), self.json, console))
            },
        )?;
        tracer.finish(console).and(pictures.finish(console))?;
        if self.json { Ok(()) } else { runner.summarise(&tally.kinds(), console) }
    }

    fn solver(&self, rules: &Rules) -> Result<Solver, Failure> {
        let solver = self.tuning.solver().any(self.any).strategy(&self.strategy);
        let solver = self.heuristic.as_deref().into_iter().fold(solver, Solver::heuristic);
        solver.check_names(rules)?;
        match self.external.given() {
            Some(option) if self.strategy != "bfs" => Err(Failure::usage(
                format!("{option} is for `bfs`, but the strategy is `{}`", self.strategy),
                "give `--strategy bfs`",
            )),
            Some(option) if self.solutions.is_some() => Err(Failure::usage(
                format!("--solutions works in one machine's memory, so not with {option}"),
                "leave one of the two out",
            )),
            _ => Ok(solver),
        }
    }

    /// Everything that takes time, for one of the run's `levels`.
    fn work(
        &self,
        solver: Solver,
        puzzle: &Puzzle,
        mut allowance: Allowance,
        levels: usize,
    ) -> Result<Worked, Error> {
        // A notation that does not fit is refused before the search, not after it.
        match self.notation.write_within(puzzle, &[], allowance.for_search()) {
            Ok(_) | Err(Error::Stopped(_)) => {}
            Err(error) => return Err(error),
        }
        let trace = self.trace.analyse(puzzle)?;
        let solver = solver.limits(allowance.for_search());
        let found = match self.solutions {
            Some(count) => Found::Several(solver.solutions(puzzle, count)?),
            None => Found::One(solver.solve(puzzle)?),
        };
        // Later levels may be waiting for this one's search, but need not wait for its pictures.
        drop(solver);
        allowance.set_aside_for(&found);
        let letters = self.letters(puzzle, &found, &allowance)?;
        let pictures = self.pictures.draw((puzzle, found.report()), &allowance, levels)?;
        let phrases = self.phrases(puzzle, &found, &allowance)?;
        let steps = self.steps.then(|| Steps::new(allowance));
        Ok(Worked { found, letters, phrases, steps, trace, pictures })
    }

    fn phrases(
        &self,
        puzzle: &Puzzle,
        found: &Found,
        allowance: &Allowance,
    ) -> Result<Vec<Vec<Phrase>>, Error> {
        let is_wanted =
            self.notation == Notation::Readable || (self.steps && self.notation == Notation::Lurd);
        if self.json || !is_wanted {
            return Ok(Vec::new());
        }
        let (start, write) =
            (puzzle.start(), if self.steps { Board::phrase_each } else { Board::phrases });
        // One deadline for all, since the allowance would give each a little time.
        let deadline = Instant::now().checked_add(allowance.time_for_output());
        let limits = deadline.into_iter().fold(allowance.for_output(), Limits::deadline);
        let is_in_time = |_: &&[Move]| deadline.is_none_or(|end| Instant::now() < end);
        let solutions = found.solutions().into_iter().take_while(is_in_time);
        solutions.map(|moves| write(&start, moves, limits.clone())).collect()
    }

    fn letters(
        &self,
        puzzle: &Puzzle,
        found: &Found,
        allowance: &Allowance,
    ) -> Result<Letters, Error> {
        let wanted = match self.notation {
            Notation::Lurd if self.json => 1,
            Notation::Lurd => usize::MAX,
            _ => 0,
        };
        let mut letters = Letters::default();
        for moves in found.solutions().into_iter().take(wanted) {
            match self.notation.write_within(puzzle, moves, allowance.for_output()) {
                Err(Error::Stopped(stop)) => return Ok(Letters { stop: Some(stop), ..letters }),
                written => letters.written.push(written?),
            }
        }
        Ok(letters)
    }

    fn json_line(&self, puzzle: &Puzzle, found: &Found, letters: &Letters) -> JsonLine {
        let line = match found {
            Found::One(report) => JsonLine::report(puzzle.level(), report),
            Found::Several(solutions) => JsonLine::solutions(puzzle.level(), solutions),
        };
        match self.notation {
            Notation::Lurd => line.with("lurd", letters.written.first().map(String::as_str)),
            _ => line,
        }
    }
}

/// Prints a report as `solve` does, with its moves in LURD if those are given.
pub fn print(
    puzzle: &Puzzle,
    report: Report,
    (letters, phrases): (&[String], &[Vec<Phrase>]),
    console: &mut Console,
) -> Result<(), Failure> {
    Printer { puzzle, letters, phrases, steps: None }.print(&Found::One(report), None, console)
}

/// One level's results, as they wait to be shown.
struct Worked {
    found: Found,
    letters: Letters,
    phrases: Vec<Vec<Phrase>>,
    steps: Option<Steps>,
    trace: Option<SafetyTrace>,
    pictures: Pictures,
}

impl Footprint for Worked {
    fn bytes(&self) -> usize {
        self.found.bytes() + self.phrases.bytes() + self.pictures.bytes()
    }
}

/// The first solutions in LURD, and the limit that kept the others from being written.
#[derive(Default)]
struct Letters {
    written: Vec<String>,
    stop: Option<Stop>,
}

enum Found {
    One(Report),
    Several(Solutions),
}

impl Footprint for Found {
    fn bytes(&self) -> usize {
        match self {
            Self::One(report) => report.bytes(),
            Self::Several(solutions) => solutions.bytes(),
        }
    }
}

impl Found {
    fn report(&self) -> &Report {
        match self {
            Self::One(report) | Self::Several(Solutions { report, .. }) => report,
        }
    }

    fn solutions(&self) -> Vec<&[Move]> {
        match self {
            _ if self.report().status != Status::Solved => Vec::new(),
            Self::One(report) => vec![&report.moves],
            Self::Several(solutions) => solutions.list.iter().map(|of| &of.moves[..]).collect(),
        }
    }

    fn exit(&self) -> Exit {
        match self {
            Self::Several(Solutions { stop: Some(_), .. }) => Exit::Stopped,
            _ => self.report().status.into(),
        }
    }
}

#[derive(Default)]
struct Tally {
    filled: usize,
    optimal: usize,
    unproven: usize,
    unsolvable: usize,
    stopped: usize,
}

impl Tally {
    fn add(&mut self, report: &Report, rules: &Rules) {
        *match report.status {
            Status::Solved if rules.is_pencil() => &mut self.filled,
            Status::Solved if report.optimal => &mut self.optimal,
            Status::Solved => &mut self.unproven,
            Status::Unsolvable => &mut self.unsolvable,
            Status::Stopped => &mut self.stopped,
        } += 1;
    }

    fn kinds(&self) -> [(usize, &'static str); 5] {
        [
            (self.filled, "solved"),
            (self.optimal, "solved optimally"),
            (self.unproven, "solved without proof"),
            (self.unsolvable, "unsolvable"),
            (self.stopped, "stopped"),
        ]
    }
}
