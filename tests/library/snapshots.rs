//! Boards as plain numbers, and back.

use gridrule::{Error, Puzzle, Rules, Snapshot};

#[test]
fn boards_of_every_built_in_puzzle_come_back_whole() {
    for name in Rules::builtin_names() {
        let level = Rules::builtin(name).unwrap().levels().next().unwrap().unwrap();
        let puzzle = Puzzle::new(level).unwrap();
        let mut board = puzzle.start();
        for turn in 0..4_usize {
            let restored = puzzle.restore(&board.snapshot()).unwrap();
            assert_eq!((&restored, restored.to_string()), (&board, board.to_string()), "{name}");
            let mut moves = board.moves().unwrap();
            let Some(chosen) = (7 * turn).checked_rem(moves.len()) else { break };
            board = moves.swap_remove(chosen).1;
        }
    }
}

#[test]
fn numbers_that_do_not_fit_the_level_are_refused() {
    let rules = "body car \"A\"\nmark exit \">\"\nempty \".\"\ncounter fuel 0..3\n\
                 move go: [empty] -> [empty]\ngoal any(car & exit)";
    let puzzle = Puzzle::new(Rules::parse(rules).unwrap().level("AA.>").unwrap()).unwrap();
    let spoilers: [fn(&mut Snapshot); 9] = [
        |it| it.pieces.push(0),
        |it| it.marks.clear(),
        |it| it.pieces[2] = 2,
        |it| it.marks[0] = 2,
        |it| it.bodies[1] = None,
        |it| it.bodies[1] = Some((99, 0)),
        |it| it.bodies[..2].fill(Some((0, 1))),
        |it| it.bodies[2] = Some((0, 0)),
        |it| it.counters[0] = 4,
    ];
    for spoil in spoilers {
        let mut snapshot = puzzle.start().snapshot();
        spoil(&mut snapshot);
        assert!(matches!(puzzle.restore(&snapshot), Err(Error::Level(_))), "{snapshot:?}");
    }
}
