//! What a level's expectations should say instead, and putting that into its file.

use std::fmt;

use super::examiner::Examiner;
use super::{Check, Ruling, stored};
use crate::engine::Puzzle;
use crate::error::Error;
use crate::level::{Expectation, Level};
use crate::search::{Status, Stop};
use crate::solver::Solver;
use crate::source::{Patch, Place, patched};

/// More solutions than this are not counted for an expectation.
const MOST_SOLUTIONS: usize = 10_000;

/// A level's expectations, tested, with what would make them all hold.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Revision {
    /// As from [`Solver::test`].
    pub checks: Vec<Check>,
    /// One for each check that failed. `None` if one is undecided, or what is true is not proven.
    pub corrections: Option<Vec<Correction>>,
}

/// What takes the place of an expectation that failed. It prints as `cost 9 -> cost 10`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Correction {
    /// What was claimed.
    pub old: String,
    /// What holds. `None` if the line goes, since nothing of its kind does.
    pub new: Option<String>,
    patches: Vec<Patch>,
}

impl fmt::Display for Correction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.new {
            None => write!(f, "{} removed", self.old),
            Some(new) if *new == self.old => write!(f, "{new} replaced"),
            Some(new) => write!(f, "{} -> {new}", self.old),
        }
    }
}

impl Correction {
    /// The bytes of the file that some levels were read from, with their corrections made. Its
    /// encoding, its line ends and all else stay as they are.
    ///
    /// # Errors
    /// [`Error::Level`] if `file` does not hold the text that was read.
    pub fn apply(corrections: &[Self], file: &[u8]) -> Result<Vec<u8>, Error> {
        patched(file, corrections.iter().flat_map(|of| &of.patches)).map_err(Error::Level)
    }
}

impl Solver {
    /// Tests a level, and works out what each expectation that fails should say.
    ///
    /// A number becomes the proven one, a bound moves as far as it must, and a stored solution
    /// gives way to a best one. A level that has lost its solutions is expected to be unsolvable.
    ///
    /// ```
    /// use gridrule::{Correction, Puzzle, Rules, Solver};
    ///
    /// let file = ";; expect cost 2\r\n**.\r\n";
    /// let puzzle = Puzzle::new(Rules::builtin("gameball")?.level(file)?)?;
    /// let corrections = Solver::new().revise(&puzzle)?.corrections.unwrap();
    /// assert_eq!(Correction::apply(&corrections, file.as_bytes())?, b";; expect cost 1\r\n**.\r\n");
    /// # Ok::<(), gridrule::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::NotApplicable`] if the level's format has no way to say what holds.
    pub fn revise(&self, puzzle: &Puzzle) -> Result<Revision, Error> {
        let mut examiner = Examiner::new(self, puzzle);
        let checks = examiner.checks()?;
        let corrections = match corrections(&mut examiner, &checks) {
            Err(Error::Stopped(_)) => None,
            corrections => Some(corrections?),
        };
        Ok(Revision { checks, corrections })
    }
}

/// Whatever is not proven is [`Error::Stopped`].
fn corrections(examiner: &mut Examiner<'_>, checks: &[Check]) -> Result<Vec<Correction>, Error> {
    if checks.iter().any(|check| check.ruling == Ruling::Undecided) {
        return Err(Stop::GaveUp.into());
    }
    let (held, failed): (Vec<_>, Vec<_>) =
        checks.iter().partition(|of| of.ruling == Ruling::Passed);
    let mut kept: Vec<_> = held.iter().map(|check| check.expected).collect();
    let (puzzle, mut corrections) = (examiner.puzzle, Vec::new());
    for (index, check) in failed.iter().enumerate() {
        // A level keeps some expectation, which may be all that parts it from the one above.
        let is_last = kept.is_empty() && index + 1 == failed.len();
        let new = truth(examiner, check.expected)?.or(is_last.then_some(Expectation::Solvable));
        let new = new.filter(|new| !kept.iter().any(|other| other.rivals(*new)));
        kept.extend(new);
        let lines = match new {
            Some(Expectation::Solution) => {
                let limits = examiner.solver.limits.clone();
                let lines = stored::write(puzzle, &examiner.enough()?.moves, limits)?;
                Some(format!("solution {}", lines.join("\n;; expect solution ")))
            }
            new => new.map(|new| puzzle.level().claim(new)),
        };
        corrections.push(Correction {
            old: check.claim.clone(),
            new: new.map(|new| puzzle.level().claim(new)),
            patches: patches(puzzle.level(), check.expected, lines)?,
        });
    }
    Ok(corrections)
}

