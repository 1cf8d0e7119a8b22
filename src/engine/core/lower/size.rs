//! Refusing a level for which the rules would grow too large when they are written out.

use crate::engine::Setting;
use crate::engine::core::{Symbol, Symbols};
use crate::engine::reference::Scope;
use crate::error::Error;
use crate::hash::Map;
use crate::rules::{Action, Choices, Condition, DirectionsExpr, Origin, Part, Picked};
use crate::rules::{RegionExpr, SetOp, Slot, Step};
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
    let rules = setting.rules();
    let mut tally = Tally { setting, domains: None, widths: Map::default(), largest: (0, None) };
    let checks = rules.levels.checks.iter().map(|check| Part::Condition(&check.condition.item));
    let checked = total(checks.map(|part| tally.part(part, 1)));
    let steps = rules.moves.iter().map(|rule| &rule.body).chain([&rules.after]);
    let stepped = total(steps.flat_map(|block| &block.steps).map(|step| tally.step(step, 1)));
    let most_words = if rules.pencil.is_some() { MOST_WORDS_FOR_CLAUSES } else { usize::MAX };
    let words = setting.grid.area().div_ceil(64).min(most_words);
    let fits = |size: usize| size.saturating_mul(words) <= MOST_SIZE && checked <= MOST_CHECKED;
    let observed = match &rules.pencil {
        None => total(rules.observers().map(|part| tally.part(part, 1))),
        Some(pencil) => {
            // The domains are found by running the `choose` lines.
            tally.domains = fits(stepped).then(|| setting.domains());
            total(pencil.constraints.iter().map(|line| tally.required(&line.item, true, 1)))
        }
    };
    if fits(stepped.saturating_add(observed)) {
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

/// Whether it has no binding and no quantifier, so that it can be read before anything is known to fit.
fn is_quick_to_read(region: &RegionExpr) -> bool {
    let mut is_quick = Part::Region(region).is_closed();
    Part::Region(region).walk(&mut |part| is_quick &= part.quantifier().is_none());
    is_quick
}

/// Counts the nodes that are written out more than once.
struct Tally<'a> {
    setting: &'a Setting,
    /// What a finished board may hold, while the rules of a pencil puzzle are counted.
    domains: Option<Vec<Symbols>>,
    /// The most cells, or directions, that the bindings around stand for.
    widths: Map<Slot, usize>,
    /// The most copies of any body, and what makes them.
    largest: (usize, Option<&'a Origin>),
}

impl<'a> Tally<'a> {
    /// How many values a binder may offer, and how many cells or directions each may have.
    fn offers(&mut self, choices: &Choices) -> (usize, usize) {
        let all = self.setting.grid.cells().len();
        match choices {
            Choices::Directions(among) => (self.directions(among), 1),
            Choices::Numbers(range) => ((range.1 - range.0) as usize + 1, 0),
            Choices::Cells(of) => (self.cells(of), 1),
            Choices::Groups(of) => (self.cells(of), all),
            Choices::Kinds(_) => (self.setting.vocabulary().pieces.len(), all),
            // No grid has more turns and reflections.
            Choices::Placements(regions, _) => match &regions[1] {
                room @ RegionExpr::Start(_) => (12 * self.cells(room), all),
                _ => (12 * all, all),
            },
            Choices::Units(units) => {
                let sizes = self.setting.units(units).map(|unit| unit.cells.len());
                sizes.fold((0, 0), |(count, largest), size| (count + 1, size.max(largest)))
            }
            Choices::Members(kinds) => (kinds.iter().count(), 0),
        }
    }

    fn directions(&self, along: &DirectionsExpr) -> usize {
        const ALL: usize = 8;
        let picked = |of: &Picked| self.widths.get(&of.slot).copied().unwrap_or(ALL);
        ALL.min(along.fixed.iter().count() + along.picked.iter().map(picked).sum::<usize>())
    }

    /// No fewer than `Lowering::may_cover` gives, whatever the bindings around stand for.
    fn cells(&mut self, region: &RegionExpr) -> usize {
        let Setting { grid, start, .. } = self.setting;
        let (all, longest) = (grid.cells().len(), grid.width().max(grid.height()));
        let most = match (region, &self.domains) {
            (RegionExpr::Kinds(kinds), Some(domains)) => {
                let symbols: Symbols = kinds.iter().map(Some).map(Symbol::of_piece).collect();
                domains.iter().filter(|domain| domain.meets(symbols)).count()
            }
            (RegionExpr::Mark(mark), Some(_)) => start.marks[mark.0].len(),
            (RegionExpr::Start(_), _) if is_quick_to_read(region) => {
                Scope::unbound(self.setting, start).region(region).len()
            }
            (RegionExpr::Binding(slot), _) => self.widths.get(slot).copied().unwrap_or(all),
            (RegionExpr::Combine(SetOp::Intersection, a, b), _) => self.cells(a).min(self.cells(b)),
            (RegionExpr::Combine(SetOp::Difference, of, _) | RegionExpr::First(of), _) => {
                self.cells(of)
            }
            (RegionExpr::Combine(_, a, b), _) => self.cells(a) + self.cells(b),
            (RegionExpr::Near(of, along), _) => self.cells(of) * self.directions(along),
            (RegionExpr::Ray { from, along, .. } | RegionExpr::Far(from, along, _), _)
                if !grid.wraps() =>
            {
                self.cells(from) * (1 + self.directions(along) * (longest - 1))
            }
            (RegionExpr::Cases(cases), _) => total(cases.iter().map(|case| self.cells(&case.1))),
            (RegionExpr::Union(each), _) => self.bound((each.slot, &each.over), |own, values| {
                own.cells(&each.body).saturating_mul(values)
            }),
            _ => all,
        };
        most.min(all)
    }

    /// Counts something within the reach of a binding, given how many values that has.
    fn bound(
        &mut self,
        (slot, choices): (Slot, &Choices),
        count: impl FnOnce(&mut Self, usize) -> usize,
    ) -> usize {
        let (values, width) = self.offers(choices);
        let outer = self.widths.insert(slot, width);
        let counted = count(self, values);
        self.widths.remove(&slot);
        self.widths.extend(outer.map(|outer| (slot, outer)));
        counted
    }

    /// The size of a binder of which there are `copies`, given that of so many copies of what is inside it.
    fn binder(
        &mut self,
        (slot, choices, origin): (Slot, &Choices, &'a Origin),
        copies: usize,
        inside: impl FnOnce(&mut Self, usize) -> usize,
    ) -> usize {
        self.bound((slot, choices), |own, values| {
            // What the values are drawn from is written out even if there is none.
            let copies = copies.saturating_mul(values.max(1));
            if copies > own.largest.0 {
                own.largest = (copies, Some(origin));
            }
            let around = copies.saturating_sub(1).saturating_mul(AROUND_A_BODY);
            around.saturating_add(inside(own, copies))
        })
    }

    fn parts(&mut self, parts: &[Part<'a>], copies: usize) -> usize {
        total(parts.iter().map(|&part| self.part(part, copies)))
    }

    fn step(&mut self, step: &'a Step, copies: usize) -> usize {
        let inside = |own: &mut Self, copies| {
            let blocks = step.blocks().into_iter().flatten();
            let steps = total(blocks.map(|step| own.step(step, copies)));
            steps.saturating_add(own.parts(&step.parts(), copies))
        };
        match &step.item {
            Action::For(slot, choices, _) => {
                self.binder((*slot, choices, &step.origin), copies, inside)
            }
            _ => copies.saturating_sub(1).saturating_add(inside(self, copies)),
        }
    }

    /// As `Lowering::require` goes through a rule.
    fn required(&mut self, condition: &'a Condition, wanted: bool, copies: usize) -> usize {
        match (condition, wanted) {
            (Condition::Not(inner), _) => self.required(inner, !wanted, copies),
            (Condition::And(a, b), true) | (Condition::Or(a, b), false) => {
                self.required(a, wanted, copies).saturating_add(self.required(b, wanted, copies))
            }
            (Condition::Some(each), false) => {
                let parts = Part::Condition(condition).parts();
                self.binder((each.slot, &each.over, &each.origin), copies, |own, copies| {
                    let offers = own.parts(&parts[..parts.len() - 1], copies);
                    offers.saturating_add(own.required(&each.body, false, copies))
                })
            }
            (Condition::Distinct(of) | Condition::Runs(of, _), true) => {
                self.part(Part::Region(of), copies)
            }
            _ => self.part(Part::Condition(condition), copies),
        }
    }

    fn part(&mut self, part: Part<'a>, copies: usize) -> usize {
        if let Some(binder) = part.quantifier() {
            return self.binder(binder, copies, |own, copies| own.parts(&part.parts(), copies));
        }
        let (copies, own) = match part {
            Part::Condition(Condition::Formed) => {
                let parts = self.setting.shape.len() * self.setting.grid.cells().len();
                (copies.saturating_mul(parts), 4)
            }
            Part::Condition(Condition::Distinct(_)) => {
                (copies.saturating_mul(self.setting.vocabulary().pieces.len()), 4)
            }
            Part::Condition(Condition::Runs(..)) => {
                let (given, grid) = (&self.setting.level.annotations, &self.setting.grid);
                let numbers = given.clues().map(|(_, numbers)| numbers.len()).max().unwrap_or(0);
                let zones = given.zones.iter().map(|zone| zone.cells.len());
                let cells = zones.fold(grid.width().max(grid.height()), usize::max);
                (copies.saturating_mul(cells * (2 * numbers + 3)), 4)
            }
            _ => (copies, 1),
        };
        let parts = self.parts(&part.parts(), copies);
        copies.saturating_sub(1).saturating_mul(own).saturating_add(parts)
    }
}
