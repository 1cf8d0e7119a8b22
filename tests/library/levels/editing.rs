//! Editing a level in code.

use gridrule::{Cell, Direction, Error, Level, Puzzle, Rules, Solver};

fn level(rules: &str, text: &str) -> Level {
    Rules::builtin(rules).unwrap().level(text).unwrap()
}

fn cost(level: &Level) -> Option<u64> {
    Solver::new().solve(&Puzzle::new(level.clone()).unwrap()).unwrap().cost
}

#[test]
fn every_level_of_the_catalogue_is_written_so_that_it_reads_back() {
    for name in Rules::builtin_names() {
        let rules = Rules::builtin(name).unwrap();
        for level in rules.levels().map(Result::unwrap) {
            let again = rules.level(&level.to_text().unwrap()).unwrap();
            assert_eq!(
                (again.title(), again.expectations()),
                (level.title(), level.expectations())
            );
            let [a, b] = [level, again].map(|level| Puzzle::new(level).unwrap().start());
            assert_eq!(
                (a.to_string(), a.to_level_text()),
                (b.to_string(), b.to_level_text()),
                "{name}"
            );
        }
    }
}

#[test]
fn pieces_and_marks_change_apart_and_the_claims_go() {
    let mut level = level("sokoban", ";; level Hall\n;; expect cost 1\n#######\n#@$.  #\n#######");
    level.set_piece(Cell::new(2, 3), None).unwrap();
    level.set_piece(Cell::new(2, 4), Some("box")).unwrap();
    assert_eq!(level.glyph(Cell::new(2, 4)).as_deref(), Some("*"));
    level.set_mark(Cell::new(2, 4), "goal", false).unwrap();
    level.set(Cell::new(2, 6), ".").unwrap();
    level.set_title(Some("Long\nhall"));
    assert_eq!(level.to_text().unwrap(), ";; level Long hall\n#######\n#@ $ .#\n#######\n");
    assert_eq!(cost(&level), Some(3));
    level.set_piece(Cell::new(2, 2), None).unwrap();
    assert!(matches!(Puzzle::new(level), Err(Error::Level(_))), "it has no man");
}

#[test]
fn a_bad_edit_names_its_cause_and_changes_nothing() {
    let mut level = level("teleports", ";; expect cost 1\n#@$.11#");
    let (before, at) = (level.to_text().unwrap(), Cell::new(1, 2));
    for (result, cause) in [
        (level.set(Cell::new(0, 9), "#"), "r0c9 is outside"),
        (level.set(at, "?"), "glyph"),
        (level.set_piece(at, Some("bax")), "box"),
        (level.set_mark(at, "pad", true), "pad["),
        (level.set_fence(at, Direction::Up, true), "layout fences"),
        (level.set_goal(at, "$"), "no goal picture"),
        (level.set_counter("keys", 1), "counter"),
    ] {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(level.to_text().unwrap(), before);
    level.set_mark(Cell::new(1, 5), "pad[2]", true).unwrap();
    assert_eq!(level.to_text().unwrap(), "#@$.21#\n");
    level.set_mark(at, "pad[2]", true).unwrap();
    assert!(level.to_text().unwrap_err().to_string().contains("no glyph for what r1c2 shows"));
}

#[test]
fn fences_counters_goals_and_the_outline_can_change() {
    let mut maze = level("theseus", "+--+--+--+\n|T  E |M |\n+--+--+--+");
    maze.set_fence(Cell::new(1, 2), Direction::Left, true).unwrap();
    assert_eq!(cost(&maze), None);
    maze.set_fence(Cell::new(1, 1), Direction::Right, false).unwrap();
    assert_eq!(cost(&maze), Some(1));

    let mut vault = level("keys-and-doors", "@D>");
    assert!(vault.set_counter("keys", 10).is_err());
    vault.set_counter("keys", 1).unwrap();
    assert_eq!((cost(&vault), &*vault.to_text().unwrap()), (Some(2), ";; set keys 1\n@D>\n"));

    let mut tiles = level("sliding", "1 2\n0 3");
    tiles.set(Cell::new(2, 2), "7").unwrap();
    assert_eq!(cost(&tiles), Some(1), "the sorted goal follows");
    tiles.set_goal(Cell::new(2, 1), "0").unwrap();
    tiles.set_goal(Cell::new(2, 2), "7").unwrap();
    assert_eq!(cost(&tiles), Some(0));

    let mut bridge = level("bloxorz", "SooT");
    bridge.set(Cell::new(1, 2), "-").unwrap();
    assert_eq!((cost(&bridge), bridge.glyph(Cell::new(1, 2))), (None, None));
    bridge.set(Cell::new(1, 2), "o").unwrap();
    assert_eq!(cost(&bridge), Some(2));
}

#[test]
fn a_palette_has_each_meaning_once() {
    assert_eq!(Rules::builtin("sokoban").unwrap().glyphs(), [" ", "#", "@", "$", ".", "+", "*"]);
}
