//! From a picture back to text.

use std::borrow::Cow;

use super::format::Format;
use super::formats::entries;
use super::reader::{Reader, is_number};
use super::{Level, Picture};
use crate::error::Error;
use crate::grid::{Cell, CellId, Direction, Topology};
use crate::hash::Set;
use crate::rules::{CounterId, Definition, Layout, Meaning, Tile};
use crate::source::{Diagnostic, Source};

/// Which glyph to write where the rules have several.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Preference {
    FirstDeclared,
    /// Spaces at the rim of a picture are dropped when it is read, but their aliases are not.
    Visible,
}

impl Level {
    /// The level as a file would have it, with its title and its expectations.
    ///
    /// # Errors
    /// If the rules have no glyph for what some cell shows, or the text would be read otherwise.
    pub fn to_text(&self) -> Result<String, Error> {
        let title = self.title.iter().map(|title| format!(";; level {title}\n"));
        Ok(title.collect::<String>() + &self.expectation_lines() + &self.board_text()?)
    }

    /// Its counters and its pictures.
    pub(crate) fn board_text(&self) -> Result<String, Error> {
        let rules = self.rules.definition();
        let name = |id: CounterId| &rules.vocabulary.counters[id.0].name;
        let mut text: String = self
            .counters
            .iter()
            .map(|&(id, value)| format!(";; set {} {value}\n", name(id)))
            .collect();
        text += &self.annotations.margins_text();
        let goal = self.goal.as_ref().filter(|_| rules.uses_placed && !self.has_sorted_goal());
        let shape = self.shape.as_ref().filter(|_| rules.uses_formed);
        for (heading, picture) in
            [("", Some(&self.start)), (";; goal\n", goal), (";; shape\n", shape)]
        {
            let Some(picture) = picture else { continue };
            text = text
                + heading
                + &picture.to_text(rules).ok_or_else(|| picture.unwritable(rules))?;
        }
        Ok(text + &self.annotations.zones_text(&self.start))
    }
}

impl Picture {
    /// `None` if the rules have none for what the position shows.
    pub(crate) fn glyph_at(&self, definition: &Definition, at: CellId) -> Option<String> {
        glyph(definition, self.tiles[at.index()], Preference::FirstDeclared).map(Cow::into_owned)
    }

    /// The first cell that shows what no glyph draws.
    pub(crate) fn cell_without_glyph(&self, definition: &Definition) -> Option<Cell> {
        let lacks = |tile| glyph(definition, Some(tile), Preference::FirstDeclared).is_none();
        self.cells().find(|&(_, tile)| lacks(tile)).map(|(cell, _)| cell)
    }

    fn unwritable(&self, definition: &Definition) -> Error {
        Error::Level(match self.cell_without_glyph(definition) {
            Some(cell) => {
                Diagnostic::error(format!("the rules have no glyph for what {cell} shows"))
                    .with_help("declare one, as `legend \"*\" = box & goal` does")
            }
            None => {
                Diagnostic::error("this level cannot be written so that it reads back the same")
            }
        })
    }

    /// The picture as a level file would have it, with a line end after each row.
    ///
    /// `None` if no glyph draws one of its tiles, or the text would not read back the same.
    pub(crate) fn to_text(&self, definition: &Definition) -> Option<String> {
        [Preference::FirstDeclared, Preference::Visible].into_iter().find_map(|preference| {
            let glyphs: Vec<_> =
                self.tiles.iter().map(|&tile| glyph(definition, tile, preference)).collect();
            let text = self.lay_out(definition, &glyphs)?;
            self.is_drawn_by(&text, definition).then_some(text)
        })
    }

    /// The picture for a person to read. A tile with no glyph of its own shows its piece, or else
    /// a mark, if need be by the first letter of the name.
    pub(crate) fn sketch(&self, definition: &Definition) -> String {
        self.lay_out(definition, &self.shown_glyphs(definition)).unwrap_or_default()
    }

    pub(crate) fn rows_as_shown(&self, definition: &Definition) -> Vec<String> {
        self.sketch(definition).lines().map(str::to_owned).collect()
    }

