//! Strategies and heuristics by name, and the portfolio that runs them on a level.

mod answer;
mod compare;
mod compiled_puzzle;
mod context;
mod expectations;
mod explain;
mod external;
mod heuristics;
mod lane;
mod needs;
mod pencil;
mod portfolio;
#[cfg(test)]
mod properties;
mod reductions;
mod registry;
mod replay;
mod report;
mod shortcuts;
mod solutions;
mod strategies;

use std::sync::Arc;

pub use compare::{Comparison, Contender, Summary, Trial};
pub use compiled_puzzle::CompiledPuzzle;
pub use expectations::{Check, Correction, Revision, Ruling};
pub use needs::Need;
pub use portfolio::Portfolio;
pub use replay::{IllegalMove, Notation, Replay};
pub use report::{Explanation, Finding, Listing, Report};
pub use solutions::{Alternative, Solutions};
pub use strategies::Strategy;

use crate::engine::{Board, Move, Puzzle, Reflections, with_width};
use crate::error::Error;
use crate::heuristics::pdb::{Cache, Ticket};
use crate::plugins::Plugin;
use crate::rules::Rules;
use crate::search::{Census, External, Heuristic, Limits, Meter, count_with};
use crate::task::{Detail, Task};
use answer::Answer;
use context::Context;
use external::AsPacked;
use heuristics::{HeuristicSource, OnBoards};
use lane::Method;
use registry::Registry;
use shortcuts::{Shortcut, WITHOUT};
use strategies::auto;

/// Solves levels. Cheap to clone; clones share their pattern databases.
#[derive(Clone)]
pub struct Solver {
    strategy: String,
    /// The names of the shortcuts that it does without.
    forgone: Vec<String>,
    heuristic: Option<String>,
    weight: f64,
    width: Option<usize>,
    wants_proof: bool,
    wants_any: bool,
    limits: Limits,
    external: Option<External>,
    registry: Arc<Registry>,
    cache: Arc<Cache>,
    ticket: Option<Arc<Ticket>>,
}

impl Default for Solver {
    fn default() -> Self {
        Self {
            strategy: auto::NAME.to_owned(),
            forgone: Vec::new(),
            heuristic: None,
            weight: 1.0,
            width: None,
            wants_proof: false,
            wants_any: false,
            limits: Limits::default(),
            external: None,
            registry: Arc::new(Registry::new()),
            cache: Arc::default(),
            ticket: None,
        }
    }
}

impl Solver {
    /// The `auto` strategy under the default [`Limits`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses a strategy from [`Solver::strategies`]. With an ending such as `/no-symmetry`, its
    /// searches do without that reduction or pruner.
    #[must_use]
    pub fn strategy(mut self, name: &str) -> Self {
        let mut names = name.split(WITHOUT).map(str::to_owned);
        (self.strategy, self.forgone) = (names.next().unwrap_or_default(), names.collect());
        self
    }

    /// Chooses a heuristic from [`Solver::heuristics`], or one that the rules name.
    #[must_use]
    pub fn heuristic(mut self, name: &str) -> Self {
        self.heuristic = Some(name.to_owned());
        self
    }

    /// Multiplies the estimate of `astar`.
    #[must_use]
    pub fn weight(mut self, weight: f64) -> Self {
        self.weight = weight;
        self
    }

    /// Sets the width of `beam`.
    #[must_use]
    pub fn width(mut self, width: usize) -> Self {
        self.width = Some(width);
        self
    }

    /// Goes on until the solution is proven best or a limit is met.
    #[must_use]
    pub fn optimal(mut self, wants_proof: bool) -> Self {
        self.wants_proof = wants_proof;
        self
    }

    /// Returns at the first solution, whatever it costs. This comes before [`Solver::optimal`].
    #[must_use]
    pub fn any(mut self, wants_any: bool) -> Self {
        self.wants_any = wants_any;
        self
    }

    /// Sets the limits, which apply to each level afresh.
    #[must_use]
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Has [`Solver::count`] and the strategy `bfs` run as an [`External`] search, which serves one
    /// level. Any other strategy is then refused.
    #[must_use]
    pub fn external(mut self, external: External) -> Self {
        self.external = Some(external);
        self
    }

