//! Making one level after another, a slice at a time.

use std::sync::Arc;
use std::time::Duration;

use rand::{RngExt, SeedableRng};

use super::likeness::Known;
use super::template::Template;
use super::{Generator, Maker, Random, moves, pencil};
use crate::engine::Puzzle;
use crate::error::Error;
use crate::level::Level;
use crate::search::{Limits, Meter, Stats, Stop, platform};

const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// How long threads work before the limits and the progress are looked at.
const ROUND: Duration = Duration::from_millis(100);
/// After so many searches in a row have come to nothing, the rest would too.
const MOST_MISSES: usize = 2;

/// Begins the search for a level, from a seed.
pub(super) type Makers = Box<dyn Fn(u64) -> Box<dyn Maker> + Send>;

/// How a [`Generation`] is going.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct GenerationProgress {
    /// The levels given so far.
    pub made: usize,
    /// The candidates tried, for all levels.
    pub candidates: u64,
    /// The cost or the value of [`Generation::best`]. A pencil puzzle has none.
    pub best: Option<i64>,
    /// What has been spent on all levels.
    pub stats: Stats,
}

/// The making of some levels, from [`Generator::start`].
///
/// As an iterator it works until the next level is made. [`Generation::advance_for`] works for one
/// frame, and how the work is sliced makes no difference to levels that are limited by nodes.
#[must_use = "no level is made until it is iterated or advanced"]
pub struct Generation {
    makers: Makers,
    known: Known,
    limits: Limits,
    random: Random,
    /// The levels that are still to be sought.
    left: usize,
    /// How long the template took to study, until the first level has been charged with it.
    set_up: Duration,
    attempt: Option<Attempt>,
    /// With the stats of the attempts that have ended.
    progress: GenerationProgress,
    misses_in_a_row: usize,
    shortfall: Option<String>,
}

/// The work on one level.
struct Attempt {
    meter: Meter,
    /// A search for each thread.
    searches: Vec<Box<dyn Maker>>,
}

impl Attempt {
    /// The part of the limits that is spent. The clock has no say where the run must repeat.
    fn done(&self) -> f64 {
        let (meter, stats) = (&self.meter, self.meter.stats());
        let (spent, left) = match meter.limits().must_repeat() {
            true => (stats.expanded as f64, meter.nodes_left() as f64),
            false => (stats.elapsed.as_secs_f64(), meter.time_left().as_secs_f64()),
        };
        spent / (spent + left)
    }

    /// Gives each search a turn. `false` once one of them has no more to gain.
    fn round(
        &mut self,
        time: Duration,
        known: &Known,
        candidates: &mut u64,
    ) -> Result<bool, Error> {
        self.meter.progress.value = self.best().map(|(worth, _)| worth);
        self.meter.check(0)?;
        if self.meter.nodes_left() == 0 {
            return Err(Stop::Nodes.into());
        }
        let (done, threads) = (self.done(), self.searches.len());
        let part = |search| (search, self.meter.part(threads, Some(time)), Ok(true), 0);
        let mut turns: Vec<_> = self.searches.iter_mut().map(part).collect();
        platform::for_each(&mut turns, threads, |_, (search, meter, goes_on, steps)| {
            while *steps == 0
                || (threads > 1 && matches!(goes_on, Ok(true)) && !meter.is_frame_over())
            {
                *goes_on = search.step(done, known, meter);
                *steps += 1;
            }
        });
        for (_, meter, _, steps) in &turns {
            self.meter.absorb(meter);
            *candidates += steps;
        }
        turns.into_iter().try_fold(true, |all, (_, _, goes_on, _)| Ok(goes_on? && all))
    }

    fn best(&self) -> Option<(i64, &Puzzle)> {
        self.searches.iter().filter_map(|search| search.best()).max_by_key(|&(worth, _)| worth)
    }
}

impl Generation {
    pub(super) fn new(generator: &Generator) -> Result<Self, Error> {
        let mut limits = generator.limits.clone();
        if !limits.has_time_limit() && Meter::new(limits.clone()).nodes_left() == u64::MAX {
            limits = limits.timeout(DEFAULT_TIME);
        }
        let mut meter = Meter::new(limits.clone());
        let template = Arc::new(Template::new(&generator.template, &generator.freedom)?);
        let known = Known::new(&template.puzzle, template.free.clone());
        let makers =
            if template.puzzle.rules().is_pencil() { pencil::makers } else { moves::makers };
        Ok(Self {
            makers: makers(template, &generator.wishes, &mut meter)?,
            set_up: meter.stats().elapsed,
            known,
            limits,
            random: Random::seed_from_u64(generator.seed),
            left: generator.count,
            attempt: None,
            progress: GenerationProgress::default(),
            misses_in_a_row: 0,
            shortfall: None,
        })
    }

