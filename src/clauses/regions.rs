//! Regions, as a literal for each cell that may be in them.

use std::ops::ControlFlow;

use super::{Encoding, Lit};
use crate::engine::core::{Cells, Field, Pattern, Symbols};
use crate::engine::placement::Placer;
use crate::error::Error;
use crate::grid::{CellId, Direction, Grid, Region};
use crate::rules::SetOp;

/// In reading order. A cell that is never in the region is left out.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Members(pub Vec<(CellId, Lit)>);

impl Members {
    pub fn get(&self, cell: CellId) -> Lit {
        self.0.binary_search_by_key(&cell, |of| of.0).map_or(Lit::FALSE, |at| self.0[at].1)
    }

    pub fn lits(&self) -> impl Iterator<Item = Lit> + '_ {
        self.0.iter().map(|of| of.1)
    }

    pub fn possible(&self, grid: &Grid) -> Region {
        grid.region(self.0.iter().map(|of| of.0))
    }
}

impl FromIterator<(CellId, Lit)> for Members {
    fn from_iter<I: IntoIterator<Item = (CellId, Lit)>>(cells: I) -> Self {
        Self(cells.into_iter().filter(|of| of.1 != Lit::FALSE).collect())
    }
}

/// Whether a set is likely to be a small part of the board, whatever the board holds.
fn is_narrow(cells: &Cells) -> bool {
    match cells {
        Cells::Fixed(_) | Cells::Edge(_) => true,
        Cells::Combine(SetOp::Intersection, a, b) => is_narrow(a) || is_narrow(b),
        Cells::Combine(SetOp::Difference, of, _) | Cells::Near(of, _) | Cells::Far(of, ..) => {
            is_narrow(of)
        }
        Cells::Ray { from: of, .. } | Cells::First(of) => is_narrow(of),
        Cells::Combine(_, a, b) => is_narrow(a) && is_narrow(b),
        _ => false,
    }
}

impl Encoding {
    /// Exact on the `wanted` cells, and has no others. So what is asked of a few cells costs little.
    pub(super) fn cells(
        &mut self,
        cells: &Cells,
        wanted: Option<&Region>,
    ) -> Result<Members, Error> {
        let puzzle = self.sheet.puzzle().clone();
        let (grid, start) = (&puzzle.setting().grid, &puzzle.setting().start);
        let within = wanted.unwrap_or(grid.cells());
        let sure =
            |region: &Region| (within.clone() & region).iter().map(|at| (at, Lit::TRUE)).collect();
        let mut members: Members = match cells {
            Cells::Fixed(region) => sure(region),
            Cells::Edge(along) => sure(&grid.edge(along.fixed)),
            Cells::Holding(Field::PIECES, symbols) => {
                within.iter().map(|at| (at, self.holds_any(at, *symbols))).collect()
            }
            Cells::Holding(mark, symbols) => {
                sure(&within.filter(|at| symbols.contains(mark.read(start, at))))
            }
            Cells::Pictured(picture) => {
                within.iter().map(|at| (at, self.holds(at, picture[at.index()]))).collect()
            }
            Cells::Bound(_) => unreachable!("a rule has no choice"),
            Cells::Combine(operator, a, b) => self.combined(*operator, a, b, wanted)?,
            Cells::Near(of, along) => {
                let back = along.fixed.iter().map(Direction::opposite).collect();
                let of = self.cells(of, wanted.map(|cells| grid.near(cells, back)).as_ref())?;
                let steps = |&(at, lit): &(CellId, Lit)| {
                    along.fixed.iter().filter_map(move |to| Some((grid.step(at, to)?, lit)))
                };
                self.gathered(of.0.iter().flat_map(steps).collect())
            }
            Cells::Far(of, along, steps) => {
                let (of, mut reached) = (self.cells(of, None)?, Vec::new());
                for (steps, is_so_far) in self.values(steps)? {
                    self.check()?;
                    for &(at, lit) in &of.0 {
                        let (far, both) =
                            (grid.far(&grid.region([at]), along.fixed, steps), [lit, is_so_far]);
                        reached.extend(far.iter().map(|to| (to, self.circuit.and(both))));
                    }
                }
                self.gathered(reached)
            }
            Cells::Ray { from, through, along } => {
                let from = self.cells(from, None)?;
                let lines = grid.ray(&from.possible(grid), grid.cells(), along.fixed);
                let (through, mut reached) = (self.cells(through, Some(&lines))?, from.0.clone());
                along
                    .fixed
                    .iter()
                    .for_each(|to| self.ray(grid, (&from, &through), to, &mut reached));
                self.gathered(reached)
            }
            Cells::Flood { .. } | Cells::Group(_) => self.cells_up_to(cells, usize::MAX)?,
            Cells::First(of) => {
                let of = self.cells(of, None)?;
                self.first(&of).0
            }
            Cells::Matches(pattern) => self.matches(grid, pattern)?,
            Cells::Cases(cases) => {
                let mut all = Vec::new();
                for (is_taken, cells) in self.cases(cases)?.0 {
                    let own = self.cells(cells, wanted)?.0.into_iter();
                    all.extend(own.map(|(at, lit)| (at, self.circuit.and([is_taken, lit]))));
                }
                self.gathered(all)
            }
        };
        members.0.retain(|of| within.contains(of.0));
        Ok(members)
    }

