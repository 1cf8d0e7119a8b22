//! Holds the start of a level to the rules' `levels require` and `levels warn` lines.

use super::Setting;
use super::reference::{Binding, Fault, Scope};
use crate::error::Error;
use crate::grid::Cell;
use crate::rules::{Condition, LevelCheck, Purpose};
use crate::source::Diagnostic;

/// The warnings that the level draws, or the first requirement that it breaks.
pub(super) fn run(setting: &Setting) -> Result<Vec<Diagnostic>, Error> {
    let mut warnings = Vec::new();
    for check in &setting.rules().levels.checks {
        let (holds, witness) = judge(setting, check)?;
        let line = setting.rules().place(&check.condition.origin);
        let note = |says: &str| match witness {
            Some(cell) => format!("found at {cell}; the rules {says} at {line}"),
            None => format!("the rules {says} at {line}"),
        };
        let place = setting.level.place.clone();
        match (&check.purpose, holds) {
            (Purpose::Require, false) => {
                let cause = format!("this level breaks the requirement `{}`", line.text());
                let error = Diagnostic::error(cause).at(place).with_note(note("ask for it"));
                // What was odd in reading the picture is the likeliest cause.
                let oddity = setting.level.warnings.first().map(Diagnostic::cause);
                return Err(Error::Level(oddity.into_iter().fold(error, Diagnostic::with_help)));
            }
            (Purpose::Warn(message), true) => {
                let note = note("warn of it");
                // The level of a puzzle may be set up again.
                if setting.level.warnings.iter().all(|given| given.note() != Some(&note)) {
                    warnings.push(Diagnostic::warning(message).at(place).with_note(note));
                }
            }
            (Purpose::Require, true) | (Purpose::Warn(_), false) => {}
        }
    }
    Ok(warnings)
}

/// Whether the check's condition holds, and the first cell of the part that settled a quantifier.
fn judge(setting: &Setting, check: &LevelCheck) -> Result<(bool, Option<Cell>), Error> {
    let scope = Scope::unbound(setting, &setting.start);
    let (each, is_some) = match &check.condition.item {
        Condition::Some(each) => (each, true),
        Condition::Not(inner) if let Condition::Some(each) = &**inner => (each, false),
        _ => return Ok((scope.judge(&check.condition)?, None)),
    };
    let fail = |fault: Fault| fault.error(setting, &check.condition.origin, &setting.start);
    let witness = scope.witness(each).map_err(fail)?;
    let first = match &witness {
        Some(Binding::Cells { cells, .. }) => cells.first().map(|cell| setting.grid.cell(cell)),
        Some(Binding::Unit(unit)) => unit.cells.first().map(|cell| setting.grid.cell(cell)),
        _ => None,
    };
    Ok((witness.is_some() == is_some, first))
}
