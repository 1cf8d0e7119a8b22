//! Levels in which one piece walks about between the moves that matter.
//!
//! A walk and the move that ends it are searched as one step. Where walking is free, all the places
//! that the walker can reach are one state.

use std::sync::Arc;

use crate::engine::tables::{Atom, Finder, Model, Operator, Tables, Value};
use crate::engine::{Bits, Field, Space, Stride, Words, follow};
use crate::grid::CellId;
use crate::hash::Set;
use crate::search::{Cost, Problem, Stop, Successors};

/// Larger boards have bitboards too wide to pay.
const MOST_AREA: usize = 64 * 64;

/// The moves that only take the walker to an empty cell.
pub(crate) struct Walks {
    steps: Set<(CellId, CellId)>,
    pub cost: Cost,
    /// Whether walks are free and can be undone.
    pub are_closed_over: bool,
}

fn step(model: &Model, operator: &Operator) -> Option<(CellId, CellId)> {
    let [a, b] = operator.changes[..] else { return None };
    let (left, entered) = if model.value(a.to) == Value::Empty { (a, b) } else { (b, a) };
    let is_step = (model.value(left.to), model.value(entered.from)) == (Value::Empty, Value::Empty)
        && operator.flips.is_empty();
    model.cell(left.from).zip(model.cell(entered.to)).filter(|_| is_step)
}

impl Walks {
    /// `None` unless there is a walker, and the goal does not care where it is.
    pub fn of(tables: &Tables, area: usize) -> Option<Self> {
        let (model, locator) = (&tables.model, tables.layout.locator.as_ref()?);
        let steps = model
            .operators
            .iter()
            .filter_map(|operator| Some((step(model, operator)?, operator.cost)));
        let (steps, costs): (Set<_>, Set<_>) = steps.unzip();
        let mut is_unseen = true;
        tables.goal.tallies(&mut |tally| {
            let vacated = |place: Atom| model.find_atom(model.var(place), Value::Empty);
            let is_seen = |&place: &Atom| {
                vacated(place).is_none_or(|empty| tally.contains(empty) != tally.contains(place))
            };
            is_unseen &= !locator.places.iter().any(is_seen);
        });
        let can_be_vacated = locator
            .places
            .iter()
            .all(|&place| model.find_atom(model.var(place), Value::Empty).is_some());
        let fits = is_unseen
            && can_be_vacated
            && costs.len() == 1
            && tables.objective.is_none()
            && !model.has_chains()
            && area <= MOST_AREA;
        let cost = costs.into_iter().next().filter(|_| fits)?;
        let are_closed_over =
            cost == 0 && steps.iter().all(|&(from, to)| steps.contains(&(to, from)));
        Some(Self { steps, cost, are_closed_over })
    }

    pub fn space<S: Words>(&self, space: &Space<S>, tables: &Tables) -> Arc<dyn Unfold<S>> {
        match space.compiled.setting().grid.area().div_ceil(64) {
            ..=2 => Arc::new(Walker::<S, 2>::new(self, space, tables)),
            3..=6 => Arc::new(Walker::<S, 6>::new(self, space, tables)),
            _ => Arc::new(Walker::<S, 64>::new(self, space, tables)),
        }
    }
}

/// A problem whose paths stand for paths of a level.
pub(crate) trait Unfold<S>: Problem<State = S> {
    /// The level's own states, from its own start.
    fn unfold(&self, path: Vec<S>) -> Vec<S>;
}

impl<S: Words> Unfold<S> for Space<S> {
    fn unfold(&self, path: Vec<S>) -> Vec<S> {
        Space::unfold(self, path)
    }
}

struct Walker<S: Words, const N: usize> {
    space: Space<S>,
    walk_cost: Cost,
    are_closed_over: bool,
    forwards: Stride<N>,
    backwards: Stride<N>,
    locator: Field,
    /// By code of the locator, its cell; and by position, its code.
    cells: Vec<CellId>,
    codes: Vec<usize>,
    obstacles: Finder<CellId>,
    /// By position of the walker, the operators that are no walks, with their costs.
    deeds: Vec<Vec<(S::Patch, Cost)>>,
}

