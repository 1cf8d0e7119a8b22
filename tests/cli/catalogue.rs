//! The built-in puzzles, and `list`, `show`, `completions`, `--help` and `--version`.

use serde_json::json;

use crate::support::{Folder, Run, feed, run};

/// The puzzles whose last level is too slow for every run, and the number of that level.
const SLOW: [(&str, usize); 2] = [("peg-multijump", 6), ("pentominoes", 4)];

/// Far more than any other level needs, so that a weaker search fails instead of running on.
const NODES: usize = 3_000_000;

#[test]
fn every_puzzle_meets_its_expectations() {
    let mut unproven = Vec::new();
    for name in gridrule::Rules::builtin_names() {
        let slow = SLOW.iter().find(|slow| slow.0 == name);
        let levels = slow.map_or("1-".to_owned(), |(_, last)| format!("1-{}", last - 1));
        let tested = run(&format!("test {name} --level {levels} --max-nodes {NODES} --json"));
        assert_eq!(tested.stderr, "", "{name}");
        let lines = tested.json();
        assert!(lines.len() >= 3 && lines.iter().all(|line| line["title"].is_string()), "{name}");
        let wrong = lines.iter().filter(|line| line["status"] != "passed");
        unproven.extend(wrong.map(|line| format!("{name}: {line}")));
    }
    assert!(unproven.is_empty(), "{unproven:#?}");
}

#[test]
#[ignore = "a long search; run it with --release"]
fn the_english_board_needs_18_multi_jumps() {
    let folder = Folder::new();
    let output =
        folder.command(&format!("test {} --level {}-", SLOW[0].0, SLOW[0].1)).output().unwrap();
    Run::from(output).exits(0).prints("central game (cost 18)");
}

#[test]
fn list_names_puzzles_strategies_and_heuristics() {
    run("list").exits(0).prints("Sokoban, fewest moves").prints("idastar").prints("pdb");
    let list = run("list --json").exits(0).json().remove(0);
    let sokoban = json!({ "name": "sokoban", "title": "Sokoban, fewest moves" });
    assert!(list["puzzles"].as_array().unwrap().contains(&sokoban));
    assert_eq!(list["strategies"][0]["name"], "auto");
    assert_eq!(list["heuristics"][0]["name"], "none");
}

#[test]
fn show_prints_each_file_byte_for_byte() {
    for name in gridrule::Rules::builtin_names() {
        let file = format!("{}/rules/{name}.rules", env!("CARGO_MANIFEST_DIR"));
        let shown = run(&format!("show {name}")).exits(0).stdout;
        assert_eq!(shown, std::fs::read_to_string(file).unwrap());
    }
    run("show sokaban").exits(2).tells("did you mean `sokoban`?");
}

#[test]
fn shown_rules_solve_from_a_file_or_a_pipe() {
    let rules = run("show gameball").stdout;
    let folder = Folder::new().with("mine.rules", &rules);
    assert_eq!(folder.feed("solve mine.rules - --json", "**.").exits(0).column("cost"), json!([1]));
    feed("solve - --level 1", &rules).exits(0).prints("Solved");
}

#[test]
fn help_version_and_completions() {
    run("--help").exits(0).prints("Examples:").prints("Exit status:");
    run("solve --help").exits(0).prints("--timeout").prints("Examples:");
    run("--version").exits(0).prints(concat!("gridrule ", env!("CARGO_PKG_VERSION")));
    run("").exits(2).tells("Usage:");
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        run(&format!("completions {shell}")).exits(0).prints("max-nodes");
    }
}
