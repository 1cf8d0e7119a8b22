//! All that can be derived of one level, each part worked out when it is first wanted.

use std::sync::{Arc, OnceLock};

use crate::engine::core::{Condition, Core, Fidelity, Number};
use crate::engine::tables::{Cause, Forms, Obstacle, Tables};
use crate::engine::{Board, Compiled, Form, Reflections, Space, State, Words};
use crate::facts::{Goal, Slides, Tokens, goal_states, is_bipartite, layering};
use crate::facts::{symmetry, symmetry_of_rules};
use crate::heuristics::pdb::Plan;
use crate::heuristics::{Alternatives, Counting, Distance, Estimator, Frontier, Landmarks};
use crate::heuristics::{Lookahead, Named, Perimeter, Unmet};
use crate::proofs::{Invariants, Toggles, parity};
use crate::pruning::{SortedParts, Tracks, Walks};
use crate::search::{Cost, Layering, Watch};

/// What a task must keep of its level, and in which forms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Detail(pub Fidelity, pub Forms);

impl Detail {
    /// Enough to find a cheapest solution.
    pub const LEAST: Self = Self(Fidelity::Costs, Forms::Any);
    /// For whoever looks at the boards of a search.
    pub const BOARDS: Self = Self(Fidelity::States, Forms::Any);
    /// For visiting every state.
    pub const FULL: Self = Self(Fidelity::States, Forms::Exact);

    /// What serves both.
    pub fn and(self, other: Self) -> Self {
        Self(self.0.max(other.0), self.1.max(other.1))
    }
}

/// A grounded level with its pieces and its goal understood.
#[derive(Clone, Copy)]
pub(crate) struct Grounded<'a> {
    pub tables: &'a Arc<Tables>,
    pub tokens: &'a Tokens,
    pub goal: &'a Goal,
}

pub(crate) struct Task {
    pub compiled: Arc<Compiled>,
    understood: OnceLock<(Tokens, Goal)>,
    reflections: OnceLock<Reflections>,
    counting: OnceLock<Arc<Counting>>,
    distance: OnceLock<Option<Arc<Distance>>>,
    alternatives: OnceLock<Option<Arc<Alternatives>>>,
    walks: OnceLock<Option<Walks>>,
    slides: OnceLock<Option<Slides>>,
    toggles: OnceLock<Option<Toggles>>,
    tracks: OnceLock<Option<Arc<Tracks>>>,
    frontier: OnceLock<Option<Arc<Frontier>>>,
    landmarks: OnceLock<Option<Arc<Landmarks>>>,
    sorted_parts: OnceLock<Option<Arc<SortedParts>>>,
}

impl Task {
    pub fn new(board: &Board, detail: Detail, watch: Watch) -> Self {
        Self::covering(board, vec![board.state().clone()], detail, watch)
    }

    /// With no tables, for a level that is to be looked at too briefly for grounding to pay.
    pub fn ungrounded(board: &Board, watch: Watch) -> Self {
        let core = Core::new(board.puzzle(), vec![board.state().clone()], Fidelity::States, &watch);
        let obstacle = Obstacle { cause: Cause::TooLarge, rule: None, origin: None };
        Self::of(Compiled::as_program(board, core, obstacle, watch))
    }

    /// Keeps every symmetry of the rules, even one that the start itself does not have.
    pub fn fully_symmetric(board: &Board, watch: Watch) -> Self {
        let (setting, start) = (board.setting(), board.state());
        let images =
            symmetry_of_rules::images(setting, start, &Core::ranges(setting, start, &watch));
        let starts =
            [start.clone()].into_iter().chain(images.into_iter().filter(|image| image != start));
        Self::covering(board, starts.collect(), Detail::FULL, watch)
    }

    fn covering(
        board: &Board,
        starts: Vec<State>,
        Detail(fidelity, forms): Detail,
        watch: Watch,
    ) -> Self {
        let core = Core::new(board.puzzle(), starts, fidelity, &watch);
        let task = Self::of(Compiled::new(board, core, forms, watch.clone()));
        let (core, tables) = (&task.compiled.core, task.compiled.tables());
        let closes_walks = || {
            task.compiled.exact_tables().is_some()
                && task.walks().is_some_and(|of| of.are_closed_over)
        };
        if core.split_walker.is_some() && !closes_walks() {
            return Self::covering(
                board,
                core.starts.clone(),
                Detail(Fidelity::Moves, forms),
                watch,
            );
        }
        // Tables with a residue are slower than a program, and must earn their keep.
        match tables.and_then(|tables| tables.obstacles.first()) {
            Some(obstacle) if !task.gains_by_model() => {
                Self::of(Compiled::as_program(board, core.clone(), obstacle.clone(), watch))
            }
            _ => task,
        }
    }

