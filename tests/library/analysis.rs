//! The designer's report, against published figures and against brute force.

pub mod brute_force;

use std::collections::BTreeSet;

use brute_force::{Edge, Graph, builtin, levels, play, puzzle};
use gridrule::search::{Limits, Status, Stop};
use gridrule::{Analysis, Board, Error, Need, Position, Puzzle, Removal, Rules, Solver};

fn analyze(puzzle: &Puzzle) -> Analysis {
    Solver::new().analyze(puzzle).unwrap()
}

fn solutions(analysis: &Analysis) -> String {
    analysis.shortest_solutions.as_ref().unwrap().to_string()
}

#[test]
fn eight_queens_have_92_solutions() {
    assert_eq!(solutions(&analyze(&builtin("queens", &"........\n".repeat(8)))), "92");
}

#[test]
fn a_knight_has_304_tours_from_the_corner_of_five_by_five() {
    let picture = "N....\n".to_owned() + &".....\n".repeat(4);
    assert_eq!(solutions(&analyze(&builtin("knights-tour", &picture))), "304");
}

#[test]
#[ignore = "needs a release build, a minute and 3 GB"]
fn the_central_game_of_peg_solitaire_has_its_published_number_of_solutions() {
    let picture = "  ooo\n  ooo\nooooooo\nooo.ooo\nooooooo\n  ooo\n  ooo\n";
    let analysis = analyze(&builtin("peg-solitaire", picture));
    assert_eq!((analysis.states, analysis.cost), (187_636_299, Some(31)));
    assert_eq!(solutions(&analysis), "40861647040079968");
    assert!(analysis.is_complete());
}

#[test]
fn the_hardest_start_of_the_hardest_rush_hour_cluster_takes_51_moves() {
    let hardest = builtin("rush-hour", "GBBoLoGHIoLMGHIAAMCCCKoMooJKDDEEJFFo");
    let solution = analyze(&hardest).solution;
    for played in [20, 51] {
        let picture = play(&hardest, &solution[..played]).to_level_text().unwrap();
        let analysis = analyze(&builtin("rush-hour", &picture));
        assert_eq!((analysis.states, analysis.cost), (4780, Some(51 - played as u64)));
        let start = analysis.hardest_start.unwrap();
        assert_eq!(start.cost_left, Some(51));
        let level = builtin("rush-hour", &start.board.to_level_text().unwrap());
        assert_eq!(Solver::new().solve(&level).unwrap().cost, Some(51));
    }
}

#[test]
fn a_count_may_pass_every_integer_type() {
    let rules = "empty \".\"\ncounter n 0..200\nmove a: n += 1\nmove b: n += 1\ngoal n == 200\n";
    let two_to_the_200 = "1606938044258990275541962092341162602522202993782792835301376";
    assert_eq!(solutions(&analyze(&puzzle(&Rules::parse(rules).unwrap(), "."))), two_to_the_200);
}

#[test]
fn a_body_is_taken_off_whole_and_requirements_still_hold() {
    let pieces = analyze(&builtin("rush-hour", "BBoooooooCooAAoCooooooooooooooooooox")).pieces;
    let verdicts: Vec<_> =
        pieces.iter().flatten().map(|of| (&*of.name, of.cells.len(), of.removal)).collect();
    let (harmless, matters) = (Removal::Harmless, Removal::Matters);
    assert_eq!(
        verdicts,
        [("car", 2, harmless), ("car", 2, matters), ("red", 2, matters), ("wall", 1, harmless)]
    );
}

#[test]
fn only_the_outer_wall_is_left_out_of_the_pieces() {
    let walls = |name, picture| -> Vec<String> {
        let pieces = analyze(&builtin(name, picture)).pieces.unwrap().into_iter();
        pieces
            .filter(|piece| piece.name == "wall")
            .map(|piece| piece.cells[0].to_string())
            .collect()
    };
    assert_eq!(walls("sokoban", "  ####\n###  #\n#@$. #\n# #  #\n######"), ["r4c3"]);
    assert_eq!(walls("sokoban", "#######\n#######\n##@$.##\n#######\n#######").len(), 0);
    assert_eq!(walls("keys-and-doors", "#####\n#@..>\n#.#.#\n#####"), ["r3c3"]);
    assert_eq!(walls("keys-and-doors", "#...\n@..>\n...#"), ["r1c1", "r3c4"]);
}

