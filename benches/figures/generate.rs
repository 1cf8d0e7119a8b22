//! How hard the levels are that the generator makes, beside the best of many random ones.

use std::time::Duration;

use gridrule::{Cell, Expectation, Generator, Level, Puzzle, Rules, Solver};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use serde_json::json;

use crate::inputs::{builtin, data, one_thread, puzzle, puzzles};
use crate::trial::Bench;

const TIME: Duration = Duration::from_secs(20);
const RANDOM_LEVELS: usize = 2_000;

const ROOM: &str = "\
##########
###  #####
#    #  ##
# $#    ##
#  # $#  #
## .. #  #
##$ ..  ##
##  #$ ###
###   @###
##########";

const TWELVE_VEHICLES: &str = "BB..CC\nD...EE\nD..AAF\nGGGHIF\nJJKHIF\nLLK...";

/// The cost of each level that is made, checked by a solver of its own.
fn costs(generator: Generator) -> Vec<u64> {
    let cost = |level: Level| {
        let report =
            Solver::new().optimal(true).solve(&Puzzle::new(level.clone()).unwrap()).unwrap();
        assert_eq!(level.expectations(), [Expectation::Cost(report.cost.unwrap())]);
        report.cost.unwrap()
    };
    generator
        .limits(one_thread().timeout(TIME))
        .start()
        .unwrap()
        .map(Result::unwrap)
        .map(cost)
        .collect()
}

/// The highest proven cost with the cells of a template shuffled, but for a `margin` all round.
fn best_of_random(template: &Puzzle, margin: usize) -> u64 {
    let is_inner = |at: usize, size: usize| at > margin && at + margin <= size;
    let is_free =
        |cell: &Cell| is_inner(cell.row, template.height()) && is_inner(cell.col, template.width());
    let (cells, mut level): (Vec<Cell>, _) =
        (template.cells().filter(is_free).collect(), template.level().clone());
    let mut glyphs: Vec<String> = cells.iter().map(|&cell| level.glyph(cell).unwrap()).collect();
    let (mut random, solver) = (Xoshiro256PlusPlus::seed_from_u64(0), Solver::new().optimal(true));
    let solver = solver.limits(one_thread().max_nodes(1_000_000));
    let cost = |_| {
        glyphs.shuffle(&mut random);
        cells.iter().zip(&glyphs).for_each(|(&cell, glyph)| level.set(cell, glyph).unwrap());
        let report = solver.solve(&Puzzle::new(level.clone()).ok()?).unwrap();
        report.cost.filter(|_| report.optimal)
    };
    (0..RANDOM_LEVELS).filter_map(cost).max().unwrap_or(0)
}

fn third_level(name: &str) -> Option<Puzzle> {
    Puzzle::new(Rules::builtin(name).ok()?.levels().nth(2)?.ok()?).ok()
}

pub fn table(bench: &Bench) {
    type Template = fn() -> Option<Puzzle>;
    let boxoban = || puzzles(&builtin("sokoban-pushes"), &data("boxoban-hard.xsb")?).next();
    let rows: [(&str, Template, usize, Option<usize>); 6] = [
        (
            "Sokoban, 10×10 with four boxes, in pushes",
            || Some(puzzle(&builtin("sokoban-pushes"), ROOM)),
            3,
            Some(1),
        ),
        ("Boxoban's first hard level, in pushes", boxoban, 3, None),
        (
            "Rush Hour with 12 vehicles",
            || Some(puzzle(&builtin("rush-hour"), TWELVE_VEHICLES)),
            3,
            None,
        ),
        ("`ice-maze`, level 3", || third_level("ice-maze"), 1, Some(0)),
        ("`tilt`, level 3", || third_level("tilt"), 1, Some(0)),
        ("`teleports`, level 3", || third_level("teleports"), 1, Some(1)),
    ];
    bench.print_heading(&["Template", "Made", "Best of 2,000 random", "Processor time"]);
    for (row, template, count, margin) in rows.into_iter().filter(|(row, ..)| bench.wants(row)) {
        let Some(template) = template() else { continue };
        let made =
            bench.measure(row, "made", 1, || json!(costs(Generator::new(&template).count(count))));
        let random = margin.and_then(|margin| {
            bench.measure(row, "random", 1, || json!(best_of_random(&template, margin)))
        });
        let Some(made) = made else { continue };
        let list: Vec<String> =
            made.answer.as_array().unwrap().iter().map(ToString::to_string).collect();
        let random = random.map(|best| best.answer.to_string()).unwrap_or_default();
        bench.print(&[row, &list.join(", "), &random, &format!("{:.1} s", made.cpu_seconds)]);
    }
    let row = "100 minimal Sudokus";
    if bench.wants(row)
        && let Some(made) = bench.measure(row, "made", 1, || json!(sudokus(100)))
    {
        bench.print(&[
            row,
            &format!("{} clues on average", made.answer),
            "",
            &format!("{:.1} s", made.cpu_seconds),
        ]);
    }
}

/// Their mean number of clues.
fn sudokus(count: usize) -> f64 {
    let blank = puzzle(&builtin("sudoku"), &".".repeat(81));
    let levels = Generator::new(&blank).count(count).limits(one_thread()).start().unwrap();
    let clues: Vec<usize> =
        levels.map(|level| Puzzle::new(level.unwrap()).unwrap().clues().len()).collect();
    assert_eq!(clues.len(), count);
    clues.iter().sum::<usize>() as f64 / count as f64
}
