//! Write a grid puzzle as a few lines of rules, and get the solver an expert would have written.

mod analysis;
mod derive;
mod engine;
mod error;
mod grid;
mod hash;
mod level;
mod plugins;
mod render;
mod rules;
pub mod search;
mod solver;
mod source;

pub use analysis::{Analysis, HeuristicCheck, Overestimate, PieceCheck, Position, Removal};
pub use analysis::{SolutionCount, StateEdge, StateGraph, StateNode};
pub use engine::{Board, Choice, Move, Packed, Puzzle};
pub use error::Error;
pub use grid::{Cell, Direction};
pub use level::{Expectation, Format, Level, Levels};
pub use plugins::{Component, Kill, Plugin, SafetyTrace, judge};
pub use render::{Appearance, Colour, Gesture, JsonLine, Page, Theme, animation};
pub use rules::{Likeness, Rules};
pub use solver::{Alternative, Solutions, Summary, Trial};
pub use solver::{Check, Comparison, Contender, IllegalMove, Notation, Replay, Ruling};
pub use solver::{CompiledPuzzle, Explanation, Finding, Listing, Report, Solver, Strategy};
pub use source::{Diagnostic, Place, Severity, Source, printable};
