//! Pencil puzzles through the library.

use gridrule::search::{Cancel, Limits, Status, Stop};
use gridrule::{Cell, Format, Level, Puzzle, Rules, Solver, Source};
use serde_json::Value;

use crate::reference_data::path;

const DIGITS: &str = "piece digit \"1\"..\"4\"\nempty \".\"\nchoose digit in empty\n";
pub const MOSAIC: &str = "piece ink \"#\"\nmarks number \"0\"..\"9\"\nlegend \"a\"..\"j\" = number & ink\n\
    empty \".\"\nchoose ink or empty in empty\n\
    rule all c in cells(number): count((c | near(c, sides | corners)) & ink) == value(c, number)\n";
pub const KAKURO: &str = "piece wall \"#\"\npiece digit \"1\"..\"9\"\nempty \".\"\nchoose digit in empty\n\
    rule all z in zones: distinct(z)\nrule all z in zones: sum c in cells(z): value(c) == clue(z)\n";

fn puzzle(rules: &str, level: &str) -> Puzzle {
    Puzzle::new(Rules::parse(rules).unwrap().level(level).unwrap()).unwrap()
}

fn counts(puzzle: &Puzzle) -> [u64; 2] {
    [Solver::count, Solver::count_up_to_symmetry]
        .map(|count| count(&Solver::new(), puzzle).unwrap().states())
}

/// No two of twelve cells may be alike, with eleven digits. Said so, that takes a solver ages to refute.
fn pigeonholes() -> Puzzle {
    let rule = "rule all a in cells(board): all b in cells(board): a == b or value(a) != value(b)";
    puzzle(
        &format!("piece digit \"a\"..\"k\"\nempty \".\"\nchoose digit in empty\n{rule}"),
        &".".repeat(12),
    )
}

#[test]
fn there_are_288_sudokus_of_four_by_four() {
    let rules = format!("{DIGITS}rule all u in rows | cols | blocks(2, 2): distinct(u)");
    let blank = puzzle(&rules, &"....\n".repeat(4));
    for strategy in ["sat", "backtrack"] {
        assert_eq!(Solver::new().strategy(strategy).count(&blank).unwrap().states(), 288);
    }
}

#[test]
fn eight_queens_have_92_boards_and_12_up_to_symmetry() {
    let rules = "piece queen \"Q\"\nempty \".\"\nchoose queen or empty in empty\n\
                 rule all u in rows | cols: count(u & queen) == 1\n\
                 rule all c in cells(queen): ray(c, board, corners) & queen == c";
    assert_eq!(counts(&puzzle(rules, &"........\n".repeat(8))), [92, 12]);
}

#[test]
fn cages_multiply_and_divide() {
    let rules = format!(
        "{DIGITS}mark times \"x\"\nmark over \"/\"\n\
         rule all u in rows | cols: distinct(u)\n\
         rule all z in zones: none(z & times) or product c in cells(z): value(c) == clue(z)\n\
         rule all z in zones: none(z & over) or some c in cells(z): value(c) == value(z - c) * clue(z)"
    );
    let level =
        "x./.\n.xx.\n/...\n.x..\n;; zones\nAABB\nACDD\nECCD\nEFFF\nA=9 B=2 C=8 D=6 E=2 F=12";
    assert_eq!(only_solution(&puzzle(&rules, level)), ["1342", "3421", "4213", "2134"]);
}

#[test]
fn groups_of_two_are_dominoes_that_do_not_touch() {
    let count = |rule, level: &str| {
        let rules =
            format!("piece ink \"#\"\nempty \".\"\nchoose ink or empty in empty\nrule {rule}");
        counts(&puzzle(&rules, level))[0]
    };
    let (by_groups, by_neighbours) =
        ("all g in groups(ink): count(g) == 2", "all c in cells(ink): count(near(c) & ink) == 1");
    for level in [".......", "....\n....\n....", ".....\n..#..\n....."] {
        assert_eq!(count(by_groups, level), count(by_neighbours, level), "{level}");
    }
}

