//! A level's `;; expect` lines, proven or refuted.

mod examiner;
mod revision;
mod stored;

use std::fmt;

use super::{Report, Solver};
use crate::engine::Puzzle;
use crate::error::Error;
use crate::level::Expectation;
use examiner::Examiner;
pub use revision::{Correction, Revision};

/// What became of an [`Expectation`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ruling {
    /// It is proven.
    Passed,
    /// It is refuted.
    Failed,
    /// A limit ended the search before either.
    Undecided,
}

impl fmt::Display for Ruling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Undecided => "undecided",
        })
    }
}

/// One expectation, tested. `Display` says what changed: `expected cost 9, found cost 7`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Check {
    /// What the level claims.
    pub expected: Expectation,
    /// That in words, as [`Level::claim`](crate::Level::claim) has it.
    pub claim: String,
    /// Whether that is so.
    pub ruling: Ruling,
    /// What was found, in plain words.
    pub found: String,
    /// The search that the ruling rests on, unless it rests on a count, a replay or the rules alone.
    /// For `needs`, it is the search without that move.
    pub report: Option<Report>,
}

impl Check {
    /// The ruling on a whole level: failed before undecided before passed. `None` with no checks.
    pub fn gravest(checks: &[Self]) -> Option<Ruling> {
        let occurs = |ruling: &Ruling| checks.iter().any(|check| check.ruling == *ruling);
        [Ruling::Failed, Ruling::Undecided, Ruling::Passed].into_iter().find(occurs)
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.ruling {
            Ruling::Passed => self.claim.fmt(f),
            _ => write!(f, "expected {}, found {}", self.claim, self.found),
        }
    }
}

impl Solver {
    /// Searches until each of a level's expectations is proven or refuted, or a limit is met.
    ///
    /// Expectations share their searches, and all of those share one timeout.
    ///
    /// ```
    /// use gridrule::{Puzzle, Rules, Ruling, Solver};
    ///
    /// let level = Rules::builtin("gameball")?.level(";; expect cost 2\n**.")?;
    /// let checks = Solver::new().test(&Puzzle::new(level)?)?;
    /// assert_eq!(checks[0].ruling, Ruling::Failed);
    /// assert_eq!(checks[0].to_string(), "expected cost 2, found cost 1 (proven optimal)");
    /// # Ok::<(), gridrule::Error>(())
    /// ```
    pub fn test(&self, puzzle: &Puzzle) -> Result<Vec<Check>, Error> {
        Examiner::new(self, puzzle).checks()
    }
}
