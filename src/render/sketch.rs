//! A level that is being drawn by hand.

use super::svg::{DEFAULTS, Painter};
use super::theme::Theme;
use crate::controls::Archetype;
use crate::engine::Puzzle;
use crate::error::Error;
use crate::grid::{Cell, Direction, Fence, MAX_SIDE};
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
/// let man = sketch.brushes().into_iter().find(|brush| brush.name == "man").unwrap();
/// sketch.paint(Cell::new(1, 2), &man);
/// assert_eq!(sketch.file_text()?, "; Hall\n#@ $.#\n");
/// # Ok::<(), gridrule::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sketch {
    theme: Theme,
    picture: Picture,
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
    meaning: Meaning,
}

impl Sketch {
    /// Fails only if the level is too large for a quantifier of the rules.
    pub fn new(level: Level) -> Result<Self, Error> {
        let picture = level.start.clone();
        Ok(Self { theme: Theme::new(&Puzzle::unchecked(level)?), picture })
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
        let first = self.picture.tiles.iter().position(Option::is_some);
        let staggered = first.filter(|_| self.theme.is_hex()).map(|at| parity(self.cell(at)));
        let all = (0..self.picture.tiles.len()).map(|at| self.cell(at));
        all.filter(move |&cell| staggered.is_none_or(|wanted| parity(cell) == wanted))
    }

    fn cell(&self, at: usize) -> Cell {
        Cell::new(at / self.picture.width + 1, at % self.picture.width + 1)
    }

    /// All that the rules have a glyph for: the empty cell, pieces, marks, and last the void.
    pub fn brushes(&self) -> Vec<Brush> {
        let (vocabulary, painter) = (&self.rules().vocabulary, Painter::new(&self.theme));
        let mut meanings: Vec<_> = vocabulary.glyphs.keys().copied().collect();
        meanings.extend([Meaning::Cell(Tile::default()), Meaning::Void]);
        meanings.sort_by_key(|meaning| match *meaning {
            Meaning::Cell(Tile { kind, label, marks }) => {
                (false, marks.iter().collect::<Vec<_>>(), kind, label.0)
            }
            Meaning::Void => (true, Vec::new(), None, 0),
        });
        meanings.dedup();
        let brush = |meaning| {
            let (name, drawn) = match meaning {
                Meaning::Void => ("void".to_owned(), String::new()),
                Meaning::Cell(tile) => (self.name(tile), painter.sample(tile)),
            };
            let svg = format!(r#"<svg viewBox="-24 -24 48 48" {DEFAULTS}>{drawn}</svg>"#);
            Some(Brush { name, glyph: Picture::glyph(self.rules(), meaning)?, svg, meaning })
        };
        meanings.into_iter().filter_map(brush).collect()
    }

    fn name(&self, tile: Tile) -> String {
        let vocabulary = &self.rules().vocabulary;
        let piece = tile.kind.map(|kind| &*vocabulary.piece(kind).name);
        let marks = tile.marks.iter().map(|mark| &*vocabulary.marks[mark.0].name);
        let names: Vec<_> = piece.into_iter().chain(marks).collect();
        if names.is_empty() { "empty".to_owned() } else { names.join(" & ") }
    }

    /// Gives one of the [`positions`](Self::positions) what a brush has. With `levels stacked`, a
    /// piece leaves the marks under it, and a mark the piece on it.
    pub fn paint(&mut self, cell: Cell, brush: &Brush) {
        if !self.positions().any(|position| position == cell) {
            return;
        }
        let row = (cell.row - 1) * self.picture.width;
        let at = row + cell.col - 1;
        let old = self.picture.tiles[at].filter(|_| self.rules().levels.stacked);
        let tile = match (brush.meaning, old.unwrap_or_default()) {
            (Meaning::Void, _) => None,
            (Meaning::Cell(new), _) if new == Tile::default() => Some(new),
            (Meaning::Cell(new @ Tile { kind: None, .. }), old) => {
                Some(Tile { marks: new.marks, ..old })
            }
            (Meaning::Cell(new), old) if new.marks == <_>::default() => {
                Some(Tile { marks: old.marks, ..new })
            }
            (Meaning::Cell(new), _) => Some(new),
        };
        self.picture.tiles[at] = tile;
        // Where void has no glyph, it can only be the end of a short row.
        if tile.is_some() && Picture::glyph(self.rules(), Meaning::Void).is_none() {
            for before in &mut self.picture.tiles[row..at] {
                before.get_or_insert_default();
            }
        }
    }

    /// Puts a fence on one side of a cell, or takes it away. Only `layout fences` has them.
    pub fn toggle_fence(&mut self, cell: Cell, side: Direction) {
        let (fence, fences) = (top_or_left(Fence { cell, side }), &mut self.picture.fences);
        let before = fences.len();
        fences.retain(|&other| top_or_left(other) != fence);
        if fences.len() == before && self.theme.has_fences() {
            fences.push(fence);
        }
    }

    /// Moves the bottom or the right edge one cell in a direction. An outer wall moves with it.
    pub fn move_edge(&mut self, direction: Direction) {
        let (rows, cols) = direction.offset();
        if rows != 0 {
            self.resize(rows > 0, false);
        }
        if cols != 0 {
            self.picture = transposed(&self.picture);
            // Hexagons stand two columns apart.
            (0..=u8::from(self.theme.is_hex())).for_each(|_| self.resize(cols > 0, true));
            self.picture = transposed(&self.picture);
        }
    }

    /// Adds or removes the last row, or the one before if the last is a wall.
    fn resize(&mut self, grows: bool, is_transposed: bool) {
        let (width, height) = (self.picture.width, self.picture.height);
        let is_hex = self.theme.is_hex();
        let most = if is_hex && is_transposed { 2 * MAX_SIDE - 1 } else { MAX_SIDE };
        if height == if grows { most } else { 1 } {
            return;
        }
        let row = |index: usize| &self.picture.tiles[index * width..][..width];
        let is_wall = |tile: &Tile| {
            tile.kind.is_some_and(|of| self.theme.pieces[of.index()].archetype == Archetype::Wall)
        };
        let shown = || row(height - 1).iter().flatten().filter(|&&tile| tile != Tile::default());
        let has_rim = !is_hex && height > 2 && shown().next().is_some() && shown().all(is_wall);
        let kept = height - usize::from(has_rim);
        let can_empty = Picture::glyph(self.rules(), Meaning::Cell(Tile::default())).is_some();
        let bare = |tile: Tile| if can_empty && !is_wall(&tile) { Tile::default() } else { tile };
        let model = row(kept.saturating_sub(1 + usize::from(is_hex)));
        let added: Vec<_> = model.iter().map(|tile| tile.map(bare)).collect();

        let Picture { tiles, fences, height, .. } = &mut self.picture;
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
        let level = &self.theme.setting().level;
        let refuse = |cause| Error::Level(Diagnostic::error(cause).at(level.place.clone()));
        let bytes =
            level.typed_bytes.clone().ok_or_else(|| refuse("this level is not typed rows"))?;
        let mut picture = self.picture.clone();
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
