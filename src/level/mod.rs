//! From level files to pictures.
//!
//! The reader of each format cuts a file into drafts, which say only where each level's text lies.
//! A draft becomes a [`Level`] when it is asked for, so one bad level never harms the next.

mod cells;
mod census;
mod directive;
mod draft;
mod fences;
mod format;
mod levels;
mod numbering;
mod reader;
mod roles;
mod run_length;
mod rush;
mod slc;
mod sok;
#[cfg(test)]
mod tests;
mod text;
mod titles;
mod warnings;
mod write;

pub use format::Format;
pub use levels::Levels;

use crate::grid::{Cell, Fence};
use crate::rules::{CounterId, Rules, Tile};
use crate::source::{Diagnostic, Place};

/// A rectangle of positions, each a cell or void.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Picture {
    pub width: usize,
    pub height: usize,
    /// In reading order; `None` is void. On a hex grid there is a position for every text column.
    pub tiles: Vec<Option<Tile>>,
    /// With `layout fences`, every side drawn as a fence, the outer ones included.
    pub fences: Vec<Fence>,
}

impl Picture {
    /// The cells in reading order, each with what it shows.
    fn cells(&self) -> impl Iterator<Item = (Cell, Tile)> + '_ {
        let cell = |at: usize| Cell::new(at / self.width + 1, at % self.width + 1);
        self.tiles.iter().enumerate().filter_map(move |(at, &tile)| Some((cell(at), tile?)))
    }
}

/// What a level's `;; expect` line claims.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Expectation {
    /// The cheapest solution costs this much.
    Cost(u64),
    /// The best value of the objective.
    Value(i64),
    /// This many states can be reached.
    States(u64),
    /// No solution exists.
    Unsolvable,
}

/// One level, as read under some [`Rules`].
#[derive(Clone, Debug)]
pub struct Level {
    pub(crate) rules: Rules,
    pub(crate) number: usize,
    pub(crate) title: Option<String>,
    /// The first row of the start picture.
    pub(crate) place: Place,
    pub(crate) start: Picture,
    /// Has the same cells as `start`. Always present if the rules use `placed`.
    pub(crate) goal: Option<Picture>,
    /// From `;; set`, each within its counter's range.
    pub(crate) counters: Vec<(CounterId, i64)>,
    pub(crate) expectations: Vec<Expectation>,
    warnings: Vec<Diagnostic>,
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

    /// What was read as written, but was probably meant otherwise.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}
