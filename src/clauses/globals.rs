//! `distinct` and `runs`, where a rule requires them outright.

use super::regions::Members;
use super::{Encoding, Lit};
use crate::engine::Unit;
use crate::engine::core::{Symbol, Symbols};

impl Encoding {
    pub(super) fn distinct(&mut self, cells: &Members) {
        let mut places: Vec<(Symbol, Lit)> = Vec::new();
        for &(cell, is_in) in &cells.0 {
            let first = places.len();
            places.extend(self.options(cell).filter(|of| of.0 != Symbol::BLANK));
            if is_in != Lit::TRUE {
                places[first..].iter_mut().for_each(|of| of.1 = self.circuit.and([is_in, of.1]));
            }
        }
        places.sort_by_key(|place| place.0);
        // With as many filled cells as there are pieces, each piece is somewhere. A solver would
        // take long to find that out: it is the pigeonhole principle.
        let domains = cells
            .0
            .iter()
            .filter(|of| of.1 == Lit::TRUE)
            .map(|of| self.sheet.domains[of.0.index()]);
        let filled: Vec<_> = domains.filter(|domain| !domain.meets(Symbols::BLANK)).collect();
        let pieces = filled.iter().fold(Symbols::NONE, |all, &domain| all | domain);
        if pieces.len() < filled.len() {
            return self.circuit.clause([]);
        }
        let needed = if pieces.len() == filled.len() { pieces } else { Symbols::NONE };
        for alike in places.chunk_by(|a, b| a.0 == b.0) {
            let lits: Vec<_> = alike.iter().map(|place| place.1).collect();
            self.circuit.at_most_one(&lits);
            if needed.contains(alike[0].0) {
                self.circuit.clause(lits);
            }
        }
    }

    /// The order encoding: a variable says that a stretch has begun by some cell.
    pub(super) fn runs(&mut self, cells: &Members, unit: &Unit) {
        let is_in = |cell: Option<_>| cell.map_or(Lit::FALSE, |cell| cells.get(cell));
        let line: Vec<Lit> = unit.line(self.sheet.grid()).into_iter().map(is_in).collect();
        let (circuit, lengths) = (&mut self.circuit, unit.numbers());
        let slack = line.len() as i64 - unit.total() - (lengths.len() as i64 - 1).max(0);
        if slack < 0 || lengths.contains(&0) {
            return circuit.clause([]);
        }
        let (slack, mut covers) = (slack as usize, vec![Vec::new(); line.len()]);
        let (mut earliest, mut before) = (0, vec![Lit::TRUE; slack]);
        for length in lengths.iter().map(|&length| length as usize) {
            // By how many cells it is late, at most. It is at least as late as the one before.
            let by: Vec<_> = (0..slack).map(|_| circuit.input()).collect();
            by.windows(2).for_each(|pair| circuit.clause([!pair[0], pair[1]]));
            by.iter().zip(&before).for_each(|(&own, &earlier)| circuit.clause([!own, earlier]));
            let has_begun = |at: Option<usize>| match at.and_then(|at| at.checked_sub(earliest)) {
                Some(late) => by.get(late).copied().unwrap_or(Lit::TRUE),
                None => Lit::FALSE,
            };
            for at in earliest..earliest + slack + length {
                let (begun, ended) = (has_begun(Some(at)), has_begun(at.checked_sub(length)));
                circuit.clause([!begun, ended, line[at]]);
                covers[at].push(circuit.and([begun, !ended]));
            }
            // The cells before and after it are not in the region.
            for at in earliest..=earliest + slack {
                let (begun, earlier) = (has_begun(Some(at)), has_begun(at.checked_sub(1)));
                let beside = at
                    .checked_sub(1)
                    .into_iter()
                    .chain([at + length])
                    .filter_map(|at| line.get(at));
                beside.for_each(|&cell| circuit.clause([!begun, earlier, !cell]));
            }
            (earliest, before) = (earliest + length + 1, by);
        }
        line.into_iter()
            .zip(covers)
            .for_each(|(cell, covers)| circuit.clause(covers.into_iter().chain([!cell])));
    }
}
