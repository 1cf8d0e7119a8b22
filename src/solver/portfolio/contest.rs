//! Lanes taking turns on one level, and the best that they have found and proven between them.

use std::time::Duration;

use super::roster::{Outlook, Roster};
use super::round::LEAST_NODES;
use crate::engine::core::Fidelity;
use crate::engine::reference::Interpreter;
use crate::engine::tables::Forms;
use crate::engine::{Move, Packed, Path, State, Words};
use crate::error::Error;
use crate::search::{Effort, Meter, Score, Stop};
use crate::solver::answer::{Answer, Played};
use crate::solver::context::Context;
use crate::solver::lane::{Bounds, Role, Turn};
use crate::solver::strategies::filling;
use crate::task::Detail;

/// The strategy of a solution that came from outside.
const GIVEN: &str = "given";

/// A solution that the interpreter has not yet played.
struct Candidate {
    path: Path,
    score: Score,
    strategy: String,
    heuristic: String,
}

pub(super) struct Contest {
    pub context: Context,
    roster: Roster,
    /// Its proof is about the candidate, if there is one.
    answer: Answer,
    /// It beats the answer's solution.
    candidate: Option<Candidate>,
    time_replaying: Duration,
    /// How many of the strategies have begun.
    begun: usize,
}

impl Contest {
    pub fn new(context: Context, answer: Answer) -> Self {
        let (roster, time_replaying) = (Roster::default(), Duration::ZERO);
        Self { context, roster, answer, candidate: None, time_replaying, begun: 0 }
    }

    fn score(&self) -> Option<Score> {
        let given = self.answer.solution.as_ref().map(|played| played.score);
        self.candidate.as_ref().map(|candidate| candidate.score).or(given)
    }

    fn bounds(&self) -> Bounds {
        let upper = self.score().filter(|score| score.value.is_none()).map(|score| score.cost);
        Bounds { lower: self.answer.lower_bound, upper }
    }

    /// Does one slice of work that expands at most `nodes` states, and says whether any is left.
    /// A limit is an [`Error::Stopped`].
    pub fn step(
        &mut self,
        strategies: &[String],
        meter: &mut Meter,
        nodes: u64,
    ) -> Result<bool, Error> {
        if self.answer.proof.is_some() {
            return Ok(false);
        }
        if self.context.solver.wants_any && self.score().is_some() {
            (self.answer.remark, self.answer.stop) =
                (Some("any solution was asked for".to_owned()), None);
            return Ok(false);
        }
        let has_more = match strategies.get(self.begun) {
            Some(name) => self.begin(name, meter).map(|()| true),
            None => self.take_turn(meter, nodes),
        };
        let has_more = self.check_legality(has_more, meter);
        if self.begun == strategies.len() && self.roster.spent == 0 && self.roster.current.is_none()
        {
            self.context.settle_databases(meter);
        }
        let (score, progress) = (self.score(), &mut meter.progress);
        (progress.cost, progress.value) = (score.map(|of| of.cost), score.and_then(|of| of.value));
        progress.lower_bound = progress.lower_bound.max(self.answer.lower_bound);
        has_more.map(|has_more| has_more && self.answer.proof.is_none())
    }

    /// A lenient task's solutions are replayed at once. If one is illegal, or a fault is met that
    /// the counter might forestall, the work begins again on a task that follows the counter.
    fn check_legality(
        &mut self,
        step: Result<bool, Error>,
        meter: &mut Meter,
    ) -> Result<bool, Error> {
        if !self.context.is_lenient() {
            return step;
        }
        match self.replay(meter).and(step) {
            Err(Error::Inconsistent(_) | Error::Fault(_) | Error::Stopped(Stop::Fault)) => {
                self.answer.proof = None;
                self.restart(Detail(Fidelity::Legality, Forms::Any), meter);
                Ok(true)
            }
            step => step,
        }
    }

    /// Begins again if the task keeps less than this.
    pub fn refine(&mut self, detail: Detail, meter: &mut Meter) -> Result<(), Error> {
        if self.context.detail.and(detail) != self.context.detail {
            self.replay(meter)?;
            self.restart(detail, meter);
        }
        Ok(())
    }

    /// Keeps only the answer.
    fn restart(&mut self, more: Detail, meter: &Meter) {
        let Context { solver, board, detail, .. } = &self.context;
        *self = Self::new(
            Context::new(solver, board, detail.and(more), meter.watch()),
            self.answer.clone(),
        );
    }

    fn begin(&mut self, name: &str, meter: &mut Meter) -> Result<(), Error> {
        // The strategy weighs whatever it finds against the answer.
        self.replay(meter)?;
        let method = self.context.solver.method(name)?;
        if self.context.board.puzzle().rules().is_pencil() && !method.can_fill_in() {
            return Err(filling::refusal(name));
        }
        self.roster.admit(method.begin(&self.context, meter, &mut self.answer)?);
        self.begun += 1;
        if let Some(path) = self.path_of_given(meter) {
            self.roster.announce(&path, None);
        }
        Ok(())
    }

