//! Checked rules: typed trees with every name resolved and every `let` written out.
//!
//! Trees compare equal when they mean the same, wherever in a file they were written.

use std::ops::Range;

use super::{CounterId, Interval, Kind, KindSet, MarkId, Movement};
use crate::grid::{Direction, Directions, Freedom, Turn};

/// The bytes of the rules file that something came from. All origins compare equal.
#[derive(Clone, Debug, Default)]
pub(crate) struct Origin(pub Range<usize>);

impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// A binding. Those of one move, or of `after`, are numbered from 0 in order of appearance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Slot(pub usize);

impl Slot {
    /// The binding of a file's `n`th quantifier. These are numbered from the other end, since one
    /// that stands in a `let` may be written out in any move.
    pub fn of_quantifier(n: usize) -> Self {
        Self(usize::MAX - n)
    }

    pub fn is_of_quantifier(self) -> bool {
        self.0 > usize::MAX / 2
    }
}

/// The value beside the first condition that holds.
pub(crate) type Cases<T> = Vec<(Condition, T)>;

/// An expression that is read once for each value of a binding.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Quantified<T> {
    pub slot: Slot,
    pub over: Choices,
    pub body: T,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SetOp {
    Intersection,
    Union,
    Difference,
    Toggle,
}

impl SetOp {
    #[inline]
    pub fn apply(self, a: u64, b: u64) -> u64 {
        match self {
            Self::Intersection => a & b,
            Self::Union => a | b,
            Self::Difference => a & !b,
            Self::Toggle => a ^ b,
        }
    }
}

/// No number inside a region can fault.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum RegionExpr {
    /// The cells that hold any of these pieces. A union of pieces is one of these.
    Kinds(KindSet),
    Mark(MarkId),
    Binding(Slot),
    Empty,
    Board,
    Placed,
    Combine(SetOp, Box<RegionExpr>, Box<RegionExpr>),
    Near(Box<RegionExpr>, DirectionsExpr),
    /// `near` with a distance.
    Far(Box<RegionExpr>, DirectionsExpr, Box<NumberExpr>),
    Flood {
        from: Box<RegionExpr>,
        through: Box<RegionExpr>,
    },
    Ray {
        from: Box<RegionExpr>,
        through: Box<RegionExpr>,
        along: DirectionsExpr,
    },
    Group(Box<RegionExpr>),
    Edge(DirectionsExpr),
    /// Holds no binding, but for those of quantifiers over numbers.
    Start(Box<RegionExpr>),
    First(Box<RegionExpr>),
    /// What the plain terms of a pattern cover. It has no run, and neither binds nor writes.
    Matches(Box<Pattern>),
    /// No cell, if no condition holds.
    Cases(Cases<RegionExpr>),
    Union(Box<Quantified<RegionExpr>>),
}

/// The directions of a binding, turned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Picked {
    pub slot: Slot,
    pub turn: Turn,
}

/// The union of some fixed directions and some picked ones.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct DirectionsExpr {
    pub fixed: Directions,
    pub picked: Vec<Picked>,
}

impl DirectionsExpr {
    pub fn fixed(directions: impl Into<Directions>) -> Self {
        Self { fixed: directions.into(), picked: Vec::new() }
    }

    pub fn bound(slot: Slot) -> Self {
        Self { fixed: Directions::NONE, picked: vec![Picked { slot, turn: Turn::NONE }] }
    }

    /// These directions and one more.
    pub fn with(&self, direction: Direction) -> Self {
        Self { fixed: self.fixed | direction.into(), picked: self.picked.clone() }
    }

    /// The directions, given those of each binding.
    #[inline]
    pub fn given(&self, bound: impl Fn(Slot) -> Directions) -> Directions {
        self.picked.iter().fold(self.fixed, |all, of| all | bound(of.slot).turned(of.turn))
    }
}

/// Directions of which some depend on the state.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct DirectionSet {
    pub sure: DirectionsExpr,
    /// Each is in the set while its condition holds. None is listed twice.
    pub conditional: Vec<(Condition, Direction)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Min,
    Max,
}

