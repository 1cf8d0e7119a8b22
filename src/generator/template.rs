//! What stays of a template in every level that is made from it.

use super::Freedom;
use crate::controls::Enclosure;
use crate::engine::core::{Core, Field};
use crate::engine::{Puzzle, Setting};
use crate::error::Error;
use crate::grid::{CellId, Direction, Directions, Region};
use crate::level::Clue;
use crate::rules::{KindSet, Layout, MarkId, MarkSet, Tile};
use crate::search::Watch;

/// What can be kept, beside pieces and marks.
const FENCES: &str = "fences";
const ZONES: &str = "zones";
const CLUES: &str = "clues";

#[derive(Clone)]
pub(super) struct Template {
    pub puzzle: Puzzle,
    pub freedom: Freedom,
    /// The cells that may change.
    pub free: Region,
    /// The pieces that no move changes.
    pub walls: KindSet,
    pub kept_pieces: KindSet,
    pub kept_marks: MarkSet,
    pub moves_fences: bool,
    pub moves_zones: bool,
    /// Whether every margin and zone is to have its clue.
    pub keeps_annotations: bool,
}

impl Template {
    pub fn new(puzzle: &Puzzle, freedom: &Freedom) -> Result<Self, Error> {
        let setting = puzzle.setting();
        let vocabulary = setting.vocabulary();
        let has_fences = setting.rules().layout == Layout::Fences;
        let family = |id: usize| vocabulary.marks[id].name.split('[').next().unwrap_or_default();
        let marks = || (0..vocabulary.marks.len()).map(family);
        let pieces = vocabulary.pieces.iter().map(|piece| &*piece.name);
        let annotations = &setting.level.annotations;
        let others = [
            (FENCES, has_fences),
            (ZONES, !annotations.zones.is_empty()),
            (CLUES, annotations.clues().next().is_some()),
        ];
        let others = others.into_iter().filter_map(|(name, is_there)| is_there.then_some(name));
        let mut names: Vec<&str> = pieces.chain(marks()).chain(others).collect();
        names.dedup();
        if let Some(stray) = freedom.kept.iter().find(|name| !names.contains(&name.as_str())) {
            return Err(Error::unknown("piece or mark", stray, names));
        }
        let is_kept = |name: &str| freedom.kept.iter().any(|kept| kept == name);
        let walls =
            setting.fixed_pieces().iter().filter(|&kind| !vocabulary.is_body(kind)).collect();
        Ok(Self {
            puzzle: puzzle.clone(),
            freedom: freedom.clone(),
            free: setting.grid.cells().clone() - &frame(setting, walls),
            walls,
            kept_pieces: vocabulary
                .kinds()
                .filter(|&kind| is_kept(&vocabulary.piece(kind).name))
                .collect(),
            kept_marks: (0..vocabulary.marks.len())
                .filter(|&id| is_kept(family(id)))
                .map(MarkId)
                .collect(),
            moves_fences: has_fences && !is_kept(FENCES),
            moves_zones: !is_kept(ZONES),
            keeps_annotations: is_kept(CLUES),
        })
    }

    pub fn setting(&self) -> &Setting {
        self.puzzle.setting()
    }

    /// Whether a board's clue is a piece or mark that must stay.
    pub fn keeps_clue(&self, board: &Puzzle, clue: &Clue) -> bool {
        let tile = |cell| board.setting().grid.id(cell).map(|at| board.setting().start.tile(at));
        match *clue {
            Clue::Cell(cell) => tile(cell)
                .and_then(|tile| tile.kind)
                .is_some_and(|kind| self.kept_pieces.contains(kind)),
            Clue::Mark(cell) => tile(cell)
                .is_some_and(|tile| !(board.clue_marks(tile) & self.kept_marks).is_empty()),
            _ => false,
        }
    }

    /// Whether two levels have the same walls, fences and marks.
    pub fn have_same_scenery(&self, a: &Puzzle, b: &Puzzle) -> bool {
        let (a, b) = (a.setting(), b.setting());
        let wall = |of: &Setting, at| of.start.piece(at).filter(|&kind| self.walls.contains(kind));
        (&a.grid, &a.start.marks) == (&b.grid, &b.start.marks)
            && self.free.iter().all(|at| wall(a, at) == wall(b, at))
    }

    /// Into how many parts the walls and fences cut a level.
    pub fn rooms(&self, puzzle: &Puzzle) -> usize {
        let (grid, start) = (&puzzle.setting().grid, &puzzle.setting().start);
        let mut left =
            self.free.filter(|at| start.piece(at).is_none_or(|kind| !self.walls.contains(kind)));
        let next_room = || {
            let room =
                grid.spread(grid.region([left.first()?]), grid.sides(), |_, to| left.contains(to));
            left -= &room;
            Some(())
        };
        std::iter::from_fn(next_room).count()
    }

    /// Whether a cell of another level has what the template's must keep.
    pub fn is_kept(&self, cell: CellId, tile: Tile) -> bool {
        let own = self.setting().start.tile(cell);
        let kept = |tile: Tile| {
            (
                tile.kind.filter(|&kind| self.kept_pieces.contains(kind)),
                tile.marks & self.kept_marks,
            )
        };
        kept(own) == kept(tile)
            && (self.free.contains(cell) || (own.kind, own.marks) == (tile.kind, tile.marks))
    }
}

/// The outer wall with all beyond it, and whatever else gives the board its shape.
fn frame(setting: &Setting, walls: KindSet) -> Region {
    let (grid, start) = (&setting.grid, &setting.start);
    let wall = grid.cells().filter(|at| start.piece(at).is_some_and(|kind| walls.contains(kind)));
    let Enclosure { rim, outside, wall: ring } = Enclosure::of(setting);
    // The rest of a thick wall is free, or a cramped template could give only its own room.
    let outer = rim
        .filter(|at| ring.contains(at) || wall.contains(at) || start.piece(at).is_none())
        | &outside;
    if setting.level.rules.is_pencil() {
        return outer;
    }
    // A floor, or the glass between two tubes, runs from one edge to the other.
    let spanning = |way: Direction| {
        let ways = Directions::from(way) | way.opposite().into();
        wall.clone() - &grid.ray(&(grid.cells().clone() - &wall), grid.cells(), ways)
    };
    let is_open = outer.is_empty();
    let lines = grid.sides().iter().filter(|_| is_open).map(spanning);
    // A moat is a border of marks.
    let rim = grid.edge(grid.sides());
    let border = rim.first().map(|first| start.tile(first));
    let is_lasting = |mark| {
        Core::ranges(setting, start, &Watch::default())
            .changing(grid, Field::of_mark(mark))
            .is_empty()
    };
    let is_moat = border
        .is_some_and(|tile| tile.kind.is_none() && tile.marks.iter().any(is_lasting))
        && rim.iter().all(|at| Some(start.tile(at)) == border)
        && rim != *grid.cells();
    // A wall that the goal picture shows could never get back there.
    let goal = setting.goal_picture.as_ref().filter(|_| !setting.level.has_sorted_goal());
    let pictured = wall.filter(|at| goal.is_some_and(|goal| goal.piece(at) == start.piece(at)));
    lines.chain(is_moat.then_some(rim)).fold(outer | &pictured, |all, part| all | &part)
}
