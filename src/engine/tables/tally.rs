//! Counting and listing which of many atoms hold, a whole word at a time.

use super::layout::{Layout, Locator};
use super::model::{Atom, Model, Var};
use crate::engine::words::BitField;
use crate::grid::ones;
use crate::math::Span;

/// Compares some fields of one word, each with a code of its own.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Comparator {
    pub word: u32,
    codes: u64,
    /// The highest bit of each field, and all the others.
    tops: u64,
    lows: u64,
}

impl Comparator {
    /// The bit by which [`Comparator::hits`] reports a field that is not empty.
    pub fn top_bit(field: BitField) -> u8 {
        field.shift + field.width - 1
    }

    /// Adds a field to the first of `comparators` that has room for it, and says which.
    pub fn add(comparators: &mut Vec<Self>, field: BitField, code: usize) -> usize {
        let top = 1 << Self::top_bit(field);
        // Fields arrive in order, so the comparators of their word are the last ones.
        let of_word = comparators
            .iter()
            .rposition(|comparator| comparator.word != field.word)
            .map_or(0, |at| at + 1);
        let at = (of_word..comparators.len())
            .find(|&at| comparators[at].tops & top == 0)
            .unwrap_or_else(|| {
                comparators.push(Self { word: field.word, ..Self::default() });
                comparators.len() - 1
            });
        comparators[at].codes |= field.holding(code).bits;
        comparators[at].tops |= top;
        comparators[at].lows |= field.mask().bits & !top;
        at
    }

    /// The top bit of each field that has its code.
    #[inline]
    pub fn hits(&self, words: &[u64]) -> u64 {
        let differing = words[self.word as usize] ^ self.codes;
        // Adding carries into a field's top bit exactly if one of its lower bits differs.
        !(((differing & self.lows) + self.lows) | differing) & self.tops
    }
}

/// How many atoms of a set hold.
#[derive(Clone, Debug)]
pub(crate) struct Tally {
    /// By atom.
    members: Vec<bool>,
    base: i64,
    plus: Vec<Comparator>,
    minus: Vec<Comparator>,
    /// What to add for each place of each located piece.
    corrections: Vec<(BitField, Vec<i8>)>,
}

impl Tally {
    pub fn new(model: &Model, layout: &Layout, members: Vec<bool>) -> Self {
        let (mut base, mut plus, mut minus) = (0, Vec::new(), Vec::new());
        for var in model.vars() {
            let codes = || layout.coded_atoms(model, var).map(|atom| members[atom.index()]);
            // A field with most codes in the set is counted by those that are not.
            let is_mostly_in = 2 * codes().filter(|&is_in| is_in).count() > codes().count();
            base += i64::from(is_mostly_in);
            for (code, _) in codes().enumerate().filter(|&(_, is_in)| is_in != is_mostly_in) {
                Comparator::add(
                    if is_mostly_in { &mut minus } else { &mut plus },
                    layout.field(var),
                    code,
                );
            }
        }
        let corrections = layout.locators.iter().map(|locator| {
            let correction = |&place: &Atom| {
                let seeming = layout.coded_atoms(model, model.var(place)).next();
                i8::from(members[place.index()])
                    - i8::from(seeming.is_some_and(|a| members[a.index()]))
            };
            (locator.field, locator.places.iter().map(correction).collect::<Vec<_>>())
        });
        let corrections =
            corrections.filter(|(_, by_place)| by_place.iter().any(|&by| by != 0)).collect();
        Self { members, base, plus, minus, corrections }
    }

    #[inline]
    pub fn contains(&self, atom: Atom) -> bool {
        self.members[atom.index()]
    }

    /// By place of a located piece, the least and the most that the count can then be.
    pub fn spans_given(&self, locator: &Locator) -> impl Iterator<Item = Span> {
        let most =
            |all: &[Comparator]| all.iter().map(|of| i64::from(of.tops.count_ones())).sum::<i64>();
        let at = |by: i8| Span::at(by.into());
        let (own, others): (Vec<_>, Vec<_>) =
            self.corrections.iter().partition(|(field, _)| *field == locator.field);
        let others = others.iter().filter_map(|of| of.1.iter().copied().map(at).reduce(Span::or));
        let rest = Span(self.base - most(&self.minus), self.base + most(&self.plus));
        let rest = others.fold(rest, Span::plus);
        (0..locator.places.len())
            .map(move |code| rest.plus(at(own.first().map_or(0, |of| of.1[code]))))
    }

