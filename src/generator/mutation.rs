//! Small random changes to a level.
//!
//! One mechanism serves a sparse board and a full one: lift a few things off, and put each back
//! wherever it fits. With one thing that is a move, and on a full board with two it is a swap.

use std::sync::Arc;

use rand::RngExt;

use super::Random;
use super::habits::Habits;
use super::template::Template;
use crate::engine::{Puzzle, State};
use crate::grid::{CellId, CellList, Direction, Fence, Freedom, Grid};
use crate::hash::Map;
use crate::level::{Level, Picture};
use crate::rules::{Kind, KindSet, Label, MarkId, MarkSet, Meaning, Tile};
use crate::search::Watch;

/// Things that are interchangeable when they are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Sort {
    /// With the number of its cells.
    Piece(Kind, usize),
    Mark(MarkId),
    Fence,
}

/// What changes its place as one.
#[derive(Clone, Debug)]
enum Thing {
    /// A piece, a body, or pieces that belong together; with their tags.
    Pieces(CellList, Vec<Tile>),
    Mark(CellId, MarkId),
    Fence(CellId, Direction),
}

impl Thing {
    fn sort(&self) -> Sort {
        match self {
            Self::Pieces(_, tiles) => Sort::Piece(
                tiles.iter().filter_map(|tile| tile.kind).min().unwrap_or(Kind(0)),
                tiles.len(),
            ),
            Self::Mark(_, mark) => Sort::Mark(*mark),
            Self::Fence(..) => Sort::Fence,
        }
    }

    fn cell(&self) -> CellId {
        match self {
            Self::Pieces(cells, _) => cells[0],
            Self::Mark(cell, _) | Self::Fence(cell, _) => *cell,
        }
    }
}

pub(super) struct Mutations {
    pub template: Arc<Template>,
    habits: Habits,
    /// How many of each sort the template has.
    counts: Map<Sort, usize>,
    /// One of each sort of wall whose number may vary.
    walls: Vec<Thing>,
}

impl Mutations {
    pub fn new(template: Arc<Template>, watch: &Watch) -> Self {
        let habits = Habits::of(&template, watch);
        let mut own = Self { template, habits, counts: Map::default(), walls: Vec::new() };
        for thing in own.things(&own.template.puzzle) {
            *own.counts.entry(thing.sort()).or_default() += 1;
        }
        if own.template.freedom.varies_walls {
            own.walls = own.sorts_of_wall();
        }
        own
    }

    pub fn are_possible(&self) -> bool {
        !self.counts.is_empty() || !self.walls.is_empty()
    }

    /// How many things the template has that can change their places.
    pub fn size(&self) -> usize {
        self.counts.values().sum()
    }

    fn grid(&self) -> &Grid {
        &self.template.setting().grid
    }

    fn tags(&self) -> MarkSet {
        self.template.setting().vocabulary().tags
    }

    /// A piece that the template lacks is a wall if it stays put when it is strewn over the board.
    fn sorts_of_wall(&self) -> Vec<Thing> {
        let (Template { puzzle, free, walls, kept_pieces, moves_fences, .. }, grid) =
            (&*self.template, self.grid());
        let Some(first) = free.first() else { return Vec::new() };
        let start = &puzzle.setting().start;
        let tile = |kind| Tile { kind: Some(kind), ..Tile::default() };
        let stays_put = |&kind: &Kind| {
            let (mut level, bare) =
                (puzzle.level().clone(), free.filter(|at| start.tile(at) == Tile::default()));
            bare.iter().step_by(3).for_each(|at| level.set_tile(at, tile(kind)));
            !bare.is_empty()
                && Puzzle::new(level)
                    .is_ok_and(|strewn| strewn.setting().fixed_pieces().contains(kind))
        };
        let present: KindSet = grid.cells().iter().filter_map(|at| start.piece(at)).collect();
        let kinds = if (*walls & present).is_empty() {
            walls.iter().filter(stays_put).collect()
        } else {
            *walls & present
        };
        let pieces = (kinds - *kept_pieces).iter().filter(|&kind| self.has_glyph(tile(kind)));
        let pieces =
            pieces.map(|kind| Thing::Pieces([first].into_iter().collect(), vec![tile(kind)]));
        pieces.chain(moves_fences.then_some(Thing::Fence(first, Direction::Right))).collect()
    }

    fn things(&self, puzzle: &Puzzle) -> Vec<Thing> {
        let (template, (grid, state)) =
            (&*self.template, (&puzzle.setting().grid, &puzzle.setting().start));
        let (mut things, mut taken) = (Vec::new(), grid.region([]));
        for at in template.free.iter() {
            let marks = state.tile(at).marks - self.tags() - template.kept_marks;
            things.extend(marks.iter().map(|mark| Thing::Mark(at, mark)));
            let fenced = self
                .inner_sides(at)
                .filter(|&side| template.moves_fences && grid.is_fenced(at, side));
            things.extend(fenced.map(|side| Thing::Fence(at, side)));
            let Some(kind) = state.piece(at).filter(|_| !taken.contains(at)) else { continue };
            let is_of =
                |kinds: KindSet, at| state.piece(at).is_some_and(|kind| kinds.contains(kind));
            let cells = match self.habits.couples.iter().find(|couple| couple.contains(kind)) {
                Some(&couple) => {
                    grid.spread(grid.region([at]), grid.sides(), |_, to| is_of(couple, to))
                }
                None if state.body(at).is_some() => state.group(grid, at),
                None => grid.region([at]),
            };
            taken |= &cells;
            if cells.iter().all(|at| template.free.contains(at) && !is_of(template.kept_pieces, at))
            {
                things.push(Thing::Pieces(
                    cells.iter().collect(),
                    cells.iter().map(|at| state.tile(at)).collect(),
                ));
            }
        }
        things
    }

