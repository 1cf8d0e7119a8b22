//! From level files to pictures.

use crate::grid::Fence;
use crate::rules::{CounterId, Rules, Tile};
use crate::source::Place;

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
}
