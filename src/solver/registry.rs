//! Strategies and heuristics by name.

use std::sync::Arc;

use super::Listing;
use crate::engine::{Board, Packed};
use crate::error::Error;
use crate::plugins::{self, Plugin};
use crate::rules::{Definition, NamedHeuristic};
use crate::search::{Budget, Heuristic, Problem, Verdict};

/// A search strategy of your own, for any rules.
pub trait Strategy: Send + Sync {
    /// The name by which it is chosen.
    fn name(&self) -> &str;

    /// One line on what it does.
    fn summary(&self) -> &str {
        ""
    }

    /// Searches for a path: the start, and the state after each move.
    ///
    /// `heuristic` is the one that was chosen, or else the best that could be derived.
    fn search(
        &self,
        problem: &dyn Problem<State = Packed>,
        heuristic: &dyn Heuristic<Packed>,
        budget: &mut Budget<'_>,
    ) -> Verdict<Vec<Packed>>;
}

/// A built-in search algorithm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    Bfs,
    Dijkstra,
    Dfs,
    Astar,
    Greedy,
    Idastar,
    Beam,
    Bidirectional,
}

impl Method {
    const ALL: [Self; 8] = [
        Self::Bfs,
        Self::Dijkstra,
        Self::Dfs,
        Self::Astar,
        Self::Greedy,
        Self::Idastar,
        Self::Beam,
        Self::Bidirectional,
    ];

    fn listing(self) -> (&'static str, &'static str) {
        match self {
            Self::Bfs => ("bfs", "fewest moves first; optimal where all moves cost the same"),
            Self::Dijkstra => ("dijkstra", "cheapest first; optimal"),
            Self::Dfs => {
                ("dfs", "backtracking that never revisits; best child first, given a heuristic")
            }
            Self::Astar => ("astar", "cost plus estimate; optimal, or within the weight of it"),
            Self::Greedy => ("greedy", "lowest estimate first; quick, not optimal"),
            Self::Idastar => ("idastar", "iterative deepening A*; optimal in next to no memory"),
            Self::Beam => ("beam", "keeps only the best states of each layer; may give up"),
            Self::Bidirectional => {
                ("bidirectional", "from the start and the goals at once; optimal")
            }
        }
    }

    pub fn name(self) -> &'static str {
        self.listing().0
    }

    pub fn takes_heuristic(self) -> bool {
        !matches!(self, Self::Bfs | Self::Dijkstra | Self::Bidirectional)
    }
}

/// A built-in heuristic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Derived {
    None,
    Count,
    Distance,
    Pdb,
}

impl Derived {
    const ALL: [Self; 4] = [Self::None, Self::Count, Self::Distance, Self::Pdb];

    fn listing(self) -> (&'static str, &'static str) {
        match self {
            Self::None => ("none", "0 everywhere"),
            Self::Count => {
                ("count", "how far the goal's counts are off, over what one move can do")
            }
            Self::Distance => {
                ("distance", "each piece's own distance to its place; like pieces are matched")
            }
            Self::Pdb => {
                ("pdb", "distance, with pattern databases and dead pairs sized to the effort")
            }
        }
    }

    pub fn name(self) -> &'static str {
        self.listing().0
    }
}

pub(super) const AUTO: &str = "auto";
pub(super) const ALGEBRA: &str = "algebra";

pub(super) enum Approach<'a> {
    Auto,
    Algebra,
    Search(Method),
    Plugin(&'a dyn Plugin),
    Custom(&'a dyn Strategy),
}

pub(super) type BoardHeuristic = Arc<dyn Heuristic<Board>>;

#[derive(Clone)]
pub(super) enum Estimate<'a> {
    Derived(Derived),
    Named(&'a NamedHeuristic),
    Custom(&'a str, &'a BoardHeuristic),
}

/// What has been registered. Later entries come first, and hide earlier and built-in ones.
#[derive(Clone)]
pub(super) struct Registry {
    pub plugins: Vec<Arc<dyn Plugin>>,
    pub strategies: Vec<Arc<dyn Strategy>>,
    pub heuristics: Vec<(String, BoardHeuristic)>,
}

fn listing((name, summary): (&str, &str)) -> Listing {
    Listing { name: name.to_owned(), summary: summary.to_owned() }
}

impl Registry {
    pub fn new() -> Self {
        Self { plugins: plugins::builtin(), strategies: Vec::new(), heuristics: Vec::new() }
    }

    pub fn strategy_listings(&self) -> Vec<Listing> {
        let auto = (AUTO, "chooses from what the rules imply; aims for a proven optimum");
        let algebra = (ALGEBRA, "linear equations, where moves only toggle marks; optimal");
        let plugins = self.plugins.iter().map(|plugin| (plugin.name(), plugin.summary()));
        let custom = self.strategies.iter().map(|strategy| (strategy.name(), strategy.summary()));
        let builtin = [auto].into_iter().chain(Method::ALL.map(Method::listing)).chain([algebra]);
        builtin.chain(plugins).chain(custom).map(listing).collect()
    }

    pub fn heuristic_listings(&self) -> Vec<Listing> {
        let custom = self.heuristics.iter().map(|(name, _)| (&**name, ""));
        Derived::ALL.map(Derived::listing).into_iter().chain(custom).map(listing).collect()
    }

    pub fn approach(&self, name: &str) -> Result<Approach<'_>, Error> {
        let custom = self.strategies.iter().find(|strategy| strategy.name() == name);
        let plugin = self.plugins.iter().find(|plugin| plugin.name() == name);
        custom
            .map(|strategy| Approach::Custom(&**strategy))
            .or(plugin.map(|plugin| Approach::Plugin(&**plugin)))
            .or(Method::ALL.into_iter().find(|method| method.name() == name).map(Approach::Search))
            .or((name == AUTO).then_some(Approach::Auto))
            .or((name == ALGEBRA).then_some(Approach::Algebra))
            .ok_or_else(|| {
                Error::unknown(
                    "strategy",
                    name,
                    self.strategy_listings().iter().map(|of| &*of.name),
                )
            })
    }

    pub fn estimate<'a>(
        &'a self,
        name: &str,
        rules: &'a Definition,
    ) -> Result<Estimate<'a>, Error> {
        let custom = self.heuristics.iter().find(|(known, _)| known == name);
        custom
            .map(|(name, heuristic)| Estimate::Custom(name, heuristic))
            .or(rules
                .heuristics
                .iter()
                .find(|heuristic| heuristic.name == name)
                .map(Estimate::Named))
            .or(Derived::ALL
                .into_iter()
                .find(|derived| derived.name() == name)
                .map(Estimate::Derived))
            .ok_or_else(|| {
                let listings = self.heuristic_listings();
                let named = rules.heuristics.iter().map(|heuristic| &*heuristic.name);
                Error::unknown("heuristic", name, listings.iter().map(|of| &*of.name).chain(named))
            })
    }
}
