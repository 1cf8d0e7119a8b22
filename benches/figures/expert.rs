//! What plain `gridrule solve` achieves from the catalogue's rules, on one thread.

use gridrule::search::Status;
use gridrule::{Expectation, Puzzle, Report, Solver};
use serde_json::{Value, json};

use crate::inputs::{
    ENGLISH_BOARD, KORF_1, builtin, data, gameball_cases, puzzle, puzzles, rows, solver, within,
};
use crate::peers;
use crate::trial::Bench;

const FRENCH_BOARD: &str = "  ooo\n ooooo\nooooooo\nooo.ooo\nooooooo\n ooooo\n  ooo";

/// Solves each puzzle, checks every proven cost against the known one, and sums up.
fn summary(solver: &Solver, cases: impl Iterator<Item = (Puzzle, Option<u64>)>) -> Value {
    let solve = |(puzzle, known): (Puzzle, Option<u64>)| {
        let report = solver.solve(&puzzle).unwrap();
        let is_possible =
            |known| report.lower_bound <= known && report.cost.is_none_or(|cost| cost >= known);
        assert!(
            known.is_none_or(|known| report.status != Status::Unsolvable && is_possible(known)),
            "{}",
            puzzle.start()
        );
        report
    };
    let reports: Vec<Report> = cases.map(solve).collect();
    let count = |holds: fn(&&Report) -> bool| reports.iter().filter(holds).count();
    let slowest = reports.iter().map(|report| report.stats.elapsed).max().unwrap_or_default();
    json!([
        reports.len().to_string(),
        count(|report| report.status == Status::Solved).to_string(),
        count(|report| report.optimal).to_string(),
        count(|report| report.status == Status::Unsolvable).to_string(),
        reports.iter().filter_map(|report| report.cost).sum::<u64>().to_string(),
        format!("{:.3} s", slowest.as_secs_f64()),
    ])
}

fn row(bench: &Bench, name: &str, work: impl FnOnce() -> Value) -> Option<f64> {
    let measured = bench.wants(name).then(|| bench.measure(name, "auto", 1, work))??;
    let (time, cells) = (format!("{:.2} s", measured.cpu_seconds), measured.answer.as_array()?);
    let cells = cells.iter().filter_map(Value::as_str);
    bench.print(&[name].into_iter().chain(cells).chain([&*time]).collect::<Vec<_>>());
    Some(measured.cpu_seconds)
}

pub fn table(bench: &Bench) {
    bench.print_heading(&[
        "Work",
        "Levels",
        "Solved",
        "Proven optimal",
        "Refuted",
        "Sum of costs",
        "Slowest",
        "All",
    ]);
    let single = |rules, level: &str| {
        summary(&solver("auto"), [(puzzle(&builtin(rules), level), None)].into_iter())
    };
    row(bench, "English peg solitaire", || single("peg-solitaire", ENGLISH_BOARD));
    row(bench, "French peg solitaire", || single("peg-solitaire", FRENCH_BOARD));
    row(bench, "The 14-15 swap", || single("sliding", "1 2 3 4 5 6 7 8 9 10 11 12 13 15 14 0"));
    row(bench, "Lights Out, 5×5", lights_out);
    korf(bench);
    gameball(bench);
    sokoban(bench);
    atomix(bench);
}

fn lights_out() -> Value {
    let rules = builtin("lights-out");
    let level = |seed: u32| {
        let lights = format!("{:025b}", seed.wrapping_mul(0x9e37_79b9) >> 7);
        (puzzle(&rules, &format!(";; width 5\n{lights}")), None)
    };
    summary(&solver("auto"), (0..1000).map(level))
}

fn with_cost(puzzle: Puzzle) -> (Puzzle, Option<u64>) {
    match puzzle.level().expectations() {
        &[Expectation::Cost(cost)] => (puzzle, Some(cost)),
        other => panic!("{other:?}"),
    }
}

fn atomix(bench: &Bench) -> Option<f64> {
    const NAME: &str = "Atomix, 10 s a level";
    let file = bench.wants(NAME).then(|| data("atomix.levels"))??;
    row(bench, NAME, || summary(&within(10), puzzles(&builtin("atomix"), &file).map(with_cost)))
}

fn korf(bench: &Bench) -> Option<()> {
    const NAME: &str = "Korf's 100";
    let file = bench.wants(NAME).then(|| data("korf100.levels"))??;
    let ours = row(bench, NAME, || {
        summary(&solver("auto"), puzzles(&builtin("sliding"), &file).map(with_cost))
    });
    let theirs =
        bench.measure(NAME, "pathfinding", 1, || json!(peers::sliding::solve(KORF_1)))?.cpu_seconds;
    let time = format!("{theirs:.2} s, {:.1}× as long", theirs / ours?);
    bench.print(&["`pathfinding` on instance 1 alone", "1", "1", "1", "0", "57", "", &time]);
    Some(())
}

fn gameball(bench: &Bench) -> Option<f64> {
    let (cases, rules) = (bench.wants("Gameball").then(gameball_cases)??, builtin("gameball"));
    let cases = cases.iter().map(|(picture, optimum)| (puzzle(&rules, picture), *optimum));
    row(bench, "Gameball, every case", || summary(&solver("auto"), cases))
}

fn sokoban(bench: &Bench) -> Option<()> {
    let (microban, known, boxoban) =
        (data("microban.xsb")?, data("microban-optimal.tsv")?, data("boxoban-hard.xsb")?);
    for (metric, rules, column, limits) in
        [("pushes", "sokoban-pushes", 2, &[1, 60][..]), ("moves", "sokoban", 1, &[10])]
    {
        for &seconds in limits {
            let costs = rows(&known).into_iter().map(|cells| cells[column].parse().ok());
            let name = format!("Microban, fewest {metric}, {seconds} s a level");
            row(bench, &name, || {
                summary(&within(seconds), puzzles(&builtin(rules), &microban).zip(costs))
            });
        }
        let cases = || puzzles(&builtin(rules), &boxoban).map(|puzzle| (puzzle, None));
        row(bench, &format!("Boxoban, fewest {metric}"), || summary(&solver("auto"), cases()));
    }
    Some(())
}
