//! Positions that the search drops. They are dead as far as the task's own moves go, which need not
//! be all that the rules have, so no verdict rests on them.

mod corrals;
mod frozen;
mod matching;

use super::floor::Floor;
use super::graph::Place;
use super::reach::Reach;
use super::task::Transport;
use crate::search::Effort;
use corrals::Corrals;
use frozen::Frozen;
use matching::Matching;

/// By fleet, the pushes after which a piece can still be of use.
pub(super) struct LivePushes(Vec<Vec<bool>>);

impl LivePushes {
    #[inline]
    pub fn allows(&self, fleet: usize, push: usize) -> bool {
        self.0[fleet][push]
    }
}

pub(super) struct Deadlocks {
    pub live: LivePushes,
    frozen: Frozen,
    matching: Matching,
    corrals: Corrals,
}

impl Deadlocks {
    /// `reaches` are by fleet, on the empty floor.
    pub fn new(task: &Transport, reaches: &[Reach]) -> Self {
        let live = task.fleets.iter().zip(reaches).map(|(fleet, reach)| {
            reach.after.iter().map(|&targets| targets != 0 || !fleet.needs_all()).collect()
        });
        Self {
            live: LivePushes(live.collect()),
            frozen: Frozen::default(),
            matching: Matching::default(),
            corrals: Corrals::default(),
        }
    }

    /// Whether a position in which a piece has just come to `moved` is dead.
    pub fn is_dead(
        &mut self,
        task: &Transport,
        floor: &Floor,
        moved: Place,
        effort: &mut Effort,
    ) -> bool {
        let pieces = &floor.position.pieces;
        *effort += 12 * pieces.len() as Effort;
        let Some(walls) = self.frozen.find(task, &self.live, task.sites(pieces)) else {
            return true;
        };
        !self.matching.exists(task, pieces, walls, effort)
            || self.corrals.is_dead(task, &self.live, floor, moved, effort)
    }

    pub fn bytes(&self) -> usize {
        self.matching.bytes() + self.corrals.bytes()
    }
}
