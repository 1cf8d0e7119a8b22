//! `test`.

use serde_json::json;

use crate::support::{CORNER, ENDLESS, Folder, ONE_JUMP, STUCK, feed, keys};

#[test]
fn true_expectations_pass_and_a_level_with_none_is_noted() {
    let file = format!(
        ";; expect cost 9\n;; expect states 510\n{CORNER}\n;; expect unsolvable\n{STUCK}\n{ONE_JUMP}"
    );
    feed("test gameball -", &file)
        .exits(0)
        .prints("passed    Level 1 (cost 9, states 510)\npassed    Level 2 (unsolvable)\n")
        .prints("untested  Level 3 (it has no `;; expect` line)")
        .prints("3 levels: 2 passed, 1 untested");
    let run = feed("test gameball - --json", &file).exits(0);
    assert_eq!(run.column("status"), json!(["passed", "passed", "untested"]));
    assert_eq!(keys(&run.json()[0]["checks"][0]), "expected status found moves");
}

#[test]
fn a_failure_says_what_changed() {
    for (rules, claim, level, message) in [
        ("gameball", "cost 2", ONE_JUMP, "expected cost 2, found cost 1"),
        ("gameball", "cost 0", ONE_JUMP, "1. jump r1c1 r1c2 r1c3"),
        ("gameball", "cost 2", STUCK, "expected cost 2, found that there is no solution"),
        ("gameball", "unsolvable", ONE_JUMP, "expected unsolvable, found cost 1"),
        ("gameball", "states 5", STUCK, "expected states 5, found 4"),
        ("samegame", "value 3", "RRR", "expected value 3, found value 1001"),
    ] {
        let run = feed(&format!("test {rules} -"), format!(";; expect {claim}\n{level}"));
        run.exits(1).prints("failed    Level 1").prints(message);
    }
}

#[test]
fn a_limit_leaves_undecided_only_what_is_not_refuted_already() {
    let folder = Folder::new().with("r.rules", ENDLESS);
    let test =
        |claim| folder.feed("test r.rules - --max-nodes 200", format!(";; expect {claim}\noo"));
    test("unsolvable").exits(3).prints("undecided").prints("the node limit was reached");
    test("states 100000").exits(3).prints("undecided");
    test("states 3").exits(1).prints("expected states 3, found at least");
}

#[test]
fn the_rules_are_checked_even_with_no_levels() {
    let rules = "piece a \"a\"\npiece b \"b\"\nempty \".\"\nmove go: [a empty] -> [empty a]\ngoal none(a)\n";
    feed("test -", rules).exits(0).tells("no levels to test");
    feed("test -", rules.replace("piece b \"b\"", "piece b")).exits(0).tells("warning");
    feed("test -", rules.replace("none(a)", "none(c)")).exits(2).tells("<stdin>:5:11");
}
