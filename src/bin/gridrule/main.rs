//! The `gridrule` command: arguments, progress and exit codes around the library.

mod console;
mod exit;
mod input;
mod interrupt;
mod options;
mod output_file;
mod pictures;
mod progress;
mod relay;
mod runner;
mod trace;
mod words;

mod analyze;
mod compare;
mod count;
mod explain;
mod judge;
mod list;
mod play;
mod show;
mod solve;
mod test;
mod verify;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use console::Console;
use exit::Failure;

const EXAMPLES: &str = "\
Examples:
  gridrule list                             See the built-in puzzles
  gridrule solve rush-hour                  Solve the levels that come with one
  gridrule solve sokoban my.xsb --level 3   Solve a level of your own
  gridrule show gameball > mine.rules       Start a new puzzle from an old one
  gridrule test mine.rules                  Check it after each change

Exit status:
  0  success
  1  a level is unsolvable, or a check failed
  2  bad input, or a fault in the rules
  3  a limit or Ctrl-C stopped a level";

/// Write a grid puzzle as a few lines of rules, and get an expert's solver
#[derive(Parser)]
#[command(name = "gridrule", version, after_help = EXAMPLES, max_term_width = 100)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Solve each level
    Solve(solve::Solve),
    /// Replay moves on one level, and name the first illegal one
    Verify(verify::Verify),
    /// Check the rules, then every `;; expect` line of the levels
    Test(test::Test),
    /// Count the states that each level can reach, by fewest moves
    Count(count::Count),
    /// Run strategies side by side under equal limits
    Compare(compare::Compare),
    /// Report on each level's design: solutions, dead ends, spare pieces, the hardest start
    Analyze(analyze::Analyze),
    /// Say what was derived from the rules, and what `auto` would do
    Explain(explain::Explain),
    /// Answer a contest's input in the contest's own format
    Judge(judge::Judge),
    /// Play the levels in the terminal
    Play(play::Play),
    /// List the built-in puzzles, strategies and heuristics
    List(list::List),
    /// Print the rules file of a built-in puzzle
    Show(show::Show),
    /// Print a script that completes commands and options in a shell
    #[command(after_help = "Example:\n  source <(gridrule completions bash)")]
    Completions {
        /// The shell that will read the script
        shell: clap_complete::Shell,
    },
}

impl Command {
    fn run(self, console: &mut Console) -> Result<(), Failure> {
        match self {
            Self::Solve(command) => command.run(console),
            Self::Verify(command) => command.run(console),
            Self::Test(command) => command.run(console),
            Self::Count(command) => command.run(console),
            Self::Compare(command) => command.run(console),
            Self::Analyze(command) => command.run(console),
            Self::Explain(command) => command.run(console),
            Self::Judge(command) => command.run(console),
            Self::Play(command) => command.run(console),
            Self::List(command) => command.run(console),
            Self::Show(command) => command.run(console),
            Self::Completions { shell } => {
                // Written to memory first, because the generator panics on a closed pipe.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Arguments::command(), "gridrule", &mut script);
                console.print(&String::from_utf8_lossy(&script))
            }
        }
    }
}

fn main() -> ExitCode {
    let command = Arguments::parse().command;
    interrupt::install();
    let mut console = Console::new();
    if let Err(failure) = command.run(&mut console) {
        console.fail(&failure);
    }
    console.finish().into()
}
