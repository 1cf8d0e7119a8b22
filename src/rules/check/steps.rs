//! Moves and their steps.

use super::scope::Symbol;
use super::{Checked, Checker, located};
use crate::grid::Directions;
use crate::rules::limits::MAX_CHOICES;
use crate::rules::syntax::{self, Expr, Formula, Operator, Spanned, Word};
use crate::rules::{
    Action, Block, Branch, Choices, DirectionsExpr, MoveRule, NumberExpr, RegionExpr, Slot, Step,
    Write,
};
use crate::source::Diagnostic;

impl<'a> Checker<'a> {
    pub(super) fn declare_move(&mut self, rule: &syntax::Move<'a>) -> Checked<()> {
        let name = rule.name;
        self.claim(&format!("a move `{}`", name.text), name.span, "choose another name")?;
        let steps: Vec<_> = rule.steps.iter().map(|s| self.step(s)).collect::<Checked<_>>()?;
        let is_choice = |step: &&Step| matches!(step.item, Action::Match(_) | Action::Pick(..));
        if steps.iter().filter(is_choice).count() > MAX_CHOICES {
            return Err(self
                .error(name.span, format!("a move may have at most {MAX_CHOICES} choices"))
                .with_help("split it into several moves"));
        }
        let chain = rule.chain.map(|binding| self.chained(binding, &steps)).transpose()?;
        rule.steps.iter().for_each(|step| self.forget_bindings(&step.item));
        let body = self.block(steps);
        let (name, origin) = (name.text.to_owned(), name.span.origin());
        self.rules.moves.push(MoveRule { name, origin, cost: rule.cost, chain, body });
        Ok(())
    }