    /// Each side between two cells is listed for the first of them.
    fn inner_sides(&self, at: CellId) -> impl Iterator<Item = Direction> + '_ {
        let is_inner = move |&side: &Direction| {
            self.grid().adjacent(at, side).is_some_and(|to| self.template.free.contains(to))
        };
        [Direction::Right, Direction::Down].into_iter().filter(is_inner)
    }

    /// `None` if the change that was drawn cannot be made.
    pub fn apply(&self, puzzle: &Puzzle, random: &mut Random) -> Option<Level> {
        let (mut level, mut things, mut is_made) =
            (puzzle.level().clone(), self.things(puzzle), None);
        level.redraw(|picture| {
            let mut draft = Draft { of: self, picture, random };
            is_made = match draft.random.random_range(0..10) {
                0..4 if !self.walls.is_empty() => draft.vary_walls(&things),
                4 | 5 if self.template.freedom.varies_counts => draft.vary_counts(&things),
                _ => draft.rearrange(&mut things),
            };
            draft.settle();
        });
        is_made.map(|()| level).filter(|level| level.start != puzzle.level().start)
    }

    fn has_glyph(&self, tile: Tile) -> bool {
        tile == Tile::default()
            || self.template.setting().rules().glyph(Meaning::Cell(tile)).is_some()
    }

    /// The level that starts from another state of a puzzle, unless that has other things than the
    /// start, or has moved what must stay.
    pub fn restarted(&self, puzzle: &Puzzle, mut state: State) -> Option<Puzzle> {
        let (setting, start) = (puzzle.setting(), &puzzle.setting().start);
        let census = |state: &State| {
            let mut kinds: Vec<_> = state.pieces.iter().flatten().copied().collect();
            kinds.sort_unstable();
            (kinds, state.marks.iter().map(|cells| cells.len()).collect::<Vec<_>>())
        };
        (state.counters == start.counters && census(&state) == census(start)).then_some(())?;
        state.relabel(setting.vocabulary());
        let is_fit =
            |at| self.template.is_kept(at, state.tile(at)) && self.has_glyph(state.tile(at));
        setting.grid.cells().iter().all(is_fit).then_some(())?;
        let mut level = puzzle.level().clone();
        level.redraw(|picture| *picture = setting.picture(&state));
        // Bodies that touch and share a glyph are read as one.
        Puzzle::new(level).ok().filter(|restarted| restarted.setting().start == state)
    }
}

/// A picture while it is being changed.
struct Draft<'a> {
    of: &'a Mutations,
    picture: &'a mut Picture,
    random: &'a mut Random,
}

impl Draft<'_> {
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
            let count = self.of.counts.get(&thing.sort()).copied().unwrap_or(1);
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
        let old = self.any(things.iter().filter(|thing| thing.sort() == wall.sort()).collect())?;
        self.set(old, false);
        Some(())
    }

    /// Sorts that the template has equally often, as boxes and their goals, come and go together.
    fn vary_counts(&mut self, things: &[Thing]) -> Option<()> {
        let of = self.of;
        let usual = |sort: Sort| {
            let is_wall = matches!(sort, Sort::Piece(kind, 1) if of.template.walls.contains(kind))
                || sort == Sort::Fence;
            of.counts.get(&sort).copied().filter(|&count| count > 1 && !is_wall)
        };
        let mut sorts: Vec<Sort> =
            things.iter().map(Thing::sort).filter(|&sort| usual(sort).is_some()).collect();
        sorts.sort_unstable();
        sorts.dedup();
        let count = usual(self.any(sorts.clone())?)?;
        let (adds, removes) = self.any(vec![(true, false), (false, true), (true, true)])?;
        // On a full board, one sort can only grow as another shrinks.
        let fewer = if adds && removes {
            usual(self.any(sorts.clone())?).filter(|&other| other != count)?
        } else {
            count
        };
        for (is_added, count) in
            [removes.then_some((false, fewer)), adds.then_some((true, count))].into_iter().flatten()
        {
            for &sort in sorts.iter().filter(|&&sort| usual(sort) == Some(count)) {
                let alike: Vec<_> = things.iter().filter(|thing| thing.sort() == sort).collect();
                (alike.len() != if is_added { 2 * count } else { 1 }).then_some(())?;
                let thing = self.any(alike)?;
                match is_added {
                    true => self.put_back(thing, false)?,
                    false => self.set(thing, false),
                }
            }
        }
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
