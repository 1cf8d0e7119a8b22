//! A designer's questions about a level, answered from the graph of all its states.

mod account;
mod admissibility;
mod clues;
mod diagnosis;
mod distances;
mod edges;
mod passes;
mod path_counts;
mod quotient;
mod results;
mod routes;
mod side_search;
mod spare_pieces;
mod state_graph;

pub use clues::ClueAnalysis;
pub use diagnosis::{Diagnosis, Mend, Spot, Unmet};
pub use results::{Analysis, HeuristicCheck, Overestimate, Position, SolutionCount};
pub(crate) use spare_pieces::pieces_of;
pub use spare_pieces::{PieceCheck, Removal};
pub use state_graph::{StateEdge, StateGraph, StateNode};

use crate::engine::{Puzzle, with_width};
use crate::error::Error;
use crate::search::{Meter, Stop};
use crate::solver::Solver;
use crate::task::{Detail, Task};
use account::Interruption;

impl Solver {
    /// Answers a designer's questions about a level, by listing every state that it can reach.
    /// For a pencil puzzle, the answers are in [`Analysis::clues`].
    ///
    /// The limits cover the whole analysis. The chosen strategy and heuristic play no part.
    ///
    /// ```
    /// use gridrule::{Puzzle, Rules, Solver};
    ///
    /// let puzzle = Puzzle::new(Rules::builtin("gameball")?.level("**.")?)?;
    /// let analysis = Solver::new().analyze(&puzzle)?;
    /// assert_eq!((analysis.states, analysis.cost), (6, Some(1)));
    /// assert_eq!(analysis.needed_moves.unwrap(), ["jump"]);
    /// # Ok::<(), gridrule::Error>(())
    /// ```
    pub fn analyze(&self, puzzle: &Puzzle) -> Result<Analysis, Error> {
        let (mut meter, mut analysis) = (self.meter(), Analysis::unknown());
        if puzzle.rules().is_pencil() {
            match clues::run(puzzle, &mut meter, &mut analysis) {
                Err(Error::Stopped(stop)) => analysis.stop = Some(stop),
                ending => ending?,
            }
            return Ok(Analysis { stats: meter.stats(), ..analysis });
        }
        let task = Task::new(&puzzle.start(), Detail::FULL, meter.watch().clone());
        let ending = with_width!(task.compiled.words(), S => {
            passes::run::<S>(&task, &mut meter, &mut analysis)
        });
        task.compiled.check_faults()?;
        analysis.stop = stop_of(ending)?;
        let prices = side_search::Prices::of(&task.compiled);
        drop(task);
        // The states have been let go, so a level that has too many may still get this far.
        meter.held = analysis.bytes();
        let ending = spare_pieces::check(puzzle, prices, &mut meter, &mut analysis);
        let stop = stop_of(ending.map_err(Interruption::from))?;
        Ok(Analysis { stop: analysis.stop.or(stop), stats: meter.stats(), ..analysis })
    }
}

/// A level's layers and graph alone, or `None` if it has more than `most` states. A limit is
/// [`Error::Stopped`].
pub(crate) fn few_states(
    puzzle: &Puzzle,
    most: u64,
    meter: &mut Meter,
) -> Result<Option<Analysis>, Error> {
    meter.check(0).map_err(Error::Stopped)?;
    let task = Task::new(&puzzle.start(), Detail::FULL, meter.watch().clone());
    let found =
        with_width!(task.compiled.words(), S => passes::run_on_few::<S>(&task, most, meter));
    task.compiled.check_faults()?;
    found.map_err(|ending| match ending {
        Interruption::Limit(stop) => Error::Stopped(stop),
        Interruption::Error(error) => error,
    })
}

fn stop_of(ending: Result<(), Interruption>) -> Result<Option<Stop>, Error> {
    match ending {
        Ok(()) => Ok(None),
        Err(Interruption::Limit(stop)) => Ok(Some(stop)),
        Err(Interruption::Error(error)) => Err(error),
    }
}
