//! The account of one piece of work against its limits.

use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};
use std::time::Duration;

use super::platform::Instant;
use super::{Limits, Progress, Stats, Stop};

/// A measure of work that does not depend on the clock, in units of about ten nanoseconds.
pub(crate) type Effort = u64;

/// Long enough to hide the cost of checking limits, short enough to keep them.
const SLICE_TIME: Duration = Duration::from_millis(3);
const REPORT_INTERVAL: Duration = Duration::from_millis(100);

/// The limits that work deep inside one step can check for itself. Clones follow their [`Meter`]
/// as it is paused or given other limits.
#[derive(Clone, Debug, Default)]
pub(crate) struct Watch(Arc<RwLock<Watched>>);

#[derive(Clone, Debug, Default)]
struct Watched {
    /// With the timeout worked into the deadline.
    limits: Limits,
    /// Until then, neither the deadline nor a cancellation is heeded.
    grace_ends: Option<Instant>,
    /// With a grace, the memory that others hold.
    held: Option<usize>,
}

impl Watch {
    fn read(&self) -> RwLockReadGuard<'_, Watched> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Fails once time is up, the work is cancelled, or `bytes` alone are over the memory limit.
    pub fn check(&self, bytes: usize) -> Result<(), Stop> {
        let Watched { limits, grace_ends, held } = &*self.read();
        let bytes = held.map_or(bytes, |held| ((held + bytes) / 11 * 10).saturating_sub(8 << 20));
        let has_passed = |moment| Instant::now() >= moment;
        let is_heeded = grace_ends.is_none_or(has_passed);
        if is_heeded && limits.cancel.as_ref().is_some_and(|cancel| cancel.is_cancelled()) {
            Err(Stop::Cancelled)
        } else if is_heeded && limits.deadline.is_some_and(has_passed) {
            Err(Stop::Time)
        } else if !limits.allows_bytes(bytes) {
            Err(Stop::Memory)
        } else {
            Ok(())
        }
    }

    /// These limits with a small margin, in which a search that has used them up can still have
    /// its solution replayed. `held` bytes are in use meanwhile.
    pub fn with_grace(&self, held: usize) -> Self {
        let mut limits = self.read().limits.clone();
        let extra = limits.timeout.unwrap_or_default() / 20;
        limits.deadline = limits.deadline.and_then(|deadline| deadline.checked_add(extra));
        let grace_ends = Some(Instant::now() + Duration::from_millis(50));
        Self(Arc::new(RwLock::new(Watched { limits, grace_ends, held: Some(held) })))
    }
}

/// Counts time, nodes and bytes across all the stages of one piece of work.
#[derive(Debug)]
pub(crate) struct Meter {
    limits: Limits,
    watch: Watch,
    /// When the clock would have started if it had never been paused.
    started: Instant,
    next_report: Duration,
    /// When the caller wants to be back in charge, and how long it gave.
    frame: Option<(Instant, Duration)>,
    pub progress: Progress,
    /// Bytes that other stages hold while the present one runs.
    pub held: usize,
}

impl Meter {
    /// Starts the clock.
    pub fn new(limits: Limits) -> Self {
        let mut meter = Self {
            limits,
            watch: Watch::default(),
            started: Instant::now(),
            next_report: REPORT_INTERVAL,
            frame: None,
            progress: Progress::default(),
            held: 0,
        };
        meter.resume();
        meter
    }

    /// Restarts the clock from where the last check left it.
    pub fn resume(&mut self) {
        let now = Instant::now();
        self.frame = None;
        self.started = now.checked_sub(self.progress.stats.elapsed).unwrap_or(now);
        let timeout = self.limits.timeout.and_then(|timeout| self.started.checked_add(timeout));
        let mut limits = self.limits.clone();
        limits.deadline = timeout.into_iter().chain(limits.deadline).min();
        self.watch.0.write().unwrap_or_else(PoisonError::into_inner).limits = limits;
    }

    /// Restarts the clock for a frame of this length.
    pub fn resume_for(&mut self, time: Duration) {
        self.resume();
        self.frame = Instant::now().checked_add(time).map(|end| (end, time));
    }

    /// An account for one of `parts` threads, with its part of the nodes, and perhaps for a frame.
    pub fn part(&self, parts: usize, time: Option<Duration>) -> Self {
        let mut limits = self.limits.clone().threads(1);
        limits.max_nodes = limits.max_nodes.map(|_| self.nodes_left() / parts as u64);
        limits.observer = None;
        let frame = time.map(|time| (Instant::now() + time, time));
        Self { limits, watch: self.watch.clone(), frame, progress: Progress::default(), ..*self }
    }

