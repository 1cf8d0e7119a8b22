//! IDA*'s view of a sliding level: each slide is one table entry, which also updates the estimate.

use std::sync::Arc;

use super::automaton::{Automaton, Gate};
use super::databases::Databases;
use super::slides::Slides;
use crate::engine::tables::{Atom, Tables, Value, Var};
use crate::engine::{Field, Words};
use crate::search::{Children, Cost, Tree};

/// An estimate, in slides, that is updated by differences.
pub(crate) trait Gauge: Send + Sync {
    /// What a node carries.
    type Reading: Copy + Send + Sync;
    /// What one piece's slide does.
    type Step: Copy + Default + Send + Sync;

    fn read(&self, tables: &Tables, state: &[Atom]) -> Option<Self::Reading>;
    fn step(&self, tables: &Tables, from: Atom, to: Atom) -> Self::Step;
    fn advance(&self, reading: &Self::Reading, step: &Self::Step) -> Self::Reading;
    fn estimate(reading: &Self::Reading) -> u32;
}

/// The sum of each piece's own distance, by atom.
pub(crate) struct Summed(pub Vec<Option<u32>>);

impl Gauge for Summed {
    type Reading = u32;
    type Step = u32;

    fn read(&self, _: &Tables, state: &[Atom]) -> Option<u32> {
        state.iter().map(|atom| self.0[atom.index()]).sum()
    }

    fn step(&self, _: &Tables, from: Atom, to: Atom) -> u32 {
        self.0[to.index()].unwrap_or(0).wrapping_sub(self.0[from.index()].unwrap_or(0))
    }

    #[inline(always)]
    fn advance(&self, reading: &u32, step: &u32) -> u32 {
        reading.wrapping_add(*step)
    }

    #[inline(always)]
    fn estimate(reading: &u32) -> u32 {
        *reading
    }
}

/// The larger of two sums of up to `PARTS` databases: for the state, and for its reflection.
///
/// The hole's slides past other pieces are free in a database, so only the moved piece's changes.
pub(crate) struct Looked<const PARTS: usize> {
    pub databases: Arc<Databases>,
    /// By atom, its image.
    pub reflection: Vec<Atom>,
}

#[derive(Clone, Copy)]
pub(crate) struct View<const PARTS: usize> {
    /// Without the hole's digit.
    indexes: [u32; PARTS],
    costs: [u8; PARTS],
    sum: u32,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Shift {
    index_change: u32,
    part: u16,
    hole: u16,
}

impl<const PARTS: usize> Looked<PARTS> {
    fn views(&self, atom: Atom) -> [Atom; 2] {
        [atom, self.reflection[atom.index()]]
    }

    fn view(&self, tables: &Tables, state: impl Iterator<Item = Atom>) -> Option<View<PARTS>> {
        let (model, mut hole) = (&tables.model, 0);
        let mut view = View { indexes: [0; PARTS], costs: [0; PARTS], sum: 0 };
        for atom in state {
            let place = model.var(atom).index();
            match self.databases.plan.digit(model.value(atom)) {
                Some((part, weight)) => view.indexes[part] += place as u32 * weight,
                None => hole = place,
            }
        }
        for (part, table) in self.databases.tables.iter().enumerate() {
            view.costs[part] = Some(table[view.indexes[part] as usize + hole])
                .filter(|&cost| cost != super::abstraction::DEAD)?;
            view.sum += u32::from(view.costs[part]);
        }
        Some(view)
    }

    /// Whether the databases follow the hole and every piece, in few enough parts.
    pub fn suit(tables: &Tables, databases: &Databases) -> bool {
        let (model, plan) = (&tables.model, &databases.plan);
        let is_followed =
            |&(_, value): &(Var, Value)| value == Value::Empty || plan.digit(value).is_some();
        plan.parts.len() <= PARTS
            && plan.parts.iter().all(|part| part.anchor == Some(Value::Empty))
            && model.atoms.iter().all(is_followed)
    }
}

impl<const PARTS: usize> Gauge for Looked<PARTS> {
    type Reading = [View<PARTS>; 2];
    type Step = [Shift; 2];

    fn read(&self, tables: &Tables, state: &[Atom]) -> Option<Self::Reading> {
        let view =
            |side: usize| self.view(tables, state.iter().map(|&atom| self.views(atom)[side]));
        Some([view(0)?, view(1)?])
    }

    fn step(&self, tables: &Tables, from: Atom, to: Atom) -> [Shift; 2] {
        let place = |atom| tables.model.var(atom).index() as u32;
        [0, 1].map(|side| {
            let (from, to) = (self.views(from)[side], self.views(to)[side]);
            let (part, weight) =
                self.databases.plan.digit(tables.model.value(from)).unwrap_or_default();
            let index_change = place(to).wrapping_sub(place(from)).wrapping_mul(weight);
            Shift { index_change, part: part as u16, hole: place(from) as u16 }
        })
    }

