//! The generator. What it claims of a level is checked by the analysis, which shares no search with it.

use std::collections::HashSet;
use std::time::Duration;

use gridrule::search::{Cancel, Limits, Status};
use gridrule::{Analysis, Cell, Error, Expectation, Generator, Level, Puzzle, Removal, Rules};
use gridrule::{SolutionCount, Solver};

use crate::pencil::{KAKURO, MOSAIC};

const RINK: &str = "S..#.\n.....\n#...E\n..#..";
const ROOM: &str = " ######\n##    #\n# $$# #\n# @.. #\n#######";

/// The lift is a short cut, until walls make it the only way.
const LIFT: &str = r##"
piece wall "#"
piece man "@"
mark exit "E"
empty "."
move walk: [man empty] -> [empty man]
move leap: [man wall empty] -> [empty _ man]
goal any(man & exit)
"##;

fn template(rules: &str, text: &str) -> Puzzle {
    let rules = Rules::builtin(rules).or_else(|_| Rules::parse(rules)).unwrap();
    Puzzle::new(rules.level(text).unwrap()).unwrap()
}

fn first_of(name: &str) -> Puzzle {
    Puzzle::new(Rules::builtin(name).unwrap().levels().next().unwrap().unwrap()).unwrap()
}

fn within(template: &Puzzle, nodes: u64) -> Generator {
    Generator::new(template).limits(Limits::new().max_nodes(nodes))
}

fn made(generator: Generator) -> Vec<Puzzle> {
    let mut generation = generator.start().unwrap();
    let levels: Vec<_> =
        generation.by_ref().map(|level| Puzzle::new(level.unwrap()).unwrap()).collect();
    assert_eq!(generation.shortfall(), None);
    assert!(!levels.is_empty());
    levels
}

/// Its analysis, which must agree with what it expects.
fn analysed(puzzle: &Puzzle) -> Analysis {
    let analysis = Solver::new().analyze(puzzle).unwrap();
    let claim =
        analysis.value.map_or(Expectation::Cost(analysis.cost.unwrap()), Expectation::Value);
    assert_eq!(puzzle.level().expectations()[0], claim, "{}", puzzle.start());
    analysis
}

fn cells_of(puzzle: &Puzzle, name: &str) -> Vec<Cell> {
    let board = puzzle.start();
    puzzle
        .cells()
        .filter(|&at| board.piece(at) == Some(name) || board.marks(at).any(|mark| mark == name))
        .collect()
}

fn texts(levels: impl IntoIterator<Item = Level>) -> Vec<String> {
    levels.into_iter().map(|level| level.to_text().unwrap()).collect()
}

#[test]
fn the_outer_wall_and_the_counts_stay_and_the_levels_get_harder() {
    let room = template("sokoban-pushes", ROOM);
    let usual = Solver::new().solve(&room).unwrap().cost;
    for level in made(within(&room, 20_000).count(2)) {
        assert!(analysed(&level).cost > usual);
        assert!(level.cells().eq(room.cells()));
        for name in ["wall", "box", "goal", "man"] {
            assert_eq!(cells_of(&level, name).len(), cells_of(&room, name).len(), "{name}");
        }
        let outer = cells_of(&room, "wall").into_iter().filter(|&at| at != Cell::new(3, 5));
        assert!(outer.into_iter().all(|at| level.start().piece(at) == Some("wall")));
        assert_eq!(level.level().glyph(Cell::new(1, 1)).as_deref(), Some(" "));
    }
}

#[test]
fn unlike_rules_all_give_levels_that_meet_their_expectations() {
    for name in [
        "theseus",
        "ball-sort",
        "lights-out",
        "sliding",
        "fox-and-go-2",
        "peg-triangle",
        "number-jump",
    ] {
        let levels = Rules::builtin(name)
            .unwrap()
            .levels()
            .map(|level| Puzzle::new(level.unwrap()).unwrap());
        let smallest = levels
            .filter(|level| level.cells().count() > 6)
            .min_by_key(|level| level.cells().count())
            .unwrap();
        for level in within(&smallest, 4_000).start().unwrap() {
            let level = Puzzle::new(level.unwrap()).unwrap();
            let report = Solver::new().optimal(true).solve(&level).unwrap();
            let claim =
                report.value.map_or(Expectation::Cost(report.cost.unwrap()), Expectation::Value);
            assert_eq!(level.level().expectations(), [claim], "{name}");
        }
    }
}