impl Arithmetic {
    /// `None` on overflow, or for a division by 0.
    #[inline]
    pub fn apply(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide => a.checked_div_euclid(b),
            Self::Remainder => a.checked_rem_euclid(b),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum NumberExpr {
    Literal(i64),
    Counter(CounterId),
    Arithmetic(Arithmetic, Box<NumberExpr>, Box<NumberExpr>),
    Count(RegionExpr),
    Row(RegionExpr),
    Col(RegionExpr),
    /// With the values that it can have.
    Binding(Slot, Interval),
    /// 0, if no condition holds.
    Cases(Cases<NumberExpr>),
    /// Cannot fault.
    Sum(Box<Quantified<NumberExpr>>),
    /// Cannot fault, and is kept within [`Interval::PRODUCTS`].
    Product(Box<Quantified<NumberExpr>>),
    /// The total of the clue of the unit that a quantifier has bound.
    Clue(Slot),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    /// The same comparison with its sides swapped.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Greater => Self::Less,
            Self::AtLeast => Self::AtMost,
            Self::Equal | Self::NotEqual => self,
        }
    }

    #[inline]
    pub fn holds(self, a: i64, b: i64) -> bool {
        match self {
            Self::Equal => a == b,
            Self::NotEqual => a != b,
            Self::Less => a < b,
            Self::AtMost => a <= b,
            Self::Greater => a > b,
            Self::AtLeast => a >= b,
        }
    }
}

/// `none(R)` is `Not(Any(R))`, `R != S` is `Any(R ^ S)`, and `R == S` is its `Not`.
/// `all x in P: C` is `not some x in P: not C`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Condition {
    Constant(bool),
    Any(RegionExpr),
    Compare(Comparison, NumberExpr, NumberExpr),
    Not(Box<Condition>),
    And(Box<Condition>, Box<Condition>),
    Or(Box<Condition>, Box<Condition>),
    /// Whether two sets of directions are equal.
    Same(DirectionsExpr, DirectionsExpr),
    /// Whether a binding held this piece when it was bound.
    Held(Slot, Kind),
    Some(Box<Quantified<Condition>>),
    /// Whether the level's shape lies somewhere on the board.
    Formed,
    /// Whether no piece occurs twice in a region.
    Distinct(RegionExpr),
    /// Whether the stretches of a region along a bound unit are as long as the unit's clue says.
    Runs(RegionExpr, Slot),
}

/// What a left-hand term accepts. Its region holds no binding of the same pattern.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Test {
    /// `_`
    Anything,
    /// `R` or `x:R`
    In(RegionExpr),
    /// `!R`
    NotIn(RegionExpr),
    /// `R*`
    Run(RegionExpr),
}

/// What a right-hand term, `fill` or `clear` writes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Write {
    Empty,
    Piece(Kind),
    /// The piece that the binding held when it was bound, or none.
    Held(Slot),
    /// The piece that is listed beside the value of a number, which cannot fault.
    Member(Box<NumberExpr>, Vec<(i64, Kind)>),
    /// `x:P`: a `Piece` or a `Member`, with the tags that a binding held.
    Changed(Slot, Box<Write>),
}

impl Write {
    /// What says which piece it is.
    pub fn piece(&self) -> &Self {
        if let Self::Changed(_, piece) = self { piece } else { self }
    }

    /// The binding whose tags it has.
    pub fn tags(&self) -> Option<Slot> {
        match self {
            Self::Held(slot) | Self::Changed(slot, _) => Some(*slot),
            Self::Empty | Self::Piece(_) | Self::Member(..) => None,
        }
    }
}

/// One place of a pattern, both sides together. Only a `Test::In` binds or writes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Term {
    pub test: Test,
    pub binds: Option<Slot>,
    pub write: Option<Write>,
    /// The left-hand term.
    pub origin: Origin,
}

impl Term {
    /// Whether its cell is part of a move's spelling.
    pub fn is_named(&self) -> bool {
        self.binds.is_some() || self.write.is_some()
    }
}

/// How the terms of a pattern lie to each other, whatever they accept.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stencil {
    /// By term, row after row, whether it is a run.
    pub runs: Box<[bool]>,
    /// The length of a row.
    pub width: usize,
    /// The index of the term from which the others are laid out.
    pub anchor: usize,
    /// Whether matches are taken from the far end of their direction.
    pub is_front_first: bool,
}

