//! `analyze`, and `solve --solutions`.

use serde_json::json;

use crate::support::{CORNER, ENDLESS, ONE_JUMP, STUCK, feed, keys, levels, run};

#[test]
fn the_report_reads_as_text() {
    feed("analyze gameball -", CORNER)
        .exits(0)
        .prints("States              510, none more than 11 moves away")
        .prints("Cheapest solutions  1,336")
        .prints("Needed moves        step, jump")
        .prints("`balls` never overestimates")
        .prints("Hardest start       cost 11, 2 moves from the start")
        .prints("  *.*\n");
    run("analyze sokoban-pushes --level 1").exits(0).prints("infinite").prints("box at r4c3");
}

#[test]
fn a_start_that_no_picture_can_express_is_given_as_moves() {
    let rules = "piece a \"a\"\nempty \".\"\nmove go: [a empty] -> [empty a]\n\
                 goal a == start(a)\nheuristic far = 2 * col(a) - 2\n---\na..\n";
    feed("analyze -", rules)
        .exits(0)
        .prints("cost 2, 2 moves from the start\n                        1. go right 2")
        .prints("`far` overestimates: it says 2 here, where the cost left is 1");
    let hardest = json!({ "cost": 2, "moves": ["go r1c1 r1c2", "go r1c2 r1c3"], "level": null });
    assert_eq!(feed("analyze - --json", rules).column("hardest_start"), json!([hardest]));
}

#[test]
fn an_unsolvable_level_is_all_dead_ends() {
    let run = feed("analyze gameball - --json", levels(&[ONE_JUMP, STUCK])).exits(1);
    assert_eq!(run.column("cost"), json!([1, null]));
    assert_eq!(run.column("shortest_solutions"), json!(["1", "0"]));
    assert_eq!(run.column("dead_ends"), json!([0, 4]));
    assert_eq!(run.column("unused_moves"), json!([[], ["jump"]]));
    assert_eq!(run.column("needed_moves"), json!([["jump"], []]));
}

#[test]
fn a_partial_report_has_every_key_and_no_guess() {
    let whole = feed("analyze gameball - --json", CORNER).json().remove(0);
    for limit in ["--max-nodes 1000", "--memory 8M", "--timeout 0"] {
        let run = feed(&format!("analyze - --level 1 --json {limit}"), ENDLESS).exits(3);
        let line = run.json().remove(0);
        assert_eq!(keys(&line), keys(&whole));
        assert_eq!([&line["complete"], &line["all_states"]], [false, false]);
        assert!(line["shortest_solutions"].is_null() && line["dead_ends"].is_null());
    }
    feed("analyze - --level 1 --max-nodes 1000", ENDLESS)
        .exits(3)
        .prints("at least")
        .prints("Best solution       cost 1")
        .prints("Dead ends           unknown");
}

#[test]
fn solutions_are_listed_with_the_first_in_the_usual_keys() {
    let line = run("solve queens --level 1 --solutions 9 --json").exits(0).json().remove(0);
    assert_eq!(line["solutions"].as_array().unwrap().len(), 4);
    assert_eq!(
        line["solutions"][0],
        json!({ "cost": 6, "value": null, "moves": line["moves"], "end": line["end"] })
    );
    assert_eq!([&line["optimal"], &line["complete"]], [true, true]);
    run("solve queens --level 1 --solutions 9")
        .prints("Solution 4: cost 6")
        .prints("there are no more");
    run("solve queens --level 1 --solutions 0").exits(2).tells("1 or more");
    let stuck = feed("solve gameball - --solutions 2 --json", STUCK).exits(1);
    assert_eq!(stuck.column("solutions"), json!([[]]));
}

#[test]
fn a_list_that_a_limit_cuts_short_says_so() {
    run("solve sliding --level 1 --solutions 1000 --max-nodes 300")
        .exits(3)
        .prints("Solution 1: cost 6")
        .prints("before the node limit was reached");
}

#[test]
fn an_unsolvable_level_is_told_why() {
    let level = "#######\n#$   .#\n# @$ .#\n#######\n";
    feed("analyze sokoban -", level)
        .exits(1)
        .prints("Place to blame      box at r2c2\n")
        .prints("Nearest board       2 moves away\n                        1. push right 2\n")
        .prints("Still unmet         `none(box - goal)`: box at r2c2, goal at r2c6\n")
        .prints("Never reached       by man: r2c2\n")
        .prints("  move box at r2c2 one cell right (cost 9)\n");
    let why = feed("analyze sokoban - --json", level).json().remove(0)["why_unsolvable"].take();
    assert_eq!(keys(&why), "proof culprits nearest unmet player unreached edits all_edits");
    assert_eq!(why["culprits"][0], json!({ "name": "box", "cells": ["r2c2"] }));
    let edited = feed("solve sokoban - --json", why["edits"][0]["level"].as_str().unwrap());
    assert_eq!(edited.column("cost"), json!([why["edits"][0]["cost"]]));
}

#[test]
fn a_piece_that_forces_a_move_is_listed_apart() {
    let level = "######\n#@kD>#\n######\n";
    feed("analyze keys-and-doors -", level)
        .prints("Spare pieces        none\n")
        .prints("Forcing pieces      door at r2c4: taken off, it lets the player skip open\n");
    let forcing = json!([[{ "name": "door", "cells": ["r2c4"], "skipped_moves": ["open"] }]]);
    assert_eq!(feed("analyze keys-and-doors - --json", level).column("forcing_pieces"), forcing);
}
