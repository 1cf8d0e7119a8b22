//! A constructive plugin: N queens by formula, for boards whose side is 0 or 4 modulo 6.

use gridrule::search::{Budget, Verdict};
use gridrule::{Board, Cell, Error, Move, Plugin, Puzzle, Rules, Solver};

struct Staircase {
    model: Rules,
}

impl Plugin for Staircase {
    fn name(&self) -> &str {
        "staircase"
    }

    fn construct(&self, board: &Board, _: &mut Budget<'_>) -> Verdict<Vec<Move>> {
        let puzzle = board.puzzle();
        // The rules are recognised by what they say, whatever they call things.
        let likeness = puzzle.rules().likeness(&self.model);
        let Some(place) = likeness.as_ref().and_then(|likeness| likeness.move_name("place")) else {
            return Verdict::Declined("these are not the rules of N queens".into());
        };
        let side = puzzle.width();
        let free = puzzle.cells().filter(|&cell| board.piece(cell).is_none()).count();
        if puzzle.height() != side || free != side * side || !matches!(side % 6, 0 | 4) {
            return Verdict::Declined("the formula does not cover this board".into());
        }
        let columns = (2..=side).step_by(2).chain((1..=side).step_by(2));
        Verdict::Optimal(
            (1..).zip(columns).map(|(row, col)| Move::new(place, [Cell::new(row, col)])).collect(),
        )
    }
}

fn main() -> Result<(), Error> {
    let rules = Rules::builtin("queens")?;
    let puzzle = Puzzle::new(rules.level_from_rows(vec![".".repeat(40); 40])?)?;
    let report = Solver::new().with_plugin(Staircase { model: rules }).solve(&puzzle)?;
    println!("`{}` placed {} queens", report.strategy, report.moves.len());
    Ok(())
}
