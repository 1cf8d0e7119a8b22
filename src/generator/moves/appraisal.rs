//! What a candidate is worth, and by how much it misses what was asked.

use std::cmp::Reverse;
use std::sync::Arc;

use super::graph::{Extent, Graph};
use crate::controls::Enclosure;
use crate::engine::Puzzle;
use crate::error::Error;
use crate::generator::likeness::Known;
use crate::generator::mutation::Mutations;
use crate::generator::{Wishes, preparation};
use crate::level::Level;
use crate::rules::{Rules, Tile};
use crate::search::{Aim, Limits, Meter, Stats, Status, Stop, Watch};
use crate::solver::{Report, Solver};
use crate::task::{Detail, Task};

/// Up to so many states, a bitboard program has visited them all before the moves could be grounded.
const MOST_STATES_UNGROUNDED: usize = 400;
/// With more, the solver gets further by trying many levels than a graph does by knowing one well.
const MOST_STATES: usize = 20_000;
/// How many states are tried as a start before the candidate's own is taken.
const MOST_RESTARTS: usize = 24;
const LEAST_NODES: u64 = 20_000;

/// A level whose optimum is known.
pub(super) struct Solved {
    pub puzzle: Puzzle,
    /// Its cost, or with an objective its value.
    pub worth: i64,
    /// What it took to find that out.
    pub nodes: u64,
    /// Its states and its node among them, unless the solver was asked.
    pub graph: Option<(Graph, usize)>,
}

pub(super) enum Appraisal {
    Solved(Box<Solved>),
    /// With how far its start is from the goal, by the `unmet` heuristic.
    Unsolvable(u64),
    TooHard(u64),
}

/// Leaves a method out for longer and longer while it keeps failing.
#[derive(Clone, Copy, Default)]
struct Backoff {
    failures: u32,
    pause: u32,
}

impl Backoff {
    fn is_due(&mut self) -> bool {
        self.pause = self.pause.saturating_sub(1);
        self.pause == 0
    }

    fn note(&mut self, has_worked: bool) {
        const LONGEST: u32 = 8;
        self.failures =
            if has_worked { self.failures / 2 } else { (self.failures + 1).min(LONGEST) };
        self.pause = if has_worked { 0 } else { (1 << self.failures) / 4 };
    }
}

#[derive(Clone)]
pub(super) struct Appraiser {
    mutations: Arc<Mutations>,
    pub wishes: Wishes,
    /// The rules without each move that is to be needed.
    reduced_rules: Vec<Rules>,
    /// Keeps its pattern databases from one candidate to the next.
    solver: Solver,
    /// What the solver may spend on a candidate.
    nodes: u64,
    /// Whether the template's moves ground to any profit. Finding that they do not is dear.
    grounds: bool,
    /// Whether graphs are found from the goals, which only tables allow.
    searches_back: bool,
    /// For a graph without grounding, for a whole graph, and for any graph.
    ungrounded: Backoff,
    whole: Backoff,
    partial: Backoff,
    /// Not where the rules read `start(..)`, so that a state means something else as a start.
    may_restart: bool,
}

impl Appraiser {
    pub fn new(mutations: Arc<Mutations>, wishes: Wishes, watch: &Watch) -> Result<Self, Error> {
        let template = &mutations.template.puzzle;
        let task = Task::new(&template.start(), Detail::LEAST, watch.clone());
        let reduced_rules = wishes.needs.iter().map(|name| template.rules().without_move(name));
        Ok(Self {
            reduced_rules: reduced_rules.collect::<Result<_, _>>()?,
            grounds: task.compiled.obstacles().is_empty() || task.walks().is_some(),
            searches_back: task.walks().is_some_and(|walks| walks.are_closed_over)
                && task.goal_states().is_some(),
            may_restart: !template.setting().rules().reads_start(),
            solver: Solver::new().optimal(true),
            nodes: LEAST_NODES,
            ungrounded: Backoff::default(),
            whole: Backoff::default(),
            partial: Backoff::default(),
            mutations,
            wishes,
        })
    }

