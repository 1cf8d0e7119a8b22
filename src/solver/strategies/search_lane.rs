//! An algorithm of [`search`](crate::search) as a strategy and as a lane.

use std::sync::Arc;

use crate::engine::{Path, Words, with_width};
use crate::error::Error;
use crate::heuristics::pdb::Databases;
use crate::search::{Aim, Effort, Meter, Run, Score, SharedHeuristic, SharedProblem};
use crate::solver::answer::Answer;
use crate::solver::context::Context;
use crate::solver::heuristics::{Evaluator, NONE};
use crate::solver::lane::{Bounds, Entry, Lane, MEETS_BOUND, Method, Standing, Turn};
use crate::solver::reductions::{Needs, Reduced};
use crate::task::Detail;

/// All that a search strategy has to say. It then has heuristics, pruning, reductions, pattern
/// databases, limits and slices.
pub(super) trait SearchMethod: Send + Sync {
    const NAME: &str;
    const SUMMARY: &str;
    const HEURISTIC: HeuristicUse = HeuristicUse::Always;
    const NEEDS: Needs = Needs::NONE;
    const DETAIL: Detail = Detail::LEAST;
    const TAKES_OBJECTIVES: bool = true;
    /// Why its first solution need not be the best, if not just for being the first.
    const CAVEAT: Option<&str> = None;

    /// Called again whenever better pattern databases arrive.
    fn start<S: Words>(setup: &Setup<'_, S>) -> Result<Started<S>, Error>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum HeuristicUse {
    Never,
    IfChosen,
    /// The one that was chosen, or else the strongest.
    Always,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    pub weight: f64,
    pub width: Option<usize>,
    /// Whether to go on after the first solution.
    pub anytime: bool,
    /// Whether a walk that costs something may be one step with the move that ends it.
    pub joins_walks: bool,
}

/// What a search is started from.
pub(super) struct Setup<'a, S: Words> {
    pub context: &'a Context,
    pub tuning: Tuning,
    pub problem: SharedProblem<'static, S>,
    /// Without the databases.
    pub evaluator: &'a Evaluator,
    pub databases: Option<Arc<Databases>>,
    /// What has been spent so far, on this level and on those that share its databases.
    pub effort: Effort,
}

impl<S: Words> Setup<'_, S> {
    /// The evaluator with the databases.
    pub fn full_evaluator(&self) -> Evaluator {
        self.evaluator.clone().with_databases(self.context.task(), self.databases.clone())
    }

    pub fn heuristic(&self) -> SharedHeuristic<'static, S> {
        Arc::new(self.full_evaluator())
    }
}

pub(super) struct Started<S> {
    pub run: Run<'static, S>,
    /// For each successor, where that is not what the problem costs.
    pub price: Option<Effort>,
    /// The effort at which it would rather be started afresh.
    pub expiry: Option<Effort>,
}

impl<S> From<Run<'static, S>> for Started<S> {
    fn from(run: Run<'static, S>) -> Self {
        Self { run, price: None, expiry: None }
    }
}

impl<M: SearchMethod> Method for M {
    fn name(&self) -> &str {
        M::NAME
    }

    fn summary(&self) -> &str {
        M::SUMMARY
    }

    fn detail(&self) -> Detail {
        M::DETAIL
    }

    fn begin(
        &self,
        context: &Context,
        meter: &mut Meter,
        answer: &mut Answer,
    ) -> Result<Vec<Entry>, Error> {
        let (aim, solver) = (context.compile(meter)?.compiled.aim(), &context.solver);
        let mut evaluator = match M::HEURISTIC {
            HeuristicUse::Never => Evaluator::blind(),
            HeuristicUse::IfChosen => context.chosen_heuristic()?.unwrap_or_else(Evaluator::blind),
            HeuristicUse::Always => {
                context.chosen_heuristic()?.unwrap_or_else(|| context.strongest_heuristic())
            }
        };
        if aim != Aim::Cheapest && !M::TAKES_OBJECTIVES {
            let why = "finds cheapest paths, and these rules have an objective";
            return Err(Error::NotApplicable(format!("`{}` {why}", M::NAME)));
        }
        if evaluator.is_derived {
            if let Some(proof) = context.refutation()? {
                let refuted =
                    Answer { heuristic: evaluator.name, ..Answer::refuted(M::NAME, proof) };
                return answer.absorb(refuted).map(|()| Vec::new());
            }
            evaluator = evaluator.pruned(context);
        }
        let (weight, width, anytime) = (solver.weight, solver.width, solver.wants_proof);
        let tuning = Tuning { weight, width, anytime, joins_walks: false };
        Ok(vec![Entry::alone(lane::<M>(context, evaluator, tuning))])
    }
}