    fn gains_by_model(&self) -> bool {
        let says_something = |of: &Arc<Distance>| {
            of.dead_sites > 0 || of.estimate(&self.compiled.packed_start()) != Some(0)
        };
        self.distance().is_some_and(says_something)
            || self.landmarks().is_some()
            || self.alternatives().is_some()
            || self.walks().is_some()
            || self.refutation().is_some()
    }

    pub fn of(compiled: Compiled) -> Self {
        Self {
            compiled: Arc::new(compiled),
            understood: OnceLock::new(),
            reflections: OnceLock::new(),
            counting: OnceLock::new(),
            distance: OnceLock::new(),
            alternatives: OnceLock::new(),
            walks: OnceLock::new(),
            slides: OnceLock::new(),
            toggles: OnceLock::new(),
            tracks: OnceLock::new(),
            frontier: OnceLock::new(),
            landmarks: OnceLock::new(),
            sorted_parts: OnceLock::new(),
        }
    }

    pub fn space<S: Words>(&self) -> Space<S> {
        Space::new(self.compiled.clone())
    }

    /// The space, with what is proven of its layers.
    pub fn layered_space<S: Words>(&self) -> Space<S> {
        let model = self.compiled.exact_tables().map(|tables| &tables.model);
        self.space().with_layering(self.layering(), model.is_some_and(is_bipartite))
    }

