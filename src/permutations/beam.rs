//! A beam search through the stages. Each stage's table says how to finish it, and among the ways
//! to do so the beam prefers those that let the other pieces drift home.

use super::table::{Table, UNREACHABLE};
use super::task::{Permutations, Place};
use crate::hash::{Set, hash_of};
use crate::search::Effort;

/// A stage goes on for so many layers after the first state has left it, so that others can follow.
const OVERLAP: u32 = 20;
/// After so many layers with no better rank, the stage's own moves count twice as much.
const MOST_IDLE: u32 = 6;
/// More than any drift, so that a stage is always finished in the end.
const MOST_WEIGHT: u32 = 1 << 22;

/// How a state is ranked against others of its stage and depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Ranking {
    /// Of one move of the stage, where a piece one hop from home counts 16.
    pub weight: u32,
    /// In halves: the power of its distance that a piece counts.
    pub power: u8,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    /// In the history.
    id: u32,
    drift: u32,
    key: u64,
    parent_key: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    rank: u32,
    key: u64,
    drift: u32,
    parent: u32,
    played: u16,
}

/// The states of one stage at the present depth.
#[derive(Default)]
struct Front {
    candidates: Vec<Candidate>,
    /// Grows whenever drifting no longer pays.
    weight: u32,
    best_rank: u32,
    idle: u32,
    age: u32,
}

pub(super) enum Progress {
    Running,
    /// With the indexes of the moves.
    Solved(Vec<u16>),
    Failed,
}

pub(super) struct Beam {
    width: usize,
    /// By piece and then by place, what it adds to the drift and to the key.
    shares: Vec<(u32, u64)>,
    /// The present layer, each node with its stage; and for each, what is where and where what is.
    nodes: Vec<(Node, usize)>,
    states: Vec<Place>,
    expanded: usize,
    fronts: Vec<Front>,
    history: Vec<(u32, u16)>,
    depth: usize,
    keys: Set<u64>,
}

impl Beam {
    pub fn new(
        task: &Permutations,
        distances: &[Vec<u8>],
        stages: usize,
        width: usize,
        ranking: Ranking,
    ) -> Self {
        let n = task.len();
        let share = |index: usize| {
            let (piece, place) = (index / n, index % n);
            let counts = task.is_wanted[piece] && task.pivot != Some(piece as Place);
            let distance = if counts { u64::from(distances[piece][place].min(64)) } else { 0 };
            (
                (256 * distance.pow(ranking.power.into())).isqrt() as u32,
                hash_of(&hash_of(&(index + 1))),
            )
        };
        let shares: Vec<_> = (0..n * n).map(share).collect();
        let mut states = task.start.repeat(2);
        task.start
            .iter()
            .zip(0..)
            .for_each(|(&piece, place)| states[n + usize::from(piece)] = place);
        let own = task
            .start
            .iter()
            .enumerate()
            .map(|(place, &piece)| shares[usize::from(piece) * n + place]);
        let (drift, key) = own.fold((0, 0), |(drift, key), share| (drift + share.0, key ^ share.1));
        let front = |_| Front { weight: ranking.weight, best_rank: u32::MAX, ..Front::default() };
        Self {
            width,
            shares,
            nodes: vec![(Node { id: 0, drift, key, parent_key: key }, 0)],
            states,
            expanded: 0,
            fronts: (0..stages).map(front).collect(),
            history: vec![(0, 0)],
            depth: 0,
            keys: Set::default(),
        }
    }

