//! `gridrule test`.

use clap::Args;
use gridrule::{Check, Correction, Error, JsonLine, Level, Puzzle, Revision, Ruling};
use gridrule::{Solver, printable};

use crate::exit::{Exit, Failure};
use crate::input::options::LimitOptions;
use crate::input::{InputOptions, Selection};
use crate::output::console::{Console, Palette, Tone};
use crate::output::file::OutputFile;
use crate::output::wording;
use crate::run::{Allowance, Runner, interrupt};

const EXAMPLES: &str = "\
Before a level's picture, write any of:
  ;; expect solvable
  ;; expect unsolvable
  ;; expect cost 9
  ;; expect cost 10..20        (or >= 10, or <= 20)
  ;; expect value 120
  ;; expect states 3016
  ;; expect solutions 1
  ;; expect needs push
  ;; expect solution walk up 2, left; push down

Examples:
  gridrule test mine.rules
  gridrule test mine.rules levels.txt --timeout 30
  gridrule test mine.rules levels.txt --update";

/// The width of the column of rulings.
const LABEL: usize = "undecided".len();

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Test {
    #[command(flatten)]
    input: InputOptions,

    /// Rewrite the expectations that fail, in their file: all of them, or none if one is not settled
    #[arg(long)]
    update: bool,

    /// Print one JSON object for each level
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    limits: LimitOptions,
}

impl Test {
    pub fn run(self, console: &mut Console) -> Result<(), Failure> {
        let file = self
            .update
            .then(|| OutputFile::claim_input(self.input.file_of_levels()))
            .transpose()?;
        let input = self.input.load(console)?;
        if !input.rules.has_levels() && !self.input.asks_for_levels() {
            console.note("the rules are valid, and there are no levels to test");
            return Ok(());
        }
        let (mut runner, mut tally) = (Runner::new(&self.limits), Tally::default());
        match file {
            Some(file) => self.update(file, input.levels, &mut runner, &mut tally, console)?,
            None => self.test(input.levels, &mut runner, &mut tally, console)?,
        }
        if self.json { Ok(()) } else { runner.summarise(&tally.kinds(), console) }
    }

    fn test(
        &self,
        levels: Selection,
        runner: &mut Runner,
        tally: &mut Tally,
        console: &mut Console,
    ) -> Result<(), Failure> {
        let is_detailed = levels.len() == 1 && !self.json;
        runner.side_by_side(
            &Solver::new(),
            levels,
            console,
            |solver, puzzle, allowance| {
                let checks = solver.limits(allowance.for_search()).test(puzzle)?;
                let details =
                    is_detailed.then(|| details(puzzle, &checks, &allowance)).transpose()?;
                Ok((checks, details))
            },
            |puzzle, (checks, details), console| {
                let outcome = tally.add(Outcome::of(&checks));
                checks.iter().for_each(|check| console.record(check.ruling));
                match self.json {
                    true => console.println(JsonLine::checks(puzzle.level(), &checks)),
                    false => {
                        let line = line(puzzle.level(), &checks, &[], console.palette());
                        let label = outcome.label(console.palette());
                        console.print(&format!("{label} {line}\n{}", details.unwrap_or_default()))
                    }
                }
            },
        )
    }

