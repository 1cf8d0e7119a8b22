//! Drawing and spelling out moves within limits.

use std::time::Duration;

use gridrule::search::{Cancel, Limits, Stop};
use gridrule::{Animation, Error, Move, Notation, PagePart, Puzzle, Rules, Solver, animation};
use gridrule::{Cell, Direction, Theme};

/// Its one move takes minutes.
const SLOW: &str = "piece man \"@\"\nempty \".\"\ncounter n\nmove go: [man empty] -> [empty man]\n  \
                    n = 0\n  repeat 2000000000: n += 1\ngoal n > 0\n";

#[test]
fn a_limit_ends_the_playing_of_one_slow_move() {
    let puzzle = Puzzle::new(Rules::parse(SLOW).unwrap().level("@.").unwrap()).unwrap();
    let moves: [Move; 1] = ["go r1c1 r1c2".parse().unwrap()];
    let limits = || Limits::new().timeout(Duration::from_millis(20));
    let drawn = Animation::within(&puzzle, &moves, limits()).unwrap();
    assert_eq!((drawn.stop, drawn.svg), (Some(Stop::Time), animation(&puzzle, &[]).unwrap()));
    let played = puzzle.start().play_within(&moves[0], limits());
    assert!(matches!(played, Err(Error::Stopped(Stop::Time))), "{played:?}");
    let written = Notation::Lurd.write_within(&puzzle, &moves, limits());
    assert!(matches!(written, Err(Error::Stopped(Stop::Time))), "{written:?}");
}

#[test]
fn a_cancelled_part_of_a_page_still_lists_the_moves() {
    let puzzle = Puzzle::new(Rules::builtin("gameball").unwrap().level("**.").unwrap()).unwrap();
    let (report, cancel) = (Solver::new().solve(&puzzle).unwrap(), Cancel::new());
    cancel.cancel();
    let part = PagePart::report(&puzzle, &report, 100, Limits::new().cancel_on(&cancel)).unwrap();
    assert_eq!(part.stop, Some(Stop::Cancelled));
    assert!(part.html.contains("jump r1c1 r1c2 r1c3") && part.html.contains("left_out"));
}

#[test]
fn every_built_in_puzzle_is_drawn_through_a_walk_of_its_moves() {
    for name in Rules::builtin_names() {
        let level = Rules::builtin(name).unwrap().levels().next().unwrap().unwrap();
        let puzzle = Puzzle::new(level).unwrap();
        let (mut board, mut moves) = (puzzle.start(), Vec::new());
        for turn in 0..20 {
            let mut legal = board.moves().unwrap();
            let Some(index) = (turn * 7_usize).checked_rem(legal.len()) else { break };
            let (played, next) = legal.swap_remove(index);
            moves.push(played);
            board = next;
        }
        let svg = animation(&puzzle, &moves).unwrap();
        assert!(svg.contains(&format!(">{} move", moves.len())), "{name}");
    }
}

fn builtin(name: &str, level: &str) -> Puzzle {
    Puzzle::new(Rules::builtin(name).unwrap().level(level).unwrap()).unwrap()
}

#[test]
fn what_faces_is_drawn_facing_and_a_value_shows_its_number() {
    let belts = builtin("conveyors", "{^E");
    let svg = animation(&belts, &[]).unwrap();
    assert!(svg.contains("rotate(180)") && svg.contains("rotate(-90)"), "{svg}");
    let (theme, man) = (Theme::new(&belts), Cell::new(1, 1));
    assert_eq!(theme.appearance(&belts.start(), man).unwrap().facing, Some(Direction::Left));
    assert_eq!(theme.player(&belts.start()), Some(man));
    let merged = animation(&builtin("2048", "64 64"), &["tilt left".parse().unwrap()]).unwrap();
    assert!(merged.contains(">128</text>"));
    assert!(animation(&builtin("sokobond", "A.1"), &[]).unwrap().contains("class=\"tag\""));
}

#[test]
fn a_shape_is_shown_as_the_goal() {
    let puzzle = builtin("atomix", "A....\n..#..\n....B\n;; shape\nA.B");
    assert_eq!(Theme::new(&puzzle).goal().unwrap().to_string(), ".....\n.A#B.\n.....");
}

