//! What a strategy of your own is given, and what it gives back.

use super::{Limits, Meter, Stats, Stop};

/// The answer of a strategy or plugin of your own. Its claims are taken on trust, but a solution
/// is replayed before it is shown.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict<T> {
    /// A solution that is not proven best.
    Solved(T),
    /// A solution that is proven best.
    Optimal(T),
    /// There is no solution. The text gives the proof in plain words.
    Unsolvable(String),
    /// A limit was met, or the strategy gave up.
    Stopped(Stop),
    /// The strategy does not fit this puzzle. The text says why.
    Declined(String),
}

/// The limits on a strategy of your own, and the account of what it spends.
#[derive(Debug)]
pub struct Budget<'a> {
    meter: &'a mut Meter,
}

impl<'a> Budget<'a> {
    pub(crate) fn new(meter: &'a mut Meter) -> Self {
        Self { meter }
    }

    /// Fails once time is up, the work is cancelled, or `bytes_held` are too many.
    pub fn check(&mut self, bytes_held: usize) -> Result<(), Stop> {
        self.meter.check(bytes_held)
    }

    /// Counts one expanded state with its successors, and fails at any limit.
    pub fn expand(&mut self, successors: usize) -> Result<(), Stop> {
        self.meter.spend_node()?;
        self.meter.progress.stats.generated += successors as u64;
        self.check(0)
    }

    /// What is left, for handing to a [`Search`](super::Search).
    pub fn limits(&self) -> Limits {
        self.meter.remaining()
    }

    /// Adds what a [`Search`](super::Search) of your own has spent.
    pub fn spend(&mut self, spent: Stats) {
        let stats = &mut self.meter.progress.stats;
        stats.expanded += spent.expanded;
        stats.generated += spent.generated;
        stats.peak_bytes = stats.peak_bytes.max(spent.peak_bytes);
    }
}
