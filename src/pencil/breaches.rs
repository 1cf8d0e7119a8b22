//! Which constraints a partly filled board has already broken.

use std::fmt;

use super::{Filler, Sat};
use crate::engine::core::{Bounds, Condition, Constraint, Field, Knowledge, Overview, Ranges};
use crate::engine::core::{Requirement, Sheet, Subject, Symbol};
use crate::engine::{Board, Unit};
use crate::grid::{Cell, Grid, Region};
use crate::search::{Limits, Meter, Watch};
use crate::source::Place;

/// A `rule` line of a pencil puzzle, at one part of the board.
///
/// It prints as ``line 7, in row 3: `rule all u in rows: distinct(u)` ``.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Breach {
    /// The line.
    pub rule: Place,
    /// The part, in words such as `in row 3` or `at r2c4`; `None` if the rule is about the whole.
    pub part: Option<String>,
    /// The cells that are to blame, or else those of the part.
    pub cells: Vec<Cell>,
}

impl fmt::Display for Breach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let part = self.part.as_ref().map(|part| format!(", {part}")).unwrap_or_default();
        let words: Vec<_> = self.rule.text().split_whitespace().collect();
        write!(f, "line {}{part}: `{}`", self.rule.line(), words.join(" "))
    }
}

impl Breach {
    pub(crate) fn new(sheet: &Sheet, constraint: &Constraint, blamed: Option<Region>) -> Self {
        let (grid, rules) = (sheet.grid(), sheet.setting().rules());
        let cells = |region: &Region| region.iter().map(|cell| grid.cell(cell)).collect::<Vec<_>>();
        let own = constraint.cells().map(cells).unwrap_or_default();
        let name =
            if let Subject::Unit(unit) = &constraint.subject { unit.name.as_ref() } else { None };
        let part = match (name, &own[..]) {
            (Some(name), _) => Some(format!("in {name}")),
            (None, []) => None,
            (None, [only]) => Some(format!("at {only}")),
            (None, [first, .., last]) => Some(format!("from {first} to {last}")),
        };
        Self {
            rule: rules.place(sheet.origin(constraint)),
            part,
            cells: blamed.as_ref().map_or(own, cells),
        }
    }
}

impl Board {
    /// The rules of a pencil puzzle that the entries on this board break, however the rest is filled
    /// in. Each rule is looked at by itself, so a board with none may still have no solution.
    pub fn breaches(&self) -> Vec<Breach> {
        broken(&self.sheet(), |_| false)
    }

    /// The rules that this board breaks if it is handed in as it stands. Only the cells that must
    /// still get an entry are left open.
    pub fn final_breaches(&self) -> Vec<Breach> {
        let mut sheet = self.sheet();
        for (domain, &piece) in sheet.domains.iter_mut().zip(&self.state().pieces) {
            if domain.contains(Symbol::of_piece(piece)) {
                *domain = Symbol::of_piece(piece).into();
            }
        }
        // Bounds on groups are rough even on a full board, where the clauses fold to a constant.
        let is_full = sheet.open_cells().next().is_none();
        broken(&sheet, |constraint| {
            let solve = |mut sat: Sat| sat.next(&mut Meter::new(Limits::new()));
            let alone = || sheet.keeping(|of| std::ptr::eq(of, constraint));
            is_full && matches!(Sat::new(alone(), &Watch::default()).and_then(solve), Ok(None))
        })
    }

    fn sheet(&self) -> Sheet {
        Sheet::new(self.puzzle(), &Watch::default())
            .expect("there is no limit")
            .with_entries(self.state())
    }
}

/// The constraints that cannot hold, each part of a line once. `fails` decides where bounds do not.
fn broken(sheet: &Sheet, fails: impl Fn(&Constraint) -> bool) -> Vec<Breach> {
    let (grid, ranges) = (sheet.grid(), &sheet.ranges());
    let is_broken =
        |of: &&Constraint| verdict(of, grid, ranges).map_or_else(|| fails(of), |holds| !holds);
    let broken = sheet
        .constraints
        .chunk_by(Constraint::is_like)
        .filter_map(|alike| alike.iter().find(is_broken));
    broken.map(|of| Breach::new(sheet, of, blamed(of, grid, ranges))).collect()
}

/// Whether a constraint holds in all the states that `ranges` allow, or in none.
pub(super) fn verdict(constraint: &Constraint, grid: &Grid, ranges: &Ranges) -> Option<bool> {
    let known = Overview { grid, ranges, bindings: &[] };
    match &constraint.requirement {
        Requirement::Holds(condition) => known.condition(condition),
        Requirement::Distinct(cells) => {
            let Bounds { must, may } = known.cells(cells);
            let settled = must - &ranges.changing(grid, Field::PIECES);
            match repeated(&settled, ranges).is_empty() {
                true => repeated(&may, ranges).is_empty().then_some(true),
                false => Some(false),
            }
        }
        Requirement::Runs(cells, unit) => {
            let cells = known.cells(cells);
            match has_room_for_runs(&cells, unit, grid) {
                true => (!cells.undecided().meets(&unit.cells)).then_some(true),
                false => Some(false),
            }
        }
    }
}

/// Those of some cells that may hold a piece which another of them may hold too.
fn repeated(cells: &Region, ranges: &Ranges) -> Region {
    let pieces = ranges.present(Field::PIECES).filter(|of| of.0 != Symbol::BLANK);
    let places = pieces.map(|(_, places)| cells.clone() & places).filter(|places| places.len() > 1);
    places.fold(cells.filter(|_| false), |all, places| all | &places)
}

fn has_room_for_runs(cells: &Bounds, unit: &Unit, grid: &Grid) -> bool {
    let is_in = |cell: Option<_>| cell.map_or(Some(false), |cell| cells.contains(cell));
    let line: Vec<_> = unit.line(grid).into_iter().chain([None]).map(is_in).collect();
    // By cell, whether the stretches so far, each with the gap after it, can end just before that.
    let mut ends: Vec<_> = (0..=line.len()).map(|at| !line[..at].contains(&Some(true))).collect();
    for length in unit.numbers().iter().map(|&length| length as usize) {
        let mut next = vec![false; ends.len()];
        for gap in (length..line.len()).filter(|&gap| line[gap] != Some(true) && length > 0) {
            next[gap + 1] = next[gap]
                || (ends[gap - length] && !line[gap - length..gap].contains(&Some(false)));
        }
        ends = next;
    }
    ends[line.len()]
}

fn blamed(constraint: &Constraint, grid: &Grid, ranges: &Ranges) -> Option<Region> {
    let known = Overview { grid, ranges, bindings: &[] };
    match (&constraint.requirement, &constraint.subject) {
        (Requirement::Distinct(cells), _) => Some(repeated(
            &(known.cells(cells).must - &ranges.changing(grid, Field::PIECES)),
            ranges,
        )),
        (Requirement::Holds(Condition::Not(inner)), Subject::Board)
            if let Condition::Any(cells) = &**inner =>
        {
            Some(known.cells(cells).must)
        }
        _ => None,
    }
}
