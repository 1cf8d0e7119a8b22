//! Comparing strategies, users' own among them.

use gridrule::search::{Budget, Verdict};
use gridrule::{Board, Comparison, Error, Move, Plugin, Puzzle, Rules, Solver};

/// A plugin that gives one answer, true or not.
struct Claim(Verdict<Vec<Move>>);

impl Plugin for Claim {
    fn name(&self) -> &str {
        "claim"
    }

    fn construct(&self, _: &Board, _: &mut Budget<'_>) -> Verdict<Vec<Move>> {
        self.0.clone()
    }
}

/// Three moves where one would do.
fn detour() -> Vec<Move> {
    let moves = ["step r1c2 r1c3", "step r1c3 r1c2", "jump r1c1 r1c2 r1c3"];
    moves.map(|text| text.parse().unwrap()).to_vec()
}

fn puzzle(picture: &str) -> Puzzle {
    Puzzle::new(Rules::builtin("gameball").unwrap().level(picture).unwrap()).unwrap()
}

fn against_bfs(verdict: Verdict<Vec<Move>>) -> (Comparison, Result<(), Error>) {
    let mut comparison = Comparison::new(["claim", "bfs"].map(|name| name.parse().unwrap()));
    let agreed = comparison.run(&Solver::new().with_plugin(Claim(verdict)), &puzzle("**."));
    (comparison, agreed)
}

#[test]
fn a_worse_solution_with_no_claim_is_no_contradiction() {
    let (comparison, agreed) = against_bfs(Verdict::Solved(detour()));
    agreed.unwrap();
    let totals = comparison.summaries().map(|(_, of)| [of.solved, of.best, of.optimal]);
    assert_eq!(totals.collect::<Vec<_>>(), [[1, 0, 0], [1, 1, 1]]);
}

#[test]
fn a_false_proof_is_an_error_and_the_trials_are_kept() {
    for (verdict, claim) in [
        (Verdict::Optimal(detour()), "`claim` found cost 3 (proven optimal)"),
        (Verdict::Unsolvable("by fiat".into()), "`claim` found that there is no solution"),
    ] {
        let (comparison, agreed) = against_bfs(verdict);
        let Err(Error::Inconsistent(message)) = agreed else { panic!("{agreed:?}") };
        assert!(message.contains(claim) && message.contains("`bfs` found cost 1"), "{message}");
        assert_eq!(comparison.trials().count(), 2);
    }
}

#[test]
fn levels_that_share_a_number_are_not_held_against_each_other() {
    let mut comparison = Comparison::new(["bfs", "bfs"].map(|name| name.parse().unwrap()));
    for picture in ["**.", "*.*.", ".*\n**"] {
        comparison.run(&Solver::new(), &puzzle(picture)).unwrap();
    }
    assert!(comparison.levels().map(<[_]>::len).eq([1, 1, 1]));
}

#[test]
fn totals_need_no_trials_to_be_kept() {
    let mut comparison =
        Comparison::new(["claim", "bfs"].map(|name| name.parse().unwrap())).totals_only();
    let (solver, mut seen) =
        (Solver::new().with_plugin(Claim(Verdict::Optimal(detour()))), Vec::new());
    let agreed = comparison.run_with(&solver, &puzzle("**."), |trial| {
        seen.push(trial.report().unwrap().moves.len());
    });
    assert!(matches!(agreed, Err(Error::Inconsistent(_))), "{agreed:?}");
    assert_eq!((seen, comparison.trials().count()), (vec![3, 1], 0));
    assert!(comparison.summaries().all(|(_, of)| of.solved == 1));
}

#[test]
fn each_shortcut_can_be_left_out_and_saves_nodes() {
    for (name, level, strategy, shortcut) in [
        ("hanoi", 3, "bfs", "like-parts"),
        ("ball-sort", 2, "bfs", "like-parts"),
        ("gameball", 1, "bfs", "symmetry"),
        ("sokoban-pushes", 2, "dijkstra", "walks"),
    ] {
        let level = Rules::builtin(name).unwrap().levels().nth(level - 1).unwrap().unwrap();
        let (puzzle, solver) = (Puzzle::new(level).unwrap(), Solver::new());
        let [with, without] = [strategy.to_owned(), format!("{strategy}/no-{shortcut}")]
            .map(|name| solver.clone().strategy(&name).solve(&puzzle).unwrap());
        assert!(
            with.cost == without.cost && with.stats.expanded < without.stats.expanded,
            "{name}"
        );
    }
    let misspelt =
        Solver::new().strategy("bfs/no-symetry").check_names(&Rules::builtin("hanoi").unwrap());
    assert!(misspelt.unwrap_err().to_string().contains("no shortcut `symetry`"));
}