#[test]
fn a_door_that_forces_a_move_is_not_spare() {
    let pieces = analyze(&builtin("keys-and-doors", "######\n#@kD>#\n######")).pieces.unwrap();
    let door = pieces.iter().find(|piece| piece.name == "door").unwrap();
    assert_eq!(
        (door.removal, &door.skipped_moves[..]),
        (Removal::Shortcut, &["open".to_owned()][..])
    );
}

#[test]
fn a_fault_in_any_state_is_an_error() {
    let rules =
        "empty \".\"\ncounter n 0..9\nmove up: n += 1\ngoal n * n * 922337203685477580 == 0\n";
    let result = Solver::new().analyze(&puzzle(&Rules::parse(rules).unwrap(), "."));
    assert!(matches!(result, Err(Error::Fault(_))), "{result:?}");
}

#[test]
fn under_any_limit_a_figure_is_right_or_absent() {
    let level = builtin("gameball", ".**\n***\n***");
    let whole = analyze(&level);
    let by_nodes =
        (0..whole.stats.expanded).step_by(13).map(|nodes| Limits::new().max_nodes(nodes));
    let by_memory = (1..40).map(|kilobytes| Limits::new().memory(kilobytes << 11));
    let mut stops = Vec::new();
    for limits in by_nodes.chain(by_memory) {
        let part = Solver::new().limits(limits).analyze(&level).unwrap();
        fn agrees<T: PartialEq>(part: &Option<T>, whole: &Option<T>) -> bool {
            part.is_none() || part == whole
        }
        assert!(whole.layers.starts_with(&part.layers) && part.status != Status::Unsolvable);
        assert!(!part.has_all_states || part.states == whole.states);
        assert!(agrees(&part.cost, &whole.cost) && agrees(&part.dead_ends, &whole.dead_ends));
        assert!(agrees(&part.shortest_solutions, &whole.shortest_solutions));
        assert!(agrees(&part.unused_moves, &whole.unused_moves));
        assert!(agrees(&part.needed_moves, &whole.needed_moves));
        assert!(!part.is_complete() || part.pieces == whole.pieces);
        stops.extend(part.stop);
    }
    assert!(stops.contains(&Stop::Nodes) && stops.contains(&Stop::Memory));
}

/// One level with what the analysis and brute force each make of it.
struct Case<'a> {
    puzzle: Puzzle,
    picture: &'a str,
    analysis: Analysis,
    graph: Graph,
    costs: Vec<Option<u64>>,
}

