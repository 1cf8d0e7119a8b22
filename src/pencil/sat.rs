//! The clauses of a sheet on the solver `batsat`.

use std::cell::Cell;

use batsat::{Callbacks, ClauseKind, SolverInterface, SolverOpts, lbool};

use super::{Filler, Round};
use crate::clauses::{Encoding, Floods, Lit};
use crate::engine::State;
use crate::engine::core::{Constraint, Sheet, Symbol};
use crate::error::Error;
use crate::grid::CellId;
use crate::search::{Meter, Stop, Watch};

/// The solver's own first interval between restarts, so a pause costs it nothing more.
const CONFLICTS_PER_ROUND: u64 = 100;
/// The solver would begin each round with room for few learnt clauses.
const LEAST_LEARNT_CLAUSES: i32 = 8_000;
const DECISIONS_BETWEEN_CHECKS: u32 = 64;
const BYTES_PER_VARIABLE: usize = 140;
const BYTES_PER_CLAUSE: usize = 56;

/// Ends a round, and keeps count of the memory.
#[derive(Default)]
struct Hooks {
    watch: Watch,
    conflicts_left: u64,
    decisions: Cell<u32>,
    is_stopped: Cell<bool>,
    bytes: usize,
}

impl Callbacks for Hooks {
    fn on_new_clause(&mut self, clause: &[batsat::Lit], kind: ClauseKind) {
        if matches!(kind, ClauseKind::Learnt) {
            self.conflicts_left = self.conflicts_left.saturating_sub(1);
            self.bytes += BYTES_PER_CLAUSE + size_of_val(clause);
        }
    }

    fn on_delete_clause(&mut self, clause: &[batsat::Lit]) {
        self.bytes = self.bytes.saturating_sub(BYTES_PER_CLAUSE + size_of_val(clause));
    }

    fn stop(&self) -> bool {
        self.decisions.set(self.decisions.get().wrapping_add(1));
        if self.decisions.get().is_multiple_of(DECISIONS_BETWEEN_CHECKS)
            && self.watch.check(0).is_err()
        {
            self.is_stopped.set(true);
        }
        self.conflicts_left == 0 || self.is_stopped.get()
    }
}

pub(crate) struct Sat {
    pub encoding: Encoding,
    solver: batsat::Solver<Hooks>,
    assumptions: Vec<batsat::Lit>,
    /// What the last round found, which the next rules out.
    found: Option<State>,
}

impl Sat {
    pub fn new(sheet: Sheet, watch: &Watch) -> Result<Self, Error> {
        Self::with_options(sheet, SolverOpts::default(), watch).constrained()
    }

    /// One that finds a different solution first for each seed.
    pub fn random(sheet: Sheet, seed: u32, watch: &Watch) -> Result<Self, Error> {
        let random_seed = f64::from(seed % (1 << 30) + 1);
        let options =
            SolverOpts { random_seed, rnd_init_act: true, rnd_pol: true, ..<_>::default() };
        Self::with_options(sheet, options, watch).constrained()
    }

    /// With a literal for each group of constraints, which hold only while that is assumed.
    pub fn selective(
        sheet: &Sheet,
        groups: &[&[Constraint]],
        watch: &Watch,
    ) -> Result<(Self, Vec<Lit>), Error> {
        let mut sat = Self::with_options(sheet.clone(), <_>::default(), watch);
        let selectors: Vec<_> = groups.iter().map(|_| sat.encoding.circuit.input()).collect();
        for (group, &selector) in groups.iter().zip(&selectors) {
            group.iter().try_for_each(|constraint| sat.encoding.require(constraint, selector))?;
        }
        Ok((sat, selectors))
    }

    fn with_options(sheet: Sheet, options: SolverOpts, watch: &Watch) -> Self {
        let options = SolverOpts { min_learnts_lim: LEAST_LEARNT_CLAUSES, ..options };
        let solver =
            batsat::Solver::new(options, Hooks { watch: watch.clone(), ..Hooks::default() });
        let encoding = Encoding::new(sheet, Floods::default(), watch);
        Self { encoding, solver, assumptions: Vec::new(), found: None }
    }

    fn constrained(mut self) -> Result<Self, Error> {
        self.encoding.require_all().map(|()| self)
    }

    /// Requires some cell to differ from a state.
    pub fn exclude(&mut self, state: &State) {
        let Encoding { sheet, .. } = &self.encoding;
        let cells = sheet.grid().cells().iter();
        let differs: Vec<_> =
            cells.map(|at| !self.encoding.holds(at, Symbol::of_piece(state.piece(at)))).collect();
        self.encoding.circuit.clause(differs);
    }

    fn literal(&mut self, number: i32) -> batsat::Lit {
        batsat::Lit::new(self.solver.var_of_int(number.unsigned_abs() - 1), number > 0)
    }

