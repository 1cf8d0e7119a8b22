//! Numbers and conditions that can be read straight off a packed state.

use super::layout::Layout;
use super::local::Local;
use super::model::{Atom, Model, Subject, Value, Var};
use super::sieve::Tally;
use crate::engine::Setting;
use crate::engine::reference::Scope;
use crate::engine::scenery::Scenery;
use crate::engine::words::Field;
use crate::grid::CellId;
use crate::rules::{Arithmetic, Comparison, Condition, NumberExpr, RegionExpr};

/// Formulas with more than this many counts times atoms are left to the bitboard program.
const MOST_WORK: usize = 1 << 24;

/// A number that cannot overflow.
#[derive(Clone, Debug)]
pub(crate) enum Quantity {
    Constant(i64),
    /// A constant plus a tally.
    Count(i64, Tally),
    /// A counter: by code, its value.
    Counter(Field, Vec<i64>),
    Arithmetic(Arithmetic, Box<Quantity>, Box<Quantity>),
}

impl Quantity {
    pub fn of(&self, words: &[u64]) -> i64 {
        match self {
            Self::Constant(value) => *value,
            Self::Count(constant, tally) => constant + tally.count(words),
            Self::Counter(field, values) => values[field.get(words)],
            Self::Arithmetic(operator, a, b) => {
                operator.apply(a.of(words), b.of(words)).unwrap_or(0)
            }
        }
    }

