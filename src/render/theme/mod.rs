//! How a puzzle looks, for every kind of picture.

pub(super) mod colour;
mod destinations;
mod look;
mod ruling;

use std::borrow::Cow;
use std::time::Duration;

pub use colour::Colour;
pub(super) use look::Look;

use crate::controls::{Archetype, Controls, Gesture};
use crate::engine::{Board, Puzzle, Setting, State};
use crate::error::Error;
use crate::grid::{Cell, CellId, Direction, Directions, Region, Topology};
use crate::rules::{Form, Kind, Label, Layout, MarkId, Meaning, Shape, Tile};
use crate::search::{Limits, Meter};
use crate::source::printable;
use colour::FLOOR;
use destinations::Destinations;
use ruling::Ruling;

/// Destinations are found by running the rules, which may be slow on a board that no game meets.
const MOST_TIME_FOR_DESTINATIONS: Duration = Duration::from_secs(2);

/// How a puzzle looks: what the animations, the pages and `gridrule play` all draw from.
///
/// Looks follow from what the rules do with each piece and mark, never from its name or glyph.
/// `style` lines override them.
#[derive(Clone, Debug)]
pub struct Theme {
    puzzle: Puzzle,
    controls: Controls,
    pub(crate) pieces: Vec<Look>,
    pub(crate) marks: Vec<Look>,
    pub(crate) destinations: Destinations,
    pub(crate) ruling: Ruling,
}

/// What one cell of a [`Board`] looks like, for a front end that draws cell by cell.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Appearance {
    /// The floor, tinted by its marks.
    pub floor: Colour,
    /// The piece, if there is one that is more than its glyph.
    pub piece: Option<Colour>,
    /// Whether the piece fills the cell, as a wall does.
    pub is_solid: bool,
    /// Whether the piece is round rather than square.
    pub is_round: bool,
    /// The cell's glyph, safe to print; empty for a bare cell.
    pub glyph: String,
    /// Whether the piece is one of a crowd that all look alike, so that its glyph says nothing.
    pub is_anonymous: bool,
    /// The way that the piece faces, if it is of a family that does.
    pub facing: Option<Direction>,
    joined: Directions,
    fenced: Directions,
}

impl Appearance {
    /// Whether the piece is part of a body that goes on in this direction.
    pub fn joins(&self, direction: Direction) -> bool {
        self.joined.contains(direction)
    }

    /// Whether there is a fence on this side.
    pub fn is_fenced(&self, side: Direction) -> bool {
        self.fenced.contains(side)
    }
}

impl Theme {
    /// Works out the looks of a level.
    pub fn new(puzzle: &Puzzle) -> Self {
        Self::within(puzzle, &Meter::new(Limits::new()))
    }

    /// Leaves most of the time for drawing the moves, so the goal's cells may go unmarked.
    pub(crate) fn within(puzzle: &Puzzle, meter: &Meter) -> Self {
        let time = MOST_TIME_FOR_DESTINATIONS.min(meter.time_left() / 4);
        let (setting, meter) = (puzzle.setting(), Meter::new(meter.remaining().timeout(time)));
        let controls = Controls::new(setting);
        let pieces = look::of_pieces(setting, &controls.pieces);
        Self {
            puzzle: puzzle.clone(),
            marks: look::of_marks(setting, &controls.marks),
            destinations: Destinations::new(puzzle, &controls, &pieces, meter.watch()),
            ruling: Ruling::new(setting, &pieces),
            pieces,
            controls,
        }
    }

