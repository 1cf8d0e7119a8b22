//! The `pdb` heuristic: additive pattern databases of unlike pieces, and dead pairs of like ones.

use std::sync::{Arc, OnceLock};

use super::abstraction::{self, DEAD, MOST_FOLLOWED, Selection};
use crate::engine::tables::{Atom, Model, Operator, Precision, Value};
use crate::facts::{Goal, Species, Tokens, is_reversible};
use crate::grid::Grid;
use crate::hash::Set;
use crate::search::Cost;

/// Abstractions to build together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Plan {
    /// Disjoint sets of unlike pieces.
    pub(crate) parts: Vec<Selection>,
    /// Two like pieces each.
    pub(crate) pairs: Vec<Selection>,
    /// One like piece each, bound for one of the places that the goal allows it.
    pub(crate) singles: Vec<Selection>,
    /// Whether the singles have a place for every piece, and so say all that `distance` does.
    pub(crate) has_place_for_all: bool,
    pub(crate) places: usize,
    pub(crate) unit: Cost,
    /// The most pieces of the parts that one operator names.
    together: u32,
}

/// Larger tables are never planned.
const MOST_ENTRIES: usize = 1 << 28;

impl Plan {
    /// Ever larger plans for a level; none if its moves or pieces do not suit.
    pub fn series(model: &Model, goal: &Goal, tokens: &Tokens, grid: &Grid) -> Vec<Self> {
        if model.has_chains() || model.atoms.iter().any(|(_, value)| value.body().is_some()) {
            return Vec::new();
        }
        let anchor = anchor(model);
        let is_wanted = |species: &&Species| {
            let first = species.sites[0];
            model.cell(first).is_some()
                && Some(model.value(first)) != anchor
                && goal.wants(model, &species.sites)
        };
        let wanted = tokens.species.iter().filter(is_wanted);
        let (lone, like): (Vec<&Species>, Vec<&Species>) =
            wanted.partition(|of| of.count == 1 && goal.keeps_all(model, of));
        let places = abstraction::places(model);
        let fits = |selection: &Selection| {
            selection.entries(places).is_some_and(|entries| entries <= MOST_ENTRIES)
        };
        let pair = |species: &&Species| Selection {
            anchor,
            pieces: vec![model.value(species.sites[0]); 2],
            home: None,
        };
        let has_bad_sites =
            |species: &Species| species.sites.iter().any(|&site| !goal.allows(site));
        let pairs: Vec<_> = like
            .iter()
            .filter(|of| of.count > 1 && goal.keeps_all(model, of) && has_bad_sites(of))
            .filter(|_| !is_reversible(model))
            .map(pair)
            .filter(fits)
            .collect();
        let unit = model
            .operators
            .iter()
            .map(|operator| operator.cost)
            .filter(|&cost| cost > 0)
            .min()
            .unwrap_or(1);
        let homes: Vec<Atom> = lone
            .iter()
            .filter_map(|of| of.sites.iter().copied().find(|&site| goal.allows(site)))
            .collect();
        let hub =
            model.all_atoms().find(|&atom| Some(model.value(atom)) == anchor && goal.allows(atom));
        let singles = match (&like[..], anchor) {
            ([species], Some(_)) => singles(model, goal, species, anchor),
            _ => Vec::new(),
        };
        let has_place_for_all =
            matches!(like[..], [only] if !only.may_vanish && only.count <= singles.len());
        let together = most_named(model, &homes);
        let sizes = 2..=homes.len().clamp(2, MOST_FOLLOWED - 1);
        let plan = |size| {
            let select = |homes: Vec<Atom>| Selection {
                anchor,
                pieces: homes.iter().map(|&home| model.value(home)).collect(),
                home: None,
            };
            let parts = partition(model, grid, &homes, hub, size).into_iter().map(select).collect();
            Self {
                parts,
                pairs: pairs.clone(),
                singles: singles.clone(),
                has_place_for_all,
                places,
                unit,
                together,
            }
        };
        let mut plans: Vec<Self> =
            sizes.map(plan).take_while(|plan| plan.parts.iter().all(fits)).collect();
        if let Some(first) = plans.first().filter(|plan| !plan.pairs.is_empty()) {
            plans.insert(0, Self { pairs: Vec::new(), ..first.clone() });
        }
        plans.retain(|plan| plan.selections().next().is_some());
        plans
    }

    /// The part that follows a piece, and what one place adds to that part's index.
    pub(crate) fn digit(&self, piece: Value) -> Option<(usize, u32)> {
        self.parts.iter().enumerate().find_map(|(index, part)| {
            let slot = part
                .followed()
                .position(|value| value == piece)
                .filter(|_| part.anchor != Some(piece))?;
            Some((index, (self.places as u32).pow(slot as u32)))
        })
    }

    pub(crate) fn selections(&self) -> impl Iterator<Item = &Selection> {
        self.parts.iter().chain(&self.pairs).chain(&self.singles)
    }

    pub fn bytes(&self) -> usize {
        self.selections().filter_map(|selection| selection.entries(self.places)).sum()
    }

    /// The abstract states that building it visits, at most, weighted by the work of each. Where a
    /// move takes several unlike pieces, it is tried with each followed one, or none, in each role.
    pub fn work(&self) -> u64 {
        let arrangements = |of: &Selection| {
            (0..of.followed().count())
                .map(|taken| self.places.saturating_sub(taken) as u64)
                .product::<u64>()
        };
        let of_part = |part: &Selection| {
            let roles = (part.pieces.len() as u64 + 1).saturating_pow(self.together - 1);
            arrangements(part).saturating_mul(roles).saturating_mul(self.together.into())
        };
        let others = self.pairs.iter().chain(&self.singles).map(arrangements);
        self.parts.iter().map(of_part).chain(others).fold(0, u64::saturating_add)
    }

