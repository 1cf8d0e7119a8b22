//! Why a level is unsolvable, on known cases and against brute force.

use std::collections::BTreeSet;

use gridrule::search::{Limits, Status};
use gridrule::{Diagnosis, Puzzle, Rules, Solver};

use crate::analysis::brute_force::{Graph, builtin, levels, play, puzzle};

fn diagnose(puzzle: &Puzzle) -> Diagnosis {
    Solver::new().analyze(puzzle).unwrap().diagnosis.unwrap()
}

fn words(items: &[impl ToString]) -> Vec<String> {
    items.iter().map(ToString::to_string).collect()
}

#[test]
fn the_dead_box_is_named() {
    for (picture, culprits) in [
        // In a corner, along a wall, along a wall with no other box, and frozen in pairs.
        ("$    \n @$..\n     ", &["box at r1c1"][..]),
        ("  $  \n @$..\n     ", &["box at r1c3"]),
        ("  $  \n @  .", &["box at r1c3", "goal at r2c5"]),
        (".$$. \n @   \n     ", &["box at r1c2 r1c3", "goal at r1c1 r1c4"]),
    ] {
        let level = builtin("sokoban", &picture.replace(' ', "-"));
        assert_eq!(words(&diagnose(&level).culprits), culprits, "{picture}");
    }
}

#[test]
fn a_locked_door_shows_in_every_part() {
    let why = diagnose(&builtin("keys-and-doors", "#########\n#@.D.k.>#\n#########"));
    assert_eq!(why.nearest.unwrap().moves.len(), 1);
    assert_eq!(words(&why.unmet), ["`any(hero & exit)`: exit at r2c8, hero at r2c3"]);
    assert_eq!(words(&why.unreached.unwrap()), ["r2c4", "r2c5", "r2c6", "r2c7", "r2c8"]);
    for mend in
        ["remove door at r2c4 (cost 6)", "start with keys = 1 (cost 6)", "add key at r2c3 (cost 6)"]
    {
        assert!(words(&why.mends).contains(&mend.to_owned()), "{:?}", words(&why.mends));
    }
}

#[test]
fn a_player_that_faces_is_followed_and_turned_and_never_doubled() {
    let rules = "piece wall \"#\"\npiece car \"^\" \">\" \"v\" \"<\" facing\nmark exit \"E\"\nempty \".\"\n\
        move drive: pick d in facing(car)\n  [car empty] -> [empty car[d]] along d\n\
        move reverse: pick d in opposite(facing(car))\n  fill car with car[d]\ngoal any(car & exit)";
    let level = Rules::parse(rules).unwrap().level(">.\n.#\nE.").unwrap();
    let why = diagnose(&Puzzle::new(level).unwrap());
    assert_eq!(why.player.as_deref(), Some("car"));
    let mends = words(&why.mends);
    assert!(mends.contains(&"turn car at r1c1 to face down (cost 2)".to_owned()), "{mends:?}");
    assert!(!mends.iter().any(|mend| mend.starts_with("add car")), "{mends:?}");
}

#[test]
fn only_the_parts_of_the_goal_that_fail_are_unmet() {
    let why = diagnose(&builtin("coloured-keys", "@.>#*"));
    assert_eq!(words(&why.unmet), ["`none(chip)`: chip at r1c5"]);
    assert_eq!(words(&why.culprits), ["chip at r1c5"]);
    let rules = "empty \".\"\ncounter n 0..5\nmove up: n += 2\ngoal n == 7";
    let why = diagnose(&puzzle(&Rules::parse(rules).unwrap(), "."));
    assert_eq!(words(&why.unmet), ["`n == 7`: out by 3"]);
    assert!(why.mends.is_empty() && why.has_all_mends && why.unreached.is_none());
}

#[test]
fn fences_and_rocks_are_edited_too() {
    let fenced = builtin("ricochet-robots", "+--+--+\n|R |* |\n+--+--+");
    assert_eq!(
        words(&diagnose(&fenced).mends)[0],
        "remove the fence between r1c1 and r1c2 (cost 1)"
    );
    assert_eq!(diagnose(&fenced).player.unwrap(), "red");
    let mends = words(&diagnose(&builtin("ice-maze", "S.E..")).mends);
    assert!(mends.contains(&"add rock at r1c4 (cost 1)".to_owned()), "{mends:?}");
}

#[test]
fn too_many_states_do_not_keep_a_level_from_its_diagnosis() {
    let level = builtin("sliding", "1 2 3 4\n5 6 7 8\n9 10 11 12\n13 15 0 14");
    let analysis = Solver::new().limits(Limits::new().max_nodes(2_000)).analyze(&level).unwrap();
    assert!(analysis.status == Status::Unsolvable && !analysis.has_all_states);
    let why = analysis.diagnosis.unwrap();
    assert!(
        why.proof.contains("parity") && why.mends.iter().any(|mend| mend.edit.starts_with("swap"))
    );
    assert_eq!(why.unmet[0].gap, 2);
}

#[test]
fn every_diagnosis_agrees_with_brute_force() {
    let (mut mends, mut walkers) = (0, 0);
    for (rules, picture) in &levels() {
        let level = puzzle(rules, picture);
        let graph = Graph::of(&level);
        if graph.costs("")[0].is_some() {
            continue;
        }
        let why = diagnose(&level);
        let nearest = why.nearest.unwrap();
        assert_eq!(play(&level, &nearest.moves), nearest.board);
        assert_eq!(nearest.moves.len(), graph.depths[graph.numbers[&nearest.board]]);
        if rules.source().text().contains("goal count(ball) == 1") {
            let gap = |board: &gridrule::Board| board.to_string().matches('*').count().abs_diff(1);
            assert_eq!(
                graph.boards.iter().map(gap).min(),
                Some(why.unmet[0].gap as usize),
                "{picture}"
            );
        }
        for player in ["man", "skater"]
            .into_iter()
            .filter(|&name| level.cells().any(|at| level.start().piece(at) == Some(name)))
        {
            let is_wall = |at| matches!(level.start().piece(at), Some("wall" | "rock"));
            let is_visited = |at| graph.boards.iter().any(|board| board.piece(at) == Some(player));
            let unreached: BTreeSet<_> =
                level.cells().filter(|&at| !is_wall(at) && !is_visited(at)).collect();
            assert_eq!(BTreeSet::from_iter(why.unreached.clone().unwrap()), unreached, "{picture}");
            walkers += 1;
        }
        for mend in &why.mends {
            let edited = puzzle(rules, &mend.puzzle.start().to_level_text().unwrap());
            assert_eq!(
                (Graph::of(&edited).costs("")[0], true),
                (Some(mend.cost), mend.optimal),
                "{picture}{mend}"
            );
            let is_kept = |at| level.level().glyph(at) == edited.level().glyph(at);
            assert!(
                level.cells().all(|at| is_kept(at) != mend.cells.contains(&at)),
                "{picture}{mend}"
            );
            mends += 1;
        }
    }
    assert!(mends > 30 && walkers > 5, "{mends} {walkers}");
}
