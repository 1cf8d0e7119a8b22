//! What a rules file declares: pieces, marks, counters, and the glyphs that draw them.

use std::ops::{BitAnd, BitOr, RangeInclusive, Sub};

use super::Origin;
use crate::grid::{Direction, ones};
use crate::hash::Map;

/// The most pieces that rules may declare. Each member of a family counts; a `body` counts once.
pub(crate) const MAX_KINDS: usize = 255;
/// The most marks that rules may declare.
pub(crate) const MAX_MARKS: usize = 32;

/// One distinct piece: a single piece, one member of a family, or a whole `body` declaration.
/// Numbered in the order declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Kind(pub u8);

impl Kind {
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct KindSet([u64; 4]);

impl KindSet {
    #[inline]
    pub fn contains(&self, kind: Kind) -> bool {
        self.0[kind.index() / 64] >> (kind.index() % 64) & 1 == 1
    }

    pub fn insert(&mut self, kind: Kind) {
        self.0[kind.index() / 64] |= 1 << (kind.index() % 64);
    }

    pub fn is_empty(&self) -> bool {
        self.0 == [0; 4]
    }

    pub fn iter(self) -> impl Iterator<Item = Kind> {
        (0..4).flat_map(move |at| ones(self.0[at]).map(move |bit| Kind((at * 64 + bit) as u8)))
    }

    fn combine(self, other: Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|at| operation(self.0[at], other.0[at])))
    }
}

impl FromIterator<Kind> for KindSet {
    fn from_iter<I: IntoIterator<Item = Kind>>(kinds: I) -> Self {
        let mut set = Self::default();
        kinds.into_iter().for_each(|kind| set.insert(kind));
        set
    }
}

impl BitOr for KindSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.combine(other, |a, b| a | b)
    }
}

impl BitAnd for KindSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.combine(other, |a, b| a & b)
    }
}

impl Sub for KindSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.combine(other, |a, b| a & !b)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct MarkId(pub usize);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct MarkSet(u32);

impl MarkSet {
    pub fn contains(self, mark: MarkId) -> bool {
        self.0 >> mark.0 & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn with(self, mark: MarkId) -> Self {
        Self(self.0 | 1 << mark.0)
    }

    pub fn iter(self) -> impl Iterator<Item = MarkId> {
        ones(u64::from(self.0)).map(MarkId)
    }
}

impl BitAnd for MarkSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for MarkSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Sub for MarkSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl FromIterator<MarkId> for MarkSet {
    fn from_iter<I: IntoIterator<Item = MarkId>>(marks: I) -> Self {
        marks.into_iter().fold(Self::default(), Self::with)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct CounterId(pub usize);

/// Which of its declaration's glyphs a body is drawn with. Not part of the state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Label(pub u16);

/// What a picture shows on one cell. The default is an empty cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Tile {
    pub kind: Option<Kind>,
    /// The default unless `kind` is a body.
    pub label: Label,
    pub marks: MarkSet,
}

impl Tile {
    /// This cell's marks under the piece of another, which brings its `tags`.
    pub fn with_piece_of(self, other: Self, tags: MarkSet) -> Self {
        Self { marks: (self.marks - tags) | (other.marks & tags), ..other }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Meaning {
    Void,
    Cell(Tile),
}

/// The shapes that a `style` line may name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Circle,
    Square,
    /// Fills its cell, and joins its neighbours.
    Block,
    Diamond,
    Triangle,
    Hexagon,
    Star,
    Ring,
    Cross,
    Dot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Style {
    pub rgba: [u8; 4],
    pub shape: Option<Shape>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Single,
    FamilyMember,
    Body,
}

/// What `value` and `facing` give for a piece or a mark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Traits {
    pub value: Option<i64>,
    pub facing: Option<Direction>,
}

#[derive(Clone, Debug)]
pub(crate) struct Piece {
    /// The name of its declaration, which the members of a family share.
    pub name: String,
    pub form: Form,
    /// None or one, except that a body has one for each [`Label`].
    pub glyphs: Vec<String>,
    pub traits: Traits,
    pub style: Option<Style>,
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub(crate) struct Mark {
    /// That of a family's member has its index: `pad[3]`.
    pub name: String,
    pub traits: Traits,
    pub style: Option<Style>,
}

#[derive(Clone, Debug)]
pub(crate) struct Counter {
    pub name: String,
    pub range: RangeInclusive<i64>,
    pub start: i64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Vocabulary {
    /// By [`Kind`].
    pub pieces: Vec<Piece>,
    /// By [`MarkId`].
    pub marks: Vec<Mark>,
    /// The marks that travel with their piece. An empty cell has none of them.
    pub tags: MarkSet,
    /// The families of marks of which a cell has at most one member.
    pub exclusive: Vec<MarkSet>,
    /// By [`CounterId`].
    pub counters: Vec<Counter>,
    /// Every declared glyph.
    pub meanings: Map<String, Meaning>,
    /// The first glyph declared for each meaning.
    pub glyphs: Map<Meaning, String>,
}

impl Vocabulary {
    pub fn piece(&self, kind: Kind) -> &Piece {
        &self.pieces[kind.index()]
    }

    pub fn kinds(&self) -> impl Iterator<Item = Kind> + use<> {
        (0..self.pieces.len()).map(|index| Kind(index as u8))
    }

    pub fn is_body(&self, kind: Kind) -> bool {
        self.piece(kind).form == Form::Body
    }

    /// The pieces that are this one facing any way: only itself, if it does not face.
    pub fn facings(&self, kind: Kind) -> KindSet {
        let piece = self.piece(kind);
        let is_turned =
            |other| piece.traits.facing.is_some() && self.piece(other).name == piece.name;
        self.kinds().filter(|&other| other == kind || is_turned(other)).collect()
    }

    fn is_members_glyph(&self, text: &str) -> bool {
        matches!(self.meanings.get(text), Some(Meaning::Cell(Tile { kind: Some(kind), .. }))
            if self.piece(*kind).form == Form::FamilyMember)
    }

    /// How a move spells a kind: a member of a family by its glyph, any other by its name,
    /// unless that is a member's glyph too.
    pub fn spelling(&self, kind: Kind) -> &str {
        let piece = self.piece(kind);
        match (piece.form, piece.glyphs.first()) {
            (Form::FamilyMember, Some(glyph)) if !glyph.trim().is_empty() => glyph,
            (_, Some(glyph)) if self.is_members_glyph(&piece.name) => glyph,
            _ => &piece.name,
        }
    }
}
