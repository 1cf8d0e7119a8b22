//! Changing a level in code.

use super::picture::goal::sorted;
use super::{Level, Picture};
use crate::error::Error;
use crate::grid::{Cell, CellId, Direction, Fence, Topology};
use crate::rules::{CounterId, Layout, MarkId, MarkSet, Meaning, Rules, Tile};
use crate::source::Diagnostic;

impl Rules {
    /// A glyph for each different thing that a picture can show, as a palette needs: the empty
    /// cell, the pieces as they are declared, the marks, what has both, and void.
    pub fn glyphs(&self) -> Vec<String> {
        let order = |meaning: Meaning| match meaning {
            Meaning::Void => (3, None, 0, Vec::new()),
            Meaning::Cell(Tile { kind, label, marks }) => {
                let marks: Vec<_> = marks.iter().collect();
                (
                    if marks.is_empty() { 0 } else { 1 + u8::from(kind.is_some()) },
                    kind,
                    label.0,
                    marks,
                )
            }
        };
        let mut glyphs: Vec<_> = self.definition().vocabulary.glyphs.iter().collect();
        glyphs.sort_by_cached_key(|&(&meaning, _)| order(meaning));
        glyphs.into_iter().map(|(_, glyph)| glyph.clone()).collect()
    }
}

/// An edit drops the level's expectations and warnings, which were about another level. One that
/// fails changes nothing. [`Puzzle::new`](crate::Puzzle::new) holds the result to the rules' checks.
///
/// ```
/// use gridrule::{Cell, Puzzle, Rules, Solver};
///
/// let mut level = Rules::builtin("sokoban")?.level("######\n#@$. #\n######")?;
/// level.set_mark(Cell::new(2, 4), "goal", false)?;
/// level.set(Cell::new(2, 5), ".")?;
/// assert_eq!(level.to_text()?, "######\n#@$ .#\n######\n");
/// assert_eq!(Solver::new().solve(&Puzzle::new(level)?)?.cost, Some(2));
/// # Ok::<(), gridrule::Error>(())
/// ```
impl Level {
    /// The rows of its picture.
    pub fn height(&self) -> usize {
        self.start.height
    }

    /// The columns of its picture.
    pub fn width(&self) -> usize {
        self.start.width
    }

    /// The glyph for all that a cell shows. `None` off the board, or if the rules have no such glyph.
    pub fn glyph(&self, cell: Cell) -> Option<String> {
        self.start.glyph_at(self.rules.definition(), self.cell(cell).ok()?.0)
    }

    /// Draws a glyph, in place of the piece and the marks that were there. That of `void` takes the
    /// cell off the board, and any other puts it back.
    pub fn set(&mut self, cell: Cell, glyph: &str) -> Result<(), Error> {
        let (at, tile) = (self.position(cell)?.index(), self.tile_of(glyph)?);
        let other = self.start.cells().map(|(other, _)| other).find(|&other| other != cell);
        let is_hex = self.rules.definition().topology == Topology::Hex;
        match (tile, other) {
            (None, None) => return Err(refusal("a level needs at least one cell")),
            (Some(_), Some(of)) if is_hex && (of.row + of.col + cell.row + cell.col) % 2 == 1 => {
                return Err(refusal(format!("{cell} lies between the cells of the hex grid")));
            }
            _ => {}
        }
        self.redraw(|start| start.tiles[at] = tile);
        if tile.is_none() {
            let zones = &mut self.annotations.zones;
            zones.iter_mut().for_each(|zone| zone.cells.retain(|cell| cell.index() != at));
            zones.retain(|zone| !zone.cells.is_empty());
        }
        // A goal picture has the cells of its level.
        if let Some(wanted) = self.goal.as_mut().map(|goal| &mut goal.tiles[at]) {
            *wanted = tile.map(|_| wanted.unwrap_or_default());
        }
        Ok(())
    }

