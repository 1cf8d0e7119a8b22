//! What is written out keeps to the limits too.

use crate::support::Folder;

/// Rules whose one solution has `moves` moves.
fn counting_to(moves: usize) -> Folder {
    let rules = format!("empty \".\"\ncounter n\nmove up: n += 1\ngoal n == {moves}\n---\n.\n");
    Folder::new().with("long.rules", rules)
}

#[test]
fn a_solution_too_long_to_draw_is_still_given() {
    let folder = counting_to(3000);
    let run = folder.run("solve long.rules --memory 1500K --svg a.svg --html a.html --json");
    let run = run.exits(3).tells("the animation shows only the start, because the memory limit");
    assert_eq!(run.tells("the page follows only a part").json()[0]["cost"], 3000);
    assert!(
        !folder.read("a.svg").contains("<animate") && folder.read("a.html").contains("</html>")
    );
    folder.run("solve long.rules --memory 64M --svg a.svg --html a.html").exits(0);
    assert!(folder.read("a.svg").contains("3000 moves"));
}

#[test]
fn a_page_starts_no_second_search_once_time_is_up() {
    let slow = "empty \".\"\ncounter n\ncounter k 0..3\nmove t: k += 1\n  n = 0\n  \
                repeat 2000000000: n += 1\ngoal k == 2\n---\n.\n";
    let folder = Folder::new().with("slow.rules", slow);
    folder.run("solve slow.rules --timeout 0.1 --html a.html").exits(3);
    assert!(folder.read("a.html").contains(r#""left_out":"the time limit was reached""#));
}

#[test]
fn looking_for_the_exit_leaves_time_to_draw_the_solution() {
    // The move is slow only on the bare board, where the car's lane is sought.
    let slow = "piece car \"A\"\npiece wall \"#\"\nempty \".\"\ncounter n\n\
                move go: [car empty] -> [empty car]\n  if none(wall):\n    repeat 2000000000: n += 1\n\
                goal any(car & edge(right))\n---\nA...\n#...\n";
    let folder = Folder::new().with("slow.rules", slow);
    folder.run("solve slow.rules --timeout 1 --svg a.svg").exits(0);
    assert!(folder.read("a.svg").contains("3 moves"));
}

#[test]
fn a_page_takes_a_few_kilobytes_for_a_level_with_its_graph() {
    let size = |levels| {
        let folder = Folder::new().with("many.xsb", "#######\n#@ $ .#\n#######\n\n".repeat(levels));
        folder.run("solve sokoban many.xsb --html a.html").exits(0);
        assert_eq!(folder.read("a.html").matches(r#""graph":{"drawn""#).count(), levels);
        folder.read("a.html").len()
    };
    assert!(size(11) - size(1) < 10 * 5000);
}

#[test]
fn steps_go_with_either_notation() {
    let folder = Folder::new().with("level.xsb", "@$-.\n");
    let boards = "  1. push right\n\n      1234\n  1 │  @$.\n\n  \
                  2. push right\n\n      1234\n  1 │   @*\n\n";
    folder.run("solve sokoban level.xsb --steps").prints(&format!("{boards}  Solved"));
    folder
        .run("solve sokoban level.xsb --steps --notation lurd")
        .prints(&format!("{boards}  RR\n\n"));
}

#[test]
fn very_many_layers_share_the_rows_of_a_chart() {
    let run = counting_to(0).run("count long.rules --max-nodes 25000").exits(3).prints("  0-2  ");
    assert!(run.stdout.lines().count() < 10_000);
}
