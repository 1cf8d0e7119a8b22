//! The levels of a file, and levels built from rows.

use std::fmt;
use std::iter::{Enumerate, FusedIterator};
use std::ops::Range;

use super::entry::Entry;
use super::picture::drawing::Drawing;
use super::reader::Reader;
use super::{Format, Level, formats};
use crate::error::Error;
use crate::rules::Rules;
use crate::source::{Diagnostic, Source};

/// The levels of a file in order, each built when it is asked for.
///
/// A bad level is an `Err` in its place, and the others still load. A file with no level gives one
/// `Err` that says so.
#[derive(Clone)]
pub struct Levels {
    file: LevelFile,
    entries: Enumerate<std::vec::IntoIter<Entry>>,
}

#[derive(Clone)]
struct LevelFile {
    rules: Rules,
    source: Source,
    /// The byte at which the levels start; `None` in a rules file that has no `---`.
    start: Option<usize>,
    format: Format,
    meets_requirements: fn(Level) -> bool,
}

impl LevelFile {
    fn reader(&self) -> Reader<'_> {
        Reader::new(self.rules.definition(), &self.source, self.format)
    }

    fn admits(&self, drawing: &Drawing) -> bool {
        drawing.read(self.reader(), &<_>::default()).is_ok_and(|start| {
            (self.meets_requirements)(Level {
                rules: self.rules.clone(),
                number: 1,
                title: None,
                place: self.source.place(drawing.first_row()),
                typed_bytes: None,
                start,
                goal: None,
                shape: None,
                annotations: <_>::default(),
                counters: Vec::new(),
                expectations: Vec::new(),
                claims: Vec::new(),
                warnings: Vec::new(),
            })
        })
    }

    fn entries(&self) -> Result<Vec<Entry>, Diagnostic> {
        let Some(start) = self.start else {
            let help = "name a level file, or add a line `---` and pictures after the rules";
            return Err(self.reader().no_level().with_help(help));
        };
        formats::entries(self.reader(), start, &|drawing| self.admits(drawing))
    }

    /// Adds advice to a fault in `text`, if that is written in another format.
    fn advise(&self, fault: Diagnostic, text: &str) -> Diagnostic {
        let reads = |&format: &Format| {
            let other = Self { source: Source::new("", text), format, ..self.clone() };
            let is_level = |entry: &Entry| entry.fault.is_none() && other.admits(&entry.start);
            // XML is unmistakable even in part.
            format == Format::Slc
                || other.entries().is_ok_and(|entries| entries.iter().any(is_level))
        };
        let can_choose = self.start == Some(0);
        let other = text.lines().find_map(formats::resembled);
        match other.filter(|&other| can_choose && other != self.format).filter(reads) {
            Some(other) => {
                fault.with_help(format!("this looks like another format: try `--format {other}`"))
            }
            None => fault,
        }
    }
}

impl Levels {
    /// The levels of `source` from byte `start` on, where `None` says that it has no place for any.
    ///
    /// Only the engine can tell whether a level `meets_requirements`, which decides whether a row
    /// of dashes parts two levels.
    pub(crate) fn read(
        rules: &Rules,
        source: &Source,
        start: Option<usize>,
        format: Format,
        meets_requirements: fn(Level) -> bool,
    ) -> Self {
        let file = LevelFile {
            rules: rules.clone(),
            source: source.clone(),
            start,
            format,
            meets_requirements,
        };
        let entries = file.entries().map_err(|fault| file.advise(fault, source.text()));
        let mut entries = entries.unwrap_or_else(|fault| vec![Entry::failed(fault)]);
        // The warning is given once: with the first title that suffers, or else the first level.
        let is_garbled = |title: &String| title.contains(char::REPLACEMENT_CHARACTER);
        let first = entries.iter().position(|entry| entry.title.as_ref().is_some_and(is_garbled));
        let warning = start.and_then(|start| source.encoding_warning(start..usize::MAX));
        entries[first.unwrap_or(0)].warnings.extend(warning);
        Self { file, entries: entries.into_iter().enumerate() }
    }

    fn build(&self, (index, entry): (usize, Entry)) -> Result<Level, Error> {
        let (file, typed) = (&self.file, entry.start.typed_bytes());
        let advise = |fault| file.advise(fault, &file.source.text()[typed]);
        entry.build(&file.rules, file.reader(), index + 1).map_err(advise).map_err(Error::Level)
    }
}

impl Iterator for Levels {
    type Item = Result<Level, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.nth(0)
    }

    fn nth(&mut self, skipped: usize) -> Option<Self::Item> {
        self.entries.nth(skipped).map(|entry| self.build(entry))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.entries.size_hint()
    }
}

impl ExactSizeIterator for Levels {}

impl FusedIterator for Levels {}

impl fmt::Debug for Levels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Levels")
            .field("source", &self.file.source)
            .field("left", &self.len())
            .finish()
    }
}

impl Rules {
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
        let reader = Reader::new(self.definition(), &source, Format::Text);
        let lines = reader.lines(0);
        self.level_from_ranges(&source, lines.iter().map(|line| line.bytes()))
    }

    /// The level whose picture rows are these ranges of bytes of [`Source::text`].
    pub(crate) fn level_from_ranges(
        &self,
        source: &Source,
        rows: impl IntoIterator<Item = Range<usize>>,
    ) -> Result<Level, Error> {
        let entry = Entry::new(Drawing::Typed(rows.into_iter().collect()));
        let reader = Reader::new(self.definition(), source, Format::Text);
        entry.build(self, reader, 1).map_err(Error::Level)
    }
}