    /// Takes a solution from outside.
    pub fn hold(&mut self, moves: &[Move], meter: &Meter) -> Result<(), Error> {
        let watch = meter.watch().with_grace(0);
        let mut board = Interpreter::new(&self.context.board, &watch);
        moves.iter().try_for_each(|played| board.play(played))?;
        let end = board.into_board();
        if !end.is_goal()? {
            return Err(Error::NotApplicable(
                "the moves to be improved do not reach the goal".to_owned(),
            ));
        }
        let solution = Some(Played::new(moves.to_vec(), &end, GIVEN)?);
        self.answer = Answer { solution, ..Answer::new(GIVEN) };
        Ok(())
    }

    /// The packed states of that solution, while it is the best and no limit is met.
    fn path_of_given(&self, meter: &Meter) -> Option<Path> {
        let given = self
            .answer
            .solution
            .as_ref()
            .filter(|_| self.answer.strategy == GIVEN && self.answer.proof.is_none())?;
        let (compiled, mut board) =
            (&self.context.task().compiled, Interpreter::new(&self.context.board, meter.watch()));
        let states = given.moves.iter().map_while(|played| {
            board.play(played).ok()?;
            let mut state = board.state().clone();
            state.relabel(compiled.setting().vocabulary());
            Some(state)
        });
        let fits = |words: &Packed, state: &State| compiled.board(words.words()).state() == state;
        self.context.space().solution_through(states, fits).map(|(path, _)| path)
    }

    fn take_turn(&mut self, meter: &mut Meter, nodes: u64) -> Result<bool, Error> {
        if self.roster.current.is_none() {
            let shares = self.shares(meter);
            self.roster.allot(&shares);
            if let Some(crews) = self.roster.crews(&shares, meter).filter(|_| nodes >= LEAST_NODES)
            {
                return self.run_round(meter, &crews).map(|()| true);
            }
            self.roster.current = self.roster.choose();
        }
        let Some(index) = self.roster.current else { return Ok(false) };
        meter.held = self.bytes_beside(Some(index));
        let known = self.bounds();
        let turn = self.roster.lane(index).advance(&self.context, meter, known, nodes);
        if let Ok(Turn::Unfinished) = turn {
            return Ok(true);
        }
        self.learn_from(index)?;
        let turn = self.context.interruption().map_or(turn, |stop| Err(stop.into()));
        self.end_turn(index, turn)?;
        self.replay_in_good_time(meter).map(|()| true)
    }

    fn run_round(&mut self, meter: &mut Meter, crews: &[Option<usize>]) -> Result<(), Error> {
        meter.held = self.bytes_beside(None);
        let (known, before) = (self.bounds(), self.roster.spent);
        let (busiest, event) = self.roster.run_round((&self.context, meter), known, crews);
        (0..self.roster.seats.len())
            .filter(|&index| crews[index].is_some())
            .try_for_each(|index| self.learn_from(index))?;
        self.context.interruption().map_or(Ok(()), Err)?;
        self.roster.spent = before + busiest;
        event.map_or(Ok(()), |(index, turn)| self.end_turn(index, turn))?;
        // This reports progress. The lanes themselves will meet the limit on memory.
        meter.check(0).or_else(|stop| if stop == Stop::Memory { Ok(()) } else { Err(stop) })?;
        self.replay_in_good_time(meter)
    }

