//! What `analyze` prints for people.

use std::fmt::Display;

use gridrule::search::Status;
use gridrule::{Analysis, Error, HeuristicCheck, Move, PieceCheck, Position, Puzzle, Removal};
use gridrule::{Cell, Diagnosis, SolutionCount, printable};

use super::clues;
use crate::output::console::{Palette, Tone};
use crate::output::wording;
use crate::run::Allowance;

/// Where the text of each row begins.
const MARGIN: usize = 22;
pub(super) const CELLS_PER_LINE: usize = 8;

/// A label, and what is known under it: a line, and perhaps more below.
pub(super) type Row = (&'static str, Option<String>);

pub struct Text<'a> {
    pub puzzle: &'a Puzzle,
    pub analysis: &'a Analysis,
    pub allowance: &'a Allowance,
}

impl Text<'_> {
    pub fn write(&self, palette: Palette) -> Result<String, Error> {
        let Self { puzzle, analysis, .. } = self;
        let mut text =
            palette.heading(puzzle.level()) + "\n\n" + &wording::board(2, &puzzle.start());
        text.push('\n');
        for (label, answer) in self.rows()? {
            let answer = match answer {
                Some(answer) => wording::indented(MARGIN, answer).trim_start().to_owned(),
                None => palette.paint(Tone::Doubtful, "unknown") + "\n",
            };
            text += &format!("  {label:<width$}{answer}", width = MARGIN - 2);
        }
        text.push('\n');
        if let Some(stop) = analysis.stop {
            let stopped = palette.paint(Tone::Doubtful, "Stopped");
            text += &format!("  {stopped}, so the report is partial\n  Reason: {stop}\n");
        }
        Ok(text + "  " + &palette.paint(Tone::Quiet, wording::effort(&analysis.stats)) + "\n")
    }

    fn rows(&self) -> Result<Vec<Row>, Error> {
        let Self { puzzle, analysis, .. } = self;
        if let Some(found) = &analysis.clues {
            return Ok(clues::rows(found));
        }
        let mut rows = vec![("States", Some(states(analysis))), ("Best solution", self.best()?)];
        let unused = ("Unused moves", analysis.unused_moves.as_deref().map(names));
        if analysis.status == Status::Unsolvable {
            rows.extend(
                analysis
                    .diagnosis
                    .as_ref()
                    .map(|why| self.diagnosis(why))
                    .transpose()?
                    .into_iter()
                    .flatten(),
            );
            rows.push(unused);
            return Ok(rows);
        }
        rows.extend([
            ("Cheapest solutions", analysis.shortest_solutions.as_ref().map(solutions)),
            ("Dead ends", analysis.dead_ends.map(|count| self.dead_ends(count)).transpose()?),
            unused,
            ("Needed moves", analysis.needed_moves.as_deref().map(names)),
        ]);
        rows.extend(
            analysis.pieces.as_deref().map_or_else(|| vec![("Spare pieces", None)], piece_rows),
        );
        if puzzle.rules().heuristic_names().len() > 0 {
            let checks = analysis.heuristics.as_ref();
            rows.push(("Heuristics", checks.map(|checks| checks.iter().map(heuristic).collect())));
        }
        let hardest = analysis.hardest_start.as_ref().map(|at| self.hardest_start(at));
        rows.push(("Hardest start", hardest.transpose()?));
        Ok(rows)
    }

    fn diagnosis(&self, why: &Diagnosis) -> Result<Vec<Row>, Error> {
        let mut rows = vec![("Proof", Some(why.proof.clone()))];
        if !why.culprits.is_empty() {
            rows.push(("Place to blame", Some(lines(&why.culprits))));
        }
        rows.push(("Nearest board", why.nearest.as_ref().map(|at| self.nearest(at)).transpose()?));
        rows.extend(why.nearest.as_ref().map(|_| ("Still unmet", Some(lines(&why.unmet)))));
        if let (Some(player), Some(cells)) = (&why.player, &why.unreached) {
            rows.push(("Never reached", Some(format!("by {player}: {}", stretches(cells)))));
        }
        let mends = match (&why.mends[..], why.has_all_mends) {
            ([], true) => "none of those tried makes it solvable".to_owned(),
            ([], false) => "none was found, but some are left untried".to_owned(),
            (mends, _) => format!(
                "any one of these makes it solvable\n{}",
                wording::indented(2, lines(mends))
            ),
        };
        rows.push(("Single edits", Some(mends)));
        Ok(rows)
    }

    fn nearest(&self, Position { moves, board, .. }: &Position) -> Result<String, Error> {
        let doubt = if self.analysis.is_complete() { "" } else { ", of the boards that were seen" };
        if moves.is_empty() {
            return Ok(format!("the start{doubt}"));
        }
        let (distance, board) = (wording::counted(moves.len(), "move"), wording::board(2, board));
        Ok(format!("{distance} away{doubt}\n{}{board}", self.list(moves)?))
    }

    fn list(&self, moves: &[Move]) -> Result<String, Error> {
        wording::move_list(2, self.puzzle, moves, self.allowance.for_output())
    }

    fn best(&self) -> Result<Option<String>, Error> {
        let Analysis { status, solution, cost, value, .. } = self.analysis;
        let score = wording::score(cost.unwrap_or(0), *value, solution.len());
        Ok(match status {
            Status::Solved => Some(score + "\n" + &self.list(solution)?),
            Status::Unsolvable => Some("none: the level is unsolvable".to_owned()),
            Status::Stopped => None,
        })
    }

    fn dead_ends(&self, count: u64) -> Result<String, Error> {
        let Some(Position { moves, .. }) = &self.analysis.nearest_dead_end else {
            return Ok(names(&[]));
        };
        let (count, distance) = (wording::number(count), wording::counted(moves.len(), "move"));
        Ok(format!("{count}, the nearest {distance} away\n{}", self.list(moves)?))
    }

    fn hardest_start(
        &self,
        Position { moves, board, cost_left, .. }: &Position,
    ) -> Result<String, Error> {
        let cost = cost_left.unwrap_or(0);
        if moves.is_empty() {
            return Ok(format!("cost {cost}, the level's own start"));
        }
        let shown = match board.to_level_text() {
            Some(level) => wording::indented(2, level),
            None => self.list(moves)?,
        };
        Ok(format!(
            "cost {cost}, {} from the start\n{shown}",
            wording::counted(moves.len(), "move")
        ))
    }
}

