//! Seeded random choices.

use std::cell::Cell;

use crate::hash::hash_of;

pub struct Dice {
    seed: u64,
    throws: Cell<u64>,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self { seed, throws: Cell::new(0) }
    }

    pub fn below(&self, bound: usize) -> usize {
        self.throws.set(self.throws.get() + 1);
        (hash_of(&hash_of(&(self.seed, self.throws.get()))) >> 16) as usize % bound
    }

    pub fn one_in(&self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<'a, T: ?Sized>(&self, options: &[&'a T]) -> &'a T {
        options[self.below(options.len())]
    }

    pub fn shuffle<T>(&self, items: &mut [T]) {
        (1..items.len()).for_each(|at| items.swap(at, self.below(at + 1)));
    }
}