    #[inline]
    pub fn count(&self, words: &[u64]) -> i64 {
        let sum = |comparators: &[Comparator]| {
            comparators.iter().map(|s| s.hits(words).count_ones()).sum::<u32>()
        };
        self.offset(words) + i64::from(sum(&self.plus)) - i64::from(sum(&self.minus))
    }

    /// Whether the count is odd, which takes no counting of each word's bits.
    #[inline]
    pub fn is_odd(&self, words: &[u64]) -> bool {
        let hits = self.plus.iter().chain(&self.minus).fold(0, |all, of| all ^ of.hits(words));
        (hits ^ (self.offset(words) & 1) as u64).count_ones() % 2 == 1
    }

    /// The count if no comparator hits.
    #[inline]
    fn offset(&self, words: &[u64]) -> i64 {
        let correction: i8 = self.corrections.iter().map(|(field, by)| by[field.get(words)]).sum();
        self.base + i64::from(correction)
    }
}

/// Which atoms of a set hold, each reported as a tag of the caller's.
#[derive(Clone, Debug)]
pub(crate) struct Finder<T> {
    comparators: Vec<Comparator>,
    /// By comparator and bit.
    found: Vec<[Option<(Var, T)>; 64]>,
    /// Fields that are simply read, each with its tags by code.
    read: Vec<(Var, BitField, Vec<Option<T>>)>,
    /// By place of each located piece, its cell and its tag.
    located: Vec<(BitField, Vec<Place<T>>)>,
    /// Whether a cell that a located piece is on may seem to have an atom that is sought.
    may_be_misled: bool,
}

const MOST_CODES_COMPARED: usize = 4;

type Place<T> = (Var, Option<T>);

impl<T: Copy> Finder<T> {
    pub fn new(model: &Model, layout: &Layout, tag: impl Fn(Atom) -> Option<T>) -> Self {
        let (mut comparators, mut found, mut read) = (Vec::new(), Vec::new(), Vec::new());
        for var in model.vars() {
            let (field, tags) =
                (layout.field(var), layout.coded_atoms(model, var).map(&tag).collect::<Vec<_>>());
            let sought = tags.iter().flatten().count();
            // A comparator for each of many codes would take longer than reading the field.
            if sought > MOST_CODES_COMPARED || (sought > 0 && field.width == 0) {
                read.push((var, field, tags));
                continue;
            }
            for (code, tag) in
                tags.into_iter().enumerate().filter_map(|(code, tag)| Some((code, tag?)))
            {
                let at = Comparator::add(&mut comparators, field, code);
                found.resize(comparators.len(), [None; 64]);
                found[at][usize::from(Comparator::top_bit(field))] = Some((var, tag));
            }
        }
        let located = layout.locators.iter().map(|locator| {
            (locator.field, locator.places.iter().map(|&at| (model.var(at), tag(at))).collect())
        });
        let mut located: Vec<(BitField, Vec<Place<T>>)> = located.collect();
        let seeming = |&(var, _): &Place<T>| layout.coded_atoms(model, var).next().and_then(&tag);
        let may_be_misled =
            located.iter().flat_map(|of| &of.1).any(|place| seeming(place).is_some());
        located.retain(|(_, places)| may_be_misled || places.iter().any(|place| place.1.is_some()));
        Self { comparators, found, read, located, may_be_misled }
    }

    #[inline(always)]
    pub fn for_each(&self, words: &[u64], mut visit: impl FnMut(T)) {
        let located = || self.located.iter().map(|(field, places)| places[field.get(words)]);
        let is_taken = |var: Var| self.may_be_misled && located().any(|place| place.0 == var);
        for (_, tag) in located() {
            if let Some(tag) = tag {
                visit(tag);
            }
        }
        for (comparator, found) in self.comparators.iter().zip(&self.found) {
            for bit in ones(comparator.hits(words)) {
                if let Some((var, tag)) = found[bit & 63]
                    && !is_taken(var)
                {
                    visit(tag);
                }
            }
        }
        for (var, field, tags) in &self.read {
            if let Some(tag) =
                tags.get(field.get(words)).copied().flatten().filter(|_| !is_taken(*var))
            {
                visit(tag);
            }
        }
    }

    /// The number of words that one search looks at.
    pub fn len(&self) -> usize {
        self.comparators.len() + self.read.len()
    }
}
