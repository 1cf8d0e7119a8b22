use gridrule::Direction::*;
use gridrule::Rules;

use super::*;

fn builtin(name: &str) -> Puzzle {
    Puzzle::new(Rules::builtin(name).unwrap().levels().next().unwrap().unwrap()).unwrap()
}

fn after(puzzle: &Puzzle, actions: &[Action]) -> Game {
    let mut game = Game::new(puzzle, []);
    actions.iter().for_each(|&action| game.act(action));
    game
}

fn spelled(game: &Game) -> Vec<String> {
    game.history.moves().map(Move::to_string).collect()
}

fn refusal(name: &str, level: &str, action: Action) -> String {
    let puzzle = Puzzle::new(Rules::builtin(name).unwrap().level(level).unwrap()).unwrap();
    after(&puzzle, &[action]).trouble.unwrap().diagnostic().unwrap().cause().to_owned()
}

#[test]
fn arrows_make_moves_only_where_a_direction_is_enough() {
    let steering = |name| Game::new(&builtin(name), []).hand.steering;
    for name in ["sokoban", "sliding", "tilt", "theseus", "bloxorz", "ice-maze", "keys-and-doors"] {
        assert_eq!(steering(name), Steering::Arrows, "{name}");
    }
    for name in ["peg-solitaire", "rush-hour", "lights-out", "knights-tour", "flood-it", "loopover"]
    {
        assert_eq!(steering(name), Steering::Cursor, "{name}");
    }
}

#[test]
fn every_first_move_of_every_built_in_puzzle_can_be_pointed_at() {
    for name in Rules::builtin_names() {
        let mut game = Game::new(&builtin(name), []);
        for wanted in game.legal.clone() {
            game.hand.steering =
                if wanted.grip.is_empty() { Steering::Arrows } else { Steering::Cursor };
            let opening = wanted.grip.first().copied().map(Action::Click);
            game.act(opening.or(wanted.direction.map(Action::Arrow)).unwrap_or(Action::Pass));
            if game.hand.is_holding {
                game.act(Action::Click(wanted.targets[0]));
            }
            if game.menu.is_some() {
                let row = game.listed().iter().position(|option| option.next == wanted.next);
                game.act(Action::Choose(row.unwrap()));
            }
            assert_eq!(*game.board(), wanted.next, "{name}: {}", wanted.played);
            game.act(Action::Undo);
        }
    }
}

#[test]
fn a_pencil_writes_glyphs_of_several_keys_and_rubs_them_out() {
    let (puzzle, typed) =
        (builtin("hidato"), |keys: &str| keys.chars().map(Action::Type).collect::<Vec<_>>());
    let cell = puzzle.cells().find(|&cell| puzzle.start().piece(cell).is_none()).unwrap();
    let shown = |actions: &[Action]| {
        let game = after(&puzzle, &[&[Action::Click(cell)], actions].concat());
        game.board().glyph(cell).map(str::to_owned)
    };
    assert_eq!(shown(&[]).unwrap(), "1");
    assert_eq!(shown(&[Action::Confirm]).unwrap(), "2");
    assert_eq!(shown(&typed("12")).unwrap(), "12");
    assert_eq!(shown(&typed("997")).unwrap(), "7");
    assert_eq!(shown(&[Action::Pass]), None);
}

#[test]
fn the_links_of_a_chain_are_one_move() {
    let held = [Action::Click(Cell::new(5, 3)), Action::Arrow(Left), Action::Arrow(Left)];
    let mut game = after(&builtin("rush-hour"), &held);
    assert_eq!(spelled(&game), ["drive r5c3 left, r5c2 left"]);
    assert_eq!((game.history.cost(), game.hand.cursor), (1, Cell::new(5, 1)));
    game.act(Action::Undo);
    assert!(spelled(&game).is_empty());
}

#[test]
fn on_hexagons_up_means_the_slant_that_is_legal() {
    let keys = [Action::Arrow(Down), Action::Arrow(Up), Action::Confirm];
    assert!(after(&builtin("peg-triangle"), &keys).hand.is_holding);
    let game = after(&builtin("peg-triangle"), &[Action::Confirm, Action::Arrow(Up)]);
    assert_eq!(spelled(&game), ["jump r3c3 r2c4 r1c5"]);
}

#[test]
fn a_refusal_comes_from_the_move_that_got_furthest() {
    let right = Action::Arrow(Right);
    assert_eq!(refusal("sokoban", "@$#.", right), "r1c3 does not match `empty`");
    assert_eq!(refusal("sokoban", ".$@#", right), "r1c4 does not match `empty`");
    assert_eq!(refusal("sokoban", ". @$", right), "the board has no cell there for `empty`");
    assert_eq!(refusal("keys-and-doors", "@D>", right), "`keys` would be -1, outside 0..9");
    let fenced = "+--+--+--+\n|T |E  M |\n+--+--+--+";
    assert_eq!(refusal("theseus", fenced, right), "a fence is in the way of `empty`");
    let hole = refusal("peg-solitaire", ".o.o", Action::Click(Cell::new(1, 1)));
    assert_eq!(hole, "r1c1 does not match `peg`");
    let lone = refusal("samegame", "RGG\nBBB", Action::Click(Cell::new(1, 1)));
    assert!(lone.contains("count(g) >= 2"), "{lone}");
}
