//! Boards for pencil puzzles, with one solution and no spare clue.
//!
//! The template is stripped of its clues, and its layout is stirred: walls, zones, and whatever
//! else it shows. A random solution of that is given every clue that is true of it. While the board
//! has a rival solution, the layout or the solution is changed so as to rule that out. Then clues
//! are taken away, in random order, for as long as the solution stays the only one.

mod clues;
mod layout;
mod thinning;
mod wandering;

use std::sync::Arc;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::generation::Makers;
use super::likeness::Known;
use super::template::Template;
use super::{Maker, Random, Wishes, preparation, read_back};
use crate::engine::core::Sheet;
use crate::engine::{Board, Puzzle, State};
use crate::error::Error;
use crate::level::Expectation;
use crate::pencil::{Filler, Sat};
use crate::search::{Meter, Stop};
use layout::Layouts;
use thinning::Thinning;
use wandering::wander;

/// A layout that takes more conflicts to fill is passed over.
const CONFLICTS_FOR_LAYOUT: u64 = 2_000;
/// The changes that are tried for one that keeps a solution.
const TRIES_TO_KEEP: usize = 100;
/// The changes that are tried against one rival, and the rivals that are fought, before stirring again.
const TRIES_FOR_RIVAL: usize = 60;
const MOST_RIVALS: usize = 400;
/// A change should not bring back one of the last rivals.
const RIVALS_REMEMBERED: usize = 16;
/// With this part of the limits spent, one change is stirring enough.
const STIRRING: f64 = 0.3;
/// With this part of the limits spent in vain, cells are filled in even if the template has none.
const LAST_RESORT: f64 = 0.6;
/// After so many boards that were known already, there can be few others.
const MOST_REPEATS: usize = 100;

pub(super) fn makers(
    template: Arc<Template>,
    wishes: &Wishes,
    meter: &mut Meter,
) -> Result<Makers, Error> {
    if wishes.least.is_some() || wishes.most.is_some() || !wishes.needs.is_empty() {
        return Err(Error::NotApplicable(
            "a pencil puzzle has no cost and no moves to ask for".to_owned(),
        ));
    }
    let layouts = Arc::new(Layouts::new(template, meter));
    Ok(Box::new(move |seed| {
        Box::new(Setter {
            stage: Stage::Stirring { left: layouts.stirs(), batch: 1 },
            bare: layouts.bare.clone(),
            layouts: layouts.clone(),
            random: Random::seed_from_u64(seed),
            last: layouts.solution.clone(),
            repeats: 0,
        })
    }))
}

enum Stage {
    /// With the changes still to be made, and how many are tried at once.
    Stirring {
        left: usize,
        batch: usize,
    },
    Tightening {
        draft: Draft,
        rivals: Vec<State>,
    },
    Thinning(Box<Thinning>),
    Done(Puzzle),
}

/// A solution, and the board with every clue that is true of it.
struct Draft {
    solution: State,
    clued: Puzzle,
}

struct Setter {
    layouts: Arc<Layouts>,
    random: Random,
    /// The layout in hand, which has no clues.
    bare: Puzzle,
    /// The solution that was last found in stirring.
    last: Option<State>,
    stage: Stage,
    repeats: usize,
}

/// The filling of a board that agrees with a solution of one like it, if that solves it.
fn solved_as(puzzle: &Puzzle, solution: &State) -> Option<State> {
    let own = puzzle.filled_as(solution)?;
    Board::new(puzzle.clone(), own.clone()).is_goal().ok()?.then_some(own)
}

/// Counts a board that the interpreter is to check as a node. One step can take thousands of them.
fn count_trial(meter: &mut Meter) -> Result<(), Stop> {
    meter.spend_node()?;
    meter.check(0)
}

/// `None` if there is none, or it is too hard to find.
fn random_solution(puzzle: &Puzzle, seed: u32, meter: &mut Meter) -> Result<Option<State>, Error> {
    let limits = meter.remaining().max_nodes(CONFLICTS_FOR_LAYOUT.min(meter.nodes_left()));
    let mut part = Meter::new(limits.on_progress(|_| ()));
    let found =
        Sat::random(Sheet::new(puzzle, meter.watch())?, seed, meter.watch())?.next(&mut part);
    meter.absorb(&part);
    match found {
        Err(Error::Stopped(Stop::Nodes)) => Ok(None),
        found => found,
    }
}

impl Setter {
    fn stir(&mut self, left: usize, batch: usize, meter: &mut Meter) -> Result<Stage, Error> {
        let mut stirred = self.bare.clone();
        for _ in 0..batch.min(left) {
            meter.check(0)?;
            stirred = self.layouts.change(&stirred, &mut self.random).unwrap_or(stirred);
        }
        // Where most changes leave no solution, the interpreter sooner finds one that keeps the last.
        if let Some(last) = self.last.as_ref().filter(|_| batch == 1 && left > 0) {
            for _ in 0..TRIES_TO_KEEP {
                meter.check(0)?;
                let changed = self.layouts.change(&self.bare, &mut self.random);
                if let Some(changed) = changed.filter(|of| solved_as(of, last).is_some()) {
                    stirred = changed;
                    break;
                }
            }
        }
        let Some(mut solution) = random_solution(&stirred, self.random.random(), meter)? else {
            // A layout that has lost its solutions, or never had any, needs at least one change.
            return Ok(Stage::Stirring { left: left.max(1), batch: (batch / 2).max(1) });
        };
        let left = left.saturating_sub(batch);
        if left == 0 && self.layouts.wanders {
            solution = wander(&stirred, solution, &mut self.random, meter)?;
        }
        let draft = if left == 0 { self.draft(&stirred, &solution, meter)? } else { None };
        (self.bare, self.last) = (stirred, Some(solution));
        Ok(match draft {
            Some(draft) => Stage::Tightening { draft, rivals: Vec::new() },
            None => Stage::Stirring { left, batch: batch + 1 },
        })
    }

