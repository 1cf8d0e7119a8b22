//! The walk through the space of levels.
//!
//! It first wanders among solvable levels, to get away from the template, and then anneals. Scores
//! are logarithms, so one schedule suits a cost of 5 and one of 500.

use std::cmp::Reverse;
use std::sync::Arc;

use rand::{RngExt, SeedableRng};

use super::appraisal::{Appraisal, Appraiser, Flaws, Solved, draws_no_new_warning, optimum};
use crate::engine::Puzzle;
use crate::error::Error;
use crate::generator::likeness::Known;
use crate::generator::mutation::Mutations;
use crate::generator::{Maker, Random, preparation, read_back};
use crate::hash::{Map, hash_of};
use crate::level::Expectation;
use crate::search::{Aim, Meter};

/// At the start and at the end.
const TEMPERATURES: [f64; 2] = [0.12, 0.025];
/// The part of the limits that may go on wandering, and the steps for each thing that are enough.
const WANDERING: f64 = 0.1;
const WANDERING_STEPS: usize = 3;
/// After so many candidates in a row that were all tried before it wanders again, and after many
/// more there can be few others.
const STALE: u32 = 400;
const EXHAUSTED: u32 = 20 * STALE;
const MOST_REMEMBERED: usize = 1 << 19;
/// How many equivalent starts of the level in hand are kept to be changed.
const STARTS: usize = 4;
/// How often pieces alone are moved where the graph has weighed that. It lacks only the cells that
/// they could never have reached.
const SAME_SCENERY: f64 = 0.15;
/// The bounds on what a flaw takes off the score.
const PENALTIES: [f64; 2] = [0.1, 3.0];

/// The level in hand.
struct Current {
    /// Starts that reach the same states. Each has room for other changes.
    starts: Vec<Puzzle>,
    standing: Standing,
    /// Whether its graph was found from the goals, and so had the other places of its pieces too.
    knows_every_start: bool,
}

#[derive(Clone, Copy)]
enum Standing {
    /// With how far the goal is.
    Unsolved(u64),
    /// With its score, and the size of its flaws.
    Solved(f64, f64),
}

pub(super) struct Annealing {
    mutations: Arc<Mutations>,
    appraiser: Appraiser,
    random: Random,
    current: Current,
    /// Those of the template. With more, walls would seal off a part of the level.
    rooms: usize,
    /// The steps still to be taken whatever they do to the score.
    wandering: usize,
    /// Grows while the level in hand has flaws, and shrinks while it has none.
    penalty: f64,
    /// By the hash of a candidate, the most that it can score.
    scores: Map<u64, f32>,
    stale: u32,
    /// Perhaps short of the least cost.
    best: Option<(i64, Puzzle)>,
    /// What was wrong with the last level that would else have been the best.
    objection: Option<String>,
}

impl Annealing {
    pub fn new(mutations: Arc<Mutations>, appraiser: Appraiser, seed: u64) -> Self {
        Self {
            appraiser,
            rooms: mutations.template.rooms(&mutations.template.puzzle),
            random: Random::seed_from_u64(seed),
            current: Current {
                starts: vec![mutations.template.puzzle.clone()],
                standing: Standing::Unsolved(u64::MAX),
                knows_every_start: false,
            },
            wandering: WANDERING_STEPS * mutations.size(),
            penalty: 1.0,
            scores: Map::default(),
            stale: 0,
            best: None,
            objection: None,
            mutations,
        }
    }

    fn most(&self) -> i64 {
        self.appraiser.wishes.most.and_then(|most| most.try_into().ok()).unwrap_or(i64::MAX)
    }

    /// To cost too much is as bad as to cost too little.
    fn score(&self, worth: i64) -> f64 {
        let log = |worth: i64| (worth as f64).signum() * (worth.unsigned_abs() as f64).ln_1p();
        log(worth).min(2.0 * log(self.most()) - log(worth))
    }

    fn candidate(&mut self) -> Option<Puzzle> {
        let from = &self.current.starts[self.random.random_range(0..self.current.starts.len())];
        // The template is tried first, as it may be the only solvable level for a long way.
        if self.scores.is_empty() {
            return Some(from.clone());
        }
        let puzzle = Puzzle::new(self.mutations.apply(from, &mut self.random)?).ok()?;
        if self.current.knows_every_start
            && self.mutations.template.have_same_scenery(&puzzle, from)
            && !self.random.random_bool(SAME_SCENERY)
        {
            return None;
        }
        let is_drawable =
            puzzle.level().start.cell_without_glyph(puzzle.setting().rules()).is_none();
        Some(puzzle).filter(|puzzle| {
            is_drawable
                && self.mutations.template.rooms(puzzle) <= self.rooms
                && draws_no_new_warning(puzzle, from)
        })
    }

