//! Search over any [`Problem`], with limits, statistics and resuming. Knows nothing of grids.
//!
//! ```
//! use gridrule::search::{Search, problem};
//!
//! // From 1 to 100 by doubling and by adding one.
//! let numbers = problem(|| 1, |&n: &u32| [(n * 2, 1), (n + 1, 1)], |&n| n == 100);
//! let outcome = Search::bfs(numbers).run();
//! assert!(outcome.optimal);
//! assert_eq!(outcome.solution.unwrap().states, [1, 2, 3, 6, 12, 24, 25, 50, 100]);
//! ```

mod beam;
mod best_first;
mod bfs;
mod bidirectional;
mod census;
mod custom;
mod dfs;
mod driver;
mod heuristic;
mod idastar;
mod limits;
mod meter;
mod open;
mod outcome;
mod paths;
mod problem;
mod ranked;
mod run;
mod scatter;
mod store;

pub(crate) use best_first::Order;
pub(crate) use census::count_with;
pub use census::{Census, count};
pub use custom::{Budget, Verdict};
pub use driver::Search;
pub use heuristic::{Admissible, Blind, Heuristic};
pub(crate) use idastar::{Children, Tree};
pub use limits::{Cancel, Limits};
pub(crate) use meter::{Meter, Pace, Watch};
pub(crate) use open::{Open, Ties};
pub use outcome::{Outcome, Progress, Solution, Stats, Status, Stop};
pub(crate) use problem::forward_problem;
pub use problem::{Aim, Backward, Cost, Layering, Problem, State, Successors, problem};
pub use ranked::Ranked;
pub(crate) use ranked::{Labelled, Ranking};
pub(crate) use run::{Run, SharedHeuristic, SharedProblem};
pub(crate) use store::{NodeId, Store};
