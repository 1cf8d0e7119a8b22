//! Python callables as heuristics, and the numbers that callables return.

use std::sync::Arc;

use gridrule::search::{Cost, Heuristic};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use crate::session::Trap;

/// Leaves room to add up millions of them.
const LARGEST_COST: Cost = 1 << 40;

/// The cost of a move. A float will do if it is whole.
pub fn cost(value: &Bound<'_, PyAny>) -> PyResult<Cost> {
    let message =
        || format!("the cost of a move must be a whole number from 0 to 2**40, not {value:?}");
    match value.extract::<f64>() {
        Ok(cost) if (0.0..=LARGEST_COST as f64).contains(&cost) && cost.fract() == 0.0 => {
            Ok(cost as Cost)
        }
        Ok(_) => Err(PyValueError::new_err(message())),
        Err(_) => Err(PyTypeError::new_err(message())),
    }
}

/// Rounded down, which keeps it admissible. Infinity marks a dead end, but only with the promise
/// never to overestimate: a guess must not prove a level unsolvable.
fn estimate(value: &Bound<'_, PyAny>, is_admissible: bool) -> PyResult<Option<Cost>> {
    let message =
        || format!("a heuristic must return a number, 0 or more, or math.inf, not {value:?}");
    match value.extract::<f64>() {
        Ok(f64::INFINITY) if is_admissible => Ok(None),
        Ok(estimate @ 0.0..) => Ok(Some((estimate as Cost).min(LARGEST_COST))),
        Ok(_) => Err(PyValueError::new_err(message())),
        Err(_) => Err(PyTypeError::new_err(message())),
    }
}

/// A state that can be handed to a callable.
pub trait Argument {
    fn to_python(&self, py: Python<'_>) -> PyResult<Py<PyAny>>;
}

impl Argument for gridrule::Board {
    fn to_python(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        Ok(Py::new(py, crate::board::Board(self.clone()))?.into_any())
    }
}

pub struct Estimator {
    pub callable: Py<PyAny>,
    pub is_admissible: bool,
    pub trap: Arc<Trap>,
}

impl<S: Argument> Heuristic<S> for Estimator {
    /// After an exception every state looks dead, which ends the search. Its result is dropped.
    fn estimate(&self, state: &S) -> Option<Cost> {
        self.trap.call(|py| {
            let answer = self.callable.bind(py).call1((state.to_python(py)?,))?;
            estimate(&answer, self.is_admissible)
        })?
    }

    fn estimate_successors(&self, _: &S, states: &[S], estimates: &mut [Option<Cost>]) {
        // The lock is taken once for them all.
        Python::attach(|_| {
            states.iter().zip(estimates).for_each(|(state, own)| *own = self.estimate(state));
        });
    }

    fn is_admissible(&self) -> bool {
        self.is_admissible
    }
}