    pub(super) fn after(&mut self, steps: &[syntax::Step<'a>]) -> Checked<Block> {
        let steps = self.forced_steps(steps)?;
        Ok(self.block(steps))
    }

    fn block(&mut self, steps: Vec<Step>) -> Block {
        Block { steps, slots: std::mem::take(&mut self.slots).len() }
    }

    /// A new binding, which may hold any of `directions`: none, for a binding of cells.
    pub(super) fn new_slot(&mut self, directions: Directions) -> Slot {
        self.slots.push(directions);
        Slot(self.slots.len() - 1)
    }

    fn forget_bindings(&mut self, action: &syntax::Action<'a>) {
        match action {
            syntax::Action::Match(pattern) => self.forget_pattern(pattern),
            syntax::Action::Pick(name, _) => self.scope.forget(*name),
            _ => {}
        }
    }

    fn forget_pattern(&mut self, pattern: &syntax::Pattern<'a>) {
        pattern.bindings().for_each(|(_, name)| self.scope.forget(name));
    }

    /// Steps among which no choice may stand.
    fn forced_steps(&mut self, steps: &[syntax::Step<'a>]) -> Checked<Vec<Step>> {
        let mut checked = Vec::with_capacity(steps.len());
        for step in steps {
            let (what, help) = match step.item {
                syntax::Action::Match(_) => ("a bare pattern", "`each` rewrites every match"),
                syntax::Action::Pick(..) => ("`pick`", "pick at the start of the move"),
                _ => {
                    checked.push(self.step(step)?);
                    continue;
                }
            };
            let cause =
                format!("{what} is a choice, and cannot stand in `if`, `repeat` or `after`");
            return Err(self.error(step.span, cause).with_help(help));
        }
        Ok(checked)
    }

    fn step(&mut self, step: &syntax::Step<'a>) -> Checked<Step> {
        let action = match &step.item {
            syntax::Action::Match(pattern) => Action::Match(self.pattern(pattern)?),
            syntax::Action::Each(pattern) => {
                let checked = self.pattern(pattern)?;
                self.forget_pattern(pattern);
                Action::Each(checked)
            }
            syntax::Action::Pick(name, choices) => self.pick(*name, choices)?,
            syntax::Action::Require(condition) => Action::Require(self.condition(condition)?),
            syntax::Action::Clear(region) => Action::Fill(self.region(region)?, Write::Empty),
            syntax::Action::Fill(region, piece) => {
                Action::Fill(self.region(region)?, self.written(*piece)?)
            }
            syntax::Action::Shift(region, along) => {
                Action::Shift(self.region(region)?, self.directions(along)?)
            }
            syntax::Action::Assign(target, operator, value) => {
                self.assign(*target, operator, value)?
            }
            syntax::Action::If(branches, otherwise) => Action::If {
                branches: branches.iter().map(|b| self.branch(b)).collect::<Checked<_>>()?,
                otherwise: self.forced_steps(otherwise)?,
            },
            syntax::Action::Repeat(times, body) => {
                Action::Repeat { times: *times, body: self.forced_steps(body)? }
            }
        };
        Ok(located(action, step.span))
    }

    fn branch(&mut self, branch: &syntax::Branch<'a>) -> Checked<Branch> {
        let condition = located(self.condition(&branch.condition)?, branch.header);
        Ok(Branch { condition, body: self.forced_steps(&branch.body)? })
    }

    fn pick(&mut self, name: Word<'a>, choices: &syntax::Choices<'a>) -> Checked<Action> {
        let choices = match choices {
            syntax::Choices::Groups(region) => Choices::Groups(self.region(region)?),
            syntax::Choices::Kinds(region) => Choices::Kinds(self.region(region)?),
            syntax::Choices::Directions(expr) => Choices::Directions(self.offered(expr)?),
        };
        let (possible, symbol): (_, fn(_) -> _) = match &choices {
            Choices::Directions(directions) => (self.possible(directions), Symbol::Direction),
            Choices::Groups(_) | Choices::Kinds(_) => (Directions::NONE, Symbol::Cells),
        };
        let slot = self.new_slot(possible);
        self.declare(name, symbol(slot))?;
        Ok(Action::Pick(slot, choices))
    }

    /// The directions of a `pick`, where anything else is likely a slip for `groups` or `kinds`.
    fn offered(&mut self, directions: &Expr<'a>) -> Checked<DirectionsExpr> {
        if let Formula::Call(name, _) = directions.item
            && self.usage(name).is_none()
        {
            return Err(self.no_such("kind of choice", name, &["groups", "kinds"]));
        }
        let value = self.value(directions, None)?;
        self.as_directions(value).map_err(|error| {
            error.with_help("pick from directions, `groups(R)` or `kinds(R)`; `[x:R]` picks a cell")
        })
    }

    /// Every direction that `directions` may hold in play.
    pub(super) fn possible(&self, directions: &DirectionsExpr) -> Directions {
        directions.picked.iter().fold(directions.fixed, |all, slot| all | self.slots[slot.0])
    }

    fn assign(
        &mut self,
        target: Word,
        operator: &Spanned<Option<Operator>>,
        value: &Expr<'a>,
    ) -> Checked<Action> {
        match self.scope.get(target) {
            Some(&Symbol::Mark(mark)) => {
                let update =
                    self.update(operator, Operator::on_regions, "a mark", "`|=`, `-=` or `^=`")?;
                let mut region = self.region(value)?;
                if let Some(op) = update {
                    region = RegionExpr::Combine(op, RegionExpr::Mark(mark).into(), region.into());
                }
                Ok(Action::SetMark(mark, region))
            }
            Some(&Symbol::Counter(counter)) => {
                let update =
                    self.update(operator, Operator::on_numbers, "a counter", "`+=` or `-=`")?;
                let mut number = self.number(value)?;
                if let Some(op) = update {
                    let old = NumberExpr::Counter(counter);
                    number = NumberExpr::Arithmetic(op, old.into(), number.into());
                }
                Ok(Action::SetCounter(counter, number))
            }
            _ => {
                let help = "only they can be assigned; `fill`, `clear` and patterns change pieces";
                Err(self.misused(target, "a mark or a counter", help))
            }
        }
    }

    /// What the operator of `+=` and its like does to `target`, which allows those in `allowed`.
    fn update<T>(
        &self,
        operator: &Spanned<Option<Operator>>,
        meaning: fn(Operator) -> Option<T>,
        target: &str,
        allowed: &str,
    ) -> Checked<Option<T>> {
        let refusal = || {
            let cause = format!("`{}` cannot be used on {target}", self.text(operator.span));
            self.error(operator.span, cause).with_help(format!("write `=`, {allowed}"))
        };
        operator.item.map(|operator| meaning(operator).ok_or_else(refusal)).transpose()
    }

    /// The binding that a chain follows, which one of `steps` must carry, once.
    fn chained(&self, binding: Word, steps: &[Step]) -> Checked<Slot> {
        let name = binding.text;
        let Some(&Symbol::Cells(slot)) = self.scope.latest(name) else {
            return Err(self
                .error(
                    binding.span,
                    format!("`chain` needs a binding of cells, and `{name}` is none"),
                )
                .with_help(format!(
                    "bind it in this move: `[{name}:R ...]` or `pick {name} in groups(R)`"
                )));
        };
        let mut carried = 0;
        for step in steps {
            step.walk(&mut |inner| carried += carries(inner, slot));
        }
        let is_direct =
            |step: &Step| !matches!(step.item, Action::Each(_)) && carries(step, slot) > 0;
        match carried {
            1 if steps.iter().any(is_direct) => Ok(slot),
            0 => Err(self.badly_carried(binding, "is never carried")),
            1 => Err(self.badly_carried(binding, "is carried inside `each`, `if` or `repeat`")),
            _ => Err(self.badly_carried(binding, "is carried more than once")),
        }
    }

    fn badly_carried(&self, binding: Word, how: &str) -> Diagnostic {
        let name = binding.text;
        self.error(binding.span, format!("`{name}`, which the chain follows, {how}")).with_help(
            format!(
                "the move itself must carry it once: as one right-hand term, or by `shift {name}`"
            ),
        )
    }
}

/// How many times this one step carries a binding to other cells.
fn carries(step: &Step, slot: Slot) -> usize {
    match &step.item {
        Action::Match(pattern) | Action::Each(pattern) => {
            pattern.terms.iter().filter(|term| term.write == Some(Write::Held(slot))).count()
        }
        Action::Shift(region, _) => usize::from(*region == RegionExpr::Binding(slot)),
        _ => 0,
    }
}