    fn end_turn(&mut self, index: usize, turn: Result<Turn, Error>) -> Result<(), Error> {
        match turn {
            Ok(Turn::Last) => {
                let caveat = || self.roster.entry(index).lane.caveat();
                self.answer.remark = self.score().map(|_| caveat());
                self.roster.dismiss(index);
            }
            Ok(_) => self.roster.current = None,
            Err(Error::Stopped(Stop::Memory))
                if self.roster.active() > 1 && self.context.interruption().is_none() =>
            {
                self.answer.stop = Some(Stop::Memory);
                self.roster.dismiss_largest(index);
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Those of the lanes that still have patience.
    fn shares(&mut self, meter: &Meter) -> Vec<Effort> {
        let is_solved = self.score().is_some();
        if is_solved && !meter.limits().has_time_limit() && self.roster.dismiss_impatient() {
            self.answer.remark = Some("a proof would take more than the usual effort".to_owned());
            self.answer.stop = None;
        }
        self.roster.shares(meter, Outlook { is_solved, upper: self.bounds().upper })
    }

    fn bytes_beside(&self, busy: Option<usize>) -> usize {
        let candidate = self.candidate.iter().map(|candidate| candidate.path.bytes());
        let solution = self.answer.solution.iter().map(|solution| solution.bytes);
        self.context.bytes()
            + self.roster.bytes_beside(busy)
            + candidate.chain(solution).sum::<usize>()
    }

    fn learn_from(&mut self, index: usize) -> Result<(), Error> {
        let (standing, held) = (self.roster.update(index), self.score());
        let (entry, aim) = (self.roster.entry(index), self.context.board.setting().aim());
        let (strategy, heuristic) = entry.lane.names();
        let (strategy, heuristic) = (strategy.to_owned(), heuristic.to_owned());
        let better = standing.best.filter(|found| held.is_none_or(|held| found.beats(held, aim)));
        if let Some(played) = better.and(entry.lane.played()) {
            (self.answer.solution, self.answer.strategy) = (Some(played.clone()), strategy);
        } else if let Some(score) = better {
            // A limit may keep a path from being unfolded. A proof that rests on it then goes too.
            let Some(path) = entry.lane.path() else {
                let lost = || {
                    Error::Inconsistent(format!("the solution of `{strategy}` has a move missing"))
                };
                return self.context.interruption().map(drop).ok_or_else(lost);
            };
            self.roster.announce(&path, Some(index));
            self.candidate = Some(Candidate { path, score, strategy, heuristic });
        } else if held.is_none() && entry.role == Role::Prover {
            (self.answer.strategy, self.answer.heuristic) = (strategy, heuristic);
        }
        self.answer.lower_bound = self.answer.lower_bound.max(standing.lower_bound);
        let Bounds { lower, upper } = self.bounds();
        if standing.is_proven || upper.is_some_and(|upper| upper <= lower) {
            let lane = &self.roster.entry(index).lane;
            self.answer.proof = Some(lane.proof(&self.context, self.score().is_some()));
        }
        Ok(())
    }

    /// A long search under a time limit has its solutions replayed as they come, since there may
    /// not be time afterwards; but never for more than a twentieth of its time.
    fn replay_in_good_time(&mut self, meter: &mut Meter) -> Result<(), Error> {
        const LONG: Effort = 2_000_000;
        let is_due = self.candidate.is_some()
            && self.answer.proof.is_none()
            && self.roster.spent >= LONG
            && meter.limits().has_time_limit()
            && 20 * self.time_replaying <= meter.stats().elapsed;
        match is_due.then(|| self.replay(meter)) {
            // There may be room once the searches are over.
            None | Some(Err(Error::Stopped(Stop::Memory))) => Ok(()),
            Some(replayed) => replayed,
        }
    }

    /// Makes the candidate the answer's solution.
    pub fn replay(&mut self, meter: &mut Meter) -> Result<(), Error> {
        let Some(Candidate { path, score, strategy, heuristic }) = &self.candidate else {
            return Ok(());
        };
        self.context.check_faults()?;
        meter.held = self.bytes_beside(None);
        let before = meter.stats().elapsed;
        let played = Played::from_path(self.context.task(), path.states(), strategy, meter);
        self.time_replaying += meter.stats().elapsed - before;
        let played = played?;
        if played.score.cost > score.cost {
            return Err(Error::Inconsistent(format!(
                "the solution of `{strategy}` costs more than it said"
            )));
        }
        self.answer.solution = Some(played);
        (self.answer.strategy, self.answer.heuristic) = (strategy.clone(), heuristic.clone());
        self.candidate = None;
        Ok(())
    }

    pub fn solution(&self) -> Option<&Played> {
        self.answer.solution.as_ref()
    }

    /// Ends the work, which `stop` has cut short if there is one. The lanes stay only if the
    /// contest `may_resume`, and has reason to.
    pub fn conclude(
        &mut self,
        stop: Option<Stop>,
        may_resume: bool,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        self.context.check_faults()?;
        self.answer.stop = stop.or(self.answer.stop);
        // Freeing large tables takes time, which a time limit does not leave.
        let is_in_haste = matches!(stop, Some(Stop::Time | Stop::Cancelled));
        if self.answer.proof.is_some() || !(may_resume || is_in_haste) {
            self.roster = Roster::default();
        }
        match self.replay(meter) {
            Err(Error::Stopped(stop)) => {
                self.answer.stop = Some(stop);
                Ok(())
            }
            replayed => replayed,
        }
    }

    /// Gets ready to go on under other limits. Work that a limit has spoilt is begun again.
    pub fn resume(&mut self, meter: &Meter) {
        let was_stopped = self.answer.stop.take().is_some();
        let is_spoilt = self.roster.active() == 0 || self.context.interruption().is_some();
        if was_stopped && is_spoilt && self.answer.proof.is_none() {
            self.restart(Detail::LEAST, meter);
        }
    }

    /// What is known. A proof about a solution that could not be replayed is left out.
    pub fn answer(&self) -> Answer {
        Self::without_void_proof(self.answer.clone(), &self.candidate)
    }

    pub fn into_parts(self) -> (Answer, Context) {
        (Self::without_void_proof(self.answer, &self.candidate), self.context)
    }

    fn without_void_proof(answer: Answer, candidate: &Option<Candidate>) -> Answer {
        Answer { proof: answer.proof.filter(|_| candidate.is_none()), ..answer }
    }
}