    fn try_candidate(&mut self, done: f64, known: &Known, meter: &mut Meter) -> Result<(), Error> {
        let Some(puzzle) = self.candidate() else { return Ok(()) };
        let [first, last] = TEMPERATURES;
        // Metropolis's rule, with the dice thrown first so that a loser need not be looked into.
        let slack = -(1.0 - self.random.random::<f64>()).ln() * first * (last / first).powf(done);
        let is_mended = warnings(&puzzle) < warnings(&self.current.starts[0]);
        let needed = match self.current.standing {
            Standing::Solved(score, flaws) if self.wandering == 0 && !is_mended => {
                score - self.penalty * flaws - slack
            }
            _ => f64::from(f32::MIN),
        };
        let (setting, is_lost) =
            (puzzle.setting(), matches!(self.current.standing, Standing::Unsolved(_)));
        let fences = setting.level.start.fences.iter().map(hash_of).fold(0, u64::wrapping_add);
        let key = hash_of(&(&setting.start, fences));
        match self.scores.get(&key) {
            Some(&score) if !is_lost && f64::from(score) < needed => return Ok(()),
            Some(_) => {}
            None => self.stale = 0,
        }
        if self.scores.len() >= MOST_REMEMBERED {
            self.scores.clear();
        }
        self.scores.insert(key, f32::NEG_INFINITY);
        meter.progress.stats.expanded += preparation(&puzzle);
        let appraisal = self.appraiser.appraise(&puzzle, is_lost, known, meter)?;
        if is_lost && matches!(appraisal, Appraisal::TooHard(_)) {
            self.appraiser.try_harder();
        }
        match (appraisal, self.current.standing) {
            (Appraisal::Solved(level), _) => {
                self.scores.insert(key, (self.score(level.worth) as f32).next_up());
                self.weigh(*level, needed, known, meter)
            }
            (Appraisal::Unsolvable(gap) | Appraisal::TooHard(gap), Standing::Unsolved(old)) => {
                const DRIFT: f64 = 0.4;
                if gap <= old || self.random.random_bool(DRIFT.powf((gap - old) as f64)) {
                    self.current = Current {
                        starts: vec![puzzle],
                        standing: Standing::Unsolved(gap),
                        knows_every_start: false,
                    };
                }
                Ok(())
            }
            (_, Standing::Solved(..)) => Ok(()),
        }
    }

    /// Takes a level in hand if it scores what is `needed`, and keeps it if it is the best so far.
    fn weigh(
        &mut self,
        level: Solved,
        needed: f64,
        known: &Known,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let score = self.score(level.worth);
        if self.wandering > 0 {
            self.wandering -= 1;
            // Any level whose flaws are known will be preferred.
            self.take(&level, Standing::Solved(score, f64::INFINITY));
            return Ok(());
        }
        let rank = |puzzle, worth| (Reverse(warnings(puzzle)), worth);
        let is_record = level.worth <= self.most()
            && self
                .best
                .as_ref()
                .is_none_or(|(worth, best)| rank(&level.puzzle, level.worth) > rank(best, *worth));
        if score < needed && !is_record {
            return Ok(());
        }
        let bearable = (score - needed) / self.penalty;
        let Flaws { size, first } = self.appraiser.flaws(&level, bearable.max(0.0), meter)?;
        match first {
            Some(flaw) if is_record => self.objection = Some(flaw),
            None if is_record => self.prove(&level, known, meter)?,
            _ => {}
        }
        if size <= bearable {
            self.take(&level, Standing::Solved(score, size));
        }
        Ok(())
    }

    fn take(&mut self, level: &Solved, standing: Standing) {
        self.appraiser.expect(level.nodes);
        let mut starts = vec![level.puzzle.clone()];
        if let Some((graph, node)) = &level.graph {
            let others = graph.ancestors(*node);
            let draws = (1..STARTS.min(others.len()))
                .map(|_| others[self.random.random_range(1..others.len())]);
            starts.extend(
                draws.filter_map(|node| self.appraiser.restarted(&level.puzzle, graph, node)),
            );
        }
        let knows_every_start = level.graph.as_ref().is_some_and(|(graph, _)| graph.is_from_goals);
        self.current = Current { starts, standing, knows_every_start };
    }

