//! Levels for rules with moves, by simulated annealing over the arrangements of a template.
//!
//! A mutation changes the level in hand a little. The [`appraisal`] compiles the result once
//! and, where the [`graph`] of its states is small, weighs every one of them as a start.

mod annealing;
mod appraisal;
mod graph;
mod surveyor;

use std::sync::Arc;

use super::Wishes;
use super::generation::Makers;
use super::mutation::Mutations;
use super::template::Template;
use crate::error::Error;
use crate::search::{Aim, Meter};
use annealing::Annealing;
use appraisal::Appraiser;

pub(super) fn makers(
    template: Arc<Template>,
    wishes: &Wishes,
    meter: &mut Meter,
) -> Result<Makers, Error> {
    let (mutations, wishes) = (Arc::new(Mutations::new(template, meter.watch())), wishes.clone());
    if !mutations.are_possible() {
        return Err(Error::NotApplicable(
            "this level is no template: it has no piece, mark or fence that could change its place"
                .to_owned(),
        ));
    }
    if mutations.template.freedom.varies_walls && !mutations.has_walls() {
        return Err(Error::NotApplicable(
            "these rules have no wall to vary: no fence, and no piece that is sure to stay put"
                .to_owned(),
        ));
    }
    if wishes.most == Some(0) && mutations.template.setting().aim() == Aim::Cheapest {
        return Err(Error::NotApplicable("a level that costs nothing is no puzzle".to_owned()));
    }
    let appraiser = Appraiser::new(mutations.clone(), wishes, meter)?;
    Ok(Box::new(move |seed| Box::new(Annealing::new(mutations.clone(), appraiser.afresh(), seed))))
}
