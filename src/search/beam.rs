//! Beam search: breadth-first, keeping only the most promising states of each layer.

use super::paths::{Arrival, Paths};
use super::run::{Algorithm, Ledger, Phase};
use super::{Aim, Cost, NodeId, Run, SharedHeuristic, SharedProblem, State, Successors};
use crate::hash::{Map, hash_of};

#[derive(Clone, Copy)]
struct Candidate {
    parent: Option<NodeId>,
    cost: Cost,
    /// Cost plus estimate; or with an objective, its rank. Lower is better.
    promise: i64,
    tie_break: u64,
}

struct Beam<'a, S> {
    heuristic: SharedHeuristic<'a, S>,
    width: usize,
    /// The states kept in any layer of this round.
    kept: Paths<S>,
    /// What is left to expand of the present layer, best last.
    layer: Vec<NodeId>,
    candidates: Map<S, Candidate>,
    has_dropped_any: bool,
    successors: Successors<S>,
}

impl<'a, S: State + 'a> Run<'a, S> {
    pub fn beam(
        problem: SharedProblem<'a, S>,
        heuristic: SharedHeuristic<'a, S>,
        width: usize,
    ) -> Self {
        let beam = Beam {
            heuristic,
            width: width.max(1),
            kept: Paths::new(),
            layer: Vec::new(),
            candidates: Map::default(),
            has_dropped_any: false,
            successors: Successors::default(),
        };
        Self::new(problem, beam)
    }
}

impl<S: State> Beam<'_, S> {
    /// Says whether the state is what the search was after.
    fn offer(
        &mut self,
        ledger: &mut Ledger<'_, S>,
        state: S,
        parent: Option<NodeId>,
        cost: Cost,
    ) -> bool {
        let is_objective = ledger.aim != Aim::Cheapest;
        let is_no_better = |known: Cost| known <= cost || is_objective;
        if self.candidates.get(&state).is_some_and(|known| is_no_better(known.cost))
            || self.kept.store.find(&state).is_some_and(|id| is_no_better(self.kept.cost(id)))
        {
            return false;
        }
        let Some(estimate) = self.heuristic.estimate(&state) else { return false };
        let total = cost.saturating_add(estimate);
        let least_total = if self.heuristic.is_admissible() { total } else { cost };
        if parent.is_none() {
            ledger.raise_bound(least_total);
        }
        if !ledger.may_improve(least_total) {
            return false;
        }
        let is_sought = ledger.visit(&state, |problem| {
            let mut states = parent.map_or_else(Vec::new, |parent| self.kept.path(parent));
            states.push(state.clone());
            // Under an objective no state is reached twice, and better ones turn up too often to price.
            if is_objective { (states, cost) } else { super::paths::priced(problem, states) }
        });
        if !is_sought {
            let promise = match ledger.aim {
                Aim::Cheapest => i64::try_from(total).unwrap_or(i64::MAX),
                _ => ledger.rank(&state),
            };
            let tie_break = self.heuristic.tie_break(&state);
            self.candidates.insert(state, Candidate { parent, cost, promise, tie_break });
        }
        is_sought
    }

    /// Makes the best candidates the next layer.
    ///
    /// Half of the room goes to the best promise, half of the rest to the next, and so on, so
    /// that states which have paid for a needed detour are not crowded out by those yet to pay.
    fn select(&mut self) {
        let mut ranked: Vec<_> =
            self.candidates.drain().map(|(s, c)| (hash_of(&s), s, c)).collect();
        // The hash scatters the choice among equals, which keeps the beam varied.
        ranked.sort_unstable_by_key(|(hash, _, c)| (c.promise, c.tie_break, *hash));
        self.has_dropped_any |= ranked.len() > self.width;
        let mut is_chosen = vec![false; ranked.len()];
        let (mut room, mut first) = (self.width, 0);
        for equals in ranked.chunk_by(|a, b| a.2.promise == b.2.promise) {
            let taken = equals.len().min(room.div_ceil(2));
            is_chosen[first..first + taken].fill(true);
            (room, first) = (room - taken, first + equals.len());
        }
        is_chosen.iter_mut().filter(|chosen| !**chosen).take(room).for_each(|spare| *spare = true);
        for ((_, state, candidate), _) in ranked.into_iter().zip(is_chosen).filter(|pair| pair.1) {
            let (id, arrival) = self.kept.reach(state, candidate.parent, candidate.cost);
            if arrival != Arrival::NoBetter {
                self.layer.push(id);
            }
        }
        self.layer.reverse();
    }
}

impl<S: State> Algorithm<S> for Beam<'_, S> {
    fn advance(&mut self, ledger: &mut Ledger<'_, S>, nodes: u64) -> Phase {
        for _ in 0..nodes {
            let is_new_round = self.kept.store.len() == 0;
            if is_new_round && self.offer(ledger, ledger.problem.start(), None, 0) {
                return Phase::Found;
            }
            if self.layer.is_empty() {
                self.select();
            }
            let Some(id) = self.layer.pop() else {
                if !std::mem::take(&mut self.has_dropped_any) {
                    return Phase::Exhausted;
                } else if !ledger.anytime {
                    return Phase::Spent;
                }
                (self.kept, self.width) = (Paths::new(), self.width.saturating_mul(2));
                continue;
            };
            let mut successors = std::mem::take(&mut self.successors);
            ledger.expand(self.kept.state(id), &mut successors);
            let (cost, mut has_found) = (self.kept.cost(id), false);
            for (next, step) in successors.drain() {
                has_found |= self.offer(ledger, next, Some(id), cost.saturating_add(step));
            }
            self.successors = successors;
            if has_found {
                return Phase::Found;
            }
        }
        Phase::Running
    }

    fn bytes(&self, state_bytes: usize) -> usize {
        // Selecting copies the candidates, and their table may be about to double.
        let candidate_bytes = state_bytes + size_of::<Candidate>() + size_of::<u64>();
        self.kept.bytes(state_bytes)
            + self.candidates.allocation_size() * 2
            + self.candidates.len() * candidate_bytes
    }
}
