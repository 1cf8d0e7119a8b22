//! Levels and what was found out about them, as one web page.

use serde_json::{Value, json};

use super::cast::{Cast, FigureId, Placed};
use super::film::{Beat, Film, Pose};
use super::markup::{document, title_of};
use super::scenery::{DEFAULTS, Scenery};
use super::{JsonLine, Theme};
use crate::engine::{Board, Move, Puzzle};
use crate::error::Error;
use crate::rules::Rules;
use crate::solver::Report;

const SCRIPTS: [&str; 4] = [
    include_str!("assets/chart.js"),
    include_str!("assets/board.js"),
    include_str!("assets/states.js"),
    include_str!("assets/levels.js"),
];

/// A web page on which the solutions of any number of levels can be stepped through.
///
/// It is one file, and uses no network.
///
/// ```
/// use gridrule::{Page, Puzzle, Rules, Solver};
///
/// let rules = Rules::builtin("gameball")?;
/// let puzzle = Puzzle::new(rules.level("**.")?)?;
/// let mut page = Page::new(&rules);
/// page.add_report(&puzzle, &Solver::new().solve(&puzzle)?)?;
/// assert!(page.into_html().contains("jump r1c1 r1c2 r1c3"));
/// # Ok::<(), gridrule::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Page {
    title: String,
    levels: Vec<Value>,
}

impl Page {
    /// A page with no levels yet.
    pub fn new(rules: &Rules) -> Self {
        Self { title: title_of(rules).to_owned(), levels: Vec::new() }
    }

    /// Adds a level with the solver's report on it. Fails if the report's moves are illegal there.
    pub fn add_report(&mut self, puzzle: &Puzzle, report: &Report) -> Result<(), Error> {
        let theme = Theme::new(puzzle);
        let mut drawing = Drawing::new(&theme);
        let film = drawing.film(puzzle, &report.moves)?;
        let report = JsonLine::report(puzzle.level(), report).into_value();
        self.levels.push(json!({ "report": report, "film": film, "stage": drawing.into_stage() }));
        Ok(())
    }

    /// The text of the file.
    pub fn into_html(self) -> String {
        document(&self.title, json!({ "title": self.title, "levels": self.levels }), &SCRIPTS)
    }
}

/// One level's boards as the data that `board.js` draws.
struct Drawing<'a> {
    cast: Cast<'a>,
    scenery: Scenery<'a>,
}

impl<'a> Drawing<'a> {
    fn new(theme: &'a Theme) -> Self {
        Self { cast: Cast::new(theme), scenery: Scenery::new(theme) }
    }

    fn pose(&self, Pose { at: Placed { figure, cell }, is_shown }: Pose) -> Value {
        let (x, y) = self.scenery.centre(cell);
        json!([figure.0, x, y, u8::from(is_shown)])
    }

    fn still(&mut self, board: &Board) -> Value {
        let tableau = self.cast.tableau(board.state()).into_iter();
        let poses: Value = tableau.map(|at| self.pose(Pose { at, is_shown: true })).collect();
        json!({ "poses": poses, "counters": counters(&board.state().counters) })
    }

    fn film(&mut self, puzzle: &Puzzle, moves: &[Move]) -> Result<Value, Error> {
        let start = puzzle.start();
        let film = Film::new(&mut self.cast, &start, moves)?;
        let beat = |beat: &Beat| {
            let changes = beat.changes.iter().map(|&(sprite, to)| json!([sprite, self.pose(to)]));
            json!([changes.collect::<Value>(), counters(&beat.counters)])
        };
        Ok(json!({
            "poses": film.sprites.iter().map(|&pose| self.pose(pose)).collect::<Value>(),
            "counters": counters(&start.state().counters),
            "beats": film.beats.iter().map(beat).collect::<Value>(),
            "ends": film.move_ends,
            "moves": moves.iter().map(Move::to_string).collect::<Value>(),
        }))
    }

    /// What all the boards have in common. Comes last, when every figure has been met.
    fn into_stage(mut self) -> Value {
        let theme = self.cast.theme;
        let goal = theme.goal().map(|goal| self.still(&goal));
        let figure = |(id, figure)| {
            let (svg, is_flat) = (self.scenery.figure(figure), self.cast.is_flat(FigureId(id)));
            json!({ "svg": svg, "flat": is_flat })
        };
        // The two empty groups are for flat figures and for the others.
        let (backdrop, fences) = (self.scenery.backdrop(), self.scenery.fences());
        let counters = theme.setting().vocabulary().counters.iter();
        json!({
            "bounds": self.scenery.bounds(),
            "backdrop": format!("<g {DEFAULTS}>{backdrop}<g/><g/>{fences}</g>"),
            "figures": self.cast.figures.iter().enumerate().map(figure).collect::<Value>(),
            "counters": counters.map(|counter| &*counter.name).collect::<Value>(),
            "goal": goal,
        })
    }
}

/// As text, because JavaScript's numbers are narrower than ours.
fn counters(values: &[i64]) -> Value {
    values.iter().map(i64::to_string).collect()
}