fn lines(items: &[impl Display]) -> String {
    items.iter().map(|item| format!("{item}\n")).collect()
}

/// Cells in reading order, with neighbours in a row as one stretch: `r2c3-r2c6`.
fn stretches(cells: &[Cell]) -> String {
    const MOST_LINES: usize = 6;
    let stretch = |cells: &[Cell]| match cells {
        [first, .., last] => format!("{first}-{last}"),
        _ => cells[0].to_string(),
    };
    let all: Vec<_> =
        cells.chunk_by(|a, b| (a.row, a.col + 1) == (b.row, b.col)).map(stretch).collect();
    let mut shown: Vec<_> = all.chunks(CELLS_PER_LINE).map(|line| line.join(" ")).collect();
    if shown.len() > MOST_LINES {
        shown.splice(
            MOST_LINES..,
            [format!("and more: {} in all", wording::counted(cells.len(), "cell"))],
        );
    }
    if cells.is_empty() { names(&[]) } else { lines(&shown) }
}

fn piece_rows(pieces: &[PieceCheck]) -> Vec<Row> {
    let undecided = piece_list(pieces, Removal::Undecided);
    let none = if undecided.is_some() { "none found" } else { "none" };
    let spare = piece_list(pieces, Removal::Harmless).unwrap_or_else(|| none.to_owned());
    let others = [
        ("Forcing pieces", piece_list(pieces, Removal::Shortcut)),
        ("Undecided pieces", undecided),
    ];
    let others = others.into_iter().filter(|(_, list)| list.is_some());
    [("Spare pieces", Some(spare))].into_iter().chain(others).collect()
}

fn states(analysis: &Analysis) -> String {
    let states = wording::number(analysis.states);
    let depth = wording::counted(analysis.layers.len().saturating_sub(1), "move");
    match analysis.has_all_states {
        true => format!("{states}, none more than {depth} away"),
        false => format!("at least {states}, which are those within {depth}"),
    }
}

fn solutions(count: &SolutionCount) -> String {
    match count {
        SolutionCount::Finite(digits) => wording::number(digits),
        SolutionCount::Infinite => "infinite: free moves can go round in a loop".to_owned(),
    }
}

fn names(names: &[String]) -> String {
    if names.is_empty() { "none".to_owned() } else { names.join(", ") }
}

/// The first cell of each piece that has this verdict, by name; `None` if none has.
fn piece_list(pieces: &[PieceCheck], removal: Removal) -> Option<String> {
    let mut chosen: Vec<_> = pieces.iter().filter(|piece| piece.removal == removal).collect();
    chosen.sort_by_key(|piece| (&piece.name, &piece.skipped_moves));
    let line = |alike: &[&PieceCheck]| {
        let PieceCheck { name, skipped_moves, .. } = alike[0];
        let cells: Vec<_> = alike.iter().map(|piece| piece.cells[0].to_string()).collect();
        let skipped = match &skipped_moves[..] {
            [] => String::new(),
            moves => format!(": taken off, it lets the player skip {}", names(moves)),
        };
        format!("{} at {}{skipped}\n", printable(name), cells.join(" "))
    };
    let alike = chosen.chunk_by(|a, b| (&a.name, &a.skipped_moves) == (&b.name, &b.skipped_moves));
    let lines = alike.flat_map(|of| of.chunks(CELLS_PER_LINE));
    (!chosen.is_empty()).then(|| lines.map(line).collect())
}

fn heuristic(HeuristicCheck { name, overestimate, .. }: &HeuristicCheck) -> String {
    let Some(excess) = overestimate else { return format!("`{name}` never overestimates\n") };
    let (estimate, cost) = (excess.estimate, excess.position.cost_left.unwrap_or(0));
    let board = wording::board(2, &excess.position.board);
    format!(
        "`{name}` overestimates: it says {estimate} here, where the cost left is {cost}\n{board}"
    )
}
