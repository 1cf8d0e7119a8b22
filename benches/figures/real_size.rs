//! Levels that are too large to prove, and what each technique adds on two puzzles.

use gridrule::search::Status;
use gridrule::{Expectation, Puzzle, Report, Rules, Solver};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use serde_json::json;

use crate::inputs::{builtin, data, puzzle, puzzles, within};
use crate::trial::Bench;

/// Random orders of `0..count` that are an even number of exchanges from sorted.
fn even_orders(count: usize) -> impl Iterator<Item = Vec<usize>> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(count as u64);
    let shuffled = std::iter::repeat_with(move || {
        let mut order: Vec<usize> = (0..count).collect();
        order.shuffle(&mut random);
        order
    });
    shuffled.filter(|order| {
        let inversions = (0..order.len())
            .map(|at| order[..at].iter().filter(|&&other| other > order[at]).count());
        inversions.sum::<usize>() % 2 == 0
    })
}

/// Random sliding puzzles with the gap in its corner, each with its Manhattan distance.
fn tiles(side: usize) -> impl Iterator<Item = (Puzzle, usize)> {
    even_orders(side * side - 1).map(move |order| {
        let far = |(at, &home): (usize, &usize)| {
            (at / side).abs_diff(home / side) + (at % side).abs_diff(home % side)
        };
        let words: Vec<String> =
            order.iter().map(|tile| tile + 1).chain([0]).map(|tile| tile.to_string()).collect();
        (puzzle(&builtin("sliding"), &words.join(" ")), order.iter().enumerate().map(far).sum())
    })
}

fn loopovers(side: usize) -> impl Iterator<Item = Puzzle> {
    let draw = move |order: &[usize]| -> String {
        order
            .chunks(side)
            .flat_map(|row| row.iter().map(|&tile| char::from(b'A' + tile as u8)).chain(['\n']))
            .collect()
    };
    let goal = draw(&(0..side * side).collect::<Vec<_>>());
    even_orders(side * side)
        .map(move |order| puzzle(&builtin("loopover"), &format!("{};; goal\n{goal}", draw(&order))))
}

