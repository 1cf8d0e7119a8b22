//! Rules, and the level files that they read.

use gridrule::{Error, Format, Level, Source};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;

use crate::board::Puzzle;
use crate::errors::{exception, warnings};

#[pyfunction]
pub fn builtin_names() -> Vec<&'static str> {
    gridrule::Rules::builtin_names().collect()
}

#[pyclass(frozen, module = "gridrule._native")]
pub struct Rules {
    rules: gridrule::Rules,
    /// Every search under these rules is made by a clone of this, and shares its pattern databases.
    pub solver: gridrule::Solver,
}

impl Rules {
    fn of(rules: Result<gridrule::Rules, Error>) -> PyResult<Self> {
        Ok(Self { rules: rules.map_err(exception)?, solver: gridrule::Solver::new() })
    }
}

#[pymethods]
impl Rules {
    #[new]
    fn new(py: Python<'_>, name: &str, data: &[u8]) -> PyResult<Self> {
        Self::of(py.detach(|| gridrule::Rules::from_source(Source::from_bytes(name, data))))
    }

    #[staticmethod]
    fn builtin(name: &str) -> PyResult<Self> {
        Self::of(gridrule::Rules::builtin(name))
    }

    fn name(&self) -> &str {
        self.rules.source().name()
    }

    fn text(&self) -> &str {
        self.rules.source().text()
    }

    fn title(&self) -> Option<&str> {
        self.rules.title()
    }

    fn warnings<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        warnings(py, self.rules.warnings())
    }

    fn is_pencil(&self) -> bool {
        self.rules.is_pencil()
    }

    fn piece_names(&self) -> Vec<String> {
        self.rules.piece_names()
    }

    fn mark_names(&self) -> Vec<&str> {
        self.rules.mark_names().collect()
    }

    fn move_names(&self) -> Vec<&str> {
        self.rules.move_names().collect()
    }

    fn heuristic_names(&self) -> Vec<&str> {
        self.rules.heuristic_names().collect()
    }

    fn own_levels(&self, py: Python<'_>) -> LevelFile {
        py.detach(|| LevelFile(self.rules.levels().collect()))
    }

    /// With no format, that of the name's extension.
    fn read_levels(
        &self,
        py: Python<'_>,
        name: &str,
        data: &[u8],
        format: Option<&str>,
    ) -> PyResult<LevelFile> {
        let format = format.map_or_else(|| Ok(Format::for_path(name)), str::parse);
        let (format, source) = (format.map_err(exception)?, Source::from_bytes(name, data));
        Ok(py.detach(|| LevelFile(self.rules.read_levels(&source, format).collect())))
    }
}

#[pyclass(frozen, module = "gridrule._native")]
pub struct LevelFile(Vec<Result<Level, Error>>);

#[pymethods]
impl LevelFile {
    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn puzzle(&self, index: usize) -> PyResult<Puzzle> {
        let level = self.0.get(index).ok_or_else(|| PyIndexError::new_err("no such level"))?;
        level.clone().and_then(gridrule::Puzzle::new).map(Puzzle::new).map_err(exception)
    }
}
