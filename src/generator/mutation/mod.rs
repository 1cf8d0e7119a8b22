//! Small random changes to a level.
//!
//! One mechanism serves a sparse board and a full one: lift a few things off, and put each back
//! wherever it fits. With one thing that is a move, and on a full board with two it is a swap.

mod draft;
mod thing;

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Random;
use super::habits::Habits;
use super::template::Template;
use crate::controls::Enclosure;
use crate::engine::{Puzzle, State};
use crate::grid::{CellId, Direction, Grid};
use crate::hash::Map;
use crate::level::Level;
use crate::rules::{Kind, KindSet, MarkSet, Meaning, Tile};
use crate::search::Watch;
use draft::Draft;
use thing::{Sort, Thing};

pub(super) struct Mutations {
    pub template: Arc<Template>,
    habits: Habits,
    /// How many of each sort the template has.
    counts: Map<Sort, usize>,
    /// The sorts whose numbers may vary. Those that the template has equally often, as boxes and
    /// their goals, come and go together.
    teams: Vec<Vec<Sort>>,
    /// One of each sort of wall whose number may vary.
    walls: Vec<Thing>,
}

impl Mutations {
    pub fn new(template: Arc<Template>, watch: &Watch) -> Self {
        let habits = Habits::of(&template, watch);
        let mut own =
            Self { template, habits, counts: Map::default(), teams: Vec::new(), walls: Vec::new() };
        for thing in own.things(&own.template.puzzle) {
            *own.counts.entry(own.sort(&thing)).or_default() += 1;
        }
        own.teams = own.teams();
        if own.template.freedom.varies_walls {
            own.walls = own.sorts_of_wall();
        }
        own
    }

    pub fn are_possible(&self) -> bool {
        !self.counts.is_empty() || !self.walls.is_empty()
    }

    pub fn has_walls(&self) -> bool {
        !self.walls.is_empty()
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

    fn sort(&self, thing: &Thing) -> Sort {
        thing.sort(self.template.setting().vocabulary())
    }

    fn of_sort<'t>(&self, sort: Sort, things: &'t [Thing]) -> Vec<&'t Thing> {
        things.iter().filter(|thing| self.sort(thing) == sort).collect()
    }

    fn teams(&self) -> Vec<Vec<Sort>> {
        let is_wall = |sort| match sort {
            Sort::Piece(kind, 1) => self.template.walls.contains(kind),
            sort => sort == Sort::Fence,
        };
        let mut teams = BTreeMap::<usize, Vec<Sort>>::new();
        for (&sort, &count) in self.counts.iter().filter(|of| *of.1 > 1 && !is_wall(*of.0)) {
            teams.entry(count).or_default().push(sort);
        }
        teams.values_mut().for_each(|team| team.sort_unstable());
        teams.into_values().collect()
    }

    /// What the outer wall is made of is a wall. So is a piece that the template lacks, if it stays
    /// put when it is strewn over the board.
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
        let outer = Enclosure::of(puzzle.setting()).wall;
        let known = (*walls & present) | outer.iter().filter_map(|at| start.piece(at)).collect();
        let kinds = if known.is_empty() { walls.iter().filter(stays_put).collect() } else { known };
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
        let (mut level, mut is_made) = (puzzle.level().clone(), None);
        level.redraw(|picture| {
            is_made = Draft { of: self, picture, random }.change(self.things(puzzle));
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