    /// Puts a piece on a cell, or with `None` empties it. Marks stay, and tags go with their piece.
    /// The piece is given by its name, or by its glyph, as a body or a member of a family must be.
    pub fn set_piece(&mut self, cell: Cell, piece: Option<&str>) -> Result<(), Error> {
        let (at, old) = self.cell(cell)?;
        let new = piece.map(|piece| self.piece_called(piece)).transpose()?.unwrap_or_default();
        self.set_tile(at, old.with_piece_of(new, self.rules.definition().vocabulary.tags));
        Ok(())
    }

    /// Puts a mark on a cell, or takes it off. A member of a family has its index: `pad[3]`.
    pub fn set_mark(&mut self, cell: Cell, name: &str, is_on: bool) -> Result<(), Error> {
        let ((at, tile), vocabulary) = (self.cell(cell)?, &self.rules.definition().vocabulary);
        let mark = MarkId(index_of("mark", name, vocabulary.marks.iter().map(|of| &*of.name))?);
        if is_on && tile.kind.is_none() && vocabulary.tags.contains(mark) {
            return Err(refusal(format!("`{name}` is a tag, and {cell} has no piece to carry it")));
        }
        let family = vocabulary.exclusive.iter().find(|family| is_on && family.contains(mark));
        let others = tile.marks - family.copied().unwrap_or(MarkSet::default().with(mark));
        self.set_tile(at, Tile { marks: if is_on { others.with(mark) } else { others }, ..tile });
        Ok(())
    }

    /// Puts a fence on one side of a cell, or takes it away. The rules need `layout fences`.
    pub fn set_fence(&mut self, cell: Cell, side: Direction, is_on: bool) -> Result<(), Error> {
        let rules = self.rules.definition();
        if rules.layout != Layout::Fences {
            return Err(refusal("a fence needs rules with `layout fences`"));
        } else if !rules.topology.sides().contains(side) {
            return Err(refusal(format!("a cell has no side `{}`", side.name())));
        }
        self.cell(cell)?;
        self.redraw(|start| start.set_fence(Fence { cell, side }, is_on));
        self.goal.iter_mut().for_each(|goal| goal.fences.clone_from(&self.start.fences));
        Ok(())
    }

    /// Draws a glyph in the goal picture. The rules must use `placed`.
    pub fn set_goal(&mut self, cell: Cell, glyph: &str) -> Result<(), Error> {
        let ((at, _), tile) = (self.cell(cell)?, self.tile_of(glyph)?);
        let tile = tile.ok_or_else(|| refusal("a goal picture has the same cells as its level"))?;
        let goal = self.goal.as_mut().filter(|_| self.rules.definition().uses_placed);
        goal.ok_or_else(|| refusal("these rules have no goal picture"))?.tiles[at.index()] =
            Some(tile);
        self.forget_claims();
        Ok(())
    }

    /// Gives a counter its value at the start, as `;; set` does.
    pub fn set_counter(&mut self, name: &str, value: i64) -> Result<(), Error> {
        let counters = &self.rules.definition().vocabulary.counters;
        let id = CounterId(index_of("counter", name, counters.iter().map(|of| &*of.name))?);
        let (least, most) = counters[id.0].range.clone().into_inner();
        if !(least..=most).contains(&value) {
            return Err(refusal(format!(
                "`{name}` runs from {least} to {most}, so it cannot be {value}"
            )));
        }
        self.counters.retain(|&(other, _)| other != id);
        self.counters.push((id, value));
        self.forget_claims();
        Ok(())
    }

    /// Gives it a title, on one line, or none. The expectations stay.
    pub fn set_title(&mut self, title: Option<&str>) {
        let on_one_line = |title: &str| title.split_whitespace().collect::<Vec<_>>().join(" ");
        self.title = title.map(on_one_line).filter(|title| !title.is_empty());
    }

    /// Changes what a cell of the board shows.
    pub(crate) fn set_tile(&mut self, cell: CellId, tile: Tile) {
        self.redraw(|start| start.tiles[cell.index()] = Some(tile));
    }

