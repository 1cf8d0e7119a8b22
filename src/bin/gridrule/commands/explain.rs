//! `gridrule explain`.

use clap::Args;
use gridrule::{Explanation, JsonLine, Puzzle, Solver, printable};

use crate::exit::Failure;
use crate::input::InputOptions;
use crate::input::options::LimitOptions;
use crate::output::console::{Console, Palette, Tone};
use crate::output::wording;
use crate::run::Runner;

#[derive(Args)]
#[command(after_help = "Example:\n  gridrule explain sokoban --level 1")]
pub struct Explain {
    #[command(flatten)]
    input: InputOptions,

    /// Print one JSON object for each level
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    limits: LimitOptions,
}

impl Explain {
    pub fn run(self, console: &mut Console) -> Result<(), Failure> {
        let levels = self.input.load(console)?.levels;
        Runner::new(&self.limits).side_by_side(
            &Solver::new(),
            levels,
            console,
            |solver, puzzle, allowance| solver.limits(allowance.for_search()).explain(puzzle),
            |puzzle, explanation, console| match self.json {
                true => console.println(JsonLine::explanation(puzzle.level(), &explanation)),
                false => console.println(page(puzzle, &explanation, console.palette())),
            },
        )
    }
}

/// The board, then the findings in a column beside their topics.
fn page(puzzle: &Puzzle, explanation: &Explanation, palette: Palette) -> String {
    let board = wording::board(2, &puzzle.start());
    let mut text = format!("{}\n\n{board}\n", palette.heading(puzzle.level()));
    let width = explanation.findings.iter().map(|finding| finding.topic.len()).max().unwrap_or(0);
    for findings in explanation.findings.chunk_by(|a, b| a.topic == b.topic) {
        let mut topic = findings[0].topic;
        for line in findings.iter().flat_map(|finding| finding.text.lines()) {
            let label = palette.paint(Tone::Heading, format!("{topic:width$}"));
            text += &format!("  {label}  {}\n", printable(line));
            topic = "";
        }
    }
    text
}
