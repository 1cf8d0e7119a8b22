//! The one hash function of the crate.

use std::hash::{BuildHasherDefault, Hash, Hasher};

/// `fxhash`, finished with a multiply-and-fold.
///
/// Raw, the low bits of its result depend only on the low bits of the last word, so packed boards
/// that differ in their high cells crowd into a few slots.
#[derive(Clone, Default)]
pub(crate) struct FoldedFx(fxhash::FxHasher64);

const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

impl Hasher for FoldedFx {
    #[inline]
    fn finish(&self) -> u64 {
        let product = u128::from(self.0.finish()) * u128::from(GOLDEN_RATIO);
        product as u64 ^ (product >> 64) as u64
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0.write(bytes);
    }

    #[inline]
    fn write_u8(&mut self, value: u8) {
        self.0.write_u8(value);
    }

    #[inline]
    fn write_u32(&mut self, value: u32) {
        self.0.write_u32(value);
    }

    #[inline]
    fn write_u64(&mut self, value: u64) {
        self.0.write_u64(value);
    }

    #[inline]
    fn write_usize(&mut self, value: usize) {
        self.0.write_usize(value);
    }
}

type Builder = BuildHasherDefault<FoldedFx>;
pub(crate) type Map<K, V> = hashbrown::HashMap<K, V, Builder>;
pub(crate) type Set<K> = hashbrown::HashSet<K, Builder>;

#[inline(always)]
pub(crate) fn hash_of<T: Hash + ?Sized>(value: &T) -> u64 {
    let mut hasher = FoldedFx::default();
    value.hash(&mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boards_that_differ_only_in_high_cells_spread_over_every_part_of_the_hash() {
        for lowest_cell in [0, 17, 32, 48] {
            for hash_shift in [0, 24, 48] {
                let slots: Set<u64> = (0..1u64 << 16)
                    .map(|board| hash_of(&(board << lowest_cell)) >> hash_shift & 0xffff)
                    .collect();
                // A random function fills 63% of the slots.
                assert!(slots.len() > 1 << 14, "{lowest_cell}, {hash_shift}: {}", slots.len());
            }
        }
    }
}
