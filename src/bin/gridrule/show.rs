//! `gridrule show`.

use clap::Args;
use gridrule::Rules;

use crate::console::Console;
use crate::exit::Failure;

#[derive(Args)]
#[command(after_help = "Example:\n  gridrule show sokoban > mine.rules")]
pub struct Show {
    /// A puzzle from `gridrule list`
    name: String,
}

impl Show {
    pub fn run(self, console: &mut Console) -> Result<(), Failure> {
        console.print(Rules::builtin(&self.name)?.source().text())
    }
}
