//! The strategy `auto`: an exact search for the proof, and beside it quick ones for a solution.

use super::algebra::Algebra;
use super::beam::Beam;
use super::best_first::{Astar, Dijkstra, Greedy};
use super::bfs::Bfs;
use super::fess::FESS;
use super::filling::Filling;
use super::idastar::Idastar;
use super::nrpa::NRPA;
use super::search_lane::{Tuning, lane};
use super::shorten::VICINITY;
use super::staged::STAGED;
use crate::error::Error;
use crate::heuristics::Estimator;
use crate::search::{Aim, Effort, Meter};
use crate::solver::answer::Answer;
use crate::solver::context::Context;
use crate::solver::heuristics::Evaluator;
use crate::solver::lane::{Entry, Lane, Method, Role};

pub const NAME: &str = "auto";
/// With a solution in hand and no time limit, the effort after which the proof is given up.
pub const PATIENCE: Effort = 1_000_000_000;
/// What the prover does before the others begin, which settles most small levels; and before those
/// begin that take a while to prepare.
const HEAD_START: Effort = 20_000;
const LONG_HEAD_START: Effort = 8_000_000;
const FIRST_WIDTH: usize = 16;

pub struct Auto;

impl Method for Auto {
    fn name(&self) -> &str {
        NAME
    }

    fn summary(&self) -> &str {
        "chooses from what the rules imply; aims for a proven optimum"
    }

    fn can_fill_in(&self) -> bool {
        true
    }

    fn begin(
        &self,
        context: &Context,
        meter: &mut Meter,
        answer: &mut Answer,
    ) -> Result<Vec<Entry>, Error> {
        ask_plugins(context, meter)?.map_or(Ok(()), |given| answer.absorb(given))?;
        if context.board.puzzle().rules().is_pencil() {
            return Filling::Either.begin(context, meter, answer);
        }
        if answer.proof.is_none() && context.compile(meter)?.toggles().is_some() {
            Algebra.begin(context, meter, answer)?;
        }
        if answer.proof.is_none()
            && let Some(proof) = context.refutation()?
        {
            answer.absorb(Answer::refuted(NAME, proof))?;
        }
        if answer.proof.is_some() {
            return Ok(Vec::new());
        }
        // With very many operators, the proofs, the choice and the start of a search each take a while.
        meter.check(0)?;
        let (task, choice) = (context.task(), choose(context)?);
        if task.compiled.aim() == Aim::Cheapest {
            let start = task.compiled.packed_start();
            let bounds = [choice.estimate_at_start, task.counting().estimate(&start)];
            answer.lower_bound = bounds.into_iter().flatten().fold(answer.lower_bound, u64::max);
        }
        meter.check(0)?;
        Ok(choice.entries)
    }
}

pub(super) fn patience(context: &Context) -> Option<Effort> {
    (!context.solver.wants_proof).then_some(PATIENCE)
}

/// The answer of the first plugin that fits and has one.
pub(in crate::solver) fn ask_plugins(
    context: &Context,
    meter: &mut Meter,
) -> Result<Option<Answer>, Error> {
    for plugin in &context.solver.registry.plugins {
        let mut answer = Answer::new(plugin.name());
        match plugin.begin(context, meter, &mut answer) {
            Ok(_) if answer.solution.is_some() || answer.proof.is_some() => {
                return Ok(Some(answer));
            }
            Ok(_) | Err(Error::NotApplicable(_)) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(None)
}

pub(in crate::solver) struct Choice {
    pub entries: Vec<Entry>,
    /// Why the prover was chosen.
    pub why: &'static str,
    estimate_at_start: Option<u64>,
}

pub(in crate::solver) fn choose(context: &Context) -> Result<Choice, Error> {
    let (task, chosen) = (context.task(), context.chosen_heuristic()?);
    let admissible = chosen.clone().filter(|heuristic| heuristic.is_admissible);
    let exact = admissible.unwrap_or_else(|| context.strongest_heuristic());
    let estimate_at_start = exact.estimate_words(&task.compiled.packed_start());
    let finder = finder(context, chosen.clone().unwrap_or_else(|| context.guide(exact.clone())));
    let (prover, why) = prover(context, exact, chosen.is_some());
    let weights = match task.compiled.aim() {
        Aim::Cheapest if task.counting().dwindling().is_none() => [[14, 15], [2, 1]],
        Aim::Cheapest => [[5, 3], [11, 13]],
        _ => [[5, 2], [11, 6]],
    };
    let patience = patience(context);
    let after =
        |delay| Role::Finder { delay: if context.solver.wants_any { HEAD_START } else { delay } };
    let lanes = [(prover, Role::Prover), (finder, after(HEAD_START))].into_iter().zip(weights);
    let searches = lanes.map(|((lane, role), weights)| Entry { lane, role, weights, patience });
    // Each of these leaves at its first turn unless the level suits it.
    let specialists = [
        FESS.entry(context, after(LONG_HEAD_START), [96, 1]),
        STAGED.entry(context, after(LONG_HEAD_START), [96, 3]),
        NRPA.entry(context, after(LONG_HEAD_START), [11, 16]),
        VICINITY.entry(context, Role::Improver, [0, 1]),
    ];
    let entries = searches.chain(specialists);
    Ok(Choice { entries: entries.collect(), why, estimate_at_start })
}

fn prover(context: &Context, exact: Evaluator, is_chosen: bool) -> (Box<dyn Lane>, &'static str) {
    const MOST_PLACES_TO_STORE: usize = 10;
    let (task, blind) = (context.task(), Evaluator::blind());
    let tuning = Tuning { weight: 1.0, width: None, anytime: false, joins_walks: true };
    let has_chains = task.compiled.tables().is_some_and(|tables| tables.model.has_chains());
    let has_equal_costs = task.compiled.core.has_equal_costs();
    let slides = task
        .slides()
        .filter(|_| exact.has_distance && task.distance().is_some_and(|of| of.by_atom().is_some()));
    if task.compiled.aim() != Aim::Cheapest {
        (lane::<Bfs>(context, blind, tuning), "an objective is proven only by seeing every state")
    } else if slides.is_some_and(|slides| slides.neighbours.len() > MOST_PLACES_TO_STORE) {
        let why = "the moves slide pieces into one hole, and the states are too many to store";
        (lane::<Idastar>(context, exact, tuning), why)
    } else if !is_chosen && has_equal_costs && (exact.is_blind() || has_chains) {
        (lane::<Bfs>(context, blind, tuning), "all moves cost the same, and no heuristic says much")
    } else if exact.is_blind() {
        (lane::<Dijkstra>(context, blind, tuning), "no heuristic says much")
    } else {
        (lane::<Astar>(context, exact.pruned(context), tuning), "an admissible heuristic guides it")
    }
}

fn finder(context: &Context, mut rough: Evaluator) -> Box<dyn Lane> {
    let width = context.solver.width.or(Some(FIRST_WIDTH));
    let tuning = Tuning { weight: 1.0, width, anytime: true, joins_walks: true };
    // A beam soon has nothing but dead ends where a walker can spoil a level with one push.
    if context.task().walks().is_some() && !rough.is_blind() {
        return lane::<Greedy>(context, rough.pruned(context), tuning);
    }
    // Each new database restarts a search, which would keep a beam from ever widening.
    rough.schedule = None;
    lane::<Beam>(context, rough.pruned(context), tuning)
}
