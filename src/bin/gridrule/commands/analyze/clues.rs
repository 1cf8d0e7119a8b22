//! What `analyze` says of a pencil puzzle.

use std::fmt::Display;

use gridrule::ClueAnalysis;

use super::text::{CELLS_PER_LINE, Row};
use crate::output::wording;

pub fn rows(found: &ClueAnalysis) -> Vec<Row> {
    let solutions = |how_many: &str| {
        let boards = found.solutions.iter().map(|board| format!("\n{}\n", board.diagram()));
        ("Solutions", Some(how_many.to_owned() + &boards.collect::<String>()))
    };
    match (found.is_unique, found.solutions.len()) {
        (None, 0) => vec![("Solutions", None)],
        (None, _) => vec![solutions("at least one")],
        (Some(true), _) => vec![
            solutions("one, so it is unique"),
            ("Spare clues", found.spare.as_deref().map(list)),
        ],
        (Some(false), 0) => vec![
            solutions("none: the level is unsolvable"),
            ("Conflicting clues", found.conflict.as_ref().map(|of| list(&of.clues))),
            ("Conflicting rules", found.conflict.as_ref().map(|of| wording::breaches(&of.rules))),
        ],
        (Some(false), _) => vec![
            solutions("several, so it is not unique"),
            ("These two differ in", Some(list(&found.differing))),
        ],
    }
}

fn list(items: &[impl Display]) -> String {
    let items: Vec<_> = items.iter().map(ToString::to_string).collect();
    let lines: Vec<_> = items.chunks(CELLS_PER_LINE).map(|line| line.join(", ")).collect();
    if lines.is_empty() { "none".to_owned() } else { lines.join(",\n") }
}
