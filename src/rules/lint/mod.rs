//! Warnings: what is valid, but cannot be what the designer meant.

mod bounds;
mod comparisons;
mod moves;
mod pieces;

use super::{Action, Definition};
use crate::hash::Set;
use crate::source::{Diagnostic, Place};

/// Every warning, in the order of the file.
pub(super) fn warnings(rules: &Definition) -> Vec<Diagnostic> {
    let mut warnings = pieces::unused(rules);
    if rules.pencil.is_none() {
        warnings.extend(moves::impossible(rules));
    }
    warnings.extend(faulty_shifts(rules));
    // A line that stops its move has been warned of already.
    let line = |warning: &Diagnostic| warning.place().map(Place::line);
    let warned: Set<_> = warnings.iter().map(line).collect();
    warnings.extend(
        comparisons::foregone(rules).into_iter().filter(|new| !warned.contains(&line(new))),
    );
    warnings.sort_by_key(line);
    warnings
}

fn faulty_shifts(rules: &Definition) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    rules.steps(&mut |step| {
        if let Action::Shift(_, along) = &step.item
            && along.fixed.iter().count() > 1
        {
            warnings.push(
                Diagnostic::warning("this `shift` has more than one direction, which is a fault")
                    .at(rules.place(&step.origin))
                    .with_help("choose one first: `pick d in sides`, then `shift R along d`"),
            );
        }
    });
    warnings
}
