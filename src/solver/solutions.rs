//! Several solutions of one level, best first.

use std::sync::Arc;

use super::answer::{Answer, Played};
use super::context::Context;
use super::heuristics::Evaluator;
use super::{Portfolio, Report, Solver};
use crate::engine::{Board, Compiled, Move, Puzzle, Words, with_width};
use crate::error::Error;
use crate::search::{Aim, Cost, Labelled, Meter, Ranking, Stop};
use crate::task::Detail;

const STRATEGY: &str = "ranked";

/// The best few solutions of a level, from [`Solver::solutions`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solutions {
    /// The verdict, about the first of the list.
    pub report: Report,
    /// Best first. Each is proven to be in its place, unless the report says that the first is not.
    pub list: Vec<Alternative>,
    /// The limit that cut the list short. With none, a short list has all the solutions there are.
    pub stop: Option<Stop>,
}

/// One of several [`Solutions`]. Its moves have been replayed by the reference interpreter.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Alternative {
    /// The sum of the moves' costs.
    pub cost: Cost,
    /// The value of the objective after the moves, if there is one.
    pub value: Option<i64>,
    /// The moves.
    pub moves: Vec<Move>,
    /// The board after them.
    pub end: Board,
}

impl Solver {
    /// Finds up to `count` distinct solutions, cheapest first. None visits a state twice, or goes
    /// on from a goal. With an objective, they lead to distinct states, the best value first.
    /// Those of a pencil puzzle are distinct boards.
    ///
    /// The level is first solved as by [`Solver::solve`], and the limits cover that too.
    pub fn solutions(&self, puzzle: &Puzzle, count: usize) -> Result<Solutions, Error> {
        if puzzle.rules().is_pencil() {
            return self.finished_boards(puzzle, count);
        }
        let (mut answer, context, mut meter) =
            Portfolio::new(self, &puzzle.start(), Detail::BOARDS)?.finish()?;
        let (mut list, mut stop) = (Vec::new(), None);
        let is_settled = answer.proof.is_some() && (answer.solution.is_none() || count <= 1);
        if !is_settled {
            let (wanted, words) = (count.max(1), context.task().compiled.words());
            stop = match with_width!(words, S => rank::<S>(&context, wanted, &mut list, &mut meter))
            {
                Err(Error::Stopped(stop)) => Some(stop),
                ranked => ranked.map(|()| None)?,
            };
            context.check_faults()?;
            answer = match list.first() {
                Some(first) => settled_by(first.clone(), answer),
                None if stop.is_some() => Answer { stop, ..answer },
                None if answer.solution.is_none() => Answer::refuted(
                    STRATEGY,
                    "the search tried every state that could lead to a goal",
                ),
                None => {
                    return Err(Error::Inconsistent(format!(
                        "`{}` found a solution, but `{STRATEGY}` that there is none",
                        answer.strategy
                    )));
                }
            };
        }
        if list.is_empty() {
            list.extend(answer.solution.clone());
        }
        let list = list.into_iter().take(count).map(Alternative::from).collect();
        Ok(Solutions { report: answer.into_report(&context, meter.stats()), list, stop })
    }
}

/// The answer with a solution that is proven best.
fn settled_by(first: Played, answer: Answer) -> Answer {
    let unproven = || Answer {
        proof: Some("solutions are listed best first".to_owned()),
        ..Answer::new(STRATEGY)
    };
    let proven = Some(answer).filter(|answer| answer.proof.is_some()).unwrap_or_else(unproven);
    Answer { solution: Some(first), ..proven }
}

/// Fills `list` up to `count`, or fails with the limit that keeps it from that.
fn rank<S: Words>(
    context: &Context,
    count: usize,
    list: &mut Vec<Played>,
    meter: &mut Meter,
) -> Result<(), Error> {
    // Mirror images are different solutions, so the space is not reduced.
    let (task, space) = (context.task(), context.space::<S>());
    let evaluator = match context.chosen_heuristic()?.filter(|chosen| chosen.is_admissible) {
        _ if task.compiled.aim() != Aim::Cheapest => Evaluator::blind(),
        chosen => chosen.unwrap_or_else(|| context.strongest_heuristic()),
    };
    let databases = evaluator.schedule.as_ref().and_then(|schedule| schedule.best());
    meter.held = context.bytes();
    let mut ranking = Ranking::new(
        Arc::new(space.clone()),
        Arc::new(evaluator.with_databases(task, databases)),
        Box::new(move |state, visit| {
            space.for_each_move(state, |next, cost, rule| visit(next, cost, rule as u32));
        }),
    );
    while list.len() < count
        && let Some(found) = ranking.next(meter)?
    {
        list.push(replay(&task.compiled, &found, meter)?);
    }
    Ok(())
}

fn replay<S: Words>(
    compiled: &Compiled,
    Labelled { solution, labels }: &Labelled<S>,
    meter: &mut Meter,
) -> Result<Played, Error> {
    /// The moves are kept, and the caller is likely to write them out.
    const COPIES: usize = 2;
    let rules = labels.iter().map(|&rule| Some(rule as usize));
    let steps = solution.states[1..].iter().map(S::words).zip(rules);
    let (moves, board) = compiled.replay(steps, meter.watch())?;
    let played = Played::new(moves, &board, STRATEGY)?;
    meter.held += COPIES * played.bytes;
    Ok(played)
}
