//! Making levels, one at a time.

use std::sync::Mutex;

use gridrule::Generator;
use pyo3::prelude::*;

use crate::board::Puzzle;
use crate::session::{Budget, Session, lock};

#[derive(FromPyObject)]
struct Wishes {
    count: usize,
    seed: u64,
    min_cost: Option<u64>,
    max_cost: Option<u64>,
    needs: Vec<String>,
    unique: bool,
    no_spare_pieces: bool,
    vary_walls: bool,
    vary_counts: bool,
    keep: Vec<String>,
}

#[pyclass(frozen, module = "gridrule._native")]
pub struct Generation {
    generation: Mutex<gridrule::Generation>,
    session: Session,
}

#[pymethods]
impl Generation {
    #[new]
    fn new(py: Python<'_>, template: &Puzzle, wishes: Wishes, budget: &Budget) -> PyResult<Self> {
        let generator = Generator::new(&template.puzzle)
            .count(wishes.count)
            .seed(wishes.seed)
            .unique(wishes.unique)
            .no_spare_pieces(wishes.no_spare_pieces)
            .vary_walls(wishes.vary_walls)
            .vary_counts(wishes.vary_counts);
        let generator = wishes.min_cost.into_iter().fold(generator, Generator::min_cost);
        let generator = wishes.max_cost.into_iter().fold(generator, Generator::max_cost);
        let generator = wishes.needs.iter().map(String::as_str).fold(generator, Generator::needs);
        let generator = wishes.keep.iter().map(String::as_str).fold(generator, Generator::keep);
        let session = Session::new(py, budget);
        let generation = session.run(py, |limits| generator.limits(limits).start())?;
        Ok(Self { generation: Mutex::new(generation), session })
    }

    /// The text of the next level, if there is one.
    fn advance(&self, py: Python<'_>) -> PyResult<Option<String>> {
        self.session.run(py, |_| lock(&self.generation).next().map(|it| it?.to_text()).transpose())
    }

    fn shortfall(&self) -> Option<String> {
        lock(&self.generation).shortfall()
    }
}
