//! Gates that fold constants and are shared, and the clauses that they come to (Tseitin's encoding).
//!
//! A gate costs nothing until a clause mentions it, and what is required outright needs no gate.
//! What a clause of one literal has settled is a constant from then on.

use std::num::NonZeroU32;
use std::ops::{Not, Range};

use smallvec::{SmallVec, smallvec};

use crate::hash::{Map, Set};
use crate::search::{Stop, Watch};

/// A node of the circuit, or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Lit(u32);

impl Lit {
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    fn node(self) -> usize {
        (self.0 / 2) as usize
    }

    fn is_negated(self) -> bool {
        self.0 % 2 == 1
    }
}

impl Not for Lit {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

impl From<bool> for Lit {
    fn from(holds: bool) -> Self {
        if holds { Self::TRUE } else { Self::FALSE }
    }
}

pub(crate) type Lits = SmallVec<[Lit; 4]>;

enum Node {
    /// Exactly one of these nodes holds, if there are several.
    Input(Range<u32>),
    And(Lits),
}

/// Clauses as DIMACS has them: variables count from 1, and a 0 ends each clause.
#[derive(Default)]
pub(crate) struct Cnf {
    pub variables: u32,
    pub clauses: usize,
    /// Those that a solver has not yet taken.
    pub literals: Vec<i32>,
}

struct Wire {
    node: Node,
    variable: Option<NonZeroU32>,
    /// What a clause of one literal has said of it.
    value: Option<bool>,
}

pub(crate) struct Circuit {
    nodes: Vec<Wire>,
    gates: Map<Lits, Lit>,
    /// What is required holds only where this does.
    pub guard: Lit,
    pub cnf: Cnf,
    /// Heeded only while a constraint is being added.
    pub watch: Option<Watch>,
    /// Once a limit is met nothing more is built, and the circuit is of no use.
    pub stop: Option<Stop>,
    work: u32,
}

impl Circuit {
    pub fn new() -> Self {
        let nodes = vec![Wire { node: Node::And(Lits::new()), variable: None, value: Some(true) }];
        Self {
            nodes,
            gates: Map::default(),
            guard: Lit::TRUE,
            cnf: Cnf::default(),
            watch: None,
            stop: None,
            work: 0,
        }
    }

    pub fn bytes(&self) -> usize {
        const PER_GATE: usize = 96;
        size_of_val(&self.nodes[..])
            + self.gates.len() * PER_GATE
            + size_of_val(&self.cnf.literals[..])
    }

    /// Counts a little work, and says whether a limit has been met.
    fn is_stopped(&mut self) -> bool {
        const BETWEEN_CHECKS: u32 = 1 << 11;
        self.work = self.work.wrapping_add(1);
        if self.work.is_multiple_of(BETWEEN_CHECKS) && self.stop.is_none() {
            self.stop = self.watch.as_ref().and_then(|watch| watch.check(self.bytes()).err());
        }
        self.stop.is_some()
    }

    fn add(&mut self, node: Node) -> Lit {
        self.nodes.push(Wire { node, variable: None, value: None });
        Lit(2 * (self.nodes.len() as u32 - 1))
    }

    pub fn input(&mut self) -> Lit {
        let input = self.add(Node::Input(0..0));
        self.variable(input);
        input
    }

    /// So many literals, of which exactly one holds.
    pub fn one_of(&mut self, count: usize) -> Vec<Lit> {
        match count {
            1 => vec![Lit::TRUE],
            2 => {
                let second = self.input();
                vec![!second, second]
            }
            _ => {
                // They become a group only now, or the gates that make it one would fold away.
                let lits: Vec<_> = (0..count).map(|_| self.input()).collect();
                self.clause(lits.iter().copied());
                self.at_most_one(&lits);
                let group = lits[0].node() as u32..(lits[0].node() + count) as u32;
                lits.iter()
                    .for_each(|lit| self.nodes[lit.node()].node = Node::Input(group.clone()));
                lits
            }
        }
    }

