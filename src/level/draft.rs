//! A level as a reader found it, and how it becomes a [`Level`].

use std::ops::Range;
use std::sync::Arc;

use super::cells::{self, Fold};
use super::reader::Reader;
use super::{Expectation, Level, Picture, fences, run_length, slc, warnings};
use crate::grid::MAX_SIDE;
use crate::rules::{CounterId, Layout, Rules, Tile};
use crate::source::{Diagnostic, Source};

/// Where the text of a picture lies.
#[derive(Clone, Debug)]
pub(super) enum Drawing {
    /// Lines in the layout of the rules.
    Typed(Vec<Range<usize>>),
    /// Lines of a SOK file.
    RunLength(Vec<Range<usize>>),
    /// The rows of an SLC file.
    Xml(Vec<slc::XmlRow>),
}

impl Default for Drawing {
    fn default() -> Self {
        Self::Typed(Vec::new())
    }
}

impl Drawing {
    pub fn first_row(&self) -> Range<usize> {
        match self {
            Self::Typed(lines) | Self::RunLength(lines) => lines.first().cloned(),
            Self::Xml(rows) => rows.first().map(|row| row.bytes.clone()),
        }
        .unwrap_or_default()
    }

    pub fn read(&self, reader: Reader, fold: &Fold) -> Result<Picture, Diagnostic> {
        let picture = match self {
            Self::Typed(lines) if reader.layout() == Layout::Fences => fences::read(reader, lines),
            Self::Typed(lines) => cells::read(reader, cells::split(reader, lines)?, fold),
            Self::RunLength(lines) => cells::read(reader, run_length::expand(reader, lines)?, fold),
            Self::Xml(rows) => cells::read(reader, slc::rows(reader, rows), fold),
        }?;
        if picture.cells().next().is_none() {
            let fault = reader.error(self.first_row(), "this picture has no cell");
            return Err(fault.with_help("draw at least one cell that is not void"));
        }
        Ok(picture)
    }
}

/// A goal picture, which many levels may share, or why there is none where one was announced.
pub(super) type Goal = Arc<Result<Drawing, Diagnostic>>;

#[derive(Clone, Debug, Default)]
pub(super) struct Draft {
    pub title: Option<String>,
    pub start: Drawing,
    pub goal: Option<Goal>,
    pub fold: Fold,
    pub counters: Vec<(CounterId, i64)>,
    pub expectations: Vec<Expectation>,
    pub warnings: Vec<Diagnostic>,
    /// The first thing found wrong outside the pictures.
    pub fault: Option<Diagnostic>,
}

impl Draft {
    pub fn new(start: Drawing) -> Self {
        Self { start, ..Self::default() }
    }

    pub fn failed(fault: Diagnostic) -> Self {
        Self { fault: Some(fault), ..Self::default() }
    }

    pub fn fail(&mut self, fault: Diagnostic) {
        self.fault.get_or_insert(fault);
    }

    pub fn build(
        mut self,
        rules: &Rules,
        source: &Source,
        number: usize,
    ) -> Result<Level, Diagnostic> {
        if let Some(fault) = self.fault {
            return Err(fault);
        }
        let reader = Reader { definition: rules.definition(), source };
        let start = self.start.read(reader, &self.fold)?;
        let goal = self.read_goal(reader, &start)?;
        if let (Drawing::Typed(lines), Fold::AsRulesSay) = (&self.start, &self.fold) {
            self.warnings.extend(warnings::about_folding(reader, lines, &start));
        }
        if let Drawing::Typed(lines) = &self.start {
            self.warnings.extend(warnings::about_title_row(reader, lines, &start));
        }
        Ok(Level {
            rules: rules.clone(),
            number,
            title: self.title,
            place: source.place(self.start.first_row()),
            start,
            goal,
            counters: self.counters,
            expectations: self.expectations,
            warnings: self.warnings,
        })
    }

    fn read_goal(&self, reader: Reader, start: &Picture) -> Result<Option<Picture>, Diagnostic> {
        match self.goal.as_deref() {
            Some(Ok(drawing)) => {
                let goal = drawing.read(reader, &self.fold)?;
                let fitted = fitted(&goal, start).map_err(|difference| {
                    let line = reader.source.place(self.start.first_row()).line();
                    let cause = format!("this goal does not fit the level at line {line}");
                    reader
                        .error(drawing.first_row(), format!("{cause}: {difference}"))
                        .with_help("a goal picture has the same cells as its level")
                });
                fitted.map(Some)
            }
            Some(Err(fault)) => Err(fault.clone()),
            None if reader.definition.levels.sorted => Ok(Some(sorted(start))),
            None if reader.definition.uses_placed => Err(reader
                .error(self.start.first_row(), "this level has no goal picture")
                .with_help("the rules use `placed`: add `;; goal` and a picture below the level")),
            None => Ok(None),
        }
    }
}

/// The tiles of `goal` within the rectangle and fences of `start`, or how their cells differ.
fn fitted(goal: &Picture, start: &Picture) -> Result<Picture, String> {
    let positions = |picture: &Picture| picture.cells().map(|(cell, _)| cell).collect::<Vec<_>>();
    let (in_goal, in_start) = (positions(goal), positions(start));
    if in_goal == in_start {
        return Ok(refilled(start, goal.cells().map(|(_, tile)| tile)));
    }
    let size = |picture: &Picture| format!("{}x{}", picture.height, picture.width);
    if size(goal) != size(start) {
        return Err(format!("it is {}, and the level is {}", size(goal), size(start)));
    }
    let in_one =
        |cell: &&_| in_goal.binary_search(cell).is_ok() != in_start.binary_search(cell).is_ok();
    let odd = in_goal.iter().chain(&in_start).filter(in_one).min();
    Err(odd.map(|cell| format!("{cell} is a cell in only one of them")).unwrap_or_default())
}

/// The pieces of `start` in the order declared, with empty cells last. Marks stay where they are.
fn sorted(start: &Picture) -> Picture {
    let mut pieces: Vec<Tile> = start.cells().map(|(_, tile)| tile).collect();
    pieces.sort_by_key(|tile| (tile.kind.is_none(), tile.kind, tile.label.0));
    let marked =
        start.cells().zip(pieces).map(|((_, at), piece)| Tile { marks: at.marks, ..piece });
    refilled(start, marked)
}

fn refilled(picture: &Picture, tiles: impl Iterator<Item = Tile>) -> Picture {
    let mut picture = picture.clone();
    picture.tiles.iter_mut().flatten().zip(tiles).for_each(|(old, new)| *old = new);
    picture
}

pub(super) fn too_large(reader: Reader, bytes: Range<usize>, what: &str) -> Diagnostic {
    reader
        .error(bytes, format!("this picture has too many {what}"))
        .with_help(format!("a board has at most {MAX_SIDE} rows of {MAX_SIDE} cells"))
}
