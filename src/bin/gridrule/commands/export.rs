//! `gridrule export`.

use clap::Args;
use gridrule::Solver;

use crate::exit::Failure;
use crate::input::InputOptions;
use crate::input::options::LimitOptions;
use crate::output::console::Console;
use crate::run::interrupt;

#[derive(Args)]
#[command(after_help = "Example:\n  gridrule export sudoku --level 1 --dimacs > sudoku.cnf")]
pub struct Export {
    #[command(flatten)]
    input: InputOptions,

    /// Write the DIMACS format, with comments on what the variables mean
    #[arg(long, required = true)]
    dimacs: bool,

    #[command(flatten)]
    limits: LimitOptions,
}

impl Export {
    pub fn run(self, console: &mut Console) -> Result<(), Failure> {
        let puzzle = self.input.load(console)?.only_puzzle("`export`", console)?;
        let limits = self.limits.limits().cancel_on(&interrupt::catch());
        console.print(&Solver::new().limits(limits).dimacs(&puzzle)?)
    }
}
