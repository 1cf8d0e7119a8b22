//! Counting and listing which of many atoms hold, a whole word at a time.

use super::layout::Layout;
use super::model::{Atom, Model, Var};
use crate::engine::words::Field;
use crate::grid::ones;

/// Compares some fields of one word, each with a code of its own.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sieve {
    pub word: u32,
    codes: u64,
    /// The highest bit of each field, and all the others.
    tops: u64,
    lows: u64,
}

impl Sieve {
    /// The bit by which [`Sieve::hits`] reports a field that is not empty.
    pub fn top_bit(field: Field) -> u8 {
        field.shift + field.width - 1
    }

    /// Adds a field to the first of `sieves` that has room for it, and says which.
    pub fn add(sieves: &mut Vec<Self>, field: Field, code: usize) -> usize {
        let top = 1 << Self::top_bit(field);
        // Fields arrive in order, so the sieves of their word are the last ones.
        let of_word =
            sieves.iter().rposition(|sieve| sieve.word != field.word).map_or(0, |at| at + 1);
        let at =
            (of_word..sieves.len()).find(|&at| sieves[at].tops & top == 0).unwrap_or_else(|| {
                sieves.push(Self { word: field.word, ..Self::default() });
                sieves.len() - 1
            });
        sieves[at].codes |= field.holding(code).bits;
        sieves[at].tops |= top;
        sieves[at].lows |= field.mask().bits & !top;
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
    plus: Vec<Sieve>,
    minus: Vec<Sieve>,
    /// What to add for each place of the located piece.
    corrections: Option<(Field, Vec<i8>)>,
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
                Sieve::add(
                    if is_mostly_in { &mut minus } else { &mut plus },
                    layout.field(var),
                    code,
                );
            }
        }
        let corrections = layout.locator.as_ref().map(|locator| {
            let correction = |&place: &Atom| {
                let seeming = layout.coded_atoms(model, model.var(place)).next();
                i8::from(members[place.index()])
                    - i8::from(seeming.is_some_and(|a| members[a.index()]))
            };
            (locator.field, locator.places.iter().map(correction).collect::<Vec<_>>())
        });
        let corrections = corrections.filter(|(_, by_place)| by_place.iter().any(|&by| by != 0));
        Self { members, base, plus, minus, corrections }
    }

    #[inline]
    pub fn contains(&self, atom: Atom) -> bool {
        self.members[atom.index()]
    }

    #[inline]
    pub fn count(&self, words: &[u64]) -> i64 {
        let sum = |sieves: &[Sieve]| sieves.iter().map(|s| s.hits(words).count_ones()).sum::<u32>();
        let correction = self.corrections.as_ref().map_or(0, |(field, by)| by[field.get(words)]);
        self.base + i64::from(sum(&self.plus)) - i64::from(sum(&self.minus)) + i64::from(correction)
    }
}

/// Which atoms of a set hold, each reported as a tag of the caller's.
#[derive(Clone, Debug)]
pub(crate) struct Finder<T> {
    sieves: Vec<Sieve>,
    /// By sieve and bit.
    found: Vec<[Option<(Var, T)>; 64]>,
    /// Fields that are simply read, each with its tags by code.
    read: Vec<(Var, Field, Vec<Option<T>>)>,
    /// By place of the located piece, its cell and its tag.
    located: Option<(Field, Vec<Place<T>>)>,
}

const MOST_CODES_SIEVED: usize = 4;

type Place<T> = (Var, Option<T>);

impl<T: Copy> Finder<T> {
    pub fn new(model: &Model, layout: &Layout, tag: impl Fn(Atom) -> Option<T>) -> Self {
        let (mut sieves, mut found, mut read) = (Vec::new(), Vec::new(), Vec::new());
        for var in model.vars() {
            let (field, tags) =
                (layout.field(var), layout.coded_atoms(model, var).map(&tag).collect::<Vec<_>>());
            let sought = tags.iter().flatten().count();
            // A sieve for each of many codes would take longer than reading the field.
            if sought > MOST_CODES_SIEVED || (sought > 0 && field.width == 0) {
                read.push((var, field, tags));
                continue;
            }
            for (code, tag) in
                tags.into_iter().enumerate().filter_map(|(code, tag)| Some((code, tag?)))
            {
                let at = Sieve::add(&mut sieves, field, code);
                found.resize(sieves.len(), [None; 64]);
                found[at][usize::from(Sieve::top_bit(field))] = Some((var, tag));
            }
        }
        let located = layout.locator.as_ref().map(|locator| {
            (locator.field, locator.places.iter().map(|&at| (model.var(at), tag(at))).collect())
        });
        Self { sieves, found, read, located }
    }

    #[inline(always)]
    pub fn for_each(&self, words: &[u64], mut visit: impl FnMut(T)) {
        let located = self.located.as_ref().map(|(field, places)| places[field.get(words)]);
        let taken = located.map(|(var, _)| var);
        if let Some((_, Some(tag))) = located {
            visit(tag);
        }
        for (sieve, found) in self.sieves.iter().zip(&self.found) {
            for bit in ones(sieve.hits(words)) {
                if let Some((var, tag)) = found[bit & 63]
                    && Some(var) != taken
                {
                    visit(tag);
                }
            }
        }
        for (var, field, tags) in &self.read {
            if let Some(tag) =
                tags.get(field.get(words)).copied().flatten().filter(|_| Some(*var) != taken)
            {
                visit(tag);
            }
        }
    }

    /// The number of words that one search looks at.
    pub fn len(&self) -> usize {
        self.sieves.len() + self.read.len()
    }
}