    pub(super) fn shown_glyphs<'a>(&self, definition: &'a Definition) -> Vec<Option<Cow<'a, str>>> {
        let vocabulary = &definition.vocabulary;
        // The finished board of a pencil puzzle is its answer, and has to read back.
        let preference = if definition.pencil.is_some() {
            Preference::Visible
        } else {
            Preference::FirstDeclared
        };
        let exact = |tile| glyph(definition, tile, preference);
        let nearest = |tile: Tile| {
            let bare = Tile { marks: <_>::default(), ..tile };
            let (simpler, name) = match (tile.kind, tile.marks.iter().next()) {
                (Some(kind), _) => (bare, &*vocabulary.piece(kind).name),
                (None, Some(mark)) => {
                    (Tile { marks: bare.marks.with(mark), ..bare }, &*vocabulary.marks[mark.0].name)
                }
                (None, None) => (bare, "."),
            };
            exact(Some(simpler)).or(name.get(..1).map(Cow::Borrowed))
        };
        let void = if definition.layout == Layout::Words { "" } else { " " };
        let glyphs = self
            .tiles
            .iter()
            .map(|&tile| exact(tile).or_else(|| tile.map_or(Some(void.into()), nearest)));
        glyphs.collect()
    }

    fn lay_out(&self, definition: &Definition, glyphs: &[Option<Cow<str>>]) -> Option<String> {
        let glyphs: Vec<Option<&str>> = glyphs.iter().map(Option::as_deref).collect();
        let lines = match definition.layout {
            Layout::Chars => self.rows(&glyphs)?.iter().map(|row| row.concat()).collect(),
            Layout::Words => aligned(&self.rows(&glyphs)?),
            Layout::Fences => self.boxes(&glyphs.into_iter().collect::<Option<Vec<_>>>()?),
        };
        Some(lines.iter().flat_map(|line| [line.trim_end_matches(' '), "\n"]).collect())
    }

    /// Each row's glyphs. Void at the end of a row needs none.
    fn rows<'a>(&self, glyphs: &[Option<&'a str>]) -> Option<Vec<Vec<&'a str>>> {
        let row = |row: &[Option<&'a str>]| {
            let end = row.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
            row[..end].iter().copied().collect()
        };
        glyphs.chunks(self.width.max(1)).map(row).collect()
    }

    fn boxes(&self, glyphs: &[&str]) -> Vec<String> {
        let width = glyphs.iter().map(|glyph| glyph.chars().count()).fold(2, usize::max);
        // Each fence as the top or left side of a position, counted from 0.
        let sides = self.fences.iter().map(|fence| match (fence.cell, fence.side) {
            (cell, Direction::Down) => (cell.row, cell.col - 1, Direction::Up),
            (cell, Direction::Right) => (cell.row - 1, cell.col, Direction::Left),
            (cell, side) => (cell.row - 1, cell.col - 1, side),
        });
        let sides: Set<_> = sides.collect();
        let side = |at, fence| if sides.contains(&at) { fence } else { " " };
        let posts = |row| {
            let top = |col| side((row, col, Direction::Up), "-").repeat(width);
            (0..self.width).map(top).fold("+".to_owned(), |line, top| line + &top + "+")
        };
        let mut lines = vec![posts(0)];
        for (row, glyphs) in glyphs.chunks(self.width.max(1)).enumerate() {
            let left = |col| side((row, col, Direction::Left), "|");
            let boxes = glyphs
                .iter()
                .enumerate()
                .map(|(col, glyph)| format!("{}{glyph:width$}", left(col)));
            lines.extend([boxes.collect::<String>() + left(self.width), posts(row + 1)]);
        }
        lines
    }

    fn is_drawn_by(&self, text: &str, definition: &Definition) -> bool {
        let source = Source::new("picture", text);
        let reader = Reader::new(definition, &source, Format::Text);
        let entries = entries(reader, 0, &|_| true).unwrap_or_default();
        let [entry] = entries.as_slice() else { return false };
        let read = entry.start.read(reader, &entry.fold);
        read.is_ok_and(|read| read.width == self.width && read.tiles == self.tiles)
    }
}

impl Definition {
    pub(super) fn meaning_of_space(&self) -> Option<Meaning> {
        match (self.layout, self.vocabulary.meanings.get(" ")) {
            (Layout::Words, _) => None,
            _ if self.topology == Topology::Hex => Some(Meaning::Void),
            (_, Some(&declared)) => Some(declared),
            (Layout::Chars, None) => Some(Meaning::Void),
            (Layout::Fences, None) => Some(Meaning::Cell(Tile::default())),
        }
    }
}

fn glyph(
    definition: &Definition,
    tile: Option<Tile>,
    preference: Preference,
) -> Option<Cow<'_, str>> {
    let vocabulary = &definition.vocabulary;
    let meaning = tile.map_or(Meaning::Void, Meaning::Cell);
    let is_hex = definition.topology == Topology::Hex;
    let space = (definition.meaning_of_space() == Some(meaning)).then_some(" ".into());
    let first = definition.glyph(meaning);
    let visible = || {
        let aliases =
            vocabulary.meanings.iter().filter(|&(glyph, of)| *of == meaning && glyph != " ");
        aliases.map(|(glyph, _)| glyph.as_str()).min().map(Cow::Borrowed)
    };
    match preference {
        Preference::FirstDeclared if is_hex => space.or(first),
        Preference::FirstDeclared => first.or(space),
        Preference::Visible => first.filter(|first| first != " ").or_else(visible).or(space),
    }
}

/// Rows of words, in columns.
pub(super) fn aligned(rows: &[Vec<&str>]) -> Vec<String> {
    let width = rows.iter().flatten().map(|word| word.chars().count()).max().unwrap_or(0);
    let line = |row: &Vec<&str>| match row[..] {
        // A bare number would be read as a title.
        [only] if is_number(only) => format!("[{only}]"),
        _ => row.iter().map(|word| format!("{word:>width$}")).collect::<Vec<_>>().join(" "),
    };
    rows.iter().map(line).collect()
}