    /// Hands the solver the clauses that it has not seen, as far as the limits allow.
    fn load(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        const AT_A_TIME: usize = 1 << 15;
        let (numbers, mut clause) =
            (std::mem::take(&mut self.encoding.circuit.cnf.literals), Vec::new());
        let (mut loaded, mut next_check) = (0, AT_A_TIME);
        for own in numbers.split_inclusive(|&number| number == 0) {
            if loaded >= next_check {
                next_check += AT_A_TIME;
                if let Err(stop) = meter.check(self.bytes() + size_of_val(&numbers[..])) {
                    self.encoding.circuit.cnf.literals = numbers[loaded..].to_vec();
                    return Err(stop);
                }
            }
            clause.clear();
            own[..own.len() - 1].iter().for_each(|&number| clause.push(self.literal(number)));
            self.solver.add_clause_reuse(&mut clause);
            self.solver.cb_mut().bytes += BYTES_PER_CLAUSE + size_of_val(own);
            loaded += own.len();
        }
        // A cell that no clause mentions still needs a value.
        self.encoding.circuit.cnf.variables.checked_sub(1).map(|last| self.solver.var_of_int(last));
        Ok(())
    }

    /// A solution in which these literals hold. It is not ruled out afterwards.
    pub fn solve_assuming(
        &mut self,
        lits: &[Lit],
        meter: &mut Meter,
    ) -> Result<Option<State>, Error> {
        let numbers: Vec<_> = lits.iter().map(|&lit| self.encoding.circuit.variable(lit)).collect();
        self.assumptions = numbers.into_iter().map(|number| self.literal(number)).collect();
        let solution = self.next(meter);
        (self.found, self.assumptions) = (None, Vec::new());
        solution
    }

    /// Whether the last failure rested on an assumption.
    pub fn is_blamed(&mut self, lit: Lit) -> bool {
        let number = self.encoding.circuit.variable(lit);
        let variable = self.literal(number).var();
        self.solver.unsat_core().iter().any(|blamed| blamed.var() == variable)
    }

    /// What the cells must hold by unit propagation alone, in the order in which that finds it.
    pub fn propagated(&mut self, meter: &mut Meter) -> Result<Vec<CellId>, Stop> {
        self.load(meter)?;
        self.solver.simplify();
        let mut turns = vec![None; 2 * self.solver.num_vars() as usize];
        let place = |variable: u32, holds: bool| 2 * variable as usize + usize::from(holds);
        for (turn, lit) in self.solver.proved_at_lvl_0().iter().enumerate() {
            turns[place(lit.var().idx(), lit.sign())] = Some(turn);
        }
        let Encoding { sheet, circuit, .. } = &self.encoding;
        let turn = |cell| {
            let mut numbers =
                self.encoding.options(cell).filter_map(|(_, lit)| circuit.number(lit));
            Some((
                numbers.find_map(|number| turns[place(number.unsigned_abs() - 1, number > 0)])?,
                cell,
            ))
        };
        let mut cells: Vec<_> = sheet.open_cells().filter_map(turn).collect();
        cells.sort_unstable();
        Ok(cells.into_iter().map(|(_, cell)| cell).collect())
    }
}

impl Filler for Sat {
    /// A node is a conflict, or a round that has none.
    fn round(&mut self, meter: &mut Meter) -> Result<Round, Error> {
        meter.check(self.bytes())?;
        if meter.nodes_left() == 0 {
            return Err(Stop::Nodes.into());
        }
        self.found.take().into_iter().for_each(|found| self.exclude(&found));
        self.load(meter)?;
        let (hooks, allowed) = (self.solver.cb_mut(), CONFLICTS_PER_ROUND.min(meter.nodes_left()));
        (hooks.conflicts_left, hooks.is_stopped) = (allowed, false.into());
        let decisions = self.solver.num_decisions();
        let outcome = self.solver.solve_limited(&self.assumptions);
        let (bytes, stats) = (self.bytes(), &mut meter.progress.stats);
        stats.expanded += (allowed - self.solver.cb().conflicts_left).max(1);
        stats.generated += self.solver.num_decisions() - decisions;
        stats.peak_bytes = stats.peak_bytes.max(meter.held + bytes);
        let model = self.solver.get_model();
        let is_true = |number: i32| {
            (model[number.unsigned_abs() as usize - 1] == lbool::TRUE) == (number > 0)
        };
        if outcome == lbool::FALSE {
            return Ok(Round::Exhausted);
        } else if outcome != lbool::TRUE || self.encoding.refine(is_true) {
            return Ok(Round::Unfinished);
        }
        let Encoding { sheet, circuit, .. } = &self.encoding;
        let holds = |lit| circuit.number(lit).map_or(lit == Lit::TRUE, is_true);
        let state = sheet.state(|cell, symbol| holds(self.encoding.holds(cell, symbol)));
        Ok(Round::Found(self.found.insert(state).clone()))
    }

    fn bytes(&self) -> usize {
        let variables = self.solver.num_vars() as usize * BYTES_PER_VARIABLE;
        self.encoding.circuit.bytes() + variables + self.solver.cb().bytes
    }
}
