//! Sliding tiles, four bits a cell.

use pathfinding::prelude::{bfs_reach, idastar};

fn neighbours(rows: u8, cols: u8) -> Vec<Vec<u8>> {
    let around = |at: u8| {
        let steps = [
            (at >= cols, at.wrapping_sub(cols)),
            (!at.is_multiple_of(cols), at.wrapping_sub(1)),
            (at % cols < cols - 1, at + 1),
            (at / cols < rows - 1, at + cols),
        ];
        steps.into_iter().filter(|step| step.0).map(|step| step.1).collect()
    };
    (0..rows * cols).map(around).collect()
}

/// The board after the tile at `from` slides into the hole, and that tile.
fn slide(tiles: u64, hole: u8, from: u8) -> (u64, usize) {
    let tile = tiles >> (4 * from) & 15;
    (tiles ^ tile << (4 * from) ^ tile << (4 * hole), tile as usize)
}

/// The hole's place rides in the top four bits.
pub fn count(rows: u8, cols: u8) -> u64 {
    let neighbours = neighbours(rows, cols);
    let start: u64 = (0..u64::from(rows * cols)).map(|at| at << (4 * at)).sum();
    let successors = |&state: &u64| {
        let (hole, tiles) = ((state >> 60) as u8, state << 4 >> 4);
        neighbours[usize::from(hole)]
            .iter()
            .map(move |&from| slide(tiles, hole, from).0 | u64::from(from) << 60)
    };
    bfs_reach(start, successors).count() as u64
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Position {
    tiles: u64,
    hole: u8,
    /// Manhattan distance, kept up by differences.
    distance: u8,
}

/// The fewest moves to the goal with tile `n` at place `n`.
pub fn solve(start: [u8; 16]) -> u32 {
    let neighbours = neighbours(4, 4);
    let apart =
        |tile: usize, at: usize| ((tile / 4).abs_diff(at / 4) + (tile % 4).abs_diff(at % 4)) as u8;
    let distances: &[[u8; 16]; 16] = &std::array::from_fn(|tile| {
        std::array::from_fn(|at| if tile == 0 { 0 } else { apart(tile, at) })
    });
    let start = Position {
        tiles: (0..16).map(|at| u64::from(start[at]) << (4 * at)).sum(),
        hole: start.iter().position(|&tile| tile == 0).unwrap() as u8,
        distance: (0..16).map(|at| distances[usize::from(start[at])][at]).sum(),
    };
    let successors = |&Position { tiles, hole, distance }: &Position| {
        neighbours[usize::from(hole)].iter().map(move |&from| {
            let (tiles, tile) = slide(tiles, hole, from);
            let distance =
                distance + distances[tile][usize::from(hole)] - distances[tile][usize::from(from)];
            (Position { tiles, hole: from, distance }, 1)
        })
    };
    idastar(&start, successors, |at| u32::from(at.distance), |at| at.distance == 0).unwrap().1
}