    /// One for another search, whose course must not depend on this one's.
    pub fn afresh(&self) -> Self {
        Self { solver: self.solver.with_fresh_cache(), ..self.clone() }
    }

    /// Allows for candidates that are somewhat harder than one that took so many nodes.
    pub fn expect(&mut self, nodes: u64) {
        self.nodes = nodes.saturating_mul(2).max(LEAST_NODES);
    }

    pub fn try_harder(&mut self) {
        self.nodes = self.nodes.saturating_add(self.nodes / 2);
    }

    /// The graph of a candidate's states, if they are few and have lately been so.
    fn graph(&mut self, puzzle: &Puzzle, meter: &mut Meter) -> Result<Option<Graph>, Error> {
        let (start, watch, is_unique) =
            (puzzle.start(), meter.watch().clone(), self.wishes.is_unique);
        let mut explore = |task: Task, whole: usize, most: usize| {
            let graph = Graph::of(&task, Extent { whole, most }, is_unique, meter);
            task.compiled.check_faults().and(graph.map_err(Error::from))
        };
        // An unsolvable level is often tiny, and says nothing of the others.
        let note =
            |backoff: &mut Backoff, graph: &Option<Graph>, has_worked: fn(&Graph) -> bool| {
                if graph.as_ref().is_none_or(|graph| graph.start.is_some()) {
                    backoff.note(graph.as_ref().is_some_and(has_worked));
                }
            };
        let few = MOST_STATES_UNGROUNDED;
        if self.grounds && !self.searches_back && self.ungrounded.is_due() {
            let graph = explore(Task::ungrounded(&start, watch.clone()), few, few)?;
            note(&mut self.ungrounded, &graph, |_| true);
            if graph.is_some() {
                return Ok(graph);
            }
        }
        let whole = if self.may_restart && self.whole.is_due() { MOST_STATES } else { 0 };
        // Without grounding, the solver would know no more than a plain search does.
        let most = if !self.grounds && self.partial.is_due() {
            whole.max(self.nodes as usize) + 1
        } else {
            whole
        };
        let most = if whole == 0 && is_unique { MOST_STATES } else { most };
        if most == 0 {
            return Ok(None);
        }
        let detail = if is_unique { Detail::BOARDS } else { Detail::LEAST };
        let task = if self.grounds {
            Task::new(&start, detail, watch)
        } else {
            Task::ungrounded(&start, watch)
        };
        let whole = if whole == 0 && !task.compiled.core.has_equal_costs() { most } else { whole };
        let graph = explore(task, whole, most)?;
        if whole > 0 {
            note(&mut self.whole, &graph, |graph| graph.is_whole);
        }
        if most > whole {
            note(&mut self.partial, &graph, |_| true);
        }
        Ok(graph)
    }

    /// No level that is `known` is given as the hardest start of another.
    pub fn appraise(
        &mut self,
        puzzle: &Puzzle,
        wants_gap: bool,
        known: &Known,
        meter: &mut Meter,
    ) -> Result<Appraisal, Error> {
        let (watch, before) = (meter.watch().clone(), meter.progress.stats.expanded);
        let gap = || {
            let task = wants_gap.then(|| Task::ungrounded(&puzzle.start(), watch.clone()));
            task.map_or(0, |task| task.unmet().gap(&task.compiled.packed_start()))
        };
        if puzzle.setting().aim() == Aim::Cheapest
            && let Some(graph) = self.graph(puzzle, meter)?
        {
            let hardest = self.hardest_start(puzzle, &graph, known);
            let Some((cost, node, puzzle)) =
                hardest.and_then(|(node, puzzle)| Some((graph.cost_left(node)?, node, puzzle)))
            else {
                return Ok(Appraisal::Unsolvable(gap()));
            };
            let nodes = meter.progress.stats.expanded - before;
            return Ok(Appraisal::Solved(Box::new(Solved {
                puzzle,
                worth: cost as i64,
                nodes,
                graph: Some((graph, node)),
            })));
        }
        let report = self.solve(puzzle, self.nodes, meter)?;
        Ok(match (optimum(&report), report.status) {
            (Some(worth), _) => Appraisal::Solved(Box::new(Solved {
                puzzle: puzzle.clone(),
                worth,
                nodes: report.stats.expanded,
                graph: None,
            })),
            (None, Status::Unsolvable) => Appraisal::Unsolvable(gap()),
            (None, _) => Appraisal::TooHard(gap()),
        })
    }