    fn stir_again(&self) -> Stage {
        Stage::Stirring { left: self.layouts.stirs().div_ceil(4), batch: 1 }
    }

    fn draft(
        &self,
        bare: &Puzzle,
        solution: &State,
        meter: &mut Meter,
    ) -> Result<Option<Draft>, Stop> {
        let Some(own) = solved_as(bare, solution) else { return Ok(None) };
        let clued = clues::true_of(bare, &own, &self.layouts, meter)?;
        Ok(clued.and_then(|clued| Some(Draft { solution: solved_as(&clued, solution)?, clued })))
    }

    fn tighten(
        &mut self,
        draft: Draft,
        mut rivals: Vec<State>,
        done: f64,
        meter: &mut Meter,
    ) -> Result<Stage, Error> {
        let Draft { solution, clued } = draft;
        let has_givens = self.layouts.has_givens || done > LAST_RESORT;
        let board =
            if has_givens { clues::with_givens(&clued, &solution) } else { None }.unwrap_or(clued);
        let mut sat = Sat::new(Sheet::new(&board, meter.watch())?, meter.watch())?;
        sat.exclude(&solution);
        let Some(rival) = sat.next(meter)? else {
            let thinning = Thinning::new(board, solution, &self.layouts, &mut self.random);
            return Ok(Stage::Thinning(Box::new(thinning)));
        };
        let differing: Vec<_> = board
            .setting()
            .grid
            .cells()
            .iter()
            .filter(|&at| rival.piece(at) != solution.piece(at))
            .collect();
        rivals.push(rival.clone());
        for tries in (0..TRIES_FOR_RIVAL).filter(|_| rivals.len() < MOST_RIVALS) {
            meter.check(0)?;
            meter.progress.stats.expanded += preparation(&board);
            let (mut changed, mut bare) = (solution.clone(), self.bare.clone());
            match (self.layouts.change(&bare, &mut self.random), differing.choose(&mut self.random))
            {
                (Some(other), _) if tries % 4 != 3 => bare = other,
                (_, Some(&at)) => changed.put(at, rival.piece(at)),
                (_, None) => break,
            }
            let Some(draft) = self.draft(&bare, &changed, meter)? else { continue };
            let feared = if 2 * tries < TRIES_FOR_RIVAL { RIVALS_REMEMBERED } else { 1 };
            let is_alive =
                |rival| solved_as(&draft.clued, rival).is_some_and(|own| own != draft.solution);
            if !rivals.iter().rev().take(feared).any(is_alive) {
                self.bare = bare;
                return Ok(Stage::Tightening { draft, rivals });
            }
        }
        // The rival may be easier to single out.
        Ok(
            match self
                .draft(&self.bare, &rival, meter)?
                .filter(|_| rivals.len() < MOST_RIVALS && self.random.random_bool(0.8))
            {
                Some(draft) => Stage::Tightening { draft, rivals },
                None => self.stir_again(),
            },
        )
    }

    /// Proves the text that would be printed, whatever the steps that led to it took for granted.
    fn prove(
        &mut self,
        board: &Puzzle,
        solution: &State,
        known: &Known,
        meter: &mut Meter,
    ) -> Result<Stage, Error> {
        let mut level = board.level().clone();
        (level.title, level.expectations) = (None, vec![Expectation::Solutions(1)]);
        if let Some(puzzle) = read_back(&level).filter(|puzzle| !known.contains(puzzle))
            && puzzle.level().warnings().len()
                <= self.layouts.template.puzzle.level().warnings().len()
            && puzzle.setting().start != *solution
            && puzzle.has_only(solution, meter)?
        {
            return Ok(Stage::Done(puzzle));
        }
        self.repeats += 1;
        Ok(self.stir_again())
    }
}

impl Maker for Setter {
    fn step(&mut self, done: f64, known: &Known, meter: &mut Meter) -> Result<bool, Error> {
        meter.check(0)?;
        meter.progress.stats.expanded += preparation(&self.bare);
        if let Stage::Thinning(thinning) = &mut self.stage
            && thinning.try_next(meter)?
        {
            return Ok(true);
        }
        let waiting = self.stir_again();
        self.stage = match std::mem::replace(&mut self.stage, waiting) {
            Stage::Stirring { left, batch } if done > STIRRING => {
                self.stir(left.min(1), batch, meter)?
            }
            Stage::Stirring { left, batch } => self.stir(left, batch, meter)?,
            Stage::Tightening { draft, rivals } => self.tighten(draft, rivals, done, meter)?,
            Stage::Thinning(thinned) => {
                self.prove(&thinned.board(), &thinned.solution, known, meter)?
            }
            done @ Stage::Done(_) => done,
        };
        Ok(self.repeats < MOST_REPEATS && !matches!(self.stage, Stage::Done(_)))
    }

    fn best(&self) -> Option<(i64, &Puzzle)> {
        if let Stage::Done(puzzle) = &self.stage { Some((1, puzzle)) } else { None }
    }

    fn miss(&self) -> String {
        match self.stage {
            Stage::Thinning(_) => "a board with one solution still had clues to be tried",
            _ if self.repeats > 0 => "each board found was the template or an earlier one",
            _ => "no board had just one solution",
        }
        .to_owned()
    }
}
