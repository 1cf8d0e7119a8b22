//! `gridrule analyze`.

mod clues;
mod text;

use std::path::PathBuf;

use clap::{Args, ValueHint};
use gridrule::search::Status;
use gridrule::{JsonLine, PagePart, Solver};

use crate::exit::{Exit, Failure};
use crate::input::options::LimitOptions;
use crate::input::{Input, InputOptions};
use crate::output::console::Console;
use crate::output::pictures::PageFile;
use crate::run::Runner;
use text::Text;

const EXAMPLES: &str = "\
Examples:
  gridrule analyze rush-hour --html report.html
  gridrule analyze sokoban my.xsb --level 3 --timeout 10 --json";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Analyze {
    #[command(flatten)]
    input: InputOptions,

    /// Print one JSON object for each level
    #[arg(long)]
    json: bool,

    /// Write a web page with each level's findings, solution and states
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    html: Option<PathBuf>,

    #[command(flatten)]
    limits: LimitOptions,
}

impl Analyze {
    pub fn run(self, console: &mut Console) -> Result<(), Failure> {
        let Input { rules, levels } = self.input.load(console)?;
        let mut page = PageFile::claim(self.html.as_deref(), self.input.paths(), &rules)?;
        let (mut runner, palette) = (Runner::new(&self.limits), console.palette());
        let (mut solvable, mut unsolvable, mut stopped) = (0, 0, 0);
        runner.side_by_side(
            &Solver::new(),
            levels,
            console,
            |solver, puzzle, mut allowance| {
                let mut analysis = solver.limits(allowance.for_search()).analyze(puzzle)?;
                allowance.set_aside_for(&analysis);
                let draw = |_| PagePart::analysis(puzzle, &analysis, allowance.for_output());
                let part = self.html.as_ref().map(draw).transpose()?;
                analysis.graph = None;
                let text = Text { puzzle, analysis: &analysis, allowance: &allowance };
                let text = (!self.json).then(|| text.write(palette)).transpose()?;
                Ok((analysis, (part, text)))
            },
            |puzzle, (analysis, (part, text)), console| {
                let (tally, exit) = match analysis.status {
                    _ if !analysis.is_complete() => (&mut stopped, Exit::Stopped),
                    Status::Unsolvable => (&mut unsolvable, Exit::Refuted),
                    _ => (&mut solvable, Exit::Success),
                };
                page.add_level(puzzle, part, console)?;
                *tally += 1;
                console.record(exit);
                match text {
                    Some(text) => console.println(text),
                    None => console.println(JsonLine::analysis(puzzle.level(), &analysis)),
                }
            },
        )?;
        page.finish(PagePart::closing, console)?;
        let kinds = [(solvable, "solvable"), (unsolvable, "unsolvable"), (stopped, "stopped")];
        if self.json { Ok(()) } else { runner.summarise(&kinds, console) }
    }
}
