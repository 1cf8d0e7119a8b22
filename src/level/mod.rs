//! From level files to pictures.
//!
//! Each of the [`formats`] cuts a file into entries, which say only where each level's text lies;
//! [`prose`] tells that text from what stands around it. An entry's [`picture`]s are read when its
//! [`Level`] is asked for, so one bad level never harms the next.

pub(crate) mod clues;
mod diagram;
mod edit;
mod entry;
mod expectation;
mod format;
mod formats;
mod levels;
mod picture;
mod prose;
mod reader;
#[cfg(test)]
mod tests;
mod write;

pub use clues::Clue;
pub use expectation::Expectation;
pub use format::Format;
pub use levels::Levels;
pub(crate) use picture::Picture;

use crate::rules::{CounterId, Rules};
use crate::source::{Diagnostic, Place};

/// One level, as read under some [`Rules`].
#[derive(Clone, Debug)]
pub struct Level {
    pub(crate) rules: Rules,
    pub(crate) number: usize,
    pub(crate) title: Option<String>,
    /// The first row of the start picture.
    pub(crate) place: Place,
    /// Where in the text of `place` the start picture lies, if it is typed rows.
    pub(crate) typed_bytes: Option<std::ops::Range<usize>>,
    pub(crate) start: Picture,
    /// Has the same cells as `start`. Always present if the rules use `placed`.
    pub(crate) goal: Option<Picture>,
    /// From `;; shape`. Always present if the rules use `formed`.
    pub(crate) shape: Option<Picture>,
    pub(crate) annotations: clues::Annotations,
    /// From `;; set`, each within its counter's range.
    pub(crate) counters: Vec<(CounterId, i64)>,
    pub(crate) expectations: Vec<Expectation>,
    /// Each `;; expect` line, from the word after that on.
    pub(crate) claims: Vec<(Expectation, Place)>,
    pub(crate) warnings: Vec<Diagnostic>,
}

impl Level {
    /// The level's position in its file, counted from 1. Levels that fail to load count too.
    pub fn number(&self) -> usize {
        self.number
    }

    /// The title, if the file gives one.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// What the file claims about the level, in the order written.
    pub fn expectations(&self) -> &[Expectation] {
        &self.expectations
    }

    /// The first row of the level's picture.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// What was read as written, but was probably meant otherwise. The level of a
    /// [`Puzzle`](crate::Puzzle) also has those that the rules give with `levels warn`.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}
