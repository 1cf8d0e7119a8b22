//! Grounding a pattern: every place for it, with everything that its cells could hold.

use std::cell::Cell;
use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::{Grounder, Grounding, MOST_WORK, Ungrounded, value_of};
use crate::engine::placement::{Cover, Covered, Placer, RUN_STEPS_BETWEEN_CHECKS};
use crate::engine::reference::Binding;
use crate::engine::tables::draft::Draft;
use crate::engine::tables::local::Local;
use crate::engine::tables::model::{Carried, Subject, Value};
use crate::grid::{CellId, Region};
use crate::rules::{Kind, MarkSet, Pattern, Step, Term, Test, Write};

/// Each changing mark that a term reads doubles its operators.
const MOST_MARKS_READ: usize = 4;

/// One thing that a term could find on its cell.
#[derive(Clone, Copy)]
struct Reading {
    content: Option<Kind>,
    marks: MarkSet,
}

/// A term's test, ready to try on single cells.
struct Probe<'a> {
    region: Option<Local<'a>>,
    wanted: bool,
    /// The changing marks that it looks at.
    marks: MarkSet,
    /// Whether the move depends on the cell's content, however lenient the test.
    uses_content: bool,
}

impl<'a> Grounder<'a> {
    fn probe(&self, term: &Term, pattern: &Pattern) -> Option<Probe<'a>> {
        let lower = |region| Local::new(region, self.setting, self.scenery, self.scope());
        let (region, wanted) = match &term.test {
            Test::Anything => (None, false),
            Test::In(region) | Test::Run(region) => (Some(lower(region)?), true),
            Test::NotIn(region) => (Some(lower(region)?), false),
        };
        let changing = self.scenery.changing_marks.iter();
        let marks: MarkSet =
            changing.filter(|&m| region.as_ref().is_some_and(|r| r.reads(m))).collect();
        let is_copied = |slot| pattern.terms.iter().any(|to| to.write == Some(Write::Held(slot)));
        let uses_content = term.write.is_some() || term.binds.is_some_and(is_copied);
        (marks.iter().count() <= MOST_MARKS_READ).then_some(Probe {
            region,
            wanted,
            marks,
            uses_content,
        })
    }

    /// What a cell could show to a probe, each with whether the probe accepts it.
    fn readings(&self, probe: &Probe<'_>, cell: CellId) -> impl Iterator<Item = (Reading, bool)> {
        let fixed = self.fixed_piece(cell);
        let contents = self.contents.iter().copied().filter(move |_| fixed.is_none());
        let settled =
            self.state.tile(cell).marks.iter().filter(|&mark| !probe.marks.contains(mark));
        let settled: MarkSet = settled.collect();
        contents.chain(fixed.map(Some)).flat_map(move |content| {
            probe.marks.subsets().map(move |marks| {
                let all_marks = marks.iter().fold(settled, MarkSet::with);
                let holds =
                    probe.region.as_ref().is_some_and(|r| r.holds(cell, content, all_marks));
                (Reading { content, marks }, holds == probe.wanted)
            })
        })
    }

    pub(super) fn ground_pattern(
        &mut self,
        pattern: &'a Pattern,
        rest: &'a [Step],
        draft: &Draft,
    ) -> Grounding {
        let grid = &self.setting.grid;
        self.spend(pattern.terms.len().saturating_mul(grid.area()) / 4)?;
        let probes = pattern.terms.iter().map(|term| self.probe(term, pattern));
        let probes = probes.collect::<Option<Vec<_>>>().ok_or(Ungrounded::Move(draft.rule))?;
        let possible =
            |probe| grid.cells().filter(|at| self.readings(probe, at).any(|(_, fits)| fits));
        let possible: Vec<Region> = probes.iter().map(possible).collect();
        let accepts = |term: usize, cell: Option<CellId>| {
            cell.map_or(!probes[term].wanted, |cell| possible[term].contains(cell))
        };
        let directions = pattern.telling_directions(self.scope().directions(&pattern.along));
        let run_steps = Cell::new(0);
        let may_go_on =
            || run_steps.replace(run_steps.get() + RUN_STEPS_BETWEEN_CHECKS as usize) < MOST_WORK;
        let grounded =
            Placer::new(grid, pattern, accepts).asking(&may_go_on).all(directions, &mut |cover| {
                let site = Site { pattern, probes: &probes, cover: Cover::from_slice(cover), rest };
                match self.read_cells(&site, 0, draft.clone()) {
                    Ok(()) => ControlFlow::Continue(()),
                    Err(why) => ControlFlow::Break(why),
                }
            });
        grounded.break_value().map_or_else(|| self.spend(run_steps.get()), Err)
    }

    /// Branches on what the covered cells hold, from the one at `first` on.
    fn read_cells(&mut self, site: &Site<'a, '_>, first: usize, mut draft: Draft) -> Grounding {
        for (index, &Covered { term, cell }) in site.cover.iter().enumerate().skip(first) {
            let probe = &site.probes[term];
            let readings: SmallVec<[_; 8]> = self.readings(probe, cell).collect();
            self.spend(1 + readings.len() / 16)?;
            let is_needed = probe.uses_content || readings.iter().any(|(_, fits)| !fits);
            let accepted: SmallVec<[Reading; 8]> = readings
                .into_iter()
                .filter(|(_, fits)| *fits && is_needed)
                .map(|(r, _)| r)
                .collect();
            self.bind(&site.pattern.terms[term], cell, None);
            match accepted[..] {
                [] => {}
                [only] => self.assume(site, index, only, &mut draft)?,
                _ => {
                    return accepted.into_iter().try_for_each(|reading| {
                        let mut draft = draft.clone();
                        self.assume(site, index, reading, &mut draft)?;
                        self.deeper(|this| this.read_cells(site, index + 1, draft))
                    });
                }
            }
        }
        self.write_cells(site, &mut draft)?;
        self.proceed(site.rest, draft)
    }

    fn bind(&mut self, term: &Term, cell: CellId, held: Option<Kind>) {
        if let Some(slot) = term.binds {
            self.bindings[slot.0] =
                Binding::Cells { cells: self.setting.grid.region([cell]), held };
        }
    }

    fn assume(
        &mut self,
        site: &Site<'a, '_>,
        index: usize,
        reading: Reading,
        draft: &mut Draft,
    ) -> Grounding {
        let Covered { term, cell } = site.cover[index];
        if reading.content.is_some_and(|kind| self.setting.vocabulary().is_body(kind)) {
            return Err(Ungrounded::Move(draft.rule));
        }
        draft.require(Subject::Cell(cell), value_of(reading.content));
        for mark in site.probes[term].marks.iter() {
            draft.require(Subject::Mark(mark, cell), Value::Flag(reading.marks.contains(mark)));
        }
        self.bind(&site.pattern.terms[term], cell, reading.content);
        Ok(())
    }

    fn write_cells(&self, site: &Site<'a, '_>, draft: &mut Draft) -> Grounding {
        let unfit = Ungrounded::Move(draft.rule);
        for &Covered { term, cell } in &site.cover {
            let Some(write) = site.pattern.terms[term].write else { continue };
            *draft.outcome(Subject::Cell(cell)).ok_or(unfit)? =
                value_of(self.scope().written(write));
            if self.chain.map(Write::Held) == Some(write) {
                let bound =
                    site.cover.iter().find(|at| site.pattern.terms[at.term].binds == self.chain);
                draft.carry = Some([bound.ok_or(unfit)?.cell, cell].map(Carried::Cell));
            }
        }
        Ok(())
    }
}

/// One placing of a pattern, and the steps after it.
struct Site<'a, 'b> {
    pattern: &'a Pattern,
    probes: &'b [Probe<'a>],
    cover: Cover,
    rest: &'a [Step],
}
