//! What a level's `;; expect` lines claim.

use std::fmt;
use std::mem::discriminant;
use std::ops::RangeInclusive;

use super::Level;
use crate::source::Place;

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
    /// There are exactly this many [distinct solutions](crate::Solver::solutions).
    Solutions(u64),
    /// Some solution exists.
    Solvable,
    /// The cheapest solution costs this much or more.
    CostAtLeast(u64),
    /// The cheapest solution costs this much or less.
    CostAtMost(u64),
    /// The cheapest solution costs from the first to the second, both included.
    CostBetween(u64, u64),
    /// Some solution exists, and the level [needs](crate::Solver::needs) the move that has this
    /// index among the [names](crate::Rules::move_names).
    Needs(usize),
    /// The level's [stored solution](Level::stored_solution) is one.
    Solution,
}

impl Expectation {
    /// Whether a level that has both would say one thing twice.
    pub(crate) fn rivals(self, other: Self) -> bool {
        match self {
            Self::Needs(_) => self == other,
            _ => discriminant(&self) == discriminant(&other),
        }
    }

    /// Where it puts the least cost, if it is about that.
    pub(crate) fn costs(self) -> Option<RangeInclusive<u64>> {
        match self {
            Self::Cost(cost) => Some(cost..=cost),
            Self::CostAtLeast(least) => Some(least..=u64::MAX),
            Self::CostAtMost(most) => Some(0..=most),
            Self::CostBetween(least, most) => Some(least..=most),
            _ => None,
        }
    }
}

impl fmt::Display for Expectation {
    /// As it is written after `;; expect`, less what only the level knows: see [`Level::claim`].
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cost(cost) => write!(f, "cost {cost}"),
            Self::Value(value) => write!(f, "value {value}"),
            Self::States(states) => write!(f, "states {states}"),
            Self::Solutions(solutions) => write!(f, "solutions {solutions}"),
            Self::Unsolvable => f.write_str("unsolvable"),
            Self::Solvable => f.write_str("solvable"),
            Self::CostAtLeast(least) => write!(f, "cost >= {least}"),
            Self::CostAtMost(most) => write!(f, "cost <= {most}"),
            Self::CostBetween(least, most) => write!(f, "cost {least}..{most}"),
            Self::Needs(_) => f.write_str("needs a move"),
            Self::Solution => f.write_str("solution"),
        }
    }
}

impl Level {
    /// An expectation in words, with the name of a move that is needed: `needs jump`.
    pub fn claim(&self, expected: Expectation) -> String {
        match expected {
            Expectation::Needs(index) if let Some(name) = self.rules.move_names().nth(index) => {
                format!("needs {name}")
            }
            _ => expected.to_string(),
        }
    }

    /// The moves of each `;; expect solution` line, as they are written.
    pub fn stored_solution(&self) -> impl Iterator<Item = &str> {
        let lines = self.places_of(Expectation::Solution).map(Place::text);
        lines.map(|line| line.trim_start_matches(|c: char| !c.is_whitespace()).trim_start())
    }

    /// Where the file makes a claim. Only a solution may take several lines.
    pub(crate) fn places_of(&self, expected: Expectation) -> impl Iterator<Item = &Place> {
        self.claims.iter().filter(move |(claim, _)| *claim == expected).map(|(_, place)| place)
    }

    /// Its `;; expect` lines.
    pub(super) fn expectation_lines(&self) -> String {
        let lines = |&expected| match expected {
            Expectation::Solution => {
                self.places_of(expected).map(|at| at.text().to_owned()).collect()
            }
            _ => vec![self.claim(expected)],
        };
        self.expectations
            .iter()
            .flat_map(lines)
            .map(|claim| format!(";; expect {claim}\n"))
            .collect()
    }
}
