//! `solve` and `explain`.

use serde_json::json;

use crate::support::{CORNER, ENDLESS, Folder, ONE_JUMP, STUCK, feed, keys, levels, run};

pub const KEYS: &str = "level title status optimal cost value lower_bound moves reason strategy \
                        heuristic expanded generated seconds peak_bytes";

#[test]
fn people_see_the_board_the_moves_and_the_verdict() {
    let run = feed("solve gameball - --strategy bfs", ";; level tiny\n**.").exits(0);
    let page = "Level 1: tiny\n\n      123\n  1 │ **.\n\n  1. jump r1c1 right\n\n      123\n  1 │ ..*\n\n  \
                Solved: cost 1, proven optimal\n";
    assert!(run.stdout.starts_with(page), "{}", run.stdout);
    assert_eq!(run.prints("bfs: ").stderr, "");
    feed("solve gameball - --steps", ONE_JUMP)
        .prints("  1. jump r1c1 right\n\n      123\n  1 │ ..*\n\n  Solved");
}

#[test]
fn several_levels_end_with_a_summary() {
    feed("solve gameball - --optimal", levels(&[CORNER, STUCK, "*x*\n", ONE_JUMP]))
        .prints("  Unsolvable\n  Reason: ")
        .prints("4 levels: 2 solved optimally, 1 unsolvable, 1 in error");
}

#[test]
fn json_has_every_key_whatever_the_status() {
    let run = feed("solve gameball - --json", levels(&[";; level one\n**.\n", STUCK])).exits(1);
    assert_eq!(run.column("title"), json!(["one", null]));
    assert_eq!(run.column("status"), json!(["solved", "unsolvable"]));
    assert_eq!(run.column("cost"), json!([1, null]));
    assert_eq!(run.column("lower_bound"), json!([1, null]));
    assert_eq!(run.column("moves"), json!([["jump r1c1 r1c2 r1c3"], []]));
    let stopped = feed("solve - --level 2 --max-nodes 50 --json", ENDLESS).exits(3);
    assert_eq!(stopped.column("status"), json!(["stopped"]));
    for line in run.json().iter().chain(&stopped.json()) {
        assert_eq!(keys(line), format!("{KEYS} start end"));
    }
}

#[test]
fn an_objective_gives_a_value() {
    let level = "RGR\nRGR\nRGR";
    assert_eq!(feed("solve samegame - --json", level).exits(0).column("value"), json!([1017]));
    feed("solve samegame -", level).prints("Solved: value 1017 after 2 moves, proven optimal");
}

#[test]
fn bad_input_outranks_a_limit_which_outranks_unsolvable() {
    let options = "solve gameball - --strategy bfs --max-nodes 20";
    feed(options, levels(&[ONE_JUMP, STUCK])).exits(1);
    feed(options, levels(&[CORNER, STUCK])).exits(3);
    feed(options, levels(&["*x*\n", CORNER, STUCK])).exits(2);
}

#[test]
fn each_limit_is_named_as_the_reason() {
    for (limit, reason) in
        [("--timeout 0.05", "time"), ("--memory 1M", "memory"), ("--max-nodes 9", "node")]
    {
        let stopped = feed(&format!("solve - --level 2 --strategy bfs {limit}"), ENDLESS);
        stopped.exits(3).prints("Stopped").prints(&format!("the {reason} limit was reached"));
    }
}

#[test]
fn a_solution_without_proof_is_a_success() {
    let options = "solve gameball - --strategy greedy --heuristic balls --max-nodes 20000";
    let level = ".****\n*****\n*****\n*****";
    let run = feed(&format!("{options} --json"), level).exits(0);
    assert_eq!(
        (run.column("optimal"), run.column("heuristic")),
        (json!([false]), json!(["balls"]))
    );
    feed(options, level).prints("not proven optimal").prints("greedy with balls");
}

#[test]
fn every_general_strategy_solves_the_eight_puzzle() {
    let tunings = ["astar --weight 2", "beam --width 50", "idastar --heuristic pdb"];
    for strategy in
        "auto bfs dijkstra dfs astar greedy idastar bidirectional".split(' ').chain(tunings)
    {
        let run =
            feed(&format!("solve sliding - --json --strategy {strategy}"), "1 2 3\n0 4 6\n7 5 8");
        let line = run.exits(0).json().remove(0);
        assert!(line["cost"] == 3 || line["optimal"] == false, "{line}");
    }
}

#[test]
fn a_strategy_that_does_not_apply_is_bad_input() {
    feed("solve sokoban - --strategy editorial", "#@$.#").exits(2).tells("error: ");
}

#[test]
fn results_keep_level_order_with_any_number_of_threads() {
    let file = levels(&[CORNER, ONE_JUMP, STUCK, ONE_JUMP].repeat(50));
    for threads in [1, 2, 7] {
        let run = feed(&format!("solve gameball - --json --optimal --threads {threads}"), &file);
        assert_eq!(run.column("level"), json!((1..=200).collect::<Vec<_>>()));
        assert_eq!(run.column("cost"), json!([Some(9), Some(1), None, Some(1)].repeat(50)));
    }
}

#[test]
fn a_fault_in_the_rules_is_never_a_verdict() {
    let rules =
        "piece p \"p\"\nempty \".\"\nmove go: shift p along sides\ngoal col(p) == 2\n---\np.";
    let run = Folder::new().with("r.rules", rules).run("solve r.rules --json").exits(2);
    assert_eq!(run.tells("r.rules:3").tells("exactly one direction").stdout, "");
}

#[test]
fn explain_says_what_auto_would_do() {
    run("explain sokoban --level 1").exits(0).prints("Level 1").prints("auto");
    let line = run("explain sokoban --level 1 --json").exits(0).json().remove(0);
    assert_eq!(keys(&line), "level title findings");
    assert_eq!(keys(&line["findings"][0]), "topic text");
}

#[test]
fn levels_that_share_databases_get_the_same_answers_on_any_number_of_threads() {
    let boards = levels(&[
        "11 10 9 8\n7 6 5 4\n3 1 2 0\n",
        "5 1 7 3\n9 2 11 4\n10 6 8 0\n",
        "9 7 11 3\n2 6 8 4\n1 10 5 0\n",
        "4 3 2 1\n8 7 6 5\n0 9 10 11\n",
    ]);
    let [in_turn, side_by_side] = [1, 4].map(|threads| {
        let command = format!("solve sliding - --max-nodes 40000 --json --threads {threads}");
        let run = feed(&command, &boards);
        ["moves", "optimal", "lower_bound", "expanded"].map(|key| run.column(key))
    });
    assert_eq!(in_turn[0].as_array().unwrap().len(), 4);
    assert_eq!(side_by_side, in_turn);
}
