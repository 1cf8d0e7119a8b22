//! Registers a heuristic written in Rust, and guides A* with it.

use gridrule::search::Admissible;
use gridrule::{Board, Error, Puzzle, Rules, Solver};

/// Each box that is not on a goal needs a push of its own.
fn loose_boxes(board: &Board) -> u64 {
    let is_loose = |&cell: &_| {
        board.piece(cell) == Some("box") && board.marks(cell).all(|mark| mark != "goal")
    };
    board.puzzle().cells().filter(is_loose).count() as u64
}

fn main() -> Result<(), Error> {
    let level = Rules::builtin("sokoban")?.level("#######\n#.  $ #\n# $@ .#\n#     #\n#######")?;
    let solver = Solver::new().with_heuristic("loose", Admissible(loose_boxes));
    let report = solver.strategy("astar").heuristic("loose").solve(&Puzzle::new(level)?)?;
    println!("{} moves, {} states expanded", report.moves.len(), report.stats.expanded);
    assert!(report.optimal);
    Ok(())
}
