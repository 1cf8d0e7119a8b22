//! The questions that can be asked of a level. Answers cross to Python as the command's JSON.

use gridrule::search::Limits;
use gridrule::{Comparison, Contender, Error, Hint, JsonLine, Listing, Report};
use pyo3::prelude::*;

use crate::board::{Board, Puzzle};
use crate::callbacks::Estimator;
use crate::errors::exception;
use crate::rules::Rules;
use crate::session::{Budget, Session};

#[derive(FromPyObject)]
pub struct Tuning {
    strategy: String,
    heuristic: Option<String>,
    weight: f64,
    width: Option<usize>,
    optimal: bool,
    any: bool,
    /// Heuristics over boards, by name.
    callables: Vec<(String, Py<PyAny>)>,
    admissible: bool,
}

#[pyclass(frozen, module = "gridrule._native")]
pub struct Solver {
    solver: gridrule::Solver,
    callables: Vec<(String, Py<PyAny>)>,
    is_admissible: bool,
    budget: Py<Budget>,
}

impl Solver {
    fn session(&self, py: Python<'_>) -> Session {
        Session::new(py, self.budget.get())
    }

    /// The solver, with callables whose exceptions end `session`.
    fn within(&self, py: Python<'_>, session: &mut Session) -> gridrule::Solver {
        self.callables.iter().fold(self.solver.clone(), |solver, (name, callable)| {
            let (callable, trap) = (callable.clone_ref(py), session.admit_callable());
            solver.with_heuristic(
                name,
                Estimator { callable, is_admissible: self.is_admissible, trap },
            )
        })
    }

    fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(gridrule::Solver) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let mut session = self.session(py);
        let solver = self.within(py, &mut session);
        session.run(py, |limits| work(solver.limits(limits)))
    }
}

fn report_line(board: &gridrule::Board, report: &Report) -> String {
    JsonLine::report(board.puzzle().level(), report).to_string()
}

fn listed(listings: Vec<Listing>) -> Vec<(String, String)> {
    listings.into_iter().map(|listing| (listing.name, listing.summary)).collect()
}

#[pymethods]
impl Solver {
    #[new]
    fn new(rules: &Rules, tuning: Tuning, budget: Py<Budget>) -> Self {
        let solver = rules.solver.clone().strategy(&tuning.strategy).weight(tuning.weight);
        let solver = solver.optimal(tuning.optimal).any(tuning.any);
        let solver = tuning.heuristic.iter().fold(solver, |solver, name| solver.heuristic(name));
        let solver = tuning.width.into_iter().fold(solver, gridrule::Solver::width);
        Self { solver, callables: tuning.callables, is_admissible: tuning.admissible, budget }
    }

    #[staticmethod]
    fn strategies() -> Vec<(String, String)> {
        listed(gridrule::Solver::new().strategies())
    }

    #[staticmethod]
    fn heuristics() -> Vec<(String, String)> {
        listed(gridrule::Solver::new().heuristics())
    }

    fn solve(&self, py: Python<'_>, board: &Board) -> PyResult<String> {
        self.run(py, |solver| Ok(report_line(&board.0, &solver.solve_from(&board.0)?)))
    }

    fn improve(&self, py: Python<'_>, board: &Board, lines: Vec<String>) -> PyResult<String> {
        let (moves, _) = board.follow(&lines).map_err(exception)?;
        self.run(py, |solver| Ok(report_line(&board.0, &solver.improve(&board.0, &moves)?)))
    }

    fn solutions(&self, py: Python<'_>, level: &Puzzle, count: usize) -> PyResult<String> {
        let puzzle = &level.puzzle;
        self.run(py, |solver| {
            Ok(JsonLine::solutions(puzzle.level(), &solver.solutions(puzzle, count)?).to_string())
        })
    }

    fn count(&self, py: Python<'_>, level: &Puzzle, symmetry: bool) -> PyResult<String> {
        let puzzle = &level.puzzle;
        self.run(py, |solver| {
            let census =
                if symmetry { solver.count_up_to_symmetry(puzzle) } else { solver.count(puzzle) };
            Ok(JsonLine::census(puzzle.level(), &census?).to_string())
        })
    }

    /// With the finished boards of a pencil puzzle.
    fn analyze(&self, py: Python<'_>, level: &Puzzle) -> PyResult<(String, Vec<Board>)> {
        let analysis = self.run(py, |solver| solver.analyze(&level.puzzle))?;
        let line = JsonLine::analysis(level.puzzle.level(), &analysis).to_string();
        Ok((line, analysis.clues.into_iter().flat_map(|of| of.solutions).map(Board).collect()))
    }

    fn hint(&self, py: Python<'_>, board: &Board) -> PyResult<(String, Option<String>)> {
        let Hint { kind, played, .. } = self.run(py, |solver| solver.hint(&board.0))?;
        Ok((format!("{kind:?}").to_lowercase(), played.map(|played| played.to_string())))
    }

    fn explain(&self, py: Python<'_>, level: &Puzzle) -> PyResult<Vec<(&'static str, String)>> {
        let findings = self.run(py, |solver| solver.explain(&level.puzzle))?.findings;
        Ok(findings.into_iter().map(|finding| (finding.topic, finding.text)).collect())
    }

    /// Each trial, beside its contender as it was asked for.
    fn compare(
        &self,
        py: Python<'_>,
        level: &Puzzle,
        contenders: Vec<String>,
    ) -> PyResult<Vec<(String, String)>> {
        let contenders = contenders.iter().map(|name| name.parse::<Contender>());
        let mut comparison =
            Comparison::new(contenders.collect::<Result<Vec<_>, _>>().map_err(exception)?);
        self.run(py, |solver| {
            comparison.check_names(&solver, level.puzzle.rules())?;
            comparison.run(&solver, &level.puzzle)
        })?;
        let trials = comparison.trials();
        Ok(trials.map(|it| (it.contender.to_string(), JsonLine::trial(it).to_string())).collect())
    }
}

/// Solves boards side by side, each with its own solver, under the budget of the first.
#[pyfunction]
pub fn solve_all(py: Python<'_>, jobs: Vec<(Py<Solver>, Py<Board>)>) -> PyResult<Vec<String>> {
    let Some((first, _)) = jobs.first() else { return Ok(Vec::new()) };
    let mut session = first.get().session(py);
    let solvers: Vec<_> = jobs.iter().map(|(of, _)| of.get().within(py, &mut session)).collect();
    let jobs = solvers.into_iter().zip(&jobs).map(|(solver, (_, board))| {
        // Taken as the job is, so that the answers do not depend on timing.
        let (solver, board) = (solver.for_next_level(), &board.get().0);
        move |limits: Limits| Ok(report_line(board, &solver.limits(limits).solve_from(board)?))
    });
    session.run_all(py, jobs)
}
