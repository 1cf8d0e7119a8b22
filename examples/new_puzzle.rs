//! Defines a puzzle in a string and solves it: two pairs of knights change places.

use gridrule::{Error, Puzzle, Rules, Solver};

const GUARINI: &str = r#"
piece white "W"
piece black "B"
empty "."
move leap: [knight:(white | black) _ _ / _ _ empty] -> [empty _ _ / _ _ knight]
goal white == start(black) and black == start(white)
"#;

fn main() -> Result<(), Error> {
    let rules = Rules::parse(GUARINI)?;
    let puzzle = Puzzle::new(rules.level("W.W\n...\nB.B")?)?;
    let report = Solver::new().solve(&puzzle)?;
    for played in &report.moves {
        println!("{played}");
    }
    assert!(report.optimal && report.cost == Some(16));
    Ok(())
}