#[test]
fn vehicles_keep_their_sizes_and_draw_no_warning() {
    let jam = template("rush-hour", "......\n...B..\nCAAB..\nC..B..\nD.EFFF\nD.E...");
    let level = &made(within(&jam, 30_000))[0];
    assert!(level.level().warnings().is_empty());
    let pieces = analysed(level).pieces.unwrap();
    let mut sizes: Vec<_> = pieces.iter().map(|piece| piece.cells.len()).collect();
    sizes.sort_unstable();
    assert_eq!(sizes, [2, 2, 2, 2, 3, 3]);
}

#[test]
fn requirements_and_warnings_of_the_rules_are_respected() {
    let checks =
        "levels require none(wall & edge(up))\nlevels warn none(exit & edge(left)) \"far\"";
    let draft = template(&format!("{LIFT}{checks}"), "@...\n.##.\n...E");
    assert_eq!(draft.level().warnings().len(), 1);
    for level in made(within(&draft, 3_000).count(3)) {
        assert!(cells_of(&level, "wall").iter().all(|at| at.row > 1));
        assert_eq!(cells_of(&level, "exit")[0].col, 1);
    }
}

#[test]
fn what_always_lies_on_something_or_holds_together_starts_so() {
    let tubes = template("ball-sort", "A|B|.\nB|A|.\nA|B|.");
    for level in made(within(&tubes, 3_000).count(3)) {
        let (balls, board) = (cells_of(&level, "ball"), level.start());
        assert_eq!(cells_of(&level, "glass"), cells_of(&tubes, "glass"));
        assert!(
            balls
                .iter()
                .all(|at| at.row == 3 || board.piece(Cell::new(at.row + 1, at.col)).is_some())
        );
    }
    let snake = template("snakebird", "......\n....E.\n>>@.F.\n.####.");
    for level in made(within(&snake, 3_000)) {
        let rows = level.start().to_string();
        assert!(
            rows.matches(['>', '<', '^', 'v']).count() == 2
                && [">@", "@<", "^", "v"].iter().any(|neck| rows.contains(neck)),
            "{rows}"
        );
    }
}

#[test]
fn a_seed_gives_the_same_levels_however_the_work_is_sliced() {
    let rink = template("ice-maze", RINK);
    let run = |seed, threads| {
        within(&rink, 0)
            .limits(Limits::new().max_nodes(5_000).threads(threads))
            .count(2)
            .seed(seed)
            .start()
            .unwrap()
    };
    let whole = texts(run(7, 1).map(Result::unwrap));
    let (mut sliced, mut levels) = (run(7, 4), Vec::new());
    while !sliced.is_finished() {
        levels.extend(sliced.advance_for(Duration::ZERO).unwrap());
    }
    assert_eq!((whole.len(), sliced.progress().made), (2, 2));
    assert_eq!(whole, texts(levels));
    assert_ne!(whole, texts(run(8, 1).map(Result::unwrap)));
}

#[test]
fn no_level_is_another_turned_or_mirrored_and_a_small_space_runs_out() {
    // The man and the exit are side by side or at opposite corners, and the template has one of those.
    let mut generation = within(&template(LIFT, "@E\n.."), 2_000).count(5).start().unwrap();
    let levels: Vec<Level> = generation.by_ref().map(Result::unwrap).collect();
    assert_eq!(
        levels.iter().map(Level::expectations).collect::<Vec<_>>(),
        [[Expectation::Cost(2)]]
    );
    assert!(generation.shortfall().unwrap().contains("an earlier level"));
}