#[test]
fn quantifiers_that_are_too_large_are_refused_before_any_is_read() {
    let huge = "{p in cells(board): some q in cells(board): some r in cells(board): \
                some s in cells(board): any(near(p) & near(q) & near(r) & s & ink)}";
    for lines in [
        "choose ink in empty\nrule all c in cells(spot & HUGE): any(c & ink)",
        "choose ink in board - HUGE\nrule any(ink)",
        "move go: [empty] -> [ink]\ngoal some c in cells(start(HUGE)): any(c & spot)",
        "move go: [empty] -> [ink]\ngoal some c in cells(start(spot) & HUGE): any(c & ink)",
    ] {
        let rules =
            format!("piece ink \"#\"\nmark spot \":\"\nempty \".\"\n{lines}").replace("HUGE", huge);
        let level =
            Rules::parse(&rules).unwrap().level(&format!("{}\n", ".".repeat(20)).repeat(20));
        let error = level.and_then(Puzzle::new).unwrap_err();
        assert!(error.to_string().contains("too large"), "{error}");
    }
}

#[test]
fn quantifiers_along_lines_nest_on_a_large_board() {
    let rules = "piece house \"1\"..\"9\"\npiece eye \"a\"..\"i\"\nempty \".\"\nvoid \"~\"\n\
        choose house in empty\n\
        let is_seen(c, d) = all b in cells(ray(c, house, opposite(d)) - c): value(b, house) < value(c, house)\n\
        let seen(e, d) = {c in cells(ray(e, house, d) & house): is_seen(c, d)}\n\
        rule all u in rows | cols: distinct(u & house)\n\
        rule all e in cells(eye): sum d in sides: count(seen(e, d)) == value(e, eye)";
    let row = |(left, right)| format!("{left}.........{right}\n");
    let level: String = "ihgfedcba".chars().zip("abbbbbbbb".chars()).map(row).collect();
    let end = Solver::new().solve(&puzzle(rules, &level)).unwrap().end.unwrap().to_string();
    for (line, seen) in end.lines().zip((1..=9).rev()) {
        let houses = &line.as_bytes()[1..10];
        let is_seen = |&at: &usize| houses[..at].iter().all(|&nearer| nearer < houses[at]);
        assert_eq!((0..9).filter(is_seen).count(), seen, "{end}");
    }
}

#[test]
#[ignore = "a long search; run it with --release"]
fn the_pentominoes_tile_three_by_twenty_in_8_ways_and_2_up_to_symmetry() {
    let level = Rules::builtin("pentominoes").unwrap().levels().last().unwrap().unwrap();
    assert_eq!(counts(&Puzzle::new(level).unwrap()), [8, 2]);
}

#[test]
fn limits_stop_both_strategies_and_never_give_a_verdict() {
    let (hard, cancel) = (pigeonholes(), Cancel::new());
    cancel.cancel();
    for solver in ["sat", "backtrack"].map(|name| Solver::new().strategy(name)) {
        let limits = [
            Limits::new().max_nodes(250),
            Limits::new().memory(100),
            Limits::new().cancel_on(&cancel),
        ];
        for (limits, stop) in limits.into_iter().zip([Stop::Nodes, Stop::Memory, Stop::Cancelled]) {
            let solver = solver.clone().limits(limits);
            let (report, listed) =
                (solver.solve(&hard).unwrap(), solver.solutions(&hard, 2).unwrap());
            assert_eq!(
                (report.status, report.stop, listed.stop),
                (Status::Stopped, Some(stop), Some(stop))
            );
            assert!(report.stats.expanded <= 250);
        }
    }
}

#[test]
fn slices_and_wider_limits_come_to_the_same_board() {
    let level = Rules::builtin("killer-sudoku").unwrap().levels().last().unwrap().unwrap();
    let (puzzle, solver) =
        (Puzzle::new(level).unwrap(), Solver::new().limits(Limits::new().max_nodes(3)));
    let mut portfolio = solver.portfolio(&puzzle.start()).unwrap();
    assert_eq!(portfolio.run().unwrap().stop, Some(Stop::Nodes));
    let mut portfolio = portfolio.limits(Limits::new());
    let sliced = std::iter::repeat_with(|| portfolio.advance(1).unwrap()).flatten().next().unwrap();
    assert_eq!(sliced.end.unwrap(), Solver::new().solve(&puzzle).unwrap().end.unwrap());
}

#[test]
fn numbers_too_wide_for_clauses_are_left_to_backtracking() {
    let digit = |at| format!("value(near(edge(left), right, {at})) * {}", 4_i32.pow(at));
    let number = (0..6).map(digit).collect::<Vec<_>>().join(" + ");
    let wide = puzzle(&format!("{DIGITS}rule ({number}) * ({number}) > 0"), "......");
    assert_eq!(Solver::new().solve(&wide).unwrap().strategy, "backtrack");
    assert!(Solver::new().strategy("sat").solve(&wide).is_err());
}

