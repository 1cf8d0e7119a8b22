//! A state in its plainest form: what is on each cell.

use std::hash::{Hash, Hasher};

use crate::grid::{CellId, Grid, Region};
use crate::level::Picture;
use crate::rules::{Kind, Label, MarkId, Tile, Vocabulary};

/// Which body a cell is part of.
#[derive(Clone, Copy, Debug, Eq)]
pub(crate) struct BodyTag {
    /// The body's first cell in reading order.
    pub first: CellId,
    /// Only for drawing: bodies of one shape are interchangeable.
    pub label: Label,
}

impl PartialEq for BodyTag {
    fn eq(&self, other: &Self) -> bool {
        self.first == other.first
    }
}

impl Hash for BodyTag {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.first.hash(hasher);
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct State {
    /// By position.
    pub pieces: Vec<Option<Kind>>,
    /// By position; has no entries if the rules declare no body.
    pub bodies: Vec<Option<BodyTag>>,
    /// By [`MarkId`].
    pub marks: Vec<Region>,
    /// By [`CounterId`](crate::rules::CounterId).
    pub counters: Vec<i64>,
}

impl State {
    /// What a picture shows, with every counter at its declared start.
    pub fn from_picture(picture: &Picture, grid: &Grid, vocabulary: &Vocabulary) -> Self {
        let tile = |cell: CellId| picture.tiles[cell.index()].unwrap_or_default();
        let marked = |mark| grid.cells().iter().filter(move |&at| tile(at).marks.contains(mark));
        let has_bodies = vocabulary.kinds().any(|kind| vocabulary.is_body(kind));
        let mut state = Self {
            pieces: picture.tiles.iter().map(|tile| tile.and_then(|tile| tile.kind)).collect(),
            bodies: vec![None; if has_bodies { grid.area() } else { 0 }],
            marks: (0..vocabulary.marks.len()).map(|id| grid.region(marked(MarkId(id)))).collect(),
            counters: vocabulary.counters.iter().map(|counter| counter.start).collect(),
        };
        for first in grid.cells().iter() {
            let Tile { kind, label, .. } = tile(first);
            if kind.is_some_and(|kind| vocabulary.is_body(kind)) && state.body(first).is_none() {
                let is_alike = |_, to| (tile(to).kind, tile(to).label) == (kind, label);
                state.tag_body(&grid.spread(grid.region([first]), grid.sides(), is_alike), label);
            }
        }
        state
    }

    #[inline]
    pub fn piece(&self, cell: CellId) -> Option<Kind> {
        self.pieces[cell.index()]
    }

    #[inline]
    pub fn body(&self, cell: CellId) -> Option<BodyTag> {
        self.bodies.get(cell.index()).copied().flatten()
    }

    /// Puts a piece that is no body, or none, on a cell.
    pub fn put(&mut self, cell: CellId, piece: Option<Kind>) {
        self.pieces[cell.index()] = piece;
        if let Some(tag) = self.bodies.get_mut(cell.index()) {
            *tag = None;
        }
    }

    /// Makes `cell` part of the body that has `cells`.
    pub fn tag_part(&mut self, cell: CellId, cells: &Region, label: Label) {
        self.bodies[cell.index()] = cells.first().map(|first| BodyTag { first, label });
    }

    /// Gives the bodies of each declaration its glyphs in turn, so that neighbours look apart.
    pub fn relabel(&mut self, vocabulary: &Vocabulary) {
        let mut used = vec![0; vocabulary.pieces.len()];
        for at in 0..self.bodies.len() {
            let (Some(BodyTag { first, .. }), Some(kind)) = (self.bodies[at], self.pieces[at])
            else {
                continue;
            };
            self.bodies[at] = if first.index() == at {
                let label = used[kind.index()] % vocabulary.piece(kind).glyphs.len().max(1);
                used[kind.index()] += 1;
                Some(BodyTag { first, label: Label(label as u16) })
            } else {
                self.body(first)
            };
        }
    }

    /// Makes one body of `cells`.
    pub fn tag_body(&mut self, cells: &Region, label: Label) {
        let tag = cells.first().map(|first| BodyTag { first, label });
        cells.iter().for_each(|cell| self.bodies[cell.index()] = tag);
    }

    /// The body or the patch of one piece that `cell` is part of; no cells if it is empty.
    pub fn group(&self, grid: &Grid, cell: CellId) -> Region {
        match (self.piece(cell), self.body(cell)) {
            (None, _) => grid.region([]),
            (_, Some(body)) => {
                let later = (body.first.index()..grid.area()).map(CellId::new);
                grid.region(later.filter(|&other| self.body(other) == Some(body)))
            }
            (kind, None) => {
                grid.spread(grid.region([cell]), grid.sides(), |_, to| self.piece(to) == kind)
            }
        }
    }

    /// The groups that meet `region`, in the order in which it meets them.
    pub fn groups(&self, grid: &Grid, region: &Region) -> Vec<Region> {
        let mut covered = grid.region([]);
        let mut groups = Vec::new();
        for cell in region.iter() {
            if self.piece(cell).is_some() && !covered.contains(cell) {
                let group = self.group(grid, cell);
                covered = covered.combine(&group, |a, b| a | b);
                groups.push(group);
            }
        }
        groups
    }

    pub fn tile(&self, cell: CellId) -> Tile {
        let marks = (0..self.marks.len()).filter(|&mark| self.marks[mark].contains(cell));
        Tile {
            kind: self.piece(cell),
            label: self.body(cell).map(|body| body.label).unwrap_or_default(),
            marks: marks.map(MarkId).collect(),
        }
    }

    /// The cells on which two states differ.
    pub fn difference(&self, other: &Self, grid: &Grid) -> Region {
        let differs =
            |&at: &CellId| (self.piece(at), self.body(at)) != (other.piece(at), other.body(at));
        let pieces = grid.region(grid.cells().iter().filter(differs));
        let marks = self.marks.iter().zip(&other.marks);
        marks.fold(pieces, |cells, (a, b)| {
            cells.combine(&a.clone().combine(b, |a, b| a ^ b), |a, b| a | b)
        })
    }
}