    /// The cells, or if they are more than `most`, at least one more than that. A flood then need
    /// not go far.
    pub(super) fn cells_up_to(&mut self, cells: &Cells, most: usize) -> Result<Members, Error> {
        let puzzle = self.sheet.puzzle().clone();
        let grid = &puzzle.setting().grid;
        let (Cells::Flood { from, .. } | Cells::Group(from)) = cells else {
            return self.cells(cells, None);
        };
        let from = self.cells(from, None)?;
        let widen = |reach: Region, _| grid.near(&reach, grid.sides()) | &reach;
        let reach = (most < grid.width() + grid.height())
            .then(|| (0..most).fold(from.possible(grid), widen));
        match cells {
            Cells::Flood { through, .. } => {
                let through = self.cells(through, reach.as_ref())?;
                self.flood(grid, from, through)
            }
            _ => self.groups(grid, &from, reach.as_ref()),
        }
    }

    /// Each cell is in it if any of the literals beside that cell holds.
    pub(super) fn gathered(&mut self, mut ways: Vec<(CellId, Lit)>) -> Members {
        ways.sort_unstable();
        let cells = ways.chunk_by(|a, b| a.0 == b.0);
        cells.map(|ways| (ways[0].0, self.circuit.or(ways.iter().map(|way| way.1)))).collect()
    }

    fn combined(
        &mut self,
        operator: SetOp,
        a: &Cells,
        b: &Cells,
        wanted: Option<&Region>,
    ) -> Result<Members, Error> {
        let swaps = operator == SetOp::Intersection && is_narrow(b) && !is_narrow(a);
        let (a, b) = if swaps { (b, a) } else { (a, b) };
        let a = self.cells(a, wanted)?;
        let mut cells = a.possible(self.sheet.grid());
        let stays_in_first = matches!(operator, SetOp::Intersection | SetOp::Difference);
        let b = self.cells(b, if stays_in_first { Some(&cells) } else { wanted })?;
        b.0.iter().for_each(|of| cells.set(of.0, true));
        let gate = |at| {
            let (a, b) = (a.get(at), b.get(at));
            let lit = match operator {
                SetOp::Intersection => self.circuit.and([a, b]),
                SetOp::Union => self.circuit.or([a, b]),
                SetOp::Difference => self.circuit.and([a, !b]),
                SetOp::Toggle => self.circuit.xor(a, b),
            };
            (at, lit)
        };
        Ok(cells.iter().map(gate).collect())
    }

    /// A ray takes in the sources that it passes, which then need no ray of their own; but on a
    /// torus no source is the first of its line.
    fn ray(
        &mut self,
        grid: &Grid,
        (from, through): (&Members, &Members),
        to: Direction,
        reached: &mut Vec<(CellId, Lit)>,
    ) {
        let (mut sources, mut passed) = (from.0.clone(), grid.region([]));
        if !to.is_forwards() {
            sources.reverse();
        }
        for (source, mut lit) in sources {
            let mut at = source;
            if passed.contains(source) && !grid.wraps() {
                continue;
            }
            while let Some(next) = grid.step(at, to).filter(|&next| next != source) {
                let arrives = self.circuit.and([lit, through.get(next)]);
                if arrives == Lit::FALSE {
                    break;
                }
                (at, lit) = (next, self.circuit.or([arrives, from.get(next)]));
                reached.push((at, lit));
                passed.insert(at);
            }
        }
    }

    /// The first cell, and when there is none.
    pub(super) fn first(&mut self, of: &Members) -> (Members, Lit) {
        let mut is_none = Lit::TRUE;
        let first = |&(at, lit): &(CellId, Lit)| {
            let is_first = self.circuit.and([is_none, lit]);
            is_none = self.circuit.and([is_none, !lit]);
            (at, is_first)
        };
        (of.0.iter().map(first).collect(), is_none)
    }

    /// A pencil puzzle has no bodies, so a group is a flood through one piece.
    fn groups(
        &mut self,
        grid: &Grid,
        of: &Members,
        reach: Option<&Region>,
    ) -> Result<Members, Error> {
        let mut all = Vec::new();
        let met = of.0.iter().fold(Symbols::NONE, |met, of| met | self.sheet.domains[of.0.index()]);
        for symbol in (met - Symbols::BLANK).iter() {
            let alike = self.cells(&Cells::Holding(Field::PIECES, symbol.into()), reach)?;
            let seeds =
                of.0.iter()
                    .map(|&(at, lit)| (at, self.circuit.and([lit, alike.get(at)])))
                    .collect();
            all.extend(self.flood(grid, seeds, alike)?.0);
        }
        Ok(self.gathered(all))
    }

    fn matches(&mut self, grid: &Grid, pattern: &Pattern) -> Result<Members, Error> {
        let terms = pattern.terms.iter().map(|term| self.cells(&term.cells, None));
        let terms: Vec<Members> = terms.collect::<Result<_, _>>()?;
        let accepts = |term: usize, cell: Option<CellId>| {
            let is_in = cell.map_or(Lit::FALSE, |cell| terms[term].get(cell));
            if pattern.terms[term].is_inside() { is_in } else { !is_in }
        };
        let (mut covered, may_accept) =
            (Vec::new(), |term, cell| accepts(term, cell) != Lit::FALSE);
        let _ = Placer::new(grid, &pattern.stencil, may_accept).all(
            pattern.along.fixed,
            &mut |cover| {
                let is_match =
                    self.circuit.and(cover.iter().map(|at| accepts(at.term, Some(at.cell))));
                let inside = cover.iter().filter(|at| pattern.terms[at.term].is_inside());
                covered.extend(inside.map(|at| (at.cell, is_match)));
                ControlFlow::<()>::Continue(())
            },
        );
        Ok(self.gathered(covered))
    }
}
