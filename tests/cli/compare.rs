//! `compare`.

use serde_json::json;

use crate::solve::KEYS;
use crate::support::{CORNER, ONE_JUMP, STUCK, feed, keys, levels};

#[test]
fn each_level_has_a_table_and_each_strategy_a_summary() {
    let run =
        feed("compare gameball - --strategies bfs,astar:balls,safety", levels(&[CORNER, ONE_JUMP]));
    let run = run.exits(0).prints("Summary of 2 levels").prints("\n  safety: ");
    let rows: Vec<_> = run
        .stdout
        .lines()
        .map(|row| row.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();
    for start in [
        "bfs optimal 9 ",
        "astar:balls optimal 1 ",
        "safety does not apply",
        "bfs 2 2 2 0 0 0 ",
        "safety 0 0 0 0 0 2 ",
    ] {
        assert!(rows.iter().any(|row| row.starts_with(start)), "no {start:?} in\n{}", run.stdout);
    }
}

#[test]
fn json_names_the_strategy_that_was_asked_for() {
    let run =
        feed("compare gameball - --strategies auto,astar:balls,safety --json", ONE_JUMP).exits(0);
    assert_eq!(run.column("strategy"), json!(["auto", "astar", "safety"]));
    assert_eq!(run.column("status"), json!(["solved", "solved", "stopped"]));
    assert_eq!(run.column("applies"), json!([true, true, false]));
    assert_eq!(run.json()[1]["heuristic"], "balls");
    assert!(run.json()[2]["reason"].is_string());
    assert!(run.json().iter().all(|line| keys(line) == format!("{KEYS} applies")));
}

#[test]
fn the_default_strategies_all_solve_a_small_level() {
    let run = feed("compare gameball - --json", CORNER).exits(0);
    assert_eq!(run.column("status"), json!(vec!["solved"; 6]));
}

#[test]
fn limits_and_verdicts_set_the_exit_status() {
    feed("compare gameball - --strategies bfs,dijkstra", STUCK).exits(1).prints("unsolvable");
    feed("compare gameball - --strategies bfs --max-nodes 5", CORNER).exits(3).prints("node limit");
}

#[test]
fn csv_keeps_titles_as_text() {
    let titles = ["=1+1", "a, \"b\"", "@x\x1b[2J", "-2"];
    let file = titles.map(|title| format!(";; level {title}\n{ONE_JUMP}")).join("\n");
    for option in ["--csv", "--csv -"] {
        let run = feed(&format!("compare gameball - --strategies bfs {option}"), &file).exits(0);
        assert!(
            run.stdout.starts_with("level,title,strategy,heuristic,applies,status,optimal,cost,")
        );
        let rows = csv::Reader::from_reader(run.stdout.as_bytes()).into_records();
        let cells: Vec<_> = rows.map(|row| row.unwrap()[1].to_owned()).collect();
        assert_eq!(cells, ["'=1+1", "a, \"b\"", "'@x␛[2J", "'-2"]);
    }
}

#[test]
fn a_bad_list_is_refused_before_any_search() {
    for (options, message) in [
        ("--strategies bfs,astra", "did you mean `astar`?"),
        ("--strategies bfs,astar:bals", "did you mean `balls`?"),
        ("--strategies bfs,,dfs", "a name is missing"),
        ("--strategies astar:", "a name is missing"),
        ("--json --csv", "cannot both go to standard output"),
    ] {
        let run = feed(&format!("compare gameball - {options}"), ONE_JUMP);
        assert_eq!(run.exits(2).tells(message).stdout, "");
    }
}
