//! Levels and what was found out about them, as one web page.

use super::PagePart;
use super::drawing::Drawing;
use crate::analysis::{
    self, Analysis, ClueAnalysis, Diagnosis, Position, Removal, Spot, StateGraph,
};
use crate::controls::Phrase;
use crate::engine::{Board, Move, Puzzle};
use crate::error::Error;
use crate::render::report::{JsonLine, List, Object};
use crate::render::theme::Theme;
use crate::rules::Rules;
use crate::search::{Limits, Meter, Stop};
use crate::solver::Report;

const MODULES: [&str; 5] = [
    include_str!("assets/board.js"),
    include_str!("assets/stepper.js"),
    include_str!("assets/states.js"),
    include_str!("assets/findings.js"),
    include_str!("assets/levels.js"),
];

/// More lines than this are a blur, and slow to lay out.
const MOST_EDGES: usize = 20_000;

/// A web page on which the solutions of any number of levels can be stepped through.
///
/// It is one file, and uses no network. [`PagePart`] makes the same page within limits.
///
/// ```
/// use gridrule::{Page, Puzzle, Rules, Solver};
///
/// let rules = Rules::builtin("gameball")?;
/// let puzzle = Puzzle::new(rules.level("**.")?)?;
/// let mut page = Page::new(&rules);
/// page.add_report(&puzzle, &Solver::new().solve(&puzzle)?, None)?;
/// assert!(page.into_html().contains("jump r1c1 r1c2 r1c3"));
/// # Ok::<(), gridrule::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Page {
    html: String,
}

impl Page {
    /// A page with no levels yet.
    pub fn new(rules: &Rules) -> Self {
        Self { html: PagePart::opening(rules).html }
    }

    /// Adds a level with the solver's report on it, and with the chart and graph of `states` if
    /// they are given. Fails if the report's moves are illegal there.
    pub fn add_report(
        &mut self,
        puzzle: &Puzzle,
        report: &Report,
        states: Option<&Analysis>,
    ) -> Result<(), Error> {
        let part = reported(puzzle, report, Limits::new(), |drawing, meter| {
            Ok(states.map(|analysis| charted(analysis, drawing, meter)))
        })?;
        self.html += &part.html;
        Ok(())
    }

    /// Adds a level with all that an analysis of it found. Fails if its solution is illegal there.
    pub fn add_analysis(&mut self, puzzle: &Puzzle, analysis: &Analysis) -> Result<(), Error> {
        self.html += &PagePart::analysis(puzzle, analysis, Limits::new())?.html;
        Ok(())
    }

    /// The text of the file.
    pub fn into_html(self) -> String {
        self.html + &PagePart::closing().html
    }
}

impl PagePart {
    /// A level with the solver's report on it, and its states if there are at most `most_states`.
    ///
    /// What the limits on time and memory leave no room for is left out, and the page says why.
    /// Fails if the report's moves are illegal there.
    pub fn report(
        puzzle: &Puzzle,
        report: &Report,
        most_states: u64,
        limits: Limits,
    ) -> Result<Self, Error> {
        reported(puzzle, report, limits.max_nodes(u64::MAX), |drawing, meter| {
            let states = match report.stop {
                _ if puzzle.rules().is_pencil() => return Ok(None),
                Some(stop @ (Stop::Time | Stop::Cancelled)) => Err(Error::Stopped(stop)),
                _ => analysis::few_states(puzzle, most_states, meter),
            };
            let why = match states {
                Ok(Some(states)) => return Ok(Some(charted(&states, drawing, meter))),
                Ok(None) => "there are too many for `solve`; try `analyze`".into(),
                Err(Error::Stopped(stop)) => stop.to_string(),
                Err(Error::Fault(_)) => "the rules meet a fault in one of them".into(),
                Err(error) => return Err(error),
            };
            Ok(Some(Object::default().with("chart", left_out(&why)).with("graph", left_out(&why))))
        })
    }

