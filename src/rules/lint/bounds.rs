//! What is certain of an expression in every state of every level.

use std::ops::{BitAnd, BitOr, Sub};

use crate::rules::{
    Action, Arithmetic, Comparison, Condition, Kind, KindSet, MarkId, MarkSet, Meaning, NumberExpr,
    RegionExpr, SetOp, Step, Vocabulary, Write,
};

/// Some of the things that a cell can hold: pieces, and no piece.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Contents {
    pub kinds: KindSet,
    pub empty: bool,
}

impl Contents {
    pub fn is_nothing(self) -> bool {
        self == Self::default()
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

/// A region has only cells that hold one of `at_most`, and every cell that holds one of `at_least`.
#[derive(Clone, Copy, Default)]
struct Bounds {
    at_least: Contents,
    at_most: Contents,
}

impl Bounds {
    fn exactly(contents: Contents) -> Self {
        Self { at_least: contents, at_most: contents }
    }

    fn within(at_most: Contents) -> Self {
        Self { at_least: Contents::default(), at_most }
    }

    fn combine(self, op: SetOp, other: Self) -> Self {
        let (at_least, at_most) = match op {
            SetOp::Intersection => (self.at_least & other.at_least, self.at_most & other.at_most),
            SetOp::Union => (self.at_least | other.at_least, self.at_most | other.at_most),
            SetOp::Difference => (self.at_least - other.at_most, self.at_most - other.at_least),
            SetOp::Toggle => {
                let only_other = other.combine(SetOp::Difference, self);
                return self.combine(SetOp::Difference, other).combine(SetOp::Union, only_other);
            }
        };
        Self { at_least, at_most }
    }
}

/// The least and the greatest that a number can be.
#[derive(Clone, Copy)]
pub(super) struct Interval(pub i64, pub i64);

impl Interval {
    fn apply(self, op: Arithmetic, other: Self) -> Self {
        let saturating = match op {
            Arithmetic::Add => i64::saturating_add,
            Arithmetic::Subtract => i64::saturating_sub,
            Arithmetic::Multiply => i64::saturating_mul,
        };
        let corners = [(self.0, other.0), (self.0, other.1), (self.1, other.0), (self.1, other.1)];
        let mut ends = corners.map(|(a, b)| saturating(a, b));
        ends.sort_unstable();
        Self(ends[0], ends[3])
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 <= other.1 && other.0 <= self.1
    }

    /// Whether the comparison can come out as `outcome`.
    fn can_compare(self, comparison: Comparison, other: Self, outcome: bool) -> bool {
        let orders = [(self.0 < other.1, -1), (self.meets(other), 0), (self.1 > other.0, 1)];
        orders.into_iter().any(|(possible, sign)| possible && comparison.holds(sign, 0) == outcome)
    }
}

/// The pieces and marks that are taken to exist. All others are on no board.
#[derive(Clone, Copy)]
pub(super) struct Stock<'v> {
    vocabulary: &'v Vocabulary,
    pub kinds: KindSet,
    pub marks: MarkSet,
}

impl<'v> Stock<'v> {
    pub fn declared(vocabulary: &'v Vocabulary) -> Self {
        let marks = (0..vocabulary.marks.len()).map(MarkId).collect();
        Self { vocabulary, kinds: vocabulary.kinds().collect(), marks }
    }

    /// What a picture can show.
    pub fn drawable(vocabulary: &'v Vocabulary) -> Self {
        let tiles = vocabulary.meanings.values().filter_map(|meaning| match meaning {
            Meaning::Cell(tile) => Some(tile),
            Meaning::Void => None,
        });
        let kinds = tiles.clone().filter_map(|tile| tile.kind).collect();
        Self { vocabulary, kinds, marks: tiles.flat_map(|tile| tile.marks.iter()).collect() }
    }

    /// Adds what `step`, or a step inside it, can put on the board.
    pub fn add_writes(&mut self, step: &Step) {
        step.walk(&mut |step| {
            written_kinds(step, &mut |kind| self.kinds.insert(kind));
            if let Action::SetMark(mark, _) = step.item {
                self.marks = self.marks.with(mark);
            }
        });
    }

    /// What the cells of `region` can hold. Nothing, if it never has a cell.
    pub fn contents(&self, region: &RegionExpr) -> Contents {
        self.bounds(region).at_most
    }

    fn bounds(&self, region: &RegionExpr) -> Bounds {
        let anything = Contents { kinds: self.kinds, empty: true };
        match region {
            RegionExpr::Kinds(kinds) => {
                Bounds::exactly(Contents { kinds: *kinds & self.kinds, empty: false })
            }
            RegionExpr::Empty => Bounds::exactly(Contents { empty: true, ..Contents::default() }),
            RegionExpr::Board => Bounds::exactly(anything),
            RegionExpr::Mark(mark) if !self.marks.contains(*mark) => Bounds::default(),
            RegionExpr::Combine(SetOp::Difference | SetOp::Toggle, a, b) if a == b => {
                Bounds::default()
            }
            RegionExpr::Combine(op, a, b) => self.bounds(a).combine(*op, self.bounds(b)),
            RegionExpr::Flood { from, through } | RegionExpr::Ray { from, through, .. } => {
                match self.contents(from) {
                    from if from.is_nothing() => Bounds::default(),
                    from => Bounds::within(from | self.contents(through)),
                }
            }
            RegionExpr::Group(met) => {
                Bounds::within(Contents { empty: false, ..self.contents(met) })
            }
            RegionExpr::Near(inner, _) | RegionExpr::Start(inner)
                if self.contents(inner).is_nothing() =>
            {
                Bounds::default()
            }
            _ => Bounds::within(anything),
        }
    }

    pub fn interval(&self, number: &NumberExpr) -> Interval {
        match number {
            NumberExpr::Literal(value) => Interval(*value, *value),
            NumberExpr::Counter(counter) => {
                let range = &self.vocabulary.counters[counter.0].range;
                Interval(*range.start(), *range.end())
            }
            NumberExpr::Arithmetic(op, a, b) => self.interval(a).apply(*op, self.interval(b)),
            NumberExpr::Count(region) | NumberExpr::Row(region) | NumberExpr::Col(region) => {
                Interval(0, if self.contents(region).is_nothing() { 0 } else { i64::MAX })
            }
        }
    }

    /// False only if `condition` never comes out as `outcome`.
    pub fn can_be(&self, condition: &Condition, outcome: bool) -> bool {
        match (condition, outcome) {
            (Condition::Any(region), _) => !outcome || !self.contents(region).is_nothing(),
            (Condition::Compare(comparison, a, b), _) => {
                self.interval(a).can_compare(*comparison, self.interval(b), outcome)
            }
            (Condition::Not(inner), _) => self.can_be(inner, !outcome),
            (Condition::And(a, b), true) | (Condition::Or(a, b), false) => {
                self.can_be(a, outcome) && self.can_be(b, outcome)
            }
            (Condition::And(a, b) | Condition::Or(a, b), _) => {
                self.can_be(a, outcome) || self.can_be(b, outcome)
            }
        }
    }
}

/// The pieces that this one step writes by name.
pub(super) fn written_kinds(step: &Step, visit: &mut impl FnMut(Kind)) {
    let mut write = |write| {
        if let Write::Piece(kind) = write {
            visit(kind);
        }
    };
    match &step.item {
        Action::Match(pattern) | Action::Each(pattern) => {
            pattern.terms.iter().filter_map(|term| term.write).for_each(write);
        }
        Action::Fill(_, piece) => write(*piece),
        _ => {}
    }
}
