//! Beam search: breadth-first, keeping only the most promising states of each layer.

mod candidates;

use std::collections::VecDeque;

use crate::search::run::{Algorithm, Ledger, Phase};
use crate::search::storage::{Arrival, Paths, priced};
use crate::search::{
    Aim, Batch, Cost, NodeId, Run, SharedHeuristic, SharedProblem, State, Successors,
};
use candidates::{Candidate, Candidates};

/// What is being done towards the next layer.
#[derive(Clone, Copy)]
enum Stage {
    Expanding,
    Grouping,
    Choosing,
}

struct Beam<'a, S> {
    heuristic: SharedHeuristic<'a, S>,
    width: usize,
    /// The states kept in any layer of this round.
    kept: Paths<S>,
    /// What is left to expand of the present layer, best first.
    layer: VecDeque<NodeId>,
    candidates: Candidates<S>,
    stage: Stage,
    has_dropped_any: bool,
    /// Whether states are ranked by what their own moves could gain, as well as by their value.
    looks_ahead: bool,
    /// The lowest estimate and tie-break of this round, and the layers since it was reached.
    closest: ((Cost, u64), usize),
    successors: Successors<S>,
    prospects: Successors<S>,
    batch: Batch<S>,
}

/// Looking ahead multiplies the work by the number of moves, so it is left out where they are many.
const MOST_MOVES_TO_LOOK_AHEAD: usize = 100;
/// An anytime beam that has come no closer for this many layers does better to start again wider.
const MOST_IDLE_LAYERS: usize = 500;
const FARTHEST: ((Cost, u64), usize) = ((Cost::MAX, u64::MAX), 0);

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
            layer: VecDeque::new(),
            candidates: Candidates::new(),
            stage: Stage::Expanding,
            has_dropped_any: false,
            looks_ahead: false,
            closest: FARTHEST,
            successors: Successors::default(),
            prospects: Successors::default(),
            batch: Batch::default(),
        };
        Self::new(problem, beam)
    }
}

/// Whether reaching a state again at `cost` gains nothing.
fn is_no_better<S>(ledger: &Ledger<'_, S>, cost: Cost, known: Cost) -> bool {
    known <= cost || ledger.aim != Aim::Cheapest
}

