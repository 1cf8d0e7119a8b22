//! The commands, a file each.

mod analyze;
mod compare;
mod count;
mod explain;
mod export;
mod generate;
mod improve;
mod judge;
mod list;
mod play;
mod show;
mod solve;
mod test;
mod verify;

use clap::Subcommand;

use crate::exit::Failure;
use crate::output::console::Console;

#[derive(Subcommand)]
pub enum Command {
    /// Solve each level
    Solve(solve::Solve),
    /// Replay moves on one level, and name the first illegal one
    Verify(verify::Verify),
    /// Look for a better solution than one that you have
    Improve(improve::Improve),
    /// Check the rules, then every `;; expect` line of the levels
    Test(test::Test),
    /// Count the states that each level can reach, by fewest moves
    Count(count::Count),
    /// Run strategies side by side under equal limits
    Compare(compare::Compare),
    /// Report on each level's design: solutions, dead ends, spare pieces, the hardest start
    Analyze(analyze::Analyze),
    /// Make levels like a chosen one, as hard as they can be proven to be
    Generate(generate::Generate),
    /// Say what was derived from the rules, and what `auto` would do
    Explain(explain::Explain),
    /// Print a level of a pencil puzzle as clauses for another SAT solver
    Export(export::Export),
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
    /// `grammar` gives the whole command line, for completions.
    pub fn run(self, grammar: fn() -> clap::Command, console: &mut Console) -> Result<(), Failure> {
        match self {
            Self::Solve(command) => command.run(console),
            Self::Verify(command) => command.run(console),
            Self::Improve(command) => command.run(console),
            Self::Test(command) => command.run(console),
            Self::Count(command) => command.run(console),
            Self::Compare(command) => command.run(console),
            Self::Analyze(command) => command.run(console),
            Self::Generate(command) => command.run(console),
            Self::Explain(command) => command.run(console),
            Self::Export(command) => command.run(console),
            Self::Judge(command) => command.run(console),
            Self::Play(command) => command.run(console),
            Self::List(command) => command.run(console),
            Self::Show(command) => command.run(console),
            Self::Completions { shell } => {
                // Written to memory first, because the generator panics on a closed pipe.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut grammar(), "gridrule", &mut script);
                console.print(&String::from_utf8_lossy(&script))
            }
        }
    }
}
