//! Solves a Gameball board twice: by construction, and in the fewest operations.

use gridrule::{Error, Puzzle, Rules, Solver};

fn main() -> Result<(), Error> {
    let rules = Rules::builtin("gameball")?;
    let puzzle = Puzzle::new(rules.level_from_rows(["*****", "*.***", "*****", "*****"])?)?;
    for strategy in ["editorial", "auto"] {
        let report = Solver::new().strategy(strategy).solve(&puzzle)?;
        println!("{strategy}: {} operations, optimal: {}", report.moves.len(), report.optimal);
    }
    Ok(())
}