const LAMPS: &str = "piece a \"a\"\nempty \" \" \".\"\nchoose a or empty in empty\n";

#[test]
fn one_large_constraint_keeps_to_the_memory() {
    let large = puzzle(
        &format!("{LAMPS}rule some n in 1..30: count(a) == n * n"),
        &(".".repeat(30) + "\n").repeat(30),
    );
    let report = Solver::new().limits(Limits::new().memory(1 << 20)).solve(&large).unwrap();
    assert_eq!(report.stop, Some(Stop::Memory));
}

#[test]
fn a_hint_blames_the_entry_that_is_in_no_solution() {
    let row = puzzle(&format!("{LAMPS}rule none(a & edge(right))\nrule count(a) == 1"), "....");
    for right in ["a r1c1", "a r1c2", "a r1c3"] {
        let play =
            |board: gridrule::Board, entry: &str| board.play(&entry.parse().unwrap()).unwrap();
        let hint =
            Solver::new().hint(&[right, "a r1c4"].into_iter().fold(row.start(), play)).unwrap();
        assert_eq!(hint.played.unwrap().to_string(), "erase r1c4");
    }
}

#[test]
fn a_conflict_has_no_line_to_spare() {
    let rules =
        "rule count(a) >= 2\nrule count(a) <= 1 and any(a & edge(left)) and any(a & edge(right))";
    let analysis = Solver::new().analyze(&puzzle(&format!("{LAMPS}{rules}"), "...")).unwrap();
    let lines: Vec<_> =
        analysis.clues.unwrap().conflict.unwrap().rules.iter().map(|of| of.rule.line()).collect();
    assert_eq!(lines, [5]);
}

#[test]
fn pieces_that_face_are_turned_with_the_board() {
    let rules = "piece a \"^\" \">\" \"v\" \"<\" facing\nempty \".\"\nchoose a in empty\n\
                 rule all c in cells(a): any(near(c, facing(c)))";
    assert_eq!(counts(&puzzle(rules, "..\n..")), [16, 4]);
}

#[test]
fn printed_numbers_are_clues_unless_the_rules_name_others() {
    let text = Rules::builtin("akari").unwrap().source().text().replace("clues number on wall", "");
    let spare = Solver::new().analyze(&puzzle(&text, ".1")).unwrap().clues.unwrap().spare.unwrap();
    assert_eq!(spare, [gridrule::Clue::Cell(gridrule::Cell::new(1, 2))]);
}

#[test]
fn numbered_marks_are_clues_too() {
    let spare = |clues: &str, level| {
        let found = Solver::new().analyze(&puzzle(&format!("{MOSAIC}{clues}"), level)).unwrap();
        let found = found.clues.unwrap();
        let named = found.spare.or(found.conflict.map(|conflict| conflict.clues)).unwrap();
        named.iter().map(ToString::to_string).collect::<Vec<_>>()
    };
    // The 3 fills the row by itself, and so do two 2s.
    assert_eq!(spare("", "23."), ["mark r1c1"]);
    assert_eq!(spare("", "232"), ["mark r1c1", "mark r1c2", "mark r1c3"]);
    assert_eq!(spare("clues number[3]", "232"), ["mark r1c2"]);
    // Ink under the 3 can go, and the 3 cannot.
    assert_eq!(spare("", ".d."), ["r1c2"]);
    assert_eq!(spare("clues ink", "232"), [""; 0]);
    assert_eq!(spare("", "03.1"), ["mark r1c1", "mark r1c2"]);
    let refusal = Rules::parse(&format!("{MOSAIC}clues number on ink")).unwrap_err();
    assert!(refusal.to_string().contains("leave out the `on`"), "{refusal}");
}

#[test]
fn zones_of_two_pictures_cross() {
    let crossed = puzzle(KAKURO, "..\n..\n;; zones\nAA\nBB\nA=3 B=7\n;; zones\nCD\nCD\nC=4 D=6");
    assert_eq!(only_solution(&crossed), ["12", "34"]);
    assert!(crossed.level().zones(Cell { row: 2, col: 1 }).eq(["B", "C"]));
    assert!(crossed.start().diagram().contains("2 │ .. │ BB │ CD\nZones: A=3 B=7 C=4 D=6"));
    let text = crossed.start().to_level_text().unwrap();
    assert_eq!(only_solution(&puzzle(KAKURO, &text)), ["12", "34"]);
}

