//! From checked rules to the core. Nothing else that analyses or compiles rules reads their tree.
//!
//! The core has no quantifier, no `for` and no tag. The first two are written out for each value
//! that their binding can have in this level, and a tag is a mark that steps of its own carry.

mod constraints;
mod expressions;
mod quantifiers;
mod size;
mod tags;

use std::sync::Arc;

pub(in crate::engine) use size::check_size;

use super::{
    Action, Cells, Condition, Field, Fit, Move, Number, Options, Pattern, Proviso, Source,
};
use super::{Overview, Step, Symbol, Term, Value};
use crate::engine::Setting;
use crate::grid::{CellId, Directions};
use crate::hash::{Map, Set};
use crate::rules::{
    self, Choices, Comparison, DirectionsExpr, Interval, Kept, Movement, Origin, Slot, Write,
};
use quantifiers::Substitute;
use tags::Tags;

pub(super) struct Lowering<'a> {
    setting: &'a Setting,
    board: Cells,
    picture: Option<Arc<[Symbol]>>,
    /// What is added to the number of each binding.
    first_slot: usize,
    /// How many bindings the block in hand has, with those that lowering has added.
    slots: usize,
    /// What the bindings of quantifiers and of `for` stand for at present.
    substitutes: Map<Slot, Substitute>,
    /// The bindings of the block that the player has picked, none of which is empty.
    picks: Set<Slot>,
    /// One copy of each set of one cell.
    singletons: Map<CellId, Cells>,
    /// What every finished board holds, while the rules of a pencil puzzle are lowered.
    known: Option<Overview<'a>>,
    tags: Tags,
}

/// The steps that one step of the rules becomes.
struct Out<'a> {
    steps: &'a mut Vec<Step>,
    origin: &'a Origin,
}

impl Out<'_> {
    fn push(&mut self, action: Action) {
        self.steps.push(self.step(action));
    }

    fn step(&self, action: Action) -> Step {
        Step { action, origin: self.origin.clone() }
    }

    /// An `if` with no `else`.
    fn push_if(&mut self, condition: Condition, block: Vec<Step>) {
        match condition {
            Condition::Constant(true) => self.steps.extend(block),
            condition => self.push(Action::If(vec![(condition, block)])),
        }
    }
}

const NEVER: Action = Action::Require(Condition::Constant(false));

fn is(slot: Slot, value: i64) -> Condition {
    Condition::Compare(Comparison::Equal, Number::Bound(slot), Number::Constant(value))
}

impl<'a> Lowering<'a> {
    pub fn new(setting: &'a Setting) -> Self {
        let symbols = |goal: &crate::engine::State| {
            goal.pieces.iter().map(|&piece| Symbol::of_piece(piece)).collect()
        };
        Self {
            setting,
            board: Cells::fixed(setting.grid.cells().clone()),
            picture: setting.goal_picture.as_ref().map(symbols),
            first_slot: 0,
            slots: 0,
            substitutes: Map::default(),
            picks: Set::default(),
            singletons: Map::default(),
            known: None,
            tags: Tags::default(),
        }
    }

    /// The moves; the steps of `after` and the `lose` lines, whose bindings are numbered on from
    /// those of any move; and the number of bindings in all.
    pub fn rules(&mut self) -> (Vec<Move>, Vec<Step>, usize) {
        let (rules, mut most) = (self.setting.rules(), 0);
        let lower = |(index, rule): (usize, &rules::MoveRule)| {
            let steps = self.block(&rule.body);
            most = most.max(self.slots);
            Move { rule: index, cost: rule.cost.into(), chain: rule.chain, steps }
        };
        let moves = rules.moves.iter().enumerate().map(lower).collect();
        self.first_slot = most;
        let mut after = self.block(&rules.after);
        for loss in &rules.losses {
            let action = Action::Require(Condition::Not(Box::new(self.condition(&loss.item))));
            after.push(Step { action, origin: loss.origin.clone() });
        }
        (moves, after, self.first_slot + self.slots)
    }

    fn block(&mut self, block: &rules::Block) -> Vec<Step> {
        self.slots = block.slots;
        self.picks.clear();
        self.tags = Tags::new(self.setting.vocabulary(), block);
        self.steps(&block.steps)
    }

