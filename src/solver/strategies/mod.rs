//! The strategies that can be chosen by name.

pub(super) mod algebra;
pub(super) mod auto;
mod beam;
mod best_first;
mod bfs;
mod bidirectional;
mod custom;
mod dfs;
mod external;
mod fess;
pub(super) mod filling;
mod finder_lane;
mod idastar;
mod nrpa;
mod search_lane;
mod shorten;
mod staged;

pub use custom::Strategy;

use super::lane::Method;

/// In the order in which they are listed.
pub(super) const BUILT_IN: &[&dyn Method] = &[
    &auto::Auto,
    &bfs::Bfs,
    &best_first::Dijkstra,
    &dfs::Dfs,
    &best_first::Astar,
    &best_first::Greedy,
    &idastar::Idastar,
    &beam::Beam,
    &bidirectional::Bidirectional,
    &algebra::Algebra,
    &fess::FESS,
    &staged::STAGED,
    &nrpa::NRPA,
    &shorten::Shorten,
    &filling::Filling::Sat,
    &filling::Filling::Backtrack,
];