    /// Works for about `time`, as in one frame of a game, or until a level is made. A candidate is
    /// never left half tried, so one that is hard to solve can make a frame longer.
    pub fn advance_for(&mut self, time: Duration) -> Result<Option<Level>, Error> {
        if self.is_finished() {
            return Ok(None);
        }
        let mut attempt = self.attempt.take().unwrap_or_else(|| self.begin());
        attempt.meter.resume_for(time);
        let stop = loop {
            match attempt.round(time.min(ROUND), &self.known, &mut self.progress.candidates) {
                Ok(true) if attempt.meter.is_frame_over() => {
                    attempt.meter.pause();
                    self.attempt = Some(attempt);
                    return Ok(None);
                }
                Ok(true) => {}
                Ok(false) => break None,
                Err(Error::Stopped(stop)) => break Some(stop),
                Err(error) => {
                    self.left = 0;
                    return Err(error);
                }
            }
        };
        Ok(self.conclude(&attempt, stop))
    }

    fn begin(&mut self) -> Attempt {
        let threads = if self.limits.must_repeat() { 1 } else { self.limits.thread_count() };
        let seed: u64 = self.random.random();
        let searches = (0..threads as u64).map(|thread| (self.makers)(seed.wrapping_add(thread)));
        let (searches, mut meter) = (searches.collect(), Meter::new(self.limits.clone()));
        meter.progress.stats.elapsed = std::mem::take(&mut self.set_up);
        Attempt { searches, meter }
    }

    fn conclude(&mut self, attempt: &Attempt, stop: Option<Stop>) -> Option<Level> {
        self.progress.stats = sum(self.progress.stats, attempt.meter.stats());
        self.left -= 1;
        let made = attempt.best().map(|(_, puzzle)| puzzle);
        self.misses_in_a_row = if made.is_some() { 0 } else { self.misses_in_a_row + 1 };
        if made.is_none() {
            let miss = attempt.searches[0].miss();
            self.shortfall = Some(stop.map_or(miss.clone(), |stop| format!("{stop}, and {miss}")));
        }
        // Limits that fail before any work is done are those on the whole run.
        let ending = Meter::new(self.limits.clone()).check(0).err();
        if let (Some(stop), Some(_), 1..) = (ending, made, self.left) {
            self.shortfall = Some(stop.to_string());
        }
        if ending.is_some() || self.misses_in_a_row >= MOST_MISSES {
            self.left = 0;
        }
        self.known.insert(made?);
        self.progress.made += 1;
        let mut level = Level { number: self.progress.made, ..made?.level().clone() };
        level.set_title(Some(&format!("Generated {}", level.number)));
        Some(level)
    }

    /// Whether no more levels will come.
    pub fn is_finished(&self) -> bool {
        self.left == 0
    }

    /// The best candidate so far for the next level. It is proven, and all that was asked.
    pub fn best(&self) -> Option<&Level> {
        Some(self.attempt.as_ref()?.best()?.1.level())
    }

    /// What has been made and spent.
    pub fn progress(&self) -> GenerationProgress {
        let Some(attempt) = &self.attempt else { return self.progress };
        let stats = sum(self.progress.stats, attempt.meter.progress.stats);
        GenerationProgress { best: attempt.best().map(|(worth, _)| worth), stats, ..self.progress }
    }

    /// In plain words, why there are fewer levels than were asked for, if there are.
    pub fn shortfall(&self) -> Option<String> {
        self.shortfall.clone()
    }
}

fn sum(a: Stats, b: Stats) -> Stats {
    Stats {
        expanded: a.expanded + b.expanded,
        generated: a.generated + b.generated,
        elapsed: a.elapsed + b.elapsed,
        peak_bytes: a.peak_bytes.max(b.peak_bytes),
    }
}

impl Iterator for Generation {
    type Item = Result<Level, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.is_finished() {
            if let Some(made) = self.advance_for(ROUND).transpose() {
                return Some(made);
            }
        }
        None
    }
}

impl std::fmt::Debug for Generation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Generation").field("progress", &self.progress()).finish_non_exhaustive()
    }
}