    fn slot(&self, slot: Slot) -> Slot {
        Slot(self.first_slot + slot.0)
    }

    fn new_slot(&mut self) -> Slot {
        self.slots += 1;
        self.slot(Slot(self.slots - 1))
    }

    /// A new binding, and the step that gives it its value.
    fn bind(&mut self, value: Value, out: &mut Out) -> Slot {
        let slot = self.new_slot();
        out.push(Action::Bind(slot, value));
        slot
    }

    /// The same cells, in a form that keeps them while the state changes.
    fn kept(&mut self, cells: Cells, out: &mut Out) -> Cells {
        match cells {
            Cells::Bound(_) | Cells::Fixed(_) => cells,
            cells => Cells::Bound(self.bind(Value::Cells(cells), out)),
        }
    }

    fn steps(&mut self, steps: &[rules::Step]) -> Vec<Step> {
        let mut lowered = Vec::with_capacity(steps.len());
        for step in steps {
            self.step(&step.item, &mut Out { steps: &mut lowered, origin: &step.origin });
        }
        lowered
    }

    fn step(&mut self, action: &rules::Action, out: &mut Out) {
        match action {
            rules::Action::Match(pattern) => self.choose_match(pattern, out),
            rules::Action::Each(pattern) => self.each(pattern, out),
            rules::Action::Pick(slot, choices) => self.pick(*slot, choices, out),
            rules::Action::Require(condition) => {
                out.push(Action::Require(self.condition(condition)))
            }
            rules::Action::Fill(region, write) => self.fill(region, write, out),
            rules::Action::Shift(region, along) => self.shift(region, along, out),
            rules::Action::Carry(region, how) => self.carry(region, how, out),
            rules::Action::SetMark(mark, region) => {
                out.push(Action::Mark(Field::of_mark(*mark), self.cells(region)))
            }
            rules::Action::SetCounter(counter, number) => {
                out.push(Action::Set(*counter, self.number(number)))
            }
            rules::Action::If { branches, otherwise } => {
                let mut lowered = Vec::new();
                for branch in branches {
                    lowered
                        .push((self.condition(&branch.condition.item), self.steps(&branch.body)));
                }
                lowered.push((Condition::Constant(true), self.steps(otherwise)));
                out.push(Action::If(lowered));
            }
            rules::Action::Repeat(rounds, body) => {
                out.push(Action::Repeat(*rounds, self.steps(body)))
            }
            rules::Action::Let(slot, kept) => self.keep(self.slot(*slot), kept, out),
            rules::Action::For(slot, choices, body) => self.rounds(*slot, choices, body, out),
            rules::Action::Select(key, members) => {
                let blocks = members.iter().map(|(key, steps)| (*key, self.steps(steps))).collect();
                self.select(key, blocks, NEVER, out);
            }
        }
    }

    /// Runs the block that is listed beside the value of `key`, or else does `otherwise`.
    fn select(
        &mut self,
        key: &rules::NumberExpr,
        blocks: Vec<(i64, Vec<Step>)>,
        otherwise: Action,
        out: &mut Out,
    ) {
        let key = Value::Number(self.number(key));
        let (key, otherwise) = (self.bind(key, out), vec![out.step(otherwise)]);
        let cases = blocks.into_iter().map(|(value, block)| (is(key, value), block));
        out.push(Action::If(cases.chain([(Condition::Constant(true), otherwise)]).collect()));
    }

    fn pick(&mut self, slot: Slot, choices: &Choices, out: &mut Out) {
        let options = match choices {
            Choices::Directions(among) => Options::Directions(self.along(among)),
            Choices::Numbers(range) => Options::Numbers(*range),
            Choices::Groups(region) => Options::Groups(self.cells(region)),
            Choices::Kinds(region) => Options::Kinds(self.cells(region)),
            Choices::Placements(regions, freedom) => {
                Options::Placements(Box::new(regions.each_ref().map(|of| self.cells(of))), *freedom)
            }
            Choices::Members(kinds) => {
                let members = kinds.iter().map(|kind| Interval::at(kind.0.into()));
                Options::Numbers(members.reduce(Interval::or).expect("a family has members"))
            }
            Choices::Cells(_) | Choices::Units(_) => unreachable!("the checker refuses these"),
        };
        out.push(Action::Pick(self.slot(slot), options));
        self.picks.insert(slot);
        self.remember_tags(slot, out);
    }

