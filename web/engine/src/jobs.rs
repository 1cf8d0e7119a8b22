//! Searches. Most advance by slices, between which a worker hears whether to stop.

use std::time::Duration;

use gridrule::search::{Cancel, Limits, Progress};
use gridrule::{Board, Generation, Generator, Level, PagePart, Portfolio, Puzzle, Report, Solver};
use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::Answer;
use crate::places::{key, offer};
use crate::verdicts::Verdicts;

const SLICE: Duration = Duration::from_millis(50);
/// For drawing what was found.
const TIME_TO_DRAW: Duration = Duration::from_secs(2);

#[wasm_bindgen]
extern "C" {
    /// Tells the page how a search is going that cannot be sliced.
    #[wasm_bindgen(js_name = reportProgress)]
    fn report_progress(json: &str);
}

/// What a solution is wanted for.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Aim {
    /// To give hints from.
    Plan,
    /// To be stepped through.
    Page,
}

/// What generated levels should be like.
#[derive(Deserialize)]
pub struct Wishes {
    count: usize,
    seed: u64,
    min_cost: Option<u64>,
    max_cost: Option<u64>,
    unique: bool,
    no_spare_pieces: bool,
    vary_walls: bool,
    vary_counts: bool,
}

pub enum Job {
    Judge(Box<Verdicts>),
    Generate(Box<Generation>),
    Solve { portfolio: Box<Portfolio>, board: Board, aim: Aim },
}

/// The memory limit is the library's own for WebAssembly.
pub fn limits(seconds: f64) -> Answer<Limits> {
    Ok(Limits::new().timeout(Duration::try_from_secs_f64(seconds)?))
}

pub fn progress(of: &Progress) -> Value {
    json!({
        "expanded": of.stats.expanded,
        "cost": of.cost,
        "value": of.value,
        "lower_bound": of.lower_bound,
    })
}

impl Job {
    pub fn solve(solver: &Solver, board: Board, seconds: f64, aim: Aim) -> Answer<Self> {
        let solver = solver.clone().optimal(aim != Aim::Plan).limits(limits(seconds)?);
        Ok(Self::Solve { portfolio: Box::new(solver.portfolio(&board)?), board, aim })
    }

    pub fn generate(template: &Puzzle, seconds: f64, wishes: &Wishes) -> Answer<Self> {
        let mut generator = Generator::new(template)
            .limits(limits(seconds)?)
            .count(wishes.count)
            .seed(wishes.seed)
            .unique(wishes.unique)
            .no_spare_pieces(wishes.no_spare_pieces)
            .vary_walls(wishes.vary_walls)
            .vary_counts(wishes.vary_counts);
        if let Some(cost) = wishes.min_cost {
            generator = generator.min_cost(cost);
        }
        if let Some(cost) = wishes.max_cost {
            generator = generator.max_cost(cost);
        }
        Ok(Self::Generate(Box::new(generator.start()?)))
    }

    /// Works for one slice.
    pub fn advance(&mut self) -> Answer {
        match self {
            Self::Judge(verdicts) => Ok(verdicts.advance_for(SLICE)),
            Self::Generate(generation) => {
                let made =
                    generation.advance_for(SLICE)?.as_ref().map(Level::to_text).transpose()?;
                let so_far = generation.progress();
                Ok(match generation.is_finished() {
                    true => json!({"made": made, "shortfall": generation.shortfall()}),
                    false => json!({
                        "progress": {"made": made, "candidates": so_far.candidates, "best": so_far.best},
                    }),
                })
            }
            Self::Solve { portfolio, board, aim } => match portfolio.advance_for(SLICE)? {
                Some(report) => solved(board, &report, *aim),
                None => Ok(json!({"progress": progress(&portfolio.progress())})),
            },
        }
    }

    /// Ends with the best that has been found.
    pub fn stop(self) -> Answer {
        match self {
            Self::Judge(_) => Ok(json!({"verdicts": []})),
            Self::Generate(generation) => {
                Ok(json!({"made": generation.best().map(Level::to_text).transpose()?}))
            }
            Self::Solve { mut portfolio, board, aim } => {
                // A solution counts only once it has been replayed, which a cancel would prevent.
                portfolio.best()?;
                let cancel = Cancel::new();
                cancel.cancel();
                solved(&board, &portfolio.limits(Limits::new().cancel_on(&cancel)).run()?, aim)
            }
        }
    }
}

fn solved(start: &Board, report: &Report, aim: Aim) -> Answer {
    let (puzzle, mut board, mut plan) = (start.puzzle(), start.clone(), Vec::new());
    for played in report.moves.iter().filter(|_| aim == Aim::Plan) {
        plan.push(json!([key(&board), offer(&board, played, played.cells())]));
        board = board.play(played)?;
    }
    let page = || PagePart::report(puzzle, report, 0, Limits::new().timeout(TIME_TO_DRAW));
    Ok(json!({
        "status": report.status.to_string(),
        "plan": plan,
        "page": (aim == Aim::Page).then(page).transpose()?.map(|part| part.html),
    }))
}

pub fn analyze(puzzle: &Puzzle, seconds: f64) -> Answer {
    let limits =
        limits(seconds)?.on_progress(|so_far| report_progress(&progress(so_far).to_string()));
    let analysis = Solver::new().limits(limits).analyze(puzzle)?;
    let page = PagePart::analysis(puzzle, &analysis, Limits::new().timeout(TIME_TO_DRAW))?;
    Ok(json!({"page": page.html}))
}
