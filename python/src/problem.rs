//! Problems with no grid, whose states are Python objects.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use gridrule::search::{self, Blind, Cost, Heuristic, Problem, Search, Stats, Stop, Successors};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::callbacks::{Argument, Estimator, cost};
use crate::session::{Budget, Session, Trap};

const BEAM_WIDTH: usize = 1000;

/// A hashable object, compared as a `dict` would compare it.
#[derive(Clone)]
struct State(Arc<Held>);

struct Held {
    object: Py<PyAny>,
    hash: isize,
    trap: Arc<Trap>,
}

impl State {
    fn new(object: Bound<'_, PyAny>, trap: &Arc<Trap>) -> PyResult<Self> {
        let hash = object.hash()?;
        Ok(Self(Arc::new(Held { object: object.unbind(), hash, trap: trap.clone() })))
    }
}

impl Hash for State {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash.hash(hasher);
    }
}

impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        let (own, other) = (&self.0, &other.0);
        // After an exception the hashes alone decide, so that the search can wind up in good order.
        let is_equal = || own.trap.call(|py| own.object.bind(py).eq(&other.object));
        own.object.is(&other.object) || (own.hash == other.hash && is_equal().unwrap_or(true))
    }
}

impl Eq for State {}

impl Argument for State {
    fn to_python(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        Ok(self.0.object.clone_ref(py))
    }
}

struct Callables {
    start: State,
    successors: Py<PyAny>,
    is_goal: Option<Py<PyAny>>,
    state_bytes: usize,
    trap: Arc<Trap>,
}

impl Callables {
    fn new(
        session: &mut Session,
        start: Bound<'_, PyAny>,
        successors: Py<PyAny>,
        is_goal: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        let size = start.py().import("sys")?.call_method1("getsizeof", (&start,))?;
        let state_bytes = size.extract::<usize>()? + size_of::<Held>() + 2 * size_of::<usize>();
        let trap = session.admit_callable();
        Ok(Self { start: State::new(start, &trap)?, successors, is_goal, state_bytes, trap })
    }
}

impl Problem for Callables {
    type State = State;

    fn start(&self) -> State {
        self.start.clone()
    }

    fn successors(&self, state: &State, out: &mut Successors<State>) {
        self.trap.call(|py| {
            for item in self.successors.bind(py).call1((&state.0.object,))?.try_iter()? {
                let item = item?;
                let Ok([next, price]) = item.extract::<[Bound<'_, PyAny>; 2]>() else {
                    let message = format!("successors must give (state, cost) pairs, not {item:?}");
                    return Err(PyTypeError::new_err(message));
                };
                out.push(State::new(next, &self.trap)?, cost(&price)?);
                // An endless iterator that is written in C runs no signal handler itself.
                py.check_signals()?;
            }
            Ok(())
        });
    }

    fn is_goal(&self, state: &State) -> bool {
        let ask = |is_goal: &Py<PyAny>| {
            self.trap.call(|py| is_goal.bind(py).call1((&state.0.object,))?.is_truthy())
        };
        self.is_goal.as_ref().and_then(ask).unwrap_or(false)
    }

    fn heap_bytes_per_state(&self) -> usize {
        self.state_bytes
    }

    fn interruption(&self) -> Option<Stop> {
        self.trap.is_sprung().then_some(Stop::Fault)
    }
}

/// What every result has: the limit that was met, and what was spent.
fn ending(py: Python<'_>, stop: Option<Stop>, stats: Stats) -> PyResult<Bound<'_, PyDict>> {
    let fields = PyDict::new(py);
    fields.set_item("reason", stop.map(|stop| stop.to_string()))?;
    fields.set_item("expanded", stats.expanded)?;
    fields.set_item("generated", stats.generated)?;
    fields.set_item("seconds", stats.elapsed.as_secs_f64())?;
    fields.set_item("peak_bytes", stats.peak_bytes)?;
    Ok(fields)
}

#[derive(FromPyObject)]
pub struct Method {
    strategy: String,
    heuristic: Option<Py<PyAny>>,
    admissible: bool,
    weight: f64,
    width: Option<usize>,
    optimal: bool,
}

impl Method {
    fn start<'a>(
        &self,
        problem: &'a Callables,
        heuristic: impl Heuristic<State> + 'a,
    ) -> PyResult<Search<'a, State>> {
        let search = match &*self.strategy {
            "astar" => Search::weighted_astar(problem, heuristic, self.weight),
            "beam" => Search::beam(problem, heuristic, self.width.unwrap_or(BEAM_WIDTH)),
            "bfs" => Search::bfs(problem),
            "dfs" => Search::dfs(problem, heuristic),
            "dijkstra" => Search::dijkstra(problem),
            "greedy" => Search::greedy(problem, heuristic),
            "idastar" => Search::idastar(problem, heuristic),
            other => return Err(PyValueError::new_err(format!("there is no strategy `{other}`"))),
        };
        Ok(if self.optimal { search.anytime() } else { search })
    }
}

#[pyfunction]
#[pyo3(name = "search")]
pub fn find_path<'py>(
    start: Bound<'py, PyAny>,
    successors: Py<PyAny>,
    is_goal: Py<PyAny>,
    mut method: Method,
    budget: &Budget,
) -> PyResult<Bound<'py, PyDict>> {
    let py = start.py();
    let mut session = Session::new(py, budget);
    let problem = Callables::new(&mut session, start, successors, Some(is_goal))?;
    let (is_admissible, trap) = (method.admissible, problem.trap.clone());
    let search = match method.heuristic.take() {
        Some(callable) => method.start(&problem, Estimator { callable, is_admissible, trap })?,
        None => method.start(&problem, Blind)?,
    };
    let outcome = session.run_attached(py, |limits| search.limits(limits).run())?;
    // The path is priced by asking for its moves again, and this is the price of a missing one.
    if outcome.solution.as_ref().is_some_and(|solution| solution.cost == Cost::MAX) {
        return Err(PyValueError::new_err(
            "successors must give the same states each time that it is asked about one: \
             check that it keeps no state of its own, and that states compare by value",
        ));
    }
    let fields = ending(py, outcome.stop, outcome.stats)?;
    let states = outcome.solution.iter().flat_map(|solution| &solution.states);
    fields.set_item("states", states.map(|state| &state.0.object).collect::<Vec<_>>())?;
    fields.set_item("status", outcome.status.to_string())?;
    fields.set_item("optimal", outcome.optimal)?;
    fields.set_item("cost", outcome.solution.as_ref().map(|solution| solution.cost))?;
    let is_bounded = outcome.status != search::Status::Unsolvable;
    fields.set_item("lower_bound", is_bounded.then_some(outcome.lower_bound))?;
    Ok(fields)
}

#[pyfunction]
pub fn count_states<'py>(
    start: Bound<'py, PyAny>,
    successors: Py<PyAny>,
    budget: &Budget,
) -> PyResult<Bound<'py, PyDict>> {
    let py = start.py();
    let mut session = Session::new(py, budget);
    let problem = Callables::new(&mut session, start, successors, None)?;
    let census = session.run_attached(py, |limits| search::count(&problem, limits))?;
    let fields = ending(py, census.stop, census.stats)?;
    fields.set_item("states", census.states())?;
    fields.set_item("complete", census.is_complete())?;
    fields.set_item("layers", census.layers)?;
    Ok(fields)
}
