//! Numbers, as sums of terms that each take one of a few values.

use super::regions::Members;
use super::{Circuit, Encoding, Lit};
use crate::engine::core::{Cells, Number};
use crate::error::Error;
use crate::rules::{Arithmetic, Comparison};

/// The most gates for a comparison in unary, which propagates best. Past that it is made in binary.
const MOST_UNARY_GATES: u128 = 400_000;
/// The most pairs of values that a product, a quotient or the like may have.
const MOST_PAIRS: usize = 1 << 20;

/// Values in ascending order, each with when it is taken. Exactly one is. They are wider than the
/// language's own, since the terms of a sum are regrouped.
type Term = Vec<(i128, Lit)>;

#[derive(Clone, Default)]
struct Sum {
    constant: i128,
    /// Each has several values.
    terms: Vec<Term>,
}

impl Sum {
    fn at(constant: impl Into<i128>) -> Self {
        Self { constant: constant.into(), terms: Vec::new() }
    }

    fn of(term: Term) -> Self {
        match term[..] {
            [(only, _)] => Self::at(only),
            _ => Self { constant: 0, terms: vec![term] },
        }
    }

    fn count(cells: &Members) -> Self {
        let one = |lit: Lit| match lit {
            Lit::TRUE => Self::at(1),
            _ => Self::of(vec![(0, !lit), (1, lit)]),
        };
        cells.lits().map(one).fold(Self::default(), Self::plus)
    }

    fn plus(mut self, other: Self) -> Self {
        self.constant += other.constant;
        self.terms.extend(other.terms);
        self
    }

    fn times(mut self, factor: i128) -> Self {
        if factor == 0 {
            return Self::default();
        }
        self.constant *= factor;
        for term in &mut self.terms {
            term.iter_mut().for_each(|value| value.0 *= factor);
            term.sort_unstable();
        }
        self
    }
}

impl Encoding {
    pub(super) fn compare(
        &mut self,
        comparison: Comparison,
        a: &Number,
        b: &Number,
    ) -> Result<Lit, Error> {
        let (a, b) = match (a, b) {
            (Number::Count(cells), other) => self.count_beside(cells, other)?,
            (other, Number::Count(cells)) => {
                self.count_beside(cells, other).map(|(b, a)| (a, b))?
            }
            _ => (self.sum(a)?, self.sum(b)?),
        };
        let Sum { constant, terms } = a.plus(b.times(-1));
        let holds = |difference: i128| comparison.holds(difference.signum() as i64, 0);
        let (circuit, is_equality) = (&mut self.circuit, holds(-1) == holds(1));
        let is_zero = match &terms[..] {
            [] => return Ok(holds(constant).into()),
            [only] => {
                return Ok(
                    circuit.or(only.iter().filter(|of| holds(of.0 + constant)).map(|of| of.1))
                );
            }
            [first, second] if is_equality => {
                let partner = |&(value, lit): &(i128, Lit)| {
                    let at = second.binary_search_by_key(&(-constant - value), |of| of.0).ok()?;
                    Some(circuit.and([lit, second[at].1]))
                };
                let pairs: Vec<_> = first.iter().filter_map(partner).collect();
                circuit.or(pairs)
            }
            _ if is_equality => {
                let bounds = [
                    at_least(circuit, &terms, -constant),
                    !at_least(circuit, &terms, 1 - constant),
                ];
                circuit.and(bounds)
            }
            _ => {
                let is_above =
                    at_least(circuit, &terms, i128::from(holds(0) != holds(1)) - constant);
                return Ok(if holds(1) { is_above } else { !is_above });
            }
        };
        Ok(if holds(0) { is_zero } else { !is_zero })
    }

    /// A count and what it is compared with, past whose greatest value it need not be exact.
    fn count_beside(&mut self, cells: &Cells, other: &Number) -> Result<(Sum, Sum), Error> {
        let other = self.sum(other)?;
        let most =
            other.constant + other.terms.iter().map(|term| term[term.len() - 1].0).sum::<i128>();
        let cells = self.cells_up_to(cells, most.max(0).try_into().unwrap_or(usize::MAX))?;
        Ok((Sum::count(&cells), other))
    }

