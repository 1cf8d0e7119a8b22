//! What the `levels` lines ask of every level.

use super::{Condition, Located};

#[derive(Clone, Debug, Default)]
pub(crate) struct LevelOptions {
    pub rectangular: bool,
    pub folded: bool,
    pub ruled: bool,
    pub sorted: bool,
    pub spaced: bool,
    pub stacked: bool,
    pub checks: Vec<LevelCheck>,
}

/// A `levels require` or `levels warn` line. Only the interpreter reads it, at the start of a level.
#[derive(Clone, Debug)]
pub(crate) struct LevelCheck {
    pub condition: Located<Condition>,
    pub purpose: Purpose,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// A level is refused unless the condition holds.
    Require,
    /// A level draws this warning if the condition holds.
    Warn(String),
}