/// A lane that does nothing, and so costs nothing, until its first turn.
pub(super) fn lane<M: SearchMethod>(
    context: &Context,
    evaluator: Evaluator,
    tuning: Tuning,
) -> Box<dyn Lane> {
    let needs = Needs {
        single_paid_moves: !tuning.joins_walks,
        packing: M::HEURISTIC != HeuristicUse::Never || M::NEEDS.packing,
        ..M::NEEDS
    };
    with_width!(needs.words(context), S => Box::new(SearchLane::<S> {
        name: M::NAME,
        caveat: M::CAVEAT,
        needs,
        start: M::start::<S>,
        evaluator,
        tuning,
        search: None,
        effort: 0,
        left_of_turn: 0,
    }))
}

struct SearchLane<S: Words> {
    name: &'static str,
    caveat: Option<&'static str>,
    needs: Needs,
    start: fn(&Setup<'_, S>) -> Result<Started<S>, Error>,
    evaluator: Evaluator,
    tuning: Tuning,
    search: Option<Running<S>>,
    effort: Effort,
    /// In states to expand.
    left_of_turn: u64,
}

struct Running<S: Words> {
    reduced: Reduced<S>,
    databases: Option<Arc<Databases>>,
    run: Run<'static, S>,
    price: Effort,
    surcharge: Effort,
    expiry: Option<Effort>,
}

impl<S: Words> SearchLane<S> {
    /// Starts the search if there is none, or if a better one can now be had.
    fn renew(&mut self, context: &Context) -> Result<&mut Running<S>, Error> {
        let schedule = self.evaluator.schedule.as_ref();
        let effort = schedule.map_or(self.effort, |schedule| schedule.effort());
        let databases = schedule.and_then(|schedule| schedule.best());
        let is_current = |search: &Running<S>| {
            let has_best =
                search.databases.as_ref().map(Arc::as_ptr) == databases.as_ref().map(Arc::as_ptr);
            search.run.best().is_some() || (has_best && search.expiry.is_none_or(|at| effort < at))
        };
        let (reduced, lower_bound) = match self.search.take() {
            Some(search) if is_current(&search) => return Ok(self.search.insert(search)),
            Some(Running { reduced, run, .. }) => (reduced, run.lower_bound()),
            None => (Reduced::new(context, self.needs), 0),
        };
        let (evaluator, tuning, problem) = (&self.evaluator, self.tuning, reduced.problem.clone());
        let setup = Setup { context, tuning, problem, evaluator, databases, effort };
        let Started { run, price, expiry } = (self.start)(&setup)?;
        let surcharge =
            if price.is_some() { 0 } else { evaluator.price(context.task()) / reduced.price };
        let price = price.unwrap_or(reduced.price);
        let mut run = if tuning.anytime { run.anytime() } else { run }.priced(price);
        run.narrow(lower_bound, None);
        Ok(self.search.insert(Running {
            reduced,
            databases: setup.databases,
            run,
            price,
            surcharge,
            expiry,
        }))
    }