    /// A constant, if a clause has said which.
    fn settled(&self, lit: Lit) -> Lit {
        self.nodes[lit.node()].value.map_or(lit, |value| (value != lit.is_negated()).into())
    }

    pub fn and(&mut self, lits: impl IntoIterator<Item = Lit>) -> Lit {
        if self.is_stopped() {
            return Lit::FALSE;
        }
        let mut all: Lits =
            lits.into_iter().map(|lit| self.settled(lit)).filter(|&lit| lit != Lit::TRUE).collect();
        all.sort_unstable();
        all.dedup();
        if all.first() == Some(&Lit::FALSE) || all.windows(2).any(|pair| pair[0] == !pair[1]) {
            return Lit::FALSE;
        }
        let Some(all) = self.by_groups(&all) else { return Lit::FALSE };
        match all[..] {
            [] => Lit::TRUE,
            [only] => only,
            _ if let Some(&known) = self.gates.get(&all) => known,
            _ => {
                let gate = self.add(Node::And(all.clone()));
                self.gates.insert(all, gate);
                gate
            }
        }
    }

    /// Sorted literals, less those that one of their group implies. `None` if they cannot all hold.
    fn by_groups(&self, lits: &[Lit]) -> Option<Lits> {
        let group = |lit: Lit| match &self.nodes[lit.node()].node {
            Node::Input(group) => group.clone(),
            Node::And(_) => 0..0,
        };
        let mut kept = Lits::new();
        for alike in lits.chunk_by(|&a, b| group(a).contains(&(b.node() as u32))) {
            let mut holding = alike.iter().filter(|lit| !lit.is_negated());
            match (holding.next(), holding.next()) {
                (Some(&only), None) => kept.push(only),
                (None, _) if alike.len() != group(alike[0]).len() => kept.extend_from_slice(alike),
                _ => return None,
            }
        }
        Some(kept)
    }

    pub fn or(&mut self, lits: impl IntoIterator<Item = Lit>) -> Lit {
        !self.and(lits.into_iter().map(Lit::not))
    }

    pub fn xor(&mut self, a: Lit, b: Lit) -> Lit {
        let ways = [self.and([a, !b]), self.and([!a, b])];
        self.or(ways)
    }

    /// The literal as DIMACS has it, once it has a variable.
    pub fn number(&self, lit: Lit) -> Option<i32> {
        let variable = self.nodes[lit.node()].variable?.get() as i32;
        Some(if lit.is_negated() { -variable } else { variable })
    }

    /// Gives a variable to a node, and to all that it depends on, with the clauses of each gate.
    pub fn variable(&mut self, lit: Lit) -> i32 {
        let mut pending = Lits::new();
        let number = self.name(lit, &mut pending);
        while let Some(gate) = pending.pop().filter(|_| !self.is_stopped()) {
            let Node::And(inputs) = &self.nodes[gate.node()].node else { continue };
            let (inputs, own) = (inputs.clone(), self.name(gate, &mut pending));
            let mut converse: SmallVec<[i32; 8]> = smallvec![own];
            for input in inputs {
                let input = self.name(input, &mut pending);
                self.emit(&[-own, input]);
                converse.push(-input);
            }
            self.emit(&converse);
        }
        number
    }

    fn name(&mut self, lit: Lit, pending: &mut Lits) -> i32 {
        self.number(lit).unwrap_or_else(|| {
            self.cnf.variables += 1;
            self.nodes[lit.node()].variable = NonZeroU32::new(self.cnf.variables);
            pending.push(Lit(lit.0 & !1));
            self.name(lit, pending)
        })
    }

    fn emit(&mut self, clause: &[i32]) {
        self.cnf.literals.extend_from_slice(clause);
        self.cnf.literals.push(0);
        self.cnf.clauses += 1;
    }

