//! Floods, and so `connected` and groups.
//!
//! A cell is flooded if it is a source, or is passable and has a flooded neighbour. That alone lets
//! a ring of cells hold each other up with no source. To rule all rings out would take too many
//! clauses, so each is ruled out when a model shows it, as loop formulas are in answer set programming.

use super::regions::Members;
use super::{Encoding, Lit};
use crate::error::Error;
use crate::grid::{CellId, Grid, Region};

pub(crate) enum Floods {
    /// Those that [`Encoding::refine`] has to check.
    Refined(Vec<Flood>),
    /// A layer of gates for each step that a flood can take, for a solver that cannot refine.
    Unrolled,
}

impl Default for Floods {
    fn default() -> Self {
        Self::Refined(Vec::new())
    }
}

pub(crate) struct Flood {
    from: Members,
    through: Members,
    flooded: Members,
}

fn neighbours(grid: &Grid, cell: CellId) -> impl Iterator<Item = CellId> {
    grid.sides().iter().filter_map(move |side| grid.step(cell, side))
}

impl Flood {
    /// The cells that are flooded where just the literals that `hold` are true.
    fn reach(&self, grid: &Grid, hold: impl Fn(Lit) -> bool) -> Region {
        let sources = self.from.0.iter().filter(|of| hold(of.1)).map(|of| of.0);
        grid.spread(grid.region(sources), grid.sides(), |_, to| hold(self.through.get(to)))
    }
}

impl Encoding {
    pub fn refined_floods(&self) -> usize {
        if let Floods::Refined(floods) = &self.floods { floods.len() } else { 0 }
    }

    pub(super) fn flood(
        &mut self,
        grid: &Grid,
        from: Members,
        through: Members,
    ) -> Result<Members, Error> {
        self.check()?;
        if let Floods::Refined(floods) = &self.floods
            && let Some(known) = floods.iter().rfind(|of| of.from == from && of.through == through)
        {
            return Ok(known.flooded.clone());
        }
        let mut flood = Flood { from, through, flooded: Members::default() };
        let (sure, possible) =
            (flood.reach(grid, |lit| lit == Lit::TRUE), flood.reach(grid, |lit| lit != Lit::FALSE));
        let is_unrolled = matches!(self.floods, Floods::Unrolled);
        let first_guess = |at| match sure.contains(at) {
            true => (at, Lit::TRUE),
            false if is_unrolled => (at, Lit::FALSE),
            false => (at, self.circuit.input()),
        };
        flood.flooded = possible.iter().map(first_guess).collect();
        if is_unrolled {
            for _ in 0..possible.len() - sure.len() {
                self.check()?;
                flood.flooded = self.step(grid, &flood, &possible);
            }
            return Ok(flood.flooded);
        }
        let next = self.step(grid, &flood, &possible);
        for &(at, is_flooded) in &flood.flooded.0 {
            self.circuit.clause([!is_flooded, next.get(at)]);
            self.circuit.clause([is_flooded, !next.get(at)]);
        }
        // A model must say which cells are sources and which are passable.
        flood
            .from
            .lits()
            .chain(flood.through.lits())
            .for_each(|lit| _ = self.circuit.variable(lit));
        let flooded = flood.flooded.clone();
        if let Floods::Refined(floods) = &mut self.floods {
            floods.push(flood);
        }
        Ok(flooded)
    }

    /// The sources, and the passable neighbours of what is flooded.
    fn step(
        &mut self,
        grid: &Grid,
        Flood { from, through, flooded }: &Flood,
        cells: &Region,
    ) -> Members {
        let next = |at| {
            let is_beside = self.circuit.or(neighbours(grid, at).map(|of| flooded.get(of)));
            let arrives = self.circuit.and([through.get(at), is_beside]);
            (at, self.circuit.or([from.get(at), arrives]))
        };
        cells.iter().map(next).collect()
    }

    /// Rules out each patch that a model has flooded without a source, and says whether there was any.
    /// If a cell of a patch is flooded, the patch has a source, or a flooded cell on its border.
    pub fn refine(&mut self, is_true: impl Fn(i32) -> bool) -> bool {
        let (Floods::Refined(floods), grid) = (&self.floods, self.sheet.grid()) else {
            return false;
        };
        let holds = |lit| self.circuit.number(lit).map_or(lit == Lit::TRUE, &is_true);
        let mut loops = Vec::new();
        for flood in floods {
            let claimed = flood.flooded.0.iter().filter(|of| holds(of.1)).map(|of| of.0);
            let mut unfounded = grid.region(claimed) - &flood.reach(grid, holds);
            while let Some(first) = unfounded.first() {
                let patch =
                    grid.spread(grid.region([first]), grid.sides(), |_, to| unfounded.contains(to));
                let border = grid.near(&patch, grid.sides()) - &patch;
                let sources = patch.iter().map(|at| flood.from.get(at));
                let supports: Vec<_> =
                    sources.chain(border.iter().map(|at| flood.flooded.get(at))).collect();
                loops.push((
                    patch.iter().map(|at| flood.flooded.get(at)).collect::<Vec<_>>(),
                    supports,
                ));
                unfounded -= &patch;
            }
        }
        for (patch, supports) in &loops {
            patch
                .iter()
                .for_each(|&cell| self.circuit.clause(supports.iter().copied().chain([!cell])));
        }
        !loops.is_empty()
    }
}
