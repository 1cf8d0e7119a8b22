//! A level that is being drawn by hand.

use super::svg::{DEFAULTS, Painter};
use super::theme::Theme;
use crate::controls::Archetype;
use crate::engine::Puzzle;
use crate::error::Error;
use crate::grid::{Cell, CellId, Direction, Fence, MAX_SIDE};
use crate::level::{Level, Picture};
use crate::rules::{Definition, Layout, Meaning, Tile};
use crate::source::Diagnostic;

/// A level in an editor. It need not yet meet the rules' `levels require` lines.
///
/// ```
/// use gridrule::{Cell, Rules, Sketch};
///
/// let level = Rules::builtin("sokoban")?.level("; Hall\n#  $.#\n")?;
/// let mut sketch = Sketch::new(level)?;
/// sketch.paint(Cell::new(1, 3), "@")?;
/// // There may be only one man, so he moves.
/// sketch.paint(Cell::new(1, 2), "@")?;
/// assert_eq!(sketch.file_text()?, "; Hall\n#@ $.#\n");
/// # Ok::<(), gridrule::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sketch {
    theme: Theme,
    level: Level,
}

/// Something that a cell of a [`Sketch`] can be given.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Brush {
    /// The names of its piece and marks, or `empty` or `void`.
    pub name: String,
    /// How a level file writes it.
    pub glyph: String,
    /// A cell that has it, as an SVG element.
    pub svg: String,
}

impl Sketch {
    /// Fails only if the level is too large for a quantifier of the rules.
    pub fn new(level: Level) -> Result<Self, Error> {
        Ok(Self { theme: Theme::new(&Puzzle::unchecked(level.clone())?), level })
    }

    /// The looks of the level as it was given.
    pub fn theme(&self) -> &Theme {
        &self.theme
    }

    fn rules(&self) -> &Definition {
        self.theme.setting().rules()
    }

