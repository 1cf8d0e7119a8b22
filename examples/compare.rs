//! Compares built-in strategies, and one of our own, on the levels of a puzzle.

use gridrule::search::{Budget, Heuristic, Problem, Stop, Successors, Verdict};
use gridrule::{Comparison, Error, Packed, Puzzle, Rules, Solver, Strategy};

/// Always takes the move with the lowest estimate, and never goes back.
struct HillClimbing;

impl Strategy for HillClimbing {
    fn name(&self) -> &str {
        "climb"
    }

    fn search(
        &self,
        problem: &dyn Problem<State = Packed>,
        heuristic: &dyn Heuristic<Packed>,
        budget: &mut Budget<'_>,
    ) -> Verdict<Vec<Packed>> {
        let (mut path, mut successors) = (vec![problem.start()], Successors::default());
        while let Some(here) = path.last().filter(|&here| !problem.is_goal(here)) {
            problem.successors(here, &mut successors);
            let moves = successors.drain();
            if let Err(stop) = budget.expand(moves.len()) {
                return Verdict::Stopped(stop);
            }
            let unseen = moves.filter(|(next, _)| !path.contains(next));
            match unseen.filter_map(|(next, _)| Some((heuristic.estimate(&next)?, next))).min() {
                Some((_, next)) => path.push(next),
                None => return Verdict::Stopped(Stop::GaveUp),
            }
        }
        Verdict::Solved(path)
    }
}

fn main() -> Result<(), Error> {
    let (rules, solver) = (Rules::builtin("sliding")?, Solver::new().with_strategy(HillClimbing));
    let contenders = ["bfs", "astar:distance", "climb:distance"].into_iter().map(str::parse);
    let mut comparison = Comparison::new(contenders.collect::<Result<Vec<_>, _>>()?);
    for level in ["1 2 3 4 0 6 7 5 8", "4 1 3 7 2 6 0 5 8", "8 6 7 2 5 4 3 0 1"] {
        comparison.run(&solver, &Puzzle::new(rules.level(level)?)?)?;
    }
    for (contender, summary) in comparison.summaries() {
        println!(
            "{contender}: {} solved, {} optimal, {} nodes",
            summary.solved, summary.optimal, summary.expanded
        );
    }
    Ok(())
}
