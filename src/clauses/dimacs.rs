//! The clauses of a level in the text that SAT solvers read.

use std::fmt::Write;

use super::{Encoding, Floods};
use crate::engine::core::Sheet;
use crate::error::Error;
use crate::search::Watch;
use crate::source::printable;

/// Comments say which literal puts which piece on which cell.
pub(crate) fn dimacs(sheet: Sheet, watch: &Watch) -> Result<String, Error> {
    let mut encoding = Encoding::new(sheet, Floods::Unrolled, watch);
    encoding.require_all()?;
    let (sheet, circuit) = (&encoding.sheet, &encoding.circuit);
    let mut text =
        "c Each model is one solution. Below: a literal, its cell, and what that holds.\n"
            .to_owned();
    for cell in sheet.open_cells() {
        for (symbol, lit) in encoding.options(cell) {
            let piece =
                symbol.piece().map_or("empty", |kind| sheet.setting().vocabulary().spelling(kind));
            let number = circuit.number(lit).expect("an input has a variable");
            let _ = writeln!(text, "c {number} {} {}", sheet.grid().cell(cell), printable(piece));
        }
    }
    let _ = writeln!(text, "p cnf {} {}", circuit.cnf.variables, circuit.cnf.clauses);
    for literals in circuit.cnf.literals.chunks(1 << 16) {
        watch.check(circuit.bytes() + text.len())?;
        for literal in literals {
            let _ = write!(text, "{literal}{}", if *literal == 0 { '\n' } else { ' ' });
        }
    }
    Ok(text)
}
