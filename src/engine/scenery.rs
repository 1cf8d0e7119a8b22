//! What the rules can never change.

use std::ops::{BitAnd, BitOr, Sub};

use crate::rules::{
    Action, Block, Choices, Definition, Kind, KindSet, MarkSet, Pattern, RegionExpr, SetOp, Slot,
    Test, Write,
};

/// A set of things that a cell can hold: pieces, and nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Contents {
    pub kinds: KindSet,
    pub empty: bool,
}

impl Contents {
    pub const EMPTY: Self = Self { kinds: KindSet::NONE, empty: true };
    pub const ANY: Self = Self { kinds: KindSet::ALL, empty: true };

    pub fn of(kinds: KindSet) -> Self {
        Self { kinds, empty: false }
    }

    #[inline]
    pub fn contains(&self, content: Option<Kind>) -> bool {
        content.map_or(self.empty, |kind| self.kinds.contains(kind))
    }

    pub fn is_nothing(&self) -> bool {
        *self == Self::default()
    }
}

impl BitOr for Contents {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { kinds: self.kinds | other.kinds, empty: self.empty || other.empty }
    }
}

impl BitAnd for Contents {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self { kinds: self.kinds & other.kinds, empty: self.empty && other.empty }
    }
}

impl Sub for Contents {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { kinds: self.kinds - other.kinds, empty: self.empty && !other.empty }
    }
}

/// What is known of a region from its expression alone.
#[derive(Clone, Copy)]
pub(crate) struct Holdings {
    /// Its cells hold only these.
    pub may: Contents,
    /// Every cell that holds one of these is in it.
    pub all: Contents,
}

impl Holdings {
    /// `bound` says what a binding's cells may hold.
    pub fn of(region: &RegionExpr, bound: &impl Fn(Slot) -> Contents) -> Self {
        let exactly = |contents| Self { may: contents, all: contents };
        let among = |may| Self { may, all: Contents::default() };
        match region {
            RegionExpr::Kinds(kinds) => exactly(Contents::of(*kinds)),
            RegionExpr::Empty => exactly(Contents::EMPTY),
            RegionExpr::Board => exactly(Contents::ANY),
            RegionExpr::Binding(slot) => among(bound(*slot)),
            RegionExpr::Group(of) => among(Self::of(of, bound).may - Contents::EMPTY),
            RegionExpr::Flood { from, through } | RegionExpr::Ray { from, through, .. } => {
                let from = Self::of(from, bound);
                Self { may: from.may | Self::of(through, bound).may, all: from.all }
            }
            RegionExpr::Combine(operator, a, b) => {
                let (a, b) = (Self::of(a, bound), Self::of(b, bound));
                match operator {
                    SetOp::Intersection => Self { may: a.may & b.may, all: a.all & b.all },
                    SetOp::Union => Self { may: a.may | b.may, all: a.all | b.all },
                    SetOp::Difference => Self { may: a.may - b.all, all: a.all - b.may },
                    SetOp::Toggle => Self {
                        may: (a.may - b.all) | (b.may - a.all),
                        all: (a.all - b.may) | (b.all - a.may),
                    },
                }
            }
            RegionExpr::Mark(_)
            | RegionExpr::Placed
            | RegionExpr::Near(..)
            | RegionExpr::Edge(_)
            | RegionExpr::Start(_) => among(Contents::ANY),
        }
    }
}

/// Which pieces and marks some rule can add, move or remove. The rest are scenery.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scenery {
    changing: KindSet,
    /// The pieces that some rule writes by name, which need not be in a level to appear.
    pub created: KindSet,
    pub changing_marks: MarkSet,
}

impl Scenery {
    pub fn of(rules: &Definition) -> Self {
        let mut scenery = Self::default();
        let blocks = rules.moves.iter().map(|rule| &rule.body);
        blocks.chain([&rules.after]).for_each(|block| scenery.note_block(block));
        scenery
    }

    fn note_block(&mut self, block: &Block) {
        // Whatever comes to a binding's cells later was put there by a rule, and is noted there.
        let mut bound = vec![Contents::default(); block.slots];
        for step in &block.steps {
            step.walk(&mut |step| {
                let may = |region| Holdings::of(region, &|slot| bound[slot.0]).may;
                match &step.item {
                    Action::Match(pattern) | Action::Each(pattern) => {
                        self.note_pattern(pattern, &mut bound);
                    }
                    Action::Pick(slot, Choices::Groups(region) | Choices::Kinds(region)) => {
                        bound[slot.0] = may(region);
                    }
                    Action::Fill(region, write) => self.note_write(may(region), *write, &bound),
                    Action::Shift(region, _) => self.changing = self.changing | may(region).kinds,
                    Action::SetMark(mark, _) => {
                        self.changing_marks = self.changing_marks.with(*mark)
                    }
                    _ => {}
                }
            });
        }
    }

    fn note_pattern(&mut self, pattern: &Pattern, bound: &mut [Contents]) {
        let accepted = |test: &Test| match test {
            Test::In(region) => Holdings::of(region, &|slot| bound[slot.0]).may,
            _ => Contents::default(),
        };
        let accepted: Vec<_> = pattern.terms.iter().map(|term| accepted(&term.test)).collect();
        for (term, &contents) in pattern.terms.iter().zip(&accepted) {
            term.binds.into_iter().for_each(|slot| bound[slot.0] = contents);
        }
        for (term, &contents) in pattern.terms.iter().zip(&accepted) {
            term.write.into_iter().for_each(|write| self.note_write(contents, write, bound));
        }
    }

    fn note_write(&mut self, over: Contents, write: Write, bound: &[Contents]) {
        self.changing = self.changing | over.kinds;
        match write {
            Write::Empty => {}
            Write::Piece(kind) => {
                self.created.insert(kind);
                self.changing.insert(kind);
            }
            Write::Held(slot) => self.changing = self.changing | bound[slot.0].kinds,
        }
    }

    /// Whether every piece of this kind stays where the level puts it, and none is ever added.
    pub fn is_fixed(&self, kind: Kind) -> bool {
        !self.changing.contains(kind)
    }

    /// Whether a region is the same in every state, given the same bindings.
    pub fn is_constant(&self, region: &RegionExpr) -> bool {
        match region {
            RegionExpr::Kinds(kinds) => (*kinds & self.changing).is_empty(),
            RegionExpr::Mark(mark) => !self.changing_marks.contains(*mark),
            RegionExpr::Empty | RegionExpr::Placed | RegionExpr::Group(_) => false,
            RegionExpr::Binding(_)
            | RegionExpr::Board
            | RegionExpr::Edge(_)
            | RegionExpr::Start(_) => true,
            RegionExpr::Near(of, _) => self.is_constant(of),
            RegionExpr::Combine(_, a, b)
            | RegionExpr::Flood { from: a, through: b }
            | RegionExpr::Ray { from: a, through: b, .. } => {
                self.is_constant(a) && self.is_constant(b)
            }
        }
    }
}
