//! Whole rules files: their faults, their levels, and what goes into them and comes out.

use gridrule::search::Status;
use gridrule::{Diagnostic, Error, Expectation, Format, Level, Puzzle, Rules, Severity};
use gridrule::{Solver, Source, printable};
use serde_json::{Value, json};

use crate::Answer;
use crate::jobs::limits;

pub fn catalogue() -> Answer {
    let entry = |name| {
        let rules = Rules::builtin(name)?;
        let (title, text) = (rules.title().unwrap_or(name), rules.source().text());
        Ok(json!({"name": name, "title": title, "text": text, "pencil": rules.is_pencil()}))
    };
    Rules::builtin_names().map(entry).collect()
}

fn problem(diagnostic: &Diagnostic) -> Value {
    let place = diagnostic.place();
    let place =
        place.map(|at| json!({"line": at.line(), "column": at.column(), "text": at.text()}));
    json!({
        "severity": if diagnostic.severity() == Severity::Error { "error" } else { "warning" },
        "cause": diagnostic.cause(),
        "help": diagnostic.help(),
        "note": diagnostic.note(),
        "place": place,
    })
}

fn failure(error: &Error) -> Value {
    error
        .diagnostic()
        .map_or_else(|| json!({"severity": "error", "cause": error.to_string()}), problem)
}

/// The levels of a file, and all that is wrong with it.
pub fn outline(rules: Result<Rules, Error>) -> Value {
    let rules = match rules {
        Ok(rules) => rules,
        Err(error) => return json!({"problems": [failure(&error)], "levels": null}),
    };
    let mut problems: Vec<_> = rules.warnings().iter().map(problem).collect();
    let describe = |level: Result<Level, Error>| {
        let title = level.as_ref().ok().and_then(Level::title).map(str::to_owned);
        let place =
            level.as_ref().map_or_else(|it| it.diagnostic()?.place(), |it| Some(it.place()));
        let line = place.map(|place| place.line());
        match level.and_then(Puzzle::new) {
            Ok(puzzle) => problems.extend(puzzle.level().warnings().iter().map(problem)),
            Err(error) => problems.push(failure(&error)),
        }
        json!({"title": title, "line": line})
    };
    let levels: Vec<_> = rules.levels().map(describe).collect();
    json!({"problems": problems, "levels": levels})
}

/// The rules of a file with other levels.
fn with_levels(text: &str, levels: &str) -> String {
    let rules: Vec<_> = text.lines().take_while(|line| line.trim_end() != "---").collect();
    format!("{}\n---\n{levels}", rules.join("\n"))
}

/// A level with its title, and with no remark or expectation.
fn bare_text(puzzle: &Puzzle) -> Option<String> {
    let title = puzzle.level().title().map(|title| format!(";; level {}\n", printable(title)));
    Some(title.unwrap_or_default() + &puzzle.start().to_level_text()?)
}

/// The text of a rules file; or for a file of levels, the rules of `text` with those levels.
pub fn import(text: &str, name: &str, bytes: &[u8]) -> Answer {
    let source = Source::from_bytes(name, bytes);
    if name.to_lowercase().ends_with(".rules") || Rules::from_source(source.clone()).is_ok() {
        return Ok(source.text().into());
    }
    let levels = Rules::parse(text)?.read_levels(&source, Format::for_path(name));
    if Format::for_path(name) == Format::Text {
        // Bad levels are shown at their place in the editor, unless there is no other kind.
        if !levels.clone().any(|level| level.is_ok()) {
            levels.collect::<Result<Vec<_>, _>>()?;
        }
        return Ok(with_levels(text, source.text()).into());
    }
    let mut texts = Vec::new();
    for level in levels {
        texts.push(level?.to_text()?);
    }
    Ok(with_levels(text, &texts.join("\n")).into())
}

/// The file for a friend: no level that is faulty or known to be unsolvable, and no spoiler.
/// The levels share the `seconds` of search.
pub fn playable(rules: &Rules, seconds: f64) -> Answer {
    let solver = Solver::new().any(true).limits(limits(seconds / rules.levels().len() as f64)?);
    let is_fair = |puzzle: &Puzzle| match puzzle.level().expectations() {
        claims if claims.contains(&Expectation::Unsolvable) => false,
        _ => solver.solve(puzzle).is_ok_and(|report| report.status != Status::Unsolvable),
    };
    let (mut texts, mut left_out) = (Vec::new(), Vec::new());
    for (level, number) in rules.levels().zip(1..) {
        match level.and_then(Puzzle::new).ok().filter(is_fair).as_ref().and_then(bare_text) {
            Some(text) => texts.push(text),
            None => left_out.push(number),
        }
    }
    if texts.is_empty() {
        return Err("there is no level that can be won".into());
    }
    let text = with_levels(rules.source().text(), &texts.join("\n"));
    Ok(json!({"text": text, "left_out": left_out}))
}
