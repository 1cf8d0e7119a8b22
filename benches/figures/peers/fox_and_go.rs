//! Fox and Go 2 on 5×5: a bitboard for each colour, with a spare column between rows.

use pathfinding::prelude::bfs_reach;

use super::bits;

const STRIDE: u32 = 6;
const BOARD: u32 = 0b011111_011111_011111_011111_011111;

/// The stones that are joined to an empty cell.
fn alive(stones: u32, empty: u32) -> u32 {
    let mut reached = empty;
    loop {
        let grown = reached
            | stones & (reached << 1 | reached >> 1 | reached << STRIDE | reached >> STRIDE);
        if grown == reached || grown == stones | empty {
            return grown & stones;
        }
        reached = grown;
    }
}

pub fn count(picture: &str) -> u64 {
    let white: u64 = picture.match_indices('o').map(|(at, _)| 1 << at).sum();
    let successors = |&state: &u64| {
        let (white, black) = (state as u32, (state >> 32) as u32);
        bits(u64::from(BOARD & !white & !black)).filter_map(move |stone| {
            let black = black | stone as u32;
            let white = alive(white, BOARD & !white & !black);
            (alive(black, BOARD & !white & !black) == black)
                .then_some(u64::from(black) << 32 | u64::from(white))
        })
    };
    bfs_reach(white, successors).count() as u64
}