    /// Registers a plugin. It can then be chosen by name, and `auto` tries it first.
    #[must_use]
    pub fn with_plugin(mut self, plugin: impl Plugin + 'static) -> Self {
        Arc::make_mut(&mut self.registry).plugins.insert(0, Arc::new(plugin));
        self
    }

    /// Registers a search strategy, which can then be chosen by name.
    #[must_use]
    pub fn with_strategy(mut self, strategy: impl Strategy + 'static) -> Self {
        Arc::make_mut(&mut self.registry).strategies.insert(0, Arc::new(strategy));
        self
    }

    /// Registers a heuristic over boards, which can then be chosen by name.
    ///
    /// Each state is unpacked for it, so it is much slower than one written in the rules.
    #[must_use]
    pub fn with_heuristic(
        mut self,
        name: &str,
        heuristic: impl Heuristic<Board> + 'static,
    ) -> Self {
        let own = OnBoards { name: name.to_owned(), heuristic: Arc::new(heuristic) };
        Arc::make_mut(&mut self.registry).heuristics.insert(0, Arc::new(own));
        self
    }

    /// A clone for the next of several levels that are solved side by side.
    ///
    /// Levels with one board and goal pool their effort towards larger pattern databases. With
    /// plain clones on several threads, what a level gets from the pool depends on timing. Make
    /// one of these for each level, in order, and it depends only on the levels before.
    ///
    /// A level may wait for earlier ones, so drop each clone as soon as its level is done, and
    /// never solve a later level on a thread that an earlier one still needs.
    #[must_use]
    pub fn for_next_level(&self) -> Self {
        Self { ticket: Some(Arc::new(self.cache.ticket())), ..self.clone() }
    }

    /// A clone that shares no pattern databases.
    pub(crate) fn with_fresh_cache(&self) -> Self {
        Self { cache: Arc::default(), ticket: None, ..self.clone() }
    }

    pub(crate) fn meter(&self) -> Meter {
        Meter::new(self.limits.clone())
    }

    /// The strategies that can be chosen, plugins included.
    pub fn strategies(&self) -> Vec<Listing> {
        self.registry.strategy_listings()
    }

    /// The heuristics that can be chosen under any rules.
    pub fn heuristics(&self) -> Vec<Listing> {
        self.registry.heuristic_listings()
    }

    fn takes(&self, shortcut: Shortcut) -> bool {
        !self.forgone.iter().any(|name| name == shortcut.name())
    }

    fn check_shortcuts(&self) -> Result<(), Error> {
        self.forgone.iter().try_for_each(|name| Shortcut::check_name(name))
    }

    fn method(&self, name: &str) -> Result<&dyn Method, Error> {
        self.check_shortcuts()?;
        match (self.registry.method(name)?, &self.external) {
            (method, None) => Ok(method),
            (_, Some(external)) if external.name() == name => Ok(external),
            (_, Some(external)) => Err(Error::NotApplicable(format!(
                "only `{}` can be an external search, and not `{name}`",
                external.name()
            ))),
        }
    }

