//! The moves between numbered states, packed for graphs of hundreds of millions.

use super::account::Account;
use crate::search::{NodeId, Stop};

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub to: NodeId,
    /// The index of the move's rule.
    pub rule: usize,
}

/// The edges of one node after another.
pub(super) struct Edges {
    /// Where each node's edges begin, and where the last one's end.
    offsets: Vec<usize>,
    targets: Vec<NodeId>,
    /// Beside `targets`, unless there is only one rule.
    rules: Option<Vec<u32>>,
}

impl Edges {
    pub fn new(rules: usize) -> Self {
        Self { offsets: vec![0], targets: Vec::new(), rules: (rules > 1).then(Vec::new) }
    }

    /// Adds the next node.
    #[inline]
    pub fn push(&mut self, edges: impl Iterator<Item = Edge>) {
        for Edge { to, rule } in edges {
            self.targets.push(to);
            self.rules.iter_mut().for_each(|rules| rules.push(rule as u32));
        }
        self.offsets.push(self.targets.len());
    }

    pub fn nodes(&self) -> usize {
        self.offsets.len() - 1
    }

    #[inline]
    pub fn of(&self, node: NodeId) -> impl ExactSizeIterator<Item = Edge> + '_ {
        (self.offsets[node.index()]..self.offsets[node.index() + 1]).map(|at| Edge {
            to: self.targets[at],
            rule: self.rules.as_ref().map_or(0, |rules| rules[at] as usize),
        })
    }

    /// Every edge turned round.
    pub fn reversed(&self, account: &mut Account<'_>) -> Result<Self, Stop> {
        let len = self.targets.len();
        let mut offsets = account.table(0, self.offsets.len())?;
        let mut targets = account.table(NodeId::FIRST, len)?;
        let mut rules = self.rules.as_ref().map(|_| account.table(0, len)).transpose()?;
        for to in &self.targets {
            offsets[to.index()] += 1;
            account.spend(0, || 0)?;
        }
        // Each offset is now made the end of its node's edges, and filling moves it to their start.
        for at in 1..offsets.len() {
            offsets[at] += offsets[at - 1];
        }
        for from in (0..self.nodes()).map(NodeId::new) {
            for Edge { to, rule } in self.of(from) {
                offsets[to.index()] -= 1;
                let at = offsets[to.index()];
                targets[at] = from;
                rules.iter_mut().for_each(|rules| rules[at] = rule as u32);
            }
            account.spend(self.of(from).len(), || 0)?;
        }
        Ok(Self { offsets, targets, rules })
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.offsets[..])
            + size_of_val(&self.targets[..])
            + self.rules.as_deref().map_or(0, size_of_val)
    }
}
