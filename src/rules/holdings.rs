//! What the cells of a region can hold, as far as its expression tells.

use std::ops::{BitAnd, BitOr, Sub};

use super::{Kind, KindSet, RegionExpr, SetOp, Slot};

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
#[derive(Clone, Copy, Default)]
pub(crate) struct Holdings {
    /// Its cells hold only these.
    pub may: Contents,
    /// Every cell that holds one of these is in it.
    pub all: Contents,
}

impl Holdings {
    pub fn exactly(contents: Contents) -> Self {
        Self { may: contents, all: contents }
    }

    pub fn within(may: Contents) -> Self {
        Self { may, all: Contents::default() }
    }

    pub fn combine(self, operator: SetOp, other: Self) -> Self {
        let less = |a: Self, b: Self| Self { may: a.may - b.all, all: a.all - b.may };
        match operator {
            SetOp::Intersection => Self { may: self.may & other.may, all: self.all & other.all },
            SetOp::Union => Self { may: self.may | other.may, all: self.all | other.all },
            SetOp::Difference => less(self, other),
            SetOp::Toggle => less(self, other).combine(SetOp::Union, less(other, self)),
        }
    }

    /// `bound` says what a binding's cells may hold.
    pub fn of(region: &RegionExpr, bound: &impl Fn(Slot) -> Contents) -> Self {
        match region {
            RegionExpr::Kinds(kinds) => Self::exactly(Contents::of(*kinds)),
            RegionExpr::Empty => Self::exactly(Contents::EMPTY),
            RegionExpr::Board => Self::exactly(Contents::ANY),
            RegionExpr::Binding(slot) => Self::within(bound(*slot)),
            RegionExpr::Group(of) => Self::within(Self::of(of, bound).may - Contents::EMPTY),
            RegionExpr::Flood { from, through } | RegionExpr::Ray { from, through, .. } => {
                let from = Self::of(from, bound);
                Self { may: from.may | Self::of(through, bound).may, all: from.all }
            }
            RegionExpr::Combine(operator, a, b) => {
                Self::of(a, bound).combine(*operator, Self::of(b, bound))
            }
            RegionExpr::Mark(_)
            | RegionExpr::Placed
            | RegionExpr::Near(..)
            | RegionExpr::Edge(_)
            | RegionExpr::Start(_) => Self::within(Contents::ANY),
        }
    }
}