    /// Whether the databases are all that the effort has earned. If not, works on them a little.
    fn has_databases(&self, meter: &mut Meter) -> Result<bool, Error> {
        let Standing { best, bytes, .. } = self.standing();
        // A search that holds a solution is not started again.
        let Some(schedule) = self.evaluator.schedule.as_ref().filter(|_| best.is_none()) else {
            return Ok(true);
        };
        meter.held += bytes;
        let has_caught_up = schedule.catch_up(meter);
        meter.held -= bytes;
        Ok(has_caught_up?)
    }
}

impl<S: Words> Lane for SearchLane<S> {
    fn names(&self) -> (&str, &str) {
        (self.name, &self.evaluator.name)
    }

    fn advance(
        &mut self,
        context: &Context,
        meter: &mut Meter,
        known: Bounds,
        nodes: u64,
    ) -> Result<Turn, Error> {
        const SHORTEST_TURN: u64 = 128;
        let Some(search) = self.search.as_mut().filter(|_| self.left_of_turn > 0) else {
            if self.has_databases(meter)? {
                let Running { run, price, .. } = self.renew(context)?;
                run.narrow(known.lower, known.upper);
                // An eighth as much again as it has done, so that changing lanes costs little.
                let (length, price) = (SHORTEST_TURN.max(run.expanded() / 8), *price);
                (self.left_of_turn, self.effort) = (length, self.effort + price);
            }
            return Ok(Turn::Unfinished);
        };
        let run = &mut search.run;
        let (expanded, generated) = (run.expanded(), run.generated());
        let advanced = run.advance(meter, nodes.min(self.left_of_turn));
        self.left_of_turn = self.left_of_turn.saturating_sub(run.expanded() - expanded);
        let spent = (run.generated() - generated) * search.price;
        self.effort += spent;
        self.evaluator.schedule.iter().for_each(|schedule| schedule.credit(spent));
        advanced?;
        Ok(match self.left_of_turn {
            _ if run.is_finished() => Turn::Last,
            0 => Turn::Over,
            _ => Turn::Unfinished,
        })
    }

    fn standing(&self) -> Standing {
        let idle = Standing { effort: self.effort, ..Standing::default() };
        self.search.as_ref().map_or(idle, |Running { run, surcharge, .. }| Standing {
            surcharge: *surcharge,
            bytes: run.bytes(),
            lower_bound: run.lower_bound(),
            best: run.best().map(|best| Score { cost: best.cost, value: best.value }),
            is_proven: run.is_proven(),
            ..idle
        })
    }

    fn path(&self) -> Option<Path> {
        let Running { reduced, run, .. } = self.search.as_ref()?;
        reduced.problem.unfold(run.best()?.states.clone())
    }

    fn proof(&self, context: &Context, is_solved: bool) -> String {
        match (is_solved, context.task().compiled.aim()) {
            (_, aim) if self.evaluator.is_blind() => blind_proof(aim, is_solved),
            (false, _) => "the search tried every state that is not a proven dead end",
            (true, Aim::Cheapest) => MEETS_BOUND,
            (true, aim) => blind_proof(aim, true),
        }
        .to_owned()
    }

    fn outline(&self, _: &Context) -> Option<String> {
        Some(match &*self.evaluator.name {
            NONE => self.name.to_owned(),
            heuristic => format!("{} with {heuristic}", self.name),
        })
    }

    fn uses_threads(&self) -> bool {
        self.search.as_ref().is_some_and(|search| search.run.uses_threads())
    }

    fn shares_databases(&self) -> bool {
        self.evaluator.schedule.is_some()
    }

    fn caveat(&self) -> String {
        let Evaluator { name, is_admissible, .. } = &self.evaluator;
        match self.caveat {
            Some(caveat) => caveat.to_owned(),
            None if *is_admissible => format!("`{}` stopped at its first solution", self.name),
            None => format!("the heuristic `{name}` is not proven never to overestimate"),
        }
    }
}

/// What a search with no heuristic has shown once the level is settled.
pub(super) fn blind_proof(aim: Aim, is_solved: bool) -> &'static str {
    match (is_solved, aim) {
        (false, _) => "the search tried every state that could lead to a goal",
        (true, Aim::Cheapest) => "the search ruled out every cheaper path",
        (true, _) => "no reachable state has a better value",
    }
}
