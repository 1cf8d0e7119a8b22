//! Results as lines of JSON.

use std::borrow::Cow;
use std::fmt;

use serde::Serialize;
use serde_json::{Value, json};

use super::{List, Object, spelled};
use crate::analysis::{Analysis, ClueAnalysis, HeuristicCheck, PieceCheck, Position, Removal};
use crate::analysis::{Diagnosis, Mend, Spot, Unmet};
use crate::engine::{Board, Move};
use crate::level::Level;
use crate::pencil::{Breach, Conflict};
use crate::search::{Census, Stats, Status};
use crate::solver::{Check, Correction, Explanation, Replay, Report, Revision, Solutions, Trial};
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
pub struct JsonLine(Object);

impl JsonLine {
    /// Only `level` and `title`, with which every line starts.
    pub fn new(level: &Level) -> Self {
        Self::opening(level.number(), level.title())
    }

    fn opening(level: usize, title: Option<&str>) -> Self {
        Self(Object::default()).field("level", level).field("title", title)
    }

    /// Adds a key, or gives one a new value.
    #[must_use]
    pub fn with(self, key: &str, value: impl Into<Value>) -> Self {
        self.field(key, value.into())
    }

    fn field(self, key: &str, value: impl Serialize) -> Self {
        Self(self.0.with(key, value))
    }

    pub(crate) fn into_object(self) -> Object {
        self.0
    }

    /// The line of `solve`.
    pub fn report(level: &Level, report: &Report) -> Self {
        Self::new(level)
            .with_report(report, &report.moves)
            .field("start", level.start.rows_as_shown(level.rules.definition()))
            .field("end", report.end.as_ref().map(Board::rows))
    }

    /// The line of `solve --solutions`.
    pub fn solutions(level: &Level, solutions: &Solutions) -> Self {
        let list = solutions.list.iter().map(|of| {
            let score = Object::default().with("cost", of.cost).with("value", of.value);
            score.with("moves", spelled(&of.moves)).with("end", of.end.rows())
        });
        Self::report(level, &solutions.report)
            .field("solutions", List(list))
            .field("complete", solutions.stop.is_none())
    }

    /// A line of `compare`: that of `solve` with the strategy as it was asked for, and `applies`.
    pub fn trial(trial: &Trial) -> Self {
        let moves = trial.report().map_or(&[][..], |report| &report.moves);
        Self::trial_without_moves(trial).field("moves", spelled(moves))
    }

    pub(crate) fn trial_without_moves(trial: &Trial) -> Self {
        let line = Self::opening(trial.level, trial.title.as_deref());
        let line = match &trial.outcome {
            Ok(report) => line.with_report(report, &[]),
            Err(why) => line
                .field("status", Status::Stopped.to_string())
                .field("optimal", false)
                .field("cost", Value::Null)
                .field("value", Value::Null)
                .field("lower_bound", Value::Null)
                .field("moves", json!([]))
                .field("reason", &**why)
                .field("strategy", trial.contender.strategy())
                .field("heuristic", trial.contender.heuristic().unwrap_or("none"))
                .with_stats(&Stats::default()),
        };
        line.field("strategy", trial.contender.strategy()).field("applies", trial.outcome.is_ok())
    }

    fn with_report(self, report: &Report, moves: &[Move]) -> Self {
        let is_bounded = report.value.is_none() && report.status != Status::Unsolvable;
        self.field("status", report.status.to_string())
            .field("optimal", report.optimal)
            .field("cost", report.cost)
            .field("value", report.value)
            .field("lower_bound", is_bounded.then_some(report.lower_bound))
            .field("moves", spelled(moves))
            .field("reason", report.reason.as_deref())
            .field("strategy", &*report.strategy)
            .field("heuristic", &*report.heuristic)
            .with_stats(&report.stats)
    }

    fn with_stats(self, stats: &Stats) -> Self {
        self.field("expanded", stats.expanded)
            .field("generated", stats.generated)
            .field("seconds", stats.elapsed.as_micros() as f64 / 1e6)
            .field("peak_bytes", stats.peak_bytes)
    }