    fn hardest_start(
        &self,
        puzzle: &Puzzle,
        graph: &Graph,
        known: &Known,
    ) -> Option<(usize, Puzzle)> {
        let rank = |node: usize| {
            let is_wanted = |&cost: &u64| {
                self.wishes.most.is_none_or(|most| cost <= most)
                    && (!self.wishes.is_unique || graph.is_unique(node))
            };
            graph.cost_left(node).filter(is_wanted)
        };
        let own = graph.start.filter(|_| !known.contains(puzzle)).and_then(rank);
        let others = 0..if self.may_restart && graph.is_whole { graph.len() } else { 0 };
        let mut better: Vec<_> = others
            .filter(|&node| rank(node) > own)
            .map(|node| (Reverse(rank(node)), node))
            .collect();
        if better.len() > MOST_RESTARTS {
            better.select_nth_unstable(MOST_RESTARTS);
            better.truncate(MOST_RESTARTS);
        }
        better.sort_unstable();
        let restarted = better.into_iter().find_map(|(_, node)| {
            Some((node, self.restarted(puzzle, graph, node).filter(|new| !known.contains(new))?))
        });
        restarted.or_else(|| Some((graph.start?, puzzle.clone())))
    }

    /// The level that starts from a node, if that is as fit to be a start as the puzzle's own.
    pub fn restarted(&self, puzzle: &Puzzle, graph: &Graph, node: usize) -> Option<Puzzle> {
        let restarted =
            self.mutations.restarted(puzzle, graph.state(node).filter(|_| self.may_restart)?)?;
        Some(restarted).filter(|restarted| draws_no_new_warning(restarted, puzzle))
    }

    /// Runs a solver on the account of `meter`, and fails if that is what stops it.
    fn spend<T>(
        &self,
        nodes: u64,
        meter: &mut Meter,
        work: impl FnOnce(Solver) -> Result<(T, Stats), Error>,
    ) -> Result<T, Error> {
        // One thread, so that what fits into the nodes is the same on every run.
        let limits: Limits = meter.remaining().max_nodes(nodes.min(meter.nodes_left())).threads(1);
        let (result, spent) = work(self.solver.clone().limits(limits.on_progress(|_| ())))?;
        let stats = &mut meter.progress.stats;
        (stats.expanded, stats.generated) =
            (stats.expanded + spent.expanded, stats.generated + spent.generated);
        stats.peak_bytes = stats.peak_bytes.max(spent.peak_bytes);
        Ok(result)
    }

    pub fn solve(&self, puzzle: &Puzzle, nodes: u64, meter: &mut Meter) -> Result<Report, Error> {
        meter.progress.stats.expanded += preparation(puzzle);
        let report = self.spend(nodes, meter, |solver| {
            solver.solve(puzzle).map(|report| (report.clone(), report.stats))
        })?;
        match report.stop {
            Some(stop @ (Stop::Time | Stop::Cancelled)) if !report.optimal => Err(stop.into()),
            _ => Ok(report),
        }
    }