    /// A level with all that an analysis of it found. Limits and errors are as for a report.
    pub fn analysis(puzzle: &Puzzle, analysis: &Analysis, limits: Limits) -> Result<Self, Error> {
        let mut meter = Meter::new(limits);
        meter.held = analysis.bytes();
        let line = JsonLine::analysis(puzzle.level(), analysis).into_object();
        let found = Object::default().with("analysis", line);
        level(puzzle, found, &analysis.solution, meter, |found, drawing, meter| {
            let nearest = analysis.diagnosis.as_ref().and_then(|why| why.nearest.as_ref());
            let route = |at: Option<&Position>| {
                at.map(|at| said(puzzle, &at.moves, Board::phrases, meter)).transpose()
            };
            let routes = Object::default()
                .with("dead_end", route(analysis.nearest_dead_end.as_ref())?)
                .with("hardest", route(analysis.hardest_start.as_ref())?)
                .with("nearest", route(nearest)?);
            let found = found.with("stills", findings(analysis, drawing).with("routes", routes));
            let states = analysis.clues.is_none().then(|| charted(analysis, drawing, meter));
            Ok(found.with("states", states))
        })
    }

    /// Any board and some moves from it, for a page that draws with the scripts of this version of
    /// gridrule, as the playground does. Fails if the moves are illegal there.
    pub fn scene(theme: &Theme, board: &Board, moves: &[Move]) -> Result<Self, Error> {
        let mut drawing = Drawing::starting_at(theme, board.state());
        let (timeline, stop) = drawing.timeline(moves, &mut Meter::new(Limits::new()))?;
        let data = Object::default().with("timeline", timeline).with("stage", drawing.into_stage());
        Ok(Self { stop, ..Self::data("scene", data) })
    }

    /// The end of a page of levels.
    pub fn closing() -> Self {
        Self::script(&MODULES)
    }
}

