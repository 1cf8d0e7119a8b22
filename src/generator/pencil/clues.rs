//! The clues that are true of a solution.
//!
//! Rules say what a clue demands, and not how to work one out. So likely clues are tried, and the
//! interpreter says whether the solution still stands.

use std::mem::discriminant;

use super::layout::Layouts;
use super::solved_as;
use crate::engine::{Puzzle, State};
use crate::grid::CellId;
use crate::level::clues::Numbers;
use crate::level::{Clue, Level};
use crate::rules::{ClueKinds, Kind, KindSet, Meaning, Tile};

/// A clue that is none of the usual measures is sought among the numbers up to this.
const LARGEST_GUESS: i64 = 100;

#[derive(Clone, Copy)]
enum Measure {
    Runs,
    Sum,
    Count,
}

/// A bare board with every clue but the cells that are filled in.
pub(super) fn true_of(bare: &Puzzle, solution: &State, layouts: &Layouts) -> Option<Puzzle> {
    let holds = |level: Level| {
        Puzzle::new(level).ok().filter(|puzzle| solved_as(puzzle, solution).is_some())
    };
    let (setting, mut puzzle) = (bare.setting(), bare.clone());
    for alike in layouts.annotated.chunk_by(|a, b| discriminant(a) == discriminant(b)) {
        let with = |puzzle: &Puzzle, clues: &[Clue], numbers: &dyn Fn(&Clue) -> Numbers| {
            let mut level = puzzle.level().clone();
            for clue in clues {
                *level.annotations.slot(clue)? = Some(numbers(clue));
            }
            holds(level)
        };
        let present: KindSet = solution.pieces.iter().flatten().copied().collect();
        let written: KindSet =
            present.iter().filter(|&kind| !setting.start.pieces.contains(&Some(kind))).collect();
        let subjects = [written, present]
            .into_iter()
            .chain(present.iter().map(|kind| KindSet::from_iter([kind])));
        // Runs come last, since a rule that wants their total would accept them too.
        let mut measures = subjects.flat_map(|kinds| {
            [Measure::Count, Measure::Sum, Measure::Runs].map(|how| (kinds, how))
        });
        let measured = measures.find_map(|(kinds, how)| {
            with(&puzzle, alike, &|clue| measure(bare, solution, clue, kinds, how))
        });
        let guess = |puzzle: Puzzle, clue: &Clue| {
            (0..=LARGEST_GUESS).find_map(|number| {
                with(&puzzle, std::slice::from_ref(clue), &|_| numbers([number]))
            })
        };
        puzzle = measured.or_else(|| alike.iter().try_fold(puzzle.clone(), guess))?;
    }
    let (pencil, template) = (setting.rules().pencil.as_ref()?, &layouts.template);
    let is_chosen =
        |kind: Kind| pencil.choices.iter().any(|line| line.item.options.kinds.contains(kind));
    for at in setting.grid.cells().iter().filter(|_| layouts.has_readings) {
        let tile = setting.start.tile(at);
        let is_site = |clues: &&ClueKinds| [tile.kind, solution.piece(at)] == [clues.ground; 2];
        let kinds = pencil.clues.iter().filter(is_site);
        let kinds = kinds.flat_map(|clues| (clues.kinds - template.kept_pieces).iter());
        let pieces =
            kinds.filter(|&kind| !is_chosen(kind)).map(|kind| Tile { kind: Some(kind), ..tile });
        let marks = (pencil.clue_marks - template.kept_marks).iter();
        let marked = marks.map(|mark| Tile { marks: tile.marks.with(mark), ..tile });
        let is_free = (tile.marks & pencil.clue_marks).is_empty();
        let can_be_drawn =
            |&tile: &Tile| is_free && setting.rules().glyph(Meaning::Cell(tile)).is_some();
        let read = pieces.chain(marked.filter(can_be_drawn)).find_map(|tile| {
            let mut level = puzzle.level().clone();
            level.set_tile(at, tile);
            holds(level)
        });
        puzzle = read.unwrap_or(puzzle);
    }
    Some(puzzle)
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
        (Clue::Cell(_), _) => false,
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
