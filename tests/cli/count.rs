//! `count`.

use serde_json::json;

use crate::support::{CORNER, ENDLESS, STUCK, feed, keys};

#[test]
fn layers_are_charted_or_listed() {
    feed("count gameball -", STUCK)
        .exits(0)
        .prints("    1       2  ■")
        .prints("4 states, none more than 2 moves away");
    let line = feed("count gameball - --json", STUCK).exits(0).json().remove(0);
    assert!(keys(&line).starts_with("level title states layers complete reason"));
    assert_eq!(
        [&line["states"], &line["layers"], &line["complete"]],
        [&json!(4), &json!([1, 2, 1]), &json!(true)]
    );
}

#[test]
fn threads_do_not_change_a_count() {
    for threads in [1, 3] {
        let run = feed(&format!("count gameball - --json --threads {threads}"), CORNER);
        assert_eq!(run.column("states"), json!([510]));
    }
}

#[test]
fn symmetry_merges_images() {
    assert_eq!(feed("count gameball - --symmetry --json", STUCK).column("states"), json!([1]));
}

#[test]
fn an_incomplete_count_says_so() {
    let run = feed("count - --level 2 --max-nodes 100 --json", ENDLESS).exits(3);
    assert_eq!(run.column("complete"), json!([false]));
    feed("count - --max-nodes 100", ENDLESS).exits(3).prints("Stopped after").prints("2 stopped");
}
