//! Operators as they are first found, and the model made of those that can ever apply.

use smallvec::SmallVec;

use super::model::{Atom, Body, Carried, Change, Model, Operator, Subject, Value, Var, Variable};
use crate::engine::State;
use crate::hash::Map;
use crate::search::Cost;

#[derive(Clone, Copy, Debug)]
pub(super) struct Edit {
    pub subject: Subject,
    pub from: Value,
    pub to: Value,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Draft {
    pub edits: SmallVec<[Edit; 4]>,
    pub flips: Vec<Subject>,
    pub carry: Option<[Carried; 2]>,
    pub cost: Cost,
    pub rule: usize,
}

impl Draft {
    pub fn require(&mut self, subject: Subject, value: Value) {
        self.edits.push(Edit { subject, from: value, to: value });
    }

    /// The value that a subject will get, if it has been read.
    pub fn outcome(&mut self, subject: Subject) -> Option<&mut Value> {
        self.edits.iter_mut().find(|edit| edit.subject == subject).map(|edit| &mut edit.to)
    }
}

type Fact = (Subject, Value);

/// Finds what could come to hold if nothing that held ever ceased to.
struct Reach {
    numbers: Map<Fact, usize>,
    facts: Vec<Fact>,
    is_reached: Vec<bool>,
    /// By fact, the drafts that need it.
    waiting: Vec<SmallVec<[u32; 4]>>,
    /// By draft, how many of its conditions are not yet reached.
    missing: Vec<usize>,
    /// By draft, the numbers of each edit's two facts, then of each flip's.
    edges: Vec<SmallVec<[[u32; 2]; 4]>>,
}

impl Reach {
    fn new(drafts: &[Draft], starts: &[Fact]) -> Self {
        let mut reach = Self {
            numbers: Map::with_capacity_and_hasher(4 * starts.len(), <_>::default()),
            facts: Vec::new(),
            is_reached: Vec::new(),
            waiting: Vec::new(),
            missing: drafts.iter().map(|draft| draft.edits.len()).collect(),
            edges: Vec::with_capacity(drafts.len()),
        };
        for (index, draft) in drafts.iter().enumerate() {
            let edits = draft.edits.iter().map(|edit| (edit.subject, [edit.from, edit.to]));
            let flips = draft.flips.iter().map(|&mark| (mark, [false, true].map(Value::Flag)));
            let numbered = edits.chain(flips).map(|(of, pair)| pair.map(|v| reach.number((of, v))));
            let edges: SmallVec<[[u32; 2]; 4]> = numbered.collect();
            for [from, _] in &edges[..draft.edits.len()] {
                reach.waiting[*from as usize].push(index as u32);
            }
            reach.edges.push(edges);
        }
        let mut pending: Vec<u32> = starts.iter().map(|&fact| reach.number(fact)).collect();
        let unconditional =
            reach.edges.iter().zip(&reach.missing).filter(|(_, missing)| **missing == 0);
        pending.extend(unconditional.flat_map(|(edges, _)| edges.iter().flatten()));
        reach.spread(pending);
        reach
    }

    fn number(&mut self, fact: Fact) -> u32 {
        *self.numbers.entry(fact).or_insert_with(|| {
            self.facts.push(fact);
            self.is_reached.push(false);
            self.waiting.push(SmallVec::new());
            self.facts.len() - 1
        }) as u32
    }

    fn spread(&mut self, mut pending: Vec<u32>) {
        while let Some(fact) = pending.pop() {
            if std::mem::replace(&mut self.is_reached[fact as usize], true) {
                continue;
            }
            for &draft in &self.waiting[fact as usize] {
                self.missing[draft as usize] -= 1;
                if self.missing[draft as usize] == 0 {
                    pending.extend(self.edges[draft as usize].iter().flatten());
                }
            }
        }
    }
}

/// The model of what can be reached from any of `starts`, the first of which is `background`.
pub(super) fn prune(
    drafts: &[Draft],
    starts: &[Vec<Fact>],
    bodies: Vec<Body>,
    background: State,
) -> Model {
    let reach = Reach::new(drafts, &starts.concat());
    let mut reached: Vec<usize> =
        (0..reach.facts.len()).filter(|&at| reach.is_reached[at]).collect();
    reached.sort_unstable_by_key(|&at| reach.facts[at]);
    let (mut variables, mut atoms) = (Vec::new(), Vec::new());
    let mut atom_of = vec![None; reach.facts.len()];
    let domains = reached.chunk_by(|&a, &b| reach.facts[a].0 == reach.facts[b].0);
    for domain in domains.filter(|domain| domain.len() > 1) {
        let (var, first) = (Var::new(variables.len()), atoms.len());
        variables.push(Variable {
            subject: reach.facts[domain[0]].0,
            atoms: first..first + domain.len(),
        });
        for &fact in domain {
            atom_of[fact] = Some(Atom::new(atoms.len()));
            atoms.push((var, reach.facts[fact].1));
        }
    }
    let operator = |index: usize| {
        let draft = &drafts[index];
        let (edits, flips) = reach.edges[index].split_at(draft.edits.len());
        let change = |&[from, to]: &[u32; 2]| {
            Some(Change { from: atom_of[from as usize]?, to: atom_of[to as usize]? })
        };
        let mut operator = Operator {
            changes: edits.iter().filter_map(change).collect(),
            flips: flips.iter().filter_map(change).map(|flip| atoms[flip.from.index()].0).collect(),
            carry: draft.carry,
            cost: draft.cost,
            rule: draft.rule,
        };
        operator.changes.sort_unstable();
        operator.flips.sort_unstable();
        operator
    };
    let mut operators: Vec<Operator> = (0..drafts.len())
        .filter(|&index| reach.missing[index] == 0)
        .map(operator)
        .filter(|operator| operator.effects().next().is_some() || !operator.flips.is_empty())
        .collect();
    operators.sort_unstable();
    operators.dedup();
    let mut start: Vec<Atom> =
        starts[0].iter().filter_map(|fact| atom_of[reach.numbers[fact]]).collect();
    start.sort_unstable();
    Model { variables, atoms, operators, bodies, start, background }
}