#[test]
fn no_level_is_another_shifted_round_a_torus_or_after_a_free_walk() {
    let costs = |template: Puzzle| {
        let levels = within(&template, 2_000).count(6).start().unwrap().map(Result::unwrap);
        let mut costs: Vec<_> = levels.map(|level| level.expectations()[0].to_string()).collect();
        costs.sort();
        costs
    };
    // The exit is one step away, as in the template, or two, or one each way, and so on.
    let ring = template(&format!("grid torus{LIFT}"), "@E..\n....\n....\n....");
    assert_eq!(costs(ring), ["cost 2", "cost 2", "cost 3", "cost 4"]);
    // The box is on the second cell or the third, the man behind it, and the goal beyond.
    let hall = template("sokoban-pushes", "#######\n#@$.  #\n#######");
    assert_eq!(costs(hall), ["cost 1", "cost 1", "cost 2", "cost 2", "cost 3"]);
}

#[test]
fn an_outer_wall_that_moves_can_break_stays_too() {
    let rules = LIFT.replace("[empty _ man]", "[man empty empty]");
    let room = template(&rules, "######\n#@.#.#\n#..#E#\n######");
    let is_outer = |at: &Cell| [1, 4].contains(&at.row) || [1, 6].contains(&at.col);
    let level = &made(within(&room, 5_000).vary_walls(true))[0];
    assert_eq!(cells_of(level, "wall").into_iter().filter(is_outer).count(), 16);
    assert!(
        Solver::new()
            .analyze(&room)
            .unwrap()
            .pieces
            .unwrap()
            .iter()
            .all(|of| !is_outer(&of.cells[0]))
    );
}

#[test]
fn what_faces_is_turned_only_with_the_counts() {
    let rules = "piece car \"^\" \">\" \"v\" \"<\" facing\nmark exit \"E\"\nempty \".\"\n\
                 move drive: [car empty] -> [empty car[right]] along right\ngoal any(car & exit)";
    let faces = |varies| {
        let levels = made(within(&template(rules, ">.E\n..."), 2_000).count(2).vary_counts(varies));
        levels.iter().all(|level| level.start().to_string().contains('>'))
    };
    assert_eq!([false, true].map(faces), [true, false]);
}

#[test]
fn costs_keep_to_their_bounds() {
    let rink = template("ice-maze", RINK);
    let levels = made(within(&rink, 100_000).count(4).min_cost(4).max_cost(5));
    assert!(levels.iter().all(|level| analysed(level).cost == Some(5)));
    assert_eq!(
        levels.iter().map(|level| level.start().to_string()).collect::<HashSet<_>>().len(),
        4
    );
    let mut hopeless = within(&rink, 2_000).min_cost(99).start().unwrap();
    assert!(hopeless.next().is_none());
    assert!(hopeless.shortfall().unwrap().contains("the highest cost found was"));
}

#[test]
fn a_needed_move_is_needed() {
    for level in made(within(&template(LIFT, "@.#.\n.#..\n..#E"), 5_000).count(3).needs("leap")) {
        assert!(analysed(&level).needed_moves.unwrap().contains(&"leap".to_owned()));
        assert_eq!(level.level().expectations()[1], Expectation::Needs(1));
    }
}

#[test]
fn a_unique_solution_is_the_only_cheapest_and_no_piece_is_spare() {
    for draft in [template("ice-maze", RINK), template(LIFT, "@.#.\n.#..\n...E")] {
        for level in made(within(&draft, 10_000).count(2).unique(true)) {
            assert_eq!(
                analysed(&level).shortest_solutions,
                Some(SolutionCount::Finite("1".into()))
            );
        }
    }
    for level in made(within(&template("ice-maze", RINK), 30_000).no_spare_pieces(true)) {
        assert!(
            analysed(&level).pieces.unwrap().iter().all(|piece| piece.removal == Removal::Matters)
        );
    }
}