    /// Changes the start. A goal that `levels sorted` made follows it.
    pub(crate) fn redraw(&mut self, change: impl FnOnce(&mut Picture)) {
        let follows = self.has_sorted_goal();
        change(&mut self.start);
        if follows {
            self.goal = Some(sorted(&self.start));
        }
        self.forget_claims();
    }

    pub(crate) fn has_sorted_goal(&self) -> bool {
        self.rules.definition().levels.sorted && self.goal == Some(sorted(&self.start))
    }

    fn forget_claims(&mut self) {
        self.expectations.clear();
        self.claims.clear();
        self.warnings.clear();
    }

    fn position(&self, cell: Cell) -> Result<CellId, Error> {
        let (height, width) = (self.height(), self.width());
        let is_inside = (1..=height).contains(&cell.row) && (1..=width).contains(&cell.col);
        let at = is_inside.then(|| CellId::new((cell.row - 1) * width + cell.col - 1));
        at.ok_or_else(|| refusal(format!("{cell} is outside the level, which is {height}x{width}")))
    }

    pub(crate) fn cell(&self, cell: Cell) -> Result<(CellId, Tile), Error> {
        let at = self.position(cell)?;
        Ok((at, self.start.tiles[at.index()].ok_or_else(|| refusal(format!("{cell} is void")))?))
    }

    /// `None` for void.
    pub(crate) fn tile_of(&self, glyph: &str) -> Result<Option<Tile>, Error> {
        let rules = self.rules.definition();
        match rules.meaning(glyph).or(rules.meaning_of_space().filter(|_| glyph == " ")) {
            Some(Meaning::Cell(tile)) => Ok(Some(tile)),
            Some(Meaning::Void) => Ok(None),
            None => {
                Err(Error::unknown("glyph", glyph, self.rules.glyphs().iter().map(String::as_str)))
            }
        }
    }

    fn piece_called(&self, name: &str) -> Result<Tile, Error> {
        let rules = self.rules.definition();
        let pieces = &rules.vocabulary.pieces;
        let mut named = rules.vocabulary.kinds().filter(|kind| pieces[kind.index()].name == name);
        match (rules.meaning(name), named.next(), named.next()) {
            (Some(Meaning::Cell(tile)), ..) if tile.kind.is_some() => Ok(tile),
            (_, Some(kind), None) if pieces[kind.index()].glyphs.len() <= 1 => {
                Ok(Tile { kind: Some(kind), ..Tile::default() })
            }
            (_, Some(_), _) => {
                Err(refusal(format!("`{name}` has several glyphs: give one of them")))
            }
            (_, None, _) => {
                let mut names: Vec<&str> = pieces.iter().map(|piece| &*piece.name).collect();
                names.dedup();
                Err(Error::unknown("piece", name, names))
            }
        }
    }
}

impl Picture {
    /// A fence is listed for the cell on each side of it.
    pub(crate) fn set_fence(&mut self, fence: Fence, is_on: bool) {
        let (Fence { cell, side }, (rows, cols)) = (fence, fence.side.offset());
        let beyond = Cell::new(
            cell.row.wrapping_add_signed(rows as isize),
            cell.col.wrapping_add_signed(cols as isize),
        );
        let back = Fence { cell: beyond, side: side.opposite() };
        self.fences.retain(|other| ![fence, back].contains(other));
        if is_on {
            let has_back = self.cells().any(|(other, _)| other == beyond);
            self.fences.extend([fence].into_iter().chain(has_back.then_some(back)));
        }
    }
}

fn refusal(cause: impl Into<String>) -> Error {
    Error::Level(Diagnostic::error(cause))
}

fn index_of<'a>(
    what: &str,
    name: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize, Error> {
    known.clone().position(|known| known == name).ok_or_else(|| Error::unknown(what, name, known))
}