    #[inline(always)]
    fn advance(&self, reading: &Self::Reading, step: &[Shift; 2]) -> Self::Reading {
        let advance = |view: &View<PARTS>, shift: &Shift| {
            let part = usize::from(shift.part) % PARTS;
            let index = view.indexes[part].wrapping_add(shift.index_change);
            let cost = self.databases.tables[part][index as usize + usize::from(shift.hole)];
            let mut next = *view;
            (next.indexes[part], next.costs[part]) = (index, cost);
            next.sum = view.sum + u32::from(cost) - u32::from(view.costs[part]);
            next
        };
        [advance(&reading[0], &step[0]), advance(&reading[1], &step[1])]
    }

    #[inline(always)]
    fn estimate(reading: &Self::Reading) -> u32 {
        reading[0].sum.max(reading[1].sum)
    }
}

/// A range of exits.
#[derive(Clone, Copy)]
struct Exits(u32, u32);

/// One way for the hole to go.
#[derive(Clone, Copy)]
struct Exit {
    /// The piece's cell, whose code is added to `first_entry`.
    field: Field,
    first_entry: u32,
    onward: Exits,
}

pub(crate) struct SlideTree<S, G: Gauge> {
    gauge: G,
    cost: Cost,
    exits: Vec<Exit>,
    /// What a slide flips in the state, and what it does to the estimate.
    entries: Vec<(S, G::Step)>,
    root: Option<Node<S, G::Reading>>,
}

#[derive(Clone)]
pub(crate) struct Node<S, R> {
    state: S,
    reading: R,
    exits: Exits,
}

impl<S: Words, G: Gauge> SlideTree<S, G> {
    pub fn new(tables: &Tables, slides: &Slides, automaton: &Automaton, gauge: G) -> Self {
        let (model, layout) = (&tables.model, &tables.layout);
        let mut entries = Vec::new();
        let mut add_entries = |hole: usize, to: usize| {
            let (hole, to, first) = (Var::new(hole), Var::new(to), entries.len() as u32);
            entries.extend(model.atoms_of(to).map(|piece| {
                let holes = [hole, to].map(|var| model.find_atom(var, Value::Empty));
                let moved = model.find_atom(hole, model.value(piece)).unwrap_or(piece);
                let flips = layout.pack(holes.into_iter().flatten().chain([piece, moved]));
                (S::from_words(&flips), gauge.step(tables, piece, moved))
            }));
            (to.index(), first)
        };
        let places = slides.neighbours.iter().enumerate();
        let first_entries: Vec<Vec<_>> = places
            .map(|(hole, all)| all.iter().map(|&to| add_entries(hole, to)).collect())
            .collect();
        let mut bounds = vec![0];
        automaton
            .exits
            .iter()
            .for_each(|own| bounds.push(bounds[bounds.len() - 1] + own.len() as u32));
        let exits_of = |gate: Gate| Exits(bounds[gate as usize], bounds[gate as usize + 1]);
        let mut exits = Vec::new();
        for (own, &hole) in automaton.exits.iter().zip(&automaton.holes) {
            // The last child is searched first.
            exits.extend(own.iter().rev().map(|&(to, gate)| {
                Exit {
                    field: layout.field(Var::new(to)),
                    first_entry: first_entries[hole]
                        .iter()
                        .find(|entry| entry.0 == to)
                        .map_or(0, |entry| entry.1),
                    onward: exits_of(gate),
                }
            }));
        }
        let hole =
            model.start.iter().position(|&atom| model.value(atom) == Value::Empty).unwrap_or(0);
        let root = gauge.read(tables, &model.start).map(|reading| Node {
            state: S::from_words(&tables.start()),
            reading,
            exits: exits_of(hole as Gate),
        });
        Self { gauge, cost: slides.cost, exits, entries, root }
    }
}

impl<S: Words, G: Gauge> Tree for SlideTree<S, G> {
    type State = S;
    type Node = Node<S, G::Reading>;
    type Scratch = ();

    /// Deeper than any optimum within reach, so that the check only ends hopeless searches.
    const CHECK_CIRCLES_FROM: usize = 256;

    fn is_admissible(&self) -> bool {
        true
    }

    fn root(&self) -> Option<(Self::Node, Cost)> {
        self.root
            .clone()
            .map(|root| (G::estimate(&root.reading), root))
            .map(|(slides, root)| (root, Cost::from(slides) * self.cost))
    }

    #[inline(always)]
    fn state(node: &Self::Node) -> &S {
        &node.state
    }

    #[inline(always)]
    fn may_be_goal(node: &Self::Node) -> bool {
        G::estimate(&node.reading) == 0
    }

    #[inline(always)]
    fn expand(&self, node: &Self::Node, (): &mut (), children: &mut Children<'_, Self::Node>) {
        for exit in &self.exits[node.exits.0 as usize..node.exits.1 as usize] {
            let (flips, step) =
                &self.entries[exit.first_entry as usize + exit.field.get(node.state.words())];
            let reading = self.gauge.advance(&node.reading, step);
            let total = Cost::from(children.depth() + G::estimate(&reading)) * self.cost;
            children.offer(
                Node { state: node.state.clone().xor(flips), reading, exits: exit.onward },
                total,
            );
        }
    }
}