#[test]
fn free_walks_do_not_make_a_solution_ambiguous() {
    // Two boxes in this room can be pushed in one order only if one is in the other's way.
    let level = &made(within(&template("sokoban-pushes", ROOM), 10_000).unique(true))[0];
    let cost = analysed(level).cost.unwrap();
    let mut boards = vec![level.start()];
    for left in (0..cost).rev() {
        let (mut walked, mut pushes): (HashSet<_>, HashSet<_>) =
            (boards.iter().cloned().collect(), HashSet::new());
        let mut pushed = Vec::new();
        while let Some(board) = boards.pop() {
            for (played, next) in board.moves().unwrap() {
                if played.name() == "walk" {
                    boards.extend(walked.insert(next.clone()).then_some(next));
                } else if Solver::new().solve_from(&next).unwrap().cost == Some(left) {
                    pushes.insert(played.to_string());
                    pushed.push(next);
                }
            }
        }
        assert_eq!(pushes.len(), 1, "{}", level.start());
        boards = pushed;
    }
}

#[test]
fn walls_and_counts_vary_only_if_allowed_and_what_is_kept_stays() {
    let (open, room) = (
        template(LIFT.replace("move leap", "# ").as_str(), "@...\n....\n...E"),
        template("sokoban-pushes", ROOM),
    );
    assert!(!cells_of(&made(within(&open, 5_000).vary_walls(true))[0], "wall").is_empty());
    let varied = made(within(&room, 5_000).count(4).max_cost(3).vary_counts(true));
    let counts: Vec<_> = varied
        .iter()
        .map(|level| ["box", "goal", "man", "wall"].map(|name| cells_of(level, name).len()))
        .collect();
    assert!(
        counts.iter().all(|&[boxes, goals, men, walls]| boxes == goals && men == 1 && walls == 21),
        "{counts:?}"
    );
    assert!(counts.iter().any(|counts| counts[0] != 2), "{counts:?}");
    let kept = &made(within(&room, 5_000).keep("wall").keep("goal"))[0];
    assert_eq!(
        ["wall", "goal"].map(|name| cells_of(kept, name)),
        ["wall", "goal"].map(|name| cells_of(&room, name))
    );
}

#[test]
fn an_unsolvable_draft_serves_as_a_template() {
    let draft = template("sokoban", "######\n#$$  #\n#    #\n#@ ..#\n######");
    assert_eq!(analysed(&made(within(&draft, 20_000))[0]).status, Status::Solved);
}

#[test]
fn cancelling_keeps_the_best_level_so_far() {
    let cancel = Cancel::new();
    let limits = Limits::new().max_nodes(200_000).cancel_on(&cancel);
    let mut generation =
        Generator::new(&template("ice-maze", RINK)).count(3).limits(limits).start().unwrap();
    while generation.best().is_none() {
        assert!(generation.advance_for(Duration::ZERO).unwrap().is_none());
    }
    let best = generation.progress().best.unwrap();
    cancel.cancel();
    let levels: Vec<Level> = generation.by_ref().map(Result::unwrap).collect();
    assert_eq!(
        levels.iter().map(Level::expectations).collect::<Vec<_>>(),
        [[Expectation::Cost(best as u64)]]
    );
    assert!(generation.shortfall().unwrap().contains("cancelled"));
}

