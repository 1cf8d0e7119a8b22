//! What a candidate is worth, and by how much it misses what was asked.

use std::cmp::Reverse;
use std::sync::Arc;

use super::graph::Graph;
use super::surveyor::Surveyor;
use crate::analysis::pieces_of;
use crate::engine::Puzzle;
use crate::error::Error;
use crate::generator::likeness::Known;
use crate::generator::mutation::Mutations;
use crate::generator::{Wishes, preparation};
use crate::level::Level;
use crate::rules::Rules;
use crate::search::{Aim, Limits, Meter, Stats, Status, Stop};
use crate::solver::{Report, Solver};
use crate::task::Task;

/// How many states are tried as a start before the candidate's own is taken.
const MOST_RESTARTS: usize = 24;
/// The bounds on what a candidate may take at first. With more states, the solver gets further by
/// trying many levels than a graph does by knowing one well.
const NODES: [u64; 2] = [1_000, 20_000];
/// A low limit on nodes is to last for about so many candidates.
const FEWEST_CANDIDATES: u64 = 20;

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
    /// The least that it may.
    least_nodes: u64,
    surveyor: Surveyor,
    /// Not where the rules read `start(..)`, so that a state means something else as a start.
    may_restart: bool,
}

impl Appraiser {
    /// `meter` has the limits for one level.
    pub fn new(mutations: Arc<Mutations>, wishes: Wishes, meter: &Meter) -> Result<Self, Error> {
        let template = &mutations.template.puzzle;
        let reduced_rules = wishes.needs.iter().map(|name| template.rules().without_move(name));
        let may_restart = !template.setting().rules().reads_start();
        let nodes = (meter.nodes_left() / FEWEST_CANDIDATES).clamp(NODES[0], NODES[1]);
        let most_states = if may_restart || wishes.is_unique { nodes as usize } else { 0 };
        Ok(Self {
            reduced_rules: reduced_rules.collect::<Result<_, _>>()?,
            surveyor: Surveyor::new(template, most_states, wishes.is_unique, meter.watch()),
            may_restart,
            solver: Solver::new().optimal(true),
            nodes,
            least_nodes: nodes,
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
        self.nodes = nodes.saturating_mul(2).max(self.least_nodes);
    }

    pub fn try_harder(&mut self) {
        self.nodes = self.nodes.saturating_add(self.nodes / 2);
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
            && let Some(graph) = self.surveyor.graph(puzzle, self.nodes as usize, meter)?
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
        let is_asked = move |at| {
            template.free.contains(at)
                && setting.start.piece(at).is_some_and(|kind| !template.kept_pieces.contains(kind))
        };
        let pieces = pieces_of(puzzle).into_iter().map(|piece| piece.cells);
        pieces
            .filter(move |cells| setting.grid.id(cells[0]).is_some_and(is_asked))
            .filter_map(|cells| puzzle.without_pieces(&cells).ok())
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
