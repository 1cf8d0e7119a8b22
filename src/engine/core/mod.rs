//! The core: a level's rules in a small normal form, which is all that analyses and compilers read.
//!
//! Syntax offers many ways to say one thing. Lowering leaves few, and specialising to the level
//! leaves fewer: what is constant there is folded, what cannot fire is dropped, and what nothing
//! reads is forgotten. So a speed-up depends on what rules do, and not on how they are spelt.

mod balance;
mod bounds;
mod folding;
mod form;
mod liveness;
mod lower;
mod range_analysis;
mod ranges;
mod regression;
mod sheet;
mod summary;
mod symbols;
mod walks;

pub(crate) use balance::Balance;
pub(crate) use bounds::{Bounds, Knowledge};
use folding::Folding;
pub(crate) use form::{Action, Cells, Condition, Fit, Move, Number, Options, Pattern, Source};
pub(crate) use form::{Cases, Proviso, Step, Term, Value};
pub(crate) use liveness::Forgotten;
use lower::Lowering;
pub(super) use lower::check_size;
pub(crate) use range_analysis::Reach;
pub(crate) use ranges::{Candidates, Overview, Ranges};
pub(crate) use sheet::{Constraint, Requirement, Sheet, Subject};
pub(crate) use summary::{Operand, PIECES, Store};
pub(crate) use symbols::{Field, Symbol, Symbols};

use super::{Puzzle, Setting, State};
use crate::grid::Grid;
use crate::math::{Linear, Span};
use crate::rules::{Arithmetic, CounterId};
use crate::search::Watch;

/// What a core must keep of a level. The less, the smaller its space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fidelity {
    /// What solutions cost. A move may become several.
    Costs,
    /// The moves of solutions, but perhaps not the far end of a counter that only keeps a tally.
    Moves,
    /// The moves of solutions, whatever their length.
    Legality,
    /// Every state.
    States,
}

/// The rules of one level, exact for all that can be reached from its starts.
#[derive(Clone, Debug)]
pub(crate) struct Core {
    puzzle: Puzzle,
    /// The search begins at the first. Any others are its mirror images.
    pub starts: Vec<State>,
    pub moves: Vec<Move>,
    pub after: Vec<Step>,
    /// How many bindings a move and `after` make, at most.
    pub slots: usize,
    pub goal: Condition,
    pub objective: Option<Number>,
    /// As the rules name them, in order.
    pub heuristics: Vec<Number>,
    pub reach: Reach,
    pub forgotten: Forgotten,
    /// Whether it allows moves from a goal that the rules do not.
    pub goes_past_goals: bool,
    /// The piece whose free steps are the last move, though the rules only make them within others.
    pub split_walker: Option<Symbol>,
}

impl Core {
    pub fn new(puzzle: &Puzzle, starts: Vec<State>, fidelity: Fidelity, watch: &Watch) -> Self {
        let (setting, rules) = (puzzle.setting(), puzzle.setting().rules());
        let mut lowering = Lowering::new(setting);
        let (moves, after, slots) = lowering.rules();
        let subject = range_analysis::Subject { moves: &moves, after: &after, slots };
        let goal = rules.goal.as_ref().map(|goal| lowering.condition(&goal.item));
        let objective = rules.objective.as_ref().map(|of| lowering.number(&of.value.item));
        let estimates = rules.heuristics.iter().map(|named| lowering.number(&named.estimate.item));
        let mut core = Self {
            puzzle: puzzle.clone(),
            reach: Reach::of(setting, subject, &starts, watch),
            goal: goal.unwrap_or(Condition::Constant(true)),
            objective,
            heuristics: estimates.collect(),
            starts,
            moves,
            after,
            slots,
            forgotten: Forgotten::default(),
            goes_past_goals: false,
            split_walker: None,
        };
        core.fold(watch);
        if fidelity < Fidelity::States {
            let mut restated = <_>::default();
            if core.objective.is_none() {
                core.goes_past_goals = regression::drop_goal_guards(&mut core);
                restated = regression::restate_goal(&mut core);
            }
            core.forgotten =
                liveness::forget(&mut core, (fidelity < Fidelity::Legality).then_some(&restated));
            if !core.forgotten.stores.is_empty() || !restated.is_empty() || core.goes_past_goals {
                core.analyse(watch);
                core.fold(watch);
            }
        }
        if fidelity == Fidelity::Costs {
            let is_shortened = walks::shorten_free_moves(&mut core);
            core.split_walker = walks::split(&mut core);
            if is_shortened || core.split_walker.is_some() {
                core.analyse(watch);
            }
        }
        core
    }