fn reported(
    puzzle: &Puzzle,
    report: &Report,
    limits: Limits,
    states: impl FnOnce(&mut Drawing<'_>, &mut Meter) -> Result<Option<Object>, Error>,
) -> Result<PagePart, Error> {
    let mut meter = Meter::new(limits);
    meter.held = report.moves.iter().map(Move::bytes).sum();
    let line = JsonLine::report(puzzle.level(), report).into_object();
    let found = Object::default().with("report", line);
    level(puzzle, found, &report.moves, meter, |found, drawing, meter| {
        Ok(found.with("states", states(drawing, meter)?))
    })
}

/// The solution is drawn first, so that a limit costs it least. `rest` adds the other boards.
fn level(
    puzzle: &Puzzle,
    found: Object,
    solution: &[Move],
    mut meter: Meter,
    rest: impl FnOnce(Object, &mut Drawing<'_>, &mut Meter) -> Result<Object, Error>,
) -> Result<PagePart, Error> {
    let theme = Theme::within(puzzle, &meter);
    let mut drawing = Drawing::new(&theme);
    let (timeline, stop) = drawing.timeline(solution, &mut meter)?;
    let phrases = said(puzzle, solution, Board::phrase_each, &meter)?;
    let data = found
        .with("pencil", puzzle.rules().is_pencil())
        .with("timeline", timeline)
        .with("phrases", phrases);
    meter.held += data.bytes();
    let data = rest(data, &mut drawing, &mut meter)?.with("stage", drawing.into_stage());
    Ok(PagePart { stop, ..PagePart::data("level", data) })
}

type Phrasing = fn(&Board, &[Move], Limits) -> Result<Vec<Phrase>, Error>;

fn said(
    puzzle: &Puzzle,
    moves: &[Move],
    phrase: Phrasing,
    meter: &Meter,
) -> Result<Vec<String>, Error> {
    Ok(phrase(&puzzle.start(), moves, meter.remaining())?.into_iter().map(|of| of.text).collect())
}

/// The boards that an analysis points to, each with the cells that it is about.
fn findings(analysis: &Analysis, drawing: &mut Drawing<'_>) -> Object {
    let mut without = |removal| {
        let pieces = analysis.pieces.iter().flatten().filter(|piece| piece.removal == removal);
        let cells: Vec<_> = pieces.flat_map(|piece| piece.cells.iter().copied()).collect();
        (!cells.is_empty()).then(|| drawing.start_marking(&cells))
    };
    let pieces = Object::default()
        .with("spare", without(Removal::Harmless))
        .with("forcing", without(Removal::Shortcut))
        .with("undecided", without(Removal::Undecided));
    let dead_end = analysis.nearest_dead_end.as_ref();
    let dead_end = dead_end.map(|at| drawing.marking_move(&at.board, at.moves.last()));
    let mut changed = |at: Option<&Position>| at.map(|at| drawing.marking_changes(&at.board));
    let hardest = changed(analysis.hardest_start.as_ref());
    let excesses = analysis.heuristics.iter().flatten().map(|check| check.overestimate.as_ref());
    let excesses: Vec<_> = excesses.map(|excess| changed(excess.map(|it| &it.position))).collect();
    let pieces =
        pieces.with("clues", analysis.clues.as_ref().map(|found| clue_findings(found, drawing)));
    let why = analysis.diagnosis.as_ref().map(|why| diagnosed(why, drawing));
    pieces
        .with("dead_end", dead_end)
        .with("hardest", hardest)
        .with("overestimates", excesses)
        .with("why", why)
}

fn diagnosed(why: &Diagnosis, drawing: &mut Drawing<'_>) -> Object {
    let cells =
        |spots: &[Spot]| -> Vec<_> { spots.iter().flat_map(|spot| spot.cells.clone()).collect() };
    let unmet: Vec<_> = why.unmet.iter().flat_map(|part| cells(&part.spots)).collect();
    let edits: Vec<_> = why.mends.iter().map(|mend| drawing.start_marking(&mend.cells)).collect();
    Object::default()
        .with("culprits", drawing.start_marking(&cells(&why.culprits)))
        .with("nearest", why.nearest.as_ref().map(|at| drawing.marking(&at.board, &unmet)))
        .with("unreached", why.unreached.as_ref().map(|cells| drawing.start_marking(cells)))
        .with("edits", edits)
}

fn clue_findings(found: &ClueAnalysis, drawing: &mut Drawing<'_>) -> Object {
    let rival = found.solutions.get(1).map(|board| drawing.marking(board, &found.differing));
    let spare = found.spare.as_deref().filter(|spare| !spare.is_empty());
    let conflict = found.conflict.as_ref().map(|of| &of.clues[..]);
    let [spare, conflict] =
        [spare, conflict].map(|clues| clues.map(|clues| drawing.start_marking_clues(clues)));
    Object::default().with("rival", rival).with("spare", spare).with("conflict", conflict)
}

/// The chart and the graph of the states, or why there is none.
fn charted(analysis: &Analysis, drawing: &mut Drawing<'_>, meter: &mut Meter) -> Object {
    // An analysis that met no limit lacks its graph only if there was no room for the boards.
    let stop = analysis.stop.unwrap_or(Stop::Memory).to_string();
    let layers = List(analysis.layers.iter());
    let chart = Object::default().with("layers", layers).with("complete", analysis.has_all_states);
    let chart = if analysis.layers.is_empty() { left_out(&stop) } else { drawn(chart) };
    let graph = match &analysis.graph {
        None if analysis.states > StateGraph::MOST_STATES => {
            left_out(&format!("more than {} states would not be legible", StateGraph::MOST_STATES))
        }
        None => left_out(&stop),
        Some(graph) if graph.edges().len() > MOST_EDGES => {
            left_out("so many moves between the states would not be legible")
        }
        Some(graph) => {
            drawing.graph(graph, meter).map_or_else(|stop| left_out(&stop.to_string()), drawn)
        }
    };
    Object::default().with("chart", chart).with("graph", graph)
}

fn drawn(what: Object) -> Object {
    Object::default().with("drawn", what)
}

/// `why` follows "because".
fn left_out(why: &str) -> Object {
    Object::default().with("left_out", why)
}
