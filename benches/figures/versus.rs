//! gridrule from its rules files, beside the `pathfinding` crate with hand-packed states.
//!
//! gridrule's time includes reading the levels, compiling them and replaying each solution.

use gridrule::search::Limits;
use gridrule::{Puzzle, Rules, Solver};
use serde_json::{Value, json};

use crate::inputs::{
    ENGLISH_BOARD, KORF_1, builtin, data, disguised, one_thread, puzzle, puzzles, solver,
};
use crate::peers;
use crate::trial::{Bench, Measured};

const OPEN_GO_BOARD: &str = ".....\n.o.o.\n..o..\n.o...\n.....";
/// The Microban levels that are compared are those that `bfs` solves within this many states.
const MICROBAN_NODES: u64 = 2_000_000;

struct Row<'a> {
    name: &'a str,
    rules: &'a str,
    runs: usize,
    /// What both sides must answer, where it is published.
    known: Option<Value>,
}

impl Row<'_> {
    fn run(
        &self,
        bench: &Bench,
        ours: impl Fn(&Rules) -> Value,
        theirs: impl FnOnce() -> Value,
    ) -> Option<Measured> {
        let Self { name, runs, .. } = *self;
        let plain = bench.measure(name, "gridrule", runs, || ours(&builtin(self.rules)));
        let renamed =
            bench.measure(name, "renamed", runs, || ours(&disguised(&builtin(self.rules))));
        let peer = bench.measure(name, "pathfinding", runs, theirs)?;
        let (plain, renamed) = (plain?, renamed?);
        assert_eq!((&plain.answer, &renamed.answer), (&peer.answer, &peer.answer), "{name}");
        assert!(self.known.as_ref().is_none_or(|known| *known == plain.answer), "{name}");
        let memory = |side: &Measured| match side.answer["states"].as_f64() {
            Some(states) => format!("{:.1} B a state", side.peak_bytes / states),
            None => format!("{:.0} MB", side.peak_bytes / 1e6),
        };
        bench.print(&[
            name,
            &format!("{:.2} s", plain.cpu_seconds),
            &format!("{:.2} s", peer.cpu_seconds),
            &format!("**{:.1}×**", peer.cpu_seconds / plain.cpu_seconds),
            &format!("{:+.0}%", 100.0 * (renamed.cpu_seconds / plain.cpu_seconds - 1.0)),
            &memory(&plain),
            &memory(&peer),
        ]);
        Some(plain)
    }
}

fn costs(solver: &Solver, puzzles: impl Iterator<Item = Puzzle>) -> Value {
    let cost = |puzzle| {
        let report = solver.solve(&puzzle).unwrap();
        assert!(report.optimal && report.cost == Some(report.moves.len() as u64));
        report.cost
    };
    json!(puzzles.map(cost).collect::<Vec<_>>())
}

fn states(count: u64) -> Value {
    json!({ "states": count })
}

fn count(rules: &Rules, level: &str) -> Value {
    states(solver("auto").count(&puzzle(rules, level)).unwrap().states())
}

type Work = fn(&Bench, &str) -> Option<()>;

pub fn table(bench: &Bench) {
    bench.print_heading(&[
        "Work",
        "gridrule",
        "`pathfinding`",
        "Ratio",
        "Renamed",
        "gridrule's peak",
        "`pathfinding`'s peak",
    ]);
    let rows: [(&str, Work); 6] = [
        ("`count sliding`, 2×5", sliding),
        ("`count peg-solitaire --symmetry`", pegs),
        ("`idastar` with `distance`, Korf's instance 1", korf),
        ("`bfs`, 1,000 Rush Hour levels", rush_hour),
        ("`bfs`, Microban", microban),
        ("`count fox-and-go-2`, 5×5", fox_and_go),
    ];
    for (name, row) in rows.into_iter().filter(|(name, _)| bench.wants(name)) {
        row(bench, name);
    }
}

fn sliding(bench: &Bench, name: &str) -> Option<()> {
    let row = Row { name, rules: "sliding", runs: 5, known: Some(states(1_814_400)) };
    row.run(
        bench,
        |rules| count(rules, "1 2 3 4 5\n6 7 8 9 0"),
        || states(peers::sliding::count(2, 5)),
    )
    .map(drop)
}

