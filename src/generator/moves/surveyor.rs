//! How much of a candidate's graph to find, and by what means.
//!
//! Candidates in a row are much alike, so a means that has lately failed is left out for a while.

use super::graph::{Extent, Graph};
use crate::engine::Puzzle;
use crate::error::Error;
use crate::search::{Meter, Watch};
use crate::task::{Detail, Task};

/// Up to so many states, a bitboard program has visited them all before the moves could be grounded.
const MOST_STATES_UNGROUNDED: usize = 400;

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

    fn note(&mut self, graph: Option<&Graph>, has_worked: bool) {
        const LONGEST: u32 = 8;
        // An unsolvable level is often tiny, and says nothing of the others.
        if graph.is_some_and(|graph| graph.start.is_none()) {
            return;
        }
        self.failures =
            if has_worked { self.failures / 2 } else { (self.failures + 1).min(LONGEST) };
        self.pause = if has_worked { 0 } else { (1 << self.failures) / 4 };
    }
}

#[derive(Clone)]
pub(super) struct Surveyor {
    /// The most that a whole graph may have, or 0 if one is of no use.
    most_states: usize,
    counts_solutions: bool,
    /// Whether the template's moves ground to any profit. Finding that they do not is dear.
    grounds: bool,
    /// Whether graphs are found from the goals, which only tables allow.
    searches_back: bool,
    /// For a graph without grounding, for a whole graph, and for one that ends at the first goals.
    ungrounded: Backoff,
    whole: Backoff,
    partial: Backoff,
}

impl Surveyor {
    pub fn new(
        template: &Puzzle,
        most_states: usize,
        counts_solutions: bool,
        watch: &Watch,
    ) -> Self {
        let task = Task::new(&template.start(), Detail::LEAST, watch.clone());
        Self {
            most_states,
            counts_solutions,
            grounds: task.compiled.obstacles().is_empty() || task.walks().is_some(),
            searches_back: task.walks().is_some_and(|walks| walks.are_closed_over)
                && task.goal_states().is_some(),
            ungrounded: Backoff::default(),
            whole: Backoff::default(),
            partial: Backoff::default(),
        }
    }

    /// `None` leaves the candidate to the solver, which would get so many `nodes`.
    pub fn graph(
        &mut self,
        puzzle: &Puzzle,
        nodes: usize,
        meter: &mut Meter,
    ) -> Result<Option<Graph>, Error> {
        if let Some(graph) = self.small_graph(puzzle, meter)? {
            return Ok(Some(graph));
        }
        let Some(mut extent) = self.extent(nodes) else { return Ok(None) };
        let (start, watch) = (puzzle.start(), meter.watch().clone());
        let task = match (self.grounds, self.counts_solutions) {
            (false, _) => Task::ungrounded(&start, watch),
            (true, false) => Task::new(&start, Detail::LEAST, watch),
            (true, true) => Task::new(&start, Detail::BOARDS, watch),
        };
        // Unless all moves cost the same, the first goals that are met need not be the nearest.
        if extent.whole == 0 && !task.compiled.core.has_equal_costs() {
            extent.whole = extent.most;
        }
        let graph = self.explore(&task, extent, meter)?;
        if extent.whole > 0 {
            self.whole.note(graph.as_ref(), graph.as_ref().is_some_and(|graph| graph.is_whole));
        }
        if extent.most > extent.whole {
            self.partial.note(graph.as_ref(), graph.is_some());
        }
        Ok(graph)
    }

    fn small_graph(&mut self, puzzle: &Puzzle, meter: &mut Meter) -> Result<Option<Graph>, Error> {
        if !self.grounds || self.searches_back || !self.ungrounded.is_due() {
            return Ok(None);
        }
        let task = Task::ungrounded(&puzzle.start(), meter.watch().clone());
        let extent = Extent { whole: MOST_STATES_UNGROUNDED, most: MOST_STATES_UNGROUNDED };
        let graph = self.explore(&task, extent, meter)?;
        self.ungrounded.note(graph.as_ref(), graph.is_some());
        Ok(graph)
    }

    fn extent(&mut self, nodes: usize) -> Option<Extent> {
        let whole = if self.whole.is_due() { self.most_states } else { 0 };
        // Without grounding, the solver would know no more than a plain search does.
        let tries_partial = !self.grounds && self.partial.is_due();
        let most = match (whole, tries_partial) {
            (0, _) if self.counts_solutions => self.most_states,
            (_, true) => whole.max(nodes) + 1,
            (_, false) => whole,
        };
        (most > 0).then_some(Extent { whole, most })
    }

    fn explore(
        &self,
        task: &Task,
        extent: Extent,
        meter: &mut Meter,
    ) -> Result<Option<Graph>, Error> {
        let graph = Graph::of(task, extent, self.counts_solutions, meter);
        task.compiled.check_faults().and(graph.map_err(Error::from))
    }
}
