//! The `distance` heuristic: each piece's own cost to a place where the goal wants it.
//!
//! A piece is imagined alone on the board, making any hop that some operator makes it do. Like
//! pieces are matched to distinct places. A move that takes `n` pieces at once lowers the sum by at
//! most `n` times its cost, so the sum is divided by the largest such `n`.

use smallvec::SmallVec;

use super::journeys::{Journeys, UNREACHABLE};
use crate::engine::tables::{Atom, Change, Finder, Model, Tables};
use crate::facts::{Goal, Hop, Tokens};
use crate::heuristics::Estimator;
use crate::search::Cost;

/// With up to so many species, each is also tried alone, and left out.
const MOST_SPECIES_APART: usize = 8;

/// Some of the species, whose distances are added.
struct Selection {
    /// By index of their journeys.
    members: Vec<bool>,
    /// The most of their pieces that one move that costs anything moves.
    together: u64,
    /// The rule of such a move.
    rule: usize,
}

pub(crate) struct Distance {
    journeys: Vec<Journeys>,
    /// Tags a site with the index of its species' journeys, and its own.
    finder: Finder<(u32, u32)>,
    /// The first has every species. There are others only if it has to be divided.
    selections: Vec<Selection>,
    /// By atom, its share of the estimate, if that is a plain sum.
    by_atom: Option<Vec<Option<Cost>>>,
    pub dead_sites: usize,
    /// The dead sites on which pieces start.
    pub stranded: Vec<Atom>,
}

impl Distance {
    /// `None` where the goal wants no piece that is only moved about in any particular place.
    pub fn new(tables: &Tables, goal: &Goal, tokens: &Tokens) -> Option<Self> {
        let model = &tables.model;
        let dearest = model.operators.iter().map(|operator| operator.cost).max().unwrap_or(0);
        let most_hops: usize =
            tokens.species.iter().map(|of| of.count * (of.sites.len() + 1)).sum();
        if dearest.saturating_mul(most_hops as u64) >= UNREACHABLE as u64 {
            return None;
        }
        let (mut journeys, mut indexes) = (Vec::new(), Vec::new());
        for own in Journeys::of_all(model, goal, tokens) {
            indexes.push(own.as_ref().map(|_| journeys.len()));
            journeys.extend(own);
        }
        let count = Some(journeys.len()).filter(|&count| count > 0)?;
        let select = |is_member: &dyn Fn(usize) -> bool| {
            let (together, rule) =
                together(model, tokens, |species| indexes[species].is_some_and(is_member));
            Selection { members: (0..count).map(is_member).collect(), together, rule }
        };
        let mut selections = vec![select(&|_| true)];
        let most = selections[0].together;
        for one in (0..count).filter(|_| most > 1 && (2..=MOST_SPECIES_APART).contains(&count)) {
            let others = (count > 2).then(|| select(&|index| index != one));
            selections.extend(
                others
                    .into_iter()
                    .chain([select(&|index| index == one)])
                    .filter(|of| of.together < most),
            );
        }
        let tag = |atom: Atom| {
            tokens
                .site(atom)
                .and_then(|(species, site)| Some((indexes[species]? as u32, site as u32)))
        };
        let is_plain_sum = most == 1 && journeys.iter().all(Journeys::is_plain_sum);
        let share = |atom| {
            tag(atom)
                .map_or(Some(0), |(index, site)| finite(journeys[index as usize].nearest(site)))
        };
        Some(Self {
            finder: Finder::new(model, &tables.layout, tag),
            by_atom: is_plain_sum.then(|| model.all_atoms().map(share).collect()),
            dead_sites: journeys.iter().map(Journeys::dead_sites).sum(),
            stranded: model.start.iter().copied().filter(|&atom| share(atom).is_none()).collect(),
            journeys,
            selections,
        })
    }

    /// By atom, what it adds to the estimate, if that is a plain sum; `None` for a dead end.
    pub fn by_atom(&self) -> Option<&[Option<Cost>]> {
        self.by_atom.as_deref()
    }