    fn keep(&mut self, slot: Slot, kept: &Kept, out: &mut Out) {
        let value = match kept {
            Kept::Region(region) => Value::Cells(self.cells(region)),
            Kept::Number(number) => Value::Number(self.number(number)),
            Kept::Directions(set) => Value::Directions(self.along(&set.sure)),
        };
        out.push(Action::Bind(slot, value));
        if let Kept::Directions(set) = kept {
            for (condition, direction) in &set.conditional {
                let more = Value::Directions(DirectionsExpr::bound(slot).with(*direction));
                out.push_if(self.condition(condition), vec![out.step(Action::Bind(slot, more))]);
            }
        }
    }

    /// The values of a `for` are all found before its first round.
    fn rounds(&mut self, slot: Slot, choices: &Choices, body: &[rules::Step], out: &mut Out) {
        let values = match choices {
            Choices::Directions(_) | Choices::Numbers(_) => self.values(choices),
            Choices::Units(_) | Choices::Members(_) => self.values(choices),
            Choices::Placements(regions, freedom) => {
                let room = self.cells(&regions[1]);
                let room = self.kept(room, out);
                self.placements(&regions[0], *freedom, &room)
            }
            Choices::Cells(region) => {
                let within = self.cells(region);
                let (candidates, within) = (self.may_cover(&within), self.kept(within, out));
                self.cells_among(&within, &candidates)
            }
            Choices::Groups(_) | Choices::Kinds(_) => {
                let values = self.values(choices);
                let keep = |(is_offered, part): (Condition, Substitute)| {
                    let cells = match choices {
                        Choices::Kinds(_) => part.into_cells(),
                        _ => Cells::Cases(vec![(is_offered, part.into_cells())]),
                    };
                    let cells = self.kept(cells, out);
                    (Condition::Any(cells.clone()), Substitute::Cells(cells))
                };
                values.into_iter().map(keep).collect()
            }
        };
        // The rounds can share the bindings that they make.
        let (first, mut most) = (self.slots, self.slots);
        for (is_offered, value) in values {
            self.slots = first;
            self.substitutes.insert(slot, value);
            out.push_if(is_offered, self.steps(body));
            most = most.max(self.slots);
        }
        self.slots = most;
        self.substitutes.remove(&slot);
    }

    fn fill(&mut self, region: &rules::RegionExpr, write: &Write, out: &mut Out) {
        let cells = self.kept_for_tags(region, out);
        let source = self.source(write, NEVER, out);
        out.push(Action::Fill(cells.clone(), source));
        self.write_tags(&[(cells, write)], out);
    }

    fn shift(&mut self, region: &rules::RegionExpr, along: &DirectionsExpr, out: &mut Out) {
        let (cells, along) = (self.kept_for_tags(region, out), self.along(along));
        out.push(Action::Shift(cells.clone(), along.clone()));
        self.shift_tags(&cells, &along, out);
    }

    fn carry(
        &mut self,
        region: &rules::RegionExpr,
        how: &Movement<rules::RegionExpr>,
        out: &mut Out,
    ) {
        let cells = self.kept_for_tags(region, out);
        let mut how = Box::new(how.map(|of| self.kept_for_tags(of, out)));
        if let Movement::About(_, ends) = &mut *how {
            *ends = ends.each_ref().map(|end| self.along(end));
        }
        out.push(Action::Carry(Field::PIECES, cells.clone(), how.clone()));
        self.carry_tags(&cells, &how, out);
    }