    /// The puzzle whose looks these are.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    pub(crate) fn setting(&self) -> &Setting {
        self.puzzle.setting()
    }

    /// Whether cells are hexagons, which stand two columns apart in staggered rows.
    pub fn is_hex(&self) -> bool {
        self.setting().grid.topology() == Topology::Hex
    }

    /// Whether there may be fences between cells.
    pub fn has_fences(&self) -> bool {
        self.setting().rules().layout == Layout::Fences
    }

    /// The level's goal picture, or else its shape in one place where that fits, if the rules look
    /// at either.
    pub fn goal(&self) -> Option<Board> {
        let goal = goal_picture(self.setting()).cloned().or_else(|| self.shape());
        goal.map(|goal| Board::new(self.puzzle.clone(), goal))
    }

    /// The walls, and the shape as near the middle of the board as they allow.
    fn shape(&self) -> Option<State> {
        let setting = Some(self.setting()).filter(|setting| setting.rules().uses_formed)?;
        let (grid, mut state) = (&setting.grid, setting.start.clone());
        let is_wall = |kind: Kind| self.pieces[kind.index()].archetype == Archetype::Wall;
        for cell in grid.cells().iter() {
            state.put(cell, state.piece(cell).filter(|&kind| is_wall(kind)));
        }
        state.marks.iter_mut().for_each(|cells| *cells = grid.region([]));
        let fits = |&(cell, tile): &(CellId, Tile)| {
            self.visible().contains(cell)
                && state.piece(cell).is_none_or(|of| Some(of) == tile.kind)
        };
        let laid = |first| setting.shape_at(first).map(|part| part.filter(fits)).collect();
        let from_middle = |&(cell, _): &(CellId, Tile)| {
            let Cell { row, col } = grid.cell(cell);
            (2 * row).abs_diff(grid.height() + 1).pow(2)
                + (2 * col).abs_diff(grid.width() + 1).pow(2)
        };
        let spread = |parts: &Vec<_>| parts.iter().map(from_middle).sum::<usize>();
        for (cell, tile) in grid.cells().iter().filter_map(laid).min_by_key(spread)? {
            state.put(cell, tile.kind);
            tile.marks.iter().for_each(|mark| state.marks[mark.0].set(cell, true));
        }
        Some(state)
    }

    /// Where the piece is that every move follows, if the rules have one.
    pub fn player(&self, board: &Board) -> Option<Cell> {
        self.controls.player(board)
    }

    /// Every way to make one link of a move on one of this puzzle's boards.
    pub fn gestures(&self, board: &Board) -> Result<Vec<Gesture>, Error> {
        self.controls.gestures(board)
    }

    /// Why no [`Gesture`] takes hold of `grip` and goes in `direction`; either may
    /// be left open, and with neither, moves that have no choices are meant.
    ///
    /// Of the moves that may be meant, this is the refusal of the one that gets
    /// furthest through its rule.
    pub fn refusal(
        &self,
        board: &Board,
        grip: Option<Cell>,
        direction: Option<Direction>,
    ) -> Error {
        self.controls.refusal(board, grip, direction)
    }

    /// The cells that are drawn.
    pub(crate) fn visible(&self) -> &Region {
        &self.controls.in_play
    }

    /// How a cell of one of this puzzle's boards looks; `None` if there is nothing to draw.
    pub fn appearance(&self, board: &Board, cell: Cell) -> Option<Appearance> {
        let (grid, state) = (&self.setting().grid, board.state());
        let id = grid.id(cell).filter(|&id| self.visible().contains(id))?;
        let tile = state.tile(id);
        let marks = || tile.marks.iter().map(|mark| &self.marks[mark.0]);
        let roamer =
            marks().find(|look| look.archetype == Archetype::Roamer && tile.kind.is_none());
        let look = tile.kind.map(|kind| &self.pieces[kind.index()]).or(roamer);
        let tints =
            marks().filter(|look| look.archetype != Archetype::Roamer || tile.kind.is_some());
        let floor = tints.fold(self.bare_floor(id), |floor, look| {
            let strength = if look.shape == Shape::Block { 0.9 } else { 0.4 };
            floor.towards(look.colour(Label::default()), strength)
        });
        let body = state.body(id);
        let is_joined = |&to: &Direction| {
            body.is_some() && grid.adjacent(id, to).is_some_and(|next| state.body(next) == body)
        };
        Some(Appearance {
            floor,
            piece: look.filter(|look| !look.is_bare).map(|look| look.colour(tile.label)),
            is_solid: look.is_some_and(|look| look.shape == Shape::Block),
            is_round: look.is_some_and(|look| !matches!(look.shape, Shape::Square | Shape::Block)),
            glyph: printable(self.glyph(tile).trim()).into_owned(),
            is_anonymous: look.is_some_and(|look| {
                look.archetype == Archetype::Ordinary && !look.is_labelled && look.facing.is_none()
            }),
            facing: look.and_then(|look| look.facing),
            joined: Direction::ALL.into_iter().filter(is_joined).collect(),
            fenced: grid.sides().iter().filter(|&side| grid.is_fenced(id, side)).collect(),
        })
    }

    fn bare_floor(&self, cell: CellId) -> Colour {
        let wanted = self.destinations.cells.iter().find(|&&(at, _)| at == cell);
        wanted.map_or(self.ruling.unlined_ground(cell), |&(_, colour)| FLOOR.towards(colour, 0.25))
    }

    /// The glyph that a level file would use, or failing that the piece's or a mark's own.
    fn glyph(&self, tile: Tile) -> Cow<'_, str> {
        let vocabulary = self.setting().vocabulary();
        let declared = |tile| self.setting().rules().glyph(Meaning::Cell(tile));
        let alone = |mark| look::glyph_of(vocabulary, mark).map(Cow::Borrowed);
        match tile.kind {
            _ if tile == Tile::default() => "".into(),
            Some(kind) => declared(tile).unwrap_or_else(|| self.label(kind, tile.label).into()),
            None => {
                declared(tile).or_else(|| tile.marks.iter().find_map(alone)).unwrap_or_default()
            }
        }
    }

    /// A mark's glyph, or else its value, or else its name.
    pub(crate) fn mark_label(&self, id: MarkId) -> String {
        let vocabulary = self.setting().vocabulary();
        let (mark, glyph) = (&vocabulary.marks[id.0], look::glyph_of(vocabulary, id));
        let value = || mark.traits.value.map(|value| value.to_string());
        glyph.map(str::to_owned).or_else(value).unwrap_or_else(|| mark.name.clone())
    }

    /// A piece's glyph, or the initial of a piece that has none.
    pub(crate) fn label(&self, kind: Kind, label: Label) -> &str {
        let piece = self.setting().vocabulary().piece(kind);
        let index = if piece.form == Form::Body { usize::from(label.0) } else { 0 };
        piece.glyphs.get(index).map_or_else(|| piece.name.get(..1).unwrap_or(""), String::as_str)
    }
}

fn goal_picture(setting: &Setting) -> Option<&State> {
    setting.goal_picture.as_ref().filter(|_| setting.rules().uses_placed)
}
