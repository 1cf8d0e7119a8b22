//! Levels for the benchmarks, and the solver as they use it.

use std::path::PathBuf;
use std::time::Duration;

use gridrule::search::Limits;
use gridrule::{Puzzle, Rules, Solver};

pub const ENGLISH_BOARD: &str = "  ooo\n  ooo\nooooooo\nooo.ooo\nooooooo\n  ooo\n  ooo";

/// The first of Richard Korf's 100 instances (1985), which takes 57 moves.
pub const KORF_1: [u8; 16] = [14, 13, 15, 7, 11, 12, 9, 5, 6, 0, 2, 1, 4, 8, 10, 3];

pub fn data(file: &str) -> Option<PathBuf> {
    let folder = std::env::var_os("GRIDRULE_DATA");
    if folder.is_none() {
        eprintln!("left out a row that needs {file}: set GRIDRULE_DATA");
    }
    Some(PathBuf::from(folder?).join(file))
}

pub fn builtin(name: &str) -> Rules {
    Rules::builtin(name).unwrap()
}

pub fn puzzle(rules: &Rules, level: &str) -> Puzzle {
    Puzzle::new(rules.level(level).unwrap()).unwrap()
}

pub fn puzzles(rules: &Rules, file: &PathBuf) -> impl Iterator<Item = Puzzle> + use<> {
    rules.load_levels(file).unwrap().map(|level| Puzzle::new(level.unwrap()).unwrap())
}

pub fn one_thread() -> Limits {
    Limits::new().threads(1)
}

pub fn within(seconds: u64) -> Solver {
    Solver::new().limits(one_thread().timeout(Duration::from_secs(seconds)))
}

pub fn solver(strategy: &str) -> Solver {
    Solver::new().strategy(strategy).limits(one_thread())
}

/// The rows of a table with tabs between its cells, less its heading.
pub fn rows(file: &PathBuf) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(file).unwrap();
    text.lines().skip(1).map(|line| line.split('\t').map(str::to_owned).collect()).collect()
}

/// Each case of Gameball: its picture, and its optimum if it has a solution.
pub fn gameball_cases() -> Option<Vec<(String, Option<u64>)>> {
    let case = |cells: Vec<String>| {
        let number = |at: usize| cells[at].parse::<usize>().unwrap();
        let glyph = |row, col| if (row, col) == (number(2), number(3)) { '.' } else { '*' };
        let line = |row| (1..=number(1)).map(move |col| glyph(row, col)).chain(['\n']);
        ((1..=number(0)).flat_map(line).collect(), cells[4].parse().ok())
    };
    Some(rows(&data("gameball-optimal.tsv")?).into_iter().map(case).collect())
}

/// The same rules with every piece and move renamed, and the moves in reverse order.
pub fn disguised(rules: &Rules) -> Rules {
    let text = rules.source().text().split("\n---").next().unwrap();
    let declared = |line: &'_ str| {
        let mut words = line.split([' ', ':']);
        words
            .next()
            .filter(|first| ["piece", "body", "move"].contains(first))
            .and(words.next())
            .map(str::to_owned)
    };
    let names: Vec<String> = text.lines().filter_map(declared).collect();
    let rename = |word: &str| match names
        .iter()
        .position(|name| name == word.trim_end_matches(|c: char| !is_in_name(c)))
    {
        Some(index) => format!("x{index}{}", &word[names[index].len()..]),
        None => word.to_owned(),
    };
    let renamed: String = text.split_inclusive(|c| !is_in_name(c)).map(rename).collect();
    let statements = renamed.replace("\n ", "\0 ");
    let (moves, others): (Vec<&str>, Vec<&str>) =
        statements.lines().partition(|line| line.starts_with("move "));
    let reordered: Vec<&str> = others.into_iter().chain(moves.into_iter().rev()).collect();
    Rules::parse(&reordered.join("\n").replace('\0', "\n")).unwrap()
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}
