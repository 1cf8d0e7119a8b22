//! The clues that are true of a solution.
//!
//! Rules say what a clue demands, and not how to work one out. So likely clues are tried, and the
//! interpreter says whether the solution still stands.

use std::mem::discriminant;

use super::layout::Layouts;
use super::{count_trial, solved_as};
use crate::engine::{Puzzle, State};
use crate::generator::template::Template;
use crate::grid::CellId;
use crate::level::clues::Numbers;
use crate::level::{Clue, Level};
use crate::rules::{ClueKinds, Kind, KindSet, Meaning, Tile};
use crate::search::{Meter, Stop};

/// A clue that is none of the usual measures is sought among the numbers up to this.
const LARGEST_GUESS: i64 = 100;

#[derive(Clone, Copy)]
enum Measure {
    Runs,
    Sum,
    Count,
}

/// A bare board with every clue but the cells that are filled in.
pub(super) fn true_of(
    bare: &Puzzle,
    solution: &State,
    layouts: &Layouts,
    meter: &mut Meter,
) -> Result<Option<Puzzle>, Stop> {
    let mut puzzle = bare.clone();
    for alike in layouts.annotated.chunk_by(|a, b| discriminant(a) == discriminant(b)) {
        let Some(annotated) = with_numbers(puzzle, alike, solution, meter)? else {
            return Ok(None);
        };
        puzzle = annotated;
    }
    for at in bare.setting().grid.cells().iter().filter(|_| layouts.has_readings) {
        let levels = readings(bare, at, solution, &layouts.template).into_iter().map(|tile| {
            let mut level = puzzle.level().clone();
            level.set_tile(at, tile);
            level
        });
        puzzle = first_true(levels, solution, meter)?.unwrap_or(puzzle);
    }
    Ok(Some(puzzle))
}

/// The first of some levels that the solution solves.
fn first_true(
    levels: impl Iterator<Item = Level>,
    solution: &State,
    meter: &mut Meter,
) -> Result<Option<Puzzle>, Stop> {
    for level in levels {
        count_trial(meter)?;
        if let Ok(puzzle) = Puzzle::new(level)
            && solved_as(&puzzle, solution).is_some()
        {
            return Ok(Some(puzzle));
        }
    }
    Ok(None)
}

/// Gives numbers to clues of one sort: all by one measure, or else each by trying.
fn with_numbers(
    mut puzzle: Puzzle,
    alike: &[Clue],
    solution: &State,
    meter: &mut Meter,
) -> Result<Option<Puzzle>, Stop> {
    let with = |puzzle: &Puzzle, clues: &[Clue], numbers: &dyn Fn(&Clue) -> Numbers| {
        let mut level = puzzle.level().clone();
        for clue in clues {
            *level.annotations.slot(clue)? = Some(numbers(clue));
        }
        Some(level)
    };
    let present: KindSet = solution.pieces.iter().flatten().copied().collect();
    let is_written = |&kind: &Kind| !puzzle.setting().start.pieces.contains(&Some(kind));
    let subjects = [present.iter().filter(is_written).collect(), present]
        .into_iter()
        .chain(present.iter().map(|kind| KindSet::from_iter([kind])));
    // Runs come last, since a rule that wants their total would accept them too.
    let measures = subjects
        .flat_map(|kinds| [Measure::Count, Measure::Sum, Measure::Runs].map(|how| (kinds, how)));
    let measured = measures.filter_map(|(kinds, how)| {
        with(&puzzle, alike, &|clue| measure(&puzzle, solution, clue, kinds, how))
    });
    if let Some(measured) = first_true(measured, solution, meter)? {
        return Ok(Some(measured));
    }
    for one in alike.chunks(1) {
        let guesses =
            (0..=LARGEST_GUESS).filter_map(|guess| with(&puzzle, one, &|_| numbers([guess])));
        let Some(guessed) = first_true(guesses, solution, meter)? else { return Ok(None) };
        puzzle = guessed;
    }
    Ok(Some(puzzle))
}

/// A cell with each clue that it could show: a piece that cannot be chosen, or a mark.
fn readings(bare: &Puzzle, at: CellId, solution: &State, template: &Template) -> Vec<Tile> {
    let (rules, tile) = (bare.setting().rules(), bare.setting().start.tile(at));
    let Some(pencil) = &rules.pencil else { return Vec::new() };
    let is_site = |clues: &&ClueKinds| [tile.kind, solution.piece(at)] == [clues.ground; 2];
    let kinds = pencil.clues.iter().filter(is_site);
    let kinds = kinds.flat_map(|clues| (clues.kinds - template.kept_pieces).iter());
    let pieces =
        kinds.filter(|&kind| !pencil.offers(kind)).map(|kind| Tile { kind: Some(kind), ..tile });
    let marks = (pencil.clue_marks - template.kept_marks).iter();
    let marked = marks.map(|mark| Tile { marks: tile.marks.with(mark), ..tile });
    let is_free = bare.clue_marks(tile).is_empty();
    let can_be_drawn = |&tile: &Tile| is_free && rules.glyph(Meaning::Cell(tile)).is_some();
    pieces.chain(marked.filter(can_be_drawn)).collect()
}

/// A lone 0 is a clue with no numbers.
fn numbers(all: impl IntoIterator<Item = i64>) -> Numbers {
    all.into_iter().filter(|&number| number != 0).collect()
}

fn measure(
    puzzle: &Puzzle,
    solution: &State,
    clue: &Clue,
    kinds: KindSet,
    how: Measure,
) -> Numbers {
    let setting = puzzle.setting();
    let zones = &setting.level.annotations.zones;
    let zone = zones.iter().find(|of| matches!(clue, Clue::Zone(label) if *label == of.label));
    let is_in = |&at: &CellId| match (clue, setting.grid.cell(at)) {
        (Clue::Row(row), cell) => cell.row == *row,
        (Clue::Col(col), cell) => cell.col == *col,
        (Clue::Zone(_), _) => zone.is_some_and(|zone| zone.cells.contains(&at)),
        (Clue::Cell(_) | Clue::Mark(_), _) => false,
    };
    let pieces: Vec<_> = setting
        .grid
        .cells()
        .iter()
        .filter(is_in)
        .map(|at| solution.piece(at).filter(|&kind| kinds.contains(kind)))
        .collect();
    match how {
        Measure::Runs => numbers(pieces.split(Option::is_none).map(|run| run.len() as i64)),
        Measure::Sum => numbers([pieces
            .iter()
            .flatten()
            .filter_map(|&kind| setting.vocabulary().piece(kind).traits.value)
            .sum()]),
        Measure::Count => numbers([pieces.iter().flatten().count() as i64]),
    }
}

/// The board with each cell filled in that would then be a clue.
pub(super) fn with_givens(puzzle: &Puzzle, solution: &State) -> Option<Puzzle> {
    let (mut level, start) = (puzzle.level().clone(), &puzzle.setting().start);
    for at in puzzle.setting().grid.cells().iter() {
        let clues = solution.piece(at).and_then(|kind| puzzle.clue_kinds(kind));
        if clues.is_some_and(|clues| clues.ground == start.piece(at)) {
            level.set_tile(at, solution.tile(at));
        }
    }
    Puzzle::new(level).ok().filter(|given| solved_as(given, solution).is_some())
}
