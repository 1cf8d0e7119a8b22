//! Putting what was derived into words.

mod losses;

pub(super) use losses::losses;

use super::context::Context;
use super::lane::Role;
use super::strategies::auto;
use super::{Explanation, Finding};
use crate::engine::core::Store;
use crate::engine::{Compiled, Form};
use crate::error::Error;
use crate::heuristics::Estimator;
use crate::search::{Aim, Layering};
use crate::task::Task;
use crate::wording::counted;

fn at_start(task: &Task, estimator: &dyn Estimator) -> String {
    match estimator.estimate(&task.compiled.packed_start()) {
        Some(estimate) => format!("{estimate} at the start"),
        None => "the start is a dead end".to_owned(),
    }
}

fn engine(compiled: &Compiled) -> String {
    let Form::Tables(tables) = &compiled.form else { return "a bitboard program".to_owned() };
    let over = counted(tables.model.variables.len(), "variable");
    let operators = counted(tables.model.exact_operators().len(), "operator");
    match (&tables.rays, &tables.residue) {
        (None, None) => format!("tables of {operators} over {over}"),
        (None, Some(_)) => {
            format!("tables of {operators} over {over}, and a bitboard program for the rest")
        }
        (Some(_), _) => format!(
            "lookups along rays from the positions of {}",
            counted(tables.layout.locators.len(), "piece")
        ),
    }
}

impl Explanation {
    pub(super) fn add(&mut self, topic: &'static str, text: impl Into<String>) {
        self.findings.push(Finding { topic, text: text.into() });
    }

    pub(super) fn add_structure(&mut self, task: &Task) {
        let compiled = &task.compiled;
        self.add("engine", engine(compiled));
        task.distance();
        losses(task).into_iter().for_each(|loss| self.add("slowed by", loss));
        let vocabulary = compiled.setting().vocabulary();
        let forgotten = compiled.core.forgotten.stores.iter().filter_map(|store| match store {
            Store::Field(field) => field.mark().map(|mark| &vocabulary.marks[mark.0].name),
            Store::Counter(id) => Some(&vocabulary.counters[id.0].name),
        });
        forgotten.for_each(|name| {
            self.add(
                "state",
                format!(
                    "`{name}` is left out: the search can do without it, and the replay follows it"
                ),
            )
        });
        self.add("state", format!("{} of 64 bits", counted(compiled.words(), "word")));
        self.add("symmetry", match task.reflections().count {
            0 => "none".to_owned(),
            others => format!("{} turns and reflections, the identity included, keep the rules, the board and the goal", others + 1),
        });
        self.add("layers", match task.layering() {
            Layering::Graded => "graded: every move changes one count by the same amount, so `count` keeps two layers",
            Layering::Reversible => "reversible: every move can be undone, so `count` keeps three layers",
            Layering::Unknown => "neither graded nor reversible by proof, so `count` keeps every state",
        });
        for size in task.sorted_parts().iter().flat_map(|parts| parts.sizes()) {
            self.add(
                "like-parts",
                format!(
                    "no rule tells {size} parts of the board apart, so their order does not matter"
                ),
            );
        }
        if task.tracks().is_some() {
            self.add("tracks", "every body keeps to a track, so `bfs` needs one word a state, and skips moves that commute");
        }
        match task.walks() {
            Some(walks) if walks.are_closed_over => {
                self.add("walker", "walking is free, so states are closed over it")
            }
            Some(_) => {
                self.add("walker", "a walk and the move that ends it are searched as one step")
            }
            None => {}
        }
    }

    pub(super) fn add_proofs(&mut self, task: &Task) {
        let start = task.compiled.packed_start();
        let verdict = |is_met| {
            if is_met {
                "the start agrees with the goal"
            } else {
                "the start disagrees with every goal"
            }
        };
        if let Some(invariants) = task.invariants() {
            let parities = counted(invariants.len(), "parity invariant");
            self.add(
                "invariants",
                format!("{parities} over GF(2); {}", verdict(invariants.admits(&start))),
            );
        }
        for rule in task.counting().needed_from(&start) {
            let name = &task.compiled.setting().rules().moves[rule].name;
            self.add(
                "invariants",
                format!(
                    "`{name}` is needed: without it, some count stays odd or even that must not"
                ),
            );
        }
        if let Some(is_wrong) = task.has_wrong_parity() {
            self.add(
                "parity",
                format!("moves keep the permutation's parity; {}", verdict(!is_wrong)),
            );
        }
        if let Some(distance) = task.distance().filter(|distance| distance.dead_sites > 0) {
            self.add(
                "dead cells",
                format!(
                    "{} from which a piece can never reach a goal",
                    counted(distance.dead_sites, "place")
                ),
            );
        }
    }

    pub(super) fn add_heuristics(&mut self, task: &Task) {
        if task.compiled.aim() != Aim::Cheapest {
            return;
        }
        self.add("heuristic", format!("count: {}", at_start(task, &**task.counting())));
        if let Some(landmarks) = task.landmarks() {
            let (estimate, count) =
                (at_start(task, &**landmarks), counted(landmarks.len(), "landmark"));
            self.add("heuristic", format!("landmarks: {estimate}, from a tour of {count}"));
        }
        if let Some(distance) = task.distance() {
            let matching = if distance.matches_like_pieces() {
                ", matching like pieces to places"
            } else {
                ""
            };
            self.add("heuristic", format!("distance: {}{matching}", at_start(task, &**distance)));
            let plans: Vec<_> = task.database_plans().iter().map(|plan| plan.describe()).collect();
            if !plans.is_empty() {
                self.add(
                    "heuristic",
                    format!("pdb: as the effort grows, {}", plans.join(", then ")),
                );
            }
        }
        if let Some(alternatives) = task.alternatives().filter(|_| task.needs_alternatives()) {
            self.add("heuristic", format!("alternatives: {}", at_start(task, &**alternatives)));
        }
        for (name, estimate) in task.named() {
            let named = task.estimator(estimate);
            let proven = if named.is_admissible { "proven" } else { "not proven" };
            self.add(
                "heuristic",
                format!("{}: {}; {proven} never to overestimate", name, at_start(task, &named)),
            );
        }
    }

    pub(super) fn add_choice(&mut self, context: &Context) -> Result<(), Error> {
        let task = context.task();
        if task.toggles().is_some() {
            self.add(
                "auto",
                "algebra: the moves only toggle marks, so the level is a set of linear equations",
            );
        } else if let Some(proof) = task.refutation() {
            self.add("auto", format!("unsolvable without search: {proof}"));
        } else {
            let auto::Choice { entries, why, .. } = auto::choose(context)?;
            let outlines =
                entries.iter().filter_map(|entry| Some((entry, entry.lane.outline(context)?)));
            let outlines: Vec<_> = outlines.collect();
            let weights: u64 = outlines.iter().map(|(entry, _)| entry.weights[0]).sum();
            for (entry, search) in outlines {
                let percent = (entry.weights[0] * 10).div_ceil(weights) * 10;
                self.add("auto", match entry.role {
                    Role::Prover => format!("for the proof, {search}: {why}"),
                    Role::Finder { .. } => format!("for a solution meanwhile, {search}, with about {percent}% of the effort"),
                    Role::Improver => format!("for a cheaper one, {search}"),
                });
            }
            self.add("auto", format!("holding a solution, it gives up the proof after about {} s of effort, unless given a timeout or asked for the optimum", auto::PATIENCE / 100_000_000));
        }
        Ok(())
    }
}
