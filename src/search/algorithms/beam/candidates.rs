//! The states that compete for a beam's next layer, and the choice among them.
//!
//! A wide beam has millions, so no step here handles them all at once.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use crate::hash::hash_of;
use crate::search::{Cost, NodeId, State, Store};

#[derive(Clone, Copy)]
pub struct Candidate {
    pub parent: Option<NodeId>,
    pub cost: Cost,
    /// Cost plus estimate; or with an objective, its rank. Lower is better.
    pub promise: i64,
    pub tie_break: u64,
}

/// The tie-break, and then the hash, which scatters the choice among equals to keep a beam varied.
type Key = Reverse<(u64, u64, NodeId)>;

/// The candidates with one promise.
#[derive(Default)]
struct Group {
    keys: BinaryHeap<Key>,
    /// How many are still to be chosen.
    quota: usize,
}

/// They are offered, then grouped, then chosen.
pub struct Candidates<S> {
    store: Store<S>,
    by_id: Vec<Candidate>,
    /// How many have been put in their group.
    grouped: usize,
    groups: BTreeMap<i64, Group>,
}

impl<S: State> Candidates<S> {
    pub fn new() -> Self {
        Self { store: Store::new(), by_id: Vec::new(), grouped: 0, groups: BTreeMap::new() }
    }

    /// Makes way for the next layer, which is likely to be about as large.
    pub fn clear(&mut self) {
        *self = Self { store: Store::with_capacity(self.len()), ..Self::new() };
    }

    pub fn len(&self) -> usize {
        self.by_id.len()
    }

    #[inline]
    pub fn cost_of(&self, state: &S) -> Option<Cost> {
        self.store.find(state).map(|id| self.by_id[id.index()].cost)
    }

    /// Replaces any earlier offer of the state.
    #[inline]
    pub fn offer(&mut self, state: S, candidate: Candidate) {
        match self.store.intern(state) {
            (_, true) => self.by_id.push(candidate),
            (id, false) => self.by_id[id.index()] = candidate,
        }
    }

    /// Groups a few more, and says whether all are grouped.
    pub fn group_some(&mut self) -> bool {
        const AT_ONCE: usize = 64;
        let end = self.len().min(self.grouped + AT_ONCE);
        for id in (self.grouped..end).map(NodeId::new) {
            let Candidate { promise, tie_break, .. } = self.by_id[id.index()];
            let key = Reverse((tie_break, hash_of(self.store.state(id)), id));
            self.groups.entry(promise).or_default().keys.push(key);
        }
        self.grouped = end;
        end == self.len()
    }

    /// Shares out `room` among the groups.
    ///
    /// Half goes to the best promise, half of the rest to the next, and so on, so that states
    /// which have paid for a needed detour are not crowded out by those yet to pay. What is left
    /// over goes to the best that have none.
    pub fn allot(&mut self, mut room: usize) {
        for parts in [2, 1] {
            for group in self.groups.values_mut() {
                let taken = (group.keys.len() - group.quota).min(room.div_ceil(parts));
                (group.quota, room) = (group.quota + taken, room - taken);
                if room == 0 {
                    return;
                }
            }
        }
    }

    /// The next that was given room, best first.
    pub fn choose(&mut self) -> Option<(S, Candidate)> {
        let mut group = self.groups.first_entry()?;
        let Group { keys, quota } = group.get_mut();
        *quota = quota.checked_sub(1)?;
        let Reverse((_, _, id)) = keys.pop()?;
        if *quota == 0 {
            group.remove();
        }
        Some((self.store.state(id).clone(), self.by_id[id.index()]))
    }

    pub fn bytes(&self, state_bytes: usize) -> usize {
        const GROUP_BYTES: usize = 192;
        self.store.bytes(state_bytes + size_of::<Candidate>() + size_of::<Key>())
            + self.groups.len() * GROUP_BYTES
    }
}
