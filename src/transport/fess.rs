//! Feature space search: each cell of the feature space gets the same effort, and spends it on the
//! move that has strayed least from the advisors.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use smallvec::SmallVec;

use super::advisors::advisors;
use super::deadlocks::Deadlocks;
use super::features::{Candidate, Evaluation, FeatureCell, Features};
use super::floor::{Floor, Macro};
use super::graph::{ByPlace, Place};
use super::hotspots::Hotspots;
use super::packing::Packing;
use super::reach::Reach;
use super::task::{Position, Transport};
use crate::hash::Map;
use crate::search::{Effort, NodeId};

/// An advisor whose move proves dead names another, up to so many in all.
const MOST_TRIES: usize = 2;
/// How many of a position's other moves are queued at first.
const FIRST_BATCH: usize = 6;

#[derive(Clone, Copy, Debug)]
pub(super) struct Habits {
    /// Whether a position that is worse than one before it shares that one's cell, or has its own.
    pub stays_in_best_cell: bool,
    /// Whether a move is advised just for letting the walker further.
    pub explores: bool,
}

/// A task, with what all searches of it share.
pub(super) struct Course {
    pub task: Transport,
    pub deadlocks: Deadlocks,
    pub hotspots: Hotspots,
}

impl Course {
    pub fn new(task: Transport) -> Self {
        let is_open = ByPlace::filled(task.places(), true);
        let alone = task.fleets.iter().map(|fleet| Reach::of_targets(&task, fleet, &is_open));
        let alone: Vec<_> = alone.collect();
        Self {
            deadlocks: Deadlocks::new(&task, &alone),
            hotspots: Hotspots::new(&task, alone),
            task,
        }
    }

    pub fn bytes(&self) -> usize {
        self.deadlocks.bytes() + self.hotspots.bytes()
    }
}

