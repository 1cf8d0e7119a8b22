//! The ways to get levels from rules.

use std::fmt;
use std::iter::{Enumerate, FusedIterator};
use std::ops::Range;
use std::path::Path;

use super::draft::{Draft, Drawing};
use super::reader::Reader;
use super::roles::Grouping;
use super::{Format, Level, rush, slc, sok, text};
use crate::error::Error;
use crate::rules::Rules;
use crate::source::{Diagnostic, Source};

/// The levels of a file in order, each built when it is asked for.
///
/// A bad level is an `Err` in its place, and the others still load. A file with no level gives one
/// `Err` that says so.
#[derive(Clone)]
pub struct Levels {
    rules: Rules,
    source: Source,
    format: Format,
    drafts: Enumerate<std::vec::IntoIter<Draft>>,
}

impl Levels {
    fn new(rules: &Rules, source: &Source, format: Format, drafts: Vec<Draft>) -> Self {
        let drafts = drafts.into_iter().enumerate();
        Self { rules: rules.clone(), source: source.clone(), format, drafts }
    }

    fn read(rules: &Rules, source: &Source, start: usize, format: Format) -> Self {
        let reader = Reader { definition: rules.definition(), source };
        let drafts = match format {
            Format::Text => text::drafts(reader, start, Grouping::Pictures),
            Format::Lines => text::drafts(reader, start, Grouping::Lines),
            Format::Sok => sok::drafts(reader),
            Format::Slc => slc::drafts(reader),
            Format::Rush => rush::drafts(reader),
        };
        let drafts = drafts.unwrap_or_else(|fault| {
            let advice = reader.lines(start).iter().find_map(|line| format.advice(line.text));
            vec![Draft::failed(advised(fault, advice))]
        });
        Self::new(rules, source, format, drafts)
    }

    fn build(&self, (index, draft): (usize, Draft)) -> Result<Level, Error> {
        let first_row = draft.start.first_row();
        draft.build(&self.rules, &self.source, index + 1).map_err(|fault| {
            Error::Level(advised(fault, self.format.advice(&self.source.text()[first_row])))
        })
    }
}

fn advised(fault: Diagnostic, advice: Option<String>) -> Diagnostic {
    match advice {
        Some(advice) => fault.with_help(advice),
        None => fault,
    }
}

impl Iterator for Levels {
    type Item = Result<Level, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.nth(0)
    }

    fn nth(&mut self, skipped: usize) -> Option<Self::Item> {
        self.drafts.nth(skipped).map(|draft| self.build(draft))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.drafts.size_hint()
    }
}

impl ExactSizeIterator for Levels {}

impl FusedIterator for Levels {}

impl fmt::Debug for Levels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Levels").field("source", &self.source).field("left", &self.len()).finish()
    }
}

impl Rules {
    /// Whether the rules file has a line `---`, after which its levels stand.
    pub fn has_levels(&self) -> bool {
        self.definition().levels_start.is_some()
    }

    /// The levels that follow `---` in the rules file.
    pub fn levels(&self) -> Levels {
        let source = &self.definition().source;
        if let Some(start) = self.definition().levels_start {
            return Levels::read(self, source, start, Format::Text);
        }
        let fault = Diagnostic::error(format!("there is no level in {}", source.name()))
            .with_help("name a level file, or add a line `---` and pictures after the rules");
        Levels::new(self, source, Format::Text, vec![Draft::failed(fault)])
    }

    /// The levels of a text in the given format.
    pub fn read_levels(&self, source: &Source, format: Format) -> Levels {
        Levels::read(self, source, 0, format)
    }

    /// The levels of a file, in the format that [`Format::for_path`] gives.
    ///
    /// # Errors
    /// If the file cannot be read. Faults in its text are items of the [`Levels`].
    pub fn load_levels(&self, path: impl AsRef<Path>) -> Result<Levels, Error> {
        Ok(self.read_levels(&Source::read(&path)?, Format::for_path(&path)))
    }

    /// The one level of a text, written as in a level file.
    ///
    /// ```
    /// let rules = gridrule::Rules::builtin("gameball")?;
    /// let level = rules.level("; corner\n.**\n***\n***")?;
    /// assert_eq!(level.title(), Some("corner"));
    /// # Ok::<(), gridrule::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the level is bad, or the text holds none or several.
    pub fn level(&self, text: &str) -> Result<Level, Error> {
        let levels = self.read_levels(&Source::new("level", text), Format::Text);
        let mut levels = levels.collect::<Result<Vec<_>, _>>()?;
        match levels.get(1) {
            None => Ok(levels.swap_remove(0)),
            Some(second) => Err(Error::Level(
                Diagnostic::error(format!("expected one level, but found {}", levels.len()))
                    .at(second.place.clone())
                    .with_help("a blank line, a remark or prose ends a picture"),
            )),
        }
    }

    /// The level with these rows. Every one is a picture row: none is a remark or prose.
    ///
    /// ```
    /// let rules = gridrule::Rules::builtin("gameball")?;
    /// let level = rules.level_from_rows(vec!["*".repeat(4); 3])?;
    /// assert_eq!(level.number(), 1);
    /// # Ok::<(), gridrule::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the rows are not a picture under these rules, or the rules need a goal picture.
    pub fn level_from_rows(
        &self,
        rows: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Level, Error> {
        let mut text = String::new();
        for (index, row) in rows.into_iter().enumerate() {
            if row.as_ref().contains(['\n', '\r']) {
                let fault = Diagnostic::error(format!("row {} holds a line end", index + 1));
                return Err(Error::Level(fault.with_help("give each row by itself, without one")));
            }
            text.extend([row.as_ref(), "\n"]);
        }
        let source = Source::new("rows", &text);
        let lines = Reader { definition: self.definition(), source: &source }.lines(0);
        self.level_from_ranges(&source, lines.iter().map(|line| line.bytes()))
    }

    /// The level whose picture rows are these ranges of bytes of [`Source::text`].
    pub(crate) fn level_from_ranges(
        &self,
        source: &Source,
        rows: impl IntoIterator<Item = Range<usize>>,
    ) -> Result<Level, Error> {
        let draft = Draft::new(Drawing::Typed(rows.into_iter().collect()));
        draft.build(self, source, 1).map_err(Error::Level)
    }
}
