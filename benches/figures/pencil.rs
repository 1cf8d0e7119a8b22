//! Pencil puzzles: Sudoku beside a hand-written encoding, and the time to prove a solution unique.

use std::time::Duration;

use gridrule::Puzzle;
use serde_json::{Value, json};

use crate::inputs::{builtin, data, puzzle, puzzles, solver};
use crate::peers;
use crate::trial::Bench;

pub fn table(bench: &Bench) {
    bench.print_heading(&["Work", "gridrule", "By hand", "Ratio"]);
    if bench.wants("300 Sudokus") {
        against_a_hand_written_encoding(bench, "300 Sudokus");
    }
    bench.print_heading(&["Puzzles", "Levels", "Slowest", "All"]);
    for name in ["sudoku", "sudoku-16", "akari", "takuzu", "hitori"]
        .into_iter()
        .filter(|of| bench.wants(of))
    {
        let (Some(cases), rules) = (cases(name), builtin(name)) else { continue };
        uniqueness(
            bench,
            name,
            cases.iter().map(|[level, _]| puzzle(&rules, &level.join("\n"))),
            1,
        );
    }
    if let Some(folder) = data("nonograms").filter(|_| bench.wants("nonogram")) {
        let (rules, files) = (builtin("nonogram"), std::fs::read_dir(folder).unwrap());
        uniqueness(
            bench,
            "nonogram",
            files.flat_map(|file| puzzles(&rules, &file.unwrap().path())),
            1,
        );
    }
    if bench.wants("pentominoes") {
        let last = builtin("pentominoes")
            .levels()
            .last()
            .map(|level| Puzzle::new(level.unwrap()).unwrap());
        uniqueness(bench, "pentominoes, 3×20", last.into_iter(), 8);
    }
}

/// The rows of each level, and of its solution.
fn cases(name: &str) -> Option<Vec<[Vec<String>; 2]>> {
    let text = std::fs::read_to_string(data(&format!("{name}.jsonl"))?).unwrap();
    let rows = |case: Value| {
        ["level", "solved"].map(|key| serde_json::from_value(case[key].clone()).unwrap())
    };
    Some(text.lines().map(|line| rows(serde_json::from_str(line).unwrap())).collect())
}

fn against_a_hand_written_encoding(bench: &Bench, name: &str) -> Option<()> {
    let (levels, solved): (Vec<_>, Vec<_>) =
        cases("sudoku")?.iter().map(|[a, b]| (a.concat(), b.concat())).unzip();
    let ours = bench.measure(name, "gridrule", 9, || {
        let (rules, solver) = (builtin("sudoku"), solver("auto"));
        let end = |level: &String| solver.solve(&puzzle(&rules, level)).unwrap().end.unwrap();
        levels.iter().map(|level| end(level).rows().concat()).collect()
    });
    let theirs = bench.measure(name, "by hand", 9, || {
        levels.iter().map(|of| peers::sudoku::solve(of.as_bytes())).collect()
    });
    let (ours, theirs) = (ours?, theirs?);
    assert_eq!([ours.answer, theirs.answer], [json!(solved), json!(solved)]);
    let [own, other] =
        [ours.cpu_seconds, theirs.cpu_seconds].map(|seconds| format!("{seconds:.3} s"));
    bench.print(&[
        name,
        &own,
        &other,
        &format!("{:.2} times as long", ours.cpu_seconds / theirs.cpu_seconds),
    ]);
    Some(())
}

/// Lists all the solutions of each puzzle, which must be so many.
fn uniqueness(bench: &Bench, name: &str, puzzles: impl Iterator<Item = Puzzle>, solutions: usize) {
    let time = |puzzle: Puzzle| {
        let found = solver("auto").solutions(&puzzle, solutions + 1).unwrap();
        assert_eq!((found.list.len(), found.stop), (solutions, None));
        found.report.stats.elapsed
    };
    let figures = bench.measure(name, "gridrule", 1, || {
        let times: Vec<Duration> = puzzles.map(time).collect();
        json!([times.len(), times.iter().max().map(Duration::as_secs_f64)])
    });
    if let Some(of) = figures {
        let slowest = format!("{:.3} s", of.answer[1].as_f64().unwrap());
        bench.print(&[
            name,
            &of.answer[0].to_string(),
            &slowest,
            &format!("{:.2} s", of.cpu_seconds),
        ]);
    }
}