impl<S: State> Beam<'_, S> {
    /// Says whether the state is what the search was after.
    fn offer(
        &mut self,
        ledger: &mut Ledger<'_, S>,
        (state, cost, estimate): (S, Cost, Cost),
        parent: Option<NodeId>,
    ) -> bool {
        let is_objective = ledger.aim != Aim::Cheapest;
        // An earlier move of the same parent may have led here too.
        if self.candidates.cost_of(&state).is_some_and(|known| is_no_better(ledger, cost, known)) {
            return false;
        }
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
            if is_objective { (states, cost) } else { priced(problem, states) }
        });
        if !is_sought {
            let promise = match ledger.aim {
                Aim::Cheapest => i64::try_from(total).unwrap_or(i64::MAX),
                _ => self.prospect(ledger, &state, parent.is_none()),
            };
            let tie_break = self.heuristic.tie_break(&state);
            if (estimate, tie_break) < self.closest.0 {
                self.closest = ((estimate, tie_break), 0);
            }
            self.candidates.offer(state, Candidate { parent, cost, promise, tie_break });
        }
        is_sought
    }

    /// A state's rank under the objective, as if every move from it that gains were made.
    /// That way a state is not marked down for putting off a gain while it grows.
    fn prospect(&mut self, ledger: &mut Ledger<'_, S>, state: &S, is_start: bool) -> i64 {
        let rank = ledger.rank(state);
        if !is_start && !self.looks_ahead {
            return rank;
        }
        ledger.problem.successors(state, &mut self.prospects);
        ledger.generated += self.prospects.0.len() as u64;
        self.looks_ahead |= self.prospects.0.len() <= MOST_MOVES_TO_LOOK_AHEAD;
        let gains =
            self.prospects.drain().map(|(next, _)| rank.saturating_sub(ledger.rank(&next)).max(0));
        gains.fold(rank, i64::saturating_sub)
    }

    /// Begins the next layer or, if there is none, ends the round.
    fn turn_layer(&mut self, ledger: &Ledger<'_, S>) -> Phase {
        self.closest.1 += 1;
        let is_wandering =
            ledger.aim == Aim::Cheapest && self.closest.1 > MOST_IDLE_LAYERS.max(self.width);
        if is_wandering && ledger.anytime && self.has_dropped_any {
            self.candidates = Candidates::new();
        }
        self.has_dropped_any |= self.candidates.len() > self.width;
        if self.candidates.len() > 0 {
            self.stage = Stage::Grouping;
        } else {
            if !std::mem::take(&mut self.has_dropped_any) {
                return Phase::Exhausted;
            } else if !ledger.anytime {
                return Phase::Spent;
            }
            (self.kept, self.width) = (Paths::new(), self.width.saturating_mul(2));
            self.closest = FARTHEST;
        }
        Phase::Running
    }

    /// Says whether a successor is what the search was after.
    fn expand(&mut self, ledger: &mut Ledger<'_, S>, id: NodeId) -> bool {
        let (mut batch, parent) = (std::mem::take(&mut self.batch), self.kept.state(id));
        ledger.expand(parent, &mut self.successors);
        let (so_far, mut has_found) = (self.kept.cost(id), false);
        let is_new = |(state, cost): &(S, Cost)| {
            let is_known = |known| is_no_better(ledger, *cost, known);
            !self.candidates.cost_of(state).is_some_and(is_known)
                && !self.kept.store.find(state).is_some_and(|id| is_known(self.kept.cost(id)))
        };
        let reached =
            self.successors.drain().map(|(next, step)| (next, so_far.saturating_add(step)));
        batch.fill(&*self.heuristic, parent, reached.filter(is_new));
        for successor in batch.drain() {
            has_found |= self.offer(ledger, successor, Some(id));
        }
        self.batch = batch;
        has_found
    }

    /// Moves one chosen candidate into the next layer, or finds that layer complete.
    fn keep_one(&mut self) {
        if let Some((state, candidate)) = self.candidates.choose() {
            let (id, arrival) = self.kept.reach(state, candidate.parent, candidate.cost);
            self.layer.extend((arrival != Arrival::NoBetter).then_some(id));
        } else {
            self.candidates.clear();
            self.stage = Stage::Expanding;
        }
    }

    fn step(&mut self, ledger: &mut Ledger<'_, S>) -> Phase {
        match self.stage {
            Stage::Expanding => match self.layer.pop_front() {
                Some(id) if self.expand(ledger, id) => return Phase::Found,
                Some(_) => {}
                None if self.kept.store.len() == 0
                    && let start = ledger.problem.start()
                    && let Some(estimate) = self.heuristic.estimate(&start)
                    && self.offer(ledger, (start, 0, estimate), None) =>
                {
                    return Phase::Found;
                }
                None => return self.turn_layer(ledger),
            },
            Stage::Grouping => {
                if self.candidates.group_some() {
                    self.candidates.allot(self.width);
                    self.stage = Stage::Choosing;
                }
            }
            Stage::Choosing => self.keep_one(),
        }
        Phase::Running
    }
}

impl<S: State> Algorithm<S> for Beam<'_, S> {
    fn advance(&mut self, ledger: &mut Ledger<'_, S>, nodes: u64) -> Phase {
        let mut phases = (0..nodes).map(|_| self.step(ledger));
        phases.find(|&phase| phase != Phase::Running).unwrap_or(Phase::Running)
    }

    fn bytes(&self, state_bytes: usize) -> usize {
        self.kept.bytes(state_bytes)
            + self.candidates.bytes(state_bytes)
            + self.layer.capacity() * size_of::<NodeId>()
    }
}