    /// Each value that a number may have, with when it does.
    pub(super) fn values(&mut self, number: &Number) -> Result<Vec<(i64, Lit)>, Error> {
        let sum = self.sum(number)?;
        Ok(self.single(sum)?.into_iter().map(|(value, lit)| (value as i64, lit)).collect())
    }

    fn sum(&mut self, number: &Number) -> Result<Sum, Error> {
        Ok(match number {
            Number::Constant(value) => Sum::at(*value),
            Number::Counter(counter) => Sum::at(self.sheet.setting().start.counters[counter.0]),
            Number::Bound(_) => unreachable!("a rule has no choice"),
            Number::Count(cells) => Sum::count(&self.cells(cells, None)?),
            Number::Row(cells) => self.coordinate(cells, |cell| cell.row)?,
            Number::Col(cells) => self.coordinate(cells, |cell| cell.col)?,
            Number::Cases(cases) => {
                let (taken, is_none) = self.cases(cases)?;
                let mut values = vec![(0, is_none)];
                for (is_taken, number) in taken {
                    let sum = self.sum(number)?;
                    if is_taken == Lit::TRUE {
                        return Ok(sum);
                    }
                    let own = self.single(sum)?.into_iter();
                    values
                        .extend(own.map(|(value, lit)| (value, self.circuit.and([is_taken, lit]))));
                }
                Sum::of(self.term(values))
            }
            Number::Arithmetic(operator, a, b) => match (operator, self.sum(a)?, self.sum(b)?) {
                (Arithmetic::Add, a, b) => a.plus(b),
                (Arithmetic::Subtract, a, b) => a.plus(b.times(-1)),
                (Arithmetic::Multiply, factor, sum) | (Arithmetic::Multiply, sum, factor)
                    if factor.terms.is_empty() =>
                {
                    sum.times(factor.constant)
                }
                (Arithmetic::Remainder, sum, by) if by.terms.is_empty() && by.constant != 0 => {
                    let add = |a: i128, b: i128| (a + b).rem_euclid(by.constant);
                    let first = vec![(add(sum.constant, 0), Lit::TRUE)];
                    Sum::of(
                        sum.terms
                            .iter()
                            .try_fold(first, |all, term| self.paired(&all, term, add))?,
                    )
                }
                (_, a, b) => {
                    let (a, b) = (self.single(a)?, self.single(b)?);
                    // A rule cannot fault, so a pair that would is never taken together.
                    let apply =
                        |a, b| operator.apply(i64::try_from(a).ok()?, i64::try_from(b).ok()?);
                    Sum::of(self.paired(&a, &b, |a, b| apply(a, b).unwrap_or(0).into())?)
                }
            },
        })
    }

    fn coordinate(
        &mut self,
        cells: &Cells,
        part: fn(crate::grid::Cell) -> usize,
    ) -> Result<Sum, Error> {
        let cells = self.cells(cells, None)?;
        let (first, is_none) = self.first(&cells);
        let values =
            first.0.iter().map(|&(at, lit)| (part(self.sheet.grid().cell(at)) as i128, lit));
        let values = values.chain([(0, is_none)]).collect();
        Ok(Sum::of(self.term(values)))
    }

    /// Gathers the ways to each value.
    fn term(&mut self, mut ways: Term) -> Term {
        ways.retain(|way| way.1 != Lit::FALSE);
        if ways.is_empty() {
            // The clauses so far have no model, so any value will do.
            return vec![(0, Lit::TRUE)];
        }
        ways.sort_unstable();
        let values = ways.chunk_by(|a, b| a.0 == b.0);
        values.map(|ways| (ways[0].0, self.circuit.or(ways.iter().map(|way| way.1)))).collect()
    }

    fn single(&mut self, Sum { constant, terms }: Sum) -> Result<Term, Error> {
        terms.iter().try_fold(vec![(constant, Lit::TRUE)], |all, term| {
            self.paired(&all, term, |a, b| a + b)
        })
    }

