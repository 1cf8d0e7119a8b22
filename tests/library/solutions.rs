//! The next-best solutions, of any problem and of levels.

use std::collections::{BTreeMap, HashSet};

use gridrule::search::{Admissible, Blind, Limits, Problem, Ranked, Status, Stop, problem};
use gridrule::{Puzzle, Solutions, Solver};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::analysis::brute_force::{Graph, builtin, levels, maximizes, play, puzzle};

/// By node, the ends and costs of its edges. The start is 0.
type Edges = Vec<Vec<(usize, u64)>>;
const NODES: usize = 9;

fn is_goal(node: &usize) -> bool {
    *node >= NODES - 2
}

/// Every loop-free path from `start` with its least cost, by trying them all.
fn all_paths(edges: &Edges, start: usize) -> BTreeMap<Vec<usize>, u64> {
    let (mut found, mut stack) = (BTreeMap::new(), vec![(vec![start], 0)]);
    while let Some((path, cost)) = stack.pop() {
        let end = path[path.len() - 1];
        if is_goal(&end) {
            let known = found.entry(path).or_insert(cost);
            *known = cost.min(*known);
            continue;
        }
        for &(next, step) in edges[end].iter().filter(|(next, _)| !path.contains(next)) {
            stack.push(([&path[..], &[next]].concat(), cost + step));
        }
    }
    found
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// The heuristic is admissible but not consistent, and the search is stopped at every node.
    #[test]
    fn all_loop_free_paths_come_cheapest_first(
        edges in prop::collection::vec(prop::collection::vec((0..NODES, 0..4_u64), 0..6), NODES),
        shares in prop::collection::vec(0..3_u64, NODES),
    ) {
        let left = |node| all_paths(&edges, node).into_values().min().unwrap_or(9);
        let estimates: Vec<_> = (0..NODES).map(|node| left(node) * shares[node] / 2).collect();
        let graph = problem(|| 0, |&node: &usize| edges[node].clone(), is_goal);
        let mut ranked = Ranked::new(graph, Admissible(|&node: &usize| estimates[node]));
        let (mut found, mut nodes) = (Vec::new(), 0);
        while !ranked.is_complete() {
            ranked = ranked.limits(Limits::new().max_nodes(nodes));
            found.extend(ranked.by_ref().map(|solution| (solution.states, solution.cost)));
            nodes += 1;
        }
        prop_assert!(found.is_sorted_by_key(|(_, cost)| cost));
        found.sort();
        prop_assert_eq!(found, Vec::from_iter(all_paths(&edges, 0)));
    }
}

fn plane(goal: (i32, i32)) -> impl Problem<State = (i32, i32)> {
    let steps = |&(x, y): &(i32, i32)| [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)];
    problem(|| (0, 0), move |at| steps(at).map(|next| (next, 1)), move |&at| at == goal)
}

#[test]
fn an_endless_space_is_searched_only_as_far_as_needed() {
    // This estimate is too high, and is not promised to be otherwise.
    let mut ranked = Ranked::new(plane((3, 3)), |&(x, _): &(i32, i32)| 9 * x.unsigned_abs() as u64);
    let costs: Vec<_> = ranked.by_ref().take(21).map(|solution| solution.cost).collect();
    assert_eq!(costs, [vec![6; 20], vec![8]].concat());
    assert!(!ranked.is_complete() && ranked.stop().is_none() && ranked.stats().expanded < 500);
}

#[test]
fn a_limit_ends_the_list_and_is_named() {
    let limits = [Limits::new().max_nodes(500), Limits::new().memory(1 << 16)];
    for (limits, stop) in limits.into_iter().zip([Stop::Nodes, Stop::Memory]) {
        let mut ranked = Ranked::new(plane((99, 99)), Blind).limits(limits);
        assert_eq!((ranked.next(), ranked.stop(), ranked.is_complete()), (None, Some(stop), false));
    }
}

#[test]
fn free_loops_that_lead_nowhere_are_not_tried_in_every_order() {
    // A clique of 40, from which the only way on is back through the start.
    let moves = |&node: &u32| (0..40 + u32::from(node == 0)).map(|next| (next, 0));
    let mut ranked = Ranked::new(problem(|| 0, moves, |&node| node == 40), Blind);
    assert_eq!(ranked.by_ref().map(|solution| solution.states).collect::<Vec<_>>(), [[0, 40]]);
    assert!(ranked.is_complete());
}

