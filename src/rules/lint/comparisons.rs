//! Comparisons whose outcome is the same in every state.

use super::bounds::Stock;
use crate::rules::{
    Action, Choices, Condition, Definition, Interval, NumberExpr, Origin, Pattern, RegionExpr,
    SetOp, Slot, Step,
};
use crate::source::Diagnostic;

const SAME_CELL: &str = "a binding is a place, not a piece; for two pieces of one kind, write \
    `value(x) == value(y)`, or `pick k in kinds(R)` and then `[k k]`";
const OUT_OF_REACH: &str = "a cell holds one piece or none, a binding has a cell, and a counter \
    stays in its range";

pub(super) fn foregone(rules: &Definition) -> Vec<Diagnostic> {
    let mut lint = Lint { rules, stock: Stock::declared(&rules.vocabulary), warnings: Vec::new() };
    let checks = rules.levels.checks.iter().map(|check| &check.condition);
    let (goals, moves) = match &rules.pencil {
        Some(pencil) => (&pencil.constraints, &[][..]),
        None => (&rules.goal_parts, &rules.moves[..]),
    };
    for condition in goals.iter().chain(&rules.losses).chain(checks) {
        lint.condition(&condition.item, &condition.origin, &[]);
    }
    for block in moves.iter().map(|rule| &rule.body).chain([&rules.after]) {
        let mut bindings = Vec::new();
        for (at, step) in block.steps.iter().enumerate() {
            step.walk(&mut |inner| lint.step(inner, &bindings));
            note_bindings(step, at, &mut bindings);
        }
    }
    lint.warnings
}

/// What is known of a binding of cells. None is ever empty.
struct Binding<'r> {
    slot: Slot,
    /// The index of its step, if that is a pattern. The terms of one pattern cover different cells.
    pattern: Option<usize>,
    /// A region that it lies in, for as long as nothing has been written.
    within: Option<&'r RegionExpr>,
}

fn of_pattern(pattern: &Pattern, at: usize) -> impl Iterator<Item = Binding<'_>> {
    pattern.terms.iter().filter_map(move |term| {
        Some(Binding { slot: term.binds?, pattern: Some(at), within: term.test.region() })
    })
}

fn note_bindings<'r>(step: &'r Step, at: usize, bindings: &mut Vec<Binding<'r>>) {
    let writes = match &step.item {
        Action::Match(pattern) => {
            bindings.extend(of_pattern(pattern, at));
            pattern.terms.iter().any(|term| term.write.is_some())
        }
        Action::Pick(slot, Choices::Groups(region) | Choices::Kinds(region)) => {
            bindings.push(Binding { slot: *slot, pattern: None, within: Some(region) });
            false
        }
        Action::Pick(..) | Action::Require(_) | Action::Let(..) => false,
        _ => true,
    };
    if writes {
        bindings.iter_mut().for_each(|binding| binding.within = None);
    }
}

struct Lint<'r> {
    rules: &'r Definition,
    stock: Stock<'r>,
    warnings: Vec<Diagnostic>,
}

impl Lint<'_> {
    fn step(&mut self, step: &Step, bindings: &[Binding]) {
        match &step.item {
            Action::Require(condition) => self.condition(condition, &step.origin, bindings),
            Action::If { branches, .. } => {
                for condition in branches.iter().map(|branch| &branch.condition) {
                    self.condition(&condition.item, &condition.origin, bindings);
                }
            }
            Action::Match(pattern) | Action::Each(pattern) if let Some(guard) = &pattern.guard => {
                let own: Vec<_> = of_pattern(pattern, 0).collect();
                self.condition(&guard.item, &guard.origin, &own);
            }
            _ => {}
        }
    }

    fn condition(&mut self, condition: &Condition, origin: &Origin, bindings: &[Binding]) {
        if let Some((outcome, help)) = self.first_foregone(condition, true, bindings) {
            let warning = Diagnostic::warning(format!("a comparison here is {outcome} true"));
            self.warnings.push(warning.at(self.rules.place(origin)).with_help(help));
        }
    }

    /// `never` or `always`, and the help. `wanted` is false under an odd number of `not`s.
    fn first_foregone(
        &self,
        condition: &Condition,
        wanted: bool,
        bindings: &[Binding],
    ) -> Option<(&'static str, &'static str)> {
        let bound = |region: &RegionExpr| {
            bindings.iter().find(|binding| *region == RegionExpr::Binding(binding.slot))
        };
        let is_possible = match condition {
            Condition::Not(inner) => return self.first_foregone(inner, !wanted, bindings),
            Condition::And(a, b) | Condition::Or(a, b) => {
                return [a, b].iter().find_map(|side| self.first_foregone(side, true, bindings));
            }
            Condition::Any(RegionExpr::Combine(
                op @ (SetOp::Toggle | SetOp::Intersection),
                a,
                b,
            )) => {
                let patterns = [a, b].map(|side| bound(side).and_then(|binding| binding.pattern));
                // Where two regions are apart and one has a cell, `^` has a cell and `&` has none.
                let holds_if_apart = (*op == SetOp::Toggle) == wanted;
                if a != b && patterns[0].is_some() && patterns[0] == patterns[1] {
                    return Some((if holds_if_apart { "always" } else { "never" }, SAME_CELL));
                }
                let within = [a, b].map(|side| bound(side).and_then(|binding| binding.within));
                let contents = |of: Option<_>, side| self.stock.contents(of.unwrap_or(side));
                let are_apart = (contents(within[0], a) & contents(within[1], b)).is_nothing();
                let has_binding = bound(a).or(bound(b)).is_some();
                self.stock.can_be(condition, wanted)
                    && (holds_if_apart || !are_apart || !has_binding)
            }
            Condition::Any(region) if bound(region).is_some() => wanted,
            // A `let` that compares its parameter is meant to come out one way at each use.
            Condition::Compare(_, NumberExpr::Literal(_), NumberExpr::Literal(_)) => true,
            Condition::Compare(comparison, a, b) => {
                let interval = |number: &NumberExpr| match number {
                    NumberExpr::Count(region) if let Some(binding) = bound(region) => {
                        Interval(1, if binding.pattern.is_some() { 1 } else { i64::MAX })
                    }
                    _ => self.stock.interval(number),
                };
                interval(a).can_compare(*comparison, interval(b), wanted)
            }
            Condition::Constant(_) | Condition::Same(..) | Condition::Held(..) => true,
            Condition::Some(_)
            | Condition::Formed
            | Condition::Distinct(_)
            | Condition::Runs(..) => true,
            Condition::Any(_) => self.stock.can_be(condition, wanted),
        };
        (!is_possible).then_some(("never", OUT_OF_REACH))
    }
}
