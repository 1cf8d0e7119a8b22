//! The library's errors as the exceptions of `gridrule._errors`.

use gridrule::{Diagnostic, Error};
use pyo3::prelude::*;
use pyo3::types::PyDict;

/// An instance of one of the package's exceptions, with the place and the mend if there are any.
fn instance<'py>(
    py: Python<'py>,
    class: &str,
    message: &str,
    diagnostic: Option<&Diagnostic>,
) -> PyResult<Bound<'py, PyAny>> {
    let details = PyDict::new(py);
    if let Some(diagnostic) = diagnostic {
        details.set_item("cause", diagnostic.cause())?;
        details.set_item("help", diagnostic.help())?;
    }
    if let Some(place) = diagnostic.and_then(Diagnostic::place) {
        details.set_item("file", place.file())?;
        details.set_item("line", place.line())?;
        details.set_item("column", place.column())?;
        details.set_item("text", place.text())?;
    }
    py.import("gridrule._errors")?.getattr(class)?.call((message,), Some(&details))
}

/// Python writes the name of the class where a compiler writes `error:`.
fn rendered(diagnostic: &Diagnostic) -> String {
    let text = diagnostic.render(false);
    text.split_once(": ").map_or(&*text, |(_, message)| message).to_owned()
}

pub fn warnings<'py>(py: Python<'py>, all: &[Diagnostic]) -> PyResult<Vec<Bound<'py, PyAny>>> {
    all.iter().map(|one| instance(py, "InputWarning", &rendered(one), Some(one))).collect()
}

pub fn exception(error: Error) -> PyErr {
    let class = match error {
        Error::Rules(_) => "RulesError",
        Error::Level(_) => "LevelError",
        Error::Illegal(_) => "IllegalMoveError",
        Error::Fault(_) => "FaultError",
        Error::Unknown(_) => "UnknownNameError",
        Error::NotApplicable(_) => "NotApplicableError",
        Error::Inconsistent(_) => "InconsistentError",
        Error::Stopped(_) => "StoppedError",
        _ => "Error",
    };
    let message = error.diagnostic().map_or_else(|| error.to_string(), rendered);
    Python::attach(|py| {
        instance(py, class, &message, error.diagnostic()).map_or_else(|e| e, PyErr::from_value)
    })
}
