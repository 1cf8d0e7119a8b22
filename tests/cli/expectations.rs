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
        ("gameball", "cost 0", ONE_JUMP, "1. jump r1c1 right"),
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

/// A Sokoban level that costs 3.
const HALL: &str = "#######\n#@ $ .#\n#######\n";

fn claiming(claims: &[&str], picture: &str) -> String {
    claims.iter().map(|claim| format!(";; expect {claim}\n")).collect::<String>() + picture
}

#[test]
fn bounds_needs_and_stored_solutions_are_proven() {
    let held = ["solvable", "cost 3..5", "cost >= 3", "cost <= 3", "needs walk", "needs push"];
    feed("test sokoban -", claiming(&held, HALL))
        .exits(0)
        .prints(&format!("({})", held.join(", ")));
    for claims in [
        &["cost >2"][..],
        &["cost < 4", "cost 1 .."],
        &["solution rRR"],
        &["solution walk right; push right 2"],
        &["solution walk r2c2 r2c3; push right", "solution push right"],
    ] {
        feed("test sokoban -", claiming(claims, HALL)).exits(0).prints("passed");
    }
    for (rules, claim, level, found) in [
        ("sokoban", "cost 4..9", HALL, "cost 3 (proven optimal)"),
        ("sokoban", "cost <= 2", HALL, "cost 3"),
        ("gameball", "solvable", STUCK, "that there is no solution"),
        ("gameball", "cost >= 1", STUCK, "that there is no solution"),
        ("gameball", "needs jump", STUCK, "that there is no solution"),
        ("gameball", "needs step", ONE_JUMP, "a solution without it, of cost 1"),
    ] {
        let run = feed(&format!("test {rules} -"), claiming(&[claim], level));
        run.exits(1).prints(&format!("expected {claim}, found {found}"));
    }
    let stored = |moves| feed("test sokoban -", claiming(&[moves], HALL)).exits(1);
    stored("solution walk right 2").prints("move 2 (`walk right 2`) is illegal: r2c4 does not");
    stored("solution rR").prints("the goal is not reached after 2 moves");
}

#[test]
fn a_claim_that_makes_no_sense_is_bad_input() {
    for (claims, cause) in [
        (&["needs psuh"][..], "did you mean `push`?"),
        (&["needs"], "names no move"),
        (&["needs push", "needs push"], "already has"),
        (&["cost 9..3"], "no cost is in this range"),
        (&["cost 1..x"], "not a whole number"),
        (&["cost 1..2 3"], "unexpected '3'"),
        (&["cost < 0"], "out of range"),
        (&["solution 1"], ";; expect solutions"),
    ] {
        feed("test sokoban -", claiming(claims, HALL)).exits(2).tells(cause);
    }
}

#[test]
fn a_loose_bound_needs_no_proof_of_the_optimum() {
    let tiles = "13 14 15 7\n11 12 9 5\n6 0 2 1\n4 8 10 3\n";
    let run = feed("test sliding - --json", claiming(&["solvable", "cost 20..2000"], tiles));
    let found = run.exits(0).json()[0]["checks"][1]["found"].to_string();
    assert!(found.contains("and a lower bound of") && !found.contains("limit"), "{found}");
}

#[test]
fn several_levels_get_one_line_each() {
    let file = claiming(&["cost 8", "states 1"], CORNER) + "\n" + &claiming(&["cost 2"], ONE_JUMP);
    let run = feed("test gameball -", file).exits(1).prints("failed    Level 2: expected cost 2,");
    assert_eq!(run.stdout.lines().count(), 3, "{}", run.stdout);
}