impl Case<'_> {
    fn best_moves(&self, from: usize) -> impl Iterator<Item = &Edge> {
        let edges = self.graph.edges[from].iter().filter(move |_| !self.graph.is_goal[from]);
        edges.filter(move |edge| {
            self.costs[edge.to].is_some_and(|left| Some(left + edge.cost) == self.costs[from])
        })
    }

    /// The state that a position's moves lead to, which must be what it says and by no detour.
    fn state_of(&self, position: &Position) -> usize {
        assert_eq!(play(&self.puzzle, &position.moves), position.board);
        let state = self.graph.numbers[&position.board];
        assert_eq!(position.moves.len(), self.graph.depths[state]);
        assert_eq!(position.cost_left, self.costs[state]);
        state
    }

    fn check_states(&self) {
        let Self { analysis, graph, costs, .. } = self;
        let layers: Vec<_> = graph.depths.chunk_by(|a, b| a == b).map(|l| l.len() as u64).collect();
        assert_eq!((analysis.states, &analysis.layers), (graph.boards.len() as u64, &layers));
        let dead_ends = costs.iter().filter(|cost| cost.is_none()).count();
        assert_eq!(analysis.dead_ends, Some(dead_ends as u64));
        let nearest = analysis.nearest_dead_end.as_ref().map(|position| self.state_of(position));
        let described = |state: usize| (graph.depths[state], costs[state]);
        assert_eq!(nearest.map(described), costs.iter().position(Option::is_none).map(described));
        let hardest = analysis.hardest_start.as_ref().map(|position| self.state_of(position));
        assert_eq!(hardest.and_then(|state| costs[state]), costs.iter().copied().max().flatten());
    }

    /// Walks all best moves at once, and gives the states passed. A loop never lets that end.
    fn check_solutions(&self) -> BTreeSet<usize> {
        let Self { analysis, graph, costs, puzzle, .. } = self;
        assert_eq!((analysis.cost, analysis.value), (costs[0], graph.value));
        assert_eq!(analysis.status == Status::Solved, costs[0].is_some());
        let paid: u64 = analysis.solution.iter().map(|of| puzzle.cost_of(of).unwrap()).sum();
        let end = graph.numbers[&play(puzzle, &analysis.solution)];
        assert_eq!(graph.is_goal[end].then_some(paid), costs[0]);
        let (mut ways, mut total, mut passed) = (vec![0_u128; costs.len()], 0, BTreeSet::new());
        ways[0] = costs[0].is_some().into();
        for _ in 0..costs.len() {
            let mut next = vec![0_u128; costs.len()];
            for (state, &count) in ways.iter().enumerate().filter(|(_, count)| **count > 0) {
                passed.insert(state);
                total = count.saturating_mul(graph.is_goal[state].into()).saturating_add(total);
                self.best_moves(state).for_each(|e| next[e.to] = next[e.to].saturating_add(count));
            }
            ways = next;
        }
        let loops = ways.iter().any(|&count| count > 0);
        assert_eq!(solutions(analysis), if loops { "infinite".into() } else { total.to_string() });
        passed
    }

    fn check_moves(&self) {
        let names = |is_listed: &dyn Fn(&str) -> bool| {
            let listed = self.puzzle.rules().move_names().filter(|name| is_listed(name));
            Some(listed.map(str::to_owned).collect())
        };
        let is_unused =
            |name: &str| self.graph.edges.iter().flatten().all(|edge| edge.name != name);
        let is_needed = |name: &str| self.costs[0].is_some() && self.graph.costs(name)[0].is_none();
        assert_eq!(self.analysis.unused_moves, names(&is_unused));
        assert_eq!(self.analysis.needed_moves, names(&is_needed));
    }

    fn check_heuristics(&self) {
        for check in self.analysis.heuristics.as_ref().unwrap() {
            let estimate = |board: &Board| {
                let mut balls = self.puzzle.cells().filter(|&at| board.piece(at) == Some("ball"));
                match &*check.name {
                    "balls" => balls.count().saturating_sub(1),
                    "low" => balls.count().saturating_sub(5),
                    _ => balls.next().map_or(0, |at| (at.row * at.col).saturating_sub(3)),
                }
            };
            let estimate = |state: usize| estimate(&self.graph.boards[state]) as u64;
            let is_excess = |&state: &usize| self.costs[state].is_some_and(|c| estimate(state) > c);
            let found = check.overestimate.as_ref().map(|excess| {
                let state = self.state_of(&excess.position);
                assert!(is_excess(&state) && excess.estimate == estimate(state));
                state
            });
            let depth = |state: usize| self.graph.depths[state];
            assert_eq!(found.map(depth), (0..self.costs.len()).find(is_excess).map(depth));
        }
    }

    fn check_pieces(&self) {
        let (pieces, start) = (self.analysis.pieces.as_ref().unwrap(), self.puzzle.start());
        let present = self.puzzle.cells().filter(|&at| start.piece(at).is_some()).count();
        let is_listed = |at| pieces.iter().any(|piece| piece.cells == [at]);
        let outer_wall =
            self.puzzle.cells().filter(|&at| start.piece(at) == Some("wall") && !is_listed(at));
        assert_eq!(
            pieces.len(),
            if self.costs[0].is_some() { present - outer_wall.count() } else { 0 }
        );
        let empty = if self.picture.contains('@') { "-" } else { "." };
        for piece in pieces {
            let at = (piece.cells[0].row - 1) * (self.puzzle.width() + 1) + piece.cells[0].col - 1;
            let mut picture = self.picture.to_owned();
            picture.replace_range(at..=at, empty);
            let rest = self.puzzle.rules().level(&picture).and_then(Puzzle::new);
            let rest = rest.ok().map(|rest| Graph::of(&rest)).filter(|rest| match rest.value {
                Some(_) => rest.value == self.graph.value,
                None => rest.costs("")[0] == self.costs[0],
            });
            let needed = self.analysis.needed_moves.iter().flatten().cloned();
            let skipped: Vec<_> = needed
                .filter(|name| rest.iter().any(|rest| rest.costs(name)[0].is_some()))
                .collect();
            let removal = match (rest, &skipped[..]) {
                (None, _) => Removal::Matters,
                (Some(_), []) => Removal::Harmless,
                (Some(_), _) => Removal::Shortcut,
            };
            assert_eq!((piece.removal, &piece.skipped_moves), (removal, &skipped));
        }
        let first_spare = pieces.iter().find(|piece| piece.removal == Removal::Harmless);
        assert_eq!(Solver::new().spare_piece(&self.puzzle).unwrap().as_ref(), first_spare);
    }

    fn check_needs(&self) {
        for name in self.puzzle.rules().move_names() {
            match Solver::new().needs(&self.puzzle, name).unwrap() {
                Need::Avoidable(moves) => {
                    assert!(moves.iter().all(|played| played.name() != name));
                    assert!(self.graph.is_goal[self.graph.numbers[&play(&self.puzzle, &moves)]]);
                }
                need => assert_eq!((need, self.graph.costs(name)[0]), (Need::Needed, None)),
            }
        }
    }

    fn check_graph(&self, passed: &BTreeSet<usize>) {
        assert_eq!(self.analysis.graph.is_some(), self.costs.len() <= 600);
        let Some(drawn) = &self.analysis.graph else { return };
        let states: Vec<_> = drawn.nodes().map(|node| self.graph.numbers[&node.board]).collect();
        assert_eq!(BTreeSet::from_iter(states.clone()), (0..self.costs.len()).collect());
        for (node, &state) in drawn.nodes().zip(&states) {
            assert_eq!(node.depth, self.graph.depths[state]);
            assert_eq!(
                [node.is_goal, node.is_dead_end, node.is_on_shortest_path],
                [self.graph.is_goal[state], self.costs[state].is_none(), passed.contains(&state)]
            );
        }
        let mut expected = BTreeSet::new();
        for (from, edges) in self.graph.edges.iter().enumerate() {
            let is_best = |to| passed.contains(&from) && self.best_moves(from).any(|e| e.to == to);
            expected.extend(edges.iter().map(|edge| (from, edge.to, is_best(edge.to))));
        }
        let edges = drawn.edges().map(|e| (states[e.from], states[e.to], e.is_on_shortest_path));
        assert_eq!((edges.len(), edges.collect()), (expected.len(), expected));
    }
}

#[test]
fn every_figure_agrees_with_brute_force() {
    let (mut unsolvable, mut infinite, mut overestimates) = (0, 0, 0);
    for (rules, picture) in &levels() {
        println!("{:?}\n{picture}", rules.title());
        let puzzle = puzzle(rules, picture);
        let (analysis, graph) = (analyze(&puzzle), Graph::of(&puzzle));
        assert!(analysis.is_complete() && analysis.has_all_states);
        unsolvable += usize::from(analysis.status == Status::Unsolvable);
        infinite += usize::from(solutions(&analysis) == "infinite");
        overestimates += analysis.heuristics.iter().flatten().flat_map(|h| &h.overestimate).count();
        let case = Case { costs: graph.costs(""), puzzle, picture, analysis, graph };
        case.check_states();
        case.check_graph(&case.check_solutions());
        case.check_moves();
        case.check_heuristics();
        case.check_pieces();
        case.check_needs();
    }
    assert!(unsolvable > 0 && infinite > 0 && overestimates > 0, "the levels lack a kind of case");
}