    pub fn grounded(&self) -> Option<Grounded<'_>> {
        let tables = self.compiled.tables()?;
        let (tokens, goal) = self.understood.get_or_init(|| {
            let tokens = Tokens::of(&tables.model);
            let goal = Goal::of(tables, &tokens);
            (tokens, goal)
        });
        Some(Grounded { tables, tokens, goal })
    }

    /// As [`Task::grounded`], but only once the distances have been asked for.
    pub fn understood_so_far(&self) -> Option<Grounded<'_>> {
        self.distance.get().and_then(|_| self.grounded())
    }

    /// Unless its moves are lookups along rays, whose operators leave pieces free of each other.
    fn conditioned(&self) -> Option<Grounded<'_>> {
        self.grounded().filter(|grounded| grounded.tables.rays.is_none())
    }

    fn goal(&self) -> Option<&Goal> {
        self.grounded().map(|grounded| grounded.goal)
    }

    pub fn layering(&self) -> Layering {
        layering(&self.compiled)
    }

    pub fn reflections(&self) -> &Reflections {
        let Compiled { core, form, watch, .. } = &*self.compiled;
        self.reflections.get_or_init(|| match form {
            Form::Tables(tables) => symmetry::of_tables(tables, core, watch),
            Form::Program(program, _) => match &symmetry_of_rules::of_core(core)[..] {
                [] => Reflections::default(),
                symmetries => program.planes().reflections(core.setting(), symmetries),
            },
        })
    }

    pub fn counting(&self) -> &Arc<Counting> {
        self.counting.get_or_init(|| Arc::new(Counting::new(&self.compiled, self.goal())))
    }

    pub fn unmet(&self) -> Unmet {
        Unmet::new(&self.compiled)
    }

    pub fn distance(&self) -> Option<&Arc<Distance>> {
        let derive =
            |Grounded { tables, tokens, goal }| Distance::new(tables, goal, tokens).map(Arc::new);
        self.distance.get_or_init(|| self.grounded().and_then(derive)).as_ref()
    }

    pub fn alternatives(&self) -> Option<&Arc<Alternatives>> {
        let derive = |Grounded { tables, tokens, goal }| {
            Alternatives::new(tables, goal, tokens).map(Arc::new)
        };
        self.alternatives.get_or_init(|| self.grounded().and_then(derive)).as_ref()
    }

    /// Whether they say more of the start than the distance to what all of them have in common.
    pub fn needs_alternatives(&self) -> bool {
        // A dead end is the most that an estimate can say.
        let at_start =
            |of: &dyn Estimator| of.estimate(&self.compiled.packed_start()).unwrap_or(Cost::MAX);
        self.alternatives().is_some_and(|own| {
            self.distance().is_none_or(|distance| at_start(&**own) > at_start(&**distance))
        })
    }

    pub fn frontier(&self) -> Option<&Arc<Frontier>> {
        self.frontier.get_or_init(|| Frontier::new(&self.compiled).map(Arc::new)).as_ref()
    }

    pub fn landmarks(&self) -> Option<&Arc<Landmarks>> {
        let derive = |of: Grounded<'_>| Landmarks::new(of.tables, of.goal).map(Arc::new);
        self.landmarks.get_or_init(|| self.grounded().and_then(derive)).as_ref()
    }

    pub fn sorted_parts(&self) -> Option<&Arc<SortedParts>> {
        self.sorted_parts.get_or_init(|| SortedParts::of(&self.compiled).map(Arc::new)).as_ref()
    }

    pub fn lookahead(&self) -> Option<Lookahead> {
        Lookahead::new(self.compiled.tables()?, self.distance()?)
    }

    /// The heuristics that the rules declare, each with its name.
    pub fn named(&self) -> impl Iterator<Item = (&str, &Number)> {
        let names = self.compiled.setting().rules().heuristics.iter().map(|named| &*named.name);
        names.zip(&self.compiled.core.heuristics)
    }

    pub fn estimator(&self, estimate: &Number) -> Named {
        Named::new(&self.compiled, self.goal(), estimate)
    }

    /// The pattern databases that could be built, the smallest first.
    pub fn database_plans(&self) -> Vec<Plan> {
        self.conditioned().map_or_else(Vec::new, |Grounded { tables, tokens, goal }| {
            Plan::series(&tables.model, goal, tokens, &self.compiled.setting().grid)
        })
    }

    pub fn perimeter(&self) -> Option<Perimeter> {
        Some(Perimeter::new(
            self.compiled.tables()?,
            &self.compiled.setting().grid,
            self.counting().dwindling()?,
        ))
    }

    pub fn slides(&self) -> Option<&Slides> {
        // A slide reads its piece from the cell's field, where a located piece is not.
        let suits =
            |tables: &&Arc<Tables>| tables.objective.is_none() && tables.layout.locators.is_empty();
        self.slides
            .get_or_init(|| Slides::of(&self.compiled.exact_tables().filter(suits)?.model))
            .as_ref()
    }

    pub fn toggles(&self) -> Option<&Toggles> {
        // Were a tally to run out, the replay could make do with a dearer move.
        let core = &self.compiled.core;
        let grounded =
            self.grounded().filter(|_| !core.forgotten.is_lenient || core.has_equal_costs())?;
        self.toggles.get_or_init(|| Toggles::of(grounded.tables, grounded.goal)).as_ref()
    }

    pub fn tracks(&self) -> Option<&Arc<Tracks>> {
        self.compiled.exact_tables().filter(|tables| !tables.model.bodies.is_empty())?;
        let derive =
            |Grounded { tables, tokens, goal }| Tracks::of(tables, tokens, goal).map(Arc::new);
        self.tracks.get_or_init(|| self.grounded().and_then(derive)).as_ref()
    }

    pub fn walks(&self) -> Option<&Walks> {
        self.walks.get_or_init(|| Walks::of(self.compiled.tables()?)).as_ref()
    }

    pub fn goal_states(&self) -> Option<Vec<Vec<u64>>> {
        self.grounded()
            .filter(|grounded| grounded.tables.is_exact())
            .and_then(|Grounded { tables, tokens, goal }| goal_states(tables, goal, tokens))
    }

    /// The parities that no move changes.
    pub fn invariants(&self) -> Option<Invariants> {
        self.conditioned()
            .and_then(|Grounded { tables, goal, .. }| Invariants::of(tables, goal, 64, |_| true))
    }

    /// Whether the permutation of the pieces has the wrong parity, where parity is kept.
    pub fn has_wrong_parity(&self) -> Option<bool> {
        self.grounded()
            .and_then(|Grounded { tables, goal, .. }| parity::refutes(&tables.model, goal))
    }

    /// In plain words, a proof without search that the level has no solution.
    pub fn refutation(&self) -> Option<&'static str> {
        let start = self.compiled.packed_start();
        if self.compiled.is_goal(&start) {
            None
        } else if self.compiled.core.goal == Condition::Constant(false)
            || self.goal().is_some_and(|goal| goal.is_impossible)
        {
            Some(
                "the goal needs what no move can bring about: a piece is stuck on a dead cell, or the pieces are too few or too many",
            )
        } else if self.distance().is_some_and(|distance| distance.estimate(&start).is_none()) {
            Some(
                "a piece is on a dead cell: even alone on the board, the pieces could not all reach their places",
            )
        } else if self.counting().estimate(&start).is_none() {
            Some("the goal needs a count to change in a way that no possible move changes it")
        } else if self.has_wrong_parity() == Some(true) {
            Some(
                "permutation parity: every move keeps the parity of the arrangement, and the goal has the other",
            )
        } else if self.invariants().is_some_and(|invariants| !invariants.admits(&start)) {
            Some(
                "a parity invariant: on some set of cells, no move changes whether a count is odd or even, and the start differs in this from every goal",
            )
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Puzzle;
    use crate::rules::Rules;

    #[test]
    fn databases_cost_more_where_a_move_takes_several_unlike_pieces() {
        let work = |moves: &str| {
            let rules =
                format!("grid torus\npiece tile 1..6\nempty \".\"\n{moves}\ngoal placed == board");
            let level = Rules::parse(&rules).unwrap().level("21436.5\n;; goal\n123456.").unwrap();
            let start = Puzzle::new(level).unwrap().start();
            let plans = Task::new(&start, Detail::LEAST, Watch::default()).database_plans();
            plans.last().unwrap().work()
        };
        let one = work("move slide: [a:tile empty] -> [empty a]");
        let four = work("move flip: [a:tile b:tile c:tile d:tile empty] -> [empty d c b a]");
        assert!(four > 100 * one, "{four} against {one}");
    }
}