#[test]
fn what_cannot_be_done_is_refused_at_once() {
    let rink = Generator::new(&template("ice-maze", RINK));
    for (generator, cause) in [
        (rink.clone().needs("glid"), "glide"),
        (rink.clone().keep("rok"), "rock"),
        (rink.clone().max_cost(0), "costs nothing"),
        (Generator::new(&first_of("lights-out")).vary_walls(true), "no wall"),
        (rink.min_cost(5).max_cost(4), "at least 5 and at most 4"),
        (Generator::new(&first_of("queens")), "no template"),
        (Generator::new(&first_of("sudoku")).min_cost(3), "no cost"),
    ] {
        let error: Error = generator.start().unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_fault_that_shows_on_the_template_is_reported() {
    let faulty = format!("{LIFT}counter n\nmove divide: n = 1 / n");
    let mut generation = within(&template(&faulty, "@.#E"), 1_000).start().unwrap();
    assert!(matches!(generation.next(), Some(Err(Error::Fault(_)))));
    assert!(generation.is_finished());
}

#[test]
fn pencil_boards_have_one_solution_and_no_spare_clue() {
    for name in ["sudoku", "akari", "nonogram", "star-battle", "takuzu", "hitori", "minesweeper"] {
        let first = first_of(name);
        let boards = made(within(&first, 200_000).count(2));
        assert_ne!(boards[0].start().to_level_text(), boards[1].start().to_level_text(), "{name}");
        for board in boards {
            assert_eq!(board.level().expectations(), [Expectation::Solutions(1)]);
            assert_eq!(Solver::new().solutions(&board, 2).unwrap().list.len(), 1, "{name}");
            assert_eq!(
                Solver::new().analyze(&board).unwrap().clues.unwrap().spare.unwrap(),
                [],
                "{name}"
            );
            assert!(board.cells().eq(first.cells()));
        }
    }
}

#[test]
fn marks_that_are_clues_are_worked_out_and_thinned() {
    for board in made(within(&template(MOSAIC, &"....\n".repeat(4)), 200_000).count(2)) {
        let text = board.start().to_level_text().unwrap();
        assert!(text.chars().all(|glyph| ".0123456789\n".contains(glyph)), "{text}");
        let solutions = |text: &str| Solver::new().count(&template(MOSAIC, text)).unwrap().states();
        assert_eq!(solutions(&text), 1);
        for (at, _) in text.match_indices(char::is_numeric) {
            assert!(solutions(&format!("{}.{}", &text[..at], &text[at + 1..])) > 1, "{text}");
        }
    }
}

#[test]
fn working_out_clues_keeps_to_the_node_limit() {
    let blank = "....................\n".repeat(20);
    for rules in [MOSAIC.to_owned(), format!("{MOSAIC}rule connected(ink)")] {
        let mut generation = within(&template(&rules, &blank), 600).start().unwrap();
        assert!(generation.next().is_none());
        assert_eq!(generation.progress().stats.expanded, 600);
    }
}

#[test]
fn a_solution_that_must_be_connected_spreads_over_the_board() {
    let blank = template(&format!("{MOSAIC}rule connected(ink)"), &"........\n".repeat(8));
    for board in made(within(&blank, 400_000).count(3)) {
        let end = &Solver::new().solutions(&board, 1).unwrap().list[0].end;
        let inked = end
            .rows()
            .concat()
            .matches(|glyph: char| glyph == '#' || glyph.is_alphabetic())
            .count();
        assert!(inked > 24, "{end}");
    }
}

#[test]
fn zones_that_cross_stay_with_their_walls_and_get_new_clues() {
    let level =
        "#..\n...\n..#\n;; zones\n.AA\nBBB\nCC.\n;; zones\n.EF\nDEF\nDE.\nA=3 B=7 C=4 D=3 E=6 F=5";
    let first = template(KAKURO, level);
    let board = &made(within(&first, 200_000))[0];
    assert_eq!(Solver::new().count(board).unwrap().states(), 1);
    assert_eq!(cells_of(board, "wall"), cells_of(&first, "wall"));
    assert!(first.cells().all(|cell| board.level().zones(cell).eq(first.level().zones(cell))));
}

#[test]
fn a_pencil_board_has_the_sorts_of_clue_that_its_template_has() {
    let stars = &made(within(&first_of("star-battle"), 200_000))[0];
    assert_eq!(stars.clues(), []);
    let picture = &made(within(&first_of("nonogram"), 200_000).keep("clues"))[0];
    assert_eq!((picture.clues().len(), cells_of(picture, "ink").len()), (10, 0));
    let camp = "piece tent \"^\"\nempty \".\"\nchoose tent or empty in empty\n\
                rule none(near(tent) & tent)\nrule all u in rows | cols: count(u & tent) == clue(u)";
    let camp = template(camp, ";; rows 2, 0, 1\n;; cols 1, 1, 1\n...\n...\n...");
    for text in texts(within(&camp, 50_000).count(6).keep("clues").start().unwrap().flatten()) {
        assert!(!text.contains("1 1"), "a count is written as runs in {text}");
    }
    let lamps = &made(within(&first_of("akari"), 200_000))[0];
    assert_eq!(cells_of(lamps, "wall").len() + cells_of(lamps, "number").len(), 6);
}