struct Node {
    parent: NodeId,
    walker: Place,
    weight: u32,
    cell: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Work {
    Play(Macro),
    /// Queue the moves from this rank on.
    Widen(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Waiting {
    weight: u32,
    features: Features,
    node: u32,
    work: Work,
}

pub(super) enum Step {
    /// With the key of its position.
    Reached(NodeId, u64),
    Solved(NodeId),
    Idle,
    Exhausted,
}

pub(super) struct Fess {
    evaluation: Evaluation,
    habits: Habits,
    nodes: Vec<Node>,
    /// Those of each node in turn.
    pieces: Vec<Place>,
    /// By key. Positions that are dead have no node.
    seen: Map<u64, Option<NodeId>>,
    cells: Vec<(FeatureCell, BinaryHeap<Reverse<Waiting>>)>,
    cell_numbers: Map<FeatureCell, u32>,
    turn: usize,
    waiting: usize,
    entrances: Vec<Place>,
    best: Option<(Features, NodeId)>,
    floor: Floor,
    trial: Floor,
    candidates: Vec<Candidate>,
    /// Of the present step.
    effort: Effort,
}

impl Fess {
    pub fn new(course: &Course, packing: Packing, habits: Habits) -> Self {
        let task = &course.task;
        let (mut floor, mut entrances) = (Floor::default(), Vec::<Place>::new());
        let open = || task.entrances.iter().copied().filter(|place| !task.starts.contains(place));
        if let Some(first) = open().next() {
            floor.set(task, &task.starts, Macro::resting(first));
            entrances.extend(open());
            entrances.sort_by_key(|&place| Reverse(floor.regions[place]));
            entrances.dedup_by_key(|place| floor.regions[*place]);
        }
        Self {
            evaluation: Evaluation::new(task, packing),
            habits,
            nodes: Vec::new(),
            pieces: Vec::new(),
            seen: Map::default(),
            cells: Vec::new(),
            cell_numbers: Map::default(),
            turn: 0,
            waiting: 0,
            entrances,
            best: None,
            floor,
            trial: Floor::default(),
            candidates: Vec::new(),
            effort: 0,
        }
    }

    fn pieces_of(&self, node: NodeId) -> std::ops::Range<usize> {
        let count = self.floor.position.pieces.len();
        node.index() * count..(node.index() + 1) * count
    }

    fn position(&self, node: NodeId) -> Position {
        Position {
            walker: self.nodes[node.index()].walker,
            pieces: self.pieces[self.pieces_of(node)].to_vec(),
        }
    }

    /// From a start.
    pub fn path(&self, node: NodeId) -> Vec<Position> {
        node.lineage(|node| self.nodes[node.index()].parent)
            .map(|node| self.position(node))
            .collect()
    }

    /// The node with the best features so far.
    pub fn best(&self) -> Option<NodeId> {
        self.best.map(|(_, node)| node)
    }

    pub fn find(&self, key: u64) -> Option<NodeId> {
        *self.seen.get(&key)?
    }

    pub fn step(&mut self, course: &mut Course, effort: &mut Effort) -> Step {
        let step = self.work(course);
        *effort += std::mem::take(&mut self.effort);
        step
    }

    fn work(&mut self, course: &mut Course) -> Step {
        let task = &course.task;
        self.effort += 30 + task.places() as Effort;
        if let Some(walker) = self.entrances.pop() {
            self.floor.set(task, &task.starts, Macro::resting(walker));
            return self.add(course, None, 0);
        }
        let count = self.cells.len();
        let Some(cell) = (0..count)
            .map(|by| (self.turn + by) % count)
            .find(|&cell| !self.cells[cell].1.is_empty())
        else {
            return Step::Exhausted;
        };
        self.turn = cell;
        let Some(Reverse(Waiting { weight, node, work, .. })) = self.cells[cell].1.pop() else {
            return Step::Idle;
        };
        self.waiting -= 1;
        let node = NodeId::new(node as usize);
        let pieces = &self.pieces[self.pieces_of(node)];
        match work {
            Work::Widen(rank) => {
                self.floor.set(task, pieces, Macro::resting(self.nodes[node.index()].walker));
                self.evaluate(course);
                self.widen(node, rank as usize);
                Step::Idle
            }
            Work::Play(played) => {
                self.floor.set(task, pieces, played);
                let key = self.floor.key(task);
                if self.seen.contains_key(&key) {
                    return Step::Idle;
                }
                if course.deadlocks.is_dead(task, &self.floor, played.to, &mut self.effort) {
                    self.seen.insert(key, None);
                    return Step::Idle;
                }
                self.turn += 1;
                self.add(course, Some(node), weight)
            }
        }
    }

    fn evaluate(&mut self, course: &Course) -> Features {
        self.candidates.clear();
        let shared = (&course.task, &course.deadlocks.live, &course.hotspots);
        self.evaluation.expand(shared, &self.floor, &mut self.candidates, &mut self.effort)
    }

    /// Makes a node of the position on the floor.
    fn add(&mut self, course: &mut Course, parent: Option<NodeId>, weight: u32) -> Step {
        let (node, features) = (NodeId::new(self.nodes.len()), self.evaluate(course));
        let inherited = parent.map(|parent| self.nodes[parent.index()].cell);
        let is_better = |cell: u32| {
            self.habits.stays_in_best_cell && self.cells[cell as usize].0 <= features.cell
        };
        let cell = inherited.filter(|&cell| is_better(cell)).unwrap_or_else(|| {
            *self.cell_numbers.entry(features.cell).or_insert_with(|| {
                self.cells.push((features.cell, BinaryHeap::new()));
                self.cells.len() as u32 - 1
            })
        });
        let Position { walker, pieces } = &self.floor.position;
        self.nodes.push(Node { parent: parent.unwrap_or(node), walker: *walker, weight, cell });
        self.pieces.extend(pieces);
        let key = self.floor.key(&course.task);
        self.seen.insert(key, Some(node));
        if self.best.is_none_or(|(best, _)| features < best) {
            self.best = Some((features, node));
        }
        self.advise(course, node, &features);
        self.widen(node, 0);
        let is_solved = features.cell.left == 0
            && course.task.exits.iter().any(|&exit| self.floor.can_reach(exit));
        if is_solved { Step::Solved(node) } else { Step::Reached(node, key) }
    }

    fn queue(&mut self, node: NodeId, penalty: u32, features: Features, work: Work) {
        let Node { weight, cell, .. } = self.nodes[node.index()];
        let waiting =
            Waiting { weight: weight + penalty, features, node: node.index() as u32, work };
        self.cells[cell as usize].1.push(Reverse(waiting));
        self.waiting += 1;
    }

    /// Queues the advisors' moves, which weigh nothing.
    fn advise(&mut self, course: &mut Course, node: NodeId, own: &Features) {
        let Course { task, deadlocks, .. } = course;
        let mut judged = SmallVec::<[(Macro, bool); 16]>::new();
        for advisor in advisors(self.habits.explores) {
            for _ in 0..MOST_TRIES {
                let is_open = |of: &&Candidate| {
                    advisor(own, &of.features) && !judged.contains(&(of.played, false))
                };
                self.effort += self.candidates.len() as Effort / 4;
                let Some(&Candidate { features, played, .. }) =
                    self.candidates.iter().filter(is_open).min()
                else {
                    break;
                };
                if judged.contains(&(played, true)) {
                    break;
                }
                self.trial.set(task, &self.floor.position.pieces, played);
                self.effort += task.places() as Effort;
                let known = self.seen.get(&self.trial.key(task));
                let is_good = match known {
                    Some(known) => known.is_some(),
                    None => !deadlocks.is_dead(task, &self.trial, played.to, &mut self.effort),
                };
                judged.push((played, is_good));
                if is_good {
                    self.queue(node, 0, features, Work::Play(played));
                    break;
                }
            }
        }
    }

    /// Queues a few more of the candidates. Most are never played, so the rest are not kept.
    fn widen(&mut self, node: NodeId, rank: usize) {
        let end = (2 * rank + FIRST_BATCH).min(self.candidates.len());
        self.effort += self.candidates.len() as Effort;
        if end < self.candidates.len() {
            let next = *self.candidates.select_nth_unstable(end).1;
            self.queue(node, 1, next.features, Work::Widen(end as u32));
        }
        self.candidates[..end].sort_unstable();
        for at in rank..end {
            let Candidate { features, played, .. } = self.candidates[at];
            self.queue(node, 1, features, Work::Play(played));
        }
    }

    pub fn bytes(&self) -> usize {
        self.nodes.capacity() * size_of::<Node>()
            + self.pieces.capacity() * size_of::<Place>()
            + self.candidates.capacity() * size_of::<Candidate>()
            + self.seen.allocation_size()
            + 3 * self.waiting * size_of::<Waiting>() / 2
    }
}
