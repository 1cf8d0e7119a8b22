//! What the rules imply: symmetry, invariants, dead cells, heuristics.
//!
//! Everything here is triggered by a property that is proven of the level in hand.

mod abstraction;
mod assignment;
mod automaton;
mod backward;
mod binary;
mod compactness;
mod counting;
mod counts;
mod databases;
mod distance;
mod gauges;
mod goal;
mod insight;
mod invariants;
mod layering;
mod lookup;
mod named;
mod parity;
mod shelf;
mod slide_tree;
mod slides;
mod symmetry;
mod symmetry_of_rules;
pub(crate) mod toggles;
mod tokens;
mod walker;

pub(crate) use automaton::Automaton;
pub(crate) use backward::BothWays;
pub(crate) use databases::Databases;
pub(crate) use gauges::{Gauge, Looked, Summed};
pub(crate) use insight::Insight;
pub(crate) use lookup::Lookup;
pub(crate) use named::Named;
pub(crate) use shelf::{Ladder, Shelf};
pub(crate) use slide_tree::SlideTree;
pub(crate) use walker::Unfold;

use crate::search::Cost;

/// An estimate of the cost left from a packed state of any width.
pub(crate) trait Estimator: Send + Sync {
    /// `None` is a proof that no goal can be reached.
    fn estimate(&self, state: &[u64]) -> Option<Cost>;
}
