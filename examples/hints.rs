//! A game loop that uses the rules as its logic, and looks for a hint a millisecond at a time.

use std::time::Duration;

use gridrule::search::Search;
use gridrule::{CompiledPuzzle, Error, Puzzle, Rules};

const SPARE_TIME: Duration = Duration::from_millis(1);

fn main() -> Result<(), Error> {
    let mut board = Puzzle::new(Rules::builtin("sliding")?.level("8 6 7\n2 5 4\n3 0 1")?)?.start();
    let mut frames = 0;
    while !board.is_goal()? {
        let compiled = CompiledPuzzle::new(&board);
        let mut search = Search::astar(&compiled, compiled.heuristic());
        let outcome = loop {
            // A real game draws the board and reads its input here.
            frames += 1;
            if let Some(outcome) = search.advance_for(SPARE_TIME) {
                break outcome;
            }
        };
        let Some(solution) = outcome.solution else { break };
        let hint = compiled.moves(&solution.states[..2])?.remove(0);
        println!("frame {frames}: {} legal moves, try `{hint}`", board.moves()?.len());
        board = board.play(&hint)?;
    }
    println!("{board}");
    Ok(())
}
