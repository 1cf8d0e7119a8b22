//! Rush Hour: three bits for each car's place in its lane, and a bitboard of what is taken.

use pathfinding::prelude::bfs;
use smallvec::SmallVec;

struct Car {
    /// By place in its lane, its cells.
    cells: Vec<u64>,
}

/// The fewest moves for a board of 36 letters. Car `A` is the red one.
pub fn solve(board: &str) -> usize {
    let cells_of = |letter| {
        board
            .bytes()
            .enumerate()
            .filter(|&(_, of)| of == letter)
            .map(|(at, _)| 1u64 << at)
            .sum::<u64>()
    };
    let (walls, mut cars, mut start) = (cells_of(b'x'), Vec::new(), 0u64);
    for cells in (b'A'..=b'Z').map(cells_of).filter(|&cells| cells != 0) {
        let first = cells.trailing_zeros();
        let (step, place) = if cells >> first & 2 != 0 { (1, first % 6) } else { (6, first / 6) };
        start |= u64::from(place) << (3 * cars.len());
        cars.push(Car {
            cells: (0..=6 - cells.count_ones())
                .map(|to| cells >> (step * place) << (step * to))
                .collect(),
        });
    }
    let successors = |&state: &u64| {
        let place = |car: usize| (state >> (3 * car) & 7) as usize;
        let taken = cars
            .iter()
            .enumerate()
            .fold(walls, |taken, (index, car)| taken | car.cells[place(index)]);
        let mut next = SmallVec::<[u64; 48]>::new();
        for (index, car) in cars.iter().enumerate() {
            let from = place(index);
            let is_free = |&to: &usize| car.cells[to] & taken & !car.cells[from] == 0;
            let moved = |to: usize| state ^ ((from ^ to) as u64) << (3 * index);
            (0..from).rev().take_while(is_free).for_each(|to| next.push(moved(to)));
            (from + 1..car.cells.len()).take_while(is_free).for_each(|to| next.push(moved(to)));
        }
        next
    };
    let exit = cars[0].cells.len() as u64 - 1;
    bfs(&start, successors, |&state| state & 7 == exit).unwrap().len() - 1
}