    fn paired(
        &mut self,
        a: &Term,
        b: &Term,
        apply: impl Fn(i128, i128) -> i128,
    ) -> Result<Term, Error> {
        self.check()?;
        if a.len().saturating_mul(b.len()) > MOST_PAIRS {
            let why = "a number in these rules has too many values to be turned into clauses";
            return Err(Error::NotApplicable(why.to_owned()));
        }
        let pairs = a.iter().flat_map(|a| b.iter().map(move |b| (a, b)));
        let ways = pairs.map(|(a, b)| (apply(a.0, b.0), self.circuit.and([a.1, b.1]))).collect();
        Ok(self.term(ways))
    }
}

/// Whether some terms add up to `bound` or more.
fn at_least(circuit: &mut Circuit, terms: &[Term], bound: i128) -> Lit {
    let need = bound - terms.iter().map(|term| term[0].0).sum::<i128>();
    let from_zero = |term: &Term| {
        term.iter().map(|&(value, lit)| ((value - term[0].0).min(need), lit)).collect()
    };
    let terms: Vec<Term> = terms.iter().map(from_zero).collect();
    let most: i128 = terms.iter().map(|term| term[term.len() - 1].0).sum();
    if need <= 0 || need > most {
        return (need <= 0).into();
    }
    let window = need.min(most - need + 1) as u128;
    match window.saturating_mul(terms.iter().map(|term| term.len() as u128 - 1).sum()) {
        ..=MOST_UNARY_GATES => in_unary(circuit, &terms, need, most),
        _ => in_binary(circuit, &terms, need),
    }
}

/// A sequential counter: for the terms so far, whether they reach each sum that still matters.
fn in_unary(circuit: &mut Circuit, terms: &[Term], need: i128, mut left: i128) -> Lit {
    let (mut lowest, mut reached, mut most) = (1, Vec::new(), 0);
    for term in terms {
        let before = |sum: i128| match usize::try_from(sum - lowest) {
            Ok(at) => reached.get(at).copied().unwrap_or(Lit::FALSE),
            Err(_) => Lit::TRUE,
        };
        let steps = (0..term.len()).map(|at| match at {
            0 => (0, Lit::TRUE),
            _ => (term[at].0, circuit.or(term[at..].iter().map(|of| of.1))),
        });
        let steps: Vec<_> = steps.collect();
        (most, left) = (most + term[term.len() - 1].0, left - term[term.len() - 1].0);
        let sums = (need - left).max(1)..=need.min(most);
        let now = sums.clone().map(|sum| {
            let ways: Vec<_> =
                steps.iter().map(|&(step, lit)| circuit.and([lit, before(sum - step)])).collect();
            circuit.or(ways)
        });
        (reached, lowest) = (now.collect(), *sums.start());
    }
    reached[0]
}

/// Full adders bring each column of bits down to one.
fn in_binary(circuit: &mut Circuit, terms: &[Term], need: i128) -> Lit {
    let (mut carries, mut is_enough) = (Vec::new(), Lit::TRUE);
    for place in 0..i128::BITS - 1 {
        let bit = |term: &Term| {
            circuit.or(term.iter().filter(|of| of.0 >> place & 1 == 1).map(|of| of.1))
        };
        let mut column: std::collections::VecDeque<_> =
            terms.iter().map(bit).chain(carries.drain(..)).collect();
        column.retain(|&bit| bit != Lit::FALSE);
        while column.len() > 1 {
            let [a, b, c] = [(); 3].map(|()| column.pop_front().unwrap_or(Lit::FALSE));
            let half = circuit.xor(a, b);
            column.push_back(circuit.xor(half, c));
            let ways = [circuit.and([a, b]), circuit.and([half, c])];
            carries.push(circuit.or(ways));
        }
        let both = [column.pop_front().unwrap_or(Lit::FALSE), is_enough];
        is_enough = if need >> place & 1 == 1 { circuit.and(both) } else { circuit.or(both) };
    }
    is_enough
}
