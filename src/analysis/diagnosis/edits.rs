//! The small changes that a designer might make to a level.

use crate::controls::{Archetype, Controls, Enclosure};
use crate::engine::Setting;
use crate::grid::{Cell, CellId, Direction, Fence, Region};
use crate::level::Level;
use crate::rules::{CounterId, Form, Kind, Layout, MarkId, MarkSet, Tile};

#[derive(Clone, Copy, Debug)]
pub(super) enum Thing {
    Piece(Kind),
    Mark(MarkId),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Edit {
    Remove(Thing, CellId),
    /// By one cell.
    Shift(Thing, CellId, Direction),
    /// Into the same piece, facing another way.
    Turn(CellId, Kind),
    /// The pieces of two neighbouring cells.
    Swap(CellId, CellId),
    Add(Thing, CellId),
    Fence(CellId, Direction, bool),
    Set(CounterId, i64),
}

/// Every edit, the least intrusive sorts first. The outer wall and what lies beyond it stay.
pub(super) fn all(setting: &Setting) -> Vec<Vec<Edit>> {
    let (grid, start, vocabulary) = (&setting.grid, &setting.start, setting.vocabulary());
    let (Enclosure { wall, outside, .. }, roles) =
        (Enclosure::of(setting), Controls::new(setting).pieces);
    let inside = grid.cells().clone() - &wall - &outside;
    let marks =
        || (0..vocabulary.marks.len()).map(MarkId).filter(|&of| !vocabulary.tags.contains(of));
    let mut things: Vec<_> = inside
        .iter()
        .filter_map(|at| {
            let is_first = start.body(at).is_none_or(|body| body.first == at);
            Some((Thing::Piece(start.piece(at).filter(|_| is_first)?), at))
        })
        .collect();
    for mark in marks() {
        things.extend(
            (start.marks[mark.0].clone() & &inside).iter().map(|at| (Thing::Mark(mark), at)),
        );
    }
    let is_wall =
        |thing| matches!(thing, Thing::Piece(kind) if roles[kind.index()] == Archetype::Wall);
    let has_room = |thing, at| match thing {
        Thing::Piece(_) => start.piece(at).is_none(),
        Thing::Mark(mark) => {
            !start.marks[mark.0].contains(at)
                && !start.piece(at).map(Thing::Piece).is_some_and(is_wall)
        }
    };
    let (walls, others): (Vec<_>, Vec<_>) = things.into_iter().partition(|of| is_wall(of.0));
    let removals =
        |things: &[(Thing, CellId)]| things.iter().map(|&(of, at)| Edit::Remove(of, at)).collect();
    let sides = || inside.iter().flat_map(|at| grid.sides().iter().map(move |side| (at, side)));
    // Each pair of neighbours once.
    let pairs = || {
        sides().filter_map(|(at, side)| {
            Some((at, side, grid.adjacent(at, side).filter(|&to| to > at && inside.contains(to))?))
        })
    };
    let has_fences = setting.rules().layout == Layout::Fences;
    let fences = |is_on| {
        let sides =
            pairs().filter(move |&(at, side, _)| has_fences && grid.is_fenced(at, side) != is_on);
        sides.map(move |(at, side, _)| Edit::Fence(at, side, is_on)).collect()
    };
    let shifts = others.iter().flat_map(|&(thing, at)| {
        let (own, inside) = (extent(setting, thing, at), &inside);
        let is_free = move |side: &Direction| {
            let targets = own.iter().map(|from| grid.adjacent(from, *side));
            targets.into_iter().all(|to| {
                to.is_some_and(|to| {
                    own.contains(to) || (inside.contains(to) && has_room(thing, to))
                })
            })
        };
        grid.sides().iter().filter(is_free).map(move |side| Edit::Shift(thing, at, side))
    });
    let loose = |at| {
        start.piece(at).filter(|&kind| start.body(at).is_none() && !is_wall(Thing::Piece(kind)))
    };
    let swaps = pairs().filter(|&(a, _, b)| loose(a).zip(loose(b)).is_some_and(|(a, b)| a != b));
    let turns = inside.iter().filter_map(|at| Some((at, loose(at)?))).flat_map(|(at, kind)| {
        let others =
            vocabulary.facings(kind).iter().filter(|&other| other != kind).collect::<Vec<_>>();
        others.into_iter().map(move |other| Edit::Turn(at, other))
    });
    let settings = vocabulary.counters.iter().zip(&start.counters).enumerate().flat_map(
        |(id, (counter, now))| {
            let values = [now.checked_add(1), now.checked_sub(1)].into_iter().flatten();
            values
                .filter(|value| counter.range.contains(value))
                .map(move |to| Edit::Set(CounterId(id), to))
        },
    );
    let addable = vocabulary
        .kinds()
        .filter(|&kind| !vocabulary.is_body(kind) && roles[kind.index()] != Archetype::Player);
    let places = |thing| {
        inside.iter().filter(move |&at| has_room(thing, at)).map(move |at| Edit::Add(thing, at))
    };
    vec![
        removals(&walls),
        fences(false),
        turns.collect(),
        shifts.collect(),
        swaps.map(|(a, _, b)| Edit::Swap(a, b)).collect(),
        removals(&others),
        settings.collect(),
        addable.map(Thing::Piece).flat_map(places).take(MOST_ADDITIONS).collect(),
        fences(true),
        marks().map(Thing::Mark).flat_map(places).take(MOST_ADDITIONS).collect(),
    ]
}

/// Far more than there is ever effort for; it only bounds the memory.
const MOST_ADDITIONS: usize = 1 << 16;

/// The cells of a thing: only a body has more than one.
fn extent(setting: &Setting, thing: Thing, at: CellId) -> Region {
    match (thing, setting.start.body(at)) {
        (Thing::Piece(_), Some(_)) => setting.start.group(&setting.grid, at),
        _ => setting.grid.region([at]),
    }
}

impl Edit {
    /// How many of its sort are worth showing. A second exit can be put almost anywhere.
    pub fn most_alike(self) -> usize {
        if matches!(self, Self::Add(Thing::Mark(_), _)) { 1 } else { 3 }
    }

