//! English peg solitaire on an 8×8 bitboard, up to symmetry.

use pathfinding::prelude::bfs_reach;
use smallvec::SmallVec;

use super::bits;

const BOARD: u64 = 0x001c_1c7f_7f7f_1c1c;
const CENTRE: u64 = 1 << 27;

/// By row and its pegs, their eight images.
fn image_table() -> Vec<[[u64; 8]; 128]> {
    let image = |row: usize, col: usize, symmetry: usize| {
        let (row, col) = if symmetry & 4 == 0 { (row, col) } else { (col, row) };
        let flip = |at: usize, bit: usize| if symmetry & bit == 0 { at } else { 6 - at };
        1u64 << (8 * flip(row, 1) + flip(col, 2))
    };
    let images = |row, pegs: usize| {
        std::array::from_fn(|symmetry| {
            (0..7).filter(|col| pegs >> col & 1 == 1).map(|col| image(row, col, symmetry)).sum()
        })
    };
    (0..7).map(|row| std::array::from_fn(|pegs| images(row, pegs))).collect()
}

pub fn count() -> u64 {
    let table = image_table();
    let canonical = |pegs: u64| {
        let mut images = [0; 8];
        for (row, by_pegs) in table.iter().enumerate() {
            images
                .iter_mut()
                .zip(&by_pegs[(pegs >> (8 * row)) as usize & 127])
                .for_each(|(image, part)| *image |= part);
        }
        images.into_iter().min().unwrap_or(pegs)
    };
    let successors = |&pegs: &u64| {
        let (holes, mut next) = (BOARD & !pegs, SmallVec::<[u64; 32]>::new());
        for step in [1, 8] {
            let middles = pegs & ((pegs << step & holes >> step) | (pegs >> step & holes << step));
            next.extend(
                bits(middles)
                    .map(|middle| canonical(pegs ^ (middle | middle << step | middle >> step))),
            );
        }
        next
    };
    bfs_reach(BOARD ^ CENTRE, successors).count() as u64
}
