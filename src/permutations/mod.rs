//! Large permutation puzzles, solved a few pieces at a time (Korf, 1985).
//!
//! The `level` is watched to learn its `task`, a `chain` orders the places into stages, each stage
//! gets a `table` of exact distances, and a `beam` goes through them all. Rounds follow with wider
//! beams and larger stages. Nothing here proves anything.

mod beam;
mod chain;
mod level;
mod table;
mod task;

use beam::{Beam, Progress, Ranking};
use chain::Chain;
use level::{Legend, Survey};
use table::Table;
use task::{Permutations, Place};

use crate::engine::tables::Model;
use crate::engine::{Compiled, Packed, Path, Space};
use crate::facts::Goal;
use crate::search::{Cost, Effort, Finder, Score, Watch};

/// The entries of a table in the first round; and the most that one which cannot be split may have.
const FIRST_ENTRIES: u64 = 25_000;
const MOST_ENTRIES: u64 = 1 << 26;
/// Larger tables are built once the beams have cost about as much as they will.
const EFFORT_OF_AN_ENTRY: Effort = 3;
const GROWTH: u64 = 16;
const MOST_WIDTH: usize = 1 << 17;
const MOST_IDLE_WIDTHS: usize = 3;
const MOST_FAILURES: u32 = 4;

/// Each is tried at each width, since luck counts for as much as width does. The one that has done
/// worst is then dropped, until a few are left.
const RANKINGS: [Ranking; 6] = [
    Ranking { weight: 16, power: 3 },
    Ranking { weight: 6, power: 2 },
    Ranking { weight: 256, power: 2 },
    Ranking { weight: 14, power: 2 },
    Ranking { weight: 6, power: 3 },
    Ranking { weight: 48, power: 4 },
];
const FEWEST_RANKINGS: usize = 3;

pub(crate) struct Staged {
    survey: Survey,
    /// How many attempts have come to a stage that cannot be finished. The parity may be wrong, so
    /// every other one has two like pieces exchange homes. Or locking may have left too few moves,
    /// so each pair has larger stages.
    failures: u32,
    rounds: Option<Box<Rounds>>,
    best: Option<(Path, Cost)>,
}

struct Rounds {
    legend: Legend,
    task: Permutations,
    chain: Chain,
    entries: u64,
    stages: Vec<Vec<Place>>,
    tables: Vec<Table>,
    beam: Option<Beam>,
    width: usize,
    /// Each with the moves of all its beams; and how many have had the present width.
    rankings: Vec<(Ranking, usize)>,
    tried: usize,
    effort_of_beams: Effort,
    fewest_moves: usize,
    /// The widths that have been begun since that fell.
    idle_widths: usize,
}

impl Staged {
    /// `None` if the goal gives no piece a place.
    pub fn new(
        compiled: &Compiled,
        grounded: Option<(&Model, &Goal)>,
        space: impl FnOnce() -> Space<Packed>,
    ) -> Option<Self> {
        Some(Self {
            survey: Survey::new(compiled, grounded, space)?,
            failures: 0,
            rounds: None,
            best: None,
        })
    }

    /// How many pieces have a place, and in how many stages they get there; if the level suits.
    pub fn outline(mut self, watch: &Watch) -> Option<(usize, usize)> {
        while self.rounds.as_ref().is_none_or(|rounds| rounds.stages.is_empty()) {
            watch.check(0).ok()?;
            self.advance(usize::MAX, &mut 0)?;
        }
        self.rounds.map(|rounds| (rounds.stages.concat().len(), rounds.stages.len()))
    }

    /// `None` once there is nothing more to try.
    fn advance(&mut self, room: usize, effort: &mut Effort) -> Option<()> {
        let Some(rounds) = &mut self.rounds else {
            if !self.survey.extend(effort)? {
                let entries = FIRST_ENTRIES * GROWTH.pow(self.failures / 2);
                match self.survey.task(self.failures % 2 == 1) {
                    Some(task) => self.rounds = Some(Box::new(Rounds::new(task, entries))),
                    None if self.failures % 2 == 1 => return self.fail(),
                    None => return None,
                }
            }
            return Some(());
        };
        match rounds.step(room, effort)? {
            Progress::Running => {}
            Progress::Solved(moves) => {
                if self
                    .best
                    .as_ref()
                    .is_none_or(|(path, _)| moves.len() + 1 < path.states().count())
                {
                    *effort += (20 * moves.len() * rounds.task.len()) as Effort;
                    let found = rounds.legend.play(&rounds.task, &moves)?;
                    self.best = self.best.take().filter(|best| best.1 <= found.1).or(Some(found));
                }
            }
            Progress::Failed if self.best.is_some() => {}
            Progress::Failed => return self.fail(),
        }
        Some(())
    }

