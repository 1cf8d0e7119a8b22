//! Exact costs in a level where only a few pieces are followed, and the rest may be anywhere.
//!
//! An operator is charged only if the first piece that it moves, the anchor aside, is followed. So
//! the costs from abstractions that follow different pieces can be added.
//!
//! No followed piece leaves the board, so only such may be followed as the goal needs to the end.

use smallvec::SmallVec;

use crate::engine::tables::{Model, Operator, Subject, Value, Var};
use crate::facts::Goal;
use crate::hash::Map;
use crate::search::Cost;

/// The most pieces that one abstraction follows, the anchor included.
pub(crate) const MOST_FOLLOWED: usize = 7;
pub(crate) const DEAD: u8 = u8::MAX;

/// A set of followed pieces by position, with the top bit for "none of them".
type Holders = u8;
const NOBODY: u8 = MOST_FOLLOWED as u8;

/// One cell after an operator: what may be on it, and where that came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Leg {
    at: u16,
    from: u16,
    holders: Holders,
}

/// Operators that differ only in the piece that pays, which is on the first leg.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Shape {
    legs: SmallVec<[Leg; 3]>,
    cost: u8,
}

/// What is followed. A value stands more than once to follow several like pieces.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Selection {
    /// The lone piece, or the lone empty cell, that takes part in most moves.
    pub anchor: Option<Value>,
    pub pieces: Vec<Value>,
    /// The one place where the pieces may end, if not wherever the goal allows.
    pub home: Option<Var>,
}

impl Selection {
    pub fn followed(&self) -> impl Iterator<Item = Value> + '_ {
        self.anchor.iter().chain(&self.pieces).copied()
    }

    /// The entries of its table, on a board with this many places.
    pub fn entries(&self, places: usize) -> Option<usize> {
        places
            .checked_pow(self.followed().count() as u32)
            .filter(|&entries| entries <= u32::MAX as usize)
    }
}

/// The cells of a model that can change. They are its first variables.
pub(crate) fn places(model: &Model) -> usize {
    model.variables.partition_point(|of| matches!(of.subject, Subject::Cell(_)))
}

/// A table being filled backwards from the goals. Its index has the place of each followed piece
/// as a digit, the anchor lowest. The work can be left and taken up again.
pub(crate) struct Builder {
    places: u32,
    /// 2⁶⁴ over `places`, rounded up: multiplying by it divides any entry exactly.
    reciprocal: u128,
    followed: usize,
    /// By place, the shapes that leave the first piece there, which is the anchor if there is one.
    anchored: Vec<Vec<Shape>>,
    /// By place, the other shapes that may leave a followed piece there. Empty if there are none.
    loose: Vec<Vec<Shape>>,
    table: Vec<u8>,
    /// By cost, the entries that are waiting.
    open: Vec<Vec<u32>>,
    cost: usize,
}

impl Builder {
    /// Costs are counted in `unit`s, rounded down.
    pub fn new(model: &Model, goal: &Goal, selection: &Selection, unit: Cost) -> Self {
        let followed: Vec<Value> = selection.followed().collect();
        let places = places(model);
        let holders = |value: Value| {
            let own = followed.iter().enumerate().filter(|(_, known)| **known == value);
            let own: Holders = own.map(|(slot, _)| 1 << slot).sum();
            let are_all_followed =
                own != 0 && own.count_ones() as usize == model.count_at_start(value);
            own | Holders::from(!are_all_followed) << NOBODY
        };
        let mut known_holders = Map::default();
        let mut merged: Map<Shape, Holders> = Map::default();
        for operator in &model.operators {
            let mut shape = shape(model, operator, selection.anchor, unit, |value| {
                *known_holders.entry(value).or_insert_with(|| holders(value))
            });
            let Some(payer) = shape.legs.first_mut() else { continue };
            let payers = std::mem::take(&mut payer.holders);
            *merged.entry(shape).or_default() |= payers;
        }
        let (mut anchored, mut loose) = (vec![Vec::new(); places], Vec::new());
        for (mut shape, payers) in merged {
            shape.legs[0].holders = payers;
            if let Some(leg) = shape.legs.iter().find(|leg| leg.holders == 1) {
                anchored[usize::from(leg.at)].push(shape.clone());
                continue;
            }
            for leg in shape.legs.iter().filter(|leg| leg.holders & !(1 << NOBODY) != 0) {
                loose.resize(places, Vec::new());
                loose[usize::from(leg.at)].push(shape.clone());
            }
        }
        let mut builder = Self {
            places: places as u32,
            reciprocal: (1u128 << 64).div_ceil(places as u128),
            followed: followed.len(),
            anchored,
            loose,
            table: vec![DEAD; places.pow(followed.len() as u32)],
            open: vec![Vec::new(); usize::from(DEAD)],
            cost: 0,
        };
        let is_allowed = |value, place: usize| {
            let is_home = Some(value) == selection.anchor
                || selection.home.is_none_or(|home| home.index() == place);
            is_home && model.find_atom(Var::new(place), value).is_some_and(|atom| goal.allows(atom))
        };
        let allowed = |&value: &Value| {
            (0..places)
                .filter(|&place| is_allowed(value, place))
                .map(|place| place as u32)
                .collect()
        };
        builder.seed(&followed.iter().map(allowed).collect::<Vec<Vec<u32>>>(), &mut Vec::new());
        builder
    }