    /// Makes a level the best, if the solver agrees about the text that would be printed.
    fn prove(&mut self, level: &Solved, known: &Known, meter: &mut Meter) -> Result<(), Error> {
        let (setting, worth) = (level.puzzle.setting(), level.worth);
        if known.contains(&level.puzzle) {
            self.objection = Some("was the template or an earlier level".to_owned());
            return Ok(());
        }
        let (mut written, mut start) = (setting.level.clone(), setting.start.clone());
        start.relabel(setting.vocabulary());
        written.redraw(|picture| *picture = setting.picture(&start));
        let cheapest = setting.aim() == Aim::Cheapest;
        written.expectations = vec![if cheapest {
            Expectation::Cost(worth as u64)
        } else {
            Expectation::Value(worth)
        }];
        let index = |name: &String| written.rules.move_names().position(|other| other == name);
        let mut needs: Vec<_> = self.appraiser.wishes.needs.iter().filter_map(index).collect();
        needs.sort_unstable();
        needs.dedup();
        written.expectations.extend(needs.into_iter().map(Expectation::Needs));
        written.title = None;
        let puzzle = read_back(&written).filter(|puzzle| puzzle.setting().start == start);
        let Some(puzzle) = puzzle.filter(|_| !cheapest || worth > 0) else { return Ok(()) };
        let nodes = level.nodes.saturating_mul(20).max(100_000);
        if level.graph.is_none()
            || optimum(&self.appraiser.solve(&puzzle, nodes, meter)?) == Some(worth)
        {
            self.best = Some((worth, puzzle));
        }
        Ok(())
    }
}

/// Those that a level has kept from its template. To lose one comes before any cost.
fn warnings(puzzle: &Puzzle) -> usize {
    puzzle.level().warnings().len()
}

impl Maker for Annealing {
    fn step(&mut self, done: f64, known: &Known, meter: &mut Meter) -> Result<bool, Error> {
        meter.check(0)?;
        meter.progress.stats.expanded += 1;
        self.stale += 1;
        let kicks = (self.stale / STALE) as usize;
        if self.stale.is_multiple_of(STALE) {
            self.wandering = kicks;
        } else if done > WANDERING {
            self.wandering = self.wandering.min(kicks);
        }
        if let (Standing::Solved(_, flaws), 0) = (self.current.standing, self.wandering) {
            let change = if flaws > 0.0 { 1.01 } else { 0.99 };
            self.penalty = (self.penalty * change).clamp(PENALTIES[0], PENALTIES[1]);
        }
        let is_template = self.scores.is_empty();
        match self.try_candidate(done, known, meter) {
            // The rules were written for the template, but not for every arrangement.
            Err(Error::Fault(_) | Error::Level(_)) if !is_template => {}
            tried => tried?,
        }
        Ok(self.stale < EXHAUSTED
            && self.best.as_ref().is_none_or(|(worth, _)| *worth < self.most()))
    }

    fn best(&self) -> Option<(i64, &Puzzle)> {
        let is_enough = |worth: i64| {
            self.appraiser.wishes.least.is_none_or(|least| i128::from(worth) >= least.into())
        };
        self.best
            .as_ref()
            .map(|(worth, puzzle)| (*worth, puzzle))
            .filter(|&(worth, _)| is_enough(worth))
    }

    fn miss(&self) -> String {
        let worth =
            if self.mutations.template.setting().aim() == Aim::Cheapest { "cost" } else { "value" };
        match (&self.best, &self.objection, self.current.standing) {
            (Some((best, _)), ..) => format!("the highest {worth} found was {best}"),
            (None, Some(objection), _) => format!("the best candidate {objection}"),
            (None, None, Standing::Unsolved(_)) => {
                "no candidate was solved with a proof".to_owned()
            }
            (None, None, Standing::Solved(..)) if self.most() < i64::MAX => {
                format!("no candidate had a {worth} that would do")
            }
            (None, None, Standing::Solved(..)) => "too few candidates had been tried".to_owned(),
        }
    }
}
