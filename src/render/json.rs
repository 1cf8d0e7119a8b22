//! Results as lines of JSON.

use std::fmt;

use serde_json::{Map, Value, json};

use crate::engine::Move;
use crate::level::Level;
use crate::search::{Census, Stats, Status};
use crate::solver::{Explanation, Report};
use crate::source::printable;

/// One result as the JSON object that `--json` prints. `Display` writes it on one line.
///
/// Every key of a kind of result is always present, and is `null` where it does not apply.
///
/// ```
/// use gridrule::{JsonLine, Puzzle, Rules, Solver};
///
/// let puzzle = Puzzle::new(Rules::builtin("gameball")?.level("**.")?)?;
/// let report = Solver::new().solve(&puzzle)?;
/// let line = JsonLine::report(puzzle.level(), &report).to_string();
/// assert!(line.starts_with(r#"{"level":1,"title":null,"status":"solved""#));
/// # Ok::<(), gridrule::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct JsonLine(Map<String, Value>);

impl JsonLine {
    /// Only `level` and `title`, with which every line starts.
    pub fn new(level: &Level) -> Self {
        Self::opening(level.number(), level.title())
    }

    fn opening(level: usize, title: Option<&str>) -> Self {
        Self(Map::new()).with("level", level).with("title", title)
    }

    /// Adds a key, or gives one a new value.
    #[must_use]
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.0.insert(key.to_owned(), value.into());
        self
    }

    /// The line of `solve`.
    pub fn report(level: &Level, report: &Report) -> Self {
        Self::new(level).with_report(report, level.rules.has_objective())
    }

    fn with_report(self, report: &Report, has_objective: bool) -> Self {
        let is_bounded = !has_objective && report.status != Status::Unsolvable;
        self.with("status", report.status.to_string())
            .with("optimal", report.optimal)
            .with("cost", report.cost)
            .with("value", report.value)
            .with("lower_bound", is_bounded.then_some(report.lower_bound))
            .with("moves", spelled(&report.moves))
            .with("reason", report.reason.as_deref())
            .with("strategy", &*report.strategy)
            .with("heuristic", &*report.heuristic)
            .with_stats(&report.stats)
    }

    fn with_stats(self, stats: &Stats) -> Self {
        self.with("expanded", stats.expanded)
            .with("generated", stats.generated)
            .with("seconds", stats.elapsed.as_micros() as f64 / 1e6)
            .with("peak_bytes", stats.peak_bytes)
    }

    /// The line of `count`.
    pub fn census(level: &Level, census: &Census) -> Self {
        Self::new(level)
            .with("states", census.states())
            .with("layers", &census.layers[..])
            .with("complete", census.is_complete())
            .with("reason", census.stop.map(|stop| stop.to_string()))
            .with_stats(&census.stats)
    }

    /// The line of `explain`.
    pub fn explanation(level: &Level, explanation: &Explanation) -> Self {
        let findings = explanation.findings.iter();
        let findings = findings.map(|found| json!({ "topic": found.topic, "text": found.text }));
        Self::new(level).with("findings", findings.collect::<Value>())
    }
}

fn spelled(moves: &[Move]) -> Value {
    moves.iter().map(Move::to_string).collect()
}

impl fmt::Display for JsonLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = serde_json::to_string(&self.0).map_err(|_| fmt::Error)?;
        let shown = printable(&text);
        if shown == text {
            return f.write_str(&text);
        }
        // JSON allows some characters bare that a terminal would obey.
        text.chars().zip(shown.chars()).try_for_each(|(real, shown)| match real == shown {
            true => write!(f, "{real}"),
            false => write!(f, "\\u{:04x}", u32::from(real)),
        })
    }
}