/// The nearest claim to one that failed that holds.
fn truth(examiner: &mut Examiner<'_>, failed: Expectation) -> Result<Option<Expectation>, Error> {
    match failed {
        Expectation::States(_) => {
            let census = examiner.census()?;
            census.stop.map_or(Ok(()), Err)?;
            return Ok(Some(Expectation::States(census.states())));
        }
        Expectation::Solutions(_) => {
            let all = examiner.solver.solutions(examiner.puzzle, MOST_SOLUTIONS + 1)?;
            all.stop.map_or(Ok(()), Err)?;
            let count = Some(all.list.len()).filter(|&count| count <= MOST_SOLUTIONS);
            return Ok(count.map(|count| Expectation::Solutions(count as u64)));
        }
        _ => {}
    }
    let is_exact = !matches!(failed, Expectation::Needs(_) | Expectation::Solution);
    let best = if is_exact { examiner.best()? } else { examiner.enough()? };
    let cost = match (best.status, best.cost) {
        (Status::Unsolvable, _) => return Ok(Some(Expectation::Unsolvable)),
        (_, Some(cost)) if best.optimal || !is_exact => cost,
        _ => return Err(best.stop.unwrap_or(Stop::GaveUp).into()),
    };
    Ok(match (failed, best.value) {
        (Expectation::Needs(_), _) => None,
        (Expectation::Solution, _) => Some(failed).filter(|_| !best.moves.is_empty()),
        _ if examiner.puzzle.rules().is_pencil() => Some(Expectation::Solvable),
        (_, Some(value)) => Some(Expectation::Value(value)),
        (Expectation::CostAtLeast(_), _) => Some(Expectation::CostAtLeast(cost)),
        (Expectation::CostAtMost(_), _) => Some(Expectation::CostAtMost(cost)),
        (Expectation::CostBetween(least, most), _) => {
            Some(Expectation::CostBetween(least.min(cost), most.max(cost)))
        }
        _ => Some(Expectation::Cost(cost)),
    })
}

/// Puts `new` where the first line of a claim is, and removes its other lines.
fn patches(level: &Level, old: Expectation, mut new: Option<String>) -> Result<Vec<Patch>, Error> {
    let patch = |place: &Place| {
        let (typed, text) = (place.text(), new.take());
        let (kind, figure) = text.as_deref().and_then(|text| text.split_once(' ')).unzip();
        let is_alike = kind.is_some() && old.to_string().split(' ').next() == kind;
        let words: Vec<_> = typed.split_whitespace().collect();
        let is_number = |word: &str| word.parse::<i128>().is_ok();
        match (&words[..], figure.filter(|figure| is_alike && is_number(figure))) {
            // A table keeps its columns.
            ([only], Some(figure)) if is_number(only) => {
                let width = if only.starts_with('0') { only.len() } else { 0 };
                Ok(Patch { place: place.clone(), text: Some(format!("{figure:0>width$}")) })
            }
            ([only], None) if is_number(only) => Err(Error::NotApplicable(format!(
                "{place}: this format has no way to say `{}`",
                text.unwrap_or_default()
            ))),
            ([_, last], Some(figure)) if is_number(last) => {
                let text = format!("{}{figure}", &typed[..typed.len() - last.len()]);
                Ok(Patch { place: place.clone(), text: Some(text) })
            }
            _ => Ok(Patch { place: place.clone(), text }),
        }
    };
    level.places_of(old).map(patch).collect()
}