    /// A member of a family is found by steps of its own, which do `otherwise` if there is none.
    fn source(&mut self, write: &Write, otherwise: Action, out: &mut Out) -> Source {
        match write {
            Write::Empty => Source::Symbol(Symbol::BLANK),
            Write::Piece(kind) => Source::Symbol(Symbol::of_piece(Some(*kind))),
            Write::Held(slot) => Source::Held(self.slot(*slot)),
            Write::Changed(_, piece) => self.source(piece, otherwise, out),
            Write::Member(key, members) => {
                let slot = self.new_slot();
                let bind = |kind| Action::Bind(slot, Value::Piece(Symbol::of_piece(Some(kind))));
                let blocks = members.iter().map(|&(key, kind)| (key, vec![out.step(bind(kind))]));
                self.select(key, blocks.collect(), otherwise, out);
                Source::Held(slot)
            }
        }
    }

    fn choose_match(&mut self, pattern: &rules::Pattern, out: &mut Out) {
        let mut lowered = self.pattern(pattern, out.origin);
        let written = self.written_cells(pattern, &mut lowered);
        out.push(Action::Match(lowered));
        pattern
            .terms
            .iter()
            .filter_map(|term| term.binds)
            .for_each(|of| self.remember_tags(of, out));
        self.write_tags(&written, out);
    }

    fn each(&mut self, pattern: &rules::Pattern, out: &mut Out) {
        if let [term] = &pattern.terms[..]
            && let (Some(region), Some(write @ (Write::Empty | Write::Piece(_)))) =
                (term.test.region(), &term.write)
            && pattern.guard.is_none()
            && (pattern.along.fixed != Directions::NONE
                || pattern.along.picked.iter().any(|of| self.picks.contains(&of.slot)))
        {
            return self.fill(region, write, out);
        }
        let mut lowered = self.pattern(pattern, out.origin);
        let written = self.written_cells(pattern, &mut lowered);
        self.each_with_tags(lowered, &written, out);
    }

    /// Only what a pattern tests.
    fn left_side(&mut self, pattern: &rules::Pattern) -> Pattern {
        let term = |term: &rules::Term| {
            let (cells, fit) = match &term.test {
                rules::Test::Anything => (self.nothing(), Fit::Outside),
                rules::Test::In(region) => (self.cells(region), Fit::Inside),
                rules::Test::NotIn(region) => (self.cells(region), Fit::Outside),
                rules::Test::Run(region) => (self.cells(region), Fit::Run),
            };
            Term { cells, fit, binds: term.binds.map(|slot| self.slot(slot)), writes: None }
        };
        let terms = pattern.terms.iter().map(term).collect();
        let (stencil, along) = (pattern.stencil.clone(), self.along(&pattern.along));
        Pattern { terms, stencil, along, proviso: None }
    }

    fn pattern(&mut self, pattern: &rules::Pattern, origin: &Origin) -> Pattern {
        let (mut lowered, mut lookups) = (self.left_side(pattern), Vec::new());
        let guard = pattern.guard.as_ref().map(|guard| self.condition(&guard.item));
        let has_members = pattern
            .terms
            .iter()
            .any(|of| matches!(of.write.as_ref().map(Write::piece), Some(Write::Member(..))));
        let is_match = has_members.then(|| self.new_slot());
        let set = |slot, value| Action::Bind(slot, Value::Number(Number::Constant(value)));
        let mut out = Out { steps: &mut lookups, origin };
        is_match.into_iter().for_each(|slot| out.push(set(slot, 1)));
        for (term, write) in lowered.terms.iter_mut().zip(pattern.terms.iter().map(|of| &of.write))
        {
            let otherwise = || is_match.map_or(NEVER, |slot| set(slot, 0));
            term.writes = write.as_ref().map(|write| self.source(write, otherwise(), &mut out));
        }
        lowered.proviso = match (is_match, guard) {
            (None, guard) => guard.map(|holds| Proviso { steps: Vec::new(), holds }),
            (Some(slot), None) => Some(Proviso { steps: lookups, holds: is(slot, 1) }),
            (Some(slot), Some(guard)) => {
                let step = |action| Step { action, origin: origin.clone() };
                let otherwise = (Condition::Constant(true), vec![step(set(slot, 0))]);
                let steps = vec![step(Action::If(vec![(guard, lookups), otherwise]))];
                Some(Proviso { steps, holds: is(slot, 1) })
            }
        }
        .map(Box::new);
        lowered
    }
}
