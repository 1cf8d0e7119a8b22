//! Refusing a level for which the rules would grow too large when they are written out.

use crate::engine::Setting;
use crate::engine::reference::Scope;
use crate::error::Error;
use crate::rules::{Action, Choices, Condition, Origin, Part, RegionExpr, Step};
use crate::source::Diagnostic;

/// The most names and operators, each counted once for every 64 cells.
const MOST_SIZE: usize = 1 << 23;
/// Clauses are made of the cells that a constraint reads, however large the board is.
const MOST_WORDS_FOR_CLAUSES: usize = 3;
/// Level checks are only run, and only once, but under no time limit.
const MOST_CHECKED: usize = 1 << 28;
/// What each round adds to the body of a quantifier or a `for`, at most.
const AROUND_A_BODY: usize = 8;

pub(in crate::engine) fn check_size(setting: &Setting) -> Result<(), Error> {
    let (rules, mut tally) = (setting.rules(), Tally { setting, largest: (0, None) });
    let steps = rules.moves.iter().map(|rule| &rule.body).chain([&rules.after]);
    let mut added = total(steps.flat_map(|block| &block.steps).map(|step| tally.step(step, 1)));
    let mut words = setting.grid.area().div_ceil(64);
    added = added.saturating_add(match &rules.pencil {
        None => total(rules.observers().map(|part| tally.part(part, 1))),
        Some(pencil) => {
            words = words.min(MOST_WORDS_FOR_CLAUSES);
            total(pencil.constraints.iter().map(|line| tally.required(&line.item, true, 1)))
        }
    });
    let checks = rules.levels.checks.iter().map(|check| Part::Condition(&check.condition.item));
    let checked = total(checks.map(|part| tally.part(part, 1)));
    if added.saturating_mul(words) <= MOST_SIZE && checked <= MOST_CHECKED {
        return Ok(());
    }
    let culprit = tally.largest.1.map(|origin| rules.place(origin));
    let note = culprit
        .map_or("`formed` is".to_owned(), |place| format!("`{}` at {place} is", place.text()));
    Err(Error::Level(
        Diagnostic::error("this level is too large for its rules")
            .at(setting.level.place.clone())
            .with_note(format!("{note} written out for each of its values, which passes the limit"))
            .with_help(
                "use a smaller board, or say it with whole regions, as in `none(R - near(T))`",
            ),
    ))
}

fn total(sizes: impl Iterator<Item = usize>) -> usize {
    sizes.fold(0, usize::saturating_add)
}

/// Counts the nodes that are written out more than once.
struct Tally<'a> {
    setting: &'a Setting,
    /// The most copies of any body, and what makes them.
    largest: (usize, Option<&'a Origin>),
}

impl<'a> Tally<'a> {
    /// How many copies there are of what stands inside a binder of which there are `copies`.
    fn inside(&mut self, choices: &Choices, origin: &'a Origin, copies: usize) -> usize {
        let copies = copies.saturating_mul(match choices {
            Choices::Directions(among) if among.picked.is_empty() => among.fixed.iter().count(),
            Choices::Directions(_) => 8,
            Choices::Numbers(range) => (range.1 - range.0) as usize + 1,
            Choices::Cells(_) | Choices::Groups(_) => self.setting.grid.cells().len(),
            Choices::Kinds(_) => self.setting.vocabulary().pieces.len(),
            Choices::Placements(regions, _) => {
                // No grid has more turns and reflections.
                12 * match &regions[1] {
                    room @ RegionExpr::Start(_) if Part::Region(room).is_closed() => {
                        Scope::unbound(self.setting, &self.setting.start).region(room).len()
                    }
                    _ => self.setting.grid.cells().len(),
                }
            }
            Choices::Units(units) => self.setting.units(units).count(),
            Choices::Members(kinds) => kinds.iter().count(),
        });
        if copies > self.largest.0 {
            self.largest = (copies, Some(origin));
        }
        copies
    }

    fn step(&mut self, step: &'a Step, copies: usize) -> usize {
        let (copies, own) = match &step.item {
            Action::For(_, choices, _) => {
                (self.inside(choices, &step.origin, copies), AROUND_A_BODY)
            }
            _ => (copies, 1),
        };
        let parts = total(step.parts().into_iter().map(|part| self.part(part, copies)));
        let blocks = total(step.blocks().into_iter().flatten().map(|step| self.step(step, copies)));
        total([copies.saturating_sub(1).saturating_mul(own), parts, blocks].into_iter())
    }

    /// As `Lowering::require` goes through a rule.
    fn required(&mut self, condition: &'a Condition, wanted: bool, copies: usize) -> usize {
        match (condition, wanted) {
            (Condition::Not(inner), _) => self.required(inner, !wanted, copies),
            (Condition::And(a, b), true) | (Condition::Or(a, b), false) => {
                self.required(a, wanted, copies).saturating_add(self.required(b, wanted, copies))
            }
            (Condition::Some(each), false) => {
                let offers = Part::Condition(condition).parts();
                let copies = self.inside(&each.over, &each.origin, copies);
                let offers =
                    total(offers[..offers.len() - 1].iter().map(|&of| self.part(of, copies)));
                let body = self.required(&each.body, false, copies);
                total([copies.saturating_mul(AROUND_A_BODY), offers, body].into_iter())
            }
            (Condition::Distinct(of) | Condition::Runs(of, _), true) => {
                self.part(Part::Region(of), copies)
            }
            _ => self.part(Part::Condition(condition), copies),
        }
    }

    fn part(&mut self, part: Part<'a>, copies: usize) -> usize {
        let (copies, own) = match (part, part.quantifier()) {
            (_, Some((_, choices, origin))) => {
                (self.inside(choices, origin, copies), AROUND_A_BODY)
            }
            (Part::Condition(Condition::Formed), _) => {
                let parts = self.setting.shape.len() * self.setting.grid.cells().len();
                (copies.saturating_mul(parts), 4)
            }
            (Part::Condition(Condition::Distinct(_)), _) => {
                (copies.saturating_mul(self.setting.vocabulary().pieces.len()), 4)
            }
            (Part::Condition(Condition::Runs(..)), _) => {
                let (given, grid) = (&self.setting.level.annotations, &self.setting.grid);
                let numbers = given.clues().map(|(_, numbers)| numbers.len()).max().unwrap_or(0);
                let zones = given.zones.iter().map(|zone| zone.cells.len());
                let cells = zones.fold(grid.width().max(grid.height()), usize::max);
                (copies.saturating_mul(cells * (2 * numbers + 3)), 4)
            }
            _ => (copies, 1),
        };
        let parts = total(part.parts().into_iter().map(|inner| self.part(inner, copies)));
        copies.saturating_sub(1).saturating_mul(own).saturating_add(parts)
    }
}