    /// Adds what a [`Meter::part`] has spent.
    pub fn absorb(&mut self, part: &Self) {
        let (own, theirs) = (&mut self.progress.stats, part.progress.stats);
        own.expanded += theirs.expanded;
        own.generated += theirs.generated;
        own.peak_bytes = own.peak_bytes.max(theirs.peak_bytes);
    }

    pub fn has_frame(&self) -> bool {
        self.frame.is_some()
    }

    pub fn is_frame_over(&self) -> bool {
        self.frame.is_some_and(|(end, _)| Instant::now() >= end)
    }

    /// Notes the time, for [`Meter::resume`] to go on from.
    pub fn pause(&mut self) {
        self.progress.stats = self.stats();
    }

    /// How long a slice should take.
    pub(super) fn slice_time(&self) -> Duration {
        self.frame.map_or(SLICE_TIME, |(_, time)| SLICE_TIME.min(time / 16))
    }

    /// How long a slice can take without breaking the limits.
    pub(super) fn longest_slice_time(&self) -> Duration {
        const WITHOUT_HASTE: Duration = Duration::from_secs(1);
        let by_timeout = self.limits.timeout.map(|timeout| (timeout / 50).max(SLICE_TIME));
        let by_deadline = self.limits.deadline.map(|_| 5 * SLICE_TIME);
        by_timeout.into_iter().chain(by_deadline).fold(WITHOUT_HASTE, Duration::min)
    }

    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    pub fn set_limits(&mut self, limits: Limits) {
        self.limits = limits;
    }

    /// What is left of the limits, for work that keeps its own account.
    pub fn remaining(&self) -> Limits {
        let mut limits = self.watch.read().limits.clone();
        limits.timeout = None;
        limits.max_nodes = limits.max_nodes.map(|_| self.nodes_left());
        limits
    }

    pub fn watch(&self) -> &Watch {
        &self.watch
    }

    pub fn stats(&self) -> Stats {
        Stats { elapsed: self.started.elapsed(), ..self.progress.stats }
    }

    pub fn time_left(&self) -> Duration {
        let deadline = self.watch.read().limits.deadline;
        deadline.map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()))
    }

    pub fn nodes_left(&self) -> u64 {
        self.limits.max_nodes.unwrap_or(u64::MAX).saturating_sub(self.progress.stats.expanded)
    }

    /// Counts one expanded node, unless none is left.
    pub fn spend_node(&mut self) -> Result<(), Stop> {
        if self.nodes_left() == 0 {
            return Err(Stop::Nodes);
        }
        self.progress.stats.expanded += 1;
        Ok(())
    }

    /// Whether the present stage may hold `bytes`.
    pub fn has_room_for(&self, bytes: usize) -> bool {
        self.limits.allows_bytes(self.held.saturating_add(bytes))
    }

    /// How much more the present stage may take, if it holds `bytes`.
    pub fn room_beside(&self, bytes: usize) -> usize {
        self.limits.bytes_up_to(usize::MAX).saturating_sub(self.held.saturating_add(bytes))
    }

    /// Notes that the present stage holds `bytes`, reports progress if due, and fails at a limit
    /// other than that on nodes.
    pub fn check(&mut self, bytes: usize) -> Result<(), Stop> {
        let bytes = self.held + bytes;
        let stats = &mut self.progress.stats;
        stats.elapsed = self.started.elapsed();
        stats.peak_bytes = stats.peak_bytes.max(bytes);
        if let Some(observer) = &self.limits.observer
            && stats.elapsed >= self.next_report
        {
            self.next_report = stats.elapsed + REPORT_INTERVAL;
            observer(&self.progress);
        }
        self.watch.check(bytes)
    }
}

/// Finds how many nodes make a slice of about some length.
#[derive(Debug)]
pub(crate) struct Pace {
    pub time: Duration,
    nodes: u64,
}

impl Pace {
    pub fn new() -> Self {
        Self { time: SLICE_TIME, nodes: 1 }
    }

    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Makes the next slice no larger than `nodes`.
    pub fn restrain(&mut self, nodes: u64) {
        self.nodes = self.nodes.min(nodes.max(1));
    }

    /// Runs one slice of at most `most` nodes.
    pub fn slice<T>(&mut self, most: u64, work: impl FnOnce(u64) -> T) -> T {
        const LARGEST: u64 = 1 << 19;
        let started = Instant::now();
        let result = work(self.nodes.min(most));
        match started.elapsed() {
            took if took > self.time * 2 => self.nodes = self.nodes.div_ceil(2),
            took if took < self.time && most >= self.nodes => {
                self.nodes = (self.nodes * 2).min(LARGEST);
            }
            _ => {}
        }
        result
    }
}