    pub fn tallies<'a>(&'a self, visit: &mut impl FnMut(&'a Tally)) {
        match self {
            Self::Constant(_) | Self::Counter(..) => {}
            Self::Count(_, tally) => visit(tally),
            Self::Arithmetic(_, a, b) => [a, b].into_iter().for_each(|part| part.tallies(visit)),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Claim {
    /// The tally is within these bounds.
    Between(Tally, i64, i64),
    Compare(Comparison, Quantity, Quantity),
    Not(Box<Claim>),
    All(Vec<Claim>),
}

impl Claim {
    pub fn holds(&self, words: &[u64]) -> bool {
        match self {
            Self::Between(tally, least, most) => (*least..=*most).contains(&tally.count(words)),
            Self::Compare(comparison, a, b) => comparison.holds(a.of(words), b.of(words)),
            Self::Not(inner) => !inner.holds(words),
            Self::All(parts) => parts.iter().all(|part| part.holds(words)),
        }
    }

    pub fn tallies<'a>(&'a self, visit: &mut impl FnMut(&'a Tally)) {
        match self {
            Self::Between(tally, ..) => visit(tally),
            Self::Compare(_, a, b) => [a, b].into_iter().for_each(|side| side.tallies(visit)),
            Self::Not(inner) => inner.tallies(visit),
            Self::All(parts) => parts.iter().for_each(|part| part.tallies(visit)),
        }
    }

    fn negated(self) -> Self {
        match self {
            Self::Between(tally, least, i64::MAX) if least > i64::MIN => {
                Self::Between(tally, i64::MIN, least - 1)
            }
            Self::Between(tally, i64::MIN, most) if most < i64::MAX => {
                Self::Between(tally, most + 1, i64::MAX)
            }
            Self::Not(inner) => *inner,
            other => Self::Not(Box::new(other)),
        }
    }

    fn compare(comparison: Comparison, a: Quantity, b: Quantity) -> Self {
        let (comparison, base, tally, limit) = match (a, b) {
            (Quantity::Count(base, tally), Quantity::Constant(limit)) => {
                (comparison, base, tally, limit)
            }
            (Quantity::Constant(limit), Quantity::Count(base, tally)) => {
                (comparison.mirrored(), base, tally, limit)
            }
            (a, b) => return Self::Compare(comparison, a, b),
        };
        // A tally is small, so nothing is lost by keeping clear of the ends of the range.
        let limit = limit.saturating_sub(base).clamp(-1, i64::from(i32::MAX));
        match comparison {
            Comparison::Equal => Self::Between(tally, limit, limit),
            Comparison::NotEqual if limit == 0 => Self::Between(tally, 1, i64::MAX),
            Comparison::NotEqual => Self::Between(tally, limit, limit).negated(),
            Comparison::Less => Self::Between(tally, i64::MIN, limit - 1),
            Comparison::AtMost => Self::Between(tally, i64::MIN, limit),
            Comparison::Greater => Self::Between(tally, limit + 1, i64::MAX),
            Comparison::AtLeast => Self::Between(tally, limit, i64::MAX),
        }
    }
}

/// Turns expressions into formulas, or gives `None` for those that need the whole board.
pub(super) struct Lowering<'a> {
    pub setting: &'a Setting,
    pub scenery: &'a Scenery,
    pub model: &'a Model,
    pub layout: &'a Layout,
    pub work: usize,
}

impl Lowering<'_> {
    pub fn claim(&mut self, condition: &Condition) -> Option<Claim> {
        Some(match condition {
            Condition::Any(region) => {
                Claim::compare(Comparison::Greater, self.count(region)?, Quantity::Constant(0))
            }
            Condition::Compare(comparison, a, b) => {
                Claim::compare(*comparison, self.quantity(a)?, self.quantity(b)?)
            }
            Condition::Not(inner) => self.claim(inner)?.negated(),
            Condition::And(a, b) => Claim::All(vec![self.claim(a)?, self.claim(b)?]),
            Condition::Or(a, b) => {
                Claim::All(vec![self.claim(a)?.negated(), self.claim(b)?.negated()]).negated()
            }
        })
    }

    pub fn quantity(&mut self, number: &NumberExpr) -> Option<Quantity> {
        crate::engine::bounds::of(number, self.setting, self.scenery, &self.model.background)?;
        self.lower(number)
    }

    fn lower(&mut self, number: &NumberExpr) -> Option<Quantity> {
        let scope = Scope::unbound(self.setting, &self.model.background);
        Some(match number {
            NumberExpr::Literal(value) => Quantity::Constant(*value),
            NumberExpr::Count(region) => self.count(region)?,
            NumberExpr::Row(region) | NumberExpr::Col(region) => Quantity::Constant(
                scope.number(number).ok().filter(|_| self.scenery.is_constant(region))?,
            ),
            NumberExpr::Counter(counter) => match self.model.find_var(Subject::Counter(*counter)) {
                None => Quantity::Constant(scope.number(number).ok()?),
                Some(var) => {
                    let low = self.setting.vocabulary().counters[counter.0].range.start();
                    let values = self.model.atoms_of(var).map(|atom| low + self.model.level(atom));
                    Quantity::Counter(self.layout.field(var), values.collect())
                }
            },
            NumberExpr::Arithmetic(operator, a, b) => match (self.lower(a)?, self.lower(b)?) {
                (Quantity::Constant(a), Quantity::Constant(b)) => {
                    Quantity::Constant(operator.apply(a, b)?)
                }
                (Quantity::Count(base, tally), Quantity::Constant(b))
                    if *operator != Arithmetic::Multiply =>
                {
                    Quantity::Count(operator.apply(base, b)?, tally)
                }
                (a, b) => Quantity::Arithmetic(*operator, Box::new(a), Box::new(b)),
            },
        })
    }

    fn count(&mut self, region: &RegionExpr) -> Option<Quantity> {
        let model = self.model;
        self.work += model.atoms.len() + self.setting.grid.area();
        let scope = Scope::unbound(self.setting, &model.background);
        let local = Local::new(region, self.setting, self.scenery, scope)
            .filter(|_| self.work < MOST_WORK)?;
        let (mut constant, mut members) = (0, vec![false; model.atoms.len()]);
        for cell in self.setting.grid.cells().iter() {
            let marks = self.scenery.changing_marks.iter().filter(|&mark| local.reads(mark));
            let content = local.reads_content().then_some(Subject::Cell(cell));
            let subjects = marks.map(|mark| Subject::Mark(mark, cell)).chain(content);
            let mut vars = subjects.filter_map(|subject| model.find_var(subject));
            match (vars.next(), vars.next()) {
                (None, _) => constant += i64::from(self.is_in(&local, cell, None)),
                (Some(var), None) => model.atoms_of(var).for_each(|atom| {
                    members[atom.index()] = self.is_in(&local, cell, Some((var, atom)));
                }),
                (Some(_), Some(_)) => return None,
            }
        }
        Some(match members.contains(&true) {
            true => Quantity::Count(constant, Tally::new(model, self.layout, members)),
            false => Quantity::Constant(constant),
        })
    }

    /// Whether a cell is in a region, if it is as at the start but for one atom.
    fn is_in(&self, local: &Local<'_>, cell: CellId, but: Option<(Var, Atom)>) -> bool {
        let mut tile = self.model.background.tile(cell);
        match but.map(|(var, atom)| (self.model.subject(var), self.model.value(atom))) {
            Some((Subject::Mark(mark, _), value)) => {
                let others = tile.marks.iter().filter(|&other| other != mark);
                tile.marks = others.chain((value == Value::Flag(true)).then_some(mark)).collect();
            }
            Some((_, value)) => tile.kind = self.model.kind(value),
            None => {}
        }
        local.holds(cell, tile.kind, tile.marks)
    }
}
