//! Write a grid puzzle as a few lines of rules, and get the solver an expert would have written.

mod engine;
mod error;
mod grid;
mod hash;
mod level;
mod rules;
pub mod search;
mod source;

pub use engine::{Board, Choice, Move, Puzzle};
pub use error::Error;
pub use grid::{Cell, Direction};
pub use level::{Expectation, Level};
pub use rules::Rules;
pub use source::{Diagnostic, Place, Severity, Source, printable};
