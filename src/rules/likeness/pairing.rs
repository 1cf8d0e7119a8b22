//! Finds the renaming of symbols that turns one outline into another.
//!
//! This is graph isomorphism, by colour refinement: a symbol's colour sums up where it occurs and
//! beside which colours, so only symbols of one colour can be partners. Colours are hashes and only
//! guide the search; the answer is checked word for word.

use std::collections::VecDeque;
use std::hash::Hash;

use super::outline::{Outline, Sentence, Symbol, Word};
use crate::hash::{Map, Set, hash_of};

/// How many words may be read in all, beyond [`FREE_READINGS`] of the outlines.
const SPARE_WORK: usize = 4_000_000;
/// Ordinary rules are settled in fewer readings than this, however long they are.
const FREE_READINGS: usize = 24;

/// The partner of each symbol and of each sentence of the model.
pub(super) struct Pairing {
    pub symbols: Vec<Symbol>,
    pub sentences: Vec<usize>,
}

pub(super) fn find(model: &Outline, own: &Outline) -> Option<Pairing> {
    let size = model.size();
    if (size, model.sentences.len()) != (own.size(), own.sentences.len()) {
        return None;
    }
    let mut search = Search { model, own, readings_left: FREE_READINGS + SPARE_WORK / size };
    search.pair(vec![0; model.symbols], vec![0; own.symbols])
}

type Colour = u64;

fn colour_of(value: impl Hash) -> Colour {
    hash_of(&value)
}

impl Outline {
    fn size(&self) -> usize {
        let size = |word: &Word| word.symbols().len().max(1);
        self.sentences.iter().flatten().map(size).sum()
    }

    /// Splits each colour by where its symbols occur.
    fn refine(&self, colours: &[Colour]) -> Vec<Colour> {
        let mut refined: Vec<Colour> = colours.iter().map(colour_of).collect();
        for sentence in &self.sentences {
            let whole = sentence.iter().fold(0, |sum, word| colour_of((sum, word.colour(colours))));
            for (position, word) in sentence.iter().enumerate() {
                for &symbol in word.symbols() {
                    refined[symbol] = refined[symbol].wrapping_add(colour_of((whole, position)));
                }
            }
        }
        refined
    }
}

impl Word {
    fn symbols(&self) -> &[Symbol] {
        if let Self::Symbols(symbols) = self { symbols } else { &[] }
    }

    fn colour(&self, colours: &[Colour]) -> Colour {
        let Self::Symbols(symbols) = self else { return colour_of(self) };
        symbols.iter().fold(0, |sum, &symbol| sum.wrapping_add(colour_of((1, colours[symbol]))))
    }

    fn renamed(&self, partners: &[Symbol]) -> Self {
        let mut renamed = self.clone();
        if let Self::Symbols(symbols) = &mut renamed {
            symbols.iter_mut().for_each(|symbol| *symbol = partners[*symbol]);
            symbols.sort_unstable();
        }
        renamed
    }
}

struct Search<'a> {
    model: &'a Outline,
    own: &'a Outline,
    /// Also bounds the depth of the recursion.
    readings_left: usize,
}

impl Search<'_> {
    /// A pairing that keeps the colours.
    fn pair(&mut self, mut model: Vec<Colour>, mut own: Vec<Colour>) -> Option<Pairing> {
        let symbols = loop {
            self.readings_left = self.readings_left.checked_sub(1)?;
            let before = distinct(&model);
            (model, own) = (self.model.refine(&model), self.own.refine(&own));
            let symbols = pair_equals(&model, &own)?;
            if distinct(&model) <= before {
                break symbols;
            }
        };
        // Symbols that still share a colour are mostly interchangeable, so any pairing may do.
        if let Some(sentences) = self.pair_sentences(&symbols) {
            return Some(Pairing { symbols, sentences });
        }
        let mut seen = Set::default();
        let undecided = model.iter().position(|&colour| !seen.insert(colour))?;
        for partner in (0..own.len()).filter(|&partner| own[partner] == model[undecided]) {
            let found = self.pair(singled_out(&model, undecided), singled_out(&own, partner));
            if found.is_some() || self.readings_left == 0 {
                return found;
            }
        }
        None
    }

    fn pair_sentences(&self, partners: &[Symbol]) -> Option<Vec<usize>> {
        let renamed = |words: &Sentence| words.iter().map(|word| word.renamed(partners)).collect();
        let renamed: Vec<Sentence> = self.model.sentences.iter().map(renamed).collect();
        pair_equals(&renamed, &self.own.sentences)
    }
}

fn distinct(colours: &[Colour]) -> usize {
    colours.iter().collect::<Set<_>>().len()
}

fn singled_out(colours: &[Colour], symbol: Symbol) -> Vec<Colour> {
    let mut colours = colours.to_vec();
    colours[symbol] = colour_of((2, colours[symbol]));
    colours
}

/// For each item of `from`, the index of an equal item of `to`. None is used twice.
fn pair_equals<T: Eq + Hash>(from: &[T], to: &[T]) -> Option<Vec<usize>> {
    let mut unused: Map<&T, VecDeque<usize>> = Map::default();
    for (index, item) in to.iter().enumerate() {
        unused.entry(item).or_default().push_back(index);
    }
    from.iter().map(|item| unused.get_mut(item)?.pop_front()).collect()
}