    /// By how much a level misses the wishes other than its cost, about 1 for each. It stops
    /// looking once that is more than `bearable`.
    pub fn flaws(&self, level: &Solved, bearable: f64, meter: &mut Meter) -> Result<Flaws, Error> {
        const SPARE_PIECE: f64 = 0.3;
        let (Solved { puzzle, worth, .. }, mut flaws) = (level, Flaws::default());
        let nodes = self.nodes.max(level.nodes).saturating_mul(4);
        if self.wishes.is_unique && !self.is_unique(level, nodes, meter)? {
            flaws.add(1.0, || "had several cheapest solutions".to_owned());
        }
        for (name, rules) in self.wishes.needs.iter().zip(&self.reduced_rules) {
            if flaws.size > bearable {
                return Ok(flaws);
            }
            let without = Puzzle::new(Level { rules: rules.clone(), ..puzzle.level().clone() })?;
            let report = self.solve(&without, nodes, meter)?;
            let is_needed = report.status == Status::Unsolvable
                || (report.optimal && report.value.is_some_and(|value| value != *worth));
            if !is_needed {
                // A move that saves much is on its way to being needed.
                let share = report
                    .cost
                    .filter(|_| report.value.is_none())
                    .map_or(1.0, |cost| (1 + worth) as f64 / (1 + cost) as f64);
                flaws.add(0.5 + share, || format!("could be solved without `{name}`"));
            }
        }
        for rest in self
            .wishes
            .has_no_spare_piece
            .then(|| self.without_each_piece(puzzle))
            .into_iter()
            .flatten()
        {
            if flaws.size > bearable {
                break;
            }
            let report = self.solve(&rest, nodes, meter)?;
            if report.status != Status::Unsolvable
                && optimum(&report).is_none_or(|other| other == *worth)
            {
                flaws.add(SPARE_PIECE, || "had a spare piece".to_owned());
            }
        }
        Ok(flaws)
    }

    fn is_unique(&self, level: &Solved, nodes: u64, meter: &mut Meter) -> Result<bool, Error> {
        if let Some((graph, node)) = &level.graph {
            return Ok(graph.is_unique(*node));
        }
        let two = self.spend(nodes, meter, |solver| {
            solver.solutions(&level.puzzle, 2).map(|two| (two.clone(), two.report.stats))
        })?;
        Ok(match &two.list[..] {
            [first, second] => {
                first.value.map_or(first.cost != second.cost, |_| first.value != second.value)
            }
            _ => two.stop.is_none(),
        })
    }

    /// Those that break a `levels require` line are left out, since their piece matters.
    fn without_each_piece<'a>(&'a self, puzzle: &'a Puzzle) -> impl Iterator<Item = Puzzle> + 'a {
        let (template, setting) = (&self.mutations.template, puzzle.setting());
        let (grid, start, tags) = (&setting.grid, &setting.start, setting.vocabulary().tags);
        let outer = Enclosure::of(setting).wall;
        let is_asked = move |&at: &_| {
            !outer.contains(at)
                && start.piece(at).is_some_and(|kind| !template.kept_pieces.contains(kind))
                && start.body(at).is_none_or(|body| body.first == at)
        };
        template.free.iter().filter(is_asked).filter_map(move |first| {
            let mut level = puzzle.level().clone();
            for at in if start.body(first).is_some() {
                start.group(grid, first)
            } else {
                grid.region([first])
            }
            .iter()
            {
                level.start.tiles[at.index()] =
                    Some(start.tile(at).with_piece_of(Tile::default(), tags));
            }
            Puzzle::new(level).ok()
        })
    }
}

/// How a level misses the wishes.
#[derive(Clone, Default)]
pub(super) struct Flaws {
    pub size: f64,
    /// In words that follow "it".
    pub first: Option<String>,
}

impl Flaws {
    fn add(&mut self, size: f64, words: impl FnOnce() -> String) {
        self.size += size;
        self.first.get_or_insert_with(words);
    }
}

pub(super) fn optimum(report: &Report) -> Option<i64> {
    report.value.or(report.cost.map(|cost| cost as i64)).filter(|_| report.optimal)
}

/// A template may draw a warning that no arrangement can mend, so that one is borne while it lasts.
pub(super) fn draws_no_new_warning(new: &Puzzle, old: &Puzzle) -> bool {
    let is_old = |cause: &str| old.level().warnings().iter().any(|old| old.cause() == cause);
    new.level().warnings().iter().all(|warning| is_old(warning.cause()))
}