    fn fail(&mut self) -> Option<()> {
        (self.failures, self.rounds) = (self.failures + 1, None);
        (self.failures < MOST_FAILURES).then_some(())
    }
}

impl Rounds {
    fn new((legend, task): (Legend, Permutations), entries: u64) -> Self {
        Self {
            chain: Chain::new(&task),
            legend,
            task,
            entries,
            stages: Vec::new(),
            tables: Vec::new(),
            beam: None,
            width: 1,
            rankings: RANKINGS.map(|ranking| (ranking, 0)).into(),
            tried: 0,
            effort_of_beams: 0,
            fewest_moves: usize::MAX,
            idle_widths: 0,
        }
    }

    fn step(&mut self, room: usize, effort: &mut Effort) -> Option<Progress> {
        let task = &self.task;
        if let Some(beam) = &mut self.beam {
            let before = *effort;
            let progress = beam.step(task, &self.tables, effort);
            self.effort_of_beams += *effort - before;
            match &progress {
                Progress::Running => {}
                Progress::Solved(moves) => self.end_round(moves.len()),
                Progress::Failed => self.end_round(usize::MAX),
            }
            return Some(progress);
        }
        if self.stages.is_empty() {
            if !self.chain.extend(task, effort) {
                self.stages = self.chain.stages(task, self.entries);
                self.sizes().all(|entries| entries <= MOST_ENTRIES).then_some(())?;
            }
        } else if self.tables.last_mut().is_some_and(|table| table.extend(task, effort)) {
            return Some(Progress::Running);
        } else if let Some(homes) = self.stages.get(self.tables.len()) {
            (self.sizes().nth(self.tables.len())? <= room as u64).then_some(())?;
            let mut is_free = vec![true; task.len()];
            self.stages[..self.tables.len()]
                .iter()
                .flatten()
                .for_each(|&at| is_free[usize::from(at)] = false);
            self.tables.push(Table::new(task, &is_free, homes));
            *effort += (task.moves.len() * task.len() / 8) as Effort;
        } else {
            (self.width <= MOST_WIDTH && self.idle_widths <= MOST_IDLE_WIDTHS).then_some(())?;
            let (distances, ranking) = (&self.chain.distances, self.rankings[self.tried].0);
            self.beam = Some(Beam::new(task, distances, self.tables.len(), self.width, ranking));
            *effort += (3 * task.len() * task.len()) as Effort;
        }
        Some(Progress::Running)
    }

    /// The entries of each stage's table.
    fn sizes(&self) -> impl Iterator<Item = u64> + '_ {
        self.stages.iter().scan(self.task.len(), |free, homes| {
            *free -= homes.len();
            Some(table::entries(&self.task, *free + homes.len(), homes))
        })
    }

    fn end_round(&mut self, moves: usize) {
        self.beam = None;
        self.rankings[self.tried].1 = self.rankings[self.tried].1.saturating_add(moves);
        self.tried += 1;
        if moves < self.fewest_moves {
            (self.fewest_moves, self.idle_widths) = (moves, 0);
        }
        if self.tried < self.rankings.len() {
            return;
        }
        self.rankings.sort_by_key(|&(_, moves)| moves);
        self.rankings.truncate(FEWEST_RANKINGS.max(self.tried - 1));
        (self.tried, self.width, self.idle_widths) = (0, 4 * self.width, self.idle_widths + 1);
        let entries = GROWTH * self.entries;
        let is_due =
            self.effort_of_beams >= EFFORT_OF_AN_ENTRY * entries * self.stages.len() as u64;
        if is_due && entries <= MOST_ENTRIES {
            (self.entries, self.stages, self.tables) =
                (entries, self.chain.stages(&self.task, entries), Vec::new());
        }
    }
}

impl Finder<Path> for Staged {
    fn step(&mut self, room: usize, effort: &mut Effort) -> bool {
        self.advance(room, effort).is_some()
    }

    fn best(&self) -> Option<Score> {
        self.best.as_ref().map(|&(_, cost)| Score { cost, value: None })
    }

    fn path(&self) -> Option<Path> {
        self.best.as_ref().map(|(path, _)| path.clone())
    }

    fn bytes(&self) -> usize {
        let own = |rounds: &Rounds| {
            rounds.tables.iter().map(Table::bytes).chain(rounds.beam.iter().map(Beam::bytes)).sum()
        };
        self.rounds.as_deref().map_or(0, own)
            + self.best.as_ref().map_or(0, |(path, _)| path.bytes())
    }
}