    /// Where a cell is or could be, in reading order.
    pub fn positions(&self) -> impl Iterator<Item = Cell> + '_ {
        let parity = |cell: Cell| (cell.row + cell.col) % 2;
        let first = self.level.start.tiles.iter().position(Option::is_some);
        let staggered = first.filter(|_| self.theme.is_hex()).map(|at| parity(self.cell(at)));
        let all = (0..self.level.start.tiles.len()).map(|at| self.cell(at));
        all.filter(move |&cell| staggered.is_none_or(|wanted| parity(cell) == wanted))
    }

    fn cell(&self, at: usize) -> Cell {
        Cell::new(at / self.level.start.width + 1, at % self.level.start.width + 1)
    }

    /// One for each of [`Rules::glyphs`](crate::Rules::glyphs), and for what a space draws.
    pub fn brushes(&self) -> Vec<Brush> {
        let (mut glyphs, painter) = (self.level.rules.glyphs(), Painter::new(&self.theme));
        match self.level.tile_of(" ") {
            Ok(None) if self.rules().glyph(Meaning::Void).is_none() => glyphs.push(" ".into()),
            Ok(Some(tile)) if self.rules().glyph(Meaning::Cell(tile)).is_none() => {
                glyphs.insert(0, " ".into());
            }
            _ => {}
        }
        let brush = |glyph: String| {
            let tile = self.level.tile_of(&glyph).ok()?;
            let name = tile.map_or("void".to_owned(), |tile| self.name(tile));
            let drawn = tile.map(|tile| painter.sample(tile)).unwrap_or_default();
            let svg = format!(r#"<svg viewBox="-24 -24 48 48" {DEFAULTS}>{drawn}</svg>"#);
            Some(Brush { name, glyph, svg })
        };
        glyphs.into_iter().filter_map(brush).collect()
    }

    fn can_draw(&self, tile: Option<Tile>) -> bool {
        self.rules().glyph(tile.map_or(Meaning::Void, Meaning::Cell)).is_some()
            || self.level.tile_of(" ").is_ok_and(|of_space| of_space == tile)
    }

    fn name(&self, tile: Tile) -> String {
        let vocabulary = &self.rules().vocabulary;
        let piece = tile.kind.map(|kind| &*vocabulary.piece(kind).name);
        let marks = tile.marks.iter().map(|mark| &*vocabulary.marks[mark.0].name);
        let names: Vec<_> = piece.into_iter().chain(marks).collect();
        if names.is_empty() { "empty".to_owned() } else { names.join(" & ") }
    }

    /// Draws a glyph as [`Level::set`] does, except that with `levels stacked` a piece leaves the
    /// marks under it, and a mark the piece on it. A piece of which the rules require just one is moved.
    pub fn paint(&mut self, cell: Cell, glyph: &str) -> Result<(), Error> {
        self.put(cell, glyph)?;
        if let Some(moved) =
            self.without_twin(cell).filter(|moved| Puzzle::new(moved.clone()).is_ok())
            && Puzzle::new(self.level.clone()).is_err()
        {
            self.level = moved;
        }
        Ok(())
    }

    /// The level less the only other piece like that on a cell.
    fn without_twin(&self, cell: Cell) -> Option<Level> {
        let (vocabulary, (own, tile)) = (&self.rules().vocabulary, self.level.cell(cell).ok()?);
        let alike = vocabulary.facings(tile.kind.filter(|&kind| !vocabulary.is_body(kind))?);
        let mut twins = self.level.start.tiles.iter().enumerate().filter_map(|(at, tile)| {
            tile.filter(|tile| {
                at != own.index() && tile.kind.is_some_and(|kind| alike.contains(kind))
            })
            .map(|tile| (at, tile))
        });
        let (at, twin) = twins.next().filter(|_| twins.next().is_none())?;
        let mut level = self.level.clone();
        level.set_tile(CellId::new(at), twin.with_piece_of(Tile::default(), vocabulary.tags));
        Some(level)
    }

    fn put(&mut self, cell: Cell, glyph: &str) -> Result<(), Error> {
        let old = self.level.cell(cell).ok().filter(|_| self.rules().levels.stacked);
        self.level.set(cell, glyph)?;
        let Ok((at, new)) = self.level.cell(cell) else { return Ok(()) };
        match (old, new.kind, new.marks.iter().next()) {
            (Some((_, old)), None, Some(_)) => {
                self.level.set_tile(at, Tile { marks: new.marks, ..old });
            }
            (Some((_, old)), Some(_), None) => {
                self.level.set_tile(at, old.with_piece_of(new, self.rules().vocabulary.tags));
            }
            _ => {}
        }
        // Where void has no glyph, it can only be the end of a short row.
        if !self.can_draw(None) {
            for before in &mut self.level.start.tiles[at.index() + 1 - cell.col..at.index()] {
                before.get_or_insert_default();
            }
        }
        Ok(())
    }

    /// Puts a fence on one side of a cell, or takes it away, as [`Level::set_fence`] does.
    pub fn toggle_fence(&mut self, cell: Cell, side: Direction) -> Result<(), Error> {
        let fence = top_or_left(Fence { cell, side });
        let is_on = self.level.start.fences.iter().any(|&other| top_or_left(other) == fence);
        self.level.set_fence(cell, side, !is_on)
    }

    /// Moves the bottom or the right edge one cell in a direction. An outer wall moves with it.
    ///
    /// Fails if the level has a goal picture, zones or clues in its margins, which would not fit.
    pub fn move_edge(&mut self, direction: Direction) -> Result<(), Error> {
        let Level { goal, annotations, .. } = &self.level;
        if *annotations != <_>::default() || (goal.is_some() && !self.level.has_sorted_goal()) {
            let cause = "a level with a goal picture, zones or margins is resized in its text";
            return Err(Error::Level(Diagnostic::error(cause)));
        }
        let ((rows, cols), mut picture) = (direction.offset(), self.level.start.clone());
        if rows != 0 {
            self.resize(&mut picture, rows > 0, MAX_SIDE);
        }
        if cols != 0 {
            picture = transposed(&picture);
            // Hexagons stand two columns apart.
            let step = 1 + usize::from(self.theme.is_hex());
            (0..step).for_each(|_| self.resize(&mut picture, cols > 0, step * MAX_SIDE));
            picture = transposed(&picture);
        }
        self.level.redraw(|start| *start = picture);
        Ok(())
    }

    /// Adds or removes the last row, or the one before if the last is a wall.
    fn resize(&self, picture: &mut Picture, grows: bool, most: usize) {
        let (width, height, is_hex) = (picture.width, picture.height, self.theme.is_hex());
        if height == if grows { most } else { 1 } {
            return;
        }
        let row = |index: usize| &picture.tiles[index * width..][..width];
        let is_wall = |tile: &Tile| {
            tile.kind.is_some_and(|of| self.theme.pieces[of.index()].archetype == Archetype::Wall)
        };
        let shown = || row(height - 1).iter().flatten().filter(|&&tile| tile != Tile::default());
        let has_rim = !is_hex && height > 2 && shown().next().is_some() && shown().all(is_wall);
        let kept = height - usize::from(has_rim);
        let can_empty = self.can_draw(Some(Tile::default()));
        let bare = |tile: Tile| if can_empty && !is_wall(&tile) { Tile::default() } else { tile };
        let model = row(kept.saturating_sub(1 + usize::from(is_hex)));
        let added: Vec<_> = model.iter().map(|tile| tile.map(bare)).collect();

        let Picture { tiles, fences, height, .. } = picture;
        let moved = |fence: Fence, row| Fence { cell: Cell { row, ..fence.cell }, ..fence };
        let old = std::mem::take(fences).into_iter().map(top_or_left);
        if grows {
            tiles.splice(kept * width..kept * width, added);
            *height += 1;
            for fence @ Fence { cell: Cell { row, col }, side } in old {
                fences.push(moved(fence, row + usize::from(row > kept)));
                let is_outer = side == Direction::Left && (col == 1 || col > width);
                fences.extend((is_outer && row == kept).then(|| moved(fence, row + 1)));
            }
        } else {
            tiles.drain((kept - 1) * width..kept * width);
            *height -= 1;
            let left = old.filter(|fence| fence.cell.row != kept);
            fences.extend(left.map(|of| moved(of, of.cell.row - usize::from(of.cell.row > kept))));
        }
    }

    /// The text that the level was read from, with this picture in place of the level's own.
    ///
    /// Fails if the rules' glyphs cannot draw it, or the level did not come from typed rows.
    pub fn file_text(&self) -> Result<String, Error> {
        let level = &self.level;
        let refuse = |cause| Error::Level(Diagnostic::error(cause).at(level.place.clone()));
        let bytes =
            level.typed_bytes.clone().ok_or_else(|| refuse("this level is not typed rows"))?;
        let mut picture = self.level.start.clone();
        if self.rules().layout == Layout::Chars {
            picture = trimmed(picture);
        }
        let rows = picture.to_text(self.rules());
        let rows = rows.ok_or_else(|| refuse("the glyphs of these rules cannot draw that"))?;
        let mut text = level.place.source().text().to_owned();
        text.replace_range(bytes, rows.trim_end_matches('\n'));
        Ok(text)
    }
}