#[test]
fn the_zones_of_a_level_with_no_picture_do_not_join_the_level_before() {
    let rules = Rules::parse(KAKURO).unwrap();
    let read = |between: &str| {
        let text = format!("..\n;; zones\nAA\n\n{between}\n;; zones\nBB\n\n..\n;; zones\nCC\n");
        let source = Source::new("levels", &text);
        let zones = |level: Level| level.zones(Cell::new(1, 1)).collect::<String>();
        rules.read_levels(&source, Format::Text).map(|of| of.ok().map(zones)).collect::<Vec<_>>()
    };
    let level = |zones: &str| Some(zones.to_owned());
    assert_eq!(read(""), [level("AB"), level("C")]);
    assert_eq!(read("; down"), [level("AB"), level("C")]);
    assert_eq!(read("xx"), [None, level("C")]);
    assert_eq!(read(";; expect solutions 2"), [level("A"), None, level("C")]);
}

#[test]
fn a_finished_board_shows_its_empty_cells() {
    let corner = puzzle(&format!("{LAMPS}rule a == first(board)"), "..\n..");
    assert_eq!(only_solution(&corner), ["a.", ".."]);
}

#[test]
fn mistakes_in_the_rules_are_named() {
    for (lines, cause) in [
        ("move wait", "cannot stand beside"),
        ("rule 1 / count(digit[1]) == 1", "a rule"),
        ("rule all u in columns: distinct(u)", "cols"),
        ("rule all u in blocks(0, 2): distinct(u)", "no size"),
        ("rule all c in cells(board): clue(c) == 1", "only a row"),
        ("rule all u in rows: runs(digit) == 2", "compared with a clue"),
        ("choose board in empty", "a piece"),
        ("piece a\nchoose a in board", "no glyph"),
    ] {
        let error = Rules::parse(&format!("{DIGITS}{lines}"))
            .unwrap_err()
            .diagnostic()
            .unwrap()
            .render(false);
        assert!(error.contains(cause), "{lines}: {error}");
    }
}

#[test]
fn clues_and_zones_that_do_not_fit_are_refused() {
    let rules = Rules::parse(&format!(
        "{DIGITS}rule all u in rows | zones: count(u & digit[1]) == clue(u)"
    ))
    .unwrap();
    for (level, cause) in [
        ("..", "has no zones"),
        (";; rows 1, 2\n..\n;; zones\nAB", "2 clues for 1 row"),
        (";; rows x\n..\n;; zones\nAB", "no number"),
        ("..\n;; zones\nABC", "has 3 cells"),
        ("..\n;; zones\nAB\nC=1", "is no zone"),
        ("..\n;; zones\nAB\n;; zones\nCA", "its own labels"),
        ("..\n;; zones\nAB\nA=1 A=2", "has a clue already"),
    ] {
        let error = rules.level(level).unwrap_err().to_string();
        assert!(error.contains(cause), "{level}: {error}");
    }
}

fn only_solution(puzzle: &Puzzle) -> Vec<String> {
    let found = Solver::new().solutions(puzzle, 2).unwrap();
    assert_eq!((found.list.len(), found.stop), (1, None));
    found.list[0].end.rows()
}

#[test]
#[ignore = "needs the reference data"]
fn published_puzzles_have_their_solution_and_no_other() {
    for name in ["sudoku", "sudoku-16", "akari", "takuzu", "hitori"] {
        let rules = Rules::builtin(name).unwrap();
        for line in std::fs::read_to_string(path(&format!("{name}.jsonl"))).unwrap().lines() {
            let case: Value = serde_json::from_str(line).unwrap();
            let rows =
                |key: &str| serde_json::from_value::<Vec<String>>(case[key].clone()).unwrap();
            let level = rules.level(&rows("level").join("\n")).unwrap();
            assert_eq!(only_solution(&Puzzle::new(level).unwrap()), rows("solved"));
        }
    }
    for file in std::fs::read_dir(path("nonograms")).unwrap().map(|file| file.unwrap().path()) {
        let level = Rules::builtin("nonogram").unwrap().load_levels(&file).unwrap().next().unwrap();
        let bits = only_solution(&Puzzle::new(level.unwrap()).unwrap())
            .concat()
            .replace('#', "1")
            .replace('.', "0");
        assert!(std::fs::read_to_string(&file).unwrap().contains(&bits), "{file:?}");
    }
}
