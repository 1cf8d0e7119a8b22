//! A level as it stands in its file, and how it becomes a [`Level`].

use std::ops::Range;
use std::sync::Arc;

use super::clues::Annotations;
use super::picture::annotations::Notes;
use super::picture::cells::Fold;
use super::picture::drawing::Drawing;
use super::picture::goal::{fitted, sorted};
use super::picture::{Picture, warnings};
use super::reader::Reader;
use super::{Expectation, Level};
use crate::rules::{CounterId, Rules};
use crate::source::Diagnostic;

/// Whether a drawing is a picture that meets the rules' `levels require` lines.
pub(super) type Admits<'a> = &'a dyn Fn(&Drawing) -> bool;

/// A shape, or a goal picture, which many levels may share; or why there is none where one was announced.
pub(super) type Goal = Arc<Result<Drawing, Diagnostic>>;

#[derive(Clone, Debug, Default)]
pub(super) struct Entry {
    pub title: Option<String>,
    pub start: Drawing,
    pub goal: Option<Goal>,
    pub shape: Option<Goal>,
    pub notes: Notes,
    pub fold: Fold,
    pub counters: Vec<(CounterId, i64)>,
    pub claims: Vec<(Expectation, Range<usize>)>,
    pub warnings: Vec<Diagnostic>,
    /// The first thing found wrong outside the pictures.
    pub fault: Option<Diagnostic>,
}

impl Entry {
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
        reader: Reader,
        number: usize,
    ) -> Result<Level, Diagnostic> {
        if let Some(fault) = self.fault {
            return Err(fault);
        }
        let start = self.start.read(reader, &self.fold)?;
        let goal = self.read_goal(reader, &start)?;
        let shape = self.read_shape(reader)?;
        let annotations = self.read_notes(reader, &start)?;
        if let (Drawing::Typed(lines), Fold::AsRulesSay) = (&self.start, &self.fold) {
            self.warnings.extend(warnings::about_folding(reader, lines, &start));
        }
        if let Drawing::Typed(lines) = &self.start {
            self.warnings.extend(warnings::about_title_row(reader, lines, &start));
        }
        let mut expectations = Vec::new();
        for &(claim, _) in &self.claims {
            expectations.extend(Some(claim).filter(|claim| !expectations.contains(claim)));
        }
        let claims = self.claims.into_iter().map(|(claim, at)| (claim, reader.source.place(at)));
        if reader.definition.uses_clues && annotations.is_blank() {
            let warning = reader.warning(
                self.start.first_row(),
                "this level has no clues, but the rules read `clue`",
            );
            self.warnings.push(
                warning.with_help("give them with `;; rows` and `;; cols`, or below `;; zones`"),
            );
        }
        Ok(Level {
            rules: rules.clone(),
            number,
            title: self.title,
            place: reader.source.place(self.start.first_row()),
            typed_bytes: matches!(self.start, Drawing::Typed(_)).then(|| self.start.typed_bytes()),
            start,
            goal,
            shape,
            annotations,
            counters: self.counters,
            expectations,
            claims: claims.collect(),
            warnings: self.warnings,
        })
    }

    fn read_notes(&self, reader: Reader, start: &Picture) -> Result<Annotations, Diagnostic> {
        if reader.definition.uses_zones && self.notes.zones.is_empty() {
            return Err(reader.error(self.start.first_row(), "this level has no zones").with_help(
                "the rules use `zones`: add `;; zones` and a picture of labels below the level",
            ));
        }
        self.notes.read(reader, start)
    }

    fn read_shape(&self, reader: Reader) -> Result<Option<Picture>, Diagnostic> {
        match self.shape.as_deref() {
            Some(Ok(drawing)) => match drawing.read(reader, &Fold::Never)? {
                shape if shape.parts().is_empty() => Err(reader
                    .error(drawing.first_row(), "this shape shows no piece and no mark")
                    .with_help("the empty cells of a shape match anything")),
                shape => Ok(Some(shape)),
            },
            Some(Err(fault)) => Err(fault.clone()),
            None if reader.definition.uses_formed => Err(reader
                .error(self.start.first_row(), "this level has no shape")
                .with_help("the rules use `formed`: add `;; shape` and a picture below the level")),
            None => Ok(None),
        }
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