    /// In words: `pieces in sets of 5-5-5`, `dead pairs`.
    pub fn describe(&self) -> String {
        let sizes: Vec<_> = self.parts.iter().map(|part| part.pieces.len().to_string()).collect();
        let parts = (!sizes.is_empty()).then(|| format!("pieces in sets of {}", sizes.join("-")));
        let pairs = (!self.pairs.is_empty()).then(|| "dead pairs".to_owned());
        let singles = (!self.singles.is_empty()).then(|| "one piece to each place".to_owned());
        parts.into_iter().chain(singles).chain(pairs).collect::<Vec<_>>().join(" and ")
    }
}

/// The most of the pieces with these `homes` that one operator names, and at least 1.
fn most_named(model: &Model, homes: &[Atom]) -> u32 {
    let pieces: Set<Value> = homes.iter().map(|&home| model.value(home)).collect();
    let named = |operator: &Operator| {
        operator.changes.iter().filter(|of| pieces.contains(&model.value(of.from))).count() as u32
    };
    model.operators.iter().filter(|_| !pieces.is_empty()).map(named).fold(1, u32::max)
}

/// The lone piece, or lone empty cell, that most moves need. Any lone one would be sound.
fn anchor(model: &Model) -> Option<Value> {
    let whole =
        &model.operators[..model.operators.partition_point(|of| of.precision != Precision::Part)];
    let samples = [whole.first()?, &whole[whole.len() / 2], whole.last()?];
    let named = samples.into_iter().flat_map(|operator| &operator.changes);
    let mut values = named
        .filter(|change| model.cell(change.from).is_some())
        .map(|change| model.value(change.from));
    values.find(|&value| {
        let naming = whole.iter().filter(|operator| model.names(operator, value)).count();
        3 * naming > 2 * whole.len() && model.is_lone(value)
    })
}

/// For matching like pieces to places by costs that heed which side of a piece the anchor is on.
/// Either every piece must get to one of those places, or every place must get a piece.
fn singles(model: &Model, goal: &Goal, species: &Species, anchor: Option<Value>) -> Vec<Selection> {
    const MOST_HOMES: usize = 32;
    const MOST_PLACES: usize = 400;
    let allowed: Vec<Atom> =
        species.sites.iter().copied().filter(|&site| goal.allows(site)).collect();
    let holds_all =
        goal.keeps_all(model, species) && (species.count..=MOST_HOMES).contains(&allowed.len());
    let homes = Some(goal.homes(model, species))
        .filter(|homes| !homes.is_empty() || !holds_all)
        .unwrap_or(allowed);
    let single = |&home: &Atom| Selection {
        anchor,
        pieces: vec![model.value(home)],
        home: Some(model.var(home)),
    };
    let fits = homes.len() <= MOST_HOMES && abstraction::places(model) <= MOST_PLACES;
    homes.iter().filter(|_| fits).map(single).collect()
}

/// Splits pieces into sets of `size` whose `homes` lie close together, as those get in each
/// other's way most. Sets grow from the places farthest from the anchor's home.
fn partition(
    model: &Model,
    grid: &Grid,
    homes: &[Atom],
    hub: Option<Atom>,
    size: usize,
) -> Vec<Vec<Atom>> {
    let apart = |a: Atom, b: Atom| {
        let cells = model.cell(a).zip(model.cell(b)).map(|(a, b)| (grid.cell(a), grid.cell(b)));
        cells.map_or(0, |(a, b)| a.row.abs_diff(b.row).pow(2) + a.col.abs_diff(b.col).pow(2))
    };
    let remoteness = |home: Atom| hub.map_or(0, |hub| apart(home, hub));
    let (mut left, mut parts) = (homes.to_vec(), Vec::new());
    while !left.is_empty() {
        let mut part: Vec<Atom> = Vec::new();
        while part.len() < size
            && let Some(nearest) = (0..left.len()).min_by_key(|&at| {
                (
                    part.iter().map(|&member| apart(member, left[at])).sum::<usize>(),
                    std::cmp::Reverse(remoteness(left[at])),
                )
            })
        {
            part.push(left.remove(nearest));
        }
        parts.push(part);
    }
    parts
}

/// A plan's tables. They hold for every level with the same operators and goal.
#[derive(Debug)]
pub(crate) struct Databases {
    pub plan: Plan,
    /// For the parts, the pairs and the singles, in that order.
    pub(crate) tables: Vec<Vec<u8>>,
    anchorless: OnceLock<Vec<Arc<[u8]>>>,
}

impl Databases {
    pub(crate) fn new(plan: Plan, tables: Vec<Vec<u8>>) -> Self {
        Self { plan, tables, anchorless: OnceLock::new() }
    }

    /// The tables without the anchor's digit, each entry the least over its places. They are a
    /// little weaker, and so much smaller that they stay in the processor's cache.
    pub(crate) fn anchorless(&self) -> &[Arc<[u8]>] {
        let least = |costs: &[u8]| costs.iter().copied().fold(DEAD, u8::min);
        self.anchorless.get_or_init(|| {
            self.tables
                .iter()
                .map(|table| table.chunks(self.plan.places).map(least).collect())
                .collect()
        })
    }
}
