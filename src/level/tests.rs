//! Tests that look at the pictures themselves.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{Format, Level, Picture};
use crate::grid::{Cell, Direction, Fence, Topology};
use crate::rules::{CounterId, Layout, Meaning, Rules};
use crate::source::Source;

const NAMED_PIECES: &str = "layout words\npiece wall \"wall\"\npiece box \"box\"\nempty \"air\"\n\
    move push: [box empty] -> [empty box]\ngoal none(wall)";
const FENCED_WITH_VOID: &str = "layout fences\npiece hero \"me\"\nvoid \"~\"\n\
    move walk: [hero empty] -> [empty hero]\ngoal none(hero)";
const SORTED_WITH_MARKS: &str = "piece tile 1..3\nmark spot \"*\"\nlegend \"+\" = spot\nempty \".\"\n\
    levels sorted\nmove slide: [t:tile empty] -> [empty t]\ngoal placed == board";

/// A built-in puzzle, or the text of some rules.
fn rules(puzzle: &str) -> Rules {
    if puzzle.contains('\n') { Rules::parse(puzzle) } else { Rules::builtin(puzzle) }.unwrap()
}

fn read(rules: &Rules, text: &str, format: Format) -> Vec<Option<Level>> {
    rules.read_levels(&Source::new("test", text), format).map(Result::ok).collect()
}

/// The start and goal of the first level, written out again.
fn redrawn(puzzle: &str, text: &str, format: Format) -> (String, Option<String>) {
    let rules = rules(puzzle);
    let level = rules.read_levels(&Source::new("test", text), format).next().unwrap().unwrap();
    let drawn = |picture: &Picture| picture.to_text(rules.definition()).unwrap();
    (drawn(&level.start), level.goal.as_ref().map(drawn))
}

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        max_shrink_iters: 16,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..Config::default()
    }
}

#[test]
fn each_way_of_typing_a_board_gives_the_same_picture() {
    for (puzzle, text, format, expected) in [
        ("sokoban", "    ###  \n   #@-#\n", Format::Text, " ###\n#@ #\n"),
        ("sokoban", "-2(2#)|\n#pbB_P#|2(#|)", Format::Sok, " ####\n#@$* +#\n#\n#\n"),
        ("sokoban", "<a><Level><L> ##</L><L>#p-#</L></Level></a>", Format::Slc, " ##\n#@ #\n"),
        ("sliding", "[[4, 1, 2] , [5, 0, 3]]", Format::Text, "4 1 2\n5 0 3\n"),
        ("sliding", "3\t1\t2\t_", Format::Lines, "3 1\n2 0\n"),
        ("sliding", "[1]\n[0]", Format::Text, "[1]\n[0]\n"),
        ("gameball", ";; default width 3\n**..**", Format::Text, "**.\n.**\n"),
        ("peg-triangle", ";; width 2\no o . o", Format::Text, "o o\n . o\n"),
        ("rush-hour", "1 AA.xBBoo. 2", Format::Rush, "AAo\nxBB\nooo\n"),
        ("theseus", " +---+---+\n | T   E\n +   +---+", Format::Text, "+--+--+\n|T  E\n+  +--+\n"),
    ] {
        assert_eq!(redrawn(puzzle, text, format).0, expected);
    }
}

#[test]
fn goals_come_from_the_level_then_the_default_then_sorting() {
    let goal = |puzzle, text| redrawn(puzzle, text, Format::Text).1.unwrap();
    assert_eq!(goal("sliding", "0 3 1 2"), "1 2\n3 0\n");
    assert_eq!(goal("sliding", ";; default goal\n0 1 2 3\n\n0 3 1 2"), "0 1\n2 3\n");
    let own = ";; default goal\n0 1 2 3\n;; width 3\n1 2 3 4 5 0\n;; goal\n5 4 3 2 1 0";
    assert_eq!(goal("sliding", own), "5 4 3\n2 1 0\n");
    assert_eq!(goal(SORTED_WITH_MARKS, ".31\n2 *"), "123\n. *\n");
}

#[test]
fn a_set_directive_starts_a_counter() {
    let level = rules("keys-and-doors").level(";; set keys 2\n@D>").unwrap();
    assert_eq!(level.counters, [(CounterId(0), 2)]);
}

