//! What families, quantifiers, tags and the steps that move and name things mean, on boards worked
//! out by hand. The property tests then hold each compiled form to the interpreter.

use gridrule::{Board, Cell, Error, Puzzle, Rules, Solver};

const WORLD: &str = r##"
piece wall "#"
piece tile "1" "2" "4" "8"
piece dart "^" ">" "v" "<" facing
piece rock "o"
body bar "X" "Y"
marks pad "a" "b" "c"
tag hot
legend "O" = rock & hot
legend "T" = tile[4] & hot
empty "."
"##;

/// Rows are parted by `/`.
fn start(lines: &str, level: &str) -> Board {
    let goal = if lines.contains("goal ") { "" } else { "goal none(board)" };
    let rules =
        Rules::parse(&format!("{WORLD}{lines}\n{goal}\n")).unwrap_or_else(|e| panic!("{e}"));
    let level = rules.level(&level.replace('/', "\n")).unwrap_or_else(|error| panic!("{error}"));
    Puzzle::new(level).unwrap().start()
}

fn drawn(board: &Board) -> String {
    board.to_string().replace('\n', "/")
}

/// Each case is the steps of a move, a board, and all the boards that the move leads to.
fn assert_moves(declarations: &str, cases: &[(&str, &str, &[&str])]) {
    for &(steps, level, wanted) in cases {
        let board = start(&format!("{declarations}\nmove go: {steps}"), level);
        let moves = board.moves().unwrap_or_else(|error| panic!("{error}"));
        for (played, next) in &moves {
            assert_eq!(board.play(&played.to_string().parse().unwrap()).unwrap(), *next);
        }
        let mut found: Vec<_> = moves.iter().map(|(_, next)| drawn(next)).collect();
        let mut wanted = wanted.to_vec();
        found.sort();
        wanted.sort();
        assert_eq!(found, wanted, "{steps} on {level}");
    }
}

fn assert_hold(level: &str, conditions: &[&str]) {
    for condition in conditions {
        let board = start(&format!("counter n[1..2] 0..9 = 3, 7\ngoal {condition}"), level);
        assert!(board.is_goal().unwrap(), "{condition}");
    }
}

#[test]
fn members_have_values_and_facings() {
    assert_hold(
        "84<b/.o^c",
        &[
            "value(first(tile)) == 8 and value(tile) == 4 and value(rock) == 0",
            "value(dart[left]) == 4 and value(board, pad) == 2 and value(pad[3], pad) == 3",
            "facing(dart) == up | left and facing(rock) == up - up",
            "tile[2 * 2] == near(tile[8], right) and none(tile[1 + 2])",
            "dart[left | up] == dart and dart[opposite(right)] == first(dart)",
            "n[1] == 3 and n[count(dart)] == 7 and n[count(board)] == 0",
        ],
    );
}

#[test]
fn operators_and_directions() {
    assert_hold(
        "o#../....",
        &[
            "7 / 2 == 3 and -1 / 4 == -1 and -1 % 4 == 3 and 7 % -2 == 1 and 2 + 6 / 2 * 3 == 11",
            "min(2, -3) == -3 and max(2, -3) == 2",
            "clockwise(up | upleft) == right | upright and anticlockwise(up) == left",
            "sides - (left | right) == (sides & (up | down | corners)) and up != down",
            "col(near(rock, right, 3)) == 4 and near(rock, sides, 0) == rock",
            "none(near(rock, right, 4)) and none(near(rock, right, -1))",
            "(any(rock) and\n  any(wall)\n)",
        ],
    );
}

#[test]
fn quantifiers_and_matches() {
    assert_hold(
        "22.2/1..4",
        &[
            "sum c in cells(tile): value(c) == 11",
            "(sum g in groups(tile): 1) == 4 and (sum k in kinds(tile): value(k)) == 7",
            "count({g in groups(tile): count(g) > 1}) == 2",
            "(all c in cells(rock): 1 > 2) and not some c in cells(rock): 1 < 2",
            "some v in 1..9: count(tile[v]) == 3",
            "(union d in left | up: near(tile[4], d)) == near(tile[4])",
            "all c in cells(tile): some e in cells(tile - c): row(e) == row(c)",
            "count(matches [tile _ tile] along right) == 2 and count(matches [tile tile !board]) == 5",
            "none(matches [tile tile / tile tile])",
        ],
    );
}

