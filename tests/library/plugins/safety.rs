use gridrule::{Cell, Puzzle, Rules, SafetyTrace};
use proptest::prelude::*;
use proptest::sample::select;

use super::{assert_declines, edited, puzzle, seeded, solve};

fn fox() -> Rules {
    edited("fox-and-go-2", &[])
}

fn captured(puzzle: &Puzzle) -> i64 {
    let report = solve("safety", puzzle);
    assert!(report.optimal);
    assert_eq!(report.value, Some(SafetyTrace::new(puzzle).unwrap().captured() as i64));
    report.value.unwrap()
}

fn assert_agrees_with_search(puzzle: &Puzzle) {
    let found = solve("bfs", puzzle);
    assert!(found.optimal);
    assert_eq!(Some(captured(puzzle)), found.value, "\n{}", puzzle.start());
}

/// Rows of `glyphs`, each as likely as it is frequent there.
fn boards(
    sides: std::ops::RangeInclusive<usize>,
    glyphs: &str,
) -> impl Strategy<Value = Vec<Vec<char>>> + use<> {
    let glyph = select(Vec::from_iter(glyphs.chars()));
    (sides.clone(), sides).prop_flat_map(move |(rows, cols)| {
        prop::collection::vec(prop::collection::vec(glyph.clone(), cols), rows)
    })
}

fn picture(rows: &[Vec<char>]) -> String {
    rows.iter().flat_map(|row| row.iter().chain(&['\n'])).collect()
}

/// A drawing for `layout fences`. `fences` say in turn whether each inner side is one.
fn fenced(rows: &[Vec<char>], fences: &[bool]) -> String {
    let mut fences = fences.iter();
    let mut side = |is_outer, fence| if is_outer || *fences.next().unwrap() { fence } else { ' ' };
    let mut text = String::new();
    for (down, row) in rows.iter().enumerate() {
        text.extend(row.iter().flat_map(|_| ['+', side(down == 0, '-')]).chain("+\n".chars()));
        let boxes = row.iter().enumerate().flat_map(|(at, &glyph)| [side(at == 0, '|'), glyph]);
        text.extend(boxes.chain("|\n".chars()));
    }
    text + &"+-".repeat(rows[0].len()) + "+"
}