    pub fn matches_like_pieces(&self) -> bool {
        self.journeys.iter().any(Journeys::is_matching)
    }

    /// What every sum is at least divided by, if more than 1, and the rule of the move to blame.
    pub fn divisor(&self) -> Option<(u64, usize)> {
        self.selections.iter().map(|of| (of.together, of.rule)).min().filter(|&(by, _)| by > 1)
    }

    /// The total of each species, and the most that any one piece must travel.
    fn totals(&self, state: &[u64]) -> (SmallVec<[i64; 16]>, i64) {
        let (mut totals, mut farthest) =
            (SmallVec::<[i64; 16]>::from_elem(0, self.journeys.len()), 0);
        let mut others = SmallVec::<[(u32, u32); 32]>::new();
        self.finder.for_each(state, |(index, site)| {
            let own = &self.journeys[index as usize];
            farthest = farthest.max(own.nearest(site));
            match own.is_plain_sum() {
                true => {
                    totals[index as usize] =
                        (totals[index as usize] + own.nearest(site)).min(UNREACHABLE)
                }
                false => others.push((index, site)),
            }
        });
        others.sort_unstable();
        for members in others.chunk_by(|a, b| a.0 == b.0).filter(|_| farthest < UNREACHABLE) {
            let sites: SmallVec<[u32; 32]> = members.iter().map(|&(_, site)| site).collect();
            totals[members[0].0 as usize] = self.journeys[members[0].0 as usize].total(&sites);
        }
        (totals, farthest)
    }
}

/// The most pieces of some species that one move that costs anything moves, and its rule.
pub(super) fn together(
    model: &Model,
    tokens: &Tokens,
    is_counted: impl Fn(usize) -> bool,
) -> (u64, usize) {
    let counted = tokens.species.iter().enumerate().filter(|&(species, _)| is_counted(species));
    let all: usize = counted.map(|(_, species)| species.count).sum();
    // By rule, the most hops of one operator, and whether a chain may take up another piece.
    let mut rules: Vec<(usize, bool)> = Vec::new();
    for operator in model.operators.iter().filter(|operator| operator.cost > 0) {
        rules.resize(rules.len().max(operator.rule + 1), (0, false));
        let (most, may_change_piece) = &mut rules[operator.rule];
        let leaves =
            |change: &Change| tokens.site(change.from).is_some_and(|site| is_counted(site.0));
        *most = operator.effects().filter(leaves).count().max(*most);
        // A link that swaps its piece with a like one has no hop, and goes on with the other.
        if operator.carry.is_some() {
            let (hops, is_carried) =
                (tokens.hops(operator), |hop: &Hop| hop.is_carried(model, operator));
            let mut counted = hops.iter().filter(|hop| is_counted(hop.species));
            *may_change_piece |= !(hops.iter().any(is_carried) && counted.all(is_carried));
        }
    }
    let moved = |(rule, (most, may_change_piece)): (usize, (usize, bool))| {
        (if may_change_piece && most > 0 { all } else { most } as u64, rule)
    };
    rules.into_iter().enumerate().map(moved).fold((1, 0), Ord::max)
}

fn finite(distance: i64) -> Option<Cost> {
    (distance < UNREACHABLE).then_some(distance as Cost)
}

impl Estimator for Distance {
    fn estimate(&self, state: &[u64]) -> Option<Cost> {
        if let ([only], 1) = (&self.journeys[..], self.selections[0].together) {
            let mut sites = SmallVec::<[u32; 32]>::new();
            self.finder.for_each(state, |(_, site)| sites.push(site));
            return finite(only.total(&sites));
        }
        let (totals, farthest) = self.totals(state);
        self.selections.iter().try_fold(
            finite(farthest)?,
            |most, Selection { members, together, .. }| {
                let own = totals.iter().zip(members).filter(|total| *total.1);
                let sum = finite(own.fold(0, |sum, (total, _)| (sum + total).min(UNREACHABLE)))?;
                Some(most.max(if *together == 1 { sum } else { sum.div_ceil(*together) }))
            },
        )
    }
}
