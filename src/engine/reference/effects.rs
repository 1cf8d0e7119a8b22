//! The steps that leave the player no choice.

use std::ops::ControlFlow;

use super::failure::{Failure, Refusal};
use super::{Binding, Fault, Scope};
use crate::engine::placement::{Covered, Placer};
use crate::engine::{Setting, State};
use crate::grid::{CellId, Direction, Region};
use crate::rules::{Action, Kind, Origin, Pattern, Step};

/// A move in progress.
#[derive(Clone)]
pub(super) struct Play<'a> {
    pub setting: &'a Setting,
    pub state: State,
    pub bindings: Vec<Binding>,
}

type Writes = Vec<(CellId, Option<Kind>)>;

impl<'a> Play<'a> {
    pub fn scope(&self) -> Scope<'_> {
        Scope { setting: self.setting, state: &self.state, bindings: &self.bindings }
    }

    pub fn run(&mut self, steps: &'a [Step]) -> Result<(), Failure<'a>> {
        steps.iter().try_for_each(|step| self.step(step))
    }

    pub fn step(&mut self, step: &'a Step) -> Result<(), Failure<'a>> {
        let fault = |fault| Failure::Fault(fault, &step.origin);
        let illegal = |refusal| Failure::Illegal(refusal, &step.origin);
        match &step.item {
            // Choices stand only directly in a move, where `choices` makes them.
            Action::Match(_) | Action::Pick(..) => {}
            Action::Require(condition) => {
                if !self.scope().condition(condition).map_err(fault)? {
                    return Err(illegal(Refusal::Require));
                }
            }
            Action::Fill(region, write) => {
                let (cells, piece) = (self.scope().region(region), self.scope().written(*write));
                self.write(cells.iter().map(|cell| (cell, piece)).collect()).map_err(fault)?;
            }
            Action::Shift(region, along) => {
                let direction = self.scope().directions(along).single();
                let direction = direction.ok_or(Fault::NotOneDirection).map_err(fault)?;
                self.shift(&self.scope().region(region), direction, &step.origin)?;
            }
            Action::SetMark(mark, region) => self.state.marks[mark.0] = self.scope().region(region),
            Action::SetCounter(counter, number) => {
                let value = self.scope().number(number).map_err(fault)?;
                if !self.setting.vocabulary().counters[counter.0].range.contains(&value) {
                    return Err(illegal(Refusal::OutOfRange(*counter, value)));
                }
                self.state.counters[counter.0] = value;
            }
            Action::Each(pattern) => self.each(pattern).map_err(fault)?,
            Action::If { branches, otherwise } => {
                for branch in branches {
                    let holds = self.scope().condition(&branch.condition.item);
                    if holds.map_err(|fault| Failure::Fault(fault, &branch.condition.origin))? {
                        return self.run(&branch.body);
                    }
                }
                self.run(otherwise)?;
            }
            Action::Repeat { times, body } => self.repeat(*times, body, &step.origin)?,
        }
        Ok(())
    }

    /// Binds a match's cells, and gives what it would write.
    pub fn bind(&mut self, pattern: &Pattern, cover: &[Covered]) -> Writes {
        for &Covered { term, cell } in cover {
            if let Some(slot) = pattern.terms[term].binds {
                let (cells, held) = (self.setting.grid.region([cell]), self.state.piece(cell));
                self.bindings[slot.0] = Binding::Cells { cells, held };
            }
        }
        let write =
            |at: &Covered| Some((at.cell, self.scope().written(pattern.terms[at.term].write?)));
        cover.iter().filter_map(write).collect()
    }

    /// Writes pieces all at once.
    pub fn write(&mut self, writes: Writes) -> Result<(), Fault> {
        let is_body = |kind| self.setting.vocabulary().is_body(kind);
        if writes.iter().any(|(_, piece)| piece.is_some_and(is_body)) {
            return Err(Fault::BrokenBody);
        }
        self.whole_bodies(&self.setting.grid.region(writes.iter().map(|&(cell, _)| cell)))?;
        writes.into_iter().for_each(|(cell, piece)| self.state.put(cell, piece));
        Ok(())
    }

    /// The bodies that `region` meets, each of which it must hold whole.
    fn whole_bodies(&self, region: &Region) -> Result<Vec<Region>, Fault> {
        let parts = region.filter(|cell| self.state.body(cell).is_some());
        let bodies = self.state.groups(&self.setting.grid, &parts);
        if bodies.iter().all(|body| body.is_within(region)) {
            Ok(bodies)
        } else {
            Err(Fault::BrokenBody)
        }
    }

    fn shift(
        &mut self,
        region: &Region,
        direction: Direction,
        origin: &'a Origin,
    ) -> Result<(), Failure<'a>> {
        let grid = &self.setting.grid;
        let bodies = self.whole_bodies(region).map_err(|fault| Failure::Fault(fault, origin))?;
        let mut moved = Vec::new();
        for from in region.iter().filter(|&cell| self.state.piece(cell).is_some()) {
            match grid.step(from, direction) {
                None => return Err(Failure::Illegal(Refusal::ShiftsOff(from, direction), origin)),
                Some(to) if self.state.piece(to).is_some() && !region.contains(to) => {
                    return Err(Failure::Illegal(Refusal::ShiftsOnto(to), origin));
                }
                Some(to) => moved.push((to, self.state.piece(from))),
            }
        }
        let tag = |body: &Region| self.state.body(body.first()?);
        let tags: Vec<_> = bodies.iter().filter_map(tag).collect();
        region.iter().for_each(|cell| self.state.put(cell, None));
        moved.into_iter().for_each(|(cell, piece)| self.state.put(cell, piece));
        for (body, tag) in bodies.iter().zip(tags) {
            self.state.tag_body(&grid.shifted(body, direction), tag.label);
        }
        Ok(())
    }

    fn each(&mut self, pattern: &Pattern) -> Result<(), Fault> {
        let grid = &self.setting.grid;
        let mut placer = Placer::new(grid, pattern, self.scope().tests(pattern));
        let (mut writes, mut written) = (Writes::new(), grid.region([]));
        let _: ControlFlow<()> =
            placer.all(self.scope().directions(&pattern.along), &mut |cover| {
                let wanted = self.bind(pattern, cover);
                if !wanted.iter().any(|&(cell, _)| written.contains(cell)) {
                    writes.extend(wanted.into_iter().filter(|&(cell, _)| written.insert(cell)));
                }
                ControlFlow::Continue(())
            });
        self.write(writes)
    }

    fn repeat(
        &mut self,
        times: Option<u64>,
        body: &'a [Step],
        origin: &'a Origin,
    ) -> Result<(), Failure<'a>> {
        // Brent's method: a circle is noticed by coming back to a state kept at doubling intervals.
        let mut landmark = self.state.clone();
        for round in 1..=times.unwrap_or(u64::MAX) {
            let before = self.state.clone();
            self.run(body)?;
            if self.state == before {
                break;
            } else if times.is_none() && self.state == landmark {
                return Err(Failure::Fault(Fault::NeverSettles, origin));
            } else if round.is_power_of_two() {
                landmark = self.state.clone();
            }
        }
        Ok(())
    }
}