    /// Requires one of these, or that the guard fail.
    pub fn clause(&mut self, lits: impl IntoIterator<Item = Lit>) {
        let mut open = SmallVec::<[Lit; 16]>::new();
        for lit in lits.into_iter().chain([!self.guard]) {
            match self.settled(lit) {
                Lit::TRUE => return,
                Lit::FALSE => {}
                lit => open.push(lit),
            }
        }
        let numbers = self.variables(&open);
        self.emit(&numbers);
        if let [only] = open[..] {
            self.nodes[only.node()].value = Some(!only.is_negated());
        }
    }

    fn variables(&mut self, lits: &[Lit]) -> SmallVec<[i32; 16]> {
        lits.iter().map(|&lit| self.number(lit).unwrap_or_else(|| self.variable(lit))).collect()
    }

    fn inputs(&self, lit: Lit) -> Option<&Lits> {
        match &self.nodes[lit.node()].node {
            Node::And(inputs) if !inputs.is_empty() => Some(inputs),
            _ => None,
        }
    }

    /// The literals that must all hold for this one to, with every `and` among them taken apart.
    fn conjuncts(&self, lit: Lit) -> Vec<Lit> {
        let (mut pending, mut seen, mut all) = (vec![lit], Set::default(), Vec::new());
        while let Some(lit) = pending.pop() {
            match self.inputs(lit).filter(|_| !lit.is_negated()) {
                Some(inputs) => {
                    pending.extend(inputs.iter().rev().filter(|&&input| seen.insert(input)))
                }
                None => all.push(lit),
            }
        }
        all
    }

    /// Requires a literal, in as few gates as its shape allows.
    pub fn require(&mut self, lit: Lit) {
        for conjunct in self.conjuncts(lit) {
            if self.is_stopped() {
                return;
            }
            let options: Vec<_> = self.conjuncts(!conjunct).into_iter().map(Lit::not).collect();
            self.add_supports(&options);
            self.clause(options);
        }
    }

    /// Where one of many conjunctions must hold, and most of them have some literal: to deny that
    /// is to choose among the few others. In a tiling, a cell of a tile lies in one of its places.
    fn add_supports(&mut self, options: &[Lit]) {
        const FEWEST_OPTIONS: usize = 8;
        if options.len() < FEWEST_OPTIONS {
            return;
        }
        let parts = |&option: &Lit| {
            let mut parts = self.conjuncts(option);
            parts.sort_unstable();
            parts
        };
        let parts: Vec<_> = options.iter().map(parts).collect();
        let mut all = parts.concat();
        all.sort_unstable();
        for shared in all.chunk_by(|a, b| a == b).filter(|uses| 2 * uses.len() > options.len()) {
            let others =
                options.iter().zip(&parts).filter(|of| of.1.binary_search(&shared[0]).is_err());
            self.clause(others.map(|(&option, _)| option).chain([shared[0]]));
        }
    }

    pub fn at_most_one(&mut self, lits: &[Lit]) {
        const MOST_FOR_PAIRS: usize = 16;
        let lits = lits.iter().map(|&lit| self.settled(lit)).filter(|&lit| lit != Lit::FALSE);
        let lits: SmallVec<[Lit; MOST_FOR_PAIRS]> = lits.collect();
        if let Some(sure) = lits.iter().position(|&lit| lit == Lit::TRUE) {
            let others = lits.iter().enumerate().filter(|&(at, _)| at != sure);
            others.for_each(|(_, &lit)| self.clause([!lit]));
        } else if lits.len() <= MOST_FOR_PAIRS {
            let guard = (self.guard != Lit::TRUE).then(|| self.variable(!self.guard));
            let numbers = self.variables(&lits);
            for (at, &number) in numbers.iter().enumerate() {
                for &earlier in &numbers[..at] {
                    self.cnf.literals.extend(guard);
                    self.emit(&[-earlier, -number]);
                }
            }
        } else {
            // The commander encoding: one in each bunch, and one bunch.
            const BUNCH: usize = 6;
            lits.chunks(BUNCH).for_each(|bunch| self.at_most_one(bunch));
            let commanders: Vec<_> =
                lits.chunks(BUNCH).map(|of| self.or(of.iter().copied())).collect();
            self.at_most_one(&commanders);
        }
    }
}
