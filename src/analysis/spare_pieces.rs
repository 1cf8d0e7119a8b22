//! Which pieces a level can do without, found by solving it again without each.

use super::Analysis;
use super::side_search::{self, NODES_BY_ROUND, Prices, Variants, prover};
use crate::controls::Enclosure;
use crate::engine::{Move, Puzzle};
use crate::error::Error;
use crate::grid::{Cell, CellId};
use crate::hash::Map;
use crate::rules::{Sense, Tile};
use crate::search::{Cost, Effort, Meter, Status, Stop};
use crate::solver::{Need, Report, Solver};
use crate::task::{Detail, Task};

const EFFORT_FOR_ALL: Effort = 800_000_000;

/// The cost and the value of the level as it is.
type Optimum = (Option<Cost>, Option<i64>);

/// One piece of the start, and what taking it off does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PieceCheck {
    /// The name of its declaration.
    pub name: String,
    /// Where it is, in reading order. Only a body has more than one cell.
    pub cells: Vec<Cell>,
    /// What becomes of the level with this piece alone taken off.
    pub removal: Removal,
    /// With [`Removal::Shortcut`], the names of the moves that are then no longer needed.
    pub skipped_moves: Vec<String>,
}

/// What taking one piece off a level does to its optimal cost, or with an objective its best value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Removal {
    /// It stays the same, and every move that was needed still is.
    Harmless,
    /// It changes, or the level becomes unsolvable or breaks a `levels require` line.
    Matters,
    /// The search was given up, or the rules met a fault on the changed level.
    Undecided,
    /// It stays the same, but a move that was needed can be skipped.
    Shortcut,
}

impl Solver {
    /// The first piece that [`Solver::analyze`] would call spare, or failing that the first that
    /// it would leave undecided. `None` if every piece matters, or the level has no solution.
    ///
    /// # Errors
    /// [`Error::Stopped`] at a limit, and [`Error::NotApplicable`] for a pencil puzzle.
    pub fn spare_piece(&self, puzzle: &Puzzle) -> Result<Option<PieceCheck>, Error> {
        if puzzle.rules().is_pencil() {
            return Err(Error::NotApplicable(
                "a pencil puzzle has spare clues, not pieces".to_owned(),
            ));
        }
        let mut meter = self.meter();
        let best = side_search::solve(prover(), puzzle, meter.remaining(), &mut meter)?;
        match best.status {
            Status::Unsolvable => return Ok(None),
            _ if !best.optimal => return Err(best.stop.unwrap_or(Stop::GaveUp).into()),
            _ => {}
        }
        let task = Task::new(&puzzle.start(), Detail::FULL, meter.watch().clone());
        let variants = Variants::new(Prices::of(&task.compiled), EFFORT_FOR_ALL, &mut meter);
        let mut checks = pieces_of(puzzle);
        Checker::new(puzzle, (best.cost, best.value), &best.moves, None, variants)
            .run(&mut checks, |check| check.removal == Removal::Harmless)?;
        let first = |removal| checks.iter().find(|check| check.removal == removal);
        Ok(first(Removal::Harmless).or(first(Removal::Undecided)).cloned())
    }
}

pub(super) fn check(
    puzzle: &Puzzle,
    prices: Prices,
    meter: &mut Meter,
    analysis: &mut Analysis,
) -> Result<(), Error> {
    let best = match analysis.status {
        Status::Stopped => return Ok(()),
        Status::Unsolvable => {
            analysis.pieces = Some(Vec::new());
            return Ok(());
        }
        Status::Solved => (analysis.cost, analysis.value),
    };
    let variants = Variants::new(prices, EFFORT_FOR_ALL, meter);
    Checker::new(puzzle, best, &analysis.solution, analysis.needed_moves.as_deref(), variants)
        .run(analysis.pieces.insert(pieces_of(puzzle)), |_| false)
}

struct Checker<'a> {
    puzzle: &'a Puzzle,
    best: Optimum,
    /// The moves that may be needed, each with whether it is, once that is known.
    needs: Vec<(&'a str, Option<bool>)>,
    variants: Variants<'a>,
}

impl<'a> Checker<'a> {
    fn new(
        puzzle: &'a Puzzle,
        best: Optimum,
        solution: &[Move],
        needed: Option<&[String]>,
        variants: Variants<'a>,
    ) -> Self {
        let made = puzzle.rules().move_names().filter(|name| makes(solution, name));
        let needs = made.map(|name| (name, needed.map(|all| all.iter().any(|of| of == name))));
        Self { puzzle, best, needs: needs.collect(), variants }
    }