    /// Nothing is printed until it is known whether the file was changed.
    fn update(
        &self,
        file: OutputFile,
        levels: Selection,
        runner: &mut Runner,
        tally: &mut Tally,
        console: &mut Console,
    ) -> Result<(), Failure> {
        let (mut unsettled, mut corrections, mut rows) = (levels.len(), Vec::new(), Vec::new());
        runner.side_by_side(
            &Solver::new(),
            levels,
            console,
            |solver, puzzle, allowance| solver.limits(allowance.for_search()).revise(puzzle),
            |puzzle, revision: Revision, console| {
                let (level, own) = (puzzle.level(), revision.corrections.as_deref());
                let json = self.json.then(|| JsonLine::revision(level, &revision));
                let text =
                    line(level, &revision.checks, own.unwrap_or_default(), console.palette());
                rows.push((Outcome::of(&revision.checks), json, text));
                match revision.corrections {
                    Some(own) => {
                        unsettled -= 1;
                        corrections.extend(own);
                    }
                    None => console.record(Exit::Stopped),
                }
                Ok(())
            },
        )?;
        let (is_whole, name) = (
            unsettled == 0 && !interrupt::catch().is_cancelled(),
            self.input.file_of_levels().display(),
        );
        let written = (is_whole && !corrections.is_empty())
            .then(|| file.rewrite(|bytes| Correction::apply(&corrections, bytes)));
        let is_written = matches!(written, Some(Ok(())));
        for (outcome, json, text) in rows {
            let is_updated = is_written && outcome == Outcome::Failed;
            let outcome = tally.add(if is_updated { Outcome::Updated } else { outcome });
            match json {
                Some(json) => console.println(json.with("updated", is_updated))?,
                None => {
                    console.println(format_args!("{} {text}", outcome.label(console.palette())))?
                }
            }
        }
        if unsettled > 0 {
            let levels = wording::counted(unsettled, "level");
            console.note(&format!("{name} is left as it was, because the truth about {levels} is not known; `--level` can leave levels out"));
        }
        written.unwrap_or(Ok(()))
    }
}

impl From<Ruling> for Exit {
    fn from(ruling: Ruling) -> Self {
        match ruling {
            Ruling::Passed => Self::Success,
            Ruling::Failed => Self::Refuted,
            Ruling::Undecided => Self::Stopped,
        }
    }
}

/// What became of a level.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Passed,
    Updated,
    Failed,
    Undecided,
    Untested,
}

impl Outcome {
    const LOOKS: [(Tone, &str); 5] = [
        (Tone::Good, "passed"),
        (Tone::Doubtful, "updated"),
        (Tone::Bad, "failed"),
        (Tone::Doubtful, "undecided"),
        (Tone::Quiet, "untested"),
    ];

    fn of(checks: &[Check]) -> Self {
        match Check::gravest(checks) {
            Some(Ruling::Passed) => Self::Passed,
            Some(Ruling::Failed) => Self::Failed,
            Some(Ruling::Undecided) => Self::Undecided,
            None => Self::Untested,
        }
    }

    fn label(self, palette: Palette) -> String {
        let (tone, word) = Self::LOOKS[self as usize];
        palette.paint(tone, format!("{word:LABEL$}"))
    }
}

/// The levels of each [`Outcome`].
#[derive(Default)]
struct Tally([usize; Outcome::LOOKS.len()]);

impl Tally {
    fn add(&mut self, outcome: Outcome) -> Outcome {
        self.0[outcome as usize] += 1;
        outcome
    }

    fn kinds(&self) -> Vec<(usize, &'static str)> {
        self.0.into_iter().zip(Outcome::LOOKS.map(|(_, word)| word)).collect()
    }
}

/// A level with what did not hold or how that is corrected, or else with what held.
fn line(level: &Level, checks: &[Check], corrections: &[Correction], palette: Palette) -> String {
    let (passed, others): (Vec<_>, Vec<_>) =
        checks.iter().partition(|of| of.ruling == Ruling::Passed);
    let aside = |text: &str| palette.paint(Tone::Quiet, format!(" ({})", printable(text)));
    let rest = match (&passed[..], &others[..], corrections) {
        ([], [], _) => aside("it has no `;; expect` line"),
        (_, [], _) => aside(&joined(&passed, ", ")),
        (_, _, []) => format!(": {}", printable(&joined(&others, "; "))),
        _ => format!(": {}", printable(&joined(corrections, "; "))),
    };
    wording::level(level) + &rest
}

fn joined(items: &[impl ToString], separator: &str) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(separator)
}

/// The solution or the proof behind each check that failed, but none twice.
fn details(puzzle: &Puzzle, checks: &[Check], allowance: &Allowance) -> Result<String, Error> {
    let failed = checks.iter().filter(|check| check.ruling == Ruling::Failed);
    let mut all: Vec<String> = Vec::new();
    for report in failed.filter_map(|check| check.report.as_ref()) {
        let mut text =
            wording::move_list(LABEL + 3, puzzle, &report.moves, allowance.for_output())?;
        text.extend(
            report.reason.iter().map(|why| wording::indented(LABEL + 1, format!("Reason: {why}"))),
        );
        all.extend(Some(text).filter(|text| !all.contains(text)));
    }
    Ok(all.concat())
}
