//! Every state that a candidate can reach, with what it costs to solve from there.
//!
//! Any of those could be the start, so one compilation and one search weigh thousands of levels.
//! Where a walker's moves can be undone and the goals listed, the states are instead all that can
//! reach a goal, whether or not the candidate's own start is among them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use crate::engine::{Compiled, Fixed, Space, State, Words, with_width};
use crate::heuristics::Estimator;
use crate::pruning::Unfold;
use crate::search::{Cost, Meter, NodeId, Stop, Store, Successors};
use crate::task::Task;

const NODES_BETWEEN_CHECKS: usize = 256;
/// For each state, so that a level with very many moves counts as large.
const MOST_EDGES: usize = 40;

/// How the cheapest solutions from a state begin, leaving aside the moves that are free.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ways {
    /// With no move that costs anything.
    Solved,
    /// With this edge, and there is only one.
    One(u32),
    Several,
}

#[derive(Clone, Copy, Default)]
struct Edge {
    from: u32,
    to: u32,
    cost: u32,
}

/// How many states a search may expand.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    /// With more, it ends at the first depth that has a goal. That needs moves of one cost.
    pub whole: usize,
    /// With more, it gives up.
    pub most: usize,
}

pub(super) struct Graph {
    /// The node of the candidate's own start, if that can be solved.
    pub start: Option<usize>,
    /// By node; `Cost::MAX` where no goal can be reached.
    cost_left: Vec<Cost>,
    ways: Vec<Ways>,
    /// In order of their ends.
    edges: Vec<Edge>,
    /// By node, the first of the edges that lead to it.
    firsts: Vec<u32>,
    state: Box<dyn Fn(NodeId) -> Option<State>>,
    /// If not, the cost and the ways are right only for the start.
    pub is_whole: bool,
    pub is_from_goals: bool,
}

