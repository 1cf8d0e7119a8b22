//! Captures the most white stones in Fox and Go 2, and shows the reasoning and the final board.

use gridrule::{Error, Puzzle, Rules, SafetyTrace, Solver};

fn main() -> Result<(), Error> {
    let rules = Rules::builtin("fox-and-go-2")?;
    let puzzle = Puzzle::new(rules.level_from_rows([".ooo.", "oooo.", "....o", "oooo."])?)?;
    println!("{}", SafetyTrace::new(&puzzle)?);

    let report = Solver::new().solve(&puzzle)?;
    let end = report.moves.iter().try_fold(puzzle.start(), |board, played| board.play(played))?;
    println!("{} stones captured:\n{end}", report.value.unwrap_or(0));
    Ok(())
}
