//! A `rule` line as constraints: one for each thing that it asks of each part of the board.

use super::Lowering;
use super::expressions::{and, not};
use super::quantifiers::Substitute;
use crate::engine::core::{Cells, Constraint, Knowledge, Overview, Requirement, Subject};
use crate::rules::{self, Choices, Quantified};
use crate::search::{Stop, Watch};

struct Out<'a> {
    constraints: &'a mut Vec<Constraint>,
    known: Overview<'a>,
    watch: &'a Watch,
    rule: usize,
    subject: Subject,
}

impl Out<'_> {
    fn push(&mut self, requirement: Requirement) {
        self.constraints.push(Constraint {
            rule: self.rule,
            subject: self.subject.clone(),
            requirement,
        });
    }
}

impl<'a> Lowering<'a> {
    /// Those of the `rule` lines, leaving out the parts that `known` shows no quantifier to offer.
    pub fn constraints(
        mut self,
        known: Overview<'a>,
        watch: &Watch,
    ) -> Result<Vec<Constraint>, Stop> {
        self.known = Some(known);
        let (lines, mut constraints) = (self.setting.rules().pencil.iter(), Vec::new());
        for (rule, line) in lines.flat_map(|pencil| &pencil.constraints).enumerate() {
            let out = &mut Out {
                constraints: &mut constraints,
                known,
                watch,
                rule,
                subject: Subject::Board,
            };
            self.require(&line.item, true, out)?;
        }
        Ok(constraints)
    }

    fn require(
        &mut self,
        condition: &rules::Condition,
        wanted: bool,
        out: &mut Out,
    ) -> Result<(), Stop> {
        match (condition, wanted) {
            (rules::Condition::Not(inner), _) => self.require(inner, !wanted, out)?,
            (rules::Condition::And(a, b), true) | (rules::Condition::Or(a, b), false) => {
                self.require(a, wanted, out)?;
                self.require(b, wanted, out)?;
            }
            (rules::Condition::Some(each), false) => self.require_none(each, out)?,
            (rules::Condition::Distinct(of), true) => {
                out.push(Requirement::Distinct(self.cells(of)))
            }
            (rules::Condition::Runs(of, slot), true) => {
                out.push(Requirement::Runs(self.cells(of), self.unit(*slot)))
            }
            (_, true) => out.push(Requirement::Holds(self.condition(condition))),
            (_, false) => out.push(Requirement::Holds(not(self.condition(condition)))),
        }
        Ok(())
    }

    fn require_none(
        &mut self,
        each: &Quantified<rules::Condition>,
        out: &mut Out,
    ) -> Result<(), Stop> {
        let (around, outer) = (out.subject.clone(), self.substitutes.remove(&each.slot));
        let mut values = self.values(&each.over);
        // To say which cell of a group is its first would take a flood of the whole board.
        let has_repeats = matches!(each.over, Choices::Groups(_))
            && values.iter().any(|(is_offered, _)| out.known.condition(is_offered).is_none());
        if has_repeats {
            values = self.values_with_repeats(&each.over);
        }
        for (is_offered, value) in values {
            out.watch.check(0)?;
            out.subject = match (&around, &value) {
                (Subject::Board, Substitute::Unit(unit)) => Subject::Unit(unit.clone()),
                (Subject::Board, Substitute::Cells(Cells::Fixed(cells))) => {
                    Subject::Cells(cells.clone())
                }
                _ => around.clone(),
            };
            self.substitutes.insert(each.slot, value);
            match out.known.condition(&is_offered) {
                Some(false) => {}
                Some(true) if !has_repeats => self.require(&each.body, false, out)?,
                _ => out.push(Requirement::Holds(not(and(is_offered, self.condition(&each.body))))),
            }
        }
        self.substitutes.remove(&each.slot);
        self.substitutes.extend(outer.map(|outer| (each.slot, outer)));
        out.subject = around;
        Ok(())
    }
}
