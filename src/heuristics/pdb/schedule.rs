//! Deciding when larger pattern databases have become worth building.
//!
//! Each set is due once searches have cost about as much as building it will, so that no run
//! spends more than a few times what it had to.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use super::cache::{Cache, Series, lock};
use super::plan::{Databases, Plan};
use super::pool::{EffortPool, Ticket};
use crate::engine::tables::Tables;
use crate::facts::{Goal, Slides};
use crate::pruning::Automaton;
use crate::search::{Effort, Meter, Stop};

/// Plans this cheap are built without waiting.
const FREE_EFFORT: Effort = 20_000;

/// Tables far larger than the processor's cache are slow to fill and to read.
fn is_large(plan: &Plan) -> bool {
    plan.bytes() > 64 << 20
}

/// The effort at which a plan is due.
fn threshold(plan: &Plan) -> Effort {
    plan.work().saturating_mul(if is_large(plan) { 16 } else { 2 }).saturating_sub(FREE_EFFORT)
}

/// One level's way through its databases.
pub(crate) struct Schedule {
    series: Arc<Series>,
    pool: Arc<EffortPool>,
    ticket: Option<Arc<Ticket>>,
    /// The most that is taken over from other levels where the run must repeat.
    cap: Effort,
    cursor: Mutex<Cursor>,
}

#[derive(Default)]
struct Cursor {
    /// What other levels have spent.
    inherited: Option<Effort>,
    spent: Effort,
    /// The plans before this one are built, or were passed over.
    next: usize,
    building: Option<usize>,
    best: Option<Arc<Databases>>,
    bytes: usize,
}

impl Schedule {
    /// `plans` grow ever larger.
    pub fn new(
        (cache, ticket): (&Cache, Option<&Arc<Ticket>>),
        tables: &Arc<Tables>,
        goal: &Goal,
        plans: Vec<Plan>,
    ) -> Self {
        let cap = plans.iter().filter(|plan| !is_large(plan)).map(threshold).fold(0, Effort::max);
        let series = cache.series(tables, goal, plans);
        ticket.iter().for_each(|ticket| ticket.set_key(series.key));
        let (pool, ticket) = (cache.pool.clone(), ticket.cloned());
        Self { series, pool, ticket, cap, cursor: Mutex::default() }
    }

    pub fn plans(&self) -> &[Plan] {
        &self.series.plans
    }

    /// The largest databases that the level has so far.
    pub fn best(&self) -> Option<Arc<Databases>> {
        lock(&self.cursor).best.clone()
    }

    /// What those and the smaller ones before them take.
    pub fn bytes(&self) -> usize {
        lock(&self.cursor).bytes
    }

    /// Notes what a search has cost.
    pub fn credit(&self, effort: Effort) {
        lock(&self.cursor).spent += effort;
        self.pool.credit(self.ticket.as_deref(), self.series.key, effort);
    }

    /// What has been spent on this level, with what it takes over from others.
    pub fn effort(&self) -> Effort {
        let cursor = lock(&self.cursor);
        cursor.inherited.into_iter().sum::<Effort>() + cursor.spent
    }

    pub fn automaton(&self, slides: &Slides, budget: usize) -> Arc<Automaton> {
        self.series.automaton(slides, budget)
    }

    /// Whether the level has the largest databases that its effort has earned and the memory
    /// allows. If not, does one slice of work towards them.
    pub fn catch_up(&self, meter: &mut Meter) -> Result<bool, Stop> {
        let (mut cursor, plans) = (lock(&self.cursor), self.plans());
        cursor.inherited = match (meter.limits().must_repeat(), &self.ticket, cursor.inherited) {
            (true, _, Some(known)) => Some(known),
            (true, Some(ticket), None) => ticket.inheritance(self.series.key, self.cap),
            _ => Some(self.pool.total(self.series.key) - cursor.spent),
        };
        let Some(inherited) = cursor.inherited else { return meter.check(0).map(|()| false) };
        let is_due = |&at: &usize| {
            threshold(&plans[at]) <= inherited + cursor.spent
                && meter.has_room_for(2 * plans[at].bytes())
        };
        let due = cursor.building.or_else(|| (cursor.next..plans.len()).rfind(is_due));
        let Some(index) = due else { return Ok(true) };
        cursor.building = due;
        match self.series.build(index).map_continue(|bytes| meter.check(bytes)) {
            ControlFlow::Break(databases) => {
                cursor.bytes += databases.plan.bytes();
                cursor.best = Some(databases);
            }
            ControlFlow::Continue(Err(Stop::Memory)) => self.series.abandon(index),
            ControlFlow::Continue(checked) => return checked.map(|()| false),
        }
        (cursor.next, cursor.building) = (index + 1, None);
        Ok(false)
    }
}