    /// The cells that it changes, or between which it changes a fence.
    pub fn cells(self, setting: &Setting) -> Vec<Cell> {
        let grid = &setting.grid;
        let beside = |cells: Region, side| {
            grid.region(cells.iter().filter_map(|at| grid.adjacent(at, side))) | &cells
        };
        let cells = match self {
            Self::Remove(thing, at) => extent(setting, thing, at),
            Self::Shift(thing, at, side) => beside(extent(setting, thing, at), side),
            Self::Swap(a, b) => grid.region([a, b]),
            Self::Add(_, at) | Self::Turn(at, _) => grid.region([at]),
            Self::Fence(at, side, _) => beside(grid.region([at]), side),
            Self::Set(..) => grid.region([]),
        };
        cells.iter().map(|at| grid.cell(at)).collect()
    }

    /// The level after it.
    pub fn apply(self, setting: &Setting) -> Level {
        let (grid, start, tags) = (&setting.grid, &setting.start, setting.vocabulary().tags);
        let mut level = setting.level.clone();
        // Puts on a cell what `from` has of a thing.
        let mut put = |thing, at: CellId, from: Tile| {
            let old = level.start.tiles[at.index()].unwrap_or_default();
            let tile = match thing {
                Thing::Piece(_) => old.with_piece_of(from, tags),
                Thing::Mark(mark) => {
                    let own = MarkSet::default().with(mark);
                    Tile { marks: (old.marks - own) | (from.marks & own), ..old }
                }
            };
            level.set_tile(at, tile);
        };
        match self {
            Self::Remove(thing, at) | Self::Shift(thing, at, _) => {
                let cells = extent(setting, thing, at);
                cells.iter().for_each(|at| put(thing, at, Tile::default()));
                if let Self::Shift(.., side) = self {
                    let steps =
                        cells.iter().filter_map(|from| Some((from, grid.adjacent(from, side)?)));
                    steps.for_each(|(from, to)| put(thing, to, start.tile(from)));
                }
            }
            Self::Swap(a, b) => {
                for (from, to) in [(a, b), (b, a)] {
                    start
                        .piece(from)
                        .into_iter()
                        .for_each(|kind| put(Thing::Piece(kind), to, start.tile(from)));
                }
            }
            Self::Turn(at, kind) => {
                put(Thing::Piece(kind), at, Tile { kind: Some(kind), ..start.tile(at) })
            }
            Self::Add(thing, at) => put(thing, at, thing.alone()),
            Self::Fence(at, side, is_on) => {
                level.redraw(|picture| {
                    picture.set_fence(Fence { cell: grid.cell(at), side }, is_on)
                });
            }
            Self::Set(counter, value) => {
                let name = &setting.vocabulary().counters[counter.0].name;
                level.set_counter(name, value).expect("the value is in the counter's range");
            }
        }
        level
    }

    /// In plain words.
    pub fn describe(self, setting: &Setting) -> String {
        let (grid, vocabulary) = (&setting.grid, setting.vocabulary());
        let standing = |thing: Thing, at| {
            format!("{} at {}", thing.name(setting, setting.start.tile(at)), grid.cell(at))
        };
        match self {
            Self::Remove(thing, at) => format!("remove {}", standing(thing, at)),
            Self::Shift(thing, at, side) => format!("move {} one cell {side}", standing(thing, at)),
            Self::Swap(a, b) => {
                let pieces = [a, b]
                    .into_iter()
                    .filter_map(|at| Some(standing(Thing::Piece(setting.start.piece(at)?), at)));
                format!("swap {}", pieces.collect::<Vec<_>>().join(" and "))
            }
            Self::Turn(at, kind) => {
                let piece = vocabulary.piece(kind);
                let way = piece.traits.facing.expect("only a piece that faces is turned");
                format!("turn {} at {} to face {way}", piece.name, grid.cell(at))
            }
            Self::Add(thing, at) => {
                format!("add {} at {}", thing.name(setting, thing.alone()), grid.cell(at))
            }
            Self::Fence(_, _, is_on) => {
                let cells: Vec<_> = self.cells(setting).iter().map(Cell::to_string).collect();
                format!(
                    "{} fence between {}",
                    if is_on { "add a" } else { "remove the" },
                    cells.join(" and ")
                )
            }
            Self::Set(counter, value) => {
                format!("start with {} = {value}", vocabulary.counters[counter.0].name)
            }
        }
    }
}

impl Thing {
    fn alone(self) -> Tile {
        match self {
            Self::Piece(kind) => Tile { kind: Some(kind), ..Tile::default() },
            Self::Mark(mark) => Tile { marks: MarkSet::default().with(mark), ..Tile::default() },
        }
    }

    /// With its glyph, if it is a body or one of a family: `car C`.
    fn name(self, setting: &Setting, tile: Tile) -> String {
        let vocabulary = setting.vocabulary();
        match self {
            Self::Mark(mark) => vocabulary.marks[mark.0].name.clone(),
            Self::Piece(kind) => {
                let piece = vocabulary.piece(kind);
                let glyph = piece
                    .glyphs
                    .get(usize::from(tile.label.0))
                    .filter(|_| piece.form != Form::Single);
                glyph.map_or_else(|| piece.name.clone(), |glyph| format!("{} {glyph}", piece.name))
            }
        }
    }
}