    fn heuristic_source<'a>(
        &'a self,
        rules: &'a Rules,
    ) -> Result<Option<&'a dyn HeuristicSource>, Error> {
        let find = |name| self.registry.heuristic(name, rules.definition());
        self.heuristic.as_deref().map(find).transpose()
    }

    /// What the chosen heuristic needs a level's task to keep.
    fn detail(&self, rules: &Rules) -> Result<Detail, Error> {
        Ok(self.heuristic_source(rules)?.map_or(Detail::LEAST, |source| source.detail()))
    }

    /// Fails with [`Error::Unknown`] unless the chosen strategy and heuristic exist for `rules`.
    pub fn check_names(&self, rules: &Rules) -> Result<(), Error> {
        self.check_shortcuts()?;
        self.registry.method(&self.strategy).and(self.heuristic_source(rules)).map(drop)
    }

    /// Solves a level from its start.
    pub fn solve(&self, puzzle: &Puzzle) -> Result<Report, Error> {
        self.solve_from(&puzzle.start())
    }

    /// Solves a level from any position, as a hint needs. The entries on a board of a pencil puzzle are kept.
    pub fn solve_from(&self, board: &Board) -> Result<Report, Error> {
        let (answer, context, meter) = self.portfolio(board)?.finish()?;
        Ok(answer.into_report(&context, meter.stats()))
    }

    /// Solves a level as [`Solver::solve_from`] does, with a solution already in hand. `auto` and
    /// `shorten` search around its path. The report has these very moves unless it has better ones.
    ///
    /// # Errors
    /// [`Error::Illegal`] for a move that cannot be played, and [`Error::NotApplicable`] if the
    /// moves end at no goal.
    pub fn improve(&self, board: &Board, moves: &[Move]) -> Result<Report, Error> {
        let portfolio = Portfolio::new(self, board, Detail::BOARDS)?.holding(moves)?;
        let (answer, context, meter) = portfolio.finish()?;
        Ok(answer.into_report(&context, meter.stats()))
    }

    /// Sets out to solve a level from any position, a slice at a time. No work is done yet.
    pub fn portfolio(&self, board: &Board) -> Result<Portfolio, Error> {
        Portfolio::new(self, board, Detail::LEAST)
    }

    /// Counts the states that a level can reach, by fewest moves. Of a pencil puzzle it counts the
    /// solutions, as one layer.
    pub fn count(&self, puzzle: &Puzzle) -> Result<Census, Error> {
        if puzzle.rules().is_pencil() {
            return self.count_boards(puzzle, false);
        }
        let mut meter = self.meter();
        let task = Task::new(&puzzle.start(), Detail::FULL, meter.watch().clone());
        self.census(&task, &<_>::default(), &mut meter)
    }

    /// Counts as [`Solver::count`] does, taking states that are turned or mirrored images of each
    /// other as one, where the rules, the board and the goal allow.
    pub fn count_up_to_symmetry(&self, puzzle: &Puzzle) -> Result<Census, Error> {
        if puzzle.rules().is_pencil() {
            return self.count_boards(puzzle, true);
        }
        let mut meter = self.meter();
        let task = Task::fully_symmetric(&puzzle.start(), meter.watch().clone());
        self.census(&task, task.reflections(), &mut meter)
    }

    fn census(
        &self,
        task: &Task,
        reflections: &Reflections,
        meter: &mut Meter,
    ) -> Result<Census, Error> {
        let census = with_width!(task.compiled.words(), S => {
            let space = task.layered_space::<S>().folded(reflections);
            meter.held = space.bytes();
            match &self.external {
                None => count_with(&space, meter),
                Some(external) => {
                    let job = external::job("count", &task.compiled, reflections);
                    external.count_with(job, &space, AsPacked, meter)?
                }
            }
        });
        task.compiled.check_faults().map(|()| census)
    }

    /// Says what can be derived from a level's rules, and what `auto` would do.
    pub fn explain(&self, puzzle: &Puzzle) -> Result<Explanation, Error> {
        if puzzle.rules().is_pencil() {
            return self.explain_sheet(puzzle);
        }
        let mut meter = self.meter();
        let context =
            Context::new(self, &puzzle.start(), self.detail(puzzle.rules())?, meter.watch());
        let mut explanation = Explanation { findings: Vec::new() };
        explanation.add_structure(context.task());
        explanation.add_proofs(context.task());
        explanation.add_heuristics(context.task());
        match auto::ask_plugins(&context, &mut meter)? {
            Some(Answer { strategy, proof: Some(_), .. }) => {
                explanation
                    .add("auto", format!("the plugin `{strategy}` fits, and settles the level"));
            }
            given => {
                if let Some(Answer { strategy, .. }) = given {
                    explanation.add(
                        "auto",
                        format!("the plugin `{strategy}` fits, and gives a first solution"),
                    );
                }
                explanation.add_choice(&context)?;
            }
        }
        context.settle_databases(&meter);
        context.check_faults().map(|()| explanation)
    }
}

impl std::fmt::Debug for Solver {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solver")
            .field("strategy", &self.strategy)
            .field("heuristic", &self.heuristic)
            .field("limits", &self.limits)
            .finish_non_exhaustive()
    }
}
