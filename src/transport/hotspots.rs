//! Hotspots: places where a piece keeps another from some of its targets.

use super::graph::{ByPlace, Place};
use super::reach::{Reach, Targets};
use super::task::Transport;
use crate::search::Effort;

/// The work and the table grow with the square of this.
const MOST_PLACES: usize = 1024;

pub(super) struct Hotspots {
    /// For each place, those of which one blocks the other; twice if each does.
    rivals: ByPlace<Vec<Place>>,
    /// By fleet, on the empty floor.
    reaches: Vec<Reach>,
    done: usize,
    bytes: usize,
}

impl Hotspots {
    pub fn new(task: &Transport, reaches: Vec<Reach>) -> Self {
        Self {
            rivals: ByPlace::filled(task.places(), Vec::new()),
            reaches,
            bytes: 0,
            done: if task.places() * task.fleets.len() > MOST_PLACES { task.places() } else { 0 },
        }
    }

    /// Works out one more place, and says whether there was one left.
    pub fn extend(&mut self, task: &Transport, effort: &mut Effort) -> bool {
        let (spot, is_left) = (Place::new(self.done), self.done < task.places());
        self.done += usize::from(is_left);
        if !is_left
            || task.fleets.iter().any(|fleet| fleet.is_target[spot])
            || self.reaches.iter().all(|reach| reach.from[spot] == 0)
        {
            return is_left;
        }
        let mut is_open = ByPlace::filled(task.places(), true);
        is_open[spot] = false;
        for (fleet, free) in task.fleets.iter().zip(&self.reaches) {
            *effort += Reach::effort(task, fleet);
            let blocked: ByPlace<Targets> = Reach::of_targets(task, fleet, &is_open).from;
            for place in task.steps.places().filter(|&at| at != spot && !fleet.is_target[at]) {
                if blocked[place] != free.from[place] {
                    self.rivals[spot].push(place);
                    self.rivals[place].push(spot);
                    self.bytes += 3 * size_of::<Place>();
                }
            }
        }
        true
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Changes, for each place, the number of pieces that one there would block or be blocked by.
    #[inline]
    pub fn add(&self, heat: &mut ByPlace<u16>, piece: Place, count: i16) {
        self.rivals[piece].iter().for_each(|&at| heat[at] = heat[at].wrapping_add_signed(count));
    }
}