impl<S: Words, const N: usize> Walker<S, N> {
    fn new(walks: &Walks, space: &Space<S>, tables: &Tables) -> Self {
        let (model, layout, grid) = (&tables.model, &tables.layout, &space.compiled.setting().grid);
        let places = layout.locator.iter().flat_map(|locator| &locator.places);
        let cells: Vec<CellId> = places.filter_map(|&place| model.cell(place)).collect();
        let mut codes = vec![0; grid.area()];
        cells.iter().enumerate().for_each(|(code, cell)| codes[cell.index()] = code);
        let mut deeds = vec![Vec::new(); grid.area()];
        for operator in model.operators.iter().filter(|operator| step(model, operator).is_none()) {
            let walker = operator.changes.iter().find(|change| layout.is_located(change.from));
            if let Some(cell) = walker.and_then(|change| model.cell(change.from)) {
                deeds[cell.index()].push((S::patch(&layout.patch(operator)), operator.cost));
            }
        }
        let is_obstacle = |atom| model.value(atom) != Value::Empty && !layout.is_located(atom);
        Self {
            space: space.clone(),
            walk_cost: walks.cost,
            are_closed_over: walks.are_closed_over,
            forwards: Stride::new(grid, walks.steps.iter().copied()),
            backwards: Stride::new(grid, walks.steps.iter().map(|&(from, to)| (to, from))),
            locator: layout
                .locator
                .as_ref()
                .map_or(Field { word: 0, shift: 0, width: 0 }, |locator| locator.field),
            cells,
            codes,
            obstacles: Finder::new(model, layout, |atom| {
                model.cell(atom).filter(|_| is_obstacle(atom))
            }),
            deeds,
        }
    }

    #[inline]
    fn walker(&self, state: &S) -> CellId {
        self.cells[self.locator.get(state.words())]
    }

    #[inline]
    fn placed(&self, mut state: S, cell: CellId) -> S {
        let change = self.locator.get(state.words()) ^ self.codes[cell.index()];
        self.locator.holding(change).flip_in(state.words_mut());
        state
    }

    #[inline]
    fn blocked(&self, state: &S) -> Bits<N> {
        let mut blocked = Bits::NONE;
        self.obstacles.for_each(state.words(), |cell| blocked.set(cell, true));
        blocked
    }

    /// The cells that the walker reaches in no steps, in one, and so on.
    #[inline]
    fn rings(&self, state: &S) -> impl Iterator<Item = Bits<N>> {
        let first = Bits::only(self.walker(state));
        let mut closed = self.blocked(state) | first;
        std::iter::successors(Some(first), move |&ring| {
            let next = self.forwards.from(ring) - closed;
            closed = closed | next;
            (!next.is_empty()).then_some(next)
        })
    }

    /// Visits each walk with the deed that ends it: the state before the deed, that after, the cost.
    #[inline]
    fn for_each_deed(&self, state: &S, mut visit: impl FnMut(&S, S, Cost)) {
        for (ring, steps) in self.rings(state).zip(0..) {
            for cell in ring.cells() {
                let there = self.placed(state.clone(), cell);
                for (patch, cost) in
                    self.deeds[cell.index()].iter().filter(|(patch, _)| there.allows(patch))
                {
                    visit(&there, there.patched(patch), steps * self.walk_cost + cost);
                }
            }
        }
    }

    /// The state that stands for this one.
    #[inline]
    fn key(&self, state: S) -> S {
        if !self.are_closed_over {
            return self.space.canonical(state);
        }
        let settled = |state: S| {
            let blocked = self.blocked(&state);
            let reach = Bits::only(self.walker(&state))
                .closure(|cells| self.forwards.from(cells) - blocked);
            reach.first().map_or_else(|| state.clone(), |first| self.placed(state.clone(), first))
        };
        match self.space.mirror() {
            Some(mirror) => {
                mirror.images(&state).into_iter().map(settled).fold(settled(state), S::lesser)
            }
            None => settled(state),
        }
    }

    /// The states of a shortest walk, after `from` and up to `to`.
    fn walk(&self, from: &S, to: &S) -> Vec<S> {
        let mut here = Bits::only(self.walker(to));
        let nearer: Vec<_> =
            self.rings(from).take_while(|&ring| (ring & here).is_empty()).collect();
        let mut states = Vec::new();
        for ring in nearer.into_iter().rev() {
            let Some(cell) = here.first() else { break };
            states.push(self.placed(from.clone(), cell));
            here = self.backwards.from(Bits::only(cell)) & ring;
        }
        states.reverse();
        states
    }
}

impl<S: Words, const N: usize> Problem for Walker<S, N> {
    type State = S;

    fn start(&self) -> S {
        self.key(self.space.true_start().clone())
    }

    fn successors(&self, state: &S, out: &mut Successors<S>) {
        self.for_each_deed(state, |_, next, cost| out.push(self.key(next), cost));
    }

    fn is_goal(&self, state: &S) -> bool {
        self.space.is_goal(state)
    }

    fn heap_bytes_per_state(&self) -> usize {
        self.space.heap_bytes_per_state()
    }

    fn interruption(&self) -> Option<Stop> {
        self.space.interruption()
    }
}

impl<S: Words, const N: usize> Unfold<S> for Walker<S, N> {
    fn unfold(&self, path: Vec<S>) -> Vec<S> {
        follow(self.space.true_start().clone(), &path[1..], |from, target| {
            let mut ways = Vec::new();
            self.for_each_deed(from, |there, next, cost| ways.push((cost, there.clone(), next)));
            let ways = ways.into_iter().filter(|(_, _, next)| self.key(next.clone()) == *target);
            let (_, there, next) = ways.min_by_key(|(cost, ..)| *cost)?;
            Some(self.walk(from, &there).into_iter().chain([next]))
        })
    }
}
