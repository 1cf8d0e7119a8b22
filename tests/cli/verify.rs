//! `verify`.

use serde_json::json;

use crate::support::{CORNER, Folder, Run, feed, keys, levels, run};

const MOVES: &str = "step r1c1 r1c2\njump r1c2 r1c3 r1c4\n";

fn verify(moves: impl AsRef<[u8]>, options: &str) -> Run {
    let folder = Folder::new().with("level.txt", "*.*.").with("moves.txt", moves);
    folder.run(&format!("verify gameball level.txt --moves moves.txt {options}"))
}

#[test]
fn a_solution_passes_however_it_was_typed_or_saved() {
    let utf16: Vec<u8> =
        format!("\u{feff}{MOVES}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    verify(utf16, "").exits(0);
    for moves in [
        MOVES,
        "\u{feff}\r\nstep r1c1 r1c2 \r\n\r\n\tjump  r1c2 r1c3 r1c4",
        " 1. step r1c1 r1c2\n 2) jump R1C2 R1C3 R1C4\n",
    ] {
        verify(moves, "").exits(0).prints("1 │ ...*\n\n  Solved: cost 2\n");
    }
    let line = verify(MOVES, "--json").exits(0).json().remove(0);
    assert_eq!(keys(&line), "level title status cost value moves illegal broken_rules");
    assert_eq!([&line["status"], &line["cost"]], [&json!("solved"), &json!(2)]);
}

#[test]
fn the_list_that_solve_prints_reads_back() {
    let level = ".***\n****\n****";
    let page = feed("solve gameball - --optimal", level).exits(0).stdout;
    let list = page.split("\n\n").nth(2).unwrap();
    assert!(list.starts_with("   1. ") && list.contains("\n  10. "), "{list}");
    Folder::new().with("l", level).feed("verify gameball l --moves -", list).exits(0);
}

#[test]
fn the_first_illegal_move_is_named_with_its_rule() {
    let moves = "step r1c1 r1c2\n\nstep r1c2 r1c3\nnonsense\n";
    verify(moves, "")
        .exits(1)
        .prints("Illegal: move 2 (`step r1c2 r1c3`, line 3)")
        .tells("moves.txt:3:1")
        .tells("move step: [ball empty]");
    let illegal = verify(moves, "--json").exits(1).column("illegal")[0].clone();
    assert_eq!(keys(&illegal), "number line column move reason rule_line");
    assert_eq!([&illegal["number"], &illegal["line"]], [&json!(2), &json!(3)]);
    assert!(illegal["rule_line"].is_u64());
}

#[test]
fn a_line_that_is_no_move_is_reported_with_its_line() {
    verify("\nstpe r1c1 r1c2", "").exits(1).tells("moves.txt:2:1").tells("did you mean `step`?");
    for line in ["step", "step r1c1", "step r0c0 r99c1", "step r1c1 r1c2 r1c3", "7.", ",", "é"] {
        verify(line, "").exits(1).tells("moves.txt:1:1");
    }
}

#[test]
fn legal_moves_that_miss_the_goal_fail() {
    verify("step r1c1 r1c2", "").exits(1).prints("the goal is not reached after 1 legal move\n");
    assert_eq!(verify("", "--json").exits(1).column("status"), json!(["unfinished"]));
}

#[test]
fn an_objective_is_scored() {
    let folder = Folder::new().with("l", "RRR");
    folder.feed("verify samegame l --moves -", "pop r1c1").exits(0).prints("value 1001");
}

#[test]
fn it_needs_one_level_and_one_use_of_standard_input() {
    let folder = Folder::new().with("l", levels(&[CORNER, "*.*."])).with("m", MOVES);
    folder.run("verify gameball l --moves m").exits(2).tells("needs one level").tells("--level");
    folder.run("verify gameball l --moves m --level 2").exits(0).prints("Level 2");
    folder.run("verify gameball - --moves -").exits(2).tells("only once");
    folder.run("verify gameball l --level 2 --moves gone").exits(2).tells("cannot read gone");
}

#[test]
fn all_that_solve_prints_for_a_level_can_be_pasted_in() {
    for name in ["sokoban", "rush-hour", "sliding", "lights-out", "sudoku"] {
        let spelled = run(&format!("solve {name} --level 1 --json")).column("cost");
        for option in ["", "--steps", "--solutions 2", "--notation moves"] {
            let report = run(&format!("solve {name} --level 1 {option}")).exits(0).stdout;
            let replay = feed(&format!("verify {name} --level 1 --moves - --json"), &report);
            assert_eq!(replay.exits(0).column("cost"), spelled, "{report}");
        }
    }
    let replay = feed("verify rush-hour --level 1 --moves - --json", "C left 2\n").exits(1);
    assert_eq!(replay.column("moves"), json!([["drive r5c3 left, r5c2 left"]]));
}