impl Stencil {
    /// Whether the anchors of matches along a direction are taken against reading order.
    pub fn runs_backwards(&self, direction: Direction) -> bool {
        self.is_front_first && direction.is_forwards()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pattern {
    /// Row after row.
    pub terms: Vec<Term>,
    pub stencil: Stencil,
    pub along: DirectionsExpr,
    /// The condition after `where`.
    pub guard: Option<Located<Condition>>,
}

/// The values that a `pick`, a `for` or a quantifier gives its binding.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Choices {
    Directions(DirectionsExpr),
    Numbers(Interval),
    /// Never in a `pick`.
    Cells(RegionExpr),
    Groups(RegionExpr),
    Kinds(RegionExpr),
    /// The ways to lay the first region within the second. Outside a `pick`, the first is a `Start`.
    Placements(Box<[RegionExpr; 2]>, Freedom),
    /// Never in a `pick`.
    Units(Units),
    /// Pieces of one family, each as the number of its [`Kind`]. Only in the `pick` of an entry.
    Members(KindSet),
}

/// A way to cut the board into units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Division {
    Rows,
    Cols,
    /// Of so many rows and columns.
    Blocks(usize, usize),
    Zones,
}

/// `rows | cols`, and the like.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Units {
    pub divisions: Vec<Division>,
    /// Whether those without a clue are left out.
    pub need_clue: bool,
}

/// What a `let` inside a move keeps.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kept {
    Region(RegionExpr),
    Number(NumberExpr),
    Directions(DirectionSet),
}

/// How long a `repeat` goes on. It always ends with a round that changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rounds {
    Times(u64),
    /// Going in circles is a fault.
    ToRest,
    /// Going in circles is illegal.
    ToRestOrFail,
}

impl Rounds {
    pub fn count(self) -> Option<u64> {
        if let Self::Times(times) = self { Some(times) } else { None }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    /// A choice; stands only directly in a move.
    Match(Pattern),
    /// A choice; stands only directly in a move. `pick a in A, b in B` is two steps.
    Pick(Slot, Choices),
    Require(Condition),
    /// `fill`, and `clear` as a fill with `Write::Empty`.
    Fill(RegionExpr, Write),
    Shift(RegionExpr, DirectionsExpr),
    /// `turn` and `place`.
    Carry(RegionExpr, Box<Movement<RegionExpr>>),
    /// `m ^= R` is `m = m ^ R`, and likewise the other assignments.
    SetMark(MarkId, RegionExpr),
    /// `n += E` is `n = n + E`.
    SetCounter(CounterId, NumberExpr),
    Each(Pattern),
    /// Runs the first branch whose condition holds, else `otherwise`.
    If {
        branches: Vec<Branch>,
        otherwise: Vec<Step>,
    },
    Repeat(Rounds, Vec<Step>),
    Let(Slot, Kept),
    For(Slot, Choices, Vec<Step>),
    /// Runs the steps that are listed beside the value of a number, which cannot fault. Illegal if
    /// there are none. An assignment to `held[n]` is one of these.
    Select(NumberExpr, Vec<(i64, Vec<Step>)>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Branch {
    pub condition: Located<Condition>,
    pub body: Vec<Step>,
}

/// Something with the place where it was written.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Located<T> {
    pub item: T,
    pub origin: Origin,
}

pub(crate) type Step = Located<Action>;

/// Steps, with the number of bindings that they make.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Block {
    pub steps: Vec<Step>,
    pub slots: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct MoveRule {
    pub name: String,
    /// The name where it is declared.
    pub origin: Origin,
    pub cost: u32,
    /// The binding that a chain follows. Exactly one step directly in the move carries it:
    /// a `Match` with one `Write::Held` of it, or a `Shift` of exactly that binding.
    pub chain: Option<Slot>,
    pub body: Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sense {
    Maximize,
    Minimize,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Objective {
    pub sense: Sense,
    pub value: Located<NumberExpr>,
}

#[derive(Clone, Debug)]
pub(crate) struct NamedHeuristic {
    pub name: String,
    pub estimate: Located<NumberExpr>,
}

/// Joins some expressions in order, in a tree no deeper than it must be. `None` if there are none.
pub(crate) fn balanced<T>(mut parts: Vec<T>, join: impl Fn(T, T) -> T) -> Option<T> {
    while parts.len() > 1 {
        let mut rest = parts.into_iter();
        let mut pair = || {
            let first = rest.next()?;
            Some(rest.by_ref().take(1).fold(first, &join))
        };
        parts = std::iter::from_fn(&mut pair).collect();
    }
    parts.pop()
}
