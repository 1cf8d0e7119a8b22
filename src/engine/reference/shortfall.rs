//! By how much a condition fails, and where.

use smallvec::SmallVec;

use super::{Binding, Scope};
use crate::grid::{CellId, Region};
use crate::rules::{Comparison, Condition, MarkId, NumberExpr, RegionExpr, SetOp};

/// Of larger regions, only so many cells count towards a distance.
const MOST_CELLS_MEASURED: usize = 64;

/// How far a state is from meeting a condition. Less is nearer, and the default meets it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Gap {
    /// The cells that are wrong, and what counts and counters are out by.
    pub count: u64,
    /// The rows and columns between what is astray and where it is wanted.
    distance: u64,
}

/// Cells at which a condition fails: for a mark that they have, or else for what stands there.
pub(crate) type Blemish = (Option<MarkId>, Region);

#[derive(Clone, Debug, Default)]
pub(crate) struct Shortfall {
    pub gap: Gap,
    pub blemishes: SmallVec<[Blemish; 2]>,
}

impl Shortfall {
    fn of(count: u64) -> Self {
        Self { gap: Gap { count, distance: 0 }, ..Self::default() }
    }

    pub fn and(mut self, other: Self) -> Self {
        self.gap.count = self.gap.count.saturating_add(other.gap.count);
        self.gap.distance = self.gap.distance.saturating_add(other.gap.distance);
        self.blemishes.extend(other.blemishes);
        self
    }

    fn or(self, other: Self) -> Self {
        if other.gap < self.gap { other } else { self }
    }
}

