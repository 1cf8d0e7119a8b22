//! The walks of the one piece that takes part in every move.

use super::Walks;
use super::macro_moves::Walking;
use crate::engine::tables::{Finder, Locator, Operator, Tables, Value};
use crate::engine::{BitField, Bits, Space, Words};
use crate::grid::CellId;
use crate::search::Cost;

/// A cell that the walker can be on, numbered by its code in the locator so that sets are dense.
type Place = CellId;

pub(super) struct Walker<S: Words, const N: usize> {
    space: Space<S>,
    walk_cost: Cost,
    are_closed_over: bool,
    locator: BitField,
    places: Bits<N>,
    /// By place, where one step leads.
    steps: Vec<Bits<N>>,
    obstacles: Finder<Place>,
    /// By place, the operators that are no plain steps, with their costs.
    operators: Vec<Vec<(S::Patch, Cost)>>,
    has_residue: bool,
    has_conditional_steps: bool,
}

impl<S: Words, const N: usize> Walker<S, N> {
    pub fn new(
        walks: &Walks,
        space: &Space<S>,
        tables: &Tables,
        locator: &Locator,
        exact: &[Operator],
    ) -> Self {
        let (model, layout) = (&tables.model, &tables.layout);
        let cells: Vec<CellId> =
            locator.places.iter().filter_map(|&atom| model.cell(atom)).collect();
        let place = |cell: CellId| cells.binary_search(&cell).ok().map(Place::new);
        let (mut places, mut steps) = (Bits::NONE, vec![Bits::NONE; cells.len()]);
        (0..cells.len()).for_each(|at| places.set(Place::new(at), true));
        for (from, to) in walks.steps.iter().filter_map(|&(from, to)| place(from).zip(place(to))) {
            steps[from.index()].set(to, true);
        }
        let mut operators = vec![Vec::new(); cells.len()];
        for operator in exact.iter().filter(|of| !walks.is_plain_step(model, of)) {
            if let Some(walker) =
                operator.changes.iter().find(|change| layout.is_located(change.from))
            {
                operators[layout.code(walker.from).1]
                    .push((S::patch(&layout.patch(operator)), operator.cost));
            }
        }
        let is_obstacle = |atom| model.value(atom) != Value::Empty && !layout.is_located(atom);
        Self {
            space: space.clone(),
            walk_cost: walks.cost,
            are_closed_over: walks.are_closed_over,
            locator: locator.field,
            places,
            steps,
            obstacles: Finder::new(model, layout, |atom| {
                place(model.cell(atom).filter(|_| is_obstacle(atom))?)
            }),
            operators,
            has_residue: tables.residue.is_some(),
            has_conditional_steps: walks.has_conditional_steps,
        }
    }

    #[inline]
    fn walker(&self, state: &S) -> Place {
        Place::new(self.locator.get(state.words()))
    }

    #[inline]
    fn placed(&self, mut state: S, place: Place) -> S {
        let change = self.locator.get(state.words()) ^ place.index();
        self.locator.holding(change).flip_in(state.words_mut());
        state
    }

    /// The places with no obstacle, the walker's own included.
    #[inline]
    fn open(&self, state: &S) -> Bits<N> {
        let mut open = self.places;
        self.obstacles.for_each(state.words(), |place| open.set(place, false));
        open
    }

    /// Visits the end and the cost of each move that is no plain step.
    #[inline]
    fn for_each_other(&self, state: &S, place: Place, mut visit: impl FnMut(S, Cost)) {
        for (patch, cost) in self.operators[place.index()].iter().filter(|of| state.allows(&of.0)) {
            visit(state.patched(patch), *cost);
        }
        if self.has_residue {
            self.space.for_each_ungrounded_move(state, |next, cost, _| visit(next, cost));
        }
    }

    /// Where a move from `state` takes the walker, if it turns out to be a step.
    #[inline]
    fn as_step(&self, state: &S, next: &S, cost: Cost) -> Option<Place> {
        let to = Some(self.walker(next))
            .filter(|_| self.has_conditional_steps && cost == self.walk_cost)?;
        (self.placed(state.clone(), to) == *next).then_some(to)
    }

    /// The state with the walker on the first place that it can reach.
    fn settled(&self, state: S) -> S {
        let (open, mut best) = (self.open(&state), self.walker(&state));
        let mut waiting = Bits::only(best);
        let (mut unseen, first_open) = (open - waiting, open.first());
        // Going to the lowest place first soon finds the lowest of all, if it can be reached.
        while Some(best) != first_open
            && let Some(place) = waiting.take_first()
        {
            let fresh = self.steps[place.index()] & unseen;
            (best, waiting, unseen) = (best.min(place), waiting | fresh, unseen - fresh);
        }
        self.placed(state, best)
    }
}

impl<S: Words, const N: usize> Walking<S> for Walker<S, N> {
    fn space(&self) -> &Space<S> {
        &self.space
    }

    #[inline]
    fn for_each_move(&self, state: &S, mut visit: impl FnMut(&S, S, Cost)) {
        let (mut ring, mut unseen, mut walked) =
            (Bits::only(self.walker(state)), self.open(state), 0);
        while !ring.is_empty() {
            unseen = unseen - ring;
            let mut onward = Bits::NONE;
            while let Some(place) = ring.take_first() {
                onward = onward | self.steps[place.index()];
                let there = self.placed(state.clone(), place);
                self.for_each_other(&there, place, |next, cost| {
                    match self.as_step(&there, &next, cost) {
                        Some(to) => onward.set(to, true),
                        None => visit(&there, next, walked + cost),
                    }
                });
            }
            (ring, walked) = (onward & unseen, walked + self.walk_cost);
        }
    }

    #[inline]
    fn key(&self, state: S) -> S {
        match self.space.mirror() {
            _ if !self.are_closed_over => self.space.canonical(state),
            None => self.settled(state),
            Some(mirror) => {
                // Only the images that are least without their walker can be least with it.
                let mut images = mirror.images(&state);
                images.push(state);
                let bare = |image: &S| self.placed(image.clone(), Place::new(0));
                let least = images.iter().map(bare).reduce(S::lesser);
                let rivals = images.iter().filter(|image| Some(bare(image)) == least);
                rivals
                    .map(|image| self.settled(image.clone()))
                    .reduce(S::lesser)
                    .unwrap_or_else(|| images[0].clone())
            }
        }
    }

    fn walk(&self, from: &S, to: &S) -> Vec<S> {
        let (first, mut unseen, mut done) = (self.walker(from), self.open(from), 0);
        let (mut reached, mut earlier) = (vec![first], vec![None; self.steps.len()]);
        unseen.set(first, false);
        while let Some(&place) = reached.get(done).filter(|&&place| place != self.walker(to)) {
            let (mut onward, there) = (self.steps[place.index()], self.placed(from.clone(), place));
            self.for_each_other(&there, place, |next, cost| {
                self.as_step(&there, &next, cost).into_iter().for_each(|to| onward.set(to, true));
            });
            (onward, unseen, done) = (onward & unseen, unseen - onward, done + 1);
            while let Some(next) = onward.take_first() {
                earlier[next.index()] = Some(place);
                reached.push(next);
            }
        }
        let way = std::iter::successors(Some(self.walker(to)), |place| earlier[place.index()]);
        let way = way.take_while(|&place| place != first);
        let mut states: Vec<S> = way.map(|place| self.placed(from.clone(), place)).collect();
        states.reverse();
        states
    }
}