    /// All that a level's cells can come to hold, without the work of specialising its rules.
    pub fn ranges(setting: &Setting, start: &State, watch: &Watch) -> Ranges {
        let mut lowering = Lowering::new(setting);
        let (moves, after, slots) = lowering.rules();
        let subject = range_analysis::Subject { moves: &moves, after: &after, slots };
        Reach::of(setting, subject, std::slice::from_ref(start), watch).ever
    }

    fn analyse(&mut self, watch: &Watch) {
        let Self { moves, after, slots, .. } = &*self;
        let subject = range_analysis::Subject { moves, after, slots: *slots };
        self.reach = Reach::of(self.setting(), subject, &self.starts, watch);
    }

    fn fold(&mut self, watch: &Watch) {
        if watch.check(0).is_err() {
            return;
        }
        let (folding, at_rest) = (Folding::new(self), self.overview());
        let fold = |(rule, known): (&Move, Overview<'_>)| {
            let has_time = watch.check(0).is_ok();
            let steps =
                if has_time { folding.steps(&rule.steps, known) } else { rule.steps.clone() };
            let is_live = !folding.is_dead(&steps, known);
            is_live.then(|| (Move { steps, ..*rule }, known.bindings.to_vec()))
        };
        let (moves, bindings) = self.overviews().filter_map(fold).unzip();
        let number = |number| folding.number(number, at_rest);
        let folded = (
            folding.steps(&self.after, self.overview_of_after()),
            folding.condition(&self.goal, at_rest),
            self.objective.as_ref().map(number),
            self.heuristics.iter().map(number).collect(),
        );
        (self.after, self.goal, self.objective, self.heuristics) = folded;
        (self.moves, self.reach.bindings) = (moves, bindings);
    }

    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    pub fn setting(&self) -> &Setting {
        self.puzzle.setting()
    }

    pub fn grid(&self) -> &Grid {
        &self.setting().grid
    }

    pub fn start(&self) -> &State {
        &self.starts[0]
    }

    /// The symbols of the bodies that the level has.
    pub fn bodies(&self) -> Symbols {
        let vocabulary = self.setting().vocabulary();
        let present = self.reach.ever.present(Field::PIECES).map(|(symbol, _)| symbol);
        present
            .filter(|symbol| symbol.piece().is_some_and(|kind| vocabulary.is_body(kind)))
            .collect()
    }

    pub fn has_equal_costs(&self) -> bool {
        self.moves.windows(2).all(|pair| pair[0].cost == pair[1].cost)
    }

    /// The values that a counter may legally have.
    pub fn declared(&self, counter: CounterId) -> Span {
        range_analysis::declared(self.setting(), counter)
    }

    /// What is known of every state between moves.
    pub fn overview(&self) -> Overview<'_> {
        Overview { grid: self.grid(), ranges: &self.reach.between_moves, bindings: &[] }
    }

    /// Each move, with what is known at any point of it and of the `after` that follows it.
    pub fn overviews(&self) -> impl Iterator<Item = (&Move, Overview<'_>)> {
        let during = |bindings| Overview { bindings, ..self.overview_of_after() };
        self.moves.iter().zip(self.reach.bindings.iter().map(Vec::as_slice).map(during))
    }

    fn overview_of_after(&self) -> Overview<'_> {
        Overview { ranges: &self.reach.ever, bindings: &self.reach.in_any_move, ..self.overview() }
    }

    /// The expressions that read a state between moves.
    pub fn observers(&self) -> impl Iterator<Item = Operand<'_>> {
        let numbers = self.objective.iter().chain(&self.heuristics).map(Operand::Number);
        [Operand::Condition(&self.goal)].into_iter().chain(numbers)
    }

    /// Visits every step of the moves and of `after`, nested ones too.
    pub fn steps<'a>(&'a self, visit: &mut impl FnMut(&'a Step)) {
        let steps = self.moves.iter().flat_map(|rule| &rule.steps).chain(&self.after);
        steps.for_each(|step| step.walk(visit));
    }
}

/// Arithmetic on linear forms. `None` if the result is not linear, or not modest.
pub(crate) fn apply(operator: Arithmetic, a: Linear, b: Linear) -> Option<Linear> {
    match operator {
        Arithmetic::Add => a.plus(&b),
        Arithmetic::Subtract => a.plus(&b.times(-1)?),
        Arithmetic::Multiply if a.is_constant() => b.times(a.constant),
        Arithmetic::Multiply => a.times(b.constant).filter(|_| b.is_constant()),
        Arithmetic::Divide | Arithmetic::Remainder | Arithmetic::Min | Arithmetic::Max => None,
    }
}
