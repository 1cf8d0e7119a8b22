//! The values that a number can have.

use super::{Arithmetic, Comparison, MAX_CLUE, NumberExpr, RegionExpr, Vocabulary};
use crate::grid::MAX_SIDE;

/// The least and the greatest that a number can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Interval(pub i64, pub i64);

impl Interval {
    pub const ANY: Self = Self(i64::MIN, i64::MAX);
    /// Covers every count, row and column, and the rounds of any quantifier. A hex grid has two columns for each cell.
    pub const CELLS: Self = Self(0, 2 * (MAX_SIDE * MAX_SIDE) as i64);
    /// A `product` stops at these ends, so no two factors overflow. How they are grouped makes no difference.
    pub const PRODUCTS: Self = Self(-(i32::MAX as i64), i32::MAX as i64);

    pub fn at(value: i64) -> Self {
        Self(value, value)
    }

    /// The least interval that covers both.
    pub fn or(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.max(other.1))
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 <= other.1 && other.0 <= self.1
    }

    /// `None` if it may overflow or divide by 0.
    pub fn apply(self, operator: Arithmetic, other: Self) -> Option<Self> {
        let divides = matches!(operator, Arithmetic::Divide | Arithmetic::Remainder);
        if divides && other.meets(Self::at(0)) {
            return None;
        }
        // But for the remainder, each is monotonic in either operand while the other stays.
        let corners = [(self.0, other.0), (self.0, other.1), (self.1, other.0), (self.1, other.1)];
        let ends = corners.into_iter().try_fold(Self(i64::MAX, i64::MIN), |all, (a, b)| {
            operator.apply(a, b).map(|corner| all.or(Self::at(corner)))
        })?;
        if operator == Arithmetic::Remainder && (self.0, other.0) != (self.1, other.1) {
            return Some(Self(0, (other.0.unsigned_abs().max(other.1.unsigned_abs()) - 1) as i64));
        }
        Some(ends)
    }

    /// Whether the comparison can come out as `outcome`.
    pub fn can_compare(self, comparison: Comparison, other: Self, outcome: bool) -> bool {
        let orders = [(self.0 < other.1, -1), (self.meets(other), 0), (self.1 > other.0, 1)];
        orders.into_iter().any(|(possible, sign)| possible && comparison.holds(sign, 0) == outcome)
    }
}

impl NumberExpr {
    /// Its values in any state, or `None` if it may fault. `is_void` knows regions that have no cell.
    pub fn interval(
        &self,
        vocabulary: &Vocabulary,
        is_void: &impl Fn(&RegionExpr) -> bool,
    ) -> Option<Interval> {
        let of = |part: &Self| part.interval(vocabulary, is_void);
        match self {
            Self::Literal(value) => Some(Interval::at(*value)),
            Self::Counter(counter) => {
                let range = &vocabulary.counters[counter.0].range;
                Some(Interval(*range.start(), *range.end()))
            }
            Self::Arithmetic(operator, a, b) => of(a)?.apply(*operator, of(b)?),
            Self::Count(region) | Self::Row(region) | Self::Col(region) => {
                Some(if is_void(region) { Interval::at(0) } else { Interval::CELLS })
            }
            Self::Binding(_, values) => Some(*values),
            Self::Clue(_) => Some(Interval(0, MAX_CLUE * MAX_SIDE as i64)),
            Self::Cases(cases) => {
                cases.iter().try_fold(Interval::at(0), |all, (_, value)| Some(all.or(of(value)?)))
            }
            Self::Sum(each) => of(&each.body)?.apply(Arithmetic::Multiply, Interval::CELLS),
            Self::Product(each) => of(&each.body).map(|_| Interval::PRODUCTS),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_covers_every_result_and_every_fault() {
        use Arithmetic::*;
        let small = (-4..=4).flat_map(|low| (low..=4).map(move |high| Interval(low, high)));
        let ends = [Interval(i64::MIN, i64::MIN + 2), Interval(i64::MAX - 2, i64::MAX)];
        let all: Vec<_> = small.chain(ends).collect();
        for operator in [Add, Subtract, Multiply, Divide, Remainder, Min, Max] {
            for (&a, &b) in all.iter().flat_map(|a| all.iter().map(move |b| (a, b))) {
                let pairs = (a.0..=a.1).flat_map(|x| (b.0..=b.1).map(move |y| (x, y)));
                let results: Option<Vec<_>> = pairs.map(|(x, y)| operator.apply(x, y)).collect();
                let covers = a.apply(operator, b).zip(results.as_ref()).map(|(whole, results)| {
                    results.iter().all(|&result| whole.meets(Interval::at(result)))
                });
                assert_eq!(a.apply(operator, b).is_some(), results.is_some());
                assert_ne!(covers, Some(false), "{a:?} {operator:?} {b:?}");
            }
        }
    }
}
