//! Which moves are plain enough to ground.

use crate::engine::scenery::Scenery;
use crate::rules::{
    Action, Choices, Condition, CounterId, MoveRule, NumberExpr, RegionExpr, SetOp, Vocabulary,
};

/// Whether a move reads the board only through one pattern or one picked body, before it has
/// changed anything on it.
pub(super) fn is_plain(rule: &MoveRule, vocabulary: &Vocabulary, scenery: &Scenery) -> bool {
    let (mut has_read, mut has_marked, mut unmoved_group) = (false, false, None);
    rule.body.steps.iter().all(|step| match &step.item {
        Action::Pick(_, Choices::Directions(_)) => true,
        Action::Pick(slot, Choices::Groups(RegionExpr::Kinds(kinds))) => {
            unmoved_group = Some(*slot);
            !std::mem::replace(&mut has_read, true)
                && kinds.iter().all(|kind| vocabulary.is_body(kind))
        }
        Action::Match(_) => !std::mem::replace(&mut has_read, true) && !has_marked,
        Action::Shift(RegionExpr::Binding(slot), _) => unmoved_group.take() == Some(*slot),
        Action::SetMark(mark, RegionExpr::Combine(operator, old, region)) => {
            has_marked = true;
            **old == RegionExpr::Mark(*mark)
                && *operator != SetOp::Intersection
                && scenery.is_constant(region)
        }
        Action::Require(_) | Action::SetCounter(..) => {
            let mut is_constant = true;
            step.regions(&mut |region| is_constant &= scenery.is_constant(region));
            is_constant
        }
        _ => false,
    })
}

/// The counters that a plain move reads or sets.
pub(super) fn counters_used(rule: &MoveRule) -> Vec<CounterId> {
    let mut used = Vec::new();
    for step in &rule.body.steps {
        match &step.item {
            Action::Require(condition) => in_condition(condition, &mut used),
            Action::SetCounter(counter, number) => {
                used.push(*counter);
                in_number(number, &mut used);
            }
            _ => {}
        }
    }
    used.sort_unstable();
    used.dedup();
    used
}

fn in_condition(condition: &Condition, used: &mut Vec<CounterId>) {
    match condition {
        Condition::Any(_) => {}
        Condition::Compare(_, a, b) => [a, b].into_iter().for_each(|side| in_number(side, used)),
        Condition::Not(inner) => in_condition(inner, used),
        Condition::And(a, b) | Condition::Or(a, b) => {
            [a, b].into_iter().for_each(|part| in_condition(part, used));
        }
    }
}

fn in_number(number: &NumberExpr, used: &mut Vec<CounterId>) {
    match number {
        NumberExpr::Counter(counter) => used.push(*counter),
        NumberExpr::Arithmetic(_, a, b) => {
            [a, b].into_iter().for_each(|part| in_number(part, used))
        }
        _ => {}
    }
}
