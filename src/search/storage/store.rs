//! Tables of the states that a search has met.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use crate::hash::hash_of;
use crate::search::State;

/// A large table is many small ones, so that threads can share the work of filling it, and so that
/// growing never takes long or doubles the memory at once.
pub const SHARDS: usize = 256;
/// Below this many entries, one table is faster.
pub const SPLIT_AT: usize = 1 << 15;

/// Uses bits that `hashbrown` does not. `shards` is 1 or [`SHARDS`].
///
/// Equal shards would all fill up, and so all double, at the same moment. These range in size from
/// one to two, so they take turns, and the memory of the whole grows smoothly.
#[inline]
pub fn shard_of(hash: u64, shards: usize) -> usize {
    usize::from(SHARD_BY_LOT[(hash >> 40) as usize % LOTS]) & (shards - 1)
}

const LOTS: usize = 4096;

static SHARD_BY_LOT: [u8; LOTS] = {
    /// Deals the sizes out, so that threads with equal runs of shards have equal work.
    const STRIDE: usize = 159;
    let (mut shards, mut x) = ([0; LOTS], 0);
    while x < LOTS {
        // x(4 - x)/3 rises from 0 to 1, twice as steeply at first as at last.
        let rank = x * (4 * LOTS - x) / (3 * LOTS * LOTS / SHARDS);
        shards[x] = (rank * STRIDE % SHARDS) as u8;
        x += 1;
    }
    shards
};

/// Adds a state to one table, and says whether it is new.
#[inline(always)]
pub fn insert_new<S: State>(table: &mut HashTable<S>, hash: u64, state: &S) -> bool {
    let is_new = table.find(hash, |known| known == state).is_none();
    if is_new {
        table.insert_unique(hash, state.clone(), hash_of);
    }
    is_new
}

pub struct Sharded<T> {
    pub tables: Vec<HashTable<T>>,
}

impl<T> Sharded<T> {
    pub fn with_capacity(entries: usize) -> Self {
        Self { tables: vec![HashTable::with_capacity(entries)] }
    }

    #[inline]
    pub fn table(&mut self, hash: u64) -> &mut HashTable<T> {
        match &mut self.tables[..] {
            [only] => only,
            shards => &mut shards[shard_of(hash, SHARDS)],
        }
    }

    #[inline]
    pub fn split_if_large(&mut self, hasher: impl Fn(&T) -> u64) {
        if self.tables.len() == 1 && self.tables[0].len() >= SPLIT_AT {
            self.split(hasher);
        }
    }

    #[cold]
    fn split(&mut self, hasher: impl Fn(&T) -> u64) {
        let shards = (0..SHARDS).map(|_| HashTable::with_capacity(SPLIT_AT / SHARDS));
        for entry in std::mem::replace(&mut self.tables, shards.collect()).into_iter().flatten() {
            let hash = hasher(&entry);
            self.table(hash).insert_unique(hash, entry, &hasher);
        }
    }

    pub fn bytes(&self) -> usize {
        self.tables.iter().map(HashTable::allocation_size).sum()
    }
}

/// The number of a state in a [`Store`], counted from 0 in order of arrival.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct NodeId(u32);

impl NodeId {
    pub const FIRST: Self = Self(0);
    /// A search with this many states reports itself out of memory, well before numbers run out.
    pub const MOST: usize = 1 << 31;

    #[inline]
    pub fn new(index: usize) -> Self {
        Self(index as u32)
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The memory to report for `nodes` nodes that take `bytes`.
    pub fn bytes_unless_too_many(nodes: usize, bytes: usize) -> usize {
        if nodes < Self::MOST { bytes } else { usize::MAX / 2 }
    }

    /// The nodes from a root, which is its own parent, down to this one.
    pub fn lineage(self, parent: impl Fn(Self) -> Self) -> impl DoubleEndedIterator<Item = Self> {
        let upwards =
            std::iter::successors(Some(self), |&id| Some(parent(id)).filter(|&p| p != id));
        upwards.collect::<Vec<_>>().into_iter().rev()
    }
}

/// Part of the hash rides along, so that growing the table never reads a state.
#[derive(Clone, Copy)]
struct Slot {
    id: NodeId,
    tag: u32,
}

impl Slot {
    #[inline]
    fn hash(&self) -> u64 {
        hash_of(&self.tag)
    }
}

/// Gives each distinct state a number.
pub(crate) struct Store<S> {
    states: Vec<S>,
    index: Sharded<Slot>,
}

impl<S: State> Store<S> {
    pub fn new() -> Self {
        Self::with_capacity(0)
    }

    /// With room for so many states, or for as many as one table takes.
    pub fn with_capacity(states: usize) -> Self {
        let states = states.min(SPLIT_AT);
        Self { states: Vec::with_capacity(states), index: Sharded::with_capacity(states) }
    }

    /// The state's number, and whether it is new.
    #[inline]
    pub fn intern(&mut self, state: S) -> (NodeId, bool) {
        self.index.split_if_large(Slot::hash);
        let slot = Slot { id: NodeId::new(self.states.len()), tag: hash_of(&state) as u32 };
        let is_same =
            |known: &Slot| known.tag == slot.tag && self.states[known.id.index()] == state;
        match self.index.table(slot.hash()).entry(slot.hash(), is_same, Slot::hash) {
            Entry::Occupied(known) => (known.get().id, false),
            Entry::Vacant(vacant) => {
                vacant.insert(slot);
                self.states.push(state);
                (slot.id, true)
            }
        }
    }

    #[inline]
    pub fn find(&self, state: &S) -> Option<NodeId> {
        let slot = Slot { id: NodeId::FIRST, tag: hash_of(state) as u32 };
        let table = &self.index.tables[shard_of(slot.hash(), self.index.tables.len())];
        let is_same = |known: &Slot| known.tag == slot.tag && self.state(known.id) == state;
        table.find(slot.hash(), is_same).map(|known| known.id)
    }

    #[inline]
    pub fn state(&self, id: NodeId) -> &S {
        &self.states[id.index()]
    }

    /// The states whose numbers are `first` and above.
    #[inline]
    pub fn states_from(&self, first: usize) -> &[S] {
        &self.states[first..]
    }

    pub fn len(&self) -> usize {
        self.states.len()
    }

    /// The memory held, if each state, with what the caller keeps beside it, takes `node_bytes`.
    pub fn bytes(&self, node_bytes: usize) -> usize {
        NodeId::bytes_unless_too_many(self.len(), self.len() * node_bytes + self.index.bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_split_table_grows_smoothly() {
        let mut store = Store::new();
        let mut fill = |states: std::ops::Range<usize>| {
            states.for_each(|state| assert!(store.intern(state).1));
            store.index.bytes()
        };
        let (mut len, mut bytes) = (4 * SPLIT_AT, fill(0..4 * SPLIT_AT));
        while len < 10 * SPLIT_AT {
            let (more, grown) = (len + len / 20, fill(len..len + len / 20));
            assert!(grown <= bytes + bytes / 8, "{bytes} bytes became {grown} at {more} states");
            (len, bytes) = (more, grown);
        }
    }
}
