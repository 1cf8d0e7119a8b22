//! What only pencil puzzles have: entries, forced cells, and a number of solutions.

use gridrule::{Board, Cell, Entry, HintKind, Move, Puzzle, Solver};
use serde_json::{Value, json};

use crate::Answer;
use crate::jobs::limits;
use crate::places::offer;

/// What a cell can be given. The keys keep their places whatever it holds.
pub fn keypad(board: &Board, cell: Cell) -> Vec<Value> {
    let (all, now) = (board.puzzle().start().entries(cell), board.entries(cell));
    let lacks =
        |entries: &[Entry], entry: &Entry| entries.iter().all(|it| it.played != entry.played);
    let key = |entry: &Entry| {
        json!({
            "glyph": entry.glyph,
            "move": entry.played.to_string(),
            "name": entry.played.name(),
            "held": lacks(&now, entry),
        })
    };
    all.iter().chain(now.iter().filter(|eraser| lacks(&all, eraser))).map(key).collect()
}

/// The entries that write a glyph between two cells, if those share a row or a column.
pub fn stroke(board: &Board, mut ends: [Cell; 2], glyph: Option<&str>) -> Vec<Move> {
    ends.sort();
    let [from, to] = ends;
    let is_between = |at: &Cell| {
        (from..=to).contains(at) && (from.row == to.row || (from.col == to.col && at.col == to.col))
    };
    let entry = |at| board.entries(at).into_iter().find(|it| it.glyph.as_deref() == glyph);
    board.puzzle().cells().filter(is_between).filter_map(entry).map(|it| it.played).collect()
}

pub fn hint(board: &Board, seconds: f64) -> Answer {
    let hint = Solver::new().limits(limits(seconds)?).hint(board)?;
    let kind = match hint.kind {
        HintKind::Forced => "forced",
        HintKind::Mistake => "mistake",
        HintKind::Finished => "finished",
        HintKind::Unsolvable => "unsolvable",
        _ => "free",
    };
    Ok(json!({"kind": kind, "offer": hint.played.map(|it| offer(board, &it, it.cells()))}))
}

pub fn solutions(solver: &Solver, puzzle: &Puzzle) -> Answer {
    let found = solver.solutions(puzzle, 2)?;
    Ok(json!(match (found.list.len(), found.stop.or(found.report.stop)) {
        (0, None) => "none",
        (0, Some(_)) => "unknown",
        (1, None) => "one",
        (1, Some(_)) => "some",
        _ => "several",
    }))
}
