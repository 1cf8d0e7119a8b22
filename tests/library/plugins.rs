//! Recognising rules, and the two constructions that rest on it.

mod editorial;
mod likeness;
mod safety;

use gridrule::{Error, Puzzle, Report, Rules, Solver};
use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(594), failure_persistence: None, ..Config::default() }
}

/// Built-in rules without their levels, with each `(old, new)` replaced throughout.
fn edited(name: &str, edits: &[(&str, &str)]) -> Rules {
    let builtin = Rules::builtin(name).unwrap();
    let mut text = builtin.source().text().split("\n---\n").next().unwrap().to_owned();
    for (old, new) in edits {
        assert!(text.contains(old), "no {old:?} in {name}");
        text = text.replace(old, new);
    }
    Rules::parse(&text).unwrap_or_else(|error| panic!("{error}"))
}

fn puzzle(rules: &Rules, picture: &str) -> Puzzle {
    Puzzle::new(rules.level_from_rows(picture.lines()).unwrap()).unwrap()
}

/// Solves a level, and checks the report against a replay of its own.
fn solve(strategy: &str, puzzle: &Puzzle) -> Report {
    let report = Solver::new().strategy(strategy).solve(puzzle);
    let report = report.unwrap_or_else(|error| panic!("{error}\n{}", puzzle.start()));
    if report.cost.is_some() {
        let end = report.moves.iter().fold(puzzle.start(), |at, played| at.play(played).unwrap());
        assert!(end.is_goal().unwrap(), "{end}");
        assert_eq!(end.value().unwrap(), report.value, "{end}");
    }
    report
}

#[track_caller]
fn assert_declines(strategy: &str, board: &gridrule::Board, why: &str) {
    match Solver::new().strategy(strategy).solve_from(board) {
        Err(Error::NotApplicable(said)) => assert!(said.contains(why), "no {why:?} in {said:?}"),
        other => panic!("{other:?}"),
    }
}