    /// Settles what the effort allows, or until a piece `is_enough`.
    fn run(
        mut self,
        checks: &mut [PieceCheck],
        is_enough: fn(&PieceCheck) -> bool,
    ) -> Result<(), Error> {
        for nodes in NODES_BY_ROUND {
            for check in checks.iter_mut().filter(|check| check.removal == Removal::Undecided) {
                if self.variants.is_spent() {
                    return Ok(());
                }
                (check.removal, check.skipped_moves) = self.try_without(&check.cells, nodes)?;
                if is_enough(check) {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// The verdict, and the needed moves that can be skipped.
    fn try_without(&mut self, cells: &[Cell], nodes: u64) -> Result<(Removal, Vec<String>), Error> {
        let plain = |removal| Ok((removal, Vec::new()));
        let rest = match self.puzzle.without_pieces(cells) {
            Err(Error::Level(_)) => return plain(Removal::Matters),
            Err(Error::Fault(_)) => return plain(Removal::Undecided),
            rest => rest?,
        };
        let Some(report) = self.variants.solve(prover(), &rest, nodes)? else {
            return plain(Removal::Undecided);
        };
        match judge(self.best, &report, self.puzzle) {
            Removal::Harmless => self.look_for_shortcuts(&rest, &report.moves, nodes),
            Removal::Undecided => self.variants.check().map(|()| plain(Removal::Undecided))?,
            removal => plain(removal),
        }
    }

    /// `rest` is the level less a piece, and `solution` solves it as well as the whole.
    fn look_for_shortcuts(
        &mut self,
        rest: &Puzzle,
        solution: &[Move],
        nodes: u64,
    ) -> Result<(Removal, Vec<String>), Error> {
        let (mut skipped, mut otherwise) = (Vec::new(), Removal::Harmless);
        for at in 0..self.needs.len() {
            let (name, known) = self.needs[at];
            let was_needed = known
                .map_or_else(|| self.is_needed(self.puzzle, name, nodes), |is| Ok(Some(is)))?;
            self.needs[at].1 = was_needed;
            let is_needed = match was_needed {
                Some(false) => continue,
                _ if !makes(solution, name) => Some(false),
                _ => self.is_needed(rest, name, nodes)?,
            };
            match (was_needed, is_needed) {
                (_, Some(true)) => {}
                (Some(_), Some(false)) => skipped.push(name.to_owned()),
                _ => otherwise = Removal::Undecided,
            }
        }
        Ok((if skipped.is_empty() { otherwise } else { Removal::Shortcut }, skipped))
    }

    /// `None` if the search does not settle it.
    fn is_needed(&mut self, level: &Puzzle, name: &str, nodes: u64) -> Result<Option<bool>, Error> {
        let rules = level.rules();
        // With an objective, the level may be at its best before any move.
        if rules.move_names().len() == 1 && !rules.has_objective() {
            return Ok(Some(!level.start().is_goal()?));
        }
        let solver = Need::asking(Solver::new(), rules);
        let report = self.variants.solve(solver, &level.without_move(name)?, nodes)?;
        match report.map(|report| Need::shown_by(report, self.best.1, rules)) {
            Some(Need::Needed) => Ok(Some(true)),
            Some(Need::Avoidable(_)) => Ok(Some(false)),
            _ => Ok(self.variants.check().map(|()| None)?),
        }
    }
}

fn makes(solution: &[Move], name: &str) -> bool {
    solution.iter().any(|played| played.name() == name)
}

/// All but the outer wall, in reading order, but those that never change, such as walls, last.
pub(crate) fn pieces_of(puzzle: &Puzzle) -> Vec<PieceCheck> {
    let setting = puzzle.setting();
    let (fixed, start) = (setting.fixed_pieces(), &setting.start);
    let mut pieces: Map<CellId, Vec<Cell>> = Map::default();
    let Enclosure { wall, outside, .. } = Enclosure::of(setting);
    for at in (setting.grid.cells().clone() - &wall - &outside).iter() {
        let first = start.body(at).map_or(at, |body| body.first);
        pieces.entry(first).or_default().push(setting.grid.cell(at));
    }
    let kinds = pieces.into_iter().filter_map(|(at, cells)| Some((at, start.piece(at)?, cells)));
    let mut pieces: Vec<_> = kinds.collect();
    pieces.sort_by_key(|&(at, kind, _)| (fixed.contains(kind), at.index()));
    let undecided = |(_, kind, cells)| PieceCheck {
        name: setting.vocabulary().piece(kind).name.clone(),
        cells,
        removal: Removal::Undecided,
        skipped_moves: Vec::new(),
    };
    pieces.into_iter().map(undecided).collect()
}

impl Puzzle {
    /// The level with no piece on `cells`. Its marks and its goal picture stay.
    pub(crate) fn without_pieces(&self, cells: &[Cell]) -> Result<Self, Error> {
        let (setting, mut level) = (self.setting(), self.level().clone());
        for at in cells.iter().filter_map(|&cell| setting.grid.id(cell)) {
            let bare =
                setting.start.tile(at).with_piece_of(Tile::default(), setting.vocabulary().tags);
            level.start.tiles[at.index()] = Some(bare);
        }
        Self::new(level)
    }
}

/// A search that was stopped may still have shown that the optimum lies elsewhere.
fn judge((cost, value): Optimum, report: &Report, puzzle: &Puzzle) -> Removal {
    let (is_same, is_elsewhere) = match &puzzle.setting().rules().objective {
        None => {
            let is_cheaper = report.cost.is_some() && report.cost < cost;
            (report.cost == cost, is_cheaper || Some(report.lower_bound) > cost)
        }
        Some(objective) => {
            let is_better = |(found, best): (i64, i64)| match objective.sense {
                Sense::Maximize => found > best,
                Sense::Minimize => found < best,
            };
            (report.value == value, report.value.zip(value).is_some_and(is_better))
        }
    };
    if report.optimal && is_same {
        Removal::Harmless
    } else if report.optimal || is_elsewhere || report.status == Status::Unsolvable {
        Removal::Matters
    } else {
        Removal::Undecided
    }
}
