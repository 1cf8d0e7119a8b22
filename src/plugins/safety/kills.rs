//! Which white components can be killed, and a legal order of play that kills them.
//!
//! Black can fill an empty component to its last cell only with a capture beside it. So a white
//! component with two unsafe neighbours lives until a kill beside one of them makes that one safe.
//! It stays safe, because no stone is ever placed where a captured one stood.

use std::collections::VecDeque;

use petgraph::graph::NodeIndex;

use super::components::{Graph, contacts, whites};
use crate::grid::Cell;
use crate::hash::Set;

/// The capture of one white component. Numbers are positions in
/// [`SafetyTrace::components`](super::SafetyTrace::components).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Kill {
    /// The white component.
    pub component: usize,
    /// Where Black plays, in order. Empty if the stones of earlier kills have done the work.
    pub placements: Vec<Cell>,
    /// The empty components that were unsafe for another white one, and are now safe for all.
    pub made_safe: Vec<usize>,
}

pub(super) fn kills(graph: &Graph) -> Vec<Kill> {
    // Void cells or fences can shut a component off from every empty cell.
    let (shut_in, open): (Vec<_>, Vec<_>) =
        whites(graph).partition(|&white| graph.neighbors(white).next().is_none());
    let mut kills = Siege::new(graph, &open).run();
    // Any legal placement removes those. If none kills, one is legal only beside an empty cell.
    let mut opening = None;
    if kills.is_empty() {
        let mut empties = graph.node_weights().filter(|component| !component.is_white());
        let Some(roomy) = empties.find(|empty| empty.cells().len() > 1) else { return kills };
        opening = Some(roomy.cells()[0]);
    }
    kills.extend(shut_in.into_iter().map(|white| Kill {
        component: white.index(),
        placements: Vec::from_iter(opening.take()),
        made_safe: Vec::new(),
    }));
    kills
}

struct Siege<'a> {
    graph: &'a Graph,
    /// By node: how many neighbours of a white component are still unsafe for it.
    unsafe_neighbours: Vec<usize>,
    /// By node: whether an empty component touches a killed one.
    is_safe_for_all: Vec<bool>,
    killable: VecDeque<NodeIndex>,
    black: Set<Cell>,
}

impl<'a> Siege<'a> {
    fn new(graph: &'a Graph, whites: &[NodeIndex]) -> Self {
        let count = |node| graph.edges(node).filter(|edge| edge.weight().is_unsafe).count();
        Self {
            graph,
            unsafe_neighbours: graph.node_indices().map(count).collect(),
            is_safe_for_all: vec![false; graph.node_count()],
            killable: whites.iter().copied().filter(|&white| count(white) <= 1).collect(),
            black: Set::default(),
        }
    }

    fn run(mut self) -> Vec<Kill> {
        std::iter::from_fn(|| self.killable.pop_front().map(|white| self.kill(white))).collect()
    }

    fn kill(&mut self, white: NodeIndex) -> Kill {
        let mut around = contacts(self.graph, white);
        // The neighbour that is unsafe now goes last, so that its final stone is the capture.
        around.sort_by_key(|(empty, at)| at.is_unsafe && !self.is_safe_for_all[empty.index()]);
        let liberties = around.iter().flat_map(|(_, contact)| &contact.liberties).copied();
        let placements = liberties.filter(|&cell| self.black.insert(cell)).collect();
        let empties = around.iter().map(|&(empty, _)| empty);
        let mut made_safe: Vec<_> =
            empties.filter(|&empty| self.make_safe(empty, white)).map(NodeIndex::index).collect();
        made_safe.sort_unstable();
        Kill { component: white.index(), placements, made_safe }
    }

    /// Notes a kill beside an empty component, and says whether that helps with any other.
    fn make_safe(&mut self, empty: NodeIndex, killed: NodeIndex) -> bool {
        if std::mem::replace(&mut self.is_safe_for_all[empty.index()], true) {
            return false;
        }
        let mut helped = contacts(self.graph, empty);
        helped.retain(|&(white, contact)| contact.is_unsafe && white != killed);
        for &(white, _) in &helped {
            self.unsafe_neighbours[white.index()] -= 1;
            // A count falls to 1 only once, so no component is entered twice.
            if self.unsafe_neighbours[white.index()] == 1 {
                self.killable.push_back(white);
            }
        }
        !helped.is_empty()
    }
}