#[test]
fn a_step_on_to_a_portal_is_asked_for_by_its_direction() {
    let puzzle = builtin("teleports", "#1$.\n#@##\n###1");
    let gestures = Theme::new(&puzzle).gestures(&puzzle.start()).unwrap();
    assert!(gestures.iter().map(|gesture| gesture.direction).eq([Some(Direction::Up)]));
}

#[test]
fn a_members_style_prevails_over_its_familys() {
    let rules = "piece gem 1..2\nstyle gem[2] \"red\"\nstyle gem \"blue\"\ngoal none(gem)";
    let puzzle = Puzzle::new(Rules::parse(rules).unwrap().level("1212").unwrap()).unwrap();
    let look = |col| Theme::new(&puzzle).appearance(&puzzle.start(), Cell::new(1, col)).unwrap();
    assert_eq!([1, 2].map(|col| look(col).piece.unwrap().rgb()), [[0, 0, 255], [255, 0, 0]]);
}

#[test]
fn a_still_shows_the_board_that_it_is_given() {
    let puzzle = builtin("gameball", "**.");
    let (theme, start) = (Theme::new(&puzzle), puzzle.start());
    let places = |board| {
        let svg = theme.still(board);
        let svg = roxmltree::Document::parse(&svg).unwrap();
        let sprites = svg.root_element().children().filter_map(|it| it.attribute("transform"));
        sprites.map(str::to_owned).collect::<Vec<_>>()
    };
    let jumped = start.play(&"jump r1c1 r1c2 r1c3".parse().unwrap()).unwrap();
    assert_eq!(places(&start), ["translate(0 0)", "translate(40 0)"]);
    assert_eq!(places(&jumped), ["translate(80 0)"]);
}

#[test]
fn a_sketch_changes_only_the_picture_in_its_file() {
    use gridrule::{Direction::*, Rules, Sketch};
    let edited = |name, text: &str, edit: &dyn Fn(&mut Sketch) -> Result<(), gridrule::Error>| {
        let level = Rules::builtin(name).unwrap().level(&format!("; Above\n{text}\n\n; Below\n"));
        let mut sketch = Sketch::new(level.unwrap()).unwrap();
        edit(&mut sketch).unwrap();
        let file = sketch.file_text().unwrap();
        file.strip_prefix("; Above\n").unwrap().strip_suffix("\n\n; Below\n").unwrap().to_owned()
    };
    let paint = |sketch: &mut Sketch, cell, name| {
        sketch.paint(cell, &sketch.brushes().iter().find(|it| it.name == name).unwrap().glyph)
    };
    let room = "####\n#@$#\n####";
    assert_eq!(edited("sokoban", room, &|it| it.move_edge(Right)), "#####\n#@$ #\n#####");
    assert_eq!(edited("sokoban", room, &|it| it.move_edge(Down)), "####\n#@$#\n#  #\n####");
    assert_eq!(edited("sokoban", room, &|it| it.move_edge(Left)), "###\n#@#\n###");
    let beyond = edited("sokoban", "####\n#@", &|it| paint(it, Cell::new(2, 4), "box & goal"));
    assert_eq!(beyond, "####\n#@ *");
    assert_eq!(edited("peg-triangle", " o\no o", &|it| it.move_edge(Right)), " o .\no o .");
    assert_eq!(
        edited("peg-triangle", " o\no o", &|it| paint(it, Cell::new(2, 1), "void")),
        "o\n o"
    );
    let fenced = edited("theseus", "+--+--+\n|T  E |\n+--+--+", &|it| {
        it.move_edge(Down)?;
        it.toggle_fence(Cell::new(1, 1), Right)?;
        it.toggle_fence(Cell::new(2, 2), Down)
    });
    assert_eq!(fenced, "+--+--+\n|T |E |\n+  +  +\n|     |\n+--+  +");
    let with_margins = Rules::builtin("nonogram").unwrap().levels().next().unwrap().unwrap();
    assert!(Sketch::new(with_margins).unwrap().move_edge(Down).is_err());
}