    /// Expands one state, or chooses the next layer.
    pub fn step(&mut self, task: &Permutations, tables: &[Table], effort: &mut Effort) -> Progress {
        let Some(&(node, first)) = self.nodes.get(self.expanded) else {
            self.choose(task, effort);
            return if self.nodes.is_empty() { Progress::Failed } else { Progress::Running };
        };
        let (n, parent) = (task.len(), self.expanded as u32);
        let (pieces, places) = self.states[2 * n * self.expanded..][..2 * n].split_at(n);
        self.expanded += 1;
        let placings = (first..tables.len())
            .map(|stage| (stage, tables[stage].placing(|piece| places[usize::from(piece)])));
        let Some((stage, placing)) =
            { placings }.find(|(stage, placing)| tables[*stage].distance(placing) > 0)
        else {
            let way = std::iter::successors(Some(node.id), |&id| Some(self.history[id as usize].0));
            let mut moves: Vec<u16> =
                way.take(self.depth).map(|id| self.history[id as usize].1).collect();
            moves.reverse();
            return Progress::Solved(moves);
        };
        let (table, front) = (&tables[stage], &mut self.fronts[stage]);
        for &played in
            &table.subgroup.moves[task.pivot.map_or(0, |pivot| places[usize::from(pivot)].into())]
        {
            let (mut drift, mut key) = (node.drift, node.key);
            for &(from, to) in &task.moves[usize::from(played)].hops {
                let own = &self.shares[usize::from(pieces[usize::from(from)]) * n..];
                let (old, new) = (own[usize::from(from)], own[usize::from(to)]);
                (drift, key) = (drift + new.0 - old.0, key ^ old.1 ^ new.1);
                *effort += 1;
            }
            let distance = (key != node.parent_key).then(|| table.distance_after(placing, played));
            if let Some(distance) = distance.filter(|&distance| distance != UNREACHABLE) {
                let rank = drift.saturating_add(front.weight.saturating_mul(distance.into()));
                front.candidates.push(Candidate { rank, key, drift, parent, played });
            }
        }
        *effort += 4;
        Progress::Running
    }

    fn choose(&mut self, task: &Permutations, effort: &mut Effort) {
        let (n, parents, states) =
            (task.len(), std::mem::take(&mut self.nodes), std::mem::take(&mut self.states));
        self.states.reserve(states.len());
        (self.expanded, self.depth) = (0, self.depth + 1);
        let mut is_outrun = false;
        for (stage, front) in
            self.fronts.iter_mut().enumerate().rev().filter(|of| !of.1.candidates.is_empty())
        {
            let candidates = &mut front.candidates;
            *effort += 3 * candidates.len() as Effort;
            if candidates.len() > 2 * self.width {
                candidates.select_nth_unstable(2 * self.width);
            }
            candidates.truncate(if is_outrun { 0 } else { 2 * self.width });
            candidates.sort_unstable_by_key(|of| u64::from(of.rank) << 32 | of.key >> 32);
            let best_rank = candidates.first().map_or(u32::MAX, |best| best.rank);
            self.keys.clear();
            for chosen in
                candidates.drain(..).filter(|of| self.keys.insert(of.key)).take(self.width)
            {
                let (parent, at) = (parents[chosen.parent as usize].0, self.states.len());
                let before = &states[2 * n * chosen.parent as usize..][..2 * n];
                self.states.extend_from_slice(before);
                for &(from, to) in &task.moves[usize::from(chosen.played)].hops {
                    let piece = before[usize::from(from)];
                    (self.states[at + usize::from(to)], self.states[at + n + usize::from(piece)]) =
                        (piece, to);
                }
                let id = self.history.len() as u32;
                self.nodes.push((
                    Node { id, drift: chosen.drift, key: chosen.key, parent_key: parent.key },
                    stage,
                ));
                self.history.push((parent.id, chosen.played));
            }
            front.age += 1;
            is_outrun |= front.age > OVERLAP;
            front.idle = if best_rank < front.best_rank { 0 } else { front.idle + 1 };
            front.best_rank = front.best_rank.min(best_rank);
            if front.idle > MOST_IDLE {
                (front.weight, front.best_rank) = ((2 * front.weight).min(MOST_WEIGHT), u32::MAX);
            }
        }
    }

    pub fn bytes(&self) -> usize {
        2 * (self.states.capacity() + self.nodes.capacity() * size_of::<(Node, usize)>())
            + self
                .fronts
                .iter()
                .map(|front| front.candidates.capacity() * size_of::<Candidate>())
                .sum::<usize>()
            + size_of_val(&self.history[..])
    }
}
