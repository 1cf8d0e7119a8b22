//! A problem that is no grid: measuring 4 litres with jugs of 8, 5 and 3.

use std::time::Duration;

use gridrule::search::{Limits, Search, problem};

const SIZES: [u8; 3] = [8, 5, 3];

fn pourings(jugs: &[u8; 3]) -> Vec<([u8; 3], u64)> {
    let pour = |(from, to): (usize, usize)| {
        let (mut next, litres) = (*jugs, jugs[from].min(SIZES[to] - jugs[to]));
        next[from] -= litres;
        next[to] += litres;
        (next, u64::from(litres))
    };
    [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)].map(pour).into()
}

fn main() {
    let jugs = problem(|| [8, 0, 0], pourings, |jugs| jugs.contains(&4));
    let outcome =
        Search::dijkstra(jugs).limits(Limits::new().timeout(Duration::from_secs(1))).run();
    match outcome.solution {
        Some(best) => println!("{} litres poured: {:?}", best.cost, best.states),
        None => println!("{}", outcome.status),
    }
}
