//! Searches of bounded effort, on the account of the analysis.

use crate::engine::{Compiled, Puzzle};
use crate::error::Error;
use crate::search::{Effort, Limits, Meter, Stats, Stop};
use crate::solver::{Report, Solver};

/// Every variant is first given a short search, which settles most.
pub(super) const NODES_BY_ROUND: [u64; 3] = [5_000, 50_000, 500_000];
/// What preparing a level is taken to cost, for each of its cells.
const EFFORT_PER_CELL: Effort = 5_000;

/// Goes for a proof.
pub(super) fn prover() -> Solver {
    Solver::new().optimal(true)
}

/// Solves within `limits`, which are a part of what `meter` has left.
pub(super) fn solve(
    solver: Solver,
    puzzle: &Puzzle,
    limits: Limits,
    meter: &mut Meter,
) -> Result<Report, Error> {
    // One thread, so that what fits into the effort is the same on every run.
    let report = solver.limits(limits.threads(1).on_progress(|_| ())).solve(puzzle)?;
    let stats = &mut meter.progress.stats;
    stats.expanded += report.stats.expanded;
    stats.generated += report.stats.generated;
    stats.peak_bytes = stats.peak_bytes.max(meter.held + report.stats.peak_bytes);
    Ok(report)
}

/// What a level, or one much like it, costs to prepare and to search.
#[derive(Clone, Copy)]
pub(super) struct Prices {
    preparation: Effort,
    /// Of generating one state.
    state: Effort,
}

impl Prices {
    pub fn of(compiled: &Compiled) -> Self {
        let grid = &compiled.setting().grid;
        let making = compiled.tables().map_or(20 + grid.area(), |_| 20);
        Self {
            preparation: EFFORT_PER_CELL * grid.cells().len() as Effort,
            state: (making + compiled.words()) as Effort,
        }
    }
}

/// Searches of variants of one level, which share a fixed effort. That is reckoned from node
/// counts, so that runs repeat.
pub(super) struct Variants<'a> {
    meter: &'a mut Meter,
    prices: Prices,
    left: Effort,
    /// The limit of the analysis that ended the last search.
    limit: Option<Stop>,
}

impl<'a> Variants<'a> {
    pub fn new(prices: Prices, effort: Effort, meter: &'a mut Meter) -> Self {
        Self { meter, prices, left: effort, limit: None }
    }

    fn per_node(&self) -> Effort {
        let Stats { expanded, generated, .. } = self.meter.progress.stats;
        self.prices.state * (1 + generated / expanded.max(1))
    }

    pub fn is_spent(&self) -> bool {
        self.prices.preparation + NODES_BY_ROUND[0] * self.per_node() > self.left
    }

    /// Pays for setting a variant up, which may be all that is done with it.
    pub fn glance(&mut self) -> Result<(), Stop> {
        self.left = self.left.saturating_sub(self.prices.preparation / 10);
        self.meter.check(0)
    }

    /// Searches for up to `nodes`. `None` if the rules meet a fault on this variant.
    pub fn solve(
        &mut self,
        solver: Solver,
        variant: &Puzzle,
        nodes: u64,
    ) -> Result<Option<Report>, Error> {
        self.meter.check(0)?;
        self.left = self.left.saturating_sub(self.prices.preparation);
        let nodes = nodes.min(self.left / self.per_node()).max(NODES_BY_ROUND[0].min(nodes));
        let allowed = self.meter.nodes_left();
        let limits = self.meter.remaining().max_nodes(nodes.min(allowed));
        let report = match solve(solver, variant, limits, self.meter) {
            Err(Error::Fault(_)) => return Ok(None),
            report => report?,
        };
        let states = report.stats.expanded + report.stats.generated;
        self.left = self.left.saturating_sub(self.prices.state * states);
        self.limit = report.stop.filter(|stop| match stop {
            Stop::Nodes => allowed <= nodes,
            _ => matches!(stop, Stop::Time | Stop::Memory | Stop::Cancelled),
        });
        Ok(Some(report))
    }

    /// For a search that has settled nothing: fails if that was for a limit of the analysis.
    pub fn check(&mut self) -> Result<(), Stop> {
        self.limit.take().map_or(Ok(()), Err)
    }
}
