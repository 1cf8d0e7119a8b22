//! This build's command line beside another's, which `GRIDRULE_BASELINE` names.

use std::ffi::OsStr;
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::{Value, json};

use crate::inputs::{ENGLISH_BOARD, data, gameball_cases};
use crate::trial::Bench;

enum Levels {
    /// The first so many of a file of reference data.
    Data(&'static str, usize),
    Text(&'static str),
    /// Every case that has a solution.
    Gameball,
}

use Levels::{Data, Gameball, Text};

/// Arguments, levels, and the runs of which the quickest counts.
const ROWS: &[(&str, Levels, usize)] = &[
    ("solve ricochet-robots", Data("ricochet.levels", 600), 1),
    ("solve rush-hour --strategy bfs", Data("rush-hour.rush", 1000), 7),
    ("solve rush-hour", Data("rush-hour.rush", 1000), 7),
    ("count sliding", Text("1 2 3 4 5\n6 7 8 9 0"), 7),
    ("count peg-solitaire --symmetry", Text(ENGLISH_BOARD), 2),
    ("count fox-and-go-2", Text(".....\n.o.o.\n..o..\n.o...\n....."), 3),
    ("solve sliding --strategy idastar --heuristic distance", Data("korf100.levels", 1), 3),
    ("solve sliding", Data("korf100.levels", 100), 2),
    ("solve sokoban --strategy bfs", Data("microban.xsb", 75), 3),
    ("solve sokoban-pushes", Data("microban.xsb", 92), 7),
    ("solve sokoban-pushes", Data("boxoban-hard.xsb", 1000), 3),
    ("solve sokoban", Data("boxoban-hard.xsb", 1000), 2),
    ("solve gameball", Gameball, 2),
];

/// The elapsed time, and what each level's line of JSON says that no build may differ in.
fn run(program: &OsStr, arguments: &str, levels: &Levels) -> Option<(f64, Vec<Value>)> {
    let mut command = Command::new(program);
    command.args(arguments.split(' ')).args(["--json", "--threads", "1"]);
    let text = match levels {
        Data(file, count) => {
            command.arg(data(file)?).args(["--level", &format!("1-{count}")]);
            String::new()
        }
        Text(text) => {
            command.arg("-");
            (*text).to_owned()
        }
        Gameball => {
            command.arg("-");
            let solvable = gameball_cases()?.into_iter().filter(|case| case.1.is_some());
            solvable.map(|(picture, _)| picture + "\n").collect()
        }
    };
    let began = Instant::now();
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    let (output, time) = (child.wait_with_output().unwrap(), began.elapsed().as_secs_f64());
    assert!(output.status.success(), "{arguments}");
    let lines = serde_json::Deserializer::from_slice(&output.stdout)
        .into_iter::<Value>()
        .map(Result::unwrap);
    Some((time, lines.map(|line| json!([line["cost"], line["optimal"], line["states"]])).collect()))
}

pub fn table(bench: &Bench) {
    let baseline =
        std::env::var_os("GRIDRULE_BASELINE").expect("GRIDRULE_BASELINE names a gridrule binary");
    let programs = [&*baseline, OsStr::new(env!("CARGO_BIN_EXE_gridrule"))];
    bench.print_heading(&["Command", "Levels", "Baseline", "This build", "Ratio"]);
    for (arguments, levels, runs) in ROWS.iter().filter(|row| bench.wants(row.0)) {
        let mut best = [f64::MAX; 2];
        for _ in 0..*runs {
            let [Some(theirs), Some(ours)] =
                programs.map(|program| run(program, arguments, levels))
            else {
                break;
            };
            assert_eq!(theirs.1, ours.1, "{arguments}");
            best = [best[0].min(theirs.0), best[1].min(ours.0)];
        }
        let levels = match levels {
            Data(file, count) => format!("{count} of `{file}`"),
            Text(_) => "1".to_owned(),
            Gameball => "all that can be solved".to_owned(),
        };
        if best[0] < f64::MAX {
            let [theirs, ours] = best.map(|time| format!("{time:.2} s"));
            bench.print(&[
                &format!("`{arguments}`"),
                &levels,
                &theirs,
                &ours,
                &format!("**{:.2}×**", best[0] / best[1]),
            ]);
        }
    }
}