impl Graph {
    /// `None` if it is too large. Unless it `counts_solutions`, all
    /// the ways to make one walk are one edge.
    pub fn of(
        task: &Task,
        extent: Extent,
        counts_solutions: bool,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Stop> {
        if let Some(tracks) = task.tracks() {
            let (problem, compiled) = (tracks.problem::<Fixed<1>>(), task.compiled.clone());
            let unfolding = problem.clone();
            let unpack =
                move |state| Some(compiled.unpack(unfolding.unfold(vec![state])?.states().next()?));
            return explore(
                &*problem,
                None,
                |state, out| problem.successors(state, out),
                unpack,
                extent,
                meter,
            );
        }
        with_width!(task.compiled.words(), S => Self::of_width::<S>(task, extent, counts_solutions, meter))
    }

    fn of_width<S: Words>(
        task: &Task,
        extent: Extent,
        counts_solutions: bool,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Stop> {
        let (space, compiled): (Space<S>, Arc<Compiled>) = (task.space(), task.compiled.clone());
        let walks = task.walks().filter(|walks| walks.are_closed_over || !counts_solutions);
        if let Some(back) =
            walks.zip(compiled.tables()).and_then(|(walks, tables)| walks.backwards(&space, tables))
            && let Some(goals) = task.goal_states().filter(|goals| goals.len() <= extent.whole)
        {
            let goals = goals.iter().map(|goal| back.stand_in(S::from_words(goal))).collect();
            let unpack = move |state: S| Some(compiled.unpack(state.words()));
            let extent = Extent { most: extent.whole, ..extent };
            return explore(
                &*back,
                Some(goals),
                |state, out| back.successors(state, out),
                unpack,
                extent,
                meter,
            );
        }
        let walking =
            walks.zip(compiled.tables()).map(|(walks, tables)| walks.space(&space, tables));
        let distance = task.distance().filter(|distance| distance.dead_sites > 0);
        let mut moves = Vec::new();
        let successors = |state: &S, out: &mut Successors<S>| match &walking {
            _ if distance.is_some_and(|distance| distance.estimate(state.words()).is_none()) => {}
            Some(walking) => walking.successors(state, out),
            None if counts_solutions => {
                space.for_each_move(state, |next, cost, rule| moves.push((next, cost, rule)));
                moves.sort_unstable();
                moves.dedup();
                out.extend(moves.drain(..).map(|(next, cost, _)| (next, cost)));
            }
            None => space.for_each_move(state, |next, cost, _| out.push(next, cost)),
        };
        let is_by_depth = walking.is_none() && compiled.core.has_equal_costs();
        let extent = if is_by_depth { extent } else { Extent { most: extent.whole, ..extent } };
        let unpack = move |state: S| Some(compiled.unpack(state.words()));
        explore(walking.as_deref().unwrap_or(&space), None, successors, unpack, extent, meter)
    }

    fn new(
        nodes: usize,
        goals: &[u32],
        found: &[Edge],
        state: Box<dyn Fn(NodeId) -> Option<State>>,
    ) -> Self {
        let (mut firsts, mut edges) = (vec![0; nodes + 1], vec![Edge::default(); found.len()]);
        found.iter().for_each(|edge| firsts[edge.to as usize] += 1);
        (1..=nodes).for_each(|node| firsts[node] += firsts[node - 1]);
        for edge in found {
            firsts[edge.to as usize] -= 1;
            edges[firsts[edge.to as usize] as usize] = *edge;
        }
        let mut graph = Self {
            start: None,
            cost_left: vec![Cost::MAX; nodes],
            ways: vec![Ways::Solved; nodes],
            edges,
            firsts,
            state,
            is_whole: true,
            is_from_goals: false,
        };
        graph.search_back_from(goals);
        graph
    }

    /// Dijkstra's algorithm. A node is visited again if it turns out to have several ways.
    fn search_back_from(&mut self, goals: &[u32]) {
        let mut is_goal = vec![false; self.len()];
        for &goal in goals {
            (self.cost_left[goal as usize], is_goal[goal as usize]) = (0, true);
        }
        let mut open: BinaryHeap<_> = goals.iter().map(|&goal| Reverse((0, goal))).collect();
        while let Some(Reverse((left, node))) = open.pop() {
            let node = node as usize;
            if left != self.cost_left[node] {
                continue;
            }
            for index in self.firsts[node]..self.firsts[node + 1] {
                let Edge { from, cost, .. } = self.edges[index as usize];
                let (earlier, total) = (from as usize, left + Cost::from(cost));
                let known = self.cost_left[earlier];
                if total > known || is_goal[earlier] {
                    continue;
                }
                let ways = match self.ways[node] {
                    Ways::Solved | Ways::One(_) if cost > 0 => Ways::One(index),
                    ways => ways,
                };
                let ways =
                    if total < known || ways == self.ways[earlier] { ways } else { Ways::Several };
                // One that waits behind this node will pass on what it has by then.
                if total < known || (ways != self.ways[earlier] && cost == 0) {
                    open.push(Reverse((total, from)));
                }
                (self.cost_left[earlier], self.ways[earlier]) = (total, ways);
            }
        }
    }

    pub fn len(&self) -> usize {
        self.cost_left.len()
    }

    pub fn cost_left(&self, node: usize) -> Option<Cost> {
        Some(self.cost_left[node]).filter(|&cost| cost != Cost::MAX)
    }

    /// Whether all the cheapest solutions from a node make the same moves, but for free ones.
    pub fn is_unique(&self, node: usize) -> bool {
        self.ways[node] != Ways::Several
    }

    pub fn state(&self, node: usize) -> Option<State> {
        (self.state)(NodeId::new(node))
    }

    /// The nodes from which `node` can be reached. As starts, they lose none of its states.
    pub fn ancestors(&self, node: usize) -> Vec<usize> {
        let (mut found, mut is_found, mut done) = (vec![node], vec![false; self.len()], 0);
        is_found[node] = true;
        while let Some(&node) = found.get(done) {
            let edges = &self.edges[self.firsts[node] as usize..self.firsts[node + 1] as usize];
            let earlier = edges.iter().map(|edge| edge.from as usize);
            found.extend(earlier.filter(|&from| !std::mem::replace(&mut is_found[from], true)));
            done += 1;
        }
        found
    }
}

/// From the start, or if there are `ends` then from those, with `successors` that undo moves.
fn explore<S: Words>(
    problem: &dyn Unfold<S>,
    ends: Option<Vec<S>>,
    mut successors: impl FnMut(&S, &mut Successors<S>),
    unpack: impl Fn(S) -> Option<State> + 'static,
    extent: Extent,
    meter: &mut Meter,
) -> Result<Option<Graph>, Stop> {
    let (mut store, mut out) = (Store::new(), Successors::default());
    let (mut edges, mut goals) = (Vec::new(), Vec::new());
    let node_bytes = size_of::<S>() + problem.heap_bytes_per_state();
    let is_backwards = ends.is_some();
    for root in ends.unwrap_or_else(|| vec![problem.start()]) {
        store.intern(root);
    }
    let (mut from, mut expanded, mut depth_end) = (0, 0, 0);
    while from < store.len() {
        if from == depth_end {
            depth_end = store.len();
            let is_goal = |&node: &usize| problem.is_goal(store.state(NodeId::new(node)));
            goals.extend((from..depth_end).filter(is_goal).map(|node| node as u32));
        }
        if expanded >= extent.whole && extent.most > extent.whole && !goals.is_empty() {
            break;
        } else if expanded > extent.most || edges.len() > extent.most.saturating_mul(MOST_EDGES) {
            return Ok(None);
        } else if meter.nodes_left() == 0 {
            return Err(Stop::Nodes);
        } else if from % NODES_BETWEEN_CHECKS == 0 {
            meter.check(store.bytes(node_bytes) + 2 * size_of_val(&edges[..]))?;
        }
        successors(store.state(NodeId::new(from)), &mut out);
        let before = edges.len();
        for (next, cost) in out.drain() {
            let Ok(cost) = cost.try_into() else { return Ok(None) };
            let (here, there) = (from as u32, store.intern(next).0.index() as u32);
            let (from, to) = if is_backwards { (there, here) } else { (here, there) };
            edges.push(Edge { from, to, cost });
        }
        meter.progress.stats.expanded += 1;
        meter.progress.stats.generated += (edges.len() - before) as u64;
        (from, expanded) = (from + 1, expanded + usize::from(edges.len() > before));
    }
    problem.interruption().map_or(Ok(()), Err)?;
    let (nodes, start) = (store.len(), store.find(&problem.start()).map(NodeId::index));
    // Without a goal, there is nothing to learn from the edges.
    let edges = if goals.is_empty() { &[] } else { &edges[..] };
    let state = Box::new(move |node| unpack(store.state(node).clone()));
    let graph = Graph::new(nodes, &goals, edges, state);
    let start = start.filter(|&start| graph.cost_left(start).is_some());
    Ok(Some(Graph { start, is_whole: from == nodes, is_from_goals: is_backwards, ..graph }))
}
