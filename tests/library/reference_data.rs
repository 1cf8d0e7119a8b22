//! Results on reference data, which lies in the folder that `GRIDRULE_DATA` names.

use std::path::PathBuf;

use gridrule::search::{Limits, Status};
use gridrule::{Expectation, Puzzle, Rules, Ruling, Solver};

use crate::solver::{ENGLISH_BOARD, gameball, puzzle};

pub fn path(file: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("GRIDRULE_DATA").expect("GRIDRULE_DATA")).join(file)
}

fn puzzles(rules: &str, file: &str) -> Vec<Puzzle> {
    let levels = Rules::builtin(rules).unwrap().load_levels(path(file)).unwrap();
    levels.map(|level| Puzzle::new(level.unwrap()).unwrap()).collect()
}

/// The numbers of a table with a heading; `None` for what is unknown or impossible.
fn table(file: &str) -> Vec<Vec<Option<u64>>> {
    let text = std::fs::read_to_string(path(file)).unwrap();
    text.lines()
        .skip(1)
        .map(|line| line.split('\t').map(|cell| cell.parse().ok()).collect())
        .collect()
}

fn solver() -> Solver {
    Solver::new().limits(Limits::new().threads(1))
}

/// Each board's cells, its shorter side, the board and its optimum.
fn gameball_cases() -> impl Iterator<Item = (usize, usize, Puzzle, Option<u64>)> {
    table("gameball-optimal.tsv").into_iter().map(|row| {
        let [rows, cols, hole_row, hole_col] = [0, 1, 2, 3].map(|at| row[at].unwrap() as usize);
        (rows * cols, rows.min(cols), gameball(rows, cols, (hole_row, hole_col)), row[4])
    })
}

#[test]
#[ignore = "needs the reference data"]
fn bfs_and_astar_on_the_ball_count_prove_small_gameball_optima() {
    for (_, _, puzzle, optimum) in gameball_cases().filter(|case| case.0 <= 16) {
        for solver in [solver().strategy("bfs"), solver().strategy("astar").heuristic("balls")] {
            let report = solver.solve(&puzzle).unwrap();
            assert_eq!(
                (report.cost, report.optimal),
                (optimum, optimum.is_some()),
                "{}",
                puzzle.start()
            );
        }
    }
}

#[test]
#[ignore = "needs the reference data"]
fn greedy_on_the_ball_count_finishes_every_hole_of_the_largest_board() {
    let greedy = solver().strategy("greedy").heuristic("balls");
    let solved = gameball_cases()
        .filter(|case| case.0 == 100)
        .filter(|case| greedy.solve(&case.2).unwrap().status == Status::Solved);
    assert_eq!(solved.count(), 100);
}

#[test]
#[ignore = "needs the reference data"]
fn auto_finds_every_gameball_optimum() {
    let mut operations = 0;
    for (_, shorter_side, puzzle, optimum) in gameball_cases() {
        let report = solver().solve(&puzzle).unwrap();
        assert!(
            report.cost == optimum && (report.optimal || shorter_side < 4),
            "{}",
            puzzle.start()
        );
        operations += report.moves.len();
    }
    assert_eq!(operations, 143_526);
}

#[test]
#[ignore = "needs the reference data"]
fn korf_and_rush_hour_meet_their_expectations() {
    for (rules, file, checks) in
        [("sliding", "korf100.levels", 100), ("rush-hour", "rush-hour.rush", 2000)]
    {
        let solver = solver();
        let rulings =
            puzzles(rules, file).into_iter().flat_map(|puzzle| solver.test(&puzzle).unwrap());
        assert_eq!(rulings.filter(|check| check.ruling == Ruling::Passed).count(), checks);
    }
}

#[test]
#[ignore = "needs the reference data"]
fn microban_optima_and_bounds_agree_with_the_known_ones() {
    // A few seconds a level; the benchmarks have the figures under time limits.
    let limited = Solver::new().limits(Limits::new().threads(1).max_nodes(1_000_000));
    for (rules, column, least_proven) in [("sokoban", 1, 140), ("sokoban-pushes", 2, 151)] {
        let mut proven = 0;
        for (puzzle, known) in
            puzzles(rules, "microban.xsb").iter().zip(table("microban-optimal.tsv"))
        {
            let report = limited.solve(puzzle).unwrap();
            let is_between =
                |known| report.lower_bound <= known && report.cost.is_none_or(|cost| known <= cost);
            assert!(
                report.status != Status::Unsolvable && known[column].is_none_or(is_between),
                "{report:?}"
            );
            proven += usize::from(report.optimal);
        }
        assert!(proven >= least_proven, "{rules}: {proven}");
    }
}

#[test]
#[ignore = "needs the reference data"]
fn every_boxoban_level_is_proven_both_ways() {
    for rules in ["sokoban", "sokoban-pushes"] {
        let proven = puzzles(rules, "boxoban-hard.xsb")
            .into_iter()
            .filter(|puzzle| solver().solve(puzzle).unwrap().optimal);
        assert_eq!(proven.count(), 1000);
    }
}

#[test]
#[ignore = "needs the reference data"]
fn layers_are_the_published_ones() {
    let text = std::fs::read_to_string(path("counts.txt")).unwrap();
    let published = |heading: &str| -> Vec<u64> {
        let line = text.lines().skip_while(|line| !line.starts_with(heading)).nth(1).unwrap();
        line.split(',').map(|count| count.parse().unwrap()).collect()
    };
    let solver = Solver::new().limits(Limits::new().memory(2 << 30));
    let cases = [
        ("8-puzzle", "sliding", "1 2 3 4 5 6 7 8 0"),
        ("2x5", "sliding", "1 2 3 4 5\n6 7 8 9 0"),
        ("3x4", "sliding", "1 2 3 4\n5 6 7 8\n9 10 11 0"),
    ];
    for (heading, rules, level) in cases {
        assert_eq!(
            solver.count(&puzzle(rules, level)).unwrap().layers,
            published(heading),
            "{heading}"
        );
    }
    // The file's row has 476,104 for 467,104, and so sums to 9,000 more than its own total of 2²³.
    // That layer is therefore taken from the total.
    let mut lights_out = published("Lights Out");
    lights_out[7] -= lights_out.iter().sum::<u64>() - (1 << 23);
    assert_eq!(
        solver.count(&puzzle("lights-out", &"00000\n".repeat(5))).unwrap().layers,
        lights_out
    );
    let pegs = solver.count_up_to_symmetry(&puzzle("peg-solitaire", ENGLISH_BOARD)).unwrap();
    assert_eq!(pegs.layers, published("English peg solitaire, centre vacant"));
}

#[test]
#[ignore = "needs the reference data"]
fn no_bound_or_proof_for_atomix_disagrees_with_its_optima() {
    let solver = Solver::new().limits(Limits::new().threads(1).max_nodes(50_000));
    let proven = puzzles("atomix", "atomix.levels").into_iter().filter(|puzzle| {
        let &[Expectation::Cost(optimum)] = puzzle.level().expectations() else { panic!() };
        let report = solver.solve(puzzle).unwrap();
        assert!(report.lower_bound <= optimum, "{}", puzzle.start());
        assert!(report.cost.is_none_or(|cost| cost >= optimum), "{}", puzzle.start());
        report.optimal
    });
    assert!(proven.count() >= 20);
}
