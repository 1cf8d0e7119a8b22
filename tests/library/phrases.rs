//! Moves as people say them, written and read back.

use gridrule::search::{Cancel, Limits};
use gridrule::{Error, Move, Notation, Puzzle, Rules, Solver, Source};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::analysis::brute_force::{builtin, play, puzzle};

fn said(puzzle: &Puzzle, spelled: &[&str]) -> String {
    let moves: Vec<Move> = spelled.iter().map(|text| text.parse().unwrap()).collect();
    Notation::Readable.write(puzzle, &moves).unwrap()
}

fn solution(name: &str, picture: &str) -> String {
    let puzzle = builtin(name, picture);
    Notation::Readable.write(&puzzle, &Solver::new().solve(&puzzle).unwrap().moves).unwrap()
}

#[test]
fn a_phrase_names_who_moves_and_which_way() {
    assert_eq!(solution("sokoban", "@  ###\n## $ ."), "walk right 2, down\npush right 2");
    assert_eq!(
        solution("rush-hour", "oooBoooooBooAAoBooooooooooCCoooooooo"),
        "C left\nB down 3\nA right 4"
    );
    assert_eq!(solution("sliding", "1 2\n0 3"), "slide 3 left");
    assert_eq!(solution("gameball", "**."), "jump r1c1 right");
    assert_eq!(
        said(&builtin("peg-multijump", "oo.o."), &["jump r1c1 r1c2 r1c3, r1c3 r1c4 r1c5"]),
        "jump r1c1 right, right"
    );
}

#[test]
fn a_move_that_a_direction_does_not_settle_keeps_its_spelling() {
    let rules =
        "piece a \"@\"\nempty \".\"\nmove hop: [a empty* empty] -> [empty _ a]\ngoal none(a)";
    let level = puzzle(&Rules::parse(rules).unwrap(), "@..");
    assert_eq!(said(&level, &["hop r1c1 r1c2", "hop r1c2 r1c3"]), "hop r1c1 r1c2\nhop right");
    let error = level.start().read_moves("hop right").unwrap_err();
    assert!(error.to_string().contains("may mean `hop r1c1 r1c2` or `hop r1c1 r1c3`"), "{error}");
    assert_eq!(said(&builtin("lights-out", "1"), &["press r1c1"]), "press r1c1");
}

#[test]
fn random_play_in_every_puzzle_reads_back() {
    let mut dice = Xoshiro256PlusPlus::seed_from_u64(15);
    let mut joined = 0;
    for name in Rules::builtin_names() {
        for level in Rules::builtin(name).unwrap().levels().take(2) {
            let puzzle = Puzzle::new(level.unwrap()).unwrap();
            let (mut board, mut moves) = (puzzle.start(), Vec::new());
            while moves.len() < 25
                && let mut legal = board.moves().unwrap()
                && !legal.is_empty()
            {
                let (played, next) = legal.swap_remove(dice.random_range(0..legal.len()));
                let [read] = &board.read_moves(&board.describe(&played).unwrap()).unwrap()[..]
                else {
                    panic!("{name}: {played}")
                };
                assert_eq!((read.name(), &board.play(read).unwrap()), (played.name(), &next));
                moves.push(played);
                board = next;
            }
            let text = Notation::Readable.write(&puzzle, &moves).unwrap();
            let replay = Notation::Moves.replay(&puzzle, &Source::new("moves", &text)).unwrap();
            assert!(replay.illegal.is_none(), "{name}: {text}");
            assert_eq!(
                (replay.moves.len(), replay.board),
                (moves.len(), play(&puzzle, &moves)),
                "{name}: {text}"
            );
            joined += moves.len() - text.lines().count();
        }
    }
    assert!(joined > 100, "{joined}");
}

#[test]
fn an_illegal_phrase_says_why() {
    for (name, picture, line, cause) in [
        ("sokoban", "@ #$.", "walk right 2", "r1c3 does not match `empty`"),
        ("sokoban", "@ #$.", "walk r9c9 right", "r9c9 is not on the board"),
        ("sokoban", "@ #$.", "walk right 0", "the move needs 2 cells"),
        ("klotski-steps", "A.\n;; goal\n.A", "B right", "there is no `B` on the board"),
        ("klotski-steps", "A.\n;; goal\n.A", "a right", "there is no move `a`"),
    ] {
        let error = builtin(name, picture).start().read_moves(line).unwrap_err();
        assert!(matches!(&error, Error::Illegal(why) if why.cause().contains(cause)), "{error}");
    }
}

#[test]
fn past_a_limit_moves_keep_their_spelling() {
    let (level, cancel) = (builtin("sokoban", "@$ ."), Cancel::new());
    let moves = Solver::new().solve(&level).unwrap().moves;
    cancel.cancel();
    let written = Notation::Readable.write_within(&level, &moves, Limits::new().cancel_on(&cancel));
    assert_eq!(written.unwrap(), Notation::Moves.write(&level, &moves).unwrap());
}