impl Scope<'_> {
    /// What keeps a condition from holding. A part that meets a fault counts as failing.
    pub fn shortfall(&self, condition: &Condition) -> Shortfall {
        self.lack(condition, true)
    }

    fn lack(&self, condition: &Condition, wanted: bool) -> Shortfall {
        match (condition, wanted) {
            (Condition::Not(inner), _) => self.lack(inner, !wanted),
            (Condition::And(a, b), true) | (Condition::Or(a, b), false) => {
                self.lack(a, wanted).and(self.lack(b, wanted))
            }
            (Condition::And(a, b), false) | (Condition::Or(a, b), true) => {
                self.lack(a, wanted).or(self.lack(b, wanted))
            }
            (Condition::Any(cells), false) => self.excess(cells),
            _ if self.condition(condition).is_ok_and(|holds| holds == wanted) => {
                Shortfall::default()
            }
            (Condition::Any(cells), true) => self.approach(cells, 1),
            (Condition::Compare(comparison, a, b), _) => {
                self.difference(*comparison, [a, b], wanted)
            }
            (Condition::Some(each), true) => {
                let lack = |value| self.with(each, &value, |scope, body| scope.lack(body, true));
                let lacks = self.values(&each.over, None).into_iter().map(lack);
                lacks.reduce(Shortfall::or).unwrap_or(Shortfall::of(1))
            }
            (Condition::Some(each), false) => {
                let lack = |value| {
                    let mut own = self.with(each, &value, |scope, body| scope.lack(body, false));
                    if let (Binding::Cells { cells, .. }, 1.., []) =
                        (value, own.gap.count, &own.blemishes[..])
                    {
                        own.blemishes.push((None, cells));
                    }
                    own
                };
                let lacks = self.values(&each.over, None).into_iter().map(lack);
                lacks.fold(Shortfall::default(), Shortfall::and)
            }
            (Condition::Formed, true) => {
                let cells = self.setting.grid.cells().iter();
                Shortfall::of(
                    cells.map(|first| self.missing_parts(first).count()).min().unwrap_or(1) as u64,
                )
            }
            _ => Shortfall::of(1),
        }
    }

    /// For a region that is to be empty.
    fn excess(&self, region: &RegionExpr) -> Shortfall {
        let (astray, vacant) = match region {
            RegionExpr::Combine(SetOp::Difference, a, b) => {
                let (own, places) = (self.region(a), self.region(b));
                (own.clone() - &places, Some((b, places - &own)))
            }
            RegionExpr::Combine(SetOp::Toggle, a, b) => {
                let (own, places) = (self.region(a), self.region(b));
                let (astray, vacant) = (own.clone() - &places, places - &own);
                let (count, distance) =
                    ((astray.len() + vacant.len()) as u64, self.distances(&astray, &vacant).sum());
                let blemishes = [(mark_of(a), astray), (mark_of(b), vacant)].into_iter();
                let blemishes = blemishes.filter(|(_, cells)| !cells.is_empty()).collect();
                return Shortfall { gap: Gap { count, distance }, blemishes };
            }
            _ => (self.region(region), None),
        };
        let mut shortfall = Shortfall::of(astray.len() as u64);
        if let Some((places, vacant)) = vacant.filter(|_| !astray.is_empty()) {
            shortfall.gap.distance = self.distances(&astray, &vacant).sum();
            // With places to spare, no one of them has to be taken.
            let is_wanted = is_thing(places) && (1..=astray.len()).contains(&vacant.len());
            shortfall.blemishes.extend(is_wanted.then(|| (mark_of(places), vacant)));
        }
        if !astray.is_empty() {
            shortfall.blemishes.insert(0, (mark_of(region), astray));
        }
        shortfall
    }

    /// For a region that is `count` cells too small.
    fn approach(&self, region: &RegionExpr, count: u64) -> Shortfall {
        let mut shortfall = Shortfall::of(count);
        if let RegionExpr::Combine(SetOp::Intersection, a, b) = region {
            let (own, places) = (self.region(a), self.region(b));
            let apart = [own.clone() - &places, places - &own];
            shortfall.gap.distance = self.distances(&apart[0], &apart[1]).min().unwrap_or(0);
            let things = [a, b]
                .into_iter()
                .zip(apart)
                .filter(|(side, cells)| is_thing(side) && !cells.is_empty());
            shortfall.blemishes.extend(things.map(|(side, cells)| (mark_of(side), cells)));
        }
        shortfall
    }

    /// For a comparison that fails.
    fn difference(
        &self,
        comparison: Comparison,
        sides: [&NumberExpr; 2],
        wanted: bool,
    ) -> Shortfall {
        let [Ok(a), Ok(b)] = sides.map(|side| self.number(side)) else { return Shortfall::of(1) };
        let count = a.abs_diff(b).saturating_add((comparison.holds(0, 0) != wanted).into());
        let (less, more) = if a < b { (sides[0], sides[1]) } else { (sides[1], sides[0]) };
        match (less, more) {
            _ if a == b => Shortfall::of(count),
            (NumberExpr::Literal(0), NumberExpr::Count(cells)) => self.excess(cells),
            (NumberExpr::Count(cells), _) => self.approach(cells, count),
            _ => Shortfall::of(count),
        }
    }

    /// For each cell of `from`, the rows and columns to the nearest of `to`.
    fn distances(&self, from: &Region, to: &Region) -> impl Iterator<Item = u64> {
        let cell = |at: CellId| self.setting.grid.cell(at);
        from.iter().take(MOST_CELLS_MEASURED).map(cell).filter_map(move |a| {
            let others = to.iter().take(MOST_CELLS_MEASURED).map(cell);
            others.map(|b| a.distance(b) as u64).min()
        })
    }
}

/// Whether a region is some pieces or a mark, which have names.
fn is_thing(region: &RegionExpr) -> bool {
    matches!(region, RegionExpr::Kinds(_) | RegionExpr::Mark(_))
}

/// The mark whose cells a region is, or is some of.
fn mark_of(region: &RegionExpr) -> Option<MarkId> {
    match region {
        RegionExpr::Mark(mark) => Some(*mark),
        RegionExpr::Combine(SetOp::Intersection | SetOp::Difference, first, _) => mark_of(first),
        _ => None,
    }
}
