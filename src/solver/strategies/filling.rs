//! The strategies `sat` and `backtrack`, which fill in the board of a pencil puzzle.

use super::auto;
use crate::engine::core::Sheet;
use crate::engine::{Board, Path, State};
use crate::error::Error;
use crate::pencil::{Backtrack, Filler, Round, Sat};
use crate::search::{Effort, Meter, Watch};
use crate::solver::answer::{Answer, Played};
use crate::solver::context::Context;
use crate::solver::heuristics::NONE;
use crate::solver::lane::{Bounds, Entry, Lane, Method, Standing, Turn};

/// About what a conflict, or a choice with its checks, costs.
const NODE_PRICE: Effort = 2_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::solver) enum Filling {
    Sat,
    Backtrack,
    /// The first, unless the rules cannot be turned into clauses.
    Either,
}

/// For a strategy that searches through moves.
pub(in crate::solver) fn refusal(strategy: &str) -> Error {
    Error::NotApplicable(format!(
        "`{strategy}` does not fit a pencil puzzle; use `sat` or `backtrack`"
    ))
}

impl Filling {
    pub fn named(name: &str) -> Result<Self, Error> {
        let all = [Self::Sat, Self::Backtrack, Self::Either];
        all.into_iter().find(|of| of.name() == name).ok_or_else(|| refusal(name))
    }

    /// A search that keeps the entries on a board.
    pub fn start(self, board: &Board, watch: &Watch) -> Result<Search, Error> {
        let sheet = Sheet::new(board.puzzle(), watch)?.with_entries(board.state());
        let (filling, filler): (_, Box<dyn Filler>) =
            match (self != Self::Backtrack).then(|| Sat::new(sheet.clone(), watch)) {
                Some(Ok(sat)) => (Self::Sat, Box::new(sat)),
                Some(Err(Error::NotApplicable(_))) if self == Self::Either => {
                    return Self::Backtrack.start(board, watch);
                }
                Some(Err(error)) => return Err(error),
                None => (Self::Backtrack, Box::new(Backtrack::new(sheet))),
            };
        Ok(Search { filling, filler, board: board.clone() })
    }
}

impl Method for Filling {
    fn name(&self) -> &str {
        match self {
            Self::Sat => "sat",
            Self::Backtrack => "backtrack",
            Self::Either => auto::NAME,
        }
    }

    fn summary(&self) -> &str {
        match self {
            Self::Sat | Self::Either => "clauses on a SAT solver, for pencil puzzles",
            Self::Backtrack => "tries each entry in turn; the baseline for pencil puzzles",
        }
    }

    fn can_fill_in(&self) -> bool {
        true
    }

    fn begin(
        &self,
        context: &Context,
        meter: &mut Meter,
        answer: &mut Answer,
    ) -> Result<Vec<Entry>, Error> {
        if !context.board.puzzle().rules().is_pencil() {
            let name = self.name();
            return Err(Error::NotApplicable(format!(
                "`{name}` needs a pencil puzzle, with `choose` and `rule`"
            )));
        } else if answer.solution.is_some() || answer.proof.is_some() {
            answer.proof.get_or_insert_with(|| SOLVED.to_owned());
            return Ok(Vec::new());
        }
        let search = self.start(&context.board, meter.watch())?;
        let lane = FillingLane { search, round: Round::Unfinished, played: None, effort: 0 };
        Ok(vec![Entry::alone(Box::new(lane))])
    }
}

const SOLVED: &str = "the finished board keeps every rule";

pub(in crate::solver) struct Search {
    pub filling: Filling,
    pub filler: Box<dyn Filler>,
    board: Board,
}

impl Search {
    /// Has the interpreter make the entries, and check the finished board.
    pub fn replay(&self, end: &State, meter: &Meter) -> Result<Played, Error> {
        Played::from_moves(&self.board, self.board.entries_to(end), self.filling.name(), meter)
    }

    pub fn proof(&self, is_solved: bool) -> String {
        let no_way = match self.board.state() == &self.board.setting().start {
            true => "no way of filling in the board keeps every rule",
            false => "no way of filling in the rest of the board keeps every rule",
        };
        if is_solved { SOLVED } else { no_way }.to_owned()
    }
}

struct FillingLane {
    search: Search,
    /// The last one. Its solution stays here until the limits leave room for the replay.
    round: Round,
    played: Option<Played>,
    effort: Effort,
}

impl Lane for FillingLane {
    fn names(&self) -> (&str, &str) {
        (self.search.filling.name(), NONE)
    }

    fn advance(
        &mut self,
        _: &Context,
        meter: &mut Meter,
        _: Bounds,
        nodes: u64,
    ) -> Result<Turn, Error> {
        if nodes == 0 {
            return Ok(Turn::Unfinished);
        }
        if matches!(self.round, Round::Unfinished) {
            let before = meter.progress.stats.expanded;
            self.round = self.search.filler.round(meter)?;
            self.effort += NODE_PRICE * (meter.progress.stats.expanded - before);
        }
        if let Round::Found(end) = &self.round {
            self.played = Some(self.search.replay(end, meter)?);
        }
        Ok(Turn::Over)
    }

    fn standing(&self) -> Standing {
        Standing {
            effort: self.effort,
            bytes: self.search.filler.bytes(),
            best: self.played.as_ref().map(|played| played.score),
            is_proven: self.played.is_some() || matches!(self.round, Round::Exhausted),
            ..Standing::default()
        }
    }

    fn path(&self) -> Option<Path> {
        None
    }

    fn played(&self) -> Option<&Played> {
        self.played.as_ref()
    }

    fn proof(&self, _: &Context, is_solved: bool) -> String {
        self.search.proof(is_solved)
    }

    fn caveat(&self) -> String {
        unreachable!("it ends only with a proof")
    }

    fn outline(&self, _: &Context) -> Option<String> {
        None
    }
}
