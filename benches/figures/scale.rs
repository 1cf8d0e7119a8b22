//! Large inputs, and the smallest.

use gridrule::search::Status;
use gridrule::{Format, Puzzle, Source};
use serde_json::json;

use crate::inputs::{builtin, data, one_thread, puzzle, puzzles, solver};
use crate::trial::Bench;

const HARDEST: &str = "Ricochet Robots, the hardest known position";

fn row(bench: &Bench, name: &str, work: impl FnOnce() -> String) {
    if let Some(measured) =
        bench.wants(name).then(|| bench.measure(name, "gridrule", 1, || json!(work()))).flatten()
    {
        let (time, peak) =
            (format!("{:.3} s", measured.seconds), format!("{:.0} MB", measured.peak_bytes / 1e6));
        bench.print(&[name, measured.answer.as_str().unwrap_or_default(), &time, &peak]);
    }
}

/// A picture with a glyph for each row and column.
fn square(side: usize, glyph: impl Fn(usize, usize) -> char) -> String {
    (0..side).flat_map(|row| (0..side).map(move |col| (row, col))).fold(
        String::new(),
        |text, (row, col)| {
            text + if col == 0 { "\n" } else { "" } + glyph(row, col).encode_utf8(&mut [0; 4])
        },
    )
}

/// A fixed number below `bound` that looks random.
fn scatter(row: usize, col: usize, bound: usize) -> usize {
    fxhash::hash64(&(row, col, row * col)) as usize / 65_537 % bound
}

fn solved(rules: &str, level: &str) -> String {
    outcome(&puzzle(&builtin(rules), level))
}

fn outcome(puzzle: &Puzzle) -> String {
    let report = solver("auto").solve(puzzle).unwrap();
    assert_eq!(report.status, Status::Solved);
    let score = report
        .value
        .map_or_else(|| format!("cost {}", report.cost.unwrap()), |value| format!("value {value}"));
    format!("{score}, {}", if report.optimal { "optimal" } else { "not proven" })
}

pub fn table(bench: &Bench) {
    bench.print_heading(&["Work", "Result", "Time", "Peak"]);
    row(bench, "A small Sokoban level, rules and all", || solved("sokoban", "#####\n#@$.#\n#####"));
    for levels in [10_000, 100_000] {
        row(bench, &format!("{levels} Sokoban levels in one file"), || many_levels(levels));
    }
    row(bench, "Sokoban, 50×50, three boxes", || {
        let glyph = |row, col| match (row, col) {
            (0 | 49, _) | (_, 0 | 49) => '#',
            (1, 1) => '@',
            (6, 6) | (22, 10) | (10, 30) => '$',
            (44, 44) | (42, 8) | (6, 46) => '.',
            _ if row % 4 == 3 && col % 4 == 3 => '#',
            _ => ' ',
        };
        solved("sokoban-pushes", &square(50, glyph))
    });
    for side in [50, 100] {
        let stones = || square(side, |row, col| if scatter(row, col, 2) == 0 { 'o' } else { '.' });
        row(bench, &format!("`safety`, {side}×{side}, half white"), || {
            solved("fox-and-go-2", &stones())
        });
    }
    row(bench, "SameGame, 15×15, five colours", || {
        solved("samegame", &square(15, |row, col| b"RGBYP"[scatter(row, col, 5)] as char))
    });
    if let Some(file) = bench.wants(HARDEST).then(|| data("ricochet.levels")).flatten() {
        row(bench, HARDEST, || {
            outcome(&puzzles(&builtin("ricochet-robots"), &file).last().unwrap())
        });
    }
}

fn many_levels(levels: usize) -> String {
    let text = "######\n#.   #\n# $* #\n#  @ #\n######\n\n".repeat(levels);
    let solver = solver("auto").limits(one_thread());
    for level in builtin("sokoban").read_levels(&Source::new("levels", &text), Format::Text) {
        assert_eq!(solver.solve(&Puzzle::new(level.unwrap()).unwrap()).unwrap().cost, Some(9));
    }
    "all optimal".to_owned()
}