    /// The line of `count`.
    pub fn census(level: &Level, census: &Census) -> Self {
        Self::new(level)
            .field("states", census.states())
            .field("layers", &census.layers[..])
            .field("complete", census.is_complete())
            .field("reason", census.stop.map(|stop| stop.to_string()))
            .with_stats(&census.stats)
            .field("solutions", level.rules.is_pencil().then(|| census.states()))
    }

    /// The line of `analyze`.
    pub fn analysis(level: &Level, analysis: &Analysis) -> Self {
        let pieces = |removal| {
            let pieces = analysis.pieces.as_ref()?.iter();
            Some(List(pieces.filter(move |of| of.removal == removal).map(piece)))
        };
        let heuristics = analysis.heuristics.as_ref();
        let is_solved = analysis.status == Status::Solved;
        Self::new(level)
            .field("states", analysis.states)
            .field("complete", analysis.is_complete())
            .field("cost", analysis.cost)
            .field(
                "shortest_solutions",
                analysis.shortest_solutions.as_ref().map(|n| n.to_string()),
            )
            .field("dead_ends", analysis.dead_ends)
            .field("unused_moves", analysis.unused_moves.as_deref())
            .field("needed_moves", analysis.needed_moves.as_deref())
            .field("status", analysis.status.to_string())
            .field("value", analysis.value)
            .field("moves", is_solved.then(|| spelled(&analysis.solution)))
            .field("layers", &analysis.layers[..])
            .field("all_states", analysis.has_all_states)
            .field("nearest_dead_end", analysis.nearest_dead_end.as_ref().map(position))
            .field("hardest_start", analysis.hardest_start.as_ref().map(position))
            .field("spare_pieces", pieces(Removal::Harmless))
            .field("forcing_pieces", pieces(Removal::Shortcut))
            .field("undecided_pieces", pieces(Removal::Undecided))
            .field("heuristics", heuristics.map(|all| List(all.iter().map(heuristic))))
            .field("why_unsolvable", analysis.diagnosis.as_ref().map(diagnosis))
            .field("reason", analysis.stop.map(|stop| stop.to_string()))
            .with_stats(&analysis.stats)
            .with_clues(analysis.clues.as_ref())
    }

    fn with_clues(self, found: Option<&ClueAnalysis>) -> Self {
        let conflict = |Conflict { clues, rules }: &Conflict| {
            Object::default()
                .with("clues", spelled(clues))
                .with("rules", List(rules.iter().map(breach)))
        };
        self.field("unique", found.and_then(|of| of.is_unique))
            .field("solutions", found.map(|of| List(of.solutions.iter().map(Board::rows))))
            .field("differing_cells", found.map(|of| spelled(&of.differing)))
            .field("spare_clues", found.and_then(|of| of.spare.as_deref()).map(spelled))
            .field("conflict", found.and_then(|of| of.conflict.as_ref()).map(conflict))
    }

    /// The line of `test`.
    pub fn checks(level: &Level, checks: &[Check]) -> Self {
        let described = checks.iter().map(|check| {
            let moves = check.report.as_ref().map_or(&[][..], |report| &report.moves);
            Object::default()
                .with("expected", &check.claim)
                .with("status", check.ruling.to_string())
                .with("found", &check.found)
                .with("moves", spelled(moves))
        });
        let status =
            Check::gravest(checks).map_or("untested".to_owned(), |ruling| ruling.to_string());
        Self::new(level).field("status", status).field("checks", List(described))
    }

    /// The line of `test --update`, less `updated`.
    pub fn revision(level: &Level, revision: &Revision) -> Self {
        let described = |of: &Correction| json!({ "old": of.old, "new": of.new });
        let corrections = revision.corrections.as_ref().map(|all| List(all.iter().map(described)));
        Self::checks(level, &revision.checks).field("corrections", corrections)
    }

