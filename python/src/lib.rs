//! The native half of the Python package: thin handles on the library, under `package/gridrule`.

mod board;
mod callbacks;
mod errors;
mod generation;
mod problem;
mod rules;
mod session;
mod solver;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        board::{Board, Puzzle},
        generation::Generation,
        problem::{count_states, find_path},
        rules::{LevelFile, Rules, builtin_names},
        session::Budget,
        solver::{Solver, solve_all},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