#[test]
fn a_fence_is_listed_for_the_cells_on_both_sides() {
    let picture = rules(FENCED_WITH_VOID).level("+  +  +  +\n me|   ~\n+  +--+  +").unwrap().start;
    let fence = |col, side| Fence { cell: Cell::new(1, col), side };
    let sides = [fence(1, Direction::Right), fence(2, Direction::Down), fence(2, Direction::Left)];
    assert_eq!((picture.fences, picture.tiles[2]), (sides.to_vec(), None));
}

#[test]
fn a_picture_that_would_not_read_back_has_no_text() {
    let sliding = rules("sliding");
    let row = sliding.level(";; width 4\n1 2 3 0").unwrap().start;
    assert_eq!(row.to_text(sliding.definition()), None);
    let bloxorz = rules("bloxorz");
    let mut picture = bloxorz.level("ST").unwrap().start;
    picture.tiles[1].as_mut().unwrap().kind = picture.tiles[0].unwrap().kind;
    assert_eq!(picture.to_text(bloxorz.definition()), None);
}

const PUZZLES: [&str; 12] = [
    "sokoban",
    "peg-solitaire",
    "peg-triangle",
    "rush-hour",
    "gameball",
    "bloxorz",
    "flood-it",
    "lights-out",
    "sliding",
    "ricochet-robots",
    NAMED_PIECES,
    FENCED_WITH_VOID,
];

thread_local! {
    static ALL_RULES: Vec<Rules> = PUZZLES.map(rules).to_vec();
}

/// Rules, and a picture of two cells or more that a level file can hold under them.
fn pictures() -> impl Strategy<Value = (Rules, Picture)> {
    let lengths = prop::collection::vec(1..5_usize, 2..5);
    let picks = prop::collection::vec(any::<usize>(), 32);
    (0..PUZZLES.len(), lengths, picks).prop_map(|(puzzle, lengths, picks)| {
        let rules = ALL_RULES.with(|all| all[puzzle].clone());
        let picture = picture(&rules, &lengths, &picks);
        (rules, picture)
    })
}

fn picture(rules: &Rules, lengths: &[usize], picks: &[usize]) -> Picture {
    let definition = rules.definition();
    let mut glyphs: Vec<_> = definition.vocabulary.meanings.iter().collect();
    glyphs.sort_by_key(|&(glyph, _)| glyph);
    let tiles = glyphs.iter().filter_map(|(_, meaning)| match meaning {
        Meaning::Cell(tile) => Some(*tile),
        Meaning::Void => None,
    });
    let tiles: Vec<_> = tiles.collect();
    let is_full = definition.levels.rectangular || definition.layout == Layout::Fences;
    let step = if definition.topology == Topology::Hex { 2 } else { 1 };
    let columns = |row: usize| {
        let length = lengths[if is_full { 0 } else { row }];
        (0..length).map(move |cell| cell * step + row % step)
    };
    let height = lengths.len();
    let width = (0..height).flat_map(columns).max().unwrap() + 1;
    let tile = |at: usize| {
        columns(at / width).any(|col| col == at % width).then(|| tiles[picks[at] % tiles.len()])
    };
    let tiles = (0..width * height).map(tile).collect();
    let mut picture = Picture { width, height, tiles, fences: Vec::new() };
    if definition.layout == Layout::Fences {
        let is_fenced = |Fence { cell, side }: &Fence| match side {
            Direction::Up => picks[cell.row + cell.col].is_multiple_of(2),
            Direction::Down => picks[cell.row + 1 + cell.col].is_multiple_of(2),
            Direction::Left => cell.col == 1 || picks[cell.row * cell.col].is_multiple_of(3),
            _ => picks[cell.row * (cell.col + 1)].is_multiple_of(3),
        };
        let sides =
            |(cell, _)| Topology::Square.sides().iter().map(move |side| Fence { cell, side });
        picture.fences = picture.cells().flat_map(sides).filter(is_fenced).collect();
    }
    picture
}

/// Each text that differs from `text` by one `stray`, typed over a character or put before it.
fn slips(text: &str, stray: char) -> impl Iterator<Item = String> {
    text.char_indices().flat_map(move |(at, old)| {
        let over = (old != '\n').then(|| at + old.len_utf8());
        over.into_iter()
            .chain([at])
            .map(move |end| format!("{}{stray}{}", &text[..at], &text[end..]))
    })
}

