//! A [`Finder`] as a strategy and as a lane.

use super::auto::patience;
use crate::engine::Path;
use crate::error::Error;
use crate::search::{Effort, Finder, Meter, Stop};
use crate::solver::answer::Answer;
use crate::solver::context::Context;
use crate::solver::heuristics::NONE;
use crate::solver::lane::{Bounds, Entry, Lane, MEETS_BOUND, Method, Role, Standing, Turn};

/// All that a strategy which proves nothing has to say.
#[derive(Clone, Copy)]
pub(in crate::solver) struct FinderMethod {
    pub name: &'static str,
    pub summary: &'static str,
    /// What a level must have.
    pub needs: &'static str,
    /// `None` if the level does not suit.
    pub start: fn(&Context) -> Option<Box<dyn Finder<Path>>>,
    /// What it makes of a level that suits, for `explain`.
    pub outline: fn(&Context) -> Option<String>,
}

impl FinderMethod {
    /// A lane that does nothing, and so costs nothing, until its first turn. It leaves then if the
    /// level does not suit.
    pub fn entry(self, context: &Context, role: Role, weights: [Effort; 2]) -> Entry {
        let lane = FinderLane {
            method: self,
            finder: None,
            heard: None,
            effort: 0,
            turn_ends: 0,
            is_spent: false,
        };
        Entry { lane: Box::new(lane), role, weights, patience: patience(context) }
    }
}

impl Method for FinderMethod {
    fn name(&self) -> &str {
        self.name
    }

    fn summary(&self) -> &str {
        self.summary
    }

    fn begin(
        &self,
        context: &Context,
        meter: &mut Meter,
        answer: &mut Answer,
    ) -> Result<Vec<Entry>, Error> {
        context.compile(meter)?;
        if let Some(proof) = context.refutation()? {
            return answer.absorb(Answer::refuted(self.name, proof)).map(|()| Vec::new());
        }
        let suits = (self.outline)(context).is_some();
        context.check_faults()?;
        meter.check(0)?;
        match suits {
            true => Ok(vec![self.entry(context, Role::Finder { delay: 0 }, [16; 2])]),
            false => Err(Error::NotApplicable(format!("`{}` needs {}", self.name, self.needs))),
        }
    }
}

struct FinderLane {
    method: FinderMethod,
    finder: Option<Box<dyn Finder<Path>>>,
    /// A solution that the finder has yet to be told of.
    heard: Option<Path>,
    effort: Effort,
    /// The effort at which the present turn does.
    turn_ends: Effort,
    is_spent: bool,
}

/// Limits are looked at whenever the effort passes a multiple of this, however the work is sliced.
const SLICE: Effort = 1 << 14;

impl Lane for FinderLane {
    fn names(&self) -> (&str, &str) {
        (self.method.name, NONE)
    }

    fn advance(
        &mut self,
        context: &Context,
        meter: &mut Meter,
        _: Bounds,
        nodes: u64,
    ) -> Result<Turn, Error> {
        if self.finder.is_none() && !self.is_spent {
            self.finder = (self.method.start)(context);
        }
        let Some(finder) = self.finder.as_mut().filter(|_| !self.is_spent) else {
            self.is_spent = true;
            return Ok(Turn::Last);
        };
        if self.effort >= self.turn_ends {
            self.heard.take().iter().for_each(|path| finder.hear(path));
            self.turn_ends = self.effort + SLICE.max(self.effort / 8);
        }
        let (slice, room) = (self.effort / SLICE, meter.room_beside(finder.bytes()));
        for _ in 0..nodes {
            (meter.nodes_left() > 0).then_some(()).ok_or(Stop::Nodes)?;
            let was_unsolved = finder.best().is_none();
            self.effort += 1;
            self.is_spent = !finder.step(room, &mut self.effort);
            meter.progress.stats.expanded += 1;
            meter.progress.stats.generated += 1;
            context.interruption().map_or(Ok(()), Err)?;
            if self.is_spent {
                return Ok(Turn::Last);
            }
            if was_unsolved && finder.best().is_some() {
                self.turn_ends = self.effort;
            }
            if self.effort / SLICE > slice || self.effort >= self.turn_ends {
                meter.check(finder.bytes())?;
                break;
            }
        }
        Ok(if self.effort >= self.turn_ends { Turn::Over } else { Turn::Unfinished })
    }

    fn hear(&mut self, path: &Path) {
        self.heard = Some(path.clone());
    }

    fn standing(&self) -> Standing {
        let idle = Standing { effort: self.effort, ..Standing::default() };
        self.finder.as_ref().map_or(idle, |finder| Standing {
            bytes: finder.bytes(),
            best: finder.best(),
            ..idle
        })
    }

    fn path(&self) -> Option<Path> {
        self.finder.as_ref()?.path()
    }

    fn proof(&self, _: &Context, _: bool) -> String {
        MEETS_BOUND.to_owned()
    }

    fn caveat(&self) -> String {
        format!("`{}` finds solutions, and proves nothing", self.method.name)
    }

    fn outline(&self, context: &Context) -> Option<String> {
        (self.method.outline)(context).map(|outline| format!("{} ({outline})", self.method.name))
    }
}
