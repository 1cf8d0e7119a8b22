//! The changes themselves.

use rand::RngExt;

use super::Mutations;
use super::thing::{Sort, Thing};
use crate::generator::Random;
use crate::generator::template::Template;
use crate::grid::{CellId, Direction, Fence, Freedom};
use crate::level::Picture;
use crate::rules::{Label, MarkSet, Tile};

/// A picture while it is being changed.
pub(super) struct Draft<'a> {
    pub of: &'a Mutations,
    pub picture: &'a mut Picture,
    pub random: &'a mut Random,
}

impl Draft<'_> {
    /// Makes one change to some things. `None` if the one that was drawn cannot be made.
    pub fn change(&mut self, mut things: Vec<Thing>) -> Option<()> {
        let varies_counts = self.of.template.freedom.varies_counts;
        match self.random.random_range(0..10) {
            0..4 if self.of.has_walls() => self.vary_walls(&things),
            4 | 5 if varies_counts => self.vary_counts(&things),
            6 if varies_counts => self.turn(&things).or_else(|| self.rearrange(&mut things)),
            _ => self.rearrange(&mut things),
        }
        .inspect(|()| self.settle())
    }

    fn tile(&self, at: CellId) -> Tile {
        self.picture.tiles[at.index()].unwrap_or_default()
    }

    fn put_piece(&mut self, at: CellId, piece: Tile) {
        self.picture.tiles[at.index()] = Some(self.tile(at).with_piece_of(piece, self.of.tags()));
    }

    fn any<T>(&mut self, mut options: Vec<T>) -> Option<T> {
        (!options.is_empty())
            .then(|| options.swap_remove(self.random.random_range(0..options.len())))
    }

    /// What there is little of is drawn more often than its share, as it matters more. A wall
    /// that is buried among others would only leave a hole.
    fn draw(&mut self, things: &[Thing]) -> Option<usize> {
        const BURIED: f64 = 0.01;
        let (grid, walls) = (self.of.grid(), self.of.template.walls);
        let is_wall = |at| self.tile(at).kind.is_some_and(|kind| walls.contains(kind));
        let weight = |thing: &Thing| {
            let mut around = grid.sides().iter().filter_map(|side| grid.step(thing.cell(), side));
            let is_buried = is_wall(thing.cell()) && around.all(is_wall);
            let count = self.of.counts.get(&self.of.sort(thing)).copied().unwrap_or(1);
            (if is_buried { BURIED } else { 1.0 }) / (count as f64).sqrt()
        };
        let weights: Vec<f64> = things.iter().map(weight).collect();
        let mut left = self.random.random::<f64>() * weights.iter().sum::<f64>();
        weights.iter().position(|weight| {
            left -= weight;
            left <= 0.0
        })
    }

    fn rearrange(&mut self, things: &mut Vec<Thing>) -> Option<()> {
        let count = [1, 1, 1, 1, 1, 1, 2, 2, 2, 3][self.random.random_range(0..10)];
        let mut lifted = Vec::new();
        for _ in 0..count.min(things.len()) {
            lifted.push(things.swap_remove(self.draw(things)?));
        }
        lifted.iter().for_each(|thing| self.set(thing, false));
        lifted.iter().try_for_each(|thing| {
            let is_near = self.random.random_bool(0.4);
            self.put_back(thing, is_near)
        })
    }

    fn vary_walls(&mut self, things: &[Thing]) -> Option<()> {
        let wall = self.any(self.of.walls.iter().collect())?;
        if self.random.random() {
            return self.put_back(wall, false);
        }
        let old = self.any(self.of.of_sort(self.of.sort(wall), things))?;
        self.set(old, false);
        Some(())
    }

    /// On a full board, one sort can only grow as another shrinks.
    fn vary_counts(&mut self, things: &[Thing]) -> Option<()> {
        let mut teams: Vec<_> = self.of.teams.iter().collect();
        let team = self.any(teams.clone())?;
        match self.random.random_range(0..3) {
            0 => self.grow(team, things),
            1 => self.shrink(team, things),
            _ => {
                teams.retain(|&other| other != team);
                let other = self.any(teams)?;
                self.shrink(other, things).and_then(|()| self.grow(team, things))
            }
        }
    }

    /// Adds one of each sort, up to twice as many as the template has.
    fn grow(&mut self, team: &[Sort], things: &[Thing]) -> Option<()> {
        team.iter().try_for_each(|&sort| {
            let alike = self.of.of_sort(sort, things);
            let has_room = alike.len() < 2 * self.of.counts[&sort];
            let thing = self.any(alike).filter(|_| has_room)?;
            self.put_back(thing, false)
        })
    }

    /// Takes away one of each sort, but never the last.
    fn shrink(&mut self, team: &[Sort], things: &[Thing]) -> Option<()> {
        team.iter().try_for_each(|&sort| {
            let alike = Some(self.of.of_sort(sort, things)).filter(|alike| alike.len() > 1)?;
            self.any(alike).map(|thing| self.set(thing, false))
        })
    }

    fn turn(&mut self, things: &[Thing]) -> Option<()> {
        let vocabulary = self.of.template.setting().vocabulary();
        let turns = things
            .iter()
            .flat_map(|old| old.facings(vocabulary).into_iter().map(move |new| (old, new)));
        let (old, new) = self.any(turns.collect())?;
        self.set(old, false);
        self.set(&new, true);
        Some(())
    }

    /// Puts a thing where it says that it is, or takes it away.
    fn set(&mut self, thing: &Thing, is_on: bool) {
        match *thing {
            Thing::Pieces(ref cells, ref tiles) => {
                for (&at, &tile) in cells.iter().zip(tiles) {
                    self.put_piece(at, if is_on { tile } else { Tile::default() });
                }
            }
            Thing::Mark(at, mark) => {
                let (tile, own) = (self.tile(at), MarkSet::default().with(mark));
                let marks = if is_on { tile.marks | own } else { tile.marks - own };
                self.picture.tiles[at.index()] = Some(Tile { marks, ..tile });
            }
            Thing::Fence(at, side) => {
                self.picture.set_fence(Fence { cell: self.of.grid().cell(at), side }, is_on)
            }
        }
    }

    /// Puts a thing in a new place if it has any, and if `is_near` in one of the nearest.
    fn put_back(&mut self, thing: &Thing, is_near: bool) -> Option<()> {
        const NEAR: usize = 2;
        let (grid, mut places) = (self.of.grid(), self.places(thing));
        let from = grid.cell(thing.cell());
        let distance = |place: &Thing| {
            let to = grid.cell(place.cell());
            from.row.abs_diff(to.row) + from.col.abs_diff(to.col)
        };
        let is_new = |place: &Thing| match (place, thing) {
            (Thing::Pieces(cells, _), Thing::Pieces(old, _)) => cells != old,
            (Thing::Fence(at, side), Thing::Fence(old, old_side)) => (at, side) != (old, old_side),
            _ => place.cell() != thing.cell(),
        };
        for is_better in
            [&is_new as &dyn Fn(&Thing) -> bool, &|place| is_near && distance(place) <= NEAR]
        {
            if places.iter().any(is_better) {
                places.retain(is_better);
            }
        }
        let place = self.any(places)?;
        let place = self.labelled(place)?;
        self.set(&place, true);
        Some(())
    }

    /// The thing in each place where it fits, and can be drawn.
    fn places(&self, thing: &Thing) -> Vec<Thing> {
        let (of, free) = (self.of, &self.of.template.free);
        let vocabulary = of.template.setting().vocabulary();
        match thing {
            Thing::Pieces(cells, tiles) => {
                let is_body = tiles[0].kind.is_some_and(|kind| vocabulary.is_body(kind));
                let freedom =
                    if is_body && !of.grid().wraps() { Freedom::Turns } else { Freedom::Slides };
                let has_room = |at| free.contains(at) && self.tile(at).kind.is_none();
                let shows = |(&at, &tile): (&CellId, &Tile)| {
                    let under = self.tile(at);
                    under == Tile::default() || of.has_glyph(under.with_piece_of(tile, of.tags()))
                };
                let places = of.grid().placements(cells, freedom, has_room).into_iter();
                places
                    .filter(|cells| cells.iter().zip(tiles).all(shows))
                    .map(|cells| Thing::Pieces(cells, tiles.clone()))
                    .collect()
            }
            &Thing::Mark(_, mark) => {
                let family = vocabulary.exclusive.iter().find(|family| family.contains(mark));
                let rivals = family.copied().unwrap_or_default().with(mark);
                let fits = |&at: &CellId| {
                    let tile = self.tile(at);
                    tile.marks & rivals == MarkSet::default()
                        && of.has_glyph(Tile { marks: tile.marks.with(mark), ..tile })
                };
                free.iter().filter(fits).map(|at| Thing::Mark(at, mark)).collect()
            }
            Thing::Fence(..) => {
                let sides =
                    free.iter().flat_map(|at| of.inner_sides(at).map(move |side| (at, side)));
                let is_open = |&(at, side): &_| {
                    !self.picture.fences.contains(&Fence { cell: of.grid().cell(at), side })
                };
                sides.filter(is_open).map(|(at, side)| Thing::Fence(at, side)).collect()
            }
        }
    }

    /// A body gets a glyph that none of its neighbours has, or it would be read as one with them.
    fn labelled(&self, mut thing: Thing) -> Option<Thing> {
        let (grid, vocabulary) = (self.of.grid(), self.of.template.setting().vocabulary());
        if let Thing::Pieces(cells, tiles) = &mut thing
            && let Some(kind) = tiles[0].kind.filter(|&kind| vocabulary.is_body(kind))
        {
            let around = grid.near(&grid.region(cells.iter().copied()), grid.sides());
            let is_free = |&label: &Label| {
                around
                    .iter()
                    .all(|at| (self.tile(at).kind, self.tile(at).label) != (Some(kind), label))
            };
            let label = (0..vocabulary.piece(kind).glyphs.len() as u16).map(Label).find(is_free)?;
            tiles.iter_mut().for_each(|tile| tile.label = label);
        }
        Some(thing)
    }

    /// Lets what always lies on something fall.
    fn settle(&mut self) {
        let (grid, Template { free, kept_pieces, .. }) = (self.of.grid(), &*self.of.template);
        let falling = self.of.habits.falling - *kept_pieces;
        for at in free.iter().filter(|_| !falling.is_empty()).collect::<Vec<_>>().into_iter().rev()
        {
            let (piece, below) = (self.tile(at), |&at: &CellId| grid.step(at, Direction::Down));
            let way = std::iter::successors(below(&at), below).take(grid.height());
            let end =
                way.take_while(|&to| free.contains(to) && self.tile(to).kind.is_none()).last();
            if let Some(end) = end.filter(|_| piece.kind.is_some_and(|kind| falling.contains(kind)))
            {
                self.put_piece(at, Tile::default());
                self.put_piece(end, piece);
            }
        }
    }
}