    fn seed(&mut self, allowed: &[Vec<u32>], chosen: &mut Vec<u32>) {
        let Some(options) = allowed.get(chosen.len()) else {
            let entry = chosen.iter().rev().fold(0, |entry, place| entry * self.places + place);
            self.table[entry as usize] = 0;
            return self.open[0].push(entry);
        };
        for &place in options {
            if !chosen.contains(&place) {
                chosen.push(place);
                self.seed(allowed, chosen);
                chosen.pop();
            }
        }
    }

    pub fn bytes(&self) -> usize {
        self.table.len() + self.open.iter().map(|entries| size_of_val(&entries[..])).sum::<usize>()
    }

    /// Does a slice of the work, and gives the table up if it is then full.
    pub fn advance(&mut self) -> Option<Vec<u8>> {
        const SHAPES_IN_SLICE: usize = 1 << 17;
        let (mut holder_at, mut tried) = (vec![NOBODY; self.places as usize], 0);
        while self.cost < self.open.len() {
            while tried < SHAPES_IN_SLICE
                && let Some(entry) = self.open[self.cost].pop()
            {
                tried += 1;
                if usize::from(self.table[entry as usize]) == self.cost {
                    tried += self.step_back(entry, &mut holder_at);
                }
            }
            if self.open[self.cost].is_empty() {
                self.open[self.cost] = Vec::new();
                self.cost += 1;
                // In order, the entries touch the table in a few streams and not all over.
                self.open
                    .get_mut(self.cost)
                    .into_iter()
                    .for_each(|entries| entries.sort_unstable());
            } else {
                return None;
            }
        }
        Some(std::mem::take(&mut self.table))
    }

    /// Says how many shapes it tried.
    #[inline]
    fn step_back(&mut self, entry: u32, holder_at: &mut [u8]) -> usize {
        // The weight of "none of them" stays 0.
        let (mut digits, mut weights) = ([0; MOST_FOLLOWED], [0u32; MOST_FOLLOWED + 1]);
        let (mut rest, mut weight) = (entry, 1u32);
        for slot in 0..self.followed {
            let higher = ((u128::from(rest) * self.reciprocal) >> 64) as u32;
            (digits[slot], weights[slot]) = ((rest - higher * self.places) as usize, weight);
            (rest, weight) = (higher, weight.wrapping_mul(self.places));
            holder_at[digits[slot]] = slot as u8;
        }
        let sought = if self.loose.is_empty() { 0 } else { self.followed };
        let loose = digits[..sought].iter().flat_map(|&place| &self.loose[place]);
        let mut tried = 0;
        for shape in self.anchored[digits[0]].iter().chain(loose) {
            tried += 1;
            let (mut earlier, mut fits) = (entry, true);
            for leg in &shape.legs {
                let holder = holder_at[usize::from(leg.at)] & 7;
                fits &= leg.holders >> holder & 1 == 1;
                let moved = u32::from(leg.from).wrapping_sub(u32::from(leg.at));
                earlier = earlier.wrapping_add(moved.wrapping_mul(weights[usize::from(holder)]));
            }
            let is_paid = holder_at[usize::from(shape.legs[0].at)] != NOBODY;
            let cost = (self.cost + usize::from(is_paid) * usize::from(shape.cost))
                .min(usize::from(DEAD - 1));
            if fits && (cost as u8) < self.table[earlier as usize] {
                self.table[earlier as usize] = cost as u8;
                self.open[cost].push(earlier);
            }
        }
        digits[..self.followed].iter().for_each(|&place| holder_at[place] = NOBODY);
        tried
    }
}

fn shape(
    model: &Model,
    operator: &Operator,
    anchor: Option<Value>,
    unit: Cost,
    mut holders: impl FnMut(Value) -> Holders,
) -> Shape {
    let place = |atom| model.var(atom).index() as u16;
    let mut departures: SmallVec<[_; 4]> = operator.effects().map(|change| change.from).collect();
    let mut legs = SmallVec::<[(bool, Leg); 3]>::new();
    for change in operator.changes.iter().filter(|change| model.cell(change.to).is_some()) {
        let (value, at) = (model.value(change.to), place(change.to));
        let source = departures
            .iter()
            .position(|&from| change.from != change.to && model.value(from) == value);
        let from = source.map_or(at, |source| place(departures.remove(source)));
        let may_pay = from != at && value != Value::Empty && Some(value) != anchor;
        legs.push((!may_pay, Leg { at, from, holders: holders(value) }));
    }
    legs.sort_by_key(|&(is_exempt, _)| is_exempt);
    let is_charged = legs.first().is_some_and(|&(is_exempt, _)| !is_exempt);
    let cost = if is_charged { (operator.cost / unit).min(Cost::from(DEAD)) as u8 } else { 0 };
    Shape { legs: legs.into_iter().map(|(_, leg)| leg).collect(), cost }
}
