//! Write a grid puzzle as a few lines of rules, and get the solver an expert would have written.
//!
//! ```
//! use gridrule::{Puzzle, Rules, Solver};
//!
//! let rules = Rules::parse(
//!     r#"
//! piece peg "o"
//! empty "."
//! move jump: [peg peg empty] -> [empty empty peg]
//! goal count(peg) == 1
//! "#,
//! )?;
//! let report = Solver::new().solve(&Puzzle::new(rules.level("oo.o")?)?)?;
//! assert_eq!((report.cost, report.optimal), (Some(2), true));
//! assert_eq!(report.moves[0].to_string(), "jump r1c1 r1c2 r1c3");
//! # Ok::<(), gridrule::Error>(())
//! ```
//!
//! - [`Rules`] read [`Level`]s, and a [`Puzzle`] is one level under its rules.
//! - A [`Board`] is a position: it lists and plays [`Move`]s.
//! - A [`Solver`] solves, counts, analyses and explains, and can be given a [`Plugin`] or a
//!   [`Strategy`] of your own.
//! - A [`Generator`] makes levels.
//! - [`search`] has the algorithms and their limits, for problems of any kind.

mod analysis;
mod clauses;
mod controls;
mod engine;
mod error;
mod facts;
mod generator;
mod grid;
mod hash;
mod heuristics;
mod level;
mod math;
mod pencil;
mod permutations;
mod plugins;
mod proofs;
mod pruning;
mod render;
mod rules;
pub mod search;
mod solver;
mod source;
mod task;
mod transport;
mod wording;

pub use analysis::{Analysis, HeuristicCheck, Overestimate, PieceCheck, Position, Removal};
pub use analysis::{ClueAnalysis, Diagnosis, Mend, Spot, Unmet};
pub use analysis::{SolutionCount, StateEdge, StateGraph, StateNode};
pub use controls::{Gesture, Phrase};
pub use engine::{Board, Choice, Move, Packed, Puzzle, Snapshot};
pub use error::Error;
pub use generator::{Generation, GenerationProgress, Generator};
pub use grid::{Cell, Direction};
pub use level::{Clue, Expectation, Format, Level, Levels};
pub use pencil::{Breach, Conflict, Entry, Hint, HintKind};
pub use plugins::{Component, Kill, Plugin, SafetyTrace, judge};
pub use render::{Animation, Appearance, Colour, JsonLine, Page, PagePart, Theme, animation};
pub use render::{Brush, Sketch};
pub use rules::{Likeness, Rules};
pub use solver::{Alternative, Correction, Need, Revision, Solutions, Summary, Trial};
pub use solver::{Check, Comparison, Contender, IllegalMove, Notation, Replay, Ruling};
pub use solver::{
    CompiledPuzzle, Explanation, Finding, Listing, Portfolio, Report, Solver, Strategy,
};
pub use source::{Diagnostic, Place, Severity, Source, printable};

#[cfg(doctest)]
#[doc = include_str!("../docs/generating.md")]
struct GeneratingGuide;

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingGuide;
