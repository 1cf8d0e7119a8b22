use gridrule::search::{Cancel, Limits, Status, Stop};
use gridrule::{Rules, Solver};

use super::{assert_declines, edited, puzzle, solve};

fn gameball() -> Rules {
    edited("gameball", &[])
}

fn rectangle(rows: usize, cols: usize, hole: usize) -> String {
    let cell = |at| if at == hole { '.' } else { '*' };
    let row = |row| (0..cols).map(|col| cell(row * cols + col)).chain(['\n']).collect::<String>();
    (0..rows).map(row).collect()
}

#[test]
fn it_agrees_with_search_on_small_boards_and_claims_no_more_than_it_knows() {
    let rules = gameball();
    for (rows, cols) in (1..=8).flat_map(|rows| (1..=8 / rows).map(move |cols| (rows, cols))) {
        for hole in 0..rows * cols {
            let puzzle = puzzle(&rules, &rectangle(rows, cols, hole));
            let (built, found) = (solve("editorial", &puzzle), solve("bfs", &puzzle));
            assert_eq!(built.status, found.status, "{}", puzzle.start());
            assert!(built.cost >= found.cost);
            assert_eq!(built.optimal, found.cost == Some(0), "{}", puzzle.start());
        }
    }
}

#[test]
fn it_says_why_the_two_small_squares_are_impossible() {
    for (picture, why) in [(".", "no ball"), ("**\n*.", "no room")] {
        let report = solve("editorial", &puzzle(&gameball(), picture));
        assert_eq!(report.status, Status::Unsolvable);
        assert!(report.reason.unwrap().contains(why));
    }
}

#[test]
fn it_clears_boards_beyond_the_contest() {
    for (rows, cols) in [(1, 128), (128, 1), (2, 128), (128, 2), (31, 17), (11, 40)] {
        let picture = rectangle(rows, cols, rows * cols * 2 / 3);
        assert_eq!(solve("editorial", &puzzle(&gameball(), &picture)).status, Status::Solved);
    }
}

#[test]
fn it_starts_from_the_board_that_it_is_given() {
    let start = puzzle(&gameball(), ".***\n****\n****").start();
    let stepped = start.play(&"step r2c1 r1c1".parse().unwrap()).unwrap();
    let moves = Solver::new().strategy("editorial").solve_from(&stepped).unwrap().moves;
    let end = moves.iter().fold(stepped, |board, played| board.play(played).unwrap());
    assert!(end.is_goal().unwrap());
    let jumped = start.play(&"jump r1c3 r1c2 r1c1".parse().unwrap()).unwrap();
    assert_declines("editorial", &jumped, "2 holes");
}

#[test]
fn it_speaks_in_the_names_of_renamed_and_reordered_rules() {
    let rules = Rules::parse(
        r#"
puzzle "Marbles"
empty "-"
piece marble "o"
let left_over = count(marble)
goal left_over == 1
move step: [marble marble empty] -> [empty empty marble]
move jump: [marble empty] -> [empty marble]
"#,
    );
    let report = solve("editorial", &puzzle(&rules.unwrap(), "ooo\no-o\nooo"));
    assert_eq!(report.moves.iter().filter(|played| played.name() == "step").count(), 7);
}

#[test]
fn it_declines_edited_rules_whatever_their_title() {
    for edit in [
        ("goal", "move lift: [ball] -> [empty]\ngoal"),
        ("move jump", "move jump cost 2"),
        ("[empty empty ball]", "[empty empty ball] along left | right"),
        ("== 1", "== 2"),
        ("piece ball", "grid torus\npiece ball"),
    ] {
        let board = puzzle(&edited("gameball", &[edit]), ".**\n***").start();
        assert_declines("editorial", &board, "the rules differ from `gameball`");
    }
}

#[test]
fn it_declines_boards_that_are_not_one_hole_in_a_full_rectangle() {
    assert_declines("editorial", &puzzle(&gameball(), ".**\n**.").start(), "2 holes");
    assert_declines("editorial", &puzzle(&gameball(), "***").start(), "0 holes");
    assert_declines("editorial", &puzzle(&gameball(), ".**\n* *\n***").start(), "void");
    let fences = edited("gameball", &[("levels rectangular", "layout fences")]);
    let blocked = puzzle(&fences, "+-+-+-+\n|. *|*|\n+-+-+-+");
    assert_declines("editorial", &blocked.start(), "fence beside r1c2");
    let framed = puzzle(&fences, "+-+-+-+\n|. * *|\n+-+-+-+");
    assert_eq!(solve("editorial", &framed).status, Status::Solved);
}

#[test]
fn it_stops_when_cancelled() {
    let cancel = Cancel::new();
    cancel.cancel();
    let solver = Solver::new().strategy("editorial").limits(Limits::new().cancel_on(&cancel));
    let report = solver.solve(&puzzle(&gameball(), &rectangle(9, 9, 0))).unwrap();
    assert_eq!((report.status, report.stop), (Status::Stopped, Some(Stop::Cancelled)));
}