/// Also checks that they are distinct, are what they claim, and have no loops.
fn solutions(puzzle: &Puzzle, count: usize) -> Solutions {
    let solutions = Solver::new().solutions(puzzle, count).unwrap();
    let distinct: HashSet<_> = solutions.list.iter().map(|of| &of.moves).collect();
    assert_eq!((distinct.len(), solutions.stop), (solutions.list.len(), None));
    for of in &solutions.list {
        let (mut board, mut seen) = (puzzle.start(), HashSet::new());
        for played in &of.moves {
            assert!(of.value.is_some() || !board.is_goal().unwrap());
            let next = board.play(played).unwrap();
            seen.insert(std::mem::replace(&mut board, next).to_string());
            assert!(!seen.contains(&board.to_string()));
        }
        assert!(board.is_goal().unwrap() && board.value().unwrap() == of.value);
        assert_eq!(of.moves.iter().map(|m| puzzle.cost_of(m).unwrap()).sum::<u64>(), of.cost);
    }
    let report = &solutions.report;
    assert_eq!(solutions.list.first().map(|of| &of.moves), report.optimal.then_some(&report.moves));
    solutions
}

fn costs(solutions: &Solutions) -> Vec<u64> {
    solutions.list.iter().map(|of| of.cost).collect()
}

#[test]
fn eight_queens_have_exactly_92() {
    assert_eq!(costs(&solutions(&builtin("queens", &"........\n".repeat(8)), 100)), [8; 92]);
}

#[test]
fn free_walks_give_solutions_of_equal_cost() {
    let level = builtin("sokoban-pushes", "#######\n#@    #\n#  $  #\n#   . #\n#######");
    assert_eq!(costs(&solutions(&level, 20)), [2; 20]);
}

#[test]
fn a_fifteen_puzzle_has_detours() {
    let level = builtin("sliding", "1 2 3 4\n5 0 6 8\n9 11 7 12\n13 10 14 15");
    let costs = costs(&solutions(&level, 10));
    assert!(costs.len() == 10 && costs.is_sorted() && costs[0] == 6 && costs[1] > 6, "{costs:?}");
}

/// The costs of the loop-free ways on from `path` that cost less than `bound` in all.
fn cheaper(graph: &Graph, left: &[Option<u64>], path: &[usize], paid: u64, bound: u64) -> Vec<u64> {
    let end = path[path.len() - 1];
    match left[end] {
        Some(left) if paid + left >= bound => Vec::new(),
        Some(_) if graph.is_goal[end] => vec![paid],
        Some(_) => (graph.edges[end].iter().filter(|edge| !path.contains(&edge.to)))
            .flat_map(|e| cheaper(graph, left, &[path, &[e.to]].concat(), paid + e.cost, bound))
            .collect(),
        None => Vec::new(),
    }
}

#[test]
fn nothing_better_is_left_out_on_random_levels() {
    const WANTED: usize = 12;
    for (rules, picture) in &levels() {
        println!("{:?}\n{picture}", rules.title());
        let puzzle = puzzle(rules, picture);
        let (found, graph) = (solutions(&puzzle, WANTED), Graph::of(&puzzle));
        assert_eq!(found.list.is_empty(), found.report.status == Status::Unsolvable);
        if rules.has_objective() {
            let mut values: Vec<_> = graph.boards.iter().map(|of| of.value().unwrap()).collect();
            values.sort_by_key(|value| value.map(|v| if maximizes(&puzzle) { -v } else { v }));
            values.truncate(WANTED);
            assert_eq!(found.list.iter().map(|of| of.value).collect::<Vec<_>>(), values);
            let ends = found.list.iter().map(|of| graph.numbers[&play(&puzzle, &of.moves)]);
            assert_eq!(ends.collect::<HashSet<_>>().len(), values.len());
            continue;
        }
        let mut costs = costs(&found);
        assert!(costs.is_sorted());
        let bound = costs.get(WANTED - 1).copied().unwrap_or(u64::MAX);
        let mut expected = cheaper(&graph, &graph.costs(""), &[0], 0, bound);
        expected.sort_unstable();
        costs.retain(|&cost| cost < bound);
        assert_eq!(costs, expected);
    }
}