#[test]
fn an_update_changes_what_failed_and_no_other_byte() {
    let file = |first: &str, second: &str, third: &str| {
        format!(
            "; Café \r\n;;  expect  cost   {first} \r\n;; expect cost <= 7\r\n{}\r\n\
             {second}{HALL}\n; untested\r{HALL}\n{third}#$@.#",
            HALL.replace('\n', "\r\n")
        )
    };
    let old = file(
        "12",
        ";; expect cost 5..9\n;; expect solution push right\n;; expect solution push up\n",
        ";; expect cost 1\r;; expect needs push\r",
    );
    let new = file(
        "3",
        ";; expect cost 3..9\n;; expect solution walk right; push right 2\n",
        ";; expect unsolvable\r",
    );
    let encodings: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| text.chars().map(|latin| latin as u8).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        let folder = Folder::new().with("set.txt", encode(&old));
        let run = folder.run("test sokoban set.txt --update").exits(0);
        run.prints(": cost 12 -> cost 3\n")
            .prints("cost 5..9 -> cost 3..9; solution replaced\n")
            .prints("cost 1 -> unsolvable; needs push removed\n")
            .prints("4 levels: 3 updated, 1 untested");
        assert_eq!(std::fs::read(folder.path("set.txt")).unwrap(), encode(&new));
        folder.run("test sokoban set.txt").exits(0).prints("3 passed");
    }
}

#[test]
fn an_update_keeps_to_the_file_and_the_notation_that_it_finds() {
    let updated = |arguments: &str, name: &str, text: &str| {
        let folder = Folder::new().with(name, text);
        folder.run(&format!("test {arguments} {name} --update")).exits(0);
        folder.read(name)
    };
    let rules = "piece a \"a\"\nempty \".\"\nmove go: [a] -> [empty]\nmove stay: [a empty] -> [empty a]\ngoal none(a)\n---\n";
    let with = |levels| format!("{rules}{levels}");
    assert_eq!(
        updated(
            "--level 2-",
            "a.rules",
            &with(";; expect cost 5\na\n;; expect unsolvable\naa\n;; expect needs stay\na.")
        ),
        with(";; expect cost 5\na\n;; expect cost 2\naa\n;; expect solvable\na.")
    );
    let lurd = |letters| format!("\u{feff}{}", claiming(&[letters], HALL));
    assert_eq!(updated("sokoban", "a.xsb", &lurd("solution RR")), lurd("solution rRR"));
    let lamp = |claim| format!(";; expect {claim}\n..\n");
    assert_eq!(updated("akari", "a.txt", &lamp("unsolvable")), lamp("solvable"));
    let row = |cost, states| format!("{cost} oooBoooooBooAAoBooooooooooCCoooooooo {states}\n");
    assert_eq!(updated("rush-hour", "a.rush", &row("07", "5")), row("03", "54"));
}

#[test]
fn an_update_is_whole_or_not_at_all() {
    let wrong = ";; expect cost 5\no.\n\n";
    for (rest, status) in [
        (";; expect unsolvable\noo\n", 3),
        (";; expect states 3\noo\n", 3),
        (";; expect cost x\no.\n", 2),
    ] {
        let folder =
            Folder::new().with("r.rules", ENDLESS).with("set.txt", format!("{wrong}{rest}"));
        let update = "test r.rules set.txt --update --max-nodes 200";
        folder.run(update).exits(status).prints("failed    Level 1").tells("left as it was");
        assert_eq!(folder.run(&format!("{update} --json")).json()[0]["updated"], false);
        assert_eq!(folder.read("set.txt"), format!("{wrong}{rest}"));
        let line = folder.run(&format!("{update} --json --level 1")).exits(0).json().remove(0);
        assert_eq!(line["corrections"], json!([{ "old": "cost 5", "new": "cost 1" }]));
        assert_eq!(line["updated"], true);
    }
    feed("test gameball - --update", ONE_JUMP).exits(2).tells("not an ordinary file");
    feed("test gameball --update", "").exits(2).tells("not an ordinary file");
    let stuck = "3 ooooooooooooAAoBBooooooooooooooooooo\n";
    let folder = Folder::new().with("a.rush", stuck);
    folder.run("test rush-hour a.rush --update").exits(2).tells("no way to say `unsolvable`");
    assert_eq!(folder.read("a.rush"), stuck);
}