#[test]
fn patterns_have_conditions_and_an_order() {
    let merge =
        "[x:tile y:tile] -> [empty tile[2 * value(x)]] along right where value(x) == value(y)";
    assert_moves(
        "",
        &[
            (merge, "2224", &[".424", "2.44"]),
            (merge, "88", &[]),
            (&format!("each {merge}"), "22288", &[".4288"]),
            (&format!("each {merge} front first"), "222", &["2.4"]),
            ("[x:tile] -> [empty]\n  fill rock with tile[value(x) * 2]", "18o", &[".82"]),
            ("[x:tile] -> [empty]\n  require value(x & board) == 0", "1", &["."]),
            ("pick v in 1..4\n  fill rock with tile[v]", "o", &["1", "2", "4"]),
        ],
    );
}

#[test]
fn a_cell_has_one_of_a_family_of_marks() {
    assert_moves(
        "",
        &[
            ("pad[2] |= first(board)", "ac", &["bc"]),
            ("pad[value(first(board), pad) + 1] = pad", "ab.", &["bb."]),
            ("pad[value(pad, pad) + 1] = pad", "c", &[]),
            ("pad &= first(board)", "ac", &["a."]),
        ],
    );
}

#[test]
fn marks_that_share_a_cell_are_assigned_together() {
    let spin =
        "let had = facing(board, wire)\n  wire = nothing\n  wire[clockwise(had)] = first(board)";
    let wires = "mark wire[sides]\nlegend \"L\" = wire[up] & wire[right]\nlegend \"F\" = wire[right] & wire[down]";
    assert_moves(wires, &[(spin, "L.", &["F."]), ("wire[up | right] = empty", "o.", &["oL"])]);
}

#[test]
fn counters_are_found_by_index() {
    let take = "[x:tile] -> [empty]\n  held[value(x)] += 1";
    let ends = ["1.4/held[1] = 1, held[2] = 1"];
    assert_moves("counter held[1..2] 0..1 = 1, 0", &[(take, "124", &ends)]);
}

#[test]
fn tags_travel_with_their_piece() {
    assert_moves(
        "",
        &[
            ("[x:rock empty] -> [empty x]", "O.", &[".O"]),
            ("[rock empty] -> [empty rock]", "O.", &[".o"]),
            ("[x:rock] -> [x:tile[4]]", "Oo", &["To", "O4"]),
            ("each [x:rock y:rock] -> [y x] along right", "Oo", &["oO"]),
            ("shift rock along right", "Oo.", &[".Oo"]),
            ("turn rock about wall from left to right", "O#.", &[".#O"]),
            ("hot = board\n  fill empty with rock", "o.", &["Oo"]),
        ],
    );
}

#[test]
fn pieces_turn_and_are_placed() {
    assert_moves(
        "",
        &[
            ("turn bar about first(bar) from right to down", "XXY/...", &[]),
            ("turn bar about first(bar) from right to down", "XXY/.../...", &["X../X../Y.."]),
            ("turn near(wall) about wall from up to left", ".1./2#./...", &[".../1#./.2."]),
            ("turn tile about wall from up to left", ".1/o#", &[]),
            ("turn tile about wall from up to upleft", ".1/.#", &[]),
            ("turn tile about empty from up to left", ".1/..", &[]),
            ("place tile on pad", "12a/..a", &["..1/..2"]),
            ("place tile on pad", "12a/...", &[]),
            ("pick p in translations(tile, board)\n  place tile on p", "12/..", &["../12"]),
            ("pick p in rotations(bar, empty)\n  place bar on p", "XX#.#/#XX../###.#", &[]),
            ("pick p in rotations(bar, empty)\n  place bar on p", "XX##../#XX..#", &[]),
            (
                "pick p in placements(bar, empty)\n  place bar on p",
                "XX##../#XX..#",
                &["..##XX/#..XX#"],
            ),
        ],
    );
}

#[test]
fn a_hex_grid_turns_by_sixths() {
    let rules = "grid hex\npiece hub \"+\"\npiece a \"a\"\nempty \".\"\ngoal none(a)\n\
                 move go: turn a about hub from left to clockwise(left)\n---\n . .\na + .\n . .\n";
    let puzzle =
        Puzzle::new(Rules::parse(rules).unwrap().levels().next().unwrap().unwrap()).unwrap();
    assert_eq!(drawn(&puzzle.start().moves().unwrap()[0].1), " a ./. + ./ . .");
    assert_eq!(Solver::new().count(&puzzle).unwrap().states(), 6);
}

#[test]
fn steps_and_lets_keep_their_values() {
    assert_moves(
        "step swap(r, p):\n  clear r\n  fill near(r, right) with p\nlet now = rock",
        &[
            ("swap(rock, wall)", "o.", &[".#"]),
            ("let was = rock\n  clear rock\n  fill was | now with wall", "o.", &["#."]),
            ("let many = count(rock) > 1\n  clear rock\n  require many", "oo", &[".."]),
            ("\n  for c in cells(rock): fill near(c, right) with rock", "o...", &["oo.."]),
            ("\n  for d in right | down: shift rock along d", "o#/..", &[".#/.o"]),
        ],
    );
}

