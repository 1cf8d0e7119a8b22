//! The input and output formats of the two contest problems.
//!
//! ```
//! use gridrule::search::Status;
//! use gridrule::{Solver, Source, judge};
//!
//! let input = Source::new("input", "2\n1 3\n**.\n1 1\n.\n");
//! let mut output = String::new();
//! for case in judge::read_gameball(&input)? {
//!     let report = Solver::new().strategy("editorial").solve(&case)?;
//!     let is_solved = report.status == Status::Solved;
//!     output += &judge::write_gameball(is_solved.then_some(&report.moves));
//! }
//! assert!(output.ends_with("1 1 1 3\n-1\n"));
//! # Ok::<(), gridrule::Error>(())
//! ```

mod fox_and_go_2;
mod gameball;
mod scanner;

pub use fox_and_go_2::read_fox_and_go_2;
pub use gameball::{read_gameball, write_gameball};
