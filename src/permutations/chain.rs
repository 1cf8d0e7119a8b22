//! A stabiliser chain: an order in which to fill the places, and the points at which those filled
//! so far can be locked and leave the other pieces as free as they were.

use std::cmp::Reverse;

use petgraph::unionfind::UnionFind;

use super::table;
use super::task::{Permutations, Place};
use crate::hash::Set;
use crate::search::Effort;

/// With so few places left, pairs of pieces can get anywhere even where triples cannot.
const FEW_PLACES: usize = 20;
/// Of the places that are equally good to lock next, so many are tried.
const MOST_TRIES: usize = 4;
/// A link with a table this small costs little. Several pieces at once then keep the free places
/// compact, which keeps later links small.
const SMALL_TABLE: u64 = 400_000;

pub(super) struct Chain {
    /// The places of each link.
    pub links: Vec<Vec<Place>>,
    is_free: Vec<bool>,
    pub distances: Vec<Vec<u8>>,
}

impl Chain {
    pub fn new(task: &Permutations) -> Self {
        Self { links: Vec::new(), is_free: vec![true; task.len()], distances: task.distances() }
    }

    /// Adds a link, and says whether one was still needed.
    pub fn extend(&mut self, task: &Permutations, effort: &mut Effort) -> bool {
        let last = self.links.last().and_then(|link| link.last().copied());
        let firsts = self.choices(task, &self.is_free, last, effort);
        let links =
            firsts.into_iter().take(MOST_TRIES).map(|first| self.link_from(task, first, effort));
        let free = self.is_free.iter().filter(|&&is_free| is_free).count();
        let size = |link: &Vec<Place>| table::entries(task, free, link);
        let best = links.min_by_key(|link| (size(link).max(SMALL_TABLE), Reverse(link.len())));
        best.iter().flatten().for_each(|&place| self.is_free[usize::from(place)] = false);
        best.map(|link| self.links.push(link)).is_some()
    }

    /// The places whose locking costs the fewest moves. A pivot should not have far to go, and its
    /// own place comes last of all.
    fn choices(
        &self,
        task: &Permutations,
        is_free: &[bool],
        last: Option<Place>,
        effort: &mut Effort,
    ) -> Vec<Place> {
        let mut losses = vec![0; task.len()];
        for played in task.moves.iter().filter(|played| played.is_within(is_free)) {
            played.hops.iter().for_each(|hop| losses[usize::from(hop.0)] += 1);
        }
        *effort += (task.moves.len() + task.len()) as Effort;
        let loss = |&place: &Place| {
            if Some(place) == task.pivot { usize::MAX } else { losses[usize::from(place)] }
        };
        let open =
            task.places().filter(|&at| is_free[usize::from(at)] && task.is_wanted[usize::from(at)]);
        let least = open.clone().map(|place| loss(&place)).min();
        let mut choices: Vec<Place> = open.filter(|place| Some(loss(place)) == least).collect();
        let distance = |from: Option<Place>, to: Place| {
            from.map(|from| self.distances[usize::from(from)][usize::from(to)])
        };
        let first = self.links.first().map(|link| link[0]);
        choices.sort_by_key(|&place| {
            (distance(task.pivot.and(last).or(first), place), Reverse(distance(task.pivot, place)))
        });
        choices
    }

    /// The places from `first` on, until they can be locked or none is left.
    fn link_from(&self, task: &Permutations, first: Place, effort: &mut Effort) -> Vec<Place> {
        let (mut link, mut is_free, mut next) = (Vec::new(), self.is_free.clone(), Some(first));
        while let Some(place) = next {
            link.push(place);
            is_free[usize::from(place)] = false;
            next = self.choices(task, &is_free, next, effort).first().copied();
            next.take_if(|_| {
                link.len() > table::MOST_PIECES || self.is_transitive(task, &is_free, effort)
            });
        }
        link
    }

    /// Whether the moves within the free places can take any two pieces, the pivot among them,
    /// wherever each could go at first; or any three, where few places are left.
    fn is_transitive(&self, task: &Permutations, is_free: &[bool], effort: &mut Effort) -> bool {
        let (subgroup, n) = (task.subgroup(is_free), task.len());
        let (free, has_thirds) = (&subgroup.free, subgroup.free.len() <= FEW_PLACES);
        let mut ranks = vec![0; n];
        free.iter().enumerate().for_each(|(rank, &place)| ranks[usize::from(place)] = rank);
        let index = |tuple: &[Place]| {
            tuple.iter().fold(0, |index, &at| index * free.len() + ranks[usize::from(at)])
        };
        let arity = if has_thirds { 3 } else { 2 };
        let mut classes = UnionFind::<usize>::new(free.len().pow(arity as u32));
        let orbit =
            |place: Place| self.distances[usize::from(place)].iter().position(|&far| far < u8::MAX);
        let orbits: Vec<_> = task.places().map(orbit).collect();
        let (mut kinds, mut count) = (Set::default(), 0);
        for (&a, &b) in
            free.iter().flat_map(|a| free.iter().map(move |b| (a, b))).filter(|(a, b)| a != b)
        {
            let thirds = if has_thirds { &free[..] } else { &[a][..] };
            for &c in thirds.iter().filter(|&&c| !has_thirds || (c != a && c != b)) {
                kinds.insert([a, b, c].map(|place| orbits[usize::from(place)]));
                count += 1;
                for &played in &subgroup.moves[task.pivot.map_or(0, |_| usize::from(a))] {
                    let image = [a, b, c].map(|place| task.moves[usize::from(played)].image(place));
                    count -= isize::from(
                        classes.union(index(&[a, b, c][..arity]), index(&image[..arity])),
                    );
                    *effort += 2;
                }
            }
        }
        free.len() >= arity && count as usize == kinds.len()
    }

    /// The links, joined for as long as their tables have at most `entries`.
    pub fn stages(&self, task: &Permutations, entries: u64) -> Vec<Vec<Place>> {
        // From the end, where the last stage gains most by being large.
        let (mut stages, mut free) =
            (Vec::<Vec<Place>>::new(), self.is_free.iter().filter(|&&is| is).count());
        for link in self.links.iter().rev() {
            free += link.len();
            let joined = stages.last().map(|later| [&link[..], later].concat());
            match joined.filter(|joined| table::entries(task, free, joined) <= entries) {
                Some(joined) => stages.splice(stages.len() - 1.., [joined]).for_each(drop),
                None => stages.push(link.clone()),
            }
        }
        stages.reverse();
        stages
    }
}