/// One of the puzzles in `benches/rules`.
fn own_rules(name: &str) -> Rules {
    Rules::load(format!("{}/benches/rules/{name}.rules", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn own(name: &str, number: usize) -> Puzzle {
    Puzzle::new(own_rules(name).levels().nth(number - 1).unwrap().unwrap()).unwrap()
}

fn from_data(rules: &str, file: &str) -> Option<Vec<Puzzle>> {
    Some(puzzles(&builtin(rules), &data(file)?).collect())
}

fn solve_all(solver: &Solver, levels: &[Puzzle]) -> Vec<Report> {
    levels.iter().map(|level| solver.solve(level).unwrap()).collect()
}

fn total_cost(reports: &[Report]) -> u64 {
    reports.iter().map(|report| report.cost.expect("every level is solved")).sum()
}

fn outcome(report: &Report) -> String {
    match (report.status, report.value, report.cost) {
        (Status::Solved, Some(value), _) => format!("value {value}"),
        (_, _, Some(cost)) if report.optimal => {
            format!("{cost} proven in {:.2} s", report.stats.elapsed.as_secs_f64())
        }
        (_, _, Some(cost)) => format!("cost {cost}"),
        _ => "none".to_owned(),
    }
}

pub fn table(bench: &Bench) {
    bench.print_heading(&["Work", "Limit", "Result"]);
    let row = |name: &str, seconds: u64, work: &dyn Fn(Solver) -> Option<String>| {
        let measured = bench
            .wants(name)
            .then(|| bench.measure(name, "auto", 1, || json!(work(within(seconds)))))??;
        bench.print(&[name, &format!("{seconds} s"), measured.answer.as_str()?]);
        Some(())
    };
    for (name, file) in [("XSokoban", "xsokoban.xsb"), ("Sasquatch", "sasquatch.xsb")] {
        row(&format!("{name}, any solution"), 10, &|solver| {
            let reports = solve_all(&solver.any(true), &from_data("sokoban", file)?);
            assert!(reports.iter().all(|report| report.status != Status::Unsolvable));
            let solved = reports.iter().filter(|report| report.status == Status::Solved);
            let quick = solved.clone().filter(|report| report.stats.elapsed.as_secs() == 0).count();
            Some(format!("{} of {}, and {quick} within 1 s", solved.count(), reports.len()))
        });
    }
    for side in [10, 5] {
        row(&format!("Five random {side}×{side} sliding puzzles"), 5, &|solver| {
            let (levels, distances): (Vec<_>, Vec<_>) = tiles(side).take(5).unzip();
            let ratio = total_cost(&solve_all(&solver, &levels)) as f64
                / distances.iter().sum::<usize>() as f64;
            Some(format!("{ratio:.2} times the Manhattan distance"))
        });
    }
    row("Five random 5×5 Loopovers", 5, &|solver| {
        let levels: Vec<_> = loopovers(5).take(5).collect();
        Some(format!(
            "{:.1} moves on average",
            total_cost(&solve_all(&solver, &levels)) as f64 / 5.0
        ))
    });
    row("Flood-It, twenty 14×14 boards", 1, &|solver| {
        let levels = from_data("flood-it", "flood-it.levels")?;
        let optimum = |level: &Puzzle| match level.level().expectations() {
            &[Expectation::Cost(cost)] => cost,
            other => panic!("{other:?}"),
        };
        let (total, best) =
            (total_cost(&solve_all(&solver, &levels)), levels.iter().map(optimum).sum::<u64>());
        assert!(total >= best);
        Some(format!("{total} moves, where the optima have {best}"))
    });
    row("SameGame, the twenty standard boards", 10, &|solver| {
        let reports = solve_all(&solver, &from_data("samegame", "samegame-standard.levels")?);
        Some(format!("{} points", reports.iter().filter_map(|report| report.value).sum::<i64>()))
    });
    for (name, rules, number) in [
        ("Ball Sort, 12 colours", "ballsort", 3),
        ("Coloured keys and doors", "colour-keys", 1),
        ("Boulder Dash, 12×8", "boulderdash", 1),
        ("Sokoban with teleports, five boxes", "teleport-sokoban", 2),
    ] {
        row(name, 10, &|solver| Some(outcome(&solver.solve(&own(rules, number)).unwrap())));
    }
}

/// Each technique by name, beside a plainer one. A beam starts narrow, and widens.
pub fn techniques(bench: &Bench) {
    bench.print_heading(&["Puzzle", "With", "Gives", "Against", "Gives"]);
    let nth = |rules, file, number: usize| Some(from_data(rules, file)?.swap_remove(number - 1));
    let row = |name: &str, contenders: [&str; 2], level: &dyn Fn() -> Option<Puzzle>| {
        let name_of_row = format!("{}: {name}", contenders[0]);
        let measure = |contender: &str| {
            let solver = contender.split(':').skip(1).fold(within(3).width(16), Solver::heuristic);
            let solver = solver
                .strategy(contender.split(':').next()?)
                .optimal(contender.starts_with("beam"));
            let work = || json!(level().map(|level| outcome(&solver.solve(&level).unwrap())));
            Some(bench.measure(&name_of_row, contender, 1, work)?.answer.as_str()?.to_owned())
        };
        let [with, against] = bench.wants(&name_of_row).then(|| contenders.map(measure))?;
        let [technique, plain] = contenders.map(|contender| format!("`{contender}`"));
        bench.print(&[name, &technique, &with?, &plain, &against?]);
        Some(())
    };
    row("XSokoban 20", ["fess", "greedy"], &|| nth("sokoban", "xsokoban.xsb", 20));
    row("The same, with pulling too", ["fess", "greedy"], &|| {
        puzzles(&own_rules("push-and-pull"), &data("xsokoban.xsb")?).nth(19)
    });
    row("10×10 sliding tiles", ["staged", "beam"], &|| Some(tiles(10).next()?.0));
    row("5×5 Loopover", ["staged", "beam:unmet"], &|| loopovers(5).next());
    row("SameGame 1", ["nrpa", "beam"], &|| nth("samegame", "samegame-standard.levels", 1));
    row("Hex Collapse", ["nrpa", "beam"], &|| Some(own("collapse", 1)));
    row("XSokoban 2", ["shorten", "fess"], &|| nth("sokoban", "xsokoban.xsb", 2));
    row("Sokoban with teleports", ["shorten", "fess"], &|| Some(own("teleport-sokoban", 2)));
    row("Coloured keys", ["astar:landmarks", "astar:distance"], &|| Some(own("colour-keys", 1)));
    row("Boulder Dash, 12×8", ["astar:landmarks", "astar:distance"], &|| {
        Some(own("boulderdash", 1))
    });
    row("Flood-It 2", ["greedy:frontier", "greedy:unmet"], &|| {
        nth("flood-it", "flood-it.levels", 2)
    });
    row("Ball Sort, 12 colours", ["greedy:frontier", "greedy:unmet"], &|| Some(own("ballsort", 3)));
    row("Ball Sort, 9 colours", ["astar", "astar/no-like-parts"], &|| Some(own("ballsort", 2)));
    row("Hanoi, eight discs on six pegs", ["bfs", "bfs/no-like-parts"], &|| {
        let rows: String = (1..=8).map(|disc| format!("{disc} . . . . .\n")).collect();
        Some(crate::inputs::puzzle(&builtin("hanoi"), &rows))
    });
}