/// Checks that no slip in the middle of three levels changes a board unannounced, or a number.
fn assert_slips_are_noticed(rules: &Rules, text: &str, heading: &str, format: Format, stray: char) {
    let file = |middle: &str| format!("{text}\n{heading}{middle}\n{text}");
    let clean = read(rules, &file(text), format);
    let start = |level: &Option<Level>| level.as_ref().map(|level| level.start.clone());
    assert!(clean.len() == 3 && clean.iter().all(Option::is_some), "{}", file(text));
    for slip in slips(text, stray) {
        let levels = read(rules, &file(&slip), format);
        assert_eq!(levels.len(), 3, "{}", file(&slip));
        assert!(
            [0, 2].iter().all(|&at| start(&levels[at]) == start(&clean[at])),
            "{}",
            file(&slip)
        );
        let is_warned =
            |level: &Level| level.warnings.len() > clean[1].as_ref().unwrap().warnings.len();
        let is_noticed = levels[1].as_ref().is_none_or(is_warned);
        assert!(is_noticed || start(&levels[1]) == start(&clean[1]), "{}", file(&slip));
    }
}

const STRAYS: &str = "qZl079;:#'\"=`~-|+(\t\u{a0}é漢🙂\u{feff}\u{200b}\x1a\x0c\0";

/// Whether typing the character can give another valid board, by the rules' own say.
fn is_meaningful(rules: &Rules, character: char) -> bool {
    let definition = rules.definition();
    let of_layout = match definition.layout {
        Layout::Chars => "",
        Layout::Words => "\t",
        Layout::Fences => "+-|",
    };
    let mut glyphs = definition.vocabulary.meanings.keys();
    of_layout.contains(character) || glyphs.any(|glyph| glyph.contains(character))
}

#[test]
fn a_slip_is_noticed_in_every_format_and_in_boards_that_resemble_text() {
    for (puzzle, text, format) in [
        ("rush-hour", "ooBoAABoooooCCoo\n", Format::Text),
        ("rush-hour", "03 ooBoAABoooooCCoo 32\n", Format::Rush),
        ("sliding", "1 2 3 4 5 6 7 0 8\n", Format::Lines),
        ("sliding", "[[4, 1, 2], [5, 0, 3]]\n", Format::Text),
        ("toads-and-frogs", "TT_FF\n", Format::Text),
        ("lights-out", "0\n1\n10\n", Format::Text),
        ("flood-it", "6\n12\n", Format::Text),
        ("sliding", "1 2\n3 0\n", Format::Text),
        ("sliding", "10 9\n3 0\n", Format::Text),
        ("sokoban", " ###\n##@##\n#pb.#\n# $.#\n##\n", Format::Sok),
        ("sokoban", "5#|#pb.#|5#\n", Format::Sok),
    ] {
        let rules = rules(puzzle);
        let of_format =
            |c: char| format != Format::Text && (c.is_ascii_digit() || "|(\t".contains(c));
        for stray in STRAYS.chars().filter(|&c| !is_meaningful(&rules, c) && !of_format(c)) {
            assert_slips_are_noticed(&rules, text, "", format, stray);
        }
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_written_picture_reads_back_the_same((rules, picture) in pictures()) {
        let text = picture.to_text(rules.definition()).unwrap();
        prop_assert_eq!(rules.level(&text).unwrap().start, picture);
    }

    #[test]
    fn one_stray_never_silently_changes_a_board(
        (rules, picture) in pictures(),
        stray in prop::sample::select(STRAYS.chars().collect::<Vec<_>>()),
        heading in prop::sample::select(&["", "; Second\n", "Another board\n", ";; level b\n"][..]),
    ) {
        if !is_meaningful(&rules, stray) {
            let text = picture.to_text(rules.definition()).unwrap();
            assert_slips_are_noticed(&rules, &text, heading, Format::Text, stray);
        }
    }

    #[test]
    fn no_text_makes_a_reader_panic(
        (rules, _) in pictures(),
        parts in prop::collection::vec(prop::sample::select(&[
            "\n", "\n", " ", "#", "o", "1", "20", "+--+", "|", "(", ")", "], [", ";", "é", "Title:", "\t",
            ";; goal\n", ";; default goal\n", ";; width 2\n", ";; level\n", "<Level>", "<L>", "</L>", "</Level>",
        ][..]), 0..24),
    ) {
        for format in [Format::Text, Format::Sok, Format::Slc, Format::Rush, Format::Lines] {
            let levels = rules.read_levels(&Source::new("test", &parts.concat()), format);
            prop_assert!(levels.len() > 0);
            for error in levels.filter_map(Result::err) {
                prop_assert!(error.diagnostic().unwrap().render(false).starts_with("error"));
            }
        }
    }
}