#[test]
fn it_agrees_with_search_on_every_three_by_three_board() {
    let rules = fox();
    for bits in 0..512 {
        let glyphs: Vec<char> = (0..9).map(|at| ['.', 'o'][bits >> at & 1]).collect();
        let rows: Vec<_> = glyphs.chunks(3).map(<[char]>::to_vec).collect();
        assert_agrees_with_search(&puzzle(&rules, &picture(&rows)));
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn it_agrees_with_search_on_random_boards(rows in prop_oneof![
        boards(1..=4, "o."),
        boards(4..=4, "ooo.."),
    ]) {
        assert_agrees_with_search(&puzzle(&fox(), &picture(&rows)));
    }

    #[test]
    fn it_agrees_with_search_among_void_cells(rows in boards(2..=4, "ooo..~~")) {
        prop_assume!(rows.concat().iter().any(|&glyph| glyph != '~'));
        let rules = edited("fox-and-go-2", &[("levels rectangular", "void \"~\"")]);
        assert_agrees_with_search(&puzzle(&rules, &picture(&rows)));
    }

    #[test]
    fn it_agrees_with_search_among_fences(
        rows in boards(1..=4, "ooo.."),
        fences in prop::collection::vec(prop::bool::weighted(0.3), 24),
    ) {
        let rules = edited("fox-and-go-2", &[("levels rectangular", "layout fences")]);
        assert_agrees_with_search(&puzzle(&rules, &fenced(&rows, &fences)));
    }

    #[test]
    fn its_plans_are_legal_and_capture_what_it_predicts(rows in boards(5..=19, "ooo..")) {
        let puzzle = puzzle(&fox(), &picture(&rows));
        let value = solve("safety", &puzzle).value;
        prop_assert_eq!(value, Some(SafetyTrace::new(&puzzle).unwrap().captured() as i64));
    }
}

#[test]
fn the_awkward_boards_get_their_values() {
    for (picture, value) in [
        (".o.\no..\n...", 2), // Playing in reading order would be suicide.
        (".o.\n.oo\no..", 4), // What is safe changes between kills.
        ("o..\n.oo\no..", 4), // One kill makes another possible.
        ("o.o", 2),           // One stone captures two groups.
        ("oo\noo", 0),        // There is no move.
        (".", 0),
        ("o ..", 1), // A group that is shut in falls to any legal stone,
        ("o .", 0),  // if there is one.
        ("o .o", 2),
        ("o .o.", 0),
    ] {
        assert_eq!(captured(&puzzle(&fox(), picture)), value, "{picture}");
    }
}

#[test]
fn it_analyses_the_largest_boards() {
    // On a chequerboard every stone has two eyes; with every second row emptied, none has.
    let glyph = |row: usize, col: usize| ['o', '.'][usize::from((row + col) % 2 == 1)];
    let mut rows: Vec<Vec<char>> =
        (0..128).map(|row| (0..128).map(|col| glyph(row, col)).collect()).collect();
    let captured =
        |rows: &[Vec<char>]| SafetyTrace::new(&puzzle(&fox(), &picture(rows))).unwrap().captured();
    assert_eq!(captured(&rows), 0);
    (1..128).step_by(2).for_each(|row| rows[row].fill('.'));
    assert_eq!(captured(&rows), 64 * 64);
}

#[test]
fn it_speaks_in_the_names_of_renamed_and_reordered_rules() {
    let swapped = ("piece white \"o\"\npiece black \"x\"", "piece black \"o\"\npiece white \"x\"");
    let edits = [swapped, ("white", "hen"), ("black", "white"), ("place", "put"), ("dead", "lost")];
    let report = solve("safety", &puzzle(&edited("fox-and-go-2", &edits), "x..\n.xx\nx.."));
    assert_eq!((report.value, report.moves[0].name()), (Some(4), "put"));
}

#[test]
fn it_declines_what_the_analysis_does_not_cover() {
    for edit in [
        ("\n  require none(dead(black))", ""),
        ("clear dead(white)", "clear dead(black)"),
        ("move place", "move place cost 2"),
        ("maximize", "move lift: [black] -> [empty]\nmaximize"),
        ("maximize", "minimize"),
    ] {
        let board = puzzle(&edited("fox-and-go-2", &[edit]), "o..").start();
        assert_declines("safety", &board, "the rules differ from `fox-and-go-2`");
    }
    assert_declines("safety", &puzzle(&fox(), "o.x.").start(), "r1c3 holds `black`");
    let played = puzzle(&fox(), "o..").start().play(&"place r1c2".parse().unwrap()).unwrap();
    assert_declines("safety", &played, "play has begun");
}

#[test]
fn the_trace_gives_components_neighbours_and_kills() {
    let trace = SafetyTrace::new(&puzzle(&fox(), "..o.o.o.o.\n")).unwrap();
    let names: Vec<_> = trace.components().map(|component| component.name()).collect();
    assert_eq!(names, ["E1", "W1", "E2", "W2", "E3", "W3", "E4", "W4", "E5"]);
    assert_eq!((trace.neighbours(1), trace.unsafe_neighbours(1)), (vec![0, 2], vec![2]));
    assert_eq!((trace.unsafe_neighbours(2), trace.neighbours(99)), (vec![1, 3], vec![]));
    assert_eq!(Vec::from_iter(trace.kills().iter().map(|kill| kill.component)), [1, 3, 5, 7]);
    assert_eq!(trace.kills()[0].placements, [Cell::new(1, 2), Cell::new(1, 4)]);
    assert_eq!(trace.kills()[0].made_safe, [2]);
}

#[test]
fn the_trace_names_the_groups_that_live() {
    let expected = "\
components:
  W1: 1 stone at r1c2; neighbours E1 E2; unsafe E1 E2
  E1: 1 cell at r1c1
  E2: 1 cell at r1c3
kills: none
alive: W1
stones captured: 0";
    assert_eq!(SafetyTrace::new(&puzzle(&fox(), ".o.")).unwrap().to_string(), expected);
}

#[test]
fn a_title_stays_text_in_the_graph() {
    let level = fox().level(";; level a\"];b\\N &lt;\no.").unwrap();
    let dot = SafetyTrace::new(&Puzzle::new(level).unwrap()).unwrap().to_dot();
    assert!(dot.contains(r#"label="level 1: a\"];b\\N &amp;lt;";"#), "{dot}");
    assert!(dot.contains("W1 -- E1 [color=red"), "{dot}");
}

#[test]
#[ignore = "needs the reference data in the folder GRIDRULE_DATA"]
fn it_matches_the_reference_answers() {
    let folder = std::path::PathBuf::from(std::env::var_os("GRIDRULE_DATA").unwrap());
    let check = |name: &str| {
        let cases = std::fs::read_to_string(folder.join(name)).unwrap();
        for line in cases.lines() {
            let case: serde_json::Value = serde_json::from_str(line).unwrap();
            let input = gridrule::Source::new(name, &case["board"].to_string());
            let puzzle = gridrule::judge::read_fox_and_go_2(&input).unwrap();
            assert_eq!(captured(&puzzle), case["answer"], "{line}");
        }
        cases.lines().count()
    };
    assert_eq!(check("fox-and-go-2-topcoder.jsonl"), 165);
    assert!(check("fox-and-go-2-small.jsonl") > 100);
}