/// Less the rows and columns of void on its rim, which text cannot show.
fn trimmed(mut picture: Picture) -> Picture {
    for _ in 0..2 {
        let is_void = |row: &[Option<Tile>]| row.iter().all(Option::is_none);
        let rows = || picture.tiles.chunks(picture.width);
        let first = rows().position(|row| !is_void(row)).unwrap_or(0);
        let end = rows().rposition(|row| !is_void(row)).map_or(picture.height, |last| last + 1);
        let tiles = picture.tiles[first * picture.width..end * picture.width].to_vec();
        picture = transposed(&Picture { tiles, height: end - first, ..picture });
    }
    picture
}

/// The same fence, named from the position below it or to its right.
fn top_or_left(Fence { cell: Cell { row, col }, side }: Fence) -> Fence {
    match side {
        Direction::Down => Fence { cell: Cell::new(row + 1, col), side: Direction::Up },
        Direction::Right => Fence { cell: Cell::new(row, col + 1), side: Direction::Left },
        _ => Fence { cell: Cell::new(row, col), side },
    }
}

fn transposed(picture: &Picture) -> Picture {
    let (width, height) = (picture.height, picture.width);
    let tile = |at: usize| picture.tiles[at % width * height + at / width];
    let flipped = |Fence { cell, side }| {
        let side = if side == Direction::Up { Direction::Left } else { Direction::Up };
        Fence { cell: Cell::new(cell.col, cell.row), side }
    };
    let fences = picture.fences.iter().copied().map(top_or_left).map(flipped).collect();
    Picture { width, height, tiles: (0..width * height).map(tile).collect(), fences }
}
