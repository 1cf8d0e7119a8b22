//! `gridrule generate`.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use clap::Args;
use gridrule::{Generation, Generator, Puzzle};

use crate::exit::{Exit, Failure};
use crate::input::InputOptions;
use crate::input::options::{LimitOptions, positive, whole};
use crate::output::console::Console;
use crate::output::wording;
use crate::run::interrupt;

const EXAMPLES: &str = "\
The chosen level is the template, or else the first. The limits are for each level that is made;
without one on time or nodes, a level gets 10 seconds. Ctrl-C keeps what is done.

Examples:
  gridrule generate rush-hour --level 5 --count 3 > hard.txt
  gridrule generate sokoban-pushes room.xsb --vary-walls --timeout 20
  gridrule generate ice-maze --level 3 --min-cost 9 --max-cost 12 --unique --no-spare-pieces";

const FRAME: Duration = Duration::from_millis(100);
/// A seed that is drawn is short enough to be typed again.
const SEEDS: u64 = 1_000_000;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Generate {
    #[command(flatten)]
    input: InputOptions,

    /// How many levels to make
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = positive, allow_negative_numbers = true)]
    count: usize,

    /// With --max-nodes for a limit, one seed always gives the same levels [default: a new one]
    #[arg(long, value_name = "S", value_parser = whole, allow_negative_numbers = true)]
    seed: Option<u64>,

    #[command(flatten)]
    wishes: Wishes,

    #[command(flatten)]
    freedom: Freedom,

    #[command(flatten)]
    limits: LimitOptions,
}

#[derive(Args)]
#[command(next_help_heading = "What is wanted")]
struct Wishes {
    /// Print no level that costs less
    #[arg(long, value_name = "N", value_parser = whole, allow_negative_numbers = true)]
    min_cost: Option<u64>,

    /// Print no level that costs more, and stop at one that costs this
    #[arg(long, value_name = "N", value_parser = whole, allow_negative_numbers = true)]
    max_cost: Option<u64>,

    /// No solution does without this move; may be repeated
    #[arg(long, value_name = "MOVE", value_delimiter = ',')]
    needs: Vec<String>,

    /// There is just one cheapest solution, leaving aside moves that are free
    #[arg(long)]
    unique: bool,

    /// Taking off any piece changes the cost
    #[arg(long)]
    no_spare_pieces: bool,
}

#[derive(Args)]
#[command(next_help_heading = "What may change")]
struct Freedom {
    /// Let the number of inner walls and fences vary
    #[arg(long)]
    vary_walls: bool,

    /// Let the numbers of other pieces, bodies and marks vary, up to twice the template's
    #[arg(long)]
    vary_counts: bool,

    /// Leave these pieces or marks, or `fences`, `zones` or `clues`, as they are; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    keep: Vec<String>,
}

impl Generate {
    pub fn run(self, console: &mut Console) -> Result<(), Failure> {
        let mut levels = self.input.load(console)?.levels;
        let (number, level) = levels.next().expect("a file without levels is one bad level");
        let template = Puzzle::new(level?)?;
        console.warn(template.level().warnings());
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % SEEDS);
        let cancel = interrupt::catch();
        let mut generation = self
            .generator(&template)
            .seed(seed)
            .limits(self.limits.limits().cancel_on(&cancel))
            .start()?;
        if levels.len() > 0 {
            console
                .note(&format!("the template is level {number}; choose another with `--level N`"));
        }
        while !generation.is_finished() {
            let made = generation.advance_for(FRAME)?;
            console.progress().show(|| self.describe(&generation));
            if let Some(level) = made {
                console.print(&format!(
                    "{}{}",
                    if level.number() > 1 { "\n" } else { "" },
                    level.to_text()?
                ))?;
            }
        }
        let progress = generation.progress();
        console.note(&format!(
            "made {} from {} in {}, with `--seed {seed}`",
            wording::counted(progress.made, "level"),
            wording::counted(progress.candidates, "candidate"),
            wording::duration(progress.stats.elapsed)
        ));
        if cancel.is_cancelled() {
            console.record(Exit::Stopped);
            console.note("interrupted");
        } else if let Some(shortfall) = generation.shortfall() {
            console.record(Exit::Stopped);
            console.note(&format!(
                "{} not made: {shortfall}",
                wording::counted(self.count - progress.made, "level")
            ));
        }
        Ok(())
    }

    fn generator(&self, template: &Puzzle) -> Generator {
        let (wishes, freedom) = (&self.wishes, &self.freedom);
        let generator = Generator::new(template)
            .count(self.count)
            .unique(wishes.unique)
            .no_spare_pieces(wishes.no_spare_pieces)
            .vary_walls(freedom.vary_walls)
            .vary_counts(freedom.vary_counts);
        let generator = wishes.min_cost.into_iter().fold(generator, Generator::min_cost);
        let generator = wishes.max_cost.into_iter().fold(generator, Generator::max_cost);
        let generator = wishes.needs.iter().map(String::as_str).fold(generator, Generator::needs);
        freedom.keep.iter().map(String::as_str).fold(generator, Generator::keep)
    }

    fn describe(&self, generation: &Generation) -> String {
        let progress = generation.progress();
        let claim = generation.best().and_then(|level| level.expectations().first());
        format!(
            "{} of {} made, {}, {}{}",
            wording::number(progress.made),
            wording::number(self.count),
            wording::counted(progress.candidates, "candidate"),
            wording::duration(progress.stats.elapsed),
            claim.map(|claim| format!(", best so far: {claim}")).unwrap_or_default()
        )
    }
}
