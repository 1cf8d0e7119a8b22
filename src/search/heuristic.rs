//! Estimates of the cost left.

use super::Cost;

/// An estimate of the cost from a state to a goal. Any closure `|state| cost` is one.
pub trait Heuristic<S>: Send + Sync {
    /// The estimate, or `None` as a promise that no goal can be reached from here.
    fn estimate(&self, state: &S) -> Option<Cost>;

    /// A promise never to overestimate. Without it, no result that rests on the estimate is optimal.
    fn is_admissible(&self) -> bool {
        false
    }

    /// How a beam chooses among states with equal estimates: lower first.
    fn tie_break(&self, _state: &S) -> u64 {
        0
    }
}

impl<S, F: Fn(&S) -> Cost + Send + Sync> Heuristic<S> for F {
    fn estimate(&self, state: &S) -> Option<Cost> {
        Some(self(state))
    }
}

/// The estimate 0 everywhere.
#[derive(Clone, Copy, Debug, Default)]
pub struct Blind;

impl<S> Heuristic<S> for Blind {
    fn estimate(&self, _: &S) -> Option<Cost> {
        Some(0)
    }

    fn is_admissible(&self) -> bool {
        true
    }
}

/// Your promise that the heuristic inside never overestimates.
#[derive(Clone, Copy, Debug)]
pub struct Admissible<H>(pub H);

impl<S, H: Heuristic<S>> Heuristic<S> for Admissible<H> {
    fn estimate(&self, state: &S) -> Option<Cost> {
        self.0.estimate(state)
    }

    fn is_admissible(&self) -> bool {
        true
    }

    fn tie_break(&self, state: &S) -> u64 {
        self.0.tie_break(state)
    }
}
