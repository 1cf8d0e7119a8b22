//! From the core of a pencil puzzle to clauses.
//!
//! Each expression is run on literals in place of values: a region gives one for each of its cells,
//! a number a sum of them, and a condition a single one. Every gate is defined both ways, so the
//! models are the solutions, one for one. Only [`floods`] may leave some clauses for later.

mod circuit;
mod dimacs;
mod floods;
mod globals;
mod numbers;
mod regions;

pub(crate) use circuit::{Circuit, Lit};
pub(crate) use dimacs::dimacs;
pub(crate) use floods::Floods;

use crate::engine::core::{Condition, Constraint, Requirement, Sheet, Symbol, Symbols};
use crate::error::Error;
use crate::grid::CellId;
use crate::search::Watch;

/// Cases, each with when it is taken.
type Taken<'c, T> = Vec<(Lit, &'c T)>;

pub(crate) struct Encoding {
    pub sheet: Sheet,
    pub circuit: Circuit,
    /// By position, a literal for each symbol of its domain.
    options: Vec<Vec<Lit>>,
    floods: Floods,
    watch: Watch,
}

impl Encoding {
    /// With a variable for each option of each cell, and no constraint yet.
    pub fn new(sheet: Sheet, floods: Floods, watch: &Watch) -> Self {
        let mut circuit = Circuit::new();
        let options = sheet.domains.iter().map(|domain| circuit.one_of(domain.len())).collect();
        Self { sheet, circuit, options, floods, watch: watch.clone() }
    }

    pub fn require_all(&mut self) -> Result<(), Error> {
        self.sheet.constraints.clone().iter().try_for_each(|of| self.require(of, Lit::TRUE))
    }

    /// Makes a constraint hold wherever `guard` does.
    pub fn require(&mut self, constraint: &Constraint, guard: Lit) -> Result<(), Error> {
        self.check()?;
        self.circuit.watch = Some(self.watch.clone());
        match &constraint.requirement {
            Requirement::Holds(condition) => {
                let holds = self.condition(condition)?;
                self.guarded(guard, |own| own.circuit.require(holds));
            }
            Requirement::Distinct(cells) => {
                let cells = self.cells(cells, None)?;
                self.guarded(guard, |own| own.distinct(&cells));
            }
            Requirement::Runs(cells, unit) => {
                let cells = self.cells(cells, Some(&unit.cells))?;
                self.guarded(guard, |own| own.runs(&cells, unit));
            }
        }
        self.circuit.watch = None;
        Ok(self.circuit.stop.map_or(Ok(()), Err)?)
    }

    fn guarded(&mut self, guard: Lit, require: impl FnOnce(&mut Self)) {
        self.circuit.guard = guard;
        require(self);
        self.circuit.guard = Lit::TRUE;
    }

    fn check(&self) -> Result<(), Error> {
        Ok(self.circuit.stop.map_or_else(|| self.watch.check(self.circuit.bytes()), Err)?)
    }

    /// Each thing that a cell may hold, with when it does.
    pub fn options(&self, cell: CellId) -> impl Iterator<Item = (Symbol, Lit)> + '_ {
        self.sheet.domains[cell.index()].iter().zip(self.options[cell.index()].iter().copied())
    }

    pub fn holds(&self, cell: CellId, symbol: Symbol) -> Lit {
        self.options(cell).find(|of| of.0 == symbol).map_or(Lit::FALSE, |of| of.1)
    }

    fn holds_any(&mut self, cell: CellId, symbols: Symbols) -> Lit {
        let domain = self.sheet.domains[cell.index()];
        if domain.is_within(symbols) || !domain.meets(symbols) {
            return domain.meets(symbols).into();
        }
        let is_most = 2 * (domain & symbols).len() > domain.len();
        let fewer = self.options(cell).filter(|of| symbols.contains(of.0) != is_most);
        let fewer: circuit::Lits = fewer.map(|of| of.1).collect();
        let any = self.circuit.or(fewer);
        if is_most { !any } else { any }
    }

    fn condition(&mut self, condition: &Condition) -> Result<Lit, Error> {
        self.circuit.stop.map_or(Ok(()), Err)?;
        Ok(match condition {
            Condition::Constant(holds) => (*holds).into(),
            Condition::Any(cells) => {
                let cells = self.cells(cells, None)?;
                self.circuit.or(cells.lits())
            }
            Condition::Compare(comparison, a, b) => self.compare(*comparison, a, b)?,
            Condition::Not(inner) => !self.condition(inner)?,
            Condition::And(a, b) | Condition::Or(a, b) => {
                let is_and = matches!(condition, Condition::And(..));
                match self.condition(a)? {
                    first if first == (!is_and).into() => first,
                    first => {
                        let both = [first, self.condition(b)?];
                        if is_and { self.circuit.and(both) } else { self.circuit.or(both) }
                    }
                }
            }
            Condition::Same(a, b) => (a.fixed == b.fixed).into(),
            Condition::Held(..) => unreachable!("a rule has no choice"),
        })
    }

    /// Each case that may be taken, with when it is; and when none is.
    fn cases<'c, T>(&mut self, cases: &'c [(Condition, T)]) -> Result<(Taken<'c, T>, Lit), Error> {
        let (mut taken, mut passed) = (Vec::new(), Vec::new());
        for (condition, value) in cases {
            let holds = self.condition(condition)?;
            if holds != Lit::FALSE {
                taken.push((self.circuit.and(passed.iter().copied().chain([holds])), value));
                passed.push(!holds);
            }
            if holds == Lit::TRUE {
                break;
            }
        }
        taken.retain(|case| case.0 != Lit::FALSE);
        Ok((taken, self.circuit.and(passed)))
    }
}
