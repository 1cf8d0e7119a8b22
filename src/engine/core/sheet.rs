//! The core of a pencil puzzle: what each cell may hold, and the constraints on that.

use std::sync::Arc;

use super::{Cells, Condition, Lowering, Overview, Ranges, Symbol, Symbols};
use crate::engine::reference::Scope;
use crate::engine::{Puzzle, Setting, State, Unit};
use crate::grid::{CellId, Grid, Region};
use crate::rules::Origin;
use crate::search::{Stop, Watch};

/// What one `rule` line asks of one part of the board.
#[derive(Clone, Debug)]
pub(crate) struct Constraint {
    /// The index of the line among the `rule` lines.
    pub rule: usize,
    pub subject: Subject,
    pub requirement: Requirement,
}

impl Constraint {
    /// Whether both come from one line and one part of the board, even of levels that differ in their clues.
    pub fn is_like(&self, other: &Self) -> bool {
        self.rule == other.rule && self.cells() == other.cells()
    }

    /// Those of its subject, unless that is the whole board.
    pub fn cells(&self) -> Option<&Region> {
        match &self.subject {
            Subject::Board => None,
            Subject::Cells(cells) => Some(cells),
            Subject::Unit(unit) => Some(&unit.cells),
        }
    }
}

/// The part that the outermost `all` of a rule has come to.
#[derive(Clone, Debug)]
pub(crate) enum Subject {
    Board,
    Cells(Arc<Region>),
    Unit(Arc<Unit>),
}

/// The last two could be conditions too, but have far better clauses of their own.
#[derive(Clone, Debug)]
pub(crate) enum Requirement {
    /// Has no binding, and cannot fault.
    Holds(Condition),
    Distinct(Cells),
    Runs(Cells, Arc<Unit>),
}

#[derive(Clone, Debug)]
pub(crate) struct Sheet {
    puzzle: Puzzle,
    /// By position. Marks and counters stay as they are at the start.
    pub domains: Vec<Symbols>,
    pub constraints: Arc<[Constraint]>,
}

impl Setting {
    /// By position, what a finished board of a pencil puzzle may hold.
    pub fn domains(&self) -> Vec<Symbols> {
        let at_start = |at: usize| Symbols::from(Symbol::of_piece(self.start.pieces[at]));
        let mut domains: Vec<_> = (0..self.grid.area()).map(at_start).collect();
        for line in self.rules().pencil.iter().flat_map(|pencil| &pencil.choices).map(|of| &of.item)
        {
            let pieces =
                line.options.kinds.iter().map(Some).chain(line.options.empty.then_some(None));
            let options: Symbols = pieces.map(Symbol::of_piece).collect();
            for cell in Scope::unbound(self, &self.start).region(&line.cells).iter() {
                let kept = if line.may_keep { at_start(cell.index()) } else { Symbols::NONE };
                domains[cell.index()] = options | kept;
            }
        }
        domains
    }
}

impl Sheet {
    pub fn new(puzzle: &Puzzle, watch: &Watch) -> Result<Self, Stop> {
        let setting = puzzle.setting();
        let sheet =
            Self { puzzle: puzzle.clone(), domains: setting.domains(), constraints: [].into() };
        let known = Overview { grid: &setting.grid, ranges: &sheet.ranges(), bindings: &[] };
        Ok(Self { constraints: Lowering::new(setting).constraints(known, watch)?.into(), ..sheet })
    }

    /// With no choice left on the cells where a state differs from the start.
    pub fn with_entries(mut self, state: &State) -> Self {
        for (at, &piece) in state.pieces.iter().enumerate() {
            if piece != self.setting().start.pieces[at] {
                self.domains[at] = Symbol::of_piece(piece).into();
            }
        }
        self
    }

    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    pub fn setting(&self) -> &Setting {
        self.puzzle.setting()
    }

    pub fn grid(&self) -> &Grid {
        &self.setting().grid
    }

    /// The `rule` line that a constraint comes from.
    pub fn origin(&self, constraint: &Constraint) -> &Origin {
        let pencil = self.setting().rules().pencil.as_ref().expect("a sheet is of a pencil puzzle");
        &pencil.constraints[constraint.rule].origin
    }

    /// With only some of its constraints.
    pub fn keeping(&self, is_kept: impl Fn(&Constraint) -> bool) -> Self {
        Self {
            constraints: self.constraints.iter().filter(|of| is_kept(of)).cloned().collect(),
            ..self.clone()
        }
    }

    /// The cells that have a choice, in reading order.
    pub fn open_cells(&self) -> impl Iterator<Item = CellId> {
        self.grid().cells().iter().filter(|cell| self.domains[cell.index()].single().is_none())
    }

    pub fn ranges(&self) -> Ranges {
        let mut ranges = Ranges::of_state(self.setting(), &self.setting().start);
        self.grid()
            .cells()
            .iter()
            .for_each(|cell| ranges.set_pieces(cell, self.domains[cell.index()]));
        ranges
    }

    /// The state in which each cell has the first of its options that `is_chosen`.
    pub fn state(&self, is_chosen: impl Fn(CellId, Symbol) -> bool) -> State {
        let mut state = self.setting().start.clone();
        for cell in self.grid().cells().iter() {
            let chosen = self.domains[cell.index()].iter().find(|&symbol| is_chosen(cell, symbol));
            state.put(cell, chosen.expect("every cell has one of its options").piece());
        }
        state
    }
}