#[test]
fn losing_and_circling_are_illegal() {
    assert_moves("lose any(rock & pad)", &[("[rock empty] -> [empty rock]", "ao.", &["a.o"])]);
    let circle = "each [x:dart] -> [dart[clockwise(facing(x))]]";
    assert_moves("", &[(&format!("clear rock\n  repeat or fail: {circle}"), "o^", &[])]);
    let endless = start(&format!("move go:\n  repeat: {circle}"), "^");
    assert!(matches!(endless.moves(), Err(Error::Fault(_))));
    let divides = start("move go: require 1 / count(rock) > 0\n  clear board", "^");
    assert!(divides.moves().unwrap_err().to_string().contains("divided by 0"));
}

#[test]
fn a_shape_may_lie_anywhere_but_is_not_turned() {
    let is_formed = |level| start("goal formed", &format!("{level}/;; shape/1./.2/..")).is_goal();
    assert!(is_formed("#1o/..2").unwrap());
    assert!(!is_formed("#.1/.2.").unwrap());
    let rules = Rules::builtin("atomix").unwrap();
    assert!(rules.level("A.B").unwrap_err().to_string().contains("has no shape"));
    assert!(rules.level("A.B\n;; shape\n..").unwrap_err().to_string().contains("no piece"));
    let puzzle = Puzzle::new(rules.level("A.B\n;; shape\nAB").unwrap()).unwrap();
    assert_eq!(puzzle.start().to_level_text().unwrap(), "A.B\n;; shape\nAB\n");
}

#[test]
fn stacked_glyphs_are_read_and_written() {
    let rules = "layout words\nlevels stacked\npiece man \"@\"\nmarks n 1..12\nmark red \"r\"\n\
                 empty \".\"\nmove go: [man empty] -> [empty man]\ngoal none(man)";
    let rules = Rules::parse(rules).unwrap();
    let board = Puzzle::new(rules.level("r@12 r3").unwrap()).unwrap().start();
    assert!(board.marks(Cell::new(1, 1)).eq(["n[12]", "red"]));
    assert_eq!(board.moves().unwrap()[0].1.to_level_text().unwrap(), "12r @3r\n");
    for word in ["@@", "rr", "34", "@.", "@x"] {
        assert!(rules.level(&format!("1 2 3\n1 {word} 3")).is_err(), "{word}");
    }
}

#[test]
fn new_words_do_not_take_over_old_names() {
    let rules = "piece value \"v\"\npiece first \"f\"\nmark turn\nmark formed\ncounter place\n\
                 counter sum\nempty \".\"\nlet placements(a, b) = a | b\nlet min(r) = r\n\
                 move step: pick d in placements(left, right)\n  [value empty] -> [empty first] along d\n  \
                 turn = min(first)\n  place += sum + 1\n  formed |= turn\ngoal any(formed)";
    let puzzle = Puzzle::new(Rules::parse(rules).unwrap().level("v.").unwrap()).unwrap();
    assert_eq!(Solver::new().solve(&puzzle).unwrap().cost, Some(1));
}

fn solved(rules: &str, level: &str) -> gridrule::Report {
    let level = gridrule::Rules::parse(rules).unwrap().level(level).unwrap();
    gridrule::Solver::new().solve(&gridrule::Puzzle::new(level).unwrap()).unwrap()
}

#[test]
fn a_cell_is_not_matched_along_no_direction() {
    let rules = r#"
piece man "@"
piece box "$"
marks arrow "^" ">" "v" "<" facing
empty "."
move go: [man empty] -> [empty man]
move blast: [c:box] along facing(man, arrow)
  clear flood(c, box)
goal none(box)"#;
    assert_eq!(solved(rules, "@...>\n$$.$$\n$$$$$\n$$.$$").cost, Some(5));
}

#[test]
fn of_several_members_the_first_declared_gives_the_value() {
    let rules = "marks pad \"1\" \"2\"\nmark lit[5..6] \"x\" \"y\"\nmaximize value(board, lit | pad)\nmove wait";
    assert_eq!(solved(rules, "1x").value, Some(1));
}

#[test]
fn a_named_step_can_turn_by_its_parameter() {
    let rules = "piece a \"a\"\nempty \".\"\nstep flip(d): turn a about near(a, right) from d to (left | right) - d\n\
                 move m: flip(left)\ngoal any(a & edge(right))";
    assert_eq!(solved(rules, "a..").cost, Some(1));
}