fn pegs(bench: &Bench, name: &str) -> Option<()> {
    let ours = |rules: &Rules, limits| {
        let census =
            Solver::new().limits(limits).count_up_to_symmetry(&puzzle(rules, ENGLISH_BOARD));
        states(census.unwrap().states())
    };
    let row = Row { name, rules: "peg-solitaire", runs: 1, known: Some(states(23_475_688)) };
    let one = row.run(bench, |rules| ours(rules, one_thread()), || states(peers::pegs::count()));
    let two = bench
        .measure(name, "two threads", 1, || ours(&builtin(row.rules), Limits::new().threads(2)))?;
    let one = one?;
    assert_eq!(one.answer, two.answer);
    let (time, gain) = (
        format!("{:.2} s elapsed", two.seconds),
        format!("{:.2}× one thread", one.seconds / two.seconds),
    );
    bench.print(&[
        "the same on two threads",
        &time,
        "",
        &gain,
        "",
        &format!("{:.1} B a state", two.peak_bytes / 23_475_688.0),
        "",
    ]);
    Some(())
}

fn korf(bench: &Bench, name: &str) -> Option<()> {
    let words = |tiles: [u8; 16]| tiles.map(|tile| tile.to_string()).join(" ");
    let level =
        format!("{}\n;; goal\n{}", words(KORF_1), words(std::array::from_fn(|at| at as u8)));
    let ours = |rules: &Rules| {
        costs(&solver("idastar").heuristic("distance"), [puzzle(rules, &level)].into_iter())
    };
    let row = Row { name, rules: "sliding", runs: 1, known: Some(json!([57])) };
    row.run(bench, ours, || json!([peers::sliding::solve(KORF_1)])).map(drop)
}

fn rush_hour(bench: &Bench, name: &str) -> Option<()> {
    let file = data("rush-hour.rush")?;
    let text = std::fs::read_to_string(&file).unwrap();
    let field = |index| text.lines().map(move |line| line.split(' ').nth(index).unwrap());
    let known =
        Some(json!(field(0).map(|moves| moves.parse::<u64>().unwrap()).collect::<Vec<_>>()));
    let theirs = || json!(field(1).map(peers::rush_hour::solve).collect::<Vec<_>>());
    Row { name, rules: "rush-hour", runs: 5, known }
        .run(bench, |rules| costs(&solver("bfs"), puzzles(rules, &file)), theirs)
        .map(drop)
}

fn microban(bench: &Bench, name: &str) -> Option<()> {
    const LEVELS: &str = "GRIDRULE_MICROBAN_LEVELS";
    let file = data("microban.xsb")?;
    let all = |rules: &Rules| puzzles(rules, &file);
    let numbers: Vec<usize> = bench.once(LEVELS, || {
        let solver = solver("bfs").limits(one_thread().max_nodes(MICROBAN_NODES));
        let both_finish = |puzzle: &Puzzle| {
            peers::sokoban::Level::read(&puzzle.start().to_string()).is_some()
                && solver.solve(puzzle).unwrap().optimal
        };
        all(&builtin("sokoban")).filter(both_finish).map(|puzzle| puzzle.level().number()).collect()
    });
    let chosen =
        |rules: &Rules| all(rules).filter(|puzzle| numbers.contains(&puzzle.level().number()));
    let pictures: Vec<String> =
        chosen(&builtin("sokoban")).map(|puzzle| puzzle.start().to_string()).collect();
    let theirs = || {
        json!(
            pictures
                .iter()
                .map(|picture| peers::sokoban::Level::read(picture).unwrap().solve())
                .collect::<Vec<_>>()
        )
    };
    let row = Row {
        name: &format!("{name}, {} levels", numbers.len()),
        rules: "sokoban",
        runs: 3,
        known: None,
    };
    row.run(bench, |rules| costs(&solver("bfs"), chosen(rules)), theirs).map(drop)
}

fn fox_and_go(bench: &Bench, name: &str) -> Option<()> {
    let row = Row { name, rules: "fox-and-go-2", runs: 3, known: None };
    row.run(
        bench,
        |rules| count(rules, OPEN_GO_BOARD),
        || states(peers::fox_and_go::count(OPEN_GO_BOARD)),
    )
    .map(drop)
}