    /// The line of `verify`.
    pub fn replay(replay: &Replay) -> Self {
        let illegal = replay.illegal.as_ref().map(|illegal| {
            json!({
                "number": illegal.number,
                "line": illegal.place.line(),
                "column": illegal.place.column(),
                "move": illegal.place.text(),
                "reason": illegal.reason.cause(),
                "rule_line": illegal.reason.place().map(|place| place.line()),
            })
        });
        let broken = replay.breaches();
        let status = match (&illegal, replay.at_goal) {
            (Some(_), _) => "illegal",
            (None, true) => "solved",
            (None, false) => "unfinished",
        };
        Self::new(replay.board.puzzle().level())
            .field("status", status)
            .field("cost", replay.cost)
            .field("value", replay.value)
            .field("moves", spelled(&replay.moves))
            .field("illegal", illegal)
            .field("broken_rules", List(broken.iter().map(breach)))
    }

    /// The line of `explain`.
    pub fn explanation(level: &Level, explanation: &Explanation) -> Self {
        let findings = explanation.findings.iter();
        let findings = findings.map(|found| json!({ "topic": found.topic, "text": found.text }));
        Self::new(level).field("findings", List(findings))
    }
}

fn position(Position { moves, board, cost_left }: &Position) -> Object {
    Object::default()
        .with("cost", cost_left)
        .with("moves", spelled(moves))
        .with("level", board.to_level_text())
}

fn breach(Breach { rule, part, cells }: &Breach) -> Object {
    let line = Object::default().with("line", rule.line()).with("rule", rule.text());
    line.with("part", part).with("cells", spelled(cells))
}

fn diagnosis(why: &Diagnosis) -> Object {
    let spot = |Spot { name, cells }: &Spot| {
        Object::default().with("name", name).with("cells", spelled(cells))
    };
    let unmet = |Unmet { condition, gap, spots }: &Unmet| {
        let part =
            Object::default().with("condition", condition.text()).with("line", condition.line());
        part.with("gap", gap).with("places", List(spots.iter().map(spot)))
    };
    let mend = |Mend { edit, cells, puzzle, cost, optimal }: &Mend| {
        let edit = Object::default().with("edit", edit).with("cells", spelled(cells));
        edit.with("cost", cost)
            .with("optimal", optimal)
            .with("level", puzzle.start().to_level_text())
    };
    Object::default()
        .with("proof", &why.proof)
        .with("culprits", List(why.culprits.iter().map(spot)))
        .with("nearest", why.nearest.as_ref().map(position))
        .with("unmet", why.nearest.as_ref().map(|_| List(why.unmet.iter().map(unmet))))
        .with("player", &why.player)
        .with("unreached", why.unreached.as_deref().map(spelled))
        .with("edits", List(why.mends.iter().map(mend)))
        .with("all_edits", why.has_all_mends)
}

fn piece(PieceCheck { name, cells, removal, skipped_moves }: &PieceCheck) -> Object {
    let piece = Object::default().with("name", name).with("cells", spelled(cells));
    if *removal == Removal::Shortcut { piece.with("skipped_moves", skipped_moves) } else { piece }
}

fn heuristic(HeuristicCheck { name, overestimate }: &HeuristicCheck) -> Object {
    Object::default()
        .with("name", name)
        .with("overestimates", overestimate.is_some())
        .with("estimate", overestimate.as_ref().map(|excess| excess.estimate))
        .with("position", overestimate.as_ref().map(|excess| position(&excess.position)))
}

impl fmt::Display for JsonLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, (key, value)) in self.0.members().enumerate() {
            let opening = if index == 0 { '{' } else { ',' };
            write_printable(&format!("{opening}{}:", Value::from(key)), f)?;
            write_printable(value, f)?;
        }
        f.write_str("}")
    }
}

/// JSON allows some characters bare that a terminal would obey.
fn write_printable(json: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let Cow::Owned(shown) = printable(json) else { return f.write_str(json) };
    json.chars().zip(shown.chars()).try_for_each(|(real, shown)| match real == shown {
        true => write!(f, "{real}"),
        false => write!(f, "\\u{:04x}", u32::from(real)),
    })
}
