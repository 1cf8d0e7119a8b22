//! `gridrule count`.

use clap::Args;
use gridrule::search::Census;
use gridrule::{JsonLine, Puzzle, Solver};

use crate::exit::{Exit, Failure};
use crate::input::InputOptions;
use crate::input::external::ExternalOptions;
use crate::input::options::LimitOptions;
use crate::output::console::{Console, Palette, Tone};
use crate::output::wording;
use crate::run::Runner;

const EXAMPLES: &str = "\
Examples:
  gridrule count klotski --level 1
  gridrule count peg-solitaire board.txt --symmetry --memory 1G --json
  gridrule count sliding 3x4.txt --spill layers --memory 200M
  gridrule count sliding 3x4.txt --hosts hosts.txt --process 0";

/// The length of the bar beside the largest layer.
const LONGEST_BAR: u128 = 40;
/// With more layers, neighbours share a row.
const MOST_ROWS: usize = 10_000;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Count {
    #[command(flatten)]
    input: InputOptions,

    /// Count turned and mirrored states as one, where the rules, board and goal allow
    #[arg(long)]
    symmetry: bool,

    /// Print one JSON object for each level
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    limits: LimitOptions,

    #[command(flatten)]
    external: ExternalOptions,
}

impl Count {
    pub fn run(self, console: &mut Console) -> Result<(), Failure> {
        let input = self.input.load(console)?;
        let venue = self.external.venue((&self.input, &input), console)?;
        let count = if self.symmetry { Solver::count_up_to_symmetry } else { Solver::count };
        let mut runner = Runner::new(&self.limits).at(&venue);
        let (mut complete, mut stopped) = (0, 0);
        runner.side_by_side(
            &Solver::new(),
            input.levels,
            console,
            |solver, puzzle, allowance| {
                let solver = venue.solver_for(puzzle.level(), solver);
                count(&solver.limits(allowance.for_search()), puzzle)
            },
            |puzzle, census, console| {
                if census.is_complete() {
                    complete += 1;
                } else {
                    stopped += 1;
                    console.record(Exit::Stopped);
                }
                match self.json {
                    true => console.println(JsonLine::census(puzzle.level(), &census)),
                    false => console.println(self.page(puzzle, &census, console.palette())),
                }
            },
        )?;
        let kinds = [(complete, "counted"), (stopped, "stopped")];
        if self.json { Ok(()) } else { runner.summarise(&kinds, console) }
    }

    fn page(&self, puzzle: &Puzzle, census: &Census, palette: Palette) -> String {
        let is_pencil = puzzle.rules().is_pencil();
        let mut states =
            wording::counted(census.states(), if is_pencil { "solution" } else { "state" });
        if self.symmetry {
            states += " up to symmetry";
        }
        let depth = wording::counted(census.layers.len().saturating_sub(1), "move");
        let [all, some, chart] = match is_pencil {
            true => <_>::default(),
            false => [
                format!(", none more than {depth} away"),
                format!(", those within {depth}"),
                chart(&census.layers, palette) + "\n",
            ],
        };
        let total = match census.stop {
            None => palette.paint(Tone::Good, states) + &all,
            Some(stop) => {
                let stopped = palette.paint(Tone::Doubtful, "Stopped");
                format!("{stopped} after {states}{some}\n  Reason: {stop}")
            }
        };
        let effort = palette.paint(Tone::Quiet, wording::effort(&census.stats));
        format!("{}\n\n{chart}  {total}\n  {effort}\n", palette.heading(puzzle.level()))
    }
}

fn chart(layers: &[u64], palette: Palette) -> String {
    let span = layers.len().div_ceil(MOST_ROWS).max(1);
    let row = |(shared, first): (&[u64], usize)| match shared {
        [states] => (first.to_string(), *states),
        _ => (format!("{first}-{}", first + shared.len() - 1), shared.iter().sum()),
    };
    let rows: Vec<_> = layers.chunks(span).zip((0..).step_by(span)).map(row).collect();
    let largest = rows.iter().map(|&(_, states)| states).fold(1, u64::max);
    let left = rows.iter().map(|(moves, _)| moves.len()).fold("moves".len(), usize::max);
    let width = wording::number(largest).len().max("states".len());
    let heads = format!("  {:>left$}  {:>width$}", "moves", "states");
    let mut text = palette.paint(Tone::Quiet, heads) + "\n";
    for (moves, states) in rows {
        let length = (u128::from(states) * LONGEST_BAR).div_ceil(largest.into());
        let bar = palette.paint(Tone::Quiet, "■".repeat(length as usize));
        text += &format!("  {moves:>left$}  {:>width$}  {bar}\n", wording::number(states));
    }
    text
}
