//! The library as the playground's workers see it: requests and answers in JSON, which
//! `page/protocol.d.ts` describes.

mod document;
mod drawing;
mod game;
// A key or a click means here what it means to `gridrule play`, which uses more of these two.
#[allow(dead_code)]
#[path = "../../../src/bin/gridrule/commands/play/hand.rs"]
mod hand;
#[allow(dead_code)]
#[path = "../../../src/bin/gridrule/commands/play/history.rs"]
mod history;
mod jobs;
mod pencil;
mod places;
mod verdicts;

use gridrule::{Error, Level, Puzzle, Rules, Solver};
use serde::Deserialize;
use serde_json::Value;
use wasm_bindgen::prelude::*;

use game::Game;
use history::History;
use jobs::Job;
use verdicts::Verdicts;

type Answer<T = Value> = Result<T, Box<dyn std::error::Error>>;

/// A level of a rules file, counted from 0, and the moves that have been made on it.
#[derive(Deserialize)]
struct Position {
    text: String,
    level: usize,
    #[serde(default)]
    moves: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    Catalogue {},
    Check { text: String },
    Import { text: String, name: String, bytes: Vec<u8> },
    Playable { text: String, seconds: f64 },
    Open { at: Position },
    Act { action: game::Action },
    Sketch { at: Position },
    Edit { at: Position, edits: Vec<drawing::Edit> },
    Solve { at: Position, seconds: f64, aim: jobs::Aim },
    Analyze { at: Position, seconds: f64 },
    Hint { at: Position, seconds: f64 },
    Judge { at: Position, count: usize, seconds: f64 },
    Generate { at: Position, seconds: f64, wishes: jobs::Wishes },
    Advance {},
    Stop {},
}

/// What one worker keeps between requests.
#[wasm_bindgen]
#[derive(Default)]
pub struct Engine {
    rules: Option<Rules>,
    /// With the pattern databases that it has built for `rules`.
    solver: Solver,
    game: Option<Game>,
    job: Option<Job>,
}

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Answers a request, or throws the reason why not.
    pub fn ask(&mut self, request: &str) -> Result<String, JsError> {
        let answer = self.answer(serde_json::from_str(request)?);
        answer.map(|answer| answer.to_string()).map_err(|error| JsError::new(&explained(&*error)))
    }
}

/// The text in the editor has no name, so a fault in it is placed by its line alone.
fn explained(error: &(dyn std::error::Error + 'static)) -> String {
    let diagnostic = error.downcast_ref().and_then(Error::diagnostic);
    match diagnostic.and_then(|it| Some((it.place()?, it.cause()))) {
        Some((place, cause)) if place.file() == "rules" => {
            format!("line {}: {cause}", place.line())
        }
        _ => error.to_string(),
    }
}

impl Engine {
    fn answer(&mut self, request: Request) -> Answer {
        match request {
            Request::Catalogue {} => document::catalogue(),
            Request::Check { text } => Ok(document::outline(self.rules(&text))),
            Request::Import { text, name, bytes } => document::import(&text, &name, &bytes),
            Request::Playable { text, seconds } => document::playable(&self.rules(&text)?, seconds),
            Request::Open { at } => {
                let game = Game::new(self.history(&at)?);
                self.game.insert(game).view(None)
            }
            Request::Act { action } => self.game.as_mut().ok_or("no level is open")?.act(action),
            Request::Sketch { at } => drawing::view(self.level(&at)?),
            Request::Edit { at, edits } => drawing::edit(self.level(&at)?, &edits),
            Request::Solve { at, seconds, aim } => {
                self.job = None;
                let board = self.history(&at)?.board().clone();
                self.job.insert(Job::solve(&self.solver, board, seconds, aim)?).advance()
            }
            Request::Analyze { at, seconds } => {
                jobs::analyze(&Puzzle::new(self.level(&at)?)?, seconds)
            }
            Request::Hint { at, seconds } => pencil::hint(self.history(&at)?.board(), seconds),
            Request::Judge { at, count, seconds } => {
                let verdicts = Verdicts::new(&self.rules(&at.text)?, at.level, count, seconds)?;
                self.job.insert(Job::Judge(Box::new(verdicts))).advance()
            }
            Request::Generate { at, seconds, wishes } => {
                self.job = None;
                let template = Puzzle::new(self.level(&at)?)?;
                self.job.insert(Job::generate(&template, seconds, &wishes)?).advance()
            }
            Request::Advance {} => self.job.as_mut().ok_or("no search is running")?.advance(),
            Request::Stop {} => self.job.take().ok_or("no search is running")?.stop(),
        }
    }

    fn rules(&mut self, text: &str) -> Result<Rules, Error> {
        if let Some(known) = self.rules.as_ref().filter(|known| known.source().text() == text) {
            return Ok(known.clone());
        }
        self.solver = Solver::new();
        Ok(self.rules.insert(Rules::parse(text)?).clone())
    }

    fn level(&mut self, at: &Position) -> Answer<Level> {
        Ok(self.rules(&at.text)?.levels().nth(at.level).ok_or("there is no such level")??)
    }

    /// With as many of the moves as are legal in turn, since the rules may have changed.
    fn history(&mut self, at: &Position) -> Answer<History> {
        let mut history = History::new(&Puzzle::new(self.level(at)?)?);
        let _ = at.moves.iter().try_for_each(|played| history.play(&played.parse()?));
        Ok(history)
    }
}
