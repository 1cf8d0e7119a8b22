//! Hand-written solvers over the `pathfinding` crate, as a careful user would write them: states
//! packed into one or two words, bitboards and tables for the moves, and no allocation for them.
//! Sudoku is written for the SAT solver instead.

pub mod fox_and_go;
pub mod pegs;
pub mod rush_hour;
pub mod sliding;
pub mod sokoban;
pub mod sudoku;

/// Each set bit by itself.
fn bits(mut word: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let lowest = word & word.wrapping_neg();
        word ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}
